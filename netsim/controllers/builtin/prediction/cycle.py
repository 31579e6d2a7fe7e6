"""What a predictor and its baselines share: the alignment, the schedule and the user's own beam."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from netsim.antenna.beam_sets import BeamSets
from netsim.antenna.codebook import DATA_LEVELS, Codebook
from netsim.controllers.builtin.sweeps import alignment
from netsim.controllers.interface import Controller, Decision, Setup, Wake
from netsim.controllers.observation import LEAD, Observation
from netsim.controllers.procedures import Beams, Level, Neighbours, Procedure, Step, p2, p3
from netsim.core.compiled import Array
from netsim.core.errors import DecisionError, InputError
from netsim.core.timebase import FRAME_SLOTS, SLOT_NS
from netsim.scenario.settings import Scenario


@dataclass(frozen=True)
class _CellBeams(Beams):
    """Some of the cells' codewords. While they are on SSBs, users search on `level`."""

    beams: tuple[int, ...]
    cells: Codebook = field(repr=False)
    level: Level

    def among(self, codebook: Codebook, beam: int) -> Array:
        return np.array(self.beams) if codebook is self.cells else self.level.among(codebook, beam)


class BeamCycle(Controller):
    """Aligns as `exhaustive` does, and then has the gNB choose a user's beam in every period.

    Set B is due at instant 0, and the later instants reach to the horizon. After each choice, the
    user tries the beams beside its own, or now and then all of them.
    """

    wake_on = Wake.NEW | Wake.FAILED
    predicts_beams = True
    uses_set_b = True

    @classmethod
    def misfit(cls, scenario: Scenario, codebooks: Sequence[Codebook]) -> str | None:
        try:
            BeamSets.of(scenario)
        except InputError as error:
            return str(error)
        return super().misfit(scenario, codebooks)

    def begin(self, setup: Setup) -> None:
        if len(setup.cell_codebooks) != 1:
            raise DecisionError("beam prediction needs gNB links, and one codebook for all cells")
        codebook, keys = setup.codebooks[setup.cell_codebooks[0]], setup.prediction
        self.sets = BeamSets.among(codebook, keys, setup.protocol.sweep_level)
        level = Level(setup.protocol.sweep_level)
        set_a, set_b = (_CellBeams(tuple(it.tolist()), codebook, level) for it in self.sets)
        on_ssbs = self.uses_set_b and keys.signal == "ssb"
        self.ssb_beams = set_b if on_ssbs else level
        self._sweep_a, self._sweep_b = p2(set_a), Step(set_b, ssb=on_ssbs)
        self._align = alignment(setup, Step(self.ssb_beams, self.ssb_beams, ssb=True), level.level)
        self._user_steps = (p3(Neighbours(1)), p3(Level(DATA_LEVELS[-1])))
        self._due_ms, self._user_sweep_ms, self._instant = np.zeros((3, setup.rows), int)
        self._in_force_ms = np.zeros(setup.rows, int)  # of the last decision, after its delay
        self._aligning, self._awaits_report = np.zeros((2, setup.rows), bool)
        super().begin(setup)

    def decide(self, seen: Observation) -> Decision:
        keys, rows, now_ms = self.setup.prediction, seen.row, seen.time_ns // SLOT_NS
        leads = seen.role == LEAD
        lost = leads & ~seen.tracking
        self._restart(rows[lost | seen.new | seen.failed], now_ms)
        idle = leads & ~lost & ~seen.busy & (self._in_force_ms[rows] <= now_ms)
        # A link that has come back on its old beams drops its sweep.
        aligned = self._aligning[rows] & (idle | (leads & ~lost & seen.sweeping))
        self._aligning[rows[aligned]] = False

        timely = seen.at_frame_start & (self._due_ms[rows] <= now_ms)
        due = aligned | (idle & timely & ~self._awaits_report[rows])
        self._due_ms[rows[due]] = now_ms - now_ms % FRAME_SLOTS + keys.period_ms
        self._instant[rows[due]] = (self._instant[rows[due]] + 1) % keys.instants
        self.log(ahead_ms=np.where(due, self._instant[rows] * keys.period_ms, np.nan))
        answered = idle & self._awaits_report[rows]
        self._in_force_ms[rows[due | answered]] = now_ms + math.ceil(self.decision_delay_ms)
        decision = self._choose(seen, due, answered)
        return Decision(decision.beam, {self._align: lost, **decision.start}, decision.probes)

    def _restart(self, rows: Array, now_ms: int) -> None:
        self._aligning[rows], self._awaits_report[rows] = True, False
        self._instant[rows], self._in_force_ms[rows] = -1, 0
        self._user_sweep_ms[rows] = now_ms + self.setup.prediction.user_sweep_ms

    @abstractmethod
    def _choose(self, seen: Observation, due: Array, answered: Array) -> Decision:
        """Of the gNBs' rows, `due` begin an instant, and `answered` have waited for a report."""

    def _then_user(self, seen: Observation, mask: Array, *steps: Step) -> dict[Procedure, Array]:
        """Start the gNB's steps on some rows, and after them the user's."""
        if not mask.any():
            return {}
        now_ms = seen.time_ns // SLOT_NS
        wide = mask & (self._user_sweep_ms[seen.row] <= now_ms)
        self._user_sweep_ms[seen.row[wide]] = now_ms + self.setup.prediction.user_sweep_ms
        near, every = (Procedure(*steps, it) for it in self._user_steps)
        return {near: mask & ~wide, every: wide}
