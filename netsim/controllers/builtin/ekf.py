"""The V2V paper's position-aided baseline."""

import math
from typing import Any, NamedTuple

import numpy as np

from netsim.compiled import Array, kernel
from netsim.controllers.builtin.motion_filter import FILTER, HEADING, Drift, absorb, position_at
from netsim.controllers.builtin.sweeps import Exhaustive
from netsim.controllers.interface import KEEP, Decision, Setup
from netsim.controllers.observation import Observation
from netsim.errors import InputError
from netsim.fixes import ECHO, OWN, PARTNER, SENSED
from netsim.timebase import FRAME_S

_END = np.dtype([("tracks", FILTER, (2,)), ("failed_frames", "i8"), ("swept", "?")], align=True)
_LEAST_VARIANCE = 1e-6


class _Tuning(NamedTuple):
    drift: Drift
    told: tuple[float, float, float]  # variances of a vehicle's own fix
    sensed: tuple[float, float, float]
    patience_frames: int


class Ekf(Exhaustive):
    """Filters positions and points the narrowest beam; sweeps after three failed frames.

    After a sweep it tracks as `exhaustive` does, whose parameters it takes, until the next
    failure. The three drifts are process noise, as standard deviations gained in a second.
    """

    def __init__(
        self,
        patience_frames: int = 3,
        position_drift_m: float = 0.1,
        speed_drift_mps: float = 1.0,
        heading_drift_deg: float = 5.0,
        **sweep: Any,
    ) -> None:
        drifts = (position_drift_m, speed_drift_mps, math.radians(heading_drift_deg))
        if not all(0 <= value < 1e6 for value in (patience_frames, *drifts)):
            raise InputError("patience_frames and the drifts must be from 0 to a million")
        self._patience_frames = int(patience_frames)
        self._drift = Drift(*(float(drift) ** 2 for drift in drifts))
        super().__init__(**sweep)

    def start(self, setup: Setup) -> None:
        super().start(setup)
        self._ends = np.zeros(setup.rows, _END)
        sensing, drift = setup.sensing, self._drift
        position_m2 = sensing.position_error_m**2
        heading_rad2 = math.radians(sensing.heading_error_deg) ** 2
        if sensing.error_correlation_s > FRAME_S:
            # A slow error cannot be averaged out. It wanders like the vehicle itself.
            rate = 2 / sensing.error_correlation_s
            drift = drift._replace(
                position_m2=drift.position_m2 + rate * position_m2,
                heading_rad2=drift.heading_rad2 + rate * heading_rad2,
            )
            position_m2 = heading_rad2 = 0.0
        sensed_m2 = sensing.sensed_error_m**2 + _LEAST_VARIANCE
        told = (position_m2 + _LEAST_VARIANCE, _LEAST_VARIANCE, heading_rad2 + _LEAST_VARIANCE)
        self._tuning = _Tuning(drift, told, (sensed_m2, sensed_m2, 0.0), self._patience_frames)

    def decide(self, seen: Observation) -> Decision:
        azimuth_rad = np.empty(len(seen))
        _estimate(azimuth_rad, self._ends, seen.table, seen.fixes, seen.time_s, self._tuning)
        beam = np.full(len(seen), KEEP)
        for index, codebook in enumerate(self.setup.codebooks):
            if codebook.azimuth_rad is not None:
                np.copyto(beam, codebook.toward(azimuth_rad), where=seen.codebook == index)
        align, track = np.empty((2, len(seen)), bool)
        _choose(beam, align, track, self._ends, seen.table, seen.at_frame_start, self._tuning)
        return Decision(beam, self.procedures(seen, align, track))


@kernel
def _estimate(
    azimuth_rad: Array, ends: Array, status: Array, fixes: Array, now_s: float, tuning: _Tuning
) -> None:
    """Where each end expects its partner in the middle of the coming frame, or NaN."""
    for index in range(len(status)):
        tracks = ends[status[index].row].tracks
        own, partner = tracks[0], tracks[1]
        if status[index].new:
            own.time_s = partner.time_s = math.nan
        for track, told, sensed in ((own, OWN, ECHO), (partner, PARTNER, SENSED)):
            known_s = track.time_s
            for source, variances in ((told, tuning.told), (sensed, tuning.sensed)):
                fix = fixes[index, source]
                if not (math.isnan(fix.time_s) or fix.time_s <= known_s):
                    absorb(track, fix, tuning.drift, variances)
        x_m, y_m = position_at(own, now_s + FRAME_S / 2)
        to_x_m, to_y_m = position_at(partner, now_s + FRAME_S / 2)
        azimuth_rad[index] = math.atan2(to_y_m - y_m, to_x_m - x_m) - own.state[HEADING]


@kernel
def _choose(
    beam: Array,
    align: Array,
    track: Array,
    ends: Array,
    status: Array,
    at_frame_start: bool,
    tuning: _Tuning,
) -> None:
    """Point, sweep or track. An end keeps pointing while it sweeps, in case that works first."""
    for index in range(len(status)):
        seen = status[index]
        end = ends[seen.row]
        if seen.new or seen.failed:
            end.swept, end.failed_frames = False, 0
        elif seen.tracking:
            end.failed_frames = 0
        elif at_frame_start:
            end.failed_frames += 1

        gives_up = beam[index] == KEEP or end.failed_frames >= tuning.patience_frames
        align[index] = not seen.tracking and (end.swept or gives_up)
        end.swept = end.swept or align[index] or seen.sweeping
        track[index] = seen.tracking and end.swept
        if end.swept and not (seen.sweeping or (align[index] and not seen.busy)):
            beam[index] = KEEP
