"""Procedures, tabulated for the codebooks of a run."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from netsim.antenna.codebook import Codebook
from netsim.controllers.procedures import Beams, Hold, Level, Listed, Procedure, Step
from netsim.core.compiled import Array
from netsim.core.errors import DecisionError, own_traceback
from netsim.scenario.protocol import SSB_PERIODS_MS, Protocol
from netsim.world.nodes import Nodes


class PlannedStep(NamedTuple):
    choices: tuple[Array, Array]  # by role, codebook and working beam; empty for listed ones
    period_slots: int
    sender: int
    use_strongest: bool
    as_cell_search: bool  # it tries the same pairs


class Plan(NamedTuple):
    """A procedure's steps, tabulated for the links' codebooks."""

    id: int
    steps: tuple[PlannedStep, ...]
    wake: bool


@lru_cache(maxsize=256)
def codeword_table(beams: Beams, codebook: Codebook) -> Array:
    """The codewords to try from each beam, padded with -1. The last row is for no beam."""
    try:
        rows = [np.ravel(beams.among(codebook, beam)) for beam in (*range(len(codebook)), -1)]
    except Exception as error:
        raise DecisionError(f"{beams}: {own_traceback(error)}") from None
    table = np.full((len(rows), max(1, *map(len, rows))), -1, np.int32)
    for row, found in zip(table, rows, strict=True):
        if len(found) > len(codebook) or not np.isin(found, np.arange(len(codebook))).all():
            raise DecisionError(f"{beams} gives codewords that the codebook does not have")
        row[: len(found)] = found
    return table


def _tabulate(beams: Beams, codebooks: Sequence[Codebook], used: Sequence[int]) -> Array:
    """`codeword_table` for each of the codebooks that a role uses, padded to one shape."""
    if isinstance(beams, Listed):
        return np.empty((0, 0, 0), np.int32)
    tables = {number: codeword_table(beams, codebooks[number]) for number in used}
    shape = np.max([table.shape for table in tables.values()], axis=0)
    stacked = np.full((len(codebooks), *shape), -1, np.int32)
    for number, table in tables.items():
        stacked[number, : len(table) - 1, : table.shape[1]] = table[:-1]
        stacked[number, -1, : table.shape[1]] = table[-1]
    return stacked


class Planner:
    def __init__(self, nodes: Nodes, protocol: Protocol) -> None:
        self._nodes, self._plans = nodes, dict[Procedure, Plan]()
        self.ssb: tuple[Beams, int] = (Level(protocol.sweep_level), protocol.ssb_period_ms)
        self._settled = False  # for the run, by a declaration or by the first step on a cell's SSBs

    def declare(self, beams: Beams | None, period_ms: int | None) -> None:
        """A controller's own SSBs."""
        if not isinstance(beams, Beams | None) or period_ms not in (None, *SSB_PERIODS_MS):
            raise DecisionError(f"ssb_beams must be Beams, and ssb_period_ms in {SSB_PERIODS_MS}")
        self.ssb = (beams or self.ssb[0], int(period_ms or self.ssb[1]))
        self._settled = beams is not None

    def plan(self, procedure: Procedure) -> Plan:
        if (plan := self._plans.get(procedure)) is None:
            steps = tuple(map(self._step, procedure.steps))
            plan = self._plans[procedure] = Plan(len(self._plans) + 1, steps, bool(procedure.wake))
        return plan

    def _step(self, step: Step) -> PlannedStep:
        nodes, period_slots = self._nodes, int(step.ssb_period_ms or self.ssb[1]) * step.ssb
        if nodes.cells and step.ssb:
            wanted = (step.lead, period_slots)
            if isinstance(step.lead, Hold) or (self._settled and wanted != self.ssb):
                raise DecisionError(
                    "a gNB's users share its SSBs, so every SSB step needs the same beams for the "
                    f"lead and the same period; this one has {step.lead} every {period_slots} ms"
                )
            self.ssb, self._settled = wanted, True
        leads, followers = nodes.codebooks_by_role
        choices = (
            _tabulate(step.lead, nodes.codebooks, leads),
            _tabulate(step.follower, nodes.codebooks, followers),
        )
        searches = bool(nodes.cells) and step.ssb and step.follower == step.lead
        return PlannedStep(
            choices, period_slots, int(step.uplink), bool(step.use_strongest), searches
        )
