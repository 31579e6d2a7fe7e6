"""Measured samples as examples of an array's response, where its beam patterns are unknown.

A lobe is where a sample's power peaks, counted in beams and their fractions. It stands for the
azimuth, so beams must be numbered across the sector, or around the circle.
"""

import numpy as np
import scipy  # which imports its parts only when they are used

from netsim.controllers.measurements import Measurements, search_coordinates
from netsim.core.compiled import Array

DEPTH_DB = 60  # below its strongest beam, where a sample has no measurement
_MOST_EXAMPLES = 5000
_SMOOTHING_BEAMS = 1.5
_ALIKE_BEAMS = 0.35
_TIE_DB = 0.1
_NEAR_SHARE, _LEAST_NEAR = 0.1, 10  # of the examples, for the map
_NEAR_SHARE_MOVING = 0.02  # where the examples are spread around a car, not along one road
_OUTLIER_BEAMS = 3


class Fingerprints:
    def __init__(self, measured: Measurements) -> None:
        measured = measured.select(np.arange(0, len(measured), -(-len(measured) // _MOST_EXAMPLES)))
        peak_dbm = measured.rsrp_dbm.max(axis=1, keepdims=True)
        below_db = np.maximum(measured.rsrp_dbm - peak_dbm, -DEPTH_DB)
        self.rsrp_dbm = (peak_dbm + below_db).T.astype(np.float32, order="C")  # (beam, example)
        self.period = len(self.rsrp_dbm) if measured.full_circle else np.inf  # in beams
        self.lobe = _lobes(10 ** (below_db / 10), measured.full_circle)
        self.span = np.array([self.lobe.min(), self.lobe.max()])
        votes = np.exp(below_db / _TIE_DB)
        self.votes = votes / votes.sum(axis=1, keepdims=True)  # (example, beam): for the best
        # An example counts for less where many have the same lobe.
        ranked = np.sort(self.lobe)
        low, high = ranked.searchsorted([self.lobe - _ALIKE_BEAMS, self.lobe + _ALIKE_BEAMS])
        self.rarity = 1 / (high - low + 2)
        placed = np.isfinite(measured.position_m.sum(axis=1))
        self._moving, self._placed_lobe = measured.moving, self.lobe[placed]
        self._tree = scipy.spatial.KDTree(
            search_coordinates(measured.position_m[placed], self._moving)
        )

    def apart(self, lobe: Array, other: Array) -> Array:
        """`lobe - other`, the short way round."""
        gap = lobe - other
        return gap - self.period * np.rint(gap / self.period) if self.period < np.inf else gap

    def map(self, position_m: Array) -> tuple[Array, Array]:
        """The lobe to expect at each position and its variance, by a robust local plane; or NaN."""
        lobe, variance = np.full((2, len(position_m)), np.nan)
        share = _NEAR_SHARE_MOVING if self._moving else _NEAR_SHARE
        count = min(max(int(share * self._tree.n), _LEAST_NEAR), self._tree.n)
        known = np.isfinite(position_m.sum(axis=1))
        if not (count and known.any()):
            return lobe, variance
        places = search_coordinates(position_m[known], self._moving)
        distance, near = self._tree.query(places, np.arange(count) + 1)
        reach = 1.001 * distance[:, -1:] + 1e-6
        offsets = (self._tree.data[near] - places[:, None]) / reach[..., None]
        design, lobes = np.insert(offsets, 0, 1, axis=2), self._placed_lobe[near][..., None]
        weight = closeness = ((1 - (distance / reach) ** 2) ** 2)[..., None]
        if self.period < np.inf:
            # Count from the neighbours' mean direction, and distrust reflections from the start.
            turns = (weight * np.exp(2j * np.pi * lobes / self.period)).sum(axis=1, keepdims=True)
            middle = np.angle(turns) * self.period / (2 * np.pi)
            errors = self.apart(lobes, middle)
            lobes, weight = middle + errors, closeness / (1 + (errors / _OUTLIER_BEAMS) ** 2)
        for _ in range(2):
            weighted = (design * weight).mT
            ridge = np.diag([0] + [0.002] * places.shape[1]) * weight.sum(axis=1, keepdims=True)
            plane = np.linalg.solve(weighted @ design + ridge, weighted @ lobes)
            errors = lobes - design @ plane
            weight = closeness / (1 + (errors / _OUTLIER_BEAMS) ** 2)
        lobe[known] = plane[:, 0, 0]
        variance[known] = np.average(errors**2, axis=1, weights=weight)[:, 0]
        return lobe, variance


def _lobes(powers: Array, full_circle: bool) -> Array:
    """The top of a parabola through each sample's smoothed peak."""
    beams, mode = powers.shape[1], "wrap" if full_circle else "mirror"
    smooth = scipy.ndimage.gaussian_filter1d(powers, _SMOOTHING_BEAMS, axis=1, mode=mode)
    top = smooth.argmax(axis=1)
    top = top if full_circle else top.clip(1, beams - 2)
    left, middle, right = np.take_along_axis(smooth, (top[:, None] + [-1, 0, 1]) % beams, 1).T
    curvature = np.minimum(left - 2 * middle + right, -1e-30)
    return top + ((left - right) / (2 * curvature)).clip(-1, 1)
