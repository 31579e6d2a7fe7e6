"""A Kalman filter for a path's offset from a reference azimuth, and for that offset's rate."""

import math

import numpy as np

from netsim.controllers.builtin.fusion.patterns import Patterns, place_of
from netsim.controllers.builtin.probe_fit import fit_levels
from netsim.core.compiled import Array, Record, kernel
from netsim.core.maths import wrapped

BELIEF = np.dtype(
    [
        (name, "f8")
        for name in (
            "reference_rad",  # NaN where there is none
            *("offset_rad", "rate_radps"),  # the offset is NaN where no path is known
            *("variance_rad2", "covariance_rad2ps", "rate_variance_rad2ps2"),
        )
    ]
)
_DEPTH_DB = 15  # below the strongest probe, levels say nothing more
_MISFIT_DB = 1.0  # of a gain, from other paths and from steps of 1 dB
_TAIL = 6  # the belief falls as (1 + z^2 / 6)^-4, not as a Gaussian, so that surprises count
_OFF_BEAM_PER_DB = 0.2  # in nats: probes that heard something were likely near the path
_MOST_POINTS = 100


@kernel
def azimuth_of(belief: Record) -> float:
    return belief.reference_rad + belief.offset_rad


@kernel
def restart(belief: Record, offset_rad: float, variance_rad2: float, rate_radps: float) -> None:
    belief.offset_rad, belief.variance_rad2 = wrapped(offset_rad), variance_rad2
    belief.rate_radps = belief.covariance_rad2ps = 0.0
    belief.rate_variance_rad2ps2 = rate_radps**2


@kernel
def predict(belief: Record, step_s: float, wander_rad2: float, rate_radps: float) -> None:
    """The offset gains `wander_rad2`. The rate has a spread of `rate_radps`, and lasts a second."""
    kept = max(1 - step_s, 0.0)
    turned_rad2ps = step_s * belief.rate_variance_rad2ps2
    belief.offset_rad += step_s * belief.rate_radps
    belief.variance_rad2 += step_s * (2 * belief.covariance_rad2ps + turned_rad2ps) + wander_rad2
    belief.covariance_rad2ps = kept * (belief.covariance_rad2ps + turned_rad2ps)
    belief.rate_radps *= kept
    belief.rate_variance_rad2ps2 += (1 - kept**2) * (rate_radps**2 - belief.rate_variance_rad2ps2)


@kernel
def weigh(
    belief: Record,
    patterns: Patterns,
    layer: int,
    beams: Array,
    rsrp_dbm: Array,
    faintest_dbm: float,
    error_db: float,
) -> tuple[float, float, float]:
    """The mean and variance of the belief's error, and the likelihood, given probes of `beams`.

    The strongest is first. Only differences count, since the path's strength is unknown.
    """
    strongest_dbm, azimuth_rad = rsrp_dbm[beams[0]], azimuth_of(belief)
    depth_db = min(_DEPTH_DB, strongest_dbm - faintest_dbm + error_db)
    precision = 0.5 / (error_db**2 + _MISFIT_DB**2)
    # The path lies near the belief, or near the strongest probe.
    width_rad = patterns.width_rad[layer, beams[0]]
    toward_rad = wrapped(patterns.centre_rad[layer, beams[0]] - azimuth_rad)
    near_rad = min(3 * math.sqrt(belief.variance_rad2), 2 * width_rad)
    low_rad = max(min(toward_rad - width_rad, -near_rad), toward_rad - 3 * width_rad)
    high_rad = min(max(toward_rad + width_rad, near_rad), toward_rad + 3 * width_rad)
    step_rad = max((high_rad - low_rad) / _MOST_POINTS, math.tau / patterns.peak_db.shape[1])

    total, mean, square = 1e-300, 0.0, 0.0
    for point in range(int((high_rad - low_rad) / step_rad) + 1):
        error_rad = low_rad + point * step_rad
        place = place_of(patterns, azimuth_rad + error_rad)
        gain_db, top_db = patterns.gain_db[layer, :, place], -math.inf
        for beam in beams:
            top_db = max(top_db, gain_db[beam])
        _, squares_db2 = fit_levels(beams, (rsrp_dbm, strongest_dbm), (gain_db, top_db), depth_db)
        misfit = precision * squares_db2
        misfit += _OFF_BEAM_PER_DB * (patterns.peak_db[layer, place] - top_db)
        tail = 1 + error_rad**2 / (_TAIL * belief.variance_rad2)
        weight = math.exp(-min(misfit, 500.0)) / tail**4
        total += weight
        mean += weight * error_rad
        square += weight * error_rad**2
    variance_rad2 = square / total - (mean / total) ** 2 + step_rad**2 / 12
    return mean / total, variance_rad2, total * step_rad


@kernel
def correct(belief: Record, error_rad: float, variance_rad2: float) -> None:
    """Take the result of `weigh`. The rate follows by its covariance, unless by a surprise."""
    if error_rad**2 < 16 * belief.variance_rad2:
        gain_hz = belief.covariance_rad2ps / belief.variance_rad2
        belief.rate_radps += gain_hz * error_rad
        belief.rate_variance_rad2ps2 += gain_hz**2 * (variance_rad2 - belief.variance_rad2)
        belief.covariance_rad2ps = gain_hz * variance_rad2
    else:
        belief.covariance_rad2ps = 0.0
    belief.offset_rad, belief.variance_rad2 = belief.offset_rad + error_rad, variance_rad2
