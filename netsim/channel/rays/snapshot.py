"""Traces one link among users' own buildings and vehicles."""

import math
import threading
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from netsim.channel.budget import oxygen_db_per_km
from netsim.channel.provider import DIRECT, EDGE
from netsim.channel.rays.materials import MATERIALS, Medium
from netsim.channel.rays.ranking import Ranking
from netsim.channel.rays.routes import MOST_BOUNCES
from netsim.channel.rays.tracer import IN_SIGHT, MOST_PATHS, NO_BODY, REACH_M, Antenna, Tracer
from netsim.channel.table import table_of
from netsim.channel.walls import Buildings, Point
from netsim.core.compiled import Array, kernel
from netsim.core.errors import InputError, suggest

_RANGE_DB = 45.0  # below the strongest path
_FADE = 0.5  # paths fade out from twice the amplitude at which they are left out
_LARGEST_M, _LONGEST_LINK_M, _LONGEST_VEHICLE_M = 1e8, 1e5, 1e3
_MOUNT_M = 0.5  # an antenna up to so far above a vehicle is that vehicle's own
_lock = threading.Lock()  # a tracer is kept between calls, and works in place


def trace_rays(
    a_m: ArrayLike,
    b_m: ArrayLike,
    carrier_ghz: float = 28,
    footprints_m: Sequence[ArrayLike] | Array = (),
    heights_m: ArrayLike = (),
    vehicles: ArrayLike = (),
    *,
    bounces: int = 4,
    wall_material: str = "concrete",
    oxygen: bool = False,
) -> pl.DataFrame:
    """Trace the paths between two isotropic, upright antennas.

    Args:
        a_m: One antenna's x, y and height above the ground.
        b_m: The same for the other.
        carrier_ghz: From 1 to 100.
        footprints_m: An outline of shape (corner, 2) for each building.
        heights_m: A height for each building, or one for all.
        vehicles: (vehicle, 6): the centre's x and y, the heading in radians, and the length, width
            and height. A vehicle that carries either antenna is left out.
        bounces: The most on a path. The ground and a diffraction each count as one.
        wall_material: "concrete", "brick", "wood", "glass" or "metal".
        oxygen: Whether oxygen absorbs along each path.

    Returns:
        A path table without times and names, with the strongest path first.
    """
    places_m = _place("a_m", a_m), _place("b_m", b_m)
    distance_m = math.dist(*places_m)
    if not 0 < distance_m <= _LONGEST_LINK_M:
        raise InputError(f"a_m and b_m must be apart, by at most {_LONGEST_LINK_M / 1e3:g} km")
    if not (isinstance(carrier_ghz, Real) and 1 <= carrier_ghz <= 100):
        raise InputError(f"carrier_ghz must be from 1 to 100, not {carrier_ghz!r}")
    if bounces not in range(1, MOST_BOUNCES + 1):
        raise InputError(
            f"bounces must be a whole number from 1 to {MOST_BOUNCES}, not {bounces!r}"
        )
    if wall_material not in MATERIALS:
        raise InputError(
            f"unknown wall_material '{wall_material}'. {suggest(str(wall_material), MATERIALS)}"
        )
    town, rows = _town(footprints_m, heights_m), _other_vehicles(vehicles, places_m)

    a, b = (Antenna(it, NO_BODY) for it in places_m)
    ranking = Ranking.of(MOST_PATHS, _RANGE_DB)
    with _lock:
        tracer = _tracer(*town, float(carrier_ghz), wall_material, bool(oxygen), int(bounces))
        tracer.place_vehicles(rows, np.arange(len(rows)))
        reach_m = max(REACH_M, distance_m)
        fans = tracer.fan(a, reach_m), tracer.fan(b, reach_m)
        _, solved, paths = tracer.search(a, b, fans, ranking)
        samples, kinds, shares = (it.take(paths) for it in solved[:3])
    kinds[(kinds == DIRECT) & (shares < IN_SIGHT)] = EDGE
    amplitudes = samples["amplitude"]
    least = amplitudes[:1] * ranking.least_share
    np.minimum(amplitudes, (amplitudes - least) / (1 - _FADE), out=amplitudes)
    there = np.count_nonzero(amplitudes > 0)
    return table_of(samples[:there], kinds[:there])


@lru_cache(maxsize=2)  # users call in a loop, with one town
def _tracer(
    corners_m: bytes,
    counts: tuple[int, ...],
    heights_m: bytes,
    carrier_ghz: float,
    wall_material: str,
    oxygen: bool,
    bounces: int,
) -> Tracer:
    corners, spans = np.frombuffer(corners_m).reshape(-1, 2), pairwise(np.cumsum([0, *counts]))
    outlines = [
        (corners[a:b], it) for (a, b), it in zip(spans, np.frombuffer(heights_m), strict=True)
    ]
    medium = Medium.of(carrier_ghz, wall_material, oxygen_db_per_km(carrier_ghz) if oxygen else 0.0)
    return Tracer(Buildings.of(outlines), medium, bounces)


def _numbers(name: str, given: Any) -> Array:
    try:
        numbers = np.asarray(given, float)
    except (TypeError, ValueError):
        raise InputError(f"{name} must hold numbers, in rows of one length") from None
    if not abs(numbers).max(initial=0) <= _LARGEST_M:
        raise InputError(f"{name} must hold finite numbers, none above {_LARGEST_M:g} in size")
    return numbers


def _place(name: str, given: ArrayLike) -> Point:
    place_m = _numbers(name, given)
    if place_m.shape != (3,) or place_m[2] <= 0:
        raise InputError(f"{name} must be x, y and a height above the ground, not {place_m}")
    return tuple(place_m.tolist())


def _town(footprints_m: Any, heights_m: ArrayLike) -> tuple[bytes, tuple[int, ...], bytes]:
    """The corners, each footprint's count of them, and the heights, in forms that can be hashed."""
    try:
        counts = tuple(map(len, () if footprints_m is None else footprints_m))
        corners_m = np.concatenate(footprints_m) if counts else np.empty((0, 2))
        shaped = corners_m.shape[1:] == (2,) and min(counts, default=2) >= 2
    except (TypeError, ValueError):
        shaped = False
    if not shaped:
        raise InputError(
            "footprints_m must be a list of outlines, each with two or more rows of x and y"
        )
    heights = _numbers("heights_m", () if heights_m is None else heights_m)
    heights = np.full(len(counts), heights) if heights.ndim == 0 else heights
    if heights.shape != (len(counts),) or heights.min(initial=1) <= 0:
        raise InputError(
            f"heights_m must have a height above 0 for each of the {len(counts)} footprints"
        )
    return _numbers("footprints_m", corners_m).tobytes(), counts, heights.tobytes()


def _other_vehicles(vehicles: ArrayLike, places_m: tuple[Point, Point]) -> Array:
    """As the tracer takes them, without those that carry the antennas."""
    given = _numbers("vehicles", () if vehicles is None else vehicles)
    given = np.atleast_2d(given) if given.size else np.empty((0, 6))
    if given.shape[1:] != (6,):
        raise InputError("each row of vehicles must be x, y, heading, length, width and height")
    sizes_m = given[:, 3:]
    if not 0 < sizes_m.min(initial=1) <= sizes_m.max(initial=1) <= _LONGEST_VEHICLE_M:
        raise InputError(
            f"the sizes of vehicles must be above 0, and at most {_LONGEST_VEHICLE_M:g} m"
        )
    rows = np.empty((len(given), 7))
    return rows[: _fill_rows(rows, np.array(given, order="C"), places_m)]


@kernel
def _fill_rows(rows: Array, vehicles: Array, places_m: tuple[Point, Point]) -> int:
    count = 0
    for x_m, y_m, heading_rad, length_m, width_m, height_m in vehicles:
        cos, sin, carries = math.cos(heading_rad), math.sin(heading_rad), False
        for east_m, north_m, z_m in places_m:
            ahead_m = abs((east_m - x_m) * cos + (north_m - y_m) * sin) - length_m / 2
            aside_m = abs((north_m - y_m) * cos - (east_m - x_m) * sin) - width_m / 2
            carries |= max(ahead_m, aside_m) < 0.005 and z_m <= height_m + _MOUNT_M
        for column, value in enumerate((x_m, y_m, cos, sin, length_m, width_m, height_m)):
            rows[count, column] = value
        count += not carries
    return count
