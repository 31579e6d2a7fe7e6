"""Each link's life: it forms, aligns, tracks, fails, aligns again, and ends."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np
import simpy
from simpy.events import ProcessGenerator

from netsim.antenna.tables import beam_tables
from netsim.controllers.interface import Wake
from netsim.core.compiled import Array, Record, kernel, pinned
from netsim.core.errors import InputError
from netsim.core.timebase import CHUNK_SLOTS, SLOT_NS
from netsim.phy.occasions import Burst
from netsim.protocol.failure import diagnose
from netsim.protocol.packets import Traffic, close_flows, open_flows
from netsim.protocol.reception import Network
from netsim.protocol.rules.interface import Quality, RuleSetup
from netsim.protocol.rules.loading import Rules
from netsim.protocol.settings import Settings
from netsim.protocol.tables import ProbeLists, fresh_link
from netsim.records.alignments import TRIGGERS, Alignment
from netsim.records.packets import DROPPED, QUEUED
from netsim.records.slots import ALIGNING, IDLE, TRACKING
from netsim.world.world import Chunk, World

_EVENTS = {"new": "formed", "failure": "beam_failure"}


class Traced(NamedTuple):
    time_ns: int
    link: int
    event: str


class _Wait(NamedTuple):
    """For the next data slot. A link may have several, as when its recovery ends in a handover."""

    cause: str
    trigger: str
    slot: int
    spent_slots: list[int]
    detection_ms: int | None


class Links:
    chunk: Chunk

    def __init__(self, env: simpy.Environment, world: World, wake_on: Wake, trace: bool) -> None:
        if not isinstance(wake_on, Wake):
            raise InputError(f"wake_on must be as in Wake.NEW | Wake.FAILED, not {wake_on!r}")
        self.env, self.world, scenario, size = env, world, world.scenario, world.max_links
        self.rules = Rules.of(RuleSetup(size, world.nodes.cells, scenario))
        self.settings = Settings.of(scenario, world.seed, self.rules.failure.rule.below_db)
        self.burst = Burst.of(scenario.protocol)
        self.tables = beam_tables(world.codebooks)
        self.traffic = Traffic.of(scenario, world.seed, size)
        self.fresh = fresh_link()
        self.state = np.full(size, self.fresh)
        codewords = max(map(len, world.codebooks))
        self.lists = ProbeLists.empty(size, codewords, scenario.protocol.complex_probes)
        self.alignments: list[Alignment] = []
        self.rates_mbps: list[float] = []  # of each link that has ended, in one direction
        self.counts: Counter[str] = Counter()  # of events that end no wait
        self.trace: list[Traced] | None = [] if trace else None
        self.wake_due = False  # some link wants the controller before the next frame
        self.rewired = False  # some link has changed its neighbours or its channel
        self.on_aligning: Callable[[int, str], None] | None = None  # given the index and the cause
        self._wake_on, self._epochs = wake_on, count(1)
        self._endings: dict[int, simpy.Event] = {}
        self._waits: dict[int, list[_Wait]] = {}
        self._news = np.empty((2, size), int)

    @property
    def now_ns(self) -> int:
        return self.env.now  # type: ignore[return-value]

    @property
    def next_slot(self) -> int:
        """The first slot that has not begun, or begins now."""
        return int(-(-self.env.now // SLOT_NS))

    def until(self, slot: int) -> simpy.Timeout:
        return self.env.timeout(slot * SLOT_NS - self.env.now)

    def note(self, index: int, event: str) -> None:
        if self.trace is not None:
            self.trace.append(Traced(self.now_ns, int(self.state["id"][index]), event))

    def admit(self, chunk: Chunk) -> None:
        """Start a process for each link that forms in a chunk, and time the ends that are in it."""
        self.chunk, pairs, next_chunk = chunk, chunk.pairs, chunk.first_slot + CHUNK_SLOTS
        self.state["channel"], self.state["end"]["body"] = chunk.wanted, pairs["body"]
        self.state["first"], used = pairs["first"], pairs["link"] >= 0
        for index in np.flatnonzero(used & (pairs["start_slot"] >= chunk.first_slot)).tolist():
            self._endings[index] = self.env.event()
            self.env.process(self._live(index, pairs[index], self._endings[index]))
        for index in np.flatnonzero(used & (pairs["end_slot"] <= next_chunk)).tolist():
            ended = self._endings[index]
            self.until(int(pairs["end_slot"][index])).callbacks.append(ended.trigger)

    def take_news(self, network: Network) -> None:
        """Act on the last slot: alignments that it confirmed, and periods for the failure rule."""
        confirmed, watched = _list_news(self._news, self.state)
        for index in self._news[0, :confirmed].tolist():
            self._end_waits(index, finished=True)
            self.note(index, "aligned")
            self._enter(TRACKING, index)
        if watched:
            rows, ruling = self._news[1, :watched].copy(), self.rules.failure
            failure = self.state["failure"][rows]
            self.state["failure"]["measured_db"][rows] = np.nan
            new = ruling.new(rows, self.state["epoch"][rows])
            seen = Quality(self.next_slot, rows, new, failure["measured_db"], failure["instances"])
            for index in rows[ruling.ask(ruling.rule.failed, seen, "b")].tolist():
                _declare_failure(network, index, self.next_slot - 1)
                self.realign(index, "failure")

    def realign(self, index: int, cause: str, *, waits: bool = True) -> None:
        """Stop a link's data until it is aligned again."""
        link, failure = self.state[index], self.state[index]["failure"]
        self.note(index, _EVENTS.get(cause, cause))
        if waits:
            since = int(failure["bad_since_slot"]) if failure["instances"] else self.next_slot
            detection_ms = self.next_slot - since if cause == "failure" else None
            trigger = TRIGGERS[int(failure["trigger"])]
            spent = link["spent_slots"].tolist()
            self._waits[index].append(_Wait(cause, trigger, self.next_slot, spent, detection_ms))
        self._enter(ALIGNING, index)
        if (Wake.FAILED if cause == "failure" else Wake.NEW) in self._wake_on:
            link["news"]["wakes"] = self.wake_due = True
        if self.on_aligning:
            self.on_aligning(index, cause)

    def equip(self, index: int, tracks: Array) -> None:
        """Give a link its two nodes."""
        self.lists.unseen_dbm[index] = self.lists.unseen[index] = np.nan
        _equip(self.state, index, tracks, self.world.nodes.table)

    def _live(self, index: int, pair: Record, ended: simpy.Event) -> ProcessGenerator:
        start = int(pair["start_slot"])
        yield self.until(start)
        link, self._waits[index] = self.state[index], []
        link["id"] = pair["link"]
        self.equip(index, pair["track"])
        _open_flows(self.traffic, self.state, index, start)
        self.rewired |= self.world.scenario.relays
        self.realign(index, "new")

        yield ended
        self._end_waits(index, finished=False)
        self.note(index, "ended")
        bits = int(link["end"]["flow"]["delivered_bits"].sum())
        self.rates_mbps.append(bits / (2000 * max(self.next_slot - start, 1)))
        fate = QUEUED if self.next_slot == self.world.slots else DROPPED
        _close_flows(self.traffic, self.state, index, fate, self.next_slot)
        self.state[index] = self.fresh  # idle, and out of any procedure
        self.rewired |= self.world.scenario.relays

    def _enter(self, phase: int, index: int) -> None:
        _enter(self.state, index, phase, next(self._epochs))

    def _end_waits(self, index: int, finished: bool) -> None:
        if not self._waits[index]:
            return
        link, now = self.state[index], self.next_slot
        lead, follower = self.world.nodes.motion.names[link["end"]["node"]].tolist()
        lead = lead if link["channel"] >= 0 else ""
        pair = (int(link["id"]), lead, follower, float(self.chunk.pairs["distance_m"][index]))
        record = partial(Alignment, *pair)
        for cause, trigger, slot, before, detection_ms in self._waits[index]:
            sweep, report, switch = parts = (link["spent_slots"] - before).tolist()
            when = (slot, now - slot, finished, detection_ms, now - slot - sum(parts))
            self.alignments.append(record(cause, trigger, *when, sweep, report, switch))
        self._waits[index] = []


_open_flows, _close_flows = pinned(open_flows), pinned(close_flows)


@kernel
def _equip(links: Array, index: int, tracks: Array, nodes: Array) -> None:
    for role in range(2):
        end, node, other = links[index].end[role], nodes[tracks[role]], nodes[tracks[1 - role]]
        end.node, end.layout, end.codebook = tracks[role], node.layout, node.codebook[role]
        end.power, end.sensitivity = node.power, node.sensitivity
        end.snr_scale = other.power * node.sensitivity


@pinned
@kernel
def _enter(links: Array, index: int, phase: int, epoch: int) -> None:
    link = links[index]
    link.phase, link.epoch, link.changed, link.confirmed = phase, epoch, True, False
    link.failure.instances, link.failure.measured_db = 0, np.nan
    link.access.connected |= phase == TRACKING


@pinned
@kernel
def _list_news(found: Array, links: Array) -> tuple[int, int]:
    confirmed = watched = 0
    for index in range(len(links)):
        if links[index].phase != IDLE:
            found[0, confirmed] = found[1, watched] = index
            confirmed += links[index].confirmed
            watched += not np.isnan(links[index].failure.measured_db)
    return confirmed, watched


@pinned
@kernel
def _declare_failure(network: Network, index: int, slot: int) -> None:
    link = network.links[index]
    link.failure.trigger, link.news.failed = diagnose(network, link, slot), True
