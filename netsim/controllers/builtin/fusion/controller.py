"""The controller `fusion`. docs/fusion.md explains the method."""

import math
from numbers import Real

import numpy as np

from netsim.channel.budget import lossless_snr_db
from netsim.channel.path_loss import LIGHT_MPS
from netsim.controllers.builtin.cell_choice import CellTrends, stronger_cell
from netsim.controllers.builtin.fusion.ends import END, Knowledge
from netsim.controllers.builtin.fusion.patterns import patterns_of, rows_of
from netsim.controllers.builtin.fusion.policy import Tuning, decide_rows
from netsim.controllers.builtin.locating import Locator
from netsim.controllers.interface import Controller, Decision, Setup, Wake
from netsim.controllers.observation import Observation
from netsim.controllers.procedures import Level, Listed, Procedure, Step, own_lists
from netsim.core.errors import InputError
from netsim.core.timebase import FRAME_S

_MOST_PROBES = 16  # that fit in one slot
_CAP_MARGIN_DB = 2.0
_FILTERED_S, _FILTERED_SHARE = 0.3, 0.1  # how long white errors last once filtered, and their size


class Fusion(Controller):
    """Aligns from positions, learns its pointing error from a few probes, and finds other paths.

    It probes once its expected loss, summed over frames, passes `probe_cost_db`, and more widely
    every `look_period_ms`. It scans for another path when its own is `scan_shortfall_db` below
    free space, and hands over to a cell that is about to lead by `handover_margin_db`. The four
    switches take a part out, to show what it contributes.
    """

    wake_on = Wake.NEW | Wake.FAILED

    def __init__(
        self,
        probe_cost_db: float = 0.4,
        look_period_ms: float = 500,
        scan_shortfall_db: float = 10,
        scan_period_ms: float = 200,
        positions: bool = True,
        widens: bool = True,
        other_paths: bool = True,
        chooses_cells: bool = True,
        handover_margin_db: float = 3,
    ) -> None:
        amounts = (
            *(probe_cost_db, look_period_ms, scan_shortfall_db),
            *(scan_period_ms, handover_margin_db),
        )
        if not all(isinstance(it, Real) and float(it) >= 0 for it in amounts):
            raise InputError("its levels and periods must be numbers from 0 up; inf means never")
        if not all(isinstance(it, bool) for it in (positions, widens, other_paths, chooses_cells)):
            raise InputError(
                "positions, widens, other_paths and chooses_cells must be true or false"
            )
        self._positions, self.chooses_cells = positions, chooses_cells
        self._margin_db = handover_margin_db
        self._tuning = Tuning(
            probe_cost_db=float(probe_cost_db),
            look_period_s=look_period_ms / 1000,
            scan_shortfall_db=float(scan_shortfall_db),
            scan_period_s=scan_period_ms / 1000,
            capped_db=math.inf,
            widens=widens,
            other_paths=other_paths,
            cells=False,
        )

    def start(self, setup: Setup) -> None:
        radio, level = setup.radio, Level(setup.protocol.sweep_level)
        self._patterns = patterns_of(setup.codebooks)
        self.ssb_beams = level
        self._tuning = self._tuning._replace(
            capped_db=radio.max_sinr_db - _CAP_MARGIN_DB, cells=bool(setup.cells)
        )
        self._trends = CellTrends(setup)
        self._known = self._knowledge(setup)
        self._ends = np.zeros(setup.rows, END)
        self._scratch = np.empty(self._patterns.gain_db.shape[1], int)
        self._most_probes = min(_MOST_PROBES, len(self._scratch))

        self._procedures = (  # in the order of the policy's requests
            Procedure(*own_lists(use_strongest=False)),
            Procedure(*own_lists(use_strongest=True), wake=True),
            Procedure(Step(Listed(), Listed(), use_strongest=False)),
            Procedure(Step(level, level, ssb=bool(setup.cells), use_strongest=False)),
            Procedure(Step(level, level, ssb=bool(setup.cells)), wake=True),
            Procedure(Step(Listed(), Listed()), wake=True),
            Procedure(Step(Level(2), Level(2), use_strongest=False), wake=True),
        )

    def decide(self, seen: Observation) -> Decision:
        beam, asks = np.empty((2, len(seen)), int)
        probes = np.empty((len(seen), self._most_probes), int)
        asked = decide_rows(
            (beam, asks, probes, self._scratch),
            *(self._ends, seen.table, seen.fixes, seen.rsrp_dbm, seen.time_s),
            *(self._known, self._tuning, self._patterns),
        )
        cell = stronger_cell(seen, self._trends.expected_dbm(seen), self._margin_db)
        if not asked:
            return Decision(beam, cell=cell)
        start = {it: asks == ask for ask, it in enumerate(self._procedures) if asked >> ask & 1}
        return Decision(beam, start, probes, cell)

    def _knowledge(self, setup: Setup) -> Knowledge:
        radio, sensing, patterns = setup.radio, setup.sensing, self._patterns
        lasting = sensing.error_correlation_s > FRAME_S
        share = 1 if lasting else _FILTERED_SHARE
        swept = np.full(patterns.elevation_rad.shape, -1)
        for row, codebook in zip(swept, setup.codebooks, strict=True):
            beams = Level(setup.protocol.sweep_level).among(codebook, -1)
            row[: len(beams)] = beams
        snr_db = lossless_snr_db(radio)
        snr_db += 20 * math.log10(LIGHT_MPS / (4e9 * math.pi * radio.carrier_ghz))
        rows_db = 10 * np.log10([rows_of(it) for it in setup.codebooks])
        peaks_db = np.maximum.reduceat(patterns.peak_db.max(axis=1), patterns.layers["first"])
        snr_db += (rows_db + peaks_db).min()  # the partner's, whichever it is
        return Knowledge(
            locator=Locator.of(sensing),
            position_m2=2.0 * share * sensing.position_error_m**2,
            heading_rad2=share * math.radians(sensing.heading_error_deg) ** 2,
            lasting_s=float(sensing.error_correlation_s if lasting else _FILTERED_S),
            error_db=float(setup.protocol.measurement_error_db),
            faintest_dbm=setup.noise_dbm + radio.detection_db,
            free_space_dbm=setup.noise_dbm + snr_db + rows_db,
            swept=swept[:, : (swept >= 0).sum(axis=1).max()].copy(),
            uses_positions=self._positions,
        )
