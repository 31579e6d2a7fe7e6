"""Carries out a policy's actions: where each end aims, and which beams it probes."""

import math

from netsim.core.compiled import Array, Record, kernel, pinned
from netsim.learning.policies.probing.aim import (
    JUMPED,
    LOOKED,
    PAIRED,
    PROBED,
    chord,
    go_to,
    unit_vector,
)
from netsim.learning.policies.probing.geometry import (
    ADJACENT_LIST,
    AROUND_LIST,
    SECTOR_LIST,
    BeamGeometry,
)

# In the order of layout.STEERING and layout.PROBING.
HOLD, FOLLOW, HALFWAY, MOVE, POINT = range(5)
NONE, ADJACENT, NEAR, SECTOR, AROUND, DIRECT_PAIRS, SECTOR_PAIRS, ALL_PAIRS = range(8)
# What each lists. A follower that asks for pairs uses its list if the lead asks for less.
_LISTS = (-1, *range(4), ADJACENT_LIST, SECTOR_LIST, AROUND_LIST)


@pinned
@kernel
def steer(
    out: tuple[Array, Array, Array],
    aims: Array,
    table: Array,
    actions: Array,
    geometry: BeamGeometry,
) -> None:
    """Fill in each row's beam, the probing that it gets, and the codewords that it lists."""
    beams, probing, listed = out
    for index in range(len(table)):
        status, move, asked = table[index], actions[index, 0], actions[index, 1]
        aim, codebook = aims[status.row], status.codebook
        _move(aim, codebook, move, geometry)
        asked = NONE if status.busy else ALL_PAIRS if aim.beam < 0 else asked
        beams[index], probing[index], listed[index, :] = aim.beam, asked, -1
        if asked:
            widest = PAIRED if asked > DIRECT_PAIRS else LOOKED if asked > NEAR else PROBED
            aim.frames[PROBED] = aim.frames[widest] = 0
        if asked and aim.beam >= 0:
            _list(
                listed[index],
                geometry.lists[codebook, aim.beam, _LISTS[asked]],
                aim,
                codebook,
                geometry,
            )


@kernel
def point_new(
    beams: Array, table: Array, bearing_rad: Array, elevation_rad: Array, geometry: BeamGeometry
) -> None:
    for index in range(len(table)):
        pointed, status = unit_vector(bearing_rad[index], elevation_rad[index]), table[index]
        beams[index] = _nearest(pointed, -1, status.codebook, geometry) if status.new else -1


@kernel
def _list(listed: Array, beams: Array, aim: Record, codebook: int, geometry: BeamGeometry) -> None:
    """Some beams, and the one toward the partner unless it is among or beside them."""
    pointed, count, covered = unit_vector(aim.bearing_rad, aim.elevation_rad), 0, False
    while count < len(listed) and beams[count] >= 0:
        listed[count] = beam = beams[count]
        apart = chord(geometry.direction[codebook, beam], pointed)
        covered, count = covered or not apart > geometry.width_rad[codebook, beam] / 2, count + 1
    if count < len(listed) and not covered:
        listed[count] = _nearest(pointed, -1, codebook, geometry)


@kernel
def _move(aim: Record, codebook: int, move: int, geometry: BeamGeometry) -> None:
    direction = aim.direction
    if aim.estimate >= 0 and (move == MOVE or (aim.beam < 0 and move != POINT)):
        go_to(aim, codebook, aim.estimate, geometry)
    elif aim.estimate >= 0 and move == HALFWAY:
        for axis in range(3):
            direction[axis] += geometry.direction[codebook, aim.estimate, axis]
    if (move == POINT or aim.beam < 0) and not math.isnan(aim.bearing_rad):
        pointed = unit_vector(aim.bearing_rad, aim.elevation_rad)
        if chord(direction, pointed) > geometry.width_rad[codebook, max(aim.beam, 0)]:
            aim.frames[JUMPED] = 0
        direction[0], direction[1], direction[2] = pointed
    elif aim.beam < 0:
        return
    else:
        azimuth_rad = math.atan2(direction[1], direction[0])
        elevation_rad = math.atan2(direction[2], math.hypot(direction[0], direction[1]))
        if move != HOLD and not math.isnan(aim.turn_rad + aim.rise_rad):
            azimuth_rad, elevation_rad = azimuth_rad + aim.turn_rad, elevation_rad + aim.rise_rad
        direction[0], direction[1], direction[2] = unit_vector(azimuth_rad, elevation_rad)
    aim.beam = _nearest((direction[0], direction[1], direction[2]), aim.beam, codebook, geometry)


@kernel
def _nearest(
    direction: tuple[float, float, float], present: int, codebook: int, geometry: BeamGeometry
) -> int:
    """The narrowest beam in a direction. It leaves the present beam's place only for a gain."""
    best, most = present, -math.inf
    for beam in geometry.narrowest[codebook]:
        if beam >= 0:
            toward = geometry.direction[codebook, beam]
            alike = toward[0] * direction[0] + toward[1] * direction[1] + toward[2] * direction[2]
            if present >= 0 and geometry.place[codebook, beam] == geometry.place[codebook, present]:
                alike += geometry.width_rad[codebook, present] ** 2 / 32  # a quarter of a width
            if alike > most:
                best, most = beam, alike
    return best
