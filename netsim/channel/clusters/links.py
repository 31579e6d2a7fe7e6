"""A pair's geometry at each knot, and how far it is in each state of sight."""

import math
from typing import NamedTuple

import numpy as np

from netsim.channel.budget import PathLoss, mean_amplitude
from netsim.channel.clusters.tables import AOA, AOD, NLOSV, ZOA, ZOD
from netsim.channel.provider import AntennaPairs, Paths, apart_m, place_of
from netsim.channel.scene import Scene
from netsim.channel.shadowing import pair_key
from netsim.channel.sight import GONE, Sight, fill_clear, fill_passed
from netsim.channel.walls import Buildings
from netsim.core.compiled import Array, Record, kernel
from netsim.core.streams import subkey, uniform
from netsim.core.timebase import CHUNK_FRAMES

# A pair at one knot.
LINK = np.dtype(
    [
        ("key", "i8"),  # of its random fields: the site's, or the two vehicles'
        ("at_m", "f8", (2,)),  # its place in those fields
        ("on_map", "i8"),
        ("ground_m", "f8"),
        ("distance_m", "f8"),
        ("heights_m", "f8", (2,)),
        ("angles_rad", "f8", (4,)),  # of the straight line
        ("power", "f8", (2,)),  # the mean in LOS and in NLOS, times that state's weight
        ("nlosv", "f8"),  # the weight of NLOSv within LOS
        ("passed", "f8"),  # the share of the direct path's amplitude that vehicles leave
        ("direct", "f8"),  # the direct path's power, before vehicles
    ]
)
# Vehicles turn LOS into NLOSv between these shares of the direct path's amplitude: 1.5 and 4 dB.
_NLOSV_FROM, _NLOSV_BY = 0.84, 0.63


class Model(NamedTuple):
    sight: Sight
    tables: Array  # (state,) of TABLE
    key: int
    shadowing: bool


@kernel
def smoothstep(share: float) -> float:
    """From 0 to 1 as `share` does. Its values at `share` and at `1 - share` add up to 1."""
    share = min(max(share, 0.0), 1.0)
    return share * share * (3 - 2 * share)


@kernel
def follow_link(
    links: Array,
    out: Paths,
    model: Model,
    buildings: Buildings | None,
    scene: Scene,
    request: tuple[AntennaPairs, int, Array],
) -> None:
    """Fill in a pair's LINKs, but for `direct`, and its `passed` and `clear` in Paths.

    Sight is judged at the chunk's two ends, so that a change takes the whole chunk.
    """
    (pairs, pair, knots), sight = request, model.sight
    passed = out.passed[pair]
    _place(links, model.key, scene, pairs, pair, knots)
    fill_passed(passed, sight, buildings, scene, request)
    if sight.blocked_fraction:
        fill_clear(out.clear[pair], sight, pair_key(sight.key, pairs, pair), scene.first_frame)
    before, after, latest = int(passed[0] > GONE), int(passed[-1] > GONE), passed[-1]
    for index, knot in enumerate(knots):
        link, share = links[index], knot / CHUNK_FRAMES
        weight = _weigh(link, sight.loss, before + share * (after - before))
        latest = passed[index] if passed[index] > GONE else latest
        link.passed, link.nlosv, link.direct = latest, 0.0, 0.0
        if model.tables[NLOSV].clusters and weight:
            link.nlosv = smoothstep((latest - _NLOSV_FROM) / (_NLOSV_BY - _NLOSV_FROM))
        passed[index] = max(latest * math.sqrt(weight), GONE)


@kernel
def _place(
    links: Array, key: int, scene: Scene, pairs: AntennaPairs, pair: int, knots: Array
) -> None:
    """A site's fields lie over the map. Those of two vehicles lie along the way that they go."""
    on_map = pairs.nodes[pair, 0] < 0
    key = subkey(key, pairs.nodes[pair, 0]) if on_map else pair_key(key, pairs, pair)
    turn_rad, shift_m = math.tau * uniform(key, -1), 1e4 * uniform(key, -2)
    cos, sin = math.cos(turn_rad), math.sin(turn_rad)
    for index, knot in enumerate(knots):
        link, poses = links[index], scene.poses[knot]
        one, other = poses[pairs.bodies[pair, 0]], poses[pairs.bodies[pair, 1]]
        link.key, link.on_map = key, on_map
        if on_map:
            link.at_m[0] = shift_m + other.x_m * cos + other.y_m * sin
            link.at_m[1] = shift_m * cos + other.y_m * cos - other.x_m * sin
        else:
            link.at_m[0], link.at_m[1] = shift_m + (one.travelled_m + other.travelled_m) / 2, 0.0

        a, b = place_of(pairs, pair, knot, 0), place_of(pairs, pair, knot, 1)
        link.ground_m = math.sqrt((b[0] - a[0]) ** 2 + (b[1] - a[1]) ** 2)
        link.distance_m, link.heights_m[0], link.heights_m[1] = apart_m(a, b), a[2], b[2]
        azimuth_rad = math.atan2(b[1] - a[1], b[0] - a[0])
        rise_rad = math.atan2(b[2] - a[2], link.ground_m) if a[2] != b[2] else 0.0
        link.angles_rad[AOD], link.angles_rad[AOA] = azimuth_rad, azimuth_rad + math.pi
        link.angles_rad[ZOD], link.angles_rad[ZOA] = math.pi / 2 - rise_rad, math.pi / 2 + rise_rad


@kernel
def _weigh(link: Record, loss: PathLoss, progress: float) -> float:
    """The weight of LOS (equation 7.6-19), such that the level in dB is linear in `progress`."""
    heights_m = (link.heights_m[0], link.heights_m[1])
    seen = mean_amplitude(loss, link.distance_m, heights_m, True) ** 2 if progress > 0 else 0.0
    hidden = mean_amplitude(loss, link.distance_m, heights_m, False) ** 2 if progress < 1 else 0.0
    weight = progress
    if seen > 2 * hidden > 0:
        weight = ((seen / hidden) ** progress - 1) / (seen / hidden - 1)
    link.power[0], link.power[1] = seen * weight, hidden * (1 - weight)
    return weight
