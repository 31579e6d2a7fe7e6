"""Measured beam powers, which a controller may learn from."""

from dataclasses import dataclass, replace

import numpy as np

from netsim.core.compiled import Array

_BASELINE_M = 1.0  # assumed, between a car's array and its GNSS antenna


@dataclass(frozen=True, eq=False)
class Measurements:
    """Samples in the order in which they were taken, drive by drive."""

    drive: Array  # (sample,): numbered from 0
    position_m: Array  # (sample, 2): the vehicle, east and north of the array; NaN if unknown
    rsrp_dbm: Array  # (sample, beam), on the data's own scale; -inf where nothing was measured
    moving: bool = False  # the array is on a car, and positions are forwards and leftwards of it
    full_circle: bool = False  # the beams go all the way round, so the last is next to the first

    def __len__(self) -> int:
        return len(self.drive)

    def select(self, rows: Array) -> "Measurements":
        return replace(
            self,
            drive=self.drive[rows],
            position_m=self.position_m[rows],
            rsrp_dbm=self.rsrp_dbm[rows],
        )


def search_coordinates(position_m: Array, moving: bool) -> Array:
    """Coordinates in which samples that lie near each other should have the same beam.

    At a fixed array that is the place, with its walls and its lanes. A car has no such
    surroundings, so the bearing counts, and the range only through the parallax between the array
    and the GNSS antenna.
    """
    if not moving:
        return position_m
    range_m = np.hypot(*position_m.T).clip(_BASELINE_M)[:, None]
    return np.hstack([position_m, np.full_like(range_m, _BASELINE_M)]) / range_m
