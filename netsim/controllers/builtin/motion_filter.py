"""An extended Kalman filter for one vehicle: x, y, speed and heading, moving straight on."""

import math
from typing import NamedTuple

import numpy as np

from netsim.core.compiled import Record, kernel
from netsim.core.maths import wrapped

X, Y, SPEED, HEADING = range(4)
FILTER = np.dtype([("state", "f8", (4,)), ("covariance", "f8", (4, 4)), ("time_s", "f8")])
_UNKNOWN_VARIANCE = 1e6


class Drift(NamedTuple):
    """Process noise: the variance that each part of the state gains in a second."""

    position_m2: float
    speed_m2ps2: float
    heading_rad2: float


@kernel
def absorb(track: Record, fix: Record, drift: Drift, variances: tuple[float, float, float]) -> None:
    """Update a FILTER with a FIX whose position, speed and heading have these variances.

    A filter whose `time_s` is NaN starts afresh.
    """
    if math.isnan(track.time_s):
        for row in range(4):
            track.state[row] = 0.0
            for column in range(4):
                track.covariance[row, column] = _UNKNOWN_VARIANCE * (row == column)
        track.state[X], track.state[Y] = fix.position_m[0], fix.position_m[1]
        track.time_s = fix.time_s
    if fix.time_s > track.time_s:
        _predict(track, fix.time_s - track.time_s, drift)
        track.time_s = fix.time_s
    _correct(track, X, fix.position_m[0] - track.state[X], variances[0])
    _correct(track, Y, fix.position_m[1] - track.state[Y], variances[0])
    _correct(track, SPEED, fix.speed_mps - track.state[SPEED], variances[1])
    turn_rad = fix.heading_rad - track.state[HEADING]
    if not math.isnan(turn_rad):
        _correct(track, HEADING, wrapped(turn_rad), variances[2])


@kernel
def position_at(track: Record, time_s: float) -> tuple[float, float]:
    moved_m, heading_rad = track.state[SPEED] * (time_s - track.time_s), track.state[HEADING]
    return (
        track.state[X] + moved_m * math.cos(heading_rad),
        track.state[Y] + moved_m * math.sin(heading_rad),
    )


@kernel
def _predict(track: Record, step_s: float, drift: Drift) -> None:
    state, p = track.state, track.covariance
    east_s, north_s = step_s * math.cos(state[HEADING]), step_s * math.sin(state[HEADING])
    east_m, north_m = state[SPEED] * east_s, state[SPEED] * north_s
    state[X] += east_m
    state[Y] += north_m
    # P = F P F^T. The Jacobian F is the identity but for position's dependence on the other two.
    for k in range(4):
        p[X, k] += east_s * p[SPEED, k] - north_m * p[HEADING, k]
        p[Y, k] += north_s * p[SPEED, k] + east_m * p[HEADING, k]
    for k in range(4):
        p[k, X] += east_s * p[k, SPEED] - north_m * p[k, HEADING]
        p[k, Y] += north_s * p[k, SPEED] + east_m * p[k, HEADING]
    p[X, X] += drift.position_m2 * step_s
    p[Y, Y] += drift.position_m2 * step_s
    p[SPEED, SPEED] += drift.speed_m2ps2 * step_s
    p[HEADING, HEADING] += drift.heading_rad2 * step_s


@kernel
def _correct(track: Record, part: int, innovation: float, variance: float) -> None:
    state, p = track.state, track.covariance
    column = (p[0, part], p[1, part], p[2, part], p[3, part])
    weight = 1 / (p[part, part] + variance)
    for row in range(4):
        state[row] += column[row] * weight * innovation
        for other in range(4):
            p[row, other] -= column[row] * column[other] * weight
