"""The drops that hold along a pair's way, with their powers and angles at each knot.

A drop is one draw of TR 38.901 7.5. It holds within a square of a pair's fields, and fades into
the next.
"""

import math

import numpy as np

from netsim.channel.clusters.draws import Draws, find_draw
from netsim.channel.clusters.links import Model, smoothstep
from netsim.channel.clusters.tables import FIRST_ANGLE, LOS, NLOS, NLOSV, SF, STATES, ZOD
from netsim.channel.shadowing import blend, lattice_corners
from netsim.core.compiled import Array, Record, kernel
from netsim.core.maths import amplitude_of
from netsim.core.streams import subkey
from netsim.core.timebase import CHUNK_KNOTS

SIDE = 1.5  # of a drop's square, in correlation distances, at which the channel's is then 1/e
# The share of a side over which a drop fades into the next: along two vehicles' way, and on a map.
# Either way two or more drops hold at a fifth of all places. With more, the spreads would blur.
_OVERLAPS = (0.2, 0.1)
_DRIFT = 2.0  # how fast the random parts of clusters' angles are renewed, per side
_MOST_SIDES = 3  # that a chunk spans, at 250 m/s
MOST_DROPS = len(STATES) * _MOST_SIDES**2  # of a pair
_WIDEST_RAD = tuple(map(math.radians, (104, 104, 52, 52)))

DROP = np.dtype(
    [
        ("draw", "i8"),  # its place among those kept
        ("prominence", "f8"),  # the most that it has, in this chunk, of its state's clusters
        ("chosen", "f8"),  # the share of its power that the chosen clusters have
        # The rest is by knot.
        ("power", "f8", (CHUNK_KNOTS,)),  # of all its clusters
        ("centre_rad", "f4", (CHUNK_KNOTS, 4)),
        ("spread_rad", "f4", (CHUNK_KNOTS, 4)),
        ("cluster_rad", "f4", (CHUNK_KNOTS, 4)),
        ("drift", "f4", (CHUNK_KNOTS, 3)),  # a unit vector: the weights of three normals
    ],
    align=True,
)


@kernel
def list_drops(drops: Array, links: Array, model: Model, draws: Draws) -> int:
    """Fill in one pair's DROPs and its links' `direct`, and count them."""
    count = 0
    for state in range(len(STATES)):
        present = False
        for link in links:
            present |= link.nlosv > 0 if state == NLOSV else link.power[state] > 0
        if not present:
            continue
        table, key, first = model.tables[state], subkey(links[0].key, state), count
        side_m = SIDE * table.correlation_m
        (west, east), (south, north) = _squares(links, 0, side_m), _squares(links, 1, side_m)
        for column in range(west, east):
            for row in range(south, north):
                drop = drops[count]
                if _locate(drop, links, side_m, column, row):
                    drop.draw = find_draw(draws, table, state, subkey(key, column), row)
                    _aim(drop, draws.kept[drop.draw], table, links)
                    count += 1
        if state != NLOSV and model.shadowing:
            _shadow(links, state, key, side_m, table.root[SF, SF])
        _share_power(drops[first:count], draws.kept, links, state)
    return count


@kernel
def _squares(links: Array, axis: int, side_m: float) -> tuple[int, int]:
    low_m = high_m = links[0].at_m[axis]
    for link in links:
        low_m, high_m = min(low_m, link.at_m[axis]), max(high_m, link.at_m[axis])
    overlap = _OVERLAPS[links[0].on_map]
    first = math.floor(low_m / side_m + (1 - overlap) / 2)
    return first, min(math.floor(high_m / side_m + (1 + overlap) / 2) + 1, first + _MOST_SIDES)


@kernel
def _locate(drop: Record, links: Array, side_m: float, column: int, row: int) -> bool:
    """Put the drop's weight in `power`, and tell whether it has any."""
    present, overlap = False, _OVERLAPS[links[0].on_map]
    for knot in range(len(links)):
        x, y = links[knot].at_m[0] / side_m - column, links[knot].at_m[1] / side_m - row
        weight = smoothstep(0.5 + (0.5 - abs(x)) / overlap)
        drop.power[knot] = weight * smoothstep(0.5 + (0.5 - abs(y)) / overlap)
        present |= drop.power[knot] > 0
        scale = 1 / math.sqrt(1 + _DRIFT**2 * (x * x + y * y))
        drift = drop.drift[knot]
        drift[0], drift[1], drift[2] = scale, scale * _DRIFT * x, scale * _DRIFT * y
    return present


@kernel
def _aim(drop: Record, draw: Record, table: Record, links: Array) -> None:
    """The angles that the clusters lie around, and their spreads."""
    for angle in range(4):
        for knot in range(len(links)):
            drop.centre_rad[knot, angle] = links[knot].angles_rad[angle]
            drop.spread_rad[knot, angle] = draw.spreads_rad[angle]
            drop.cluster_rad[knot, angle] = table.cluster_rad[angle]
    mean = table.mean[FIRST_ANGLE + ZOD]
    for knot in range(len(links)):
        if not table.cluster_rad[ZOD]:
            local = _zsd_mean(table.zsd_mean, mean, links[knot])
            drop.spread_rad[knot, ZOD] *= amplitude_of(20 * (local - mean))
            drop.cluster_rad[knot, ZOD] = math.radians(3 / 8 * amplitude_of(20 * local))
            drop.centre_rad[knot, ZOD] += _zod_offset_rad(table.zod_offset, links[knot])
        for angle in range(4):
            drop.spread_rad[knot, angle] = min(drop.spread_rad[knot, angle], _WIDEST_RAD[angle])


@kernel
def _zsd_mean(terms: Record, mean: float, link: Record) -> float:
    """Tables 7.5-7 to 7.5-9."""
    above_m = link.heights_m[1] - link.heights_m[0]
    mean += terms.per_km * link.ground_m / 1000 + terms.per_user_m * (link.heights_m[1] - 1.5)
    mean += terms.per_m_above * above_m if above_m > 0 else -terms.per_m_below * above_m
    return max(mean, terms.least)


@kernel
def _zod_offset_rad(terms: Record, link: Record) -> float:
    if terms.rural:
        return math.atan2(35 - 3.5, link.ground_m) - math.atan2(35 - 1.5, link.ground_m)
    if not terms.b:
        return 0.0
    lg = terms.a * math.log10(max(terms.b, link.ground_m)) + terms.c
    lg += terms.per_user_m * (link.heights_m[1] - 1.5)
    return math.radians(terms.e - amplitude_of(20 * lg))


@kernel
def _shadow(links: Array, state: int, key: int, side_m: float, spread_db: float) -> None:
    """Shadow fading, between the normals of the nearest drops."""
    square, corners = (math.nan, math.nan), (0.0, 0.0, 0.0, 0.0)
    for link in links:
        x, y = link.at_m[0] / side_m, link.at_m[1] / side_m
        if square != (np.floor(x), np.floor(y)):
            square = np.floor(x), np.floor(y)
            corners = lattice_corners(key, math.floor(x), math.floor(y))
        # Drawn towards the middle of its square, so that it goes with that drop's spreads.
        normal = blend(corners, smoothstep(x - square[0]), smoothstep(y - square[1]))
        link.power[state] *= amplitude_of(2 * spread_db * normal)


@kernel
def _share_power(drops: Array, draws: Array, links: Array, state: int) -> None:
    """Turn the weights of one state's drops into powers (step 12).

    NLOSv changes what the clusters are like. They keep the power that they would have in LOS.
    """
    for drop in drops:
        drop.prominence = 0.0
    for knot in range(len(links)):
        link = links[knot]
        if state == NLOSV:
            power, part = link.power[LOS] - link.direct, link.nlosv
        else:
            power, part = link.power[state], 1.0 if state == NLOS else 1 - link.nlosv
        for drop in drops:
            own = power * drop.power[knot]
            direct = own * draws[drop.draw].direct_share * (state == LOS)
            drop.prominence = max(drop.prominence, drop.power[knot] * part * (power > 0))
            link.direct, drop.power[knot] = link.direct + direct, (own - direct) * part
