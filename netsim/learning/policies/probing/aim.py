"""What a link end remembers of its aim, how it sums that up for a policy, and how it steers."""

import math

import numpy as np

from netsim.core.compiled import Array, Record, kernel, pinned
from netsim.learning.policies.probing.patterns import (
    ADJACENT_LIST,
    AROUND_LIST,
    SECTOR_LIST,
    Patterns,
)

HOLD, FOLLOW, HALFWAY, MOVE, POINT = range(5)
NONE, ADJACENT, NEAR, SECTOR, AROUND, DIRECT_PAIRS, SECTOR_PAIRS, ALL_PAIRS = range(8)
# What each lists. A follower that asks for pairs uses its list if the lead asks for less.
_LISTS = (-1, *range(4), ADJACENT_LIST, SECTOR_LIST, AROUND_LIST)

AIM = np.dtype(
    [
        ("direction", "f8", (3,)),  # in the body's axes; finer than the codebook
        ("beam", "i8"),  # that it chose last, or -1
        ("estimate", "i8"),  # the codeword that points where the last probes place the path, or -1
        ("bearing_rad", "f8"),
        ("elevation_rad", "f8"),
        ("turn_rad", "f8"),  # of the bearing, in the last frame
        ("rise_rad", "f8"),
        ("drift", "f8", (3,)),  # a running mean of the estimates less the aim, in beam widths
        ("sinr_db", "f8"),  # a running mean
        ("rsrp_dbm", "f8"),  # the same, of its own beam
        ("frames", "f8", (7,)),  # since each event below
    ],
    align=True,
)
_PROBED, _LOOKED, _PAIRED, _JUMPED, _TRACKED, _LOST, _FORMED = range(7)
_FLOOR_DB = 12.0  # below the strongest probe, where other paths hide a pattern
_FIT_REACH = 0.7  # of the probes that are fitted, within which the path may lie
_LONG_AGO = 100.0  # frames


@pinned
@kernel
def describe(
    features: Array,
    aims: Array,
    seen: tuple[Array, Array, Array, Array, Array],
    patterns: Patterns,
    radio: tuple[float, float, float],
    probed: Array,
) -> None:
    """Take in a frame's observation, and fill in each row's features. Unknown ones are 0.

    `radio` is the noise in dBm, the faintest RSRP that is detected, and the positions' error in m.
    """
    table, rsrp_dbm, bearing_rad, elevation_rad, distance_m = seen
    for index in range(len(table)):
        status, out = table[index], features[index]
        aim, book = aims[status.row], status.codebook
        _advance(aim, status, bearing_rad[index], elevation_rad[index], patterns)
        width_rad = patterns.width_rad[book, max(aim.beam, 0)]
        pointed = _vector(aim.bearing_rad, aim.elevation_rad)
        out[:] = 0
        out[0], out[1], out[2], out[3] = status.tracking, status.busy, status.new, aim.beam < 0
        sinr_db = (status.sinr_db + status.partner_sinr_db) / 2
        out[4], out[5] = (status.sinr_db - 10) / 10, (status.partner_sinr_db - status.sinr_db) / 5
        sinr_db = status.sinr_db if math.isnan(sinr_db) else sinr_db
        out[6] = (sinr_db - aim.sinr_db) / 3
        aim.sinr_db = _running(aim.sinr_db, sinr_db)
        out[7] = (aim.sinr_db - 10) / 10
        out[8], out[9] = math.log(max(distance_m[index], 1) / 50), math.log(width_rad * 4)
        out[10] = math.log1p(radio[2] / max(distance_m[index], 1) / width_rad)
        out[11] = math.log1p(30 * abs(aim.turn_rad) / width_rad)
        out[12] = math.log1p(2 * _apart(aim.direction, pointed) / width_rad)
        out[13] = abs(math.sin(aim.bearing_rad))
        for event in range(len(aim.frames)):
            out[14 + event] = math.log1p(aim.frames[event]) / 2 - 1
        _describe_probes(out[21:], aim, book, rsrp_dbm[index], patterns, radio, probed)
        for place in range(len(out)):
            out[place] = 0 if math.isnan(out[place]) else min(max(out[place], -5), 5)


@kernel
def _advance(
    aim: Record, status: Record, bearing_rad: float, elevation_rad: float, patterns: Patterns
) -> None:
    if status.new:
        aim.beam, aim.drift[:], aim.frames[:], aim.frames[_FORMED] = -1, 0, _LONG_AGO, 0
        aim.direction[:] = aim.bearing_rad = aim.elevation_rad = math.nan
        aim.sinr_db = aim.rsrp_dbm = math.nan
    for event in range(len(aim.frames)):
        aim.frames[event] = min(aim.frames[event] + 1, _LONG_AGO)
    aim.frames[_TRACKED if status.tracking else _LOST] = 0
    aim.turn_rad = (bearing_rad - aim.bearing_rad + math.pi) % math.tau - math.pi
    aim.rise_rad = elevation_rad - aim.elevation_rad
    aim.bearing_rad, aim.elevation_rad = bearing_rad, elevation_rad
    if (
        status.beam >= 0
        and status.beam != aim.beam
        and (status.finished or status.busy or status.new)
    ):
        _go_to(aim, status.codebook, status.beam, patterns)  # it has moved since its last turn


@kernel
def _describe_probes(
    out: Array,
    aim: Record,
    book: int,
    rsrp_dbm: Array,
    patterns: Patterns,
    radio: tuple[float, float, float],
    probed: Array,
) -> None:
    count, strongest, aim.estimate = 0, 0, -1
    for beam in range(len(rsrp_dbm)):
        if not math.isnan(rsrp_dbm[beam]):
            strongest = beam if not count or rsrp_dbm[beam] > rsrp_dbm[strongest] else strongest
            probed[count], count = beam, count + 1
    out[0] = math.log1p(count) / 2
    if not count or rsrp_dbm[strongest] == -math.inf:
        return
    aim.estimate, peak_dbm, misfit_db = _fit(
        probed[:count], strongest, rsrp_dbm, book, patterns, radio[1]
    )
    out[1], out[2], out[3] = 1, misfit_db, (peak_dbm - radio[0] - 10) / 10
    if aim.beam < 0 or aim.estimate < 0:
        return
    own_dbm = max(rsrp_dbm[aim.beam], radio[1]) if rsrp_dbm[aim.beam] < math.inf else math.nan
    out[4], out[5] = (peak_dbm - own_dbm) / 3, (rsrp_dbm[strongest] - own_dbm) / 3
    out[6] = (peak_dbm - aim.rsrp_dbm) / 3
    aim.rsrp_dbm = _running(aim.rsrp_dbm, own_dbm)
    found, width_rad = patterns.direction[book, aim.estimate], patterns.width_rad[book, aim.beam]
    apart, agreement = _apart(aim.direction, found) / width_rad, 0.0
    for axis in range(3):
        step = (found[axis] - aim.direction[axis]) / width_rad / max(apart, 1)
        agreement += step * aim.drift[axis]
        aim.drift[axis] += (step - aim.drift[axis]) / 3
    out[7], out[8] = math.log1p(5 * apart), math.asinh(30 * agreement) / 2
    out[9] = patterns.place[book, aim.estimate] != patterns.place[book, aim.beam]
    pointed = _vector(aim.bearing_rad, aim.elevation_rad)
    out[10] = math.log1p(2 * _apart(found, pointed) / width_rad)


@kernel
def _fit(
    probed: Array, strongest: int, rsrp_dbm: Array, book: int, patterns: Patterns, faint_dbm: float
) -> tuple[int, float, float]:
    """The codeword in whose direction one path best explains the probes about the strongest.

    With it come the RSRP to expect of it, and the probes' standard deviation from the patterns.
    """
    direction, place = patterns.direction[book], patterns.place[book]
    reach_rad, count = 1.5 * patterns.width_rad[book, strongest], 0
    for beam in probed:
        near = _apart(direction[beam], direction[strongest]) < reach_rad
        if near and place[beam] == place[strongest]:
            probed[count], count = beam, count + 1
    floor_db = -min(_FLOOR_DB, max(rsrp_dbm[strongest] - faint_dbm, 3))
    best, least, peak_dbm, misfit_db = -1, math.inf, math.nan, 0.0
    for beam in patterns.narrowest[book]:
        if beam < 0 or place[beam] != place[strongest]:
            continue
        apart = _apart(direction[beam], direction[strongest]) / reach_rad
        if apart > _FIT_REACH:
            continue
        gain_db, total, squares = patterns.gain_db[book, beam], 0.0, 0.0
        for probe in probed[:count]:
            error_db = max(rsrp_dbm[probe] - rsrp_dbm[strongest], floor_db)
            error_db -= max(gain_db[probe] - gain_db[strongest], floor_db)
            total, squares = total + error_db, squares + error_db**2
        squares -= total**2 / count
        cost = squares + 10 * apart**2  # of equal fits, the nearer
        if cost < least:
            best, least, misfit_db = beam, cost, math.sqrt(max(squares, 0) / count)
            peak_dbm = rsrp_dbm[strongest] + total / count + gain_db[beam] - gain_db[strongest]
    return best, peak_dbm, misfit_db


@pinned
@kernel
def steer(
    out: tuple[Array, Array, Array], aims: Array, table: Array, actions: Array, patterns: Patterns
) -> None:
    """Fill in each row's beam, the probing that it gets, and the codewords that it lists."""
    beams, probing, listed = out
    for index in range(len(table)):
        status, move, asked = table[index], actions[index, 0], actions[index, 1]
        aim, book = aims[status.row], status.codebook
        _move(aim, book, move, patterns)
        asked = NONE if status.busy else ALL_PAIRS if aim.beam < 0 else asked
        beams[index], probing[index], listed[index, :] = aim.beam, asked, -1
        if asked:
            widest = _PAIRED if asked > DIRECT_PAIRS else _LOOKED if asked > NEAR else _PROBED
            aim.frames[_PROBED] = aim.frames[widest] = 0
        if asked and aim.beam >= 0:
            _list(listed[index], patterns.lists[book, aim.beam, _LISTS[asked]], aim, book, patterns)


@kernel
def point_new(
    beams: Array, table: Array, bearing_rad: Array, elevation_rad: Array, patterns: Patterns
) -> None:
    for index in range(len(table)):
        pointed, status = _vector(bearing_rad[index], elevation_rad[index]), table[index]
        beams[index] = _nearest(pointed, -1, status.codebook, patterns) if status.new else -1


@kernel
def _list(listed: Array, beams: Array, aim: Record, book: int, patterns: Patterns) -> None:
    """Some beams, and the one toward the partner unless it is among or beside them."""
    pointed, count, covered = _vector(aim.bearing_rad, aim.elevation_rad), 0, False
    while count < len(listed) and beams[count] >= 0:
        listed[count] = beam = beams[count]
        apart = _apart(patterns.direction[book, beam], pointed)
        covered, count = covered or not apart > patterns.width_rad[book, beam] / 2, count + 1
    if count < len(listed) and not covered:
        listed[count] = _nearest(pointed, -1, book, patterns)


@kernel
def _move(aim: Record, book: int, move: int, patterns: Patterns) -> None:
    direction = aim.direction
    if aim.estimate >= 0 and (move == MOVE or (aim.beam < 0 and move != POINT)):
        _go_to(aim, book, aim.estimate, patterns)
    elif aim.estimate >= 0 and move == HALFWAY:
        for axis in range(3):
            direction[axis] += patterns.direction[book, aim.estimate, axis]
    if (move == POINT or aim.beam < 0) and not math.isnan(aim.bearing_rad):
        pointed = _vector(aim.bearing_rad, aim.elevation_rad)
        if _apart(direction, pointed) > patterns.width_rad[book, max(aim.beam, 0)]:
            aim.frames[_JUMPED] = 0
        direction[0], direction[1], direction[2] = pointed
    elif aim.beam < 0:
        return
    else:
        azimuth_rad = math.atan2(direction[1], direction[0])
        elevation_rad = math.atan2(direction[2], math.hypot(direction[0], direction[1]))
        if move != HOLD and not math.isnan(aim.turn_rad + aim.rise_rad):
            azimuth_rad, elevation_rad = azimuth_rad + aim.turn_rad, elevation_rad + aim.rise_rad
        direction[0], direction[1], direction[2] = _vector(azimuth_rad, elevation_rad)
    aim.beam = _nearest((direction[0], direction[1], direction[2]), aim.beam, book, patterns)


@kernel
def _nearest(
    direction: tuple[float, float, float], present: int, book: int, patterns: Patterns
) -> int:
    """The narrowest beam in a direction. It leaves the present beam's place only for a gain."""
    best, most = present, -math.inf
    for beam in patterns.narrowest[book]:
        if beam >= 0:
            toward = patterns.direction[book, beam]
            alike = toward[0] * direction[0] + toward[1] * direction[1] + toward[2] * direction[2]
            if present >= 0 and patterns.place[book, beam] == patterns.place[book, present]:
                alike += patterns.width_rad[book, present] ** 2 / 32  # a quarter of a width
            if alike > most:
                best, most = beam, alike
    return best


@kernel
def _go_to(aim: Record, book: int, beam: int, patterns: Patterns) -> None:
    toward = patterns.direction[book, beam]
    if _apart(aim.direction, toward) > patterns.width_rad[book, beam]:
        aim.frames[_JUMPED], aim.drift[:] = 0, 0
    aim.beam = beam
    for axis in range(3):
        aim.direction[axis] = toward[axis]


@kernel
def _vector(azimuth_rad: float, elevation_rad: float) -> tuple[float, float, float]:
    elevation_rad = 0.0 if math.isnan(elevation_rad) else elevation_rad
    level = math.cos(elevation_rad)
    return level * math.cos(azimuth_rad), level * math.sin(azimuth_rad), math.sin(elevation_rad)


@kernel
def _apart(one: Array, other: Array | tuple[float, float, float]) -> float:
    """The chord between two unit vectors, which for near ones is their angle."""
    return math.sqrt((one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2 + (one[2] - other[2]) ** 2)


@kernel
def _running(mean: float, value: float) -> float:
    return mean if math.isnan(value) else value if math.isnan(mean) else mean + (value - mean) / 5
