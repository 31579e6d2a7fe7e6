"""Which beams a link end lists for probing: round its path, round a rival, or to find one."""

import math

from netsim.controllers.builtin.fusion.belief import azimuth_of
from netsim.controllers.builtin.fusion.ends import DIRECT, elevation_is_unsure, layer_for
from netsim.controllers.builtin.fusion.patterns import Patterns, layer_of, place_of
from netsim.core.compiled import Array, Record, kernel
from netsim.core.maths import wrapped

NARROW_LOOK, WIDE_LOOK, WIDEST_LOOK = 3, 5, 13  # beams
FRAME_BEAMS = 8  # at each end, whose pairs fit in one frame
_REACH = 2.5  # standard deviations
_CLOSE_WIDTHS, _APART_WIDTHS = 0.45, 0.85  # between beams that place a path, and that seek one
_HALF_PLANE_RAD, _LOBE_RAD = 1.4, 0.3  # each side
_CORNER_RAD, _CORNER_SHARE = 0.26, 0.75  # from the road: this, and a share of the bearing's angle
_OTHER_ROW_DB = 2


@kernel
def list_look(end: Record, codebook: int, listed: Array, patterns: Patterns, least: int) -> None:
    """Round the path in use, while the partner holds its beam."""
    belief, wide, twins = end.beliefs[end.path], least >= WIDE_LOOK, patterns.twins[codebook]
    layer = layer_for(end, end.path, codebook, patterns)
    in_2d = elevation_is_unsure(end, codebook, patterns)
    room = max(len(listed) - 2 * in_2d - (len(twins) - 1) * wide, 1)
    sector = (azimuth_of(belief), _REACH * math.sqrt(belief.variance_rad2))
    widths = _APART_WIDTHS if wide else _CLOSE_WIDTHS
    _list_around(listed[:room], patterns, layer, sector, min(least, room), widths)
    if in_2d:
        _list_other_rows(listed, patterns, codebook, layer, azimuth_of(belief))
    if len(twins) > 1:
        nearest = listed[0]
        for place in range(len(listed)):
            listed[place] = twins[end.rank, listed[place]] if listed[place] >= 0 else -1
        for rank in range(len(twins) * wide):
            add_probe(listed, twins[rank, nearest])
    if wide:
        end.looked_s = end.time_s


@kernel
def list_within(listed: Array, patterns: Patterns, codebook: int, beam: int) -> None:
    """Narrow beams that cover a wide one."""
    layer = layer_of(patterns, codebook, patterns.elevation_rad[codebook, beam])
    sector = (patterns.centre_rad[layer, beam], patterns.width_rad[layer, beam] / 2)
    _list_around(listed, patterns, layer, sector, 1, _CLOSE_WIDTHS)


@kernel
def list_search(end: Record, codebook: int, listed: Array, patterns: Patterns) -> bool:
    """For a joint search, unless it is the turn of a sweep all round.

    Every other search lies about the direct path. Walls along a road keep a path's angle to it, so
    one from round a corner arrives near the partner's bearing, or near its mirror image in the
    road. The others try those two lobes, and the whole side that faces the partner.
    """
    direct, layer = end.beliefs[DIRECT], layer_for(end, DIRECT, codebook, patterns)
    road_rad, half = 0.0 if math.cos(direct.reference_rad) > 0 else math.pi, len(listed) // 2
    turn = end.misses // 2 % 5
    if end.misses % 2:
        room = min(len(listed), FRAME_BEAMS)
        sector = (azimuth_of(direct), _REACH * math.sqrt(end.blind_rad2))
        _list_around(listed[:room], patterns, layer, sector, room - 1, 0.7 * _APART_WIDTHS)
    elif turn == 3:
        return False
    elif turn == 1 or not half:
        _list_around(listed, patterns, layer, (road_rad, _HALF_PLANE_RAD), 1, _APART_WIDTHS)
    else:
        aside_rad = _CORNER_RAD + _CORNER_SHARE * abs(wrapped(direct.reference_rad - road_rad))
        aside_rad = max(aside_rad + (turn - 2) / 2 * _LOBE_RAD, _LOBE_RAD)
        for side in range(2):
            lobe = (road_rad + (1 - 2 * side) * aside_rad, _LOBE_RAD)
            _list_around(listed[side * half :][:half], patterns, layer, lobe, 1, _APART_WIDTHS)
        for place in range(len(listed)):  # which closes the gaps, and drops repeats
            beam, listed[place] = listed[place], -1
            add_probe(listed, beam)
    return True


@kernel
def _list_around(
    listed: Array,
    patterns: Patterns,
    layer: int,
    sector: tuple[float, float],
    least: int,
    widths: float,
) -> None:
    """The beams that cover an azimuth and a reach each side, and at least `least`, nearest first.

    They are the narrowest of which `listed` holds enough, and lie `widths` of a beam apart.
    """
    azimuth_rad, reach_rad = sector
    places, middle = patterns.peak_db.shape[1], place_of(patterns, azimuth_rad)
    reach = min(int(reach_rad * (places / math.tau)), places // 2)
    for spread in range(patterns.best.shape[1]):
        best, count, away = patterns.best[layer, spread], 0, 0
        stride = max(place_of(patterns, widths * patterns.width_rad[layer, best[middle]]), 1)
        listed[:] = -1
        while (away <= reach or count < least) and away <= places // 2 and count <= len(listed):
            for side in (1, -1):
                beam, known = best[(middle + side * away) & (places - 1)], False
                for earlier in range(min(count, len(listed))):
                    known |= listed[earlier] == beam
                if not known:
                    listed[count : count + 1] = beam
                    count += 1
            away += stride
        if count <= len(listed):
            return


@kernel
def add_probe(listed: Array, beam: int) -> None:
    for place in range(len(listed)):
        if listed[place] < 0 or listed[place] == beam:
            listed[place] = beam
            return


@kernel
def _list_other_rows(
    listed: Array, patterns: Patterns, codebook: int, layer: int, azimuth_rad: float
) -> None:
    """Add, where there is room, the nearest beams that point clearly higher and lower."""
    own, place = patterns.layers[codebook], place_of(patterns, azimuth_rad)
    here_rad = patterns.elevation_rad[codebook, patterns.best[layer, 0, place]]
    for way in (1, -1):
        other = layer + way
        while own.first <= other < own.first + own.count:
            beam = patterns.best[other, 0, place]
            loss_db = patterns.peak_db[layer, place] - patterns.gain_db[layer, beam, place]
            apart_rad = way * (patterns.elevation_rad[codebook, beam] - here_rad)
            if apart_rad > own.step_rad / 2 and loss_db > _OTHER_ROW_DB:
                add_probe(listed, beam)
                break
            other += way
