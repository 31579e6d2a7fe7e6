"""Where each vehicle is over time."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from netsim.compiled import Array, kernel

CAR_SIZE_M = (5.0, 2.0, 1.6)  # length, width, height: TR 37.885 6.1.2, type 2
JUMP_SPEED_MPS = 200.0  # anything faster is a teleport
TIME, X, Y, HEADING = range(4)


@dataclass(frozen=True, eq=False)
class Trajectories:
    """Tracks, each an unbroken stay of one vehicle. A teleport starts a new track.

    Positions are the body's centre; headings run anticlockwise from +x. The run starts at time 0.
    """

    names: Array  # (track,)
    size_m: Array  # (track, 3): length, width, height
    offsets: Array  # (track + 1,): track k owns samples[offsets[k] : offsets[k + 1]]
    samples: Array  # (sample, 4): TIME, X, Y, HEADING
    end_s: float = math.inf  # where the source ran out

    @classmethod
    def from_samples(
        cls,
        names: ArrayLike,
        time_s: ArrayLike,
        position_m: ArrayLike,
        heading_rad: ArrayLike = math.nan,
        size_m: ArrayLike = CAR_SIZE_M,
        *,
        restarts: ArrayLike = False,
        end_s: float = math.inf,
    ) -> Self:
        """Build tracks from one row per vehicle and time, in any order.

        A NaN heading is taken from the movement. `restarts` marks the first row after a teleport.
        """
        labels, vehicle = np.unique(np.asarray(names), return_inverse=True)
        count = len(vehicle)
        samples = np.column_stack(
            [time_s, np.reshape(position_m, (count, 2)), np.broadcast_to(heading_rad, count)]
        ).astype(float)
        order = np.lexsort((samples[:, TIME], vehicle))
        samples, vehicle = samples[order], vehicle[order]

        step = np.diff(samples, axis=0)
        first = np.broadcast_to(restarts, count)[order]
        first[:1] = True
        first[1:] |= np.diff(vehicle) != 0
        first[1:] |= np.hypot(step[:, X], step[:, Y]) > JUMP_SPEED_MPS * step[:, TIME]
        keep = ~(first & np.roll(first, -1))  # a lone sample spans no time
        samples, first = samples[keep], first[keep]

        offsets = np.append(np.flatnonzero(first), len(samples))
        for track in np.split(samples, offsets[1:-1]):
            track[:, HEADING] = np.unwrap(_filled_headings(track))
        sizes = np.broadcast_to(np.asarray(size_m, float), (count, 3))[order[keep][first]]
        return cls(labels[vehicle[keep][first]].astype(str), sizes, offsets, samples, end_s)

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def first_s(self) -> Array:
        return self.samples[self.offsets[:-1], TIME]

    @cached_property
    def last_s(self) -> Array:
        return self.samples[self.offsets[1:] - 1, TIME]


def _filled_headings(track: Array) -> Array:
    """Headings, with the direction of travel where none is given. A vehicle at rest keeps its."""
    heading_rad = track[:, HEADING]
    if not np.isnan(heading_rad).any():
        return heading_rad
    x_mps, y_mps = np.gradient(track[:, [X, Y]], track[:, TIME], axis=0).T
    course_rad = np.where(np.hypot(x_mps, y_mps) > 0.1, np.arctan2(y_mps, x_mps), np.nan)
    heading_rad = np.where(np.isnan(heading_rad), course_rad, heading_rad)
    known = np.flatnonzero(~np.isnan(heading_rad))
    if not len(known):
        return np.zeros(len(track))
    latest = np.searchsorted(known, np.arange(len(track)), side="right") - 1
    return heading_rad[known[latest.clip(0)]]


@kernel
def locate(
    offsets: Array, samples: Array, track: int, time_s: float
) -> tuple[float, float, float, float]:
    """A track's x, y, heading and speed. Past either end it carries straight on.

    At a sample the speed is that of the step before it, so that it tells nothing of the future.
    """
    low, high = offsets[track], offsets[track + 1] - 1
    while high - low > 1:
        middle = (low + high) // 2
        if samples[middle, TIME] < time_s - 1e-9:
            low = middle
        else:
            high = middle
    step_s = samples[high, TIME] - samples[low, TIME]
    step_x, step_y = samples[high, X] - samples[low, X], samples[high, Y] - samples[low, Y]
    share = (time_s - samples[low, TIME]) / step_s
    turn_rad = (samples[high, HEADING] - samples[low, HEADING]) * min(max(share, 0.0), 1.0)
    return (
        samples[low, X] + share * step_x,
        samples[low, Y] + share * step_y,
        samples[low, HEADING] + turn_rad,
        math.sqrt(step_x * step_x + step_y * step_y) / step_s,
    )
