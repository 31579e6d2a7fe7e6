"""What a link end learns from its probes: where its path lies, and whether another is better."""

import math

from netsim.controllers.builtin.fusion.belief import azimuth_of, correct, restart, weigh
from netsim.controllers.builtin.fusion.ends import (
    DIRECT,
    LIFT_RAD,
    OBSTRUCTED_DB,
    OTHER,
    SLOW_RADPS,
    Knowledge,
    elevation_is_unsure,
    elevation_of,
    layer_for,
    take_other,
)
from netsim.controllers.builtin.fusion.patterns import Patterns, layer_of, place_of
from netsim.core.compiled import Array, Record, kernel
from netsim.core.maths import wrapped

_SWITCH_MARGIN_DB = 2
_COVERED_DB = 4  # below its peak, a beam still hears the path in use
_LIFT_LAYERS = 4  # how far probes may move an elevation at once


@kernel
def absorb(
    end: Record, seen: Record, rsrp_dbm: Array, beams: Array, known: Knowledge, patterns: Patterns
) -> None:
    """Learn from whatever was probed. `beams` is scratch."""
    count = 0
    for beam in range(len(rsrp_dbm)):
        if not math.isnan(rsrp_dbm[beam]):
            count = _append(beams, count, beam, rsrp_dbm)
    if not count:
        return
    compared, end.regret_db = end.rivals[0] >= 0, 0.0
    if compared:
        other_dbm = max(rsrp_dbm[end.rivals[OTHER]], known.faintest_dbm)  # if it was not detected
        if rsrp_dbm[end.rivals[DIRECT]] >= other_dbm + _SWITCH_MARGIN_DB:
            end.path = DIRECT
        end.rivals[:] = -1
    if rsrp_dbm[beams[0]] == -math.inf:
        return

    end.heard_s, swept = end.time_s, True
    if patterns.twins.shape[1] > 1:
        count = _choose_twin(end, patterns.twins[seen.codebook], rsrp_dbm, beams[:count])
    for beam in known.swept[seen.codebook]:
        swept &= beam < 0 or not math.isnan(rsrp_dbm[beam])
    codebook, sweep = seen.codebook, swept or end.searching
    if math.isnan(azimuth_of(end.beliefs[end.path])) or (sweep and not seen.tracking):
        _move_to(end, codebook, beams[0], patterns)
        return
    if compared:
        return
    if sweep or end.shortfall_db > OBSTRUCTED_DB:
        lead_db = _lead_elsewhere_db(end, codebook, rsrp_dbm, beams[:count], patterns)
        if not sweep:  # those may have been just too faint to detect
            lead_db = min(lead_db, rsrp_dbm[beams[0]] - known.faintest_dbm - known.error_db)
        if swept and not end.searching:  # wide beams rank paths poorly, so narrow ones check first
            end.candidate = beams[0] if lead_db >= 0 else -1
        elif lead_db >= (0 if sweep else known.error_db):  # a search has moved both ends
            _move_to(end, codebook, beams[0], patterns)
        count = 0 if sweep else _keep_near(end, codebook, rsrp_dbm, beams[:count], patterns)
    if count and rsrp_dbm[beams[0]] > -math.inf:
        _refine(end, codebook, rsrp_dbm, beams[:count], known, patterns)


@kernel
def _lead_elsewhere_db(
    end: Record, codebook: int, rsrp_dbm: Array, beams: Array, patterns: Patterns
) -> float:
    """Of the strongest probe over those that hear the path in use; negative if it is one."""
    layer, present_dbm = layer_for(end, end.path, codebook, patterns), -math.inf
    place = place_of(patterns, azimuth_of(end.beliefs[end.path]))
    for beam in beams:
        own = layer_of(patterns, codebook, patterns.elevation_rad[codebook, beam])
        peak_db = patterns.gain_db[own, beam, place_of(patterns, patterns.centre_rad[own, beam])]
        if patterns.gain_db[layer, beam, place] >= peak_db - _COVERED_DB:
            if beam == beams[0]:
                return -1.0
            present_dbm = max(present_dbm, rsrp_dbm[beam])
    return rsrp_dbm[beams[0]] - present_dbm


@kernel
def _keep_near(
    end: Record, codebook: int, rsrp_dbm: Array, beams: Array, patterns: Patterns
) -> int:
    """Keep the probes about the path in use, and count them. The others hear other paths."""
    layer, count = layer_for(end, end.path, codebook, patterns), 0
    for beam in beams:
        apart_rad = wrapped(patterns.centre_rad[layer, beam] - azimuth_of(end.beliefs[end.path]))
        if abs(apart_rad) <= patterns.width_rad[layer, beam]:
            count = _append(beams, count, beam, rsrp_dbm)
    return count


@kernel
def _append(beams: Array, count: int, beam: int, rsrp_dbm: Array) -> int:
    """The strongest stays first."""
    beams[count] = beam
    if rsrp_dbm[beam] > rsrp_dbm[beams[0]]:
        beams[0], beams[count] = beam, beams[0]
    return count + 1


@kernel
def _choose_twin(end: Record, twins: Array, rsrp_dbm: Array, beams: Array) -> int:
    """Move to the strongest probe's panel for a clear gain. Keep its probes, and count them."""
    own_dbm = -math.inf
    for beam in beams:
        if twins[end.rank, beam] == beam:
            own_dbm = max(own_dbm, rsrp_dbm[beam])
    for rank in range(len(twins)):
        if twins[rank, beams[0]] == beams[0] and rsrp_dbm[beams[0]] >= own_dbm + _SWITCH_MARGIN_DB:
            end.rank = rank
    count = 0
    for beam in beams:
        if twins[end.rank, beam] == beam:
            count = _append(beams, count, beam, rsrp_dbm)
    return max(count, 1)


@kernel
def _refine(
    end: Record, codebook: int, rsrp_dbm: Array, beams: Array, known: Knowledge, patterns: Patterns
) -> None:
    """Weigh the probes at each elevation that the path may have, and keep the likeliest."""
    belief, own = end.beliefs[end.path], patterns.layers[codebook]
    layer = middle = layer_for(end, end.path, codebook, patterns)
    reach = _LIFT_LAYERS if elevation_is_unsure(end, codebook, patterns) else 0
    best = error_rad = variance_rad2 = -1.0
    for tried in range(
        max(middle - reach, own.first), min(middle + reach + 1, own.first + own.count)
    ):
        lift_rad = (tried - middle) * own.step_rad
        too_far_rad = abs(end.lift_rad[DIRECT] + lift_rad) - end.lift_reach_rad
        if end.path == DIRECT and tried != middle and too_far_rad > own.step_rad / 2:
            continue
        found = weigh(belief, patterns, tried, beams, rsrp_dbm, known.faintest_dbm, known.error_db)
        likelihood = found[2] * math.exp(-abs(lift_rad) / LIFT_RAD)
        if likelihood > best:
            best, layer, error_rad, variance_rad2 = likelihood, tried, found[0], found[1]
    end.lift_rad[end.path] += (layer - middle) * own.step_rad
    correct(belief, error_rad, variance_rad2)
    end.width_rad = patterns.width_rad[layer, beams[0]]
    gain_db = patterns.gain_db[layer, beams[0], place_of(patterns, azimuth_of(belief))]
    slant_m = end.distance_m / (math.cos(end.elevation_rad) if own.count > 1 else 1.0)
    free_space_dbm = known.free_space_dbm[codebook] + gain_db - 20 * math.log10(slant_m)
    end.shortfall_db = free_space_dbm - rsrp_dbm[beams[0]]
    if end.path == DIRECT and not _may_be_direct(end, belief.offset_rad, 0.0):
        take_other(end, azimuth_of(belief), elevation_of(end, DIRECT), variance_rad2)
        restart(belief, 0.0, end.blind_rad2, SLOW_RADPS)


@kernel
def _move_to(end: Record, codebook: int, winner: int, patterns: Patterns) -> None:
    """Follow the path that a beam has heard."""
    direct = end.beliefs[DIRECT]
    layer = layer_for(end, DIRECT, codebook, patterns)
    centre_rad, width_rad = patterns.centre_rad[layer, winner], patterns.width_rad[layer, winner]
    elevation_rad, own = patterns.elevation_rad[codebook, winner], patterns.layers[codebook]
    lift_rad = elevation_rad - end.elevation_rad if own.count > 1 else 0.0
    level = abs(lift_rad) <= end.lift_reach_rad + 2 * own.step_rad
    if level and _may_be_direct(end, centre_rad - direct.reference_rad, width_rad / 2):
        end.path, end.lift_rad[DIRECT] = DIRECT, lift_rad
        if abs(wrapped(centre_rad - azimuth_of(direct))) > width_rad / 2:
            restart(direct, centre_rad - direct.reference_rad, (width_rad / 3) ** 2, SLOW_RADPS)
    else:
        layer = layer_of(patterns, codebook, elevation_rad)
        variance_rad2 = (patterns.width_rad[layer, winner] / 3) ** 2
        take_other(end, patterns.centre_rad[layer, winner], elevation_rad, variance_rad2)
    end.looked_s = -math.inf


@kernel
def _may_be_direct(end: Record, offset_rad: float, slack_rad: float) -> bool:
    return abs(wrapped(offset_rad)) <= slack_rad + 4 * math.sqrt(end.blind_rad2) + math.radians(3)
