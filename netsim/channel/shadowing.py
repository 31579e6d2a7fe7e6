"""Gaussian processes that change as antennas move, for shadowing and for the state of sight."""

import math

import numpy as np

from netsim.channel.provider import AntennaPairs
from netsim.channel.scene import Scene
from netsim.core.compiled import Array, kernel
from netsim.core.streams import normals, subkey, uniform

_LATTICE = 1.13  # correlation distances between a field's independent points
_STEPS, _TERMS = 4, 12  # along a way: points in a correlation distance, and that each remembers
_KEPT = math.exp(-1 / _STEPS)
_WEIGHTS = _KEPT ** np.arange(_TERMS) / np.linalg.norm(_KEPT ** np.arange(_TERMS))

Corners = tuple[float, float, float, float]


@kernel
def pair_key(key: int, pairs: AntennaPairs, pair: int) -> int:
    """The same for all the antennas of two nodes."""
    return subkey(subkey(key, pairs.nodes[pair, 0]), pairs.nodes[pair, 1])


@kernel
def field(key: int, x_m: float, y_m: float, distance_m: float) -> float:
    """A standard normal field over the map."""
    spacing_m = _LATTICE * distance_m
    x, y = x_m / spacing_m, y_m / spacing_m
    column, row = math.floor(x), math.floor(y)
    return blend(lattice_corners(key, column, row), x - column, y - row)


@kernel
def lattice_corners(key: int, column: int, row: int) -> Corners:
    """The normals at a square's corners: south-west, north-west, south-east and north-east."""
    corners = (0.0, 0.0, 0.0, 0.0)
    for corner in range(4):
        normal = normals(subkey(key, column + corner // 2), row + corner % 2)[0]
        corners = corners[1], corners[2], corners[3], normal
    return corners


@kernel
def blend(corners: Corners, east: float, north: float) -> float:
    """A standard normal, at a place within the unit square of some `lattice_corners`."""
    total, variance = 0.0, 0.0
    for corner in range(4):
        weight = (east if corner // 2 else 1 - east) * (north if corner % 2 else 1 - north)
        total += weight * corners[corner]
        variance += weight * weight
    return total / math.sqrt(variance)


@kernel
def fill_process(
    values: Array,
    process: tuple[int, float],
    scene: Scene,
    pairs: AntennaPairs,
    pair: int,
    knots: Array,
) -> None:
    """A standard normal at each knot. `process` is a key, and where correlation falls to 1/e.

    A site's is a field over the map. Two vehicles' falls off exponentially with the mean of the
    distances that they have travelled (TR 37.885 6.2.2).
    """
    (key, distance_m), one, other = process, pairs.bodies[pair, 0], pairs.bodies[pair, 1]
    if pairs.nodes[pair, 0] < 0:
        key = subkey(key, pairs.nodes[pair, 0])
        for place, knot in enumerate(knots):
            user = scene.poses[knot, other]
            values[place] = field(key, user.x_m, user.y_m, distance_m)
        return

    key = pair_key(key, pairs, pair)
    point, before, after, start = -1, 0.0, 0.0, uniform(key, -1)
    for place, knot in enumerate(knots):
        way_m = (scene.poses[knot, one].travelled_m + scene.poses[knot, other].travelled_m) / 2
        steps = start + way_m * _STEPS / distance_m
        if int(steps) != point:
            point = int(steps)
            before, after = _moving_sums(key, point)
        part = steps - point
        variance = 1 - 2 * part * (1 - part) * (1 - _KEPT)
        values[place] = (before + part * (after - before)) / math.sqrt(variance)


@kernel
def _moving_sums(key: int, point: int) -> tuple[float, float]:
    """A first-order autoregression at a point and at the next, without its far past."""
    before = after = 0.0
    for pair in range((point - _TERMS + 1) // 2, (point + 1) // 2 + 1):
        for side, draw in enumerate(normals(key, pair)):
            back = point - 2 * pair - side
            before += draw * _WEIGHTS[back] if 0 <= back < _TERMS else 0.0
            after += draw * _WEIGHTS[back + 1] if -1 <= back < _TERMS - 1 else 0.0
    return before, after
