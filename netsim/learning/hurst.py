"""The Hurst exponent by rescaled range (the V2V paper's eqs. 18 to 20, with the usual variance)."""

import numpy as np
from numpy.typing import ArrayLike

from netsim.core.errors import InputError
from netsim.mobility.trajectories import TIME, Trajectories, X, Y

SHORTEST_WINDOW = 16
SHORTEST_SERIES = 4 * SHORTEST_WINDOW


def hurst_exponent(series: ArrayLike) -> float:
    """Estimate the Hurst exponent of a one-dimensional series, by rescaled range (R/S) analysis.

    It is the slope of log R/S against log window: 0.5 for white noise, more for a persistent series
    and less for an alternating one. It is NaN for a series that does not vary.
    """
    values = np.asarray(series, float)
    if values.ndim != 1 or len(values) < SHORTEST_SERIES or not np.isfinite(values).all():
        raise InputError(f"the Hurst exponent needs a series of {SHORTEST_SERIES} finite values")
    noise_floor = 1e-9 * abs(values).max()
    points = []
    for size in np.unique(np.geomspace(SHORTEST_WINDOW, len(values) // 2, 20).astype(int)):
        windows = values[: len(values) // size * size].reshape(-1, size)
        walks = (windows - windows.mean(axis=1, keepdims=True)).cumsum(axis=1)
        spread = windows.std(axis=1)
        if (varies := spread > noise_floor).any():
            points.append((size, np.mean(np.ptp(walks, axis=1)[varies] / spread[varies])))
    if len(points) < 2:
        return np.nan
    log_size, log_ratio = np.log(points).T
    return float(np.polyfit(log_size, log_ratio, 1)[0])


def motion_hurst(trajectories: Trajectories) -> dict[str, float]:
    """The median exponents, over vehicles, of distance along the route and of speed."""
    exponents = []
    for track in trajectories.tracks():
        if len(track) > SHORTEST_SERIES:
            step = np.diff(track, axis=0)
            moved_m = np.hypot(step[:, X], step[:, Y])
            exponents.append(
                [hurst_exponent(moved_m.cumsum()), hurst_exponent(moved_m / step[:, TIME])]
            )
    if not exponents:
        raise InputError(f"no vehicle has more than {SHORTEST_SERIES} samples")
    defined = [column[~np.isnan(column)] for column in np.transpose(exponents)]
    medians = [float(np.median(column)) if len(column) else np.nan for column in defined]
    return dict(zip(("position", "speed"), medians, strict=True))
