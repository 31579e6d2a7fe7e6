"""The 5G baselines, which know nothing of positions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from netsim.antenna.codebook import DATA_LEVELS, Codebook
from netsim.controllers.interface import KEEP, Controller, Decision, Setup, Wake
from netsim.controllers.observation import Observation
from netsim.controllers.procedures import (
    Beams,
    Children,
    Level,
    Neighbours,
    Procedure,
    Step,
    p1,
    p2,
    p3,
)
from netsim.core.compiled import Array, kernel
from netsim.core.errors import InputError
from netsim.scenario.settings import Scenario

_NARROWER = Children(depth=3, margin=2)


def alignment(
    setup: Setup, sweep: Step, level: int, narrower: Children = _NARROWER, uplink: bool = False
) -> Procedure:
    """A sweep of a level's beams, and then rounds of P-2 and P-3 down to the finest level."""
    descent = max((it.finest_level or 0) - it.fitted(level) for it in setup.codebooks)
    rounds = [p2(narrower, uplink), p3(narrower, uplink)] * math.ceil(descent / narrower.depth)
    return Procedure(sweep, *rounds, wake=True)


@dataclass(frozen=True)
class _Refined(Beams):
    """Neighbours, unless a missed step has left the end on a wide beam."""

    narrower: Children
    nearby: Neighbours

    def among(self, codebook: Codebook, beam: int) -> Array:
        inside = self.narrower.among(codebook, beam)
        return inside if len(inside) else self.nearby.among(codebook, beam)


class Exhaustive(Controller):
    """The 5G baseline: P-1 over every pair of wide beams, then P-2 and P-3.

    `sweep_level` and `ssb_period_ms` default to the scenario's. Each round of P-2 and P-3 goes
    `descent` levels down, and `margin` beams past each edge of the sector. Then, every
    `track_period_ms`, they try `track_reach` beams each side of the one in use. With `uplink`
    they use SRS instead of CSI-RS.
    """

    wake_on = Wake.NEW | Wake.FAILED

    def __init__(
        self,
        sweep_level: int | None = None,
        ssb_period_ms: int | None = None,
        descent: int = _NARROWER.depth,
        margin: int = _NARROWER.margin,
        track_period_ms: float = 20,
        track_reach: int = 1,
        uplink: bool = False,
    ) -> None:
        if sweep_level not in (None, *range(1, DATA_LEVELS[-1] + 1)):
            raise InputError(f"sweep_level must be 1 to {DATA_LEVELS[-1]}")
        if not all(isinstance(count, int) and count >= 1 for count in (descent, track_reach)):
            raise InputError("descent and track_reach must be whole numbers, at least 1")
        if not track_period_ms >= 0:
            raise InputError("track_period_ms must not be negative")
        Step(ssb_period_ms=ssb_period_ms)  # which checks it
        self._sweep_level = sweep_level
        self.ssb_period_ms = ssb_period_ms or self.ssb_period_ms
        self._narrower, self._uplink = Children(descent, margin), uplink
        self._track_period_ns = float(track_period_ms) * 1e6
        refined = self._nearby(track_reach)
        self._track = Procedure(p2(refined, uplink), p3(refined, uplink))

    def _nearby(self, reach: int) -> Beams:
        return _Refined(self._narrower, Neighbours(reach))

    def start(self, setup: Setup) -> None:
        level = self._sweep_level or setup.protocol.sweep_level
        self.ssb_beams = Level(level)
        sweep = p1(level, self.ssb_period_ms)
        self._align = alignment(setup, sweep, level, self._narrower, self._uplink)
        self._refined_ns = np.zeros(setup.rows, int)

    def decide(self, seen: Observation) -> Decision:
        return Decision(start=self.procedures(seen, ~seen.tracking, seen.tracking))

    def procedures(self, seen: Observation, align: Array, track: Array) -> dict[Procedure, Array]:
        """Start a sweep on the rows of `align`, and refinement, when due, on those of `track`."""
        due = np.empty(len(seen), bool)
        _find_due(
            due, self._refined_ns, seen.table, align, track, seen.time_ns, self._track_period_ns
        )
        return self._sweeps_for(seen, align) | {self._track: due}

    def _sweeps_for(self, seen: Observation, align: Array) -> dict[Procedure, Array]:
        return {self._align: align}

    def pointed(self, seen: Observation, azimuth_rad: Array, elevation_rad: Array) -> Array:
        """Each row's narrowest useful codeword toward a direction, or KEEP if there is none."""
        beam, codebooks = np.full(len(seen), KEEP), self.setup.codebooks
        for index, codebook in enumerate(codebooks):
            rows = seen.codebook == index if len(codebooks) > 1 else slice(None)
            if codebook.azimuth_rad is not None:
                beam[rows] = codebook.toward(
                    azimuth_rad[rows], codebook.finest_level, elevation_rad[rows]
                )
        return beam


@kernel
def _find_due(
    due: Array,
    refined_ns: Array,
    status: Array,
    align: Array,
    track: Array,
    now_ns: int,
    period_ns: float,
) -> None:
    for index in range(len(due)):
        seen = status[index]
        rested = not seen.busy and refined_ns[seen.row] <= now_ns - period_ns
        due[index] = track[index] and (rested or seen.sweeping)  # one that is back drops its sweep
        if due[index] or align[index]:
            refined_ns[seen.row] = now_ns


class Exhaustive5ms(Exhaustive):
    """`exhaustive` with bursts every 5 ms, the fastest that the standard allows."""

    ssb_period_ms = 5


class ExhaustiveCsi(Exhaustive):
    """`exhaustive` on CSI-RS, from a link's first slot. A gNB's cell is still found by its SSBs.

    A frame holds few CSI-RS, so unless `sweep_level` is given it first sweeps level 2, whose
    pairs fit in one. Each sweep that fails is followed by a narrower one, down to the scenario's.
    """

    def __init__(self, uplink: bool = True, **sweep: Any) -> None:
        super().__init__(uplink=uplink, **sweep)

    def start(self, setup: Setup) -> None:
        super().start(setup)
        last = self._sweep_level or setup.protocol.sweep_level
        self._sweeps = [
            alignment(setup, Step(Level(it), Level(it)), it, self._narrower, self._uplink)
            for it in range(self._sweep_level or min(2, last), last + 1)
        ]
        self._failures = np.zeros(setup.rows, int)

    def _sweeps_for(self, seen: Observation, align: Array) -> dict[Procedure, Array]:
        if self.setup.cells:
            return super()._sweeps_for(seen, align)
        again = ~(seen.new | seen.failed | seen.tracking)
        failures = again * (self._failures[seen.row] + (align & seen.finished))
        self._failures[seen.row] = failures = np.minimum(failures, len(self._sweeps) - 1)
        start: dict[Procedure, Array] = {}
        for count, sweep in enumerate(self._sweeps):
            start[sweep] = start.get(sweep, False) | (align & (failures == count))
        return start


class Hierarchical(Exhaustive):
    """`exhaustive` from wider beams: level 2, whose 8 x 8 pairs fit in one burst."""

    @classmethod
    def misfit(cls, scenario: Scenario, codebooks: Sequence[Codebook]) -> str | None:
        if all(it.level is None for it in codebooks):
            return "its codebooks have no levels, so it would be `exhaustive`"
        return None

    def start(self, setup: Setup) -> None:
        # On small arrays `exhaustive` itself starts from level 2.
        wider = any(it.level is not None and it.search_level > 2 for it in setup.codebooks)
        self._sweep_level = self._sweep_level or (2 if wider else 1)
        super().start(setup)
