"""Vehicles near a link's ends block its rays: TR 38.901 V19.4.0, 7.6.4.2, for other paths."""

import math

from netsim.channel.knife_edge import as_screen, screen_transmission
from netsim.channel.path_loss import LIGHT_MPS
from netsim.channel.provider import CLUSTER, AntennaPairs, Paths
from netsim.channel.scene import Scene, bodies_near
from netsim.core.compiled import Array, Record, kernel
from netsim.core.lanes import LANES, Lanes, lanes_with, load, pick, where

_REACH_M, _FADE_M = 40.0, 10.0  # a screen counts this far along a ray, and fades out around there
_CLEAR_M = 2.0  # a screen's effect fades out over the last metre of this clearance
_FAR_M = 1e4  # a source this far off sends a plane wave
RAYS_SHAPE = (4, LANES)  # of scratch: a direction's three parts, and how far its screens count

_Rays = tuple[tuple[Lanes, Lanes], Lanes, Lanes]  # their ways over the ground, slopes and reaches


@kernel
def block_rays(
    out: Paths,
    scene: Scene,
    request: tuple[AntennaPairs, Array],
    wavelength_m: float,
    scratch: tuple[Array, Array],
) -> None:
    """`scratch` is an integer for each body, and float32 of RAYS_SHAPE."""
    (pairs, knots), (listed, work) = request, scratch
    for both in range(2 * len(pairs.nodes)):
        pair, end = divmod(both, 2)
        # Between two vehicles, each end answers for its half of a ray.
        leg_mps = LIGHT_MPS if pairs.nodes[pair, 0] < 0 else LIGHT_MPS / 2
        first, stop = out.offsets[pair], out.offsets[pair + 1]
        first += first < stop and out.kinds[first] != CLUSTER
        for index in range(len(knots) * (pairs.nodes[pair, end] >= 0)):
            poses, start_m = scene.poses[knots[index]], pairs.places_m[pair, knots[index], end]
            near = listed[: _list_blockers(listed, scene, poses, pairs.bodies[pair], end, start_m)]
            for row in range(first, stop if len(near) else first, LANES):
                samples = out.samples[row : min(row + LANES, stop), index]
                rays, shares = _rays_of(work, samples, end, leg_mps), 1.0
                for body in near:
                    shares *= _passing(rays, start_m, poses[body], wavelength_m)
                for lane in range(len(samples)):
                    samples[lane].amplitude *= pick(shares, lane)


@kernel
def _list_blockers(
    listed: Array, scene: Scene, poses: Array, own: Array, end: int, start_m: Array
) -> int:
    (first, stop), count = bodies_near(scene, own[end], own[end], _REACH_M + scene.reach_m), 0
    for body in range(first, stop):
        pose, listed[count] = poses[body], body
        radius_m = (pose.length_m + pose.width_m) / 2 + _CLEAR_M
        apart_m2 = (pose.x_m - start_m[0]) ** 2 + (pose.y_m - start_m[1]) ** 2
        is_near = apart_m2 < (_REACH_M + _FADE_M / 2) ** 2 + radius_m**2
        count += is_near & pose.on_road & (pose.site < 0) & (body != own[0]) & (body != own[1])
    return count


@kernel
def _rays_of(work: Array, samples: Array, end: int, leg_mps: float) -> _Rays:
    """Spare lanes, and rays that are not there, reach no screen."""
    work[3, :] = -_FADE_M
    for lane in range(len(samples)):
        sample = samples[lane]
        for axis in range(3):
            work[axis, lane] = sample.direction[end, axis]
        work[3, lane] = leg_mps * sample.delay_s if sample.amplitude else -_FADE_M
    east, north = load(work[0], 0), load(work[1], 0)
    scale = 1 / math.sqrt(max(east * east + north * north, 1e-6))
    return (east * scale, north * scale), load(work[2], 0) * scale, min(load(work[3], 0), _REACH_M)


@kernel
def _passing(rays: _Rays, start_m: Array, body: Record, wavelength_m: float) -> Lanes:
    """The shares of their amplitudes that a vehicle leaves."""
    (toward, slope, reach_m), centre_m = rays, (body.x_m - start_m[0], body.y_m - start_m[1])
    before_m, aside_m, width_m = as_screen(
        centre_m, (body.length_m, body.width_m), (body.cos, body.sin), toward
    )
    ray_m = start_m[2] + slope * before_m
    clear_m = max(abs(aside_m) - 0.5 * width_m, max(ray_m - body.height_m, 0 - ray_m))
    effect = min(min(before_m, _CLEAR_M - clear_m), 0.5 + (reach_m - before_m) * (1 / _FADE_M))
    if not lanes_with(effect > 0):
        return where(effect > 0, 0, 1)
    heights_m, size_m = (start_m[2], ray_m + slope * _FAR_M), (width_m, body.height_m)
    share = screen_transmission(wavelength_m, before_m, _FAR_M, heights_m, aside_m, size_m)
    return where(effect > 0, 1 - min(effect, 1) * (1 - share), 1)
