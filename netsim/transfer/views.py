"""A site's view: the directions in which its gNB sees the road that it serves.

A model knows the directions that it was trained in, and no others. So a good donor is one whose
view covers the new site's, whatever the walls around the two look like.
"""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from scipy.spatial import KDTree

from netsim.antenna.codebook import Codebook
from netsim.core.compiled import Array
from netsim.core.errors import InputError
from netsim.learning.policies.q_network import steering_rad
from netsim.learning.training.route import Route

Mirror = Literal["none", "left-right", "front-back", "both"]
# The factors on x, which is along the boresight, and on y.
SIGNS: Mapping[Mirror, tuple[int, int]] = {
    "none": (1, 1),
    "left-right": (1, -1),
    "front-back": (-1, 1),
    "both": (-1, -1),
}
_SPACING_DEG = 1.5  # of mirror images
_SAME_PATTERN = 0.98  # the least correlation of two beams' gains; phase shifters round a little


class NoRouteError(InputError):
    """No vehicle passes a cell, so it has no view."""


class View(NamedTuple):
    directions: Array  # (point, 3): unit vectors in the gNB's frame
    mirrors: tuple[Mirror, ...] = ("none",)  # those in which the site's model has learnt it

    def gaps_deg(self, directions: Array) -> Array:
        """The angle from each direction to the nearest that this site's model knows."""
        known = np.concatenate([self.directions * (*SIGNS[it], 1) for it in self.mirrors])
        return np.degrees(2 * np.arcsin(np.minimum(KDTree(known).query(directions)[0] / 2, 1)))

    def gap_deg(self, new: "View") -> float:
        """The root mean square of those angles, over a new site's view."""
        return float(np.sqrt(np.square(self.gaps_deg(new.directions)).mean()))


def directions_to(places_m: Array, below_m: float, codebook: Codebook) -> Array:
    """(point, 3), as the beams tell them apart: level, where beams differ in azimuth alone."""
    if codebook.elevation_rad is None:
        angles_rad = steering_rad(places_m, below_m)
        return np.column_stack([np.cos(angles_rad), np.sin(angles_rad), np.zeros(len(places_m))])
    vectors_m = np.column_stack([places_m.real, places_m.imag, np.full(len(places_m), -below_m)])
    return vectors_m / np.linalg.norm(vectors_m, axis=1, keepdims=True).clip(1e-9)


def with_mirror_images(route: Route, seen: Array, below_m: float, codebook: Codebook) -> Route:
    """A route in its gNB's frame, and after it images of its points in sight, which are `seen`.

    In sight, the best beam of a point's image is the image of its best beam. Images fill only the
    directions in which the site has no road of its own, where they might be wrong for it.
    """
    places_m, rsrp = route.places_m, route.rsrp
    for mirror, beams in mirrored_beams(codebook).items():
        x, y = SIGNS[mirror]
        images_m = x * route.places_m.real + 1j * y * route.places_m.imag
        directions = directions_to(images_m, below_m, codebook)
        gaps_deg = View(directions_to(places_m, below_m, codebook)).gaps_deg(directions)
        fresh = np.flatnonzero(seen & (gaps_deg > _SPACING_DEG))
        bins = (np.degrees(directions[fresh]) / _SPACING_DEG).round().astype(int)
        kept = fresh[np.sort(np.unique(bins, axis=0, return_index=True)[1])]
        places_m = np.append(places_m, images_m[kept])
        rsrp = np.vstack([rsrp, route.rsrp[kept][:, beams]])
    return Route(places_m, rsrp, route.azimuths_rad)


@lru_cache(maxsize=8)
def mirrored_beams(codebook: Codebook) -> dict[Mirror, Array]:
    """For each mirror in which the narrowest beams are symmetric: each one's image among them."""
    turns = np.exp(1j * math.tau * (np.arange(720) + 0.5) / 720)[:, None]
    beams, elevations_rad = codebook.at_level(None), np.radians([-50, -25, -10, 0, 10])

    def patterns(x: int, y: int) -> Array:
        azimuths_rad = np.arctan2(y * turns.imag, x * turns.real)
        gains = abs(codebook.gains(azimuths_rad, elevations_rad)[beams]).reshape(len(beams), -1)
        return gains / np.linalg.norm(gains, axis=1, keepdims=True)

    own = patterns(1, 1)
    found: dict[Mirror, Array] = {"none": np.arange(len(beams))}
    for mirror, signs in SIGNS.items():
        alike = patterns(*signs) @ own.T
        images = alike.argmax(axis=1)
        if alike.max(axis=1).min() >= _SAME_PATTERN and len(set(images)) == len(beams):
            found.setdefault(mirror, images)
    return found
