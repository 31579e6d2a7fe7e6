"""Carries out a Decision. Nothing changes unless all of it is valid."""

from typing import NamedTuple

import numpy as np
from simpy.events import ProcessGenerator

from netsim.controllers.interface import KEEP, Decision
from netsim.controllers.procedures import TRY_LISTED
from netsim.core.compiled import Array, kernel, pinned
from netsim.core.errors import DecisionError, InputError
from netsim.engine.decision_checks import checked_numbers, read_decision
from netsim.protocol.cells import Cells
from netsim.protocol.links import Links
from netsim.protocol.plans import Plan, Planner
from netsim.protocol.procedures import Procedures
from netsim.protocol.steps import abandon
from netsim.protocol.switching import choose
from netsim.records.slots import IDLE


class _Orders(NamedTuple):
    """A checked decision."""

    rows: Array
    beam: Array | None
    probes: Array
    plans: list[Plan]
    asked: Array  # (plan, row)
    cell: Array | None


def checked_delay_ns(delay_ms: float) -> int:
    if not (isinstance(delay_ms, int | float | np.integer) and 0 <= float(delay_ms) <= 1e6):
        raise InputError(f"decision_delay_ms must be from 0 to a million, not {delay_ms!r}")
    return round(float(delay_ms) * 1e6)


class Executor:
    def __init__(
        self, links: Links, planner: Planner, cells: Cells | None, delay_ms: float
    ) -> None:
        self._links, self._delay_ns = links, checked_delay_ns(delay_ms)
        self._planner, self._cells = planner, cells
        self._procedures = Procedures(links)
        self._try_listed = self._planner.plan(TRY_LISTED)
        masks = [codebook.carries_data for codebook in links.world.codebooks]
        self._sizes = np.array([(len(it), np.flatnonzero(it)[-1] + 1) for it in masks])
        self._has_gaps = any((it[1:] > it[:-1]).any() for it in masks)

    def carry_out(self, decision: Decision, rows: Array) -> None:
        """`rows` are those that were observed: each link's lead, then its follower."""
        beam, probes, requests = self.read(decision, rows)
        if decision.probes is not None:
            requests.append((self._try_listed, np.zeros(len(rows), bool)))
        plans = [plan for plan, _ in requests]
        asked = np.array([mask for _, mask in requests], bool).reshape(len(plans), len(rows))
        if decision.probes is not None:
            _ask_for_listed(asked, probes)
        orders = _Orders(rows, beam, probes, plans, asked, self._targets(decision, len(rows)))
        if self._cells:
            self._cells.declare()
        if self._delay_ns:
            self._links.env.process(self._later(orders))
        else:
            self._apply(orders)

    def read(
        self, decision: Decision, rows: Array
    ) -> tuple[Array | None, Array, list[tuple[Plan, Array]]]:
        """`read_decision`, with each procedure planned."""
        sizes = np.empty((2, len(rows)), int)
        _look_up(sizes, self._links.state, rows, self._sizes)
        beam, probes, requests = read_decision(decision, sizes[0], sizes[1])
        if beam is not None and self._has_gaps:
            _require_data(beam, self._links.state, rows, self._links.tables.codewords)
        return beam, probes, [(self._planner.plan(it), mask) for it, mask in requests]

    def _targets(self, decision: Decision, rows: int) -> Array | None:
        if decision.cell is None:
            return None
        cells = self._links.world.nodes.cells
        return checked_numbers("cell", decision.cell, 1, np.full(rows, cells)).ravel()

    def _later(self, orders: _Orders) -> ProcessGenerator:
        """Apply a decision after the delay, to those of its links that are still as they were."""
        state, (rows, beam, probes, plans, asked, cell) = self._links.state, orders
        decided = state[["id", "cell"]][rows // 2]
        yield self._links.env.timeout(self._delay_ns)
        kept = (state[["id", "cell"]][rows // 2] == decided) & (state["phase"][rows // 2] != IDLE)
        beam, cell = (None if it is None else it[kept] for it in (beam, cell))
        probes, asked = probes[kept] if len(probes) else probes, asked.compress(kept, axis=1)
        self._apply(_Orders(rows[kept], beam, probes, plans, asked, cell))

    def _apply(self, orders: _Orders) -> None:
        links, (rows, beam, probes, plans, asked, cell) = self._links, orders
        if beam is not None:
            _choose(links.state, rows, beam, links.next_slot, links.settings.switch_slots)
        for request, plan in enumerate(plans):
            group = self._procedures.new_group()
            claims = (asked, request, probes)
            if _claim(links.state, links.lists.listed, rows, claims, plan.id, group):
                self._procedures.start(group, plan)
        if self._cells and cell is not None:
            targets = np.where(cell[1::2] == KEEP, cell[::2], cell[1::2])
            for index, target in zip((rows[::2] // 2).tolist(), targets.tolist(), strict=True):
                if target != KEEP:
                    self._cells.request(index, target)


def _require_data(beam: Array, links: Array, rows: Array, codewords: Array) -> None:
    if (row := _first_probing_only(beam, links, rows, codewords)) >= 0:
        raise DecisionError(
            f"beam[{row}] has {beam[row]}, which is no data codeword: it only probes"
        )


@pinned
@kernel
def _first_probing_only(beam: Array, links: Array, rows: Array, codewords: Array) -> int:
    for item in range(len(rows)):
        codebook = links[rows[item] // 2].end[rows[item] % 2].codebook
        if beam[item] >= 0 and not codewords[codebook, beam[item]].carries_data:
            return item
    return -1


@pinned
@kernel
def _look_up(sizes: Array, links: Array, rows: Array, by_codebook: Array) -> None:
    for place in range(len(rows)):
        codebook = links[rows[place] // 2].end[rows[place] % 2].codebook
        sizes[0, place], sizes[1, place] = by_codebook[codebook, 0], by_codebook[codebook, 1]


@pinned
@kernel
def _ask_for_listed(asked: Array, probes: Array) -> None:
    """The last request is for rows that list probes, on links that ask for nothing else."""
    for lead in range(0, len(probes), 2):
        if _request_of(asked, lead) < 0:
            for place in range(probes.shape[1]):
                asked[-1, lead] |= probes[lead, place] >= 0 or probes[lead + 1, place] >= 0


@pinned
@kernel
def _choose(links: Array, rows: Array, beam: Array, slot: int, switch_slots: int) -> None:
    for place in range(len(rows)):
        if beam[place] != KEEP:
            choose(links[rows[place] // 2], rows[place] % 2, beam[place], slot, switch_slots)


@kernel
def _request_of(asked: Array, lead: int) -> int:
    """The last request of a link's lead, or else of its follower, or -1."""
    for row in (lead, lead + 1):
        for request in range(len(asked) - 1, -1, -1):
            if asked[request, row]:
                return request
    return -1


@pinned
@kernel
def _claim(
    links: Array,
    listed: Array,
    rows: Array,
    claims: tuple[Array, int, Array],
    procedure: int,
    group: int,
) -> bool:
    """Give a group to the links that make a request, unless it is already running on them."""
    (asked, request, probes), claimed = claims, False
    for lead in range(0, len(rows), 2):
        index = rows[lead] // 2
        link = links[index]
        if _request_of(asked, lead) != request or link.step.procedure == procedure:
            continue
        abandon(link)
        link.step.procedure, link.step.group, claimed = procedure, group, True
        for role in range(2):
            count = 0
            for place in range(probes.shape[1]):
                if probes[lead + role, place] >= 0:
                    listed[index, role, count] = probes[lead + role, place]
                    count += 1
            listed[index, role, count : count + 1] = KEEP
    return claimed
