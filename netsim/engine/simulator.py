"""The stepped simulator. One clock process runs the slots between SimPy's other events.

Within a tick, in this order:
1. timers: procedures' steps, pairs that form or end, and users' processes;
2. links whose last slot confirmed an alignment or completed a beam failure change phase;
3. the controller decides, if it is due;
4. the slot that starts on this tick runs.
So whatever happens during a slot takes effect in the next.
"""

import math
from collections.abc import Callable

import numpy as np
import simpy
from simpy.events import EventPriority, ProcessGenerator

from netsim.antenna.tables import BeamTables
from netsim.controllers.interface import Decision, Plugin, Setup, Wake
from netsim.controllers.observation import Observation
from netsim.core.compiled import Array, pinned
from netsim.core.errors import DecisionError, InputError
from netsim.core.streams import Stream, generator
from netsim.core.timebase import CHUNK_SLOTS, FRAME_SLOTS, SLOT_NS
from netsim.engine.accounts import Accounts
from netsim.engine.deciding import Executor
from netsim.engine.observing import observe
from netsim.engine.truth import Truth, find_truth
from netsim.protocol.cells import Cells
from netsim.protocol.chunks import slot_state
from netsim.protocol.links import Links, Traced
from netsim.protocol.plans import Planner
from netsim.protocol.slots import SlotState, run_slots
from netsim.records.alignments import Alignment
from netsim.records.slots import IDLE, SlotLog
from netsim.world.world import Chunk, World

_LAST = EventPriority(2)  # after SimPy's urgent and normal events
_RUN_SLOTS = [pinned(run_slots) for _receiver in ("analog", "digital")]


class _Tick(simpy.Event):
    """A timeout that comes after every other event of its time."""

    def __init__(self, env: simpy.Environment, delay_ns: int) -> None:
        self.env, self.callbacks, self._ok, self._value = env, [], True, None  # as Timeout does
        env.schedule(self, _LAST, delay_ns)


class Simulator:
    """Runs a world from one decision to the next. It starts at its first decision, at time 0.

    `env` is its SimPy environment, in integer nanoseconds; users may add processes to it.
    `log` is the SlotLog of the present 100 ms; each of `listeners` is given it when it is full.

    Args:
        world: The world to run in.
        wake_on: The events that make a decision due, besides the frame starts.
        needs_truth: Whether observations have `best_beam`.
        decision_delay_ms: The simulated time before each decision takes effect.
        trace: Whether to keep the protocol's events.
    """

    log: SlotLog

    def __init__(
        self,
        world: World,
        wake_on: Wake = Wake.NEVER,
        *,
        needs_truth: bool = False,
        decision_delay_ms: float = 0,
        trace: bool = False,
    ) -> None:
        scenario = world.scenario
        self.world = world
        self.env = simpy.Environment()
        self.done = False
        self._links = links = Links(self.env, world, wake_on, trace)
        self._planner = planner = Planner(world.nodes, scenario.protocol)
        self._cells = Cells(links, planner) if world.nodes.cells else None
        self._executor = Executor(links, planner, self._cells, decision_delay_ms)
        self._needs_truth = needs_truth
        self._accounts = Accounts(links)
        self.listeners: list[Callable[[SlotLog], None]] = []
        self.setup = Setup(
            rows=2 * world.max_links,
            codebooks=world.codebooks,
            rng=generator(world.seed, Stream.CONTROLLER),
            noise_dbm=links.settings.noise_dbm,
            radio=scenario.radio,
            protocol=scenario.protocol,
            sensing=scenario.sensing,
            prediction=scenario.prediction,
            nodes=len(world.nodes.motion),
            cells=tuple(world.nodes.motion.names[world.nodes.vehicles :].tolist()),
            cell_codebooks=tuple(world.nodes.codebooks_by_role[0] if world.nodes.cells else ()),
        )
        self.env.process(self._clock())
        self._run_to_decision()

    @property
    def now_ns(self) -> int:
        return self._links.now_ns

    @property
    def chunk(self) -> Chunk:
        """The world's side of `log`."""
        return self._links.chunk

    @property
    def links(self) -> list[int]:
        """The ids of the links that exist now."""
        state = self._links.state
        return sorted(state["id"][state["phase"] != IDLE].tolist())

    @property
    def alignments(self) -> list[Alignment]:
        """Every alignment and recovery that is over, in the order in which they began."""
        return sorted(self._links.alignments, key=lambda it: (it.start_ms, it.link))

    @property
    def trace(self) -> list[Traced]:
        """The protocol's events so far, if the simulator was made with `trace=True`."""
        return self._links.trace or []

    @property
    def pair_slots(self) -> int:
        return self._accounts.tally.pair_slots

    @property
    def packets_by_distance(self) -> Array:
        """(10 m bin, 3): packets made, delivered, and delivered within the requirement's time."""
        return self._links.traffic.counts.by_distance

    def declare(self, controller: Plugin) -> None:
        """Take up what a controller asks for, once it has started."""
        if controller.needs_phase and not self.world.scenario.protocol.complex_probes:
            raise DecisionError("it needs the phases of probes; set protocol.complex_probes = true")
        self._planner.declare(controller.ssb_beams, controller.ssb_period_ms)
        if self._cells:
            self._cells.by_rule = not controller.chooses_cells
            self._cells.exact = controller.chooses_cells and self._needs_truth
            self._cells.declare()

    def observe(self) -> Observation:
        """What the controller sees now. It has no rows where there are no links, or at the end."""
        return self._seen

    def step(self, decision: Decision) -> None:
        """Carry out a decision on the observed rows, and run to the next decision or the end."""
        if self.done:
            raise InputError("the run is over; check `done` before `step`")
        self._executor.carry_out(decision, self._rows)
        self._run_to_decision()

    def check(self, decision: Decision, mask: Array) -> None:
        """Raise DecisionError unless a decision is valid for some of the observed rows."""
        self._executor.read(decision, self._rows[mask])

    def block(self, link: int, loss_db: float = math.inf) -> None:
        """Take `loss_db` from a link's direct path, from the next slot until `unblock`.

        On a gNB link, that is the path to its present site, or to all if it has none.
        """
        state = self._links.state
        indices = np.flatnonzero((state["id"] == link) & (state["phase"] != IDLE))
        if not loss_db >= 0:
            raise InputError(f"loss_db must be 0 or more, not {loss_db}")
        if not len(indices):
            raise InputError(f"there is no link {link} now; `links` lists those that exist")
        found = state[indices[0]]
        found["direct"] = found["block"] = 10 ** (-loss_db / 20)
        found["changed"], found["best_frame"] = True, -1
        site = self.world.nodes.table["site"][found["end"]["node"][0]]
        found["blocked_site"] = site if found["cell"] >= 0 else -1

    def unblock(self, link: int) -> None:
        """End a `block`. A link that has ended meanwhile needs none."""
        if link in self.links:
            self.block(link, 0.0)

    def truth(self, mask: Array | None = None, *, as_used: bool = False) -> Truth:
        """The true channel of the observed rows, for labels. Controllers are never given it.

        Args:
            mask: Which of the observed rows; all by default.
            as_used: Whether each partner is on its present beam, if it has one, and not its best.
        """
        rows = self._rows if mask is None else self._rows[mask]
        return find_truth(self._state.network, rows, self._links.next_slot, as_used)

    def triggers(self) -> Array:
        """What set off each observed row's latest alignment, as a place in TRIGGERS."""
        return self._links.state["failure"]["trigger"][self._rows // 2]

    @property
    def link_table(self) -> Array:
        """The protocol's own LINK records, for recorders to read."""
        return self._links.state

    @property
    def reception(self) -> tuple[BeamTables, float]:
        """The codewords' gains, and the noise in dBm on a subcarrier."""
        return self._links.tables, self._links.settings.noise_dbm

    def metrics(self) -> dict[str, float | None]:
        if not self.done:
            raise InputError("metrics are ready only when the run is done")
        return self._accounts.metrics()

    def _run_to_decision(self) -> None:
        self._paused = False
        step = self.env.step
        while not self._paused:
            step()

    def _clock(self) -> ProcessGenerator:
        env, links, world, cells = self.env, self._links, self.world, self._cells
        slot, run = 0, _RUN_SLOTS[world.scenario.radio.receiver == "digital"]
        while slot < world.slots:
            chunk, settings = world.chunk(slot), links.settings
            links.admit(chunk)
            if cells:
                cells.admit()
            log = SlotLog.empty(
                slot, chunk.pairs["link"], settings.threshold_lin, settings.data_lin
            )
            self.log, self._state = log, slot_state(links, cells, log, None)
            chunk_end, ranked = min(slot + CHUNK_SLOTS, world.slots), Accounts.ranked_slot(slot)
            yield _Tick(env, 0)

            while slot < chunk_end:
                if links.wake_due or slot % FRAME_SLOTS == 0:
                    links.wake_due, network = False, self._current().network
                    self._seen, self._rows = observe(network, chunk, slot, self._needs_truth, cells)
                    self._paused = True
                    yield _Tick(env, 0)

                # Nothing can change before SimPy's next event, unless a slot has news.
                due = slot + 1 if links.wake_due else slot - slot % FRAME_SLOTS + FRAME_SLOTS
                stop = -int(-min(env.peek(), min(due, chunk_end) * SLOT_NS) // SLOT_NS)
                state, began = self._current(), slot
                slot, news = run(state, slot, stop)
                if began <= ranked < slot:
                    self._accounts.rank(state.network, log, ranked)
                yield _Tick(env, (slot - began) * SLOT_NS)
                if news:
                    links.take_news(self._current().network)
                    yield _Tick(env, 0)

            self._accounts.add(log)
            for listener in self.listeners:
                listener(log)

        self._seen, self._rows = observe(self._state.network, chunk, slot, False, cells)
        self.done = self._paused = True

    def _current(self) -> SlotState:
        if self._links.rewired:
            self._state = slot_state(self._links, self._cells, self.log, self._state)
        return self._state
