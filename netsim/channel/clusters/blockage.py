"""Vehicles near a link's ends block its rays: TR 38.901 V19.4.0, 7.6.4.2, for other paths.

A vehicle is near few of the rays. So these crossings are listed first, and then fill whole lanes.
"""

import math

import numpy as np

from netsim.channel.knife_edge import as_screen, screen_transmission
from netsim.channel.path_loss import LIGHT_MPS
from netsim.channel.provider import AntennaPairs, place_of
from netsim.channel.scene import Scene, bodies_near, load_boxes
from netsim.channel.walls import Point
from netsim.core.compiled import Array, Record, kernel
from netsim.core.lanes import (
    LANES,
    Lanes,
    lane_numbers,
    lanes_with,
    load,
    next_lane,
    pick,
    store,
    where,
)

_REACH_M, _FADE_M = 40.0, 10.0  # a screen counts this far along a ray, and fades out around there
_CLEAR_M = 2.0  # a screen's effect fades out over the last metre of this clearance
_FAR_M = 1e4  # a source this far off sends a plane wave
_BATCH = 8 * LANES  # of crossings

# A vehicle, as seen from an antenna.
BLOCKER = np.dtype(
    [(name, "f4") for name in ("x_m", "y_m", "length_m", "width_m", "cos", "sin", "height_m")]
)
# Where rays pass screens. `effect` is how much of the screen's loss counts, and 1 is all of it.
CROSSINGS = np.dtype(
    [(name, "u4", (_BATCH + 2 * LANES,)) for name in ("ray", "knot")]
    + [
        (name, "f4", (_BATCH + 2 * LANES,))
        for name in ("start_m", "slope", "before_m", "aside_m", "width_m", "height_m", "effect")
    ]
)

_Rays = tuple[tuple[Lanes, Lanes], Lanes, Lanes]  # their ways over the ground, slopes and reaches


@kernel
def block_rays(
    bundles: Array,
    count: int,
    scene: Scene,
    request: tuple[AntennaPairs, int, Array],
    wavelength_m: float,
    scratch: tuple[Array, Record],
) -> None:
    """Weakens a pair's `count` rays. `scratch` is a BLOCKER for each body, and CROSSINGS."""
    (pairs, pair, knots), (blockers, crossings), listed = request, scratch, 0
    # Between two vehicles, each end answers for its half of a ray.
    own, from_site = pairs.bodies[pair], pairs.nodes[pair, 0] < 0
    leg_mps = LIGHT_MPS if from_site else LIGHT_MPS / 2
    for end in range(from_site, 2):
        bodies = bodies_near(scene, own[end], own[end], _REACH_M + scene.reach_m)
        for index, knot in enumerate(knots):
            start_m = place_of(pairs, pair, knot, end)
            near = blockers[: _list_blockers(blockers, scene.boxes[knot], bodies, own, start_m)]
            for first in range(0, count if len(near) else 0, LANES):
                rays = _rays_of(bundles[first // LANES], count - first, index, end, leg_mps)
                for blocker in near:
                    listed = _cross(crossings, listed, rays, (first, index, start_m[2]), blocker)
                    if listed >= _BATCH:
                        _weaken(bundles, crossings, listed, wavelength_m)
                        listed = 0
    _weaken(bundles, crossings, listed, wavelength_m)


@kernel
def _list_blockers(
    blockers: Array, boxes: Array, bodies: tuple[int, int], own: Array, start_m: Point
) -> int:
    (first, stop), count = bodies, 0
    for start in range(first, stop, LANES):
        (x_m, y_m), (length_m, width_m), (cos, sin), height_m = load_boxes(boxes, start, start_m)
        radius_m = 0.5 * (length_m + width_m) + _CLEAR_M
        is_near = x_m * x_m + y_m * y_m < (_REACH_M + _FADE_M / 2) ** 2 + radius_m * radius_m
        left = lanes_with(is_near & (height_m > 0) & (lane_numbers() < stop - start))
        while left:
            lane, left = next_lane(left)
            out = blockers[count]
            out.x_m, out.y_m, out.height_m = pick(x_m, lane), pick(y_m, lane), pick(height_m, lane)
            out.length_m, out.width_m = pick(length_m, lane), pick(width_m, lane)
            out.cos, out.sin = pick(cos, lane), pick(sin, lane)
            count += (start + lane != own[0]) & (start + lane != own[1])
    return count


@kernel
def _rays_of(bundle: Record, count: int, knot: int, end: int, leg_mps: float) -> _Rays:
    """Spare lanes, and rays that are not there, reach no screen."""
    direction = bundle.direction[knot, end]
    east, north, up = load(direction[0], 0), load(direction[1], 0), load(direction[2], 0)
    scale = 1 / math.sqrt(max(east * east + north * north, 1e-6))
    there = (lane_numbers() < count) & (load(bundle.amplitude[knot], 0) > 0)
    reach_m = where(there, min(leg_mps * load(bundle.delay_s[knot], 0), _REACH_M), -_FADE_M)
    return (east * scale, north * scale), up * scale, reach_m


@kernel
def _cross(
    out: Record, count: int, rays: _Rays, origin: tuple[int, int, float], blocker: Record
) -> int:
    """Adds the rays that a vehicle affects. `origin` is the first's number, the knot and height."""
    (toward, slope, reach_m), (first, knot, start_m) = rays, origin
    size_m, heading = (blocker.length_m, blocker.width_m), (blocker.cos, blocker.sin)
    before_m, aside_m, width_m = as_screen((blocker.x_m, blocker.y_m), size_m, heading, toward)
    ray_m = start_m + slope * before_m
    clear_m = max(abs(aside_m) - 0.5 * width_m, max(ray_m - blocker.height_m, 0 - ray_m))
    effect = min(min(before_m, _CLEAR_M - clear_m), 0.5 + (reach_m - before_m) * (1 / _FADE_M))
    left = lanes_with(effect > 0)
    while left:
        (lane, left), at, count = next_lane(left), np.uint32(count), count + 1
        out.ray[at], out.knot[at], out.start_m[at] = first + lane, knot, start_m
        out.slope[at], out.effect[at] = pick(slope, lane), pick(effect, lane)
        out.before_m[at], out.aside_m[at] = pick(before_m, lane), pick(aside_m, lane)
        out.width_m[at], out.height_m[at] = pick(width_m, lane), blocker.height_m
    return count


@kernel
def _weaken(bundles: Array, crossings: Record, count: int, wavelength_m: float) -> None:
    """Each crossing's `effect` becomes the share that it leaves of its ray's amplitude."""
    for first in range(0, count, LANES):
        start_m, before_m = load(crossings.start_m, first), load(crossings.before_m, first)
        heights_m = start_m, start_m + load(crossings.slope, first) * (before_m + _FAR_M)
        size_m = load(crossings.width_m, first), load(crossings.height_m, first)
        aside_m = load(crossings.aside_m, first)
        share = screen_transmission(wavelength_m, before_m, _FAR_M, heights_m, aside_m, size_m)
        store(crossings.effect, first, 1 - min(load(crossings.effect, first), 1) * (1 - share))
    for index in range(count):
        ray, knot = crossings.ray[index], crossings.knot[index]
        bundles[ray // LANES].amplitude[knot, ray % LANES] *= crossings.effect[index]
