"""A trained policy as a controller."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load

from netsim.compiled import Array
from netsim.controllers.interface import Controller, Setup
from netsim.controllers.observation import Observation
from netsim.errors import InputError
from netsim.learning.policies.beam_task import BeamTask
from netsim.learning.policies.dqn import Dqn, QNetwork
from netsim.learning.policies.dqn_settings import DqnSettings
from netsim.learning.policies.networks import Policy, one_thread
from netsim.learning.policies.settings import AgentSettings
from netsim.learning.policies.task import TaskController

_Network = TypeVar("_Network", bound=torch.nn.Module)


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


def load_controller(settings: AgentSettings | DqnSettings, weights: bytes, name: str) -> Controller:
    if isinstance(settings, DqnSettings):
        return Dqn(load_network(QNetwork, settings, weights, name))
    return Trained(load_network(Policy, settings, weights, name))


def load_network(
    kind: Callable[[Any], _Network], settings: Any, weights: bytes, name: str
) -> _Network:
    with torch.device("meta"):  # no random start, which would draw from users' generator
        network = kind(settings)
    try:
        tensors = {key: value.float() for key, value in load(weights).items()}
        network.load_state_dict(tensors, assign=True)
    except (SafetensorError, RuntimeError):
        raise InputError(f"{name}: these are not the weights that its settings describe") from None
    return network
