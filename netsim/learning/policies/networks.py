"""The agents' networks. The lead and the follower each have their own."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from netsim.compiled import Array
from netsim.learning.policies.layout import FEATURES, PANEL_CODEWORDS
from netsim.learning.policies.settings import AgentSettings


@contextmanager
def one_thread() -> Iterator[None]:
    """Networks this small run fastest on one thread, and their results do not depend on cores."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def perceptron(inputs: int, outputs: int, settings: AgentSettings) -> nn.Sequential:
    layers: list[nn.Module] = []
    for before, after in pairwise((inputs, *settings.widths)):
        layers += [
            nn.Linear(before, after),
            nn.ReLU() if settings.activation == "relu" else nn.Tanh(),
        ]
    return nn.Sequential(*layers, nn.Linear(settings.widths[-1], outputs))


class Actor(nn.Module):
    """One end's policy. `head` gives IPPO's logits, or ITD3's action before its tanh."""

    def __init__(self, settings: AgentSettings) -> None:
        super().__init__()
        self.memory = nn.GRU(FEATURES, settings.memory) if settings.memory else None
        self.outputs = PANEL_CODEWORDS if settings.agent == "ippo" else 2
        self.head = perceptron(FEATURES + settings.memory, self.outputs, settings)

    def recall(self, observations: Tensor, state: Tensor) -> Tensor:
        """Each (time, row) observation, followed by the GRU's state once it has seen it."""
        if self.memory is None:
            return observations
        return torch.cat([observations, self.memory(observations, state[None])[0]], dim=-1)


class Policy(nn.Module):
    def __init__(self, settings: AgentSettings) -> None:
        super().__init__()
        self.settings = settings
        self.lead, self.follower = Actor(settings), Actor(settings)

    @property
    def actors(self) -> tuple[Actor, Actor]:
        return self.lead, self.follower

    @torch.inference_mode()
    def step(self, observations: Array, role: Array, state: Array) -> tuple[Array, Array]:
        """The heads' outputs for one frame of rows, and the rows' next GRU states."""
        device = next(self.parameters()).device
        outputs = np.empty((len(role), self.lead.outputs), np.float32)
        state = state.copy()
        for index, actor in enumerate(self.actors):
            rows = np.flatnonzero(role == index)
            seen, before = (torch.from_numpy(it[rows]).to(device) for it in (observations, state))
            recalled = actor.recall(seen[None], before)[0]
            outputs[rows] = actor.head(recalled).cpu().numpy()
            state[rows] = recalled[:, FEATURES:].cpu().numpy()
        return outputs, state

    def greedy(self, outputs: Array) -> Array:
        return outputs.argmax(axis=1) if self.settings.agent == "ippo" else np.tanh(outputs)
