"""The controllers and metrics that only the V2V reproduction needs."""

from dataclasses import replace
from time import perf_counter
from typing import Any, cast

import numpy as np

from netsim.antenna.codebook import Codebook
from netsim.antenna.designs import multilevel_codebook
from netsim.controllers.interface import KEEP, Controller, Decision, Setup
from netsim.controllers.observation import Observation
from netsim.core.compiled import Array
from netsim.learning.policies.models import StoredModel
from netsim.learning.policies.task import TaskController
from netsim.records.metrics import Metric
from netsim.records.slots import TRACKING, SlotLog

_PAPERS_CODEBOOK = multilevel_codebook(32)


class Exploring(TaskController):
    """An ITD3 model, with the noise that its actions had at the end of training."""

    def __init__(self, model: StoredModel) -> None:
        self._inner: Any = model.controller()
        settings: Any = model.card.settings
        noise = np.array([settings.level_noise, settings.direction_noise])
        self._spread = settings.final_share**0.5 * noise
        super().__init__(cast(TaskController, self._inner).task)

    def start(self, setup: Setup) -> None:
        super().start(setup)
        self._inner.begin(setup)

    def choose(self, seen: Observation, observations: Array) -> Array:
        noise = self._spread * self.setup.rng.standard_normal((len(seen), 2))
        return self._inner.choose(seen, observations) + noise


class OnAnyBeams(Controller):
    """A model that sees only positions, on a codebook of any size: it takes the nearest beam."""

    def __init__(self, model: StoredModel) -> None:
        self._inner = model.controller()

    def start(self, setup: Setup) -> None:
        self._inner.begin(replace(setup, codebooks=(_PAPERS_CODEBOOK,)))

    def decide(self, seen: Observation) -> Decision:
        beam = np.asarray(self._inner.decide(seen).beam)
        azimuth_rad = np.asarray(_PAPERS_CODEBOOK.azimuth_rad)[beam]
        return Decision(np.where(beam == KEEP, KEEP, self.setup.codebooks[0].toward(azimuth_rad)))


class _LevelShare(Metric):
    """Of the tracking slots, the share on one level's beams."""

    level: int

    def __init__(self) -> None:
        self._on_level = self._slots = 0

    def add(self, log: SlotLog) -> None:
        beams = log.beam.transpose(0, 2, 1)[log.phase == TRACKING]
        self._on_level += int(np.sum(np.asarray(_PAPERS_CODEBOOK.level)[beams] == self.level))
        self._slots += beams.size

    def value(self) -> float | None:
        return self._on_level / self._slots if self._slots else None


def level_share(level: int) -> type[Metric]:
    return type("LevelShare", (_LevelShare,), {"level": level})


def search_time_s(codebook: Codebook, links: int = 50) -> float:
    """The computing time for one link to score every pair of beams on a known channel matrix."""
    columns = codebook.weights.shape[1]
    channels = np.random.default_rng(0).standard_normal((links, columns, 2 * columns)).view(complex)
    times_s = []
    for _ in range(20):
        started_s = perf_counter()
        abs(codebook.weights.conj() @ channels @ codebook.weights.T).reshape(links, -1).argmax(
            axis=1
        )
        times_s.append(perf_counter() - started_s)
    return float(np.median(times_s)) / links
