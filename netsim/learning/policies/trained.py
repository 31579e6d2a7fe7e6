"""A trained policy as a controller."""

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load

from netsim.compiled import Array
from netsim.controllers.interface import Setup
from netsim.controllers.observation import Observation
from netsim.errors import InputError
from netsim.learning.policies.beam_task import BeamTask
from netsim.learning.policies.networks import Policy, one_thread
from netsim.learning.policies.settings import AgentSettings
from netsim.learning.policies.task import TaskController


def task_of(settings: AgentSettings) -> BeamTask:
    return BeamTask(settings.observation, settings.action, settings.reward)


class Trained(TaskController):
    def __init__(self, policy: Policy) -> None:
        super().__init__(task_of(policy.settings))
        self._policy = policy

    def start(self, setup: Setup) -> None:
        super().start(setup)
        self._state = np.zeros((setup.rows, self._policy.settings.memory), np.float32)

    def choose(self, seen: Observation, observations: Array) -> Array:
        state = self._state[seen.row] * ~seen.new[:, None]
        with one_thread():
            outputs, self._state[seen.row] = self._policy.step(observations, seen.role, state)
        return self._policy.greedy(outputs)


def load_controller(settings: AgentSettings, weights: bytes, name: str) -> Trained:
    with torch.device("meta"):  # no random start, which would draw from users' generator
        policy = Policy(settings)
    try:
        tensors = {key: value.float() for key, value in load(weights).items()}
        policy.load_state_dict(tensors, assign=True)
    except (SafetensorError, RuntimeError):
        raise InputError(f"{name}: these are not the weights that its settings describe") from None
    return Trained(policy)
