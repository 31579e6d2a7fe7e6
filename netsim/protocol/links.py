"""Each link's life as a SimPy process: it aligns, tracks, fails, aligns again, and ends."""

from typing import NamedTuple, cast

import numpy as np
import simpy
from simpy.events import ProcessGenerator

from netsim.compiled import Record
from netsim.controllers.interface import Wake
from netsim.errors import InputError
from netsim.protocol.state import Measurements, Rules, fresh_link
from netsim.radio.beams import beam_tables
from netsim.records.alignments import TRIGGERS, Alignment
from netsim.records.slots import ALIGNING, TRACKING
from netsim.timebase import SLOT_NS
from netsim.world.world import Chunk, World


class Traced(NamedTuple):
    time_ns: int
    link: int
    event: str


class Links:
    def __init__(self, env: simpy.Environment, world: World, wake_on: Wake, trace: bool) -> None:
        if not isinstance(wake_on, Wake):
            raise InputError(f"wake_on must be as in Wake.NEW | Wake.FAILED, not {wake_on!r}")
        self.env, self.world = env, world
        self.rules = Rules.of(world.scenario, world.seed)
        self.tables = beam_tables(world.codebooks)
        self._fresh = fresh_link((0, len(world.codebooks) - 1))
        self.state = np.full(world.seats, self._fresh)
        self.lists = Measurements.empty(world.seats, max(map(len, world.codebooks)))
        self.alignments: list[Alignment] = []
        self.trace: list[Traced] | None = [] if trace else None
        self.wake_due = False  # some link wants the controller before the next frame
        self._wake_on = wake_on
        self._signals: dict[int, simpy.Event] = {}

    @property
    def now_ns(self) -> int:
        return cast(int, self.env.now)

    @property
    def next_slot(self) -> int:
        """The first slot that has not begun, or begins now."""
        return int(-(-self.env.now // SLOT_NS))

    def until(self, slot: int) -> simpy.Timeout:
        return self.env.timeout(slot * SLOT_NS - self.env.now)

    def note(self, link: int, event: str) -> None:
        if self.trace is not None:
            self.trace.append(Traced(self.now_ns, link, event))

    def admit(self, chunk: Chunk) -> None:
        """Start a process for each pair that forms in a chunk."""
        pairs = chunk.pairs
        forming = (pairs["link"] >= 0) & (pairs["start_slot"] >= chunk.first_slot)
        for seat in np.flatnonzero(forming).tolist():
            self.env.process(self._live(seat, pairs[seat]))

    def signal(self) -> None:
        """Wake each link whose last slot confirmed its alignment or completed a beam failure."""
        for seat in np.flatnonzero(self.state["signalled"]).tolist():
            self.state["signalled"][seat] = False
            self._signals[seat].succeed()

    def _live(self, seat: int, pair: Record) -> ProcessGenerator:
        yield self.until(int(pair["start_slot"]))
        self.lists.unseen_dbm[seat] = np.nan
        link, link_id = self.state[seat], int(pair["link"])
        link["id"], link["node"] = link_id, pair["track"]
        lead, follower = self.world.trajectories.names[pair["track"]].tolist()
        ended = self.until(int(pair["end_slot"]))

        cause, wake = "new", Wake.NEW
        while not ended.processed:
            self.note(link_id, "formed" if cause == "new" else "beam_failure")
            if wake in self._wake_on:
                link["wakes"] = self.wake_due = True
            since_slot = self.next_slot
            yield from self._spend(ALIGNING, seat, ended)
            who = (link_id, lead, follower, float(pair["distance_m"]))
            when = (since_slot, self.next_slot - since_slot, not ended.processed)
            self.alignments.append(Alignment(*who, cause, TRIGGERS[int(link["trigger"])], *when))
            if not ended.processed:
                self.note(link_id, "aligned")
                yield from self._spend(TRACKING, seat, ended)
                cause, wake, link["failed"] = "failure", Wake.FAILED, True

        self.note(link_id, "ended")
        self.state[seat] = self._fresh  # idle, and out of any procedure

    def _spend(self, phase: int, seat: int, ended: simpy.Event) -> ProcessGenerator:
        """Stay in a phase until a slot signals its end, or the pair ends."""
        link = self.state[seat]
        link["phase"], link["changed"], link["instances"] = phase, True, 0
        self._signals[seat] = self.env.event()
        yield self._signals[seat] | ended
