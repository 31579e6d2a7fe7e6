"""Runs a controller over measured drives, through the simulator's interface.

A row is the array's end of one drive. Each sample is a frame with two calls: at its start the
controller sees the position and may ask for probes, and 1 ms later it sees their powers. There is
no channel and no protocol to time a procedure, so its steps choose their beams as in the simulator,
but take no time.
"""

from dataclasses import replace

import numpy as np

from netsim.antenna.codebook import Codebook
from netsim.controllers.interface import KEEP, Controller, Setup
from netsim.controllers.measurements import Measurements
from netsim.controllers.observation import STATUS, Observation
from netsim.controllers.procedures import TRY_LISTED, Listed
from netsim.core.compiled import Array
from netsim.core.errors import DecisionError
from netsim.core.motion import FIX, OWN, PARTNER, SOURCES
from netsim.core.timebase import SLOT_NS
from netsim.engine.decision_checks import Requests, read_decision
from netsim.protocol.plans import codeword_table

SAMPLE_NS = 100 * SLOT_NS  # assumed: the data have no times


class Replay:
    def __init__(self, drives: Measurements, limit: int) -> None:
        self._drives, self._limit = drives, limit
        self.time_ns = 0
        self.chosen = np.full(len(drives), KEEP)  # by sample
        self.probes = 0

    def run(self, controller: Controller, setup: Setup) -> None:
        drives, codebook = self._drives, setup.codebooks[0]
        links, first, lengths = np.unique(drives.drive, return_index=True, return_counts=True)
        controller.begin(replace(setup, rows=len(links)))
        beams = np.full(len(links), KEEP)
        for step in range(lengths.max()):
            rows = np.flatnonzero(lengths > step)
            samples, self.time_ns = first[rows] + step, step * SAMPLE_NS
            true_dbm = drives.rsrp_dbm[samples]
            heard_dbm = np.full((len(rows), len(codebook)), np.nan)
            for measured in (False, True):
                seen = self._observation(rows, samples, beams[rows], heard_dbm, measured)
                if controller.needs_truth:
                    seen.best_beam[:] = true_dbm.argmax(axis=1)
                decision = controller.decide(seen)
                beam, listed, requests = read_decision(
                    decision, *np.full((2, len(rows)), len(codebook))
                )
                if beam is not None:
                    beams[rows] = np.where(beam == KEEP, beams[rows], beam)
                if not measured:
                    heard_dbm, beams[rows] = self._measure(
                        listed, requests, beams[rows], true_dbm, codebook
                    )
                    self.time_ns += SLOT_NS
            self.chosen[samples] = beams[rows]

    def _observation(
        self, rows: Array, samples: Array, beams: Array, heard_dbm: Array, measured: bool
    ) -> Observation:
        status = np.zeros(len(rows), STATUS)
        status["row"], status["beam"], status["best_beam"] = rows, beams, KEEP
        status["cell"] = status["partner_node"] = KEEP
        status["link"] = status["node"] = self._drives.drive[samples]
        status["sinr_db"] = status["partner_sinr_db"] = np.nan
        status["new"], status["tracking"] = self.time_ns == 0, beams != KEEP
        status["finished"] = ~np.isnan(heard_dbm).all(axis=1)
        fixes = np.full((len(rows), SOURCES, FIX.itemsize // 8), np.nan).view(FIX)[..., 0]
        fixes["position_m"][:, OWN] = 0
        fixes["position_m"][:, PARTNER] = self._drives.position_m[samples]
        fixes["time_s"][:, [OWN, PARTNER]] = (self.time_ns - measured * SLOT_NS) / 1e9
        return Observation(self.time_ns, status, fixes, heard_dbm.astype(np.float32))

    def _measure(
        self, listed: Array, requests: Requests, beams: Array, true_dbm: Array, codebook: Codebook
    ) -> tuple[Array, Array]:
        """Run each row's procedure within its sample. Gives the probes' powers, and the beams."""
        probed = np.zeros(true_dbm.shape, bool)
        started = {row: it for it, mask in requests for row in np.flatnonzero(mask).tolist()}
        for row in range(len(beams)):
            for step in started.get(row, TRY_LISTED).steps:
                if isinstance(step.lead, Listed):
                    tried = listed[row] if listed.size else np.empty(0, int)
                else:
                    tried = codeword_table(step.lead, codebook)[beams[row]]
                if not len(tried := np.unique(tried[tried >= 0])):
                    continue
                probed[row, tried] = True
                if not np.isfinite(true_dbm[row, tried].max()):
                    break
                if step.use_strongest:
                    beams[row] = tried[true_dbm[row, tried].argmax()]
        if (most := probed.sum(axis=1).max()) > self._limit:
            raise DecisionError(f"it asked for {most} probes, and --probes allows {self._limit}")
        self.probes += int(probed.sum())
        return np.where(probed, true_dbm, np.nan), beams
