"""What is random in a drop: TR 38.901 V19.4.0, 7.5, steps 4 to 8.

A drop lasts several chunks, and all the antennas of two nodes share it, so its draw is remembered.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from netsim.channel.clusters.tables import (
    DS,
    FIRST_ANGLE,
    MOST_CLUSTERS,
    NLOS,
    PARAMETERS,
    SF,
    ZOD,
    K,
)
from netsim.core.compiled import Array, Record, kernel
from netsim.core.maths import amplitude_of
from netsim.core.streams import normals, subkey, uniform

MOST_RAYS = 20
# By state: the strongest cluster's rays, and the power of its power by which another has fewer.
# Beside a direct path few are enough. Without one, the best beam depends on single rays.
_RAYS, _EXPONENTS = (8, MOST_RAYS, 12), (1.0, 0.85, 1.0)
_LEAST_K_DB = -8.0  # equation 7.5-15 reaches 0 at -9.9 dB, which NLOSv can draw
_PARAMETERS = len(PARAMETERS)
_KEPT, _HASHES = 2048, 16384  # draws, which take 9 MB, and places in the table that finds them
_SAFE = 64  # more than a pair has drops. So many of the oldest draws count as forgotten already

CLUSTER = np.dtype(
    [
        ("key", "i8"),
        ("due_rays", "f8"),  # for its power, before rounding
        ("delay_s", "f8"),  # after the straight line's
        ("step_s", "f8"),  # between its sub-clusters; 0 if it has none
        # For each angle: its offset from the drop's centre, and what each of the drop's three
        # drifts adds to that, in the drop's spreads.
        ("offsets", "f4", (4, 4)),
        ("coupling", "u1", (MOST_RAYS, 4)),  # (ray, angle): which of the rays' offsets it has
        ("signs", "i1", (4,)),  # of those offsets
        ("rays", "i4"),  # 0 until it is drawn
    ],
    align=True,
)
DRAW = np.dtype(
    [
        *((name, "i8") for name in ("key", "state")),
        ("parameters", "f8", (_PARAMETERS + 1,)),  # their dB or lg; the last is spare
        ("direct_share", "f8"),  # of its power, if it is in LOS
        ("delay_spread_s", "f8"),
        ("step_s", "f8"),  # between the sub-clusters of its two strongest clusters
        ("spreads_rad", "f8", (4,)),
        ("scalings", "f8", (3,)),  # of delays, azimuths and zeniths
        ("highest", "f8", (2,)),  # the two highest of `powers`
        ("first_power", "f8"),  # the first cluster's, with the direct path's
        ("first_offsets", "f4", (4, 4)),  # in sight, that cluster is turned onto the direct path
        ("powers", "f8", (MOST_CLUSTERS,)),  # they add up to 1
        ("delays", "f8", (MOST_CLUSTERS,)),  # in delay spreads
        ("clusters", CLUSTER, (MOST_CLUSTERS,)),
    ],
    align=True,
)


class Draws(NamedTuple):
    """The latest draws. A new one takes the place of the oldest."""

    kept: Array  # of DRAW
    numbers: Array  # each one's serial number, at the low bits of its key; then the latest of all

    @classmethod
    def empty(cls) -> Self:
        return cls(np.zeros(_KEPT, DRAW), np.zeros(_HASHES + 1, int))


@kernel
def find_draw(draws: Draws, table: Record, state: int, column_key: int, row: int) -> int:
    """Its place in `kept`, where it stays while the pair's other drops are found."""
    key, count = subkey(subkey(column_key, row), 3), draws.numbers[_HASHES]
    number = draws.numbers[key % _HASHES]
    if count - number > _KEPT - _SAFE or draws.kept[number % _KEPT].key != key:
        number = draws.numbers[key % _HASHES] = draws.numbers[_HASHES] = count + 1
        draw = draws.kept[number % _KEPT]
        draw.key, draw.state = key, state
        _draw_parameters(draw, table, normals(column_key, row))
        _draw_profile(draw, table)
        _scale(draw, table)
    return number % _KEPT


@kernel
def _draw_parameters(draw: Record, table: Record, first_normals: tuple[float, float]) -> None:
    """Step 4. The first normal is the one that shadowing has in the middle of the drop's square."""
    values = draw.parameters
    values[SF], values[K] = first_normals
    for index in range(1, len(values) // 2):
        values[2 * index], values[2 * index + 1] = normals(draw.key, index)
    for index in range(_PARAMETERS - 1, -1, -1):  # in place, since the root is triangular
        total = table.mean[index]
        for other in range(index + 1):
            total += table.root[index, other] * values[other]
        values[index] = total
    draw.direct_share = 1 / (1 + amplitude_of(-2 * values[K]))
    draw.delay_spread_s = amplitude_of(20 * values[DS])
    for angle in range(4):
        draw.spreads_rad[angle] = math.radians(amplitude_of(20 * values[FIRST_ANGLE + angle]))


@kernel
def _draw_profile(draw: Record, table: Record) -> None:
    """Delays and powers (steps 5 and 6).

    Exponential delays after their least are exponential again, so the first is simply the least.
    """
    key, scaling, count = subkey(draw.key, 4), table.delay_scaling, table.clusters
    least = -scaling * math.log(uniform(key, 0)) / count * (draw.state == NLOS)  # equation 7.6-9
    shadows, total = (0.0, 0.0), 0.0
    for place in range(count):
        if place % 2 == 0:
            shadows = normals(key, -1 - place)
        later = -math.log(uniform(key, place)) if place else 0.0
        shadow = table.cluster_shadowing_db * shadows[place % 2] * (math.log(10) / 10)
        draw.delays[place], draw.clusters[place].rays = least + scaling * later, 0
        draw.powers[place] = math.exp((1 - scaling) * later - shadow)
        total += draw.powers[place]
    most = second = 0.0
    for place in range(count):
        draw.powers[place] = power = draw.powers[place] / total
        most, second = max(most, power), max(second, min(most, power))
    draw.highest[0], draw.highest[1], draw.step_s = most, second, 1.28e-9 * table.cluster_ns


@kernel
def _scale(draw: Record, table: Record) -> None:
    """For the direct path: equations 7.5-3, 7.5-8, 7.5-10 and 7.5-15, with K in dB."""
    scalings, k, draw.first_power = draw.scalings, draw.parameters[K], draw.powers[0]
    scalings[0], scalings[1], scalings[2] = 1.0, table.azimuth_scaling, table.zenith_scaling
    if draw.state != NLOS:
        k = max(k, _LEAST_K_DB)
        scalings[0] *= 0.7705 + k * (-0.0433 + k * (0.0002 + k * 0.000017))
        scalings[1] *= 1.1035 + k * (-0.028 + k * (-0.002 + k * 0.0001))
        scalings[2] *= 1.3086 + k * (0.0339 + k * (-0.0077 + k * 0.0002))
        draw.first_power += amplitude_of(2 * k)
        _draw_angles(draw.first_offsets, draw, 0)


@kernel
def drawn_cluster(draw: Record, place: int) -> Record:
    """A cluster is drawn when it is first needed, since the weak ones seldom are."""
    cluster, power = draw.clusters[place], draw.powers[place]
    if not cluster.rays:
        cluster.key = subkey(draw.key, -1 - place)
        cluster.delay_s = draw.delays[place] * draw.delay_spread_s / draw.scalings[0]
        cluster.step_s = draw.step_s * (power >= draw.highest[1])
        cluster.due_rays = _RAYS[draw.state] * (power / draw.highest[0]) ** _EXPONENTS[draw.state]
        cluster.rays = max(int(cluster.due_rays + 0.5), 1)
        _draw_angles(cluster.offsets, draw, place)
        for angle in range(4 * (draw.state != NLOS)):
            for term in range(4):
                cluster.offsets[angle, term] -= draw.first_offsets[angle, term]
        _couple(cluster)
    return cluster


@kernel
def _draw_angles(offsets: Array, draw: Record, place: int) -> None:
    """Step 7: equations 7.5-9, 7.5-11, 7.5-14 and 7.5-16."""
    key, power = subkey(draw.key, -1 - place), draw.powers[place] if place else draw.first_power
    below, signs = math.log(max(draw.highest[0], draw.first_power) / power), subkey(key, 0)
    azimuth, zenith = 2 / 1.4 * math.sqrt(below) / draw.scalings[1], below / draw.scalings[2]
    for angle in range(4):
        offsets[angle, 0] = (1 - 2 * (signs >> angle & 1)) * (azimuth if angle < ZOD else zenith)
    for index in range(6):
        angle, drift = divmod(index, 3)
        one, other = normals(key, 1 + index)
        offsets[angle, 1 + drift], offsets[angle + 2, 1 + drift] = one * (1 / 7), other * (1 / 7)


@kernel
def subcluster(cluster: Record, ray: int) -> tuple[int, int]:
    """A ray's sub-cluster, and the first ray of that. They have 50, 30 and 20% of the rays."""
    second, third = (cluster.rays + 1) // 2, (8 * cluster.rays + 5) // 10
    if ray < second or not cluster.step_s:
        return 0, 0
    return (1, second) if ray < third else (2, third)


@kernel
def _couple(cluster: Record) -> None:
    """Step 8: shuffle each angle's offsets within the sub-clusters."""
    key, coupling = subkey(cluster.key, -1), cluster.coupling
    for angle in range(4):
        cluster.signs[angle] = 1 - 2 * (key >> angle & 1)
    for ray in range(cluster.rays):
        first, bits = subcluster(cluster, ray)[1], subkey(key, ray)
        for angle in range(4):
            other = first + ((bits >> 16 * angle & 0xFFFF) * (ray + 1 - first) >> 16)
            coupling[ray, angle] = coupling[other, angle]
            coupling[other, angle] = ray
