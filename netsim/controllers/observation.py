"""What a controller sees: one row for each link end that is due a decision."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from netsim.core.compiled import Array, Record, kernel
from netsim.core.maths import wrapped
from netsim.core.motion import ECHO, OWN, PARTNER, SENSED, between_antennas
from netsim.core.timebase import FRAME_SLOTS, SLOT_NS

LEAD, FOLLOWER = 0, 1

_Scalar = TypeVar("_Scalar", bound=np.generic)


class _Column(Generic[_Scalar]):
    """An attribute that reads the field of its own name from `table`."""

    def __init__(self, dtype: type[_Scalar]) -> None:
        self.dtype = dtype

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, holder: Any, owner: type | None = None) -> NDArray[_Scalar]:
        return self if holder is None else holder.table[self._name]  # type: ignore[return-value]


@dataclass(frozen=True)
class Motion:
    """A vehicle's motion as it was `age_s` ago. What is not known is NaN."""

    table: Array  # (row,) of FIX
    now_s: float

    position_m = _Column(np.float64)  # (row, 2)
    heading_rad = _Column(np.float64)  # anticlockwise from +x
    speed_mps = _Column(np.float64)
    antenna_height_m = _Column(np.float64)

    @property
    def age_s(self) -> Array:
        return self.now_s - self.table["time_s"]

    @property
    def has_position(self) -> Array:
        return ~np.isnan(self.position_m[:, 0])

    @property
    def has_heading(self) -> Array:
        return ~np.isnan(self.heading_rad)

    @property
    def has_speed(self) -> Array:
        return ~np.isnan(self.speed_mps)


@dataclass(frozen=True)
class Observation:
    """What a controller sees, in arrays with a row for each link end that is due a decision.

    The arrays are the controller's to keep. Events are those since that row's last call.
    """

    time_ns: int
    table: Array  # (row,) of STATUS: the columns below, for compiled controllers
    fixes: Array  # (row, source) of FIX: the four motions below
    # (row, codeword): this end's codewords as probed since its last call, per subcarrier.
    # NaN if not probed, -inf if probed and not detected.
    rsrp_dbm: Array
    # With `protocol.complex_probes`: the same probes, in square roots of mW, with one unknown
    # phase for each step. 0 if not detected.
    response: Array | None = None
    # (row, cell), for a controller that `chooses_cells`: as the user has measured and filtered.
    # With `needs_truth` they are not filtered.
    cell_rsrp_dbm: Array | None = None

    row = _Column(np.int64)  # below `Setup.rows`, and fixed for the link's life: index state by it
    link = _Column(np.int64)
    node = _Column(np.int64)
    partner_node = _Column(np.int64)
    cell = _Column(np.int64)  # the one that serves a gNB link, or -1
    role = _Column(np.int64)  # LEAD or FOLLOWER
    codebook = _Column(np.int64)  # a place in `Setup.codebooks`
    beam = _Column(np.int64)  # the data codeword in use, or -1
    best_beam = _Column(np.int64)  # the truth for this frame; -1 unless `needs_truth`
    sinr_db = _Column(np.float64)  # measured here over the last frame's data, or NaN
    partner_sinr_db = _Column(np.float64)  # as reported for that frame, or NaN
    new = _Column(np.bool_)  # event: the link formed or changed its cell, so reset this row's state
    failed = _Column(np.bool_)  # event: a beam failure was declared
    finished = _Column(np.bool_)  # event: a procedure stopped
    tracking = _Column(np.bool_)  # false while aligning
    busy = _Column(np.bool_)  # a procedure is running
    sweeping = _Column(np.bool_)  # it has SSBs still to send

    def __len__(self) -> int:
        return len(self.table)

    @property
    def time_s(self) -> float:
        return self.time_ns / 1e9

    @property
    def at_frame_start(self) -> bool:
        return self.time_ns % (FRAME_SLOTS * SLOT_NS) == 0

    @property
    def own(self) -> Motion:
        """This vehicle, by its own receiver."""
        return Motion(self.fixes[:, OWN], self.time_s)

    @property
    def partner(self) -> Motion:
        """The partner, as it last said."""
        return Motion(self.fixes[:, PARTNER], self.time_s)

    @property
    def sensed(self) -> Motion:
        """The partner, by this vehicle's sensors."""
        return Motion(self.fixes[:, SENSED], self.time_s)

    @property
    def echo(self) -> Motion:
        """This vehicle, as the partner last sensed it."""
        return Motion(self.fixes[:, ECHO], self.time_s)

    @property
    def bearing_rad(self) -> Array:
        """The partner's azimuth from this vehicle's heading, by the latest fixes, or NaN."""
        return self._sighting[0]

    @property
    def distance_m(self) -> Array:
        """The partner's distance over the ground by the same fixes, or NaN."""
        return self._sighting[1]

    @property
    def elevation_rad(self) -> Array:
        """The partner's antenna above this one's horizon, by the same fixes, or NaN."""
        return np.arctan2(self._sighting[2], self._sighting[1])

    def select(self, rows: Array) -> "Observation":
        """The same observation, with only some rows."""
        extra = (None if it is None else it[rows] for it in (self.response, self.cell_rsrp_dbm))
        arrays = (self.table[rows], self.fixes[rows], self.rsrp_dbm[rows])
        return Observation(self.time_ns, *arrays, *extra)

    @cached_property
    def _sighting(self) -> Array:
        sighting = np.empty((3, len(self)))
        _sight(sighting, self.fixes, self.time_s)
        return sighting


@kernel
def _sight(sighting: Array, fixes: Array, now_s: float) -> None:
    for row in range(len(fixes)):
        own, partner, sensed = fixes[row, OWN], fixes[row, PARTNER], fixes[row, SENSED]
        if not math.isnan(sensed.time_s):
            partner = sensed
        x_m, y_m = _reckon(own, now_s)
        to_x_m, to_y_m = _reckon(partner, now_s)
        centres_m = (to_x_m - x_m, to_y_m - y_m)
        east_m, north_m, up_m = between_antennas(fixes[row], centres_m, own.heading_rad)
        sighting[0, row] = wrapped(math.atan2(north_m, east_m) - own.heading_rad)
        sighting[1, row], sighting[2, row] = math.hypot(east_m, north_m), up_m


@kernel
def _reckon(fix: Record, now_s: float) -> tuple[float, float]:
    """Where a fix's vehicle is now if it went straight on, or where it was if that is unknown."""
    moved_m = fix.speed_mps * (now_s - fix.time_s)
    if math.isnan(moved_m + fix.heading_rad):
        return fix.position_m[0], fix.position_m[1]
    east_m, north_m = moved_m * math.cos(fix.heading_rad), moved_m * math.sin(fix.heading_rad)
    return fix.position_m[0] + east_m, fix.position_m[1] + north_m


STATUS = np.dtype(
    [(name, it.dtype) for name, it in vars(Observation).items() if isinstance(it, _Column)],
    align=True,
)
