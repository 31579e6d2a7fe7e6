"""What each link end believes of its paths, and how time and fixes change that."""

import math
from typing import NamedTuple

import numpy as np

from netsim.controllers.builtin.fusion.belief import BELIEF, azimuth_of, predict, restart
from netsim.controllers.builtin.fusion.patterns import Patterns, layer_of
from netsim.controllers.builtin.locating import Locator, locate_partner
from netsim.controllers.builtin.motion_filter import FILTER
from netsim.core.compiled import Array, Record, kernel
from netsim.core.maths import wrapped

# The direct path is held as an offset from the sensors' bearing; the other, from north.
DIRECT, OTHER = 0, 1
END = np.dtype(
    [
        ("tracks", FILTER, (2,)),
        ("beliefs", BELIEF, (2,)),
        ("path", "i8"),  # in use
        ("rank", "i8"),  # of the twin panel in use
        ("time_s", "f8"),
        ("bearing_rad", "f8"),
        ("turn_radps", "f8"),  # how fast that bearing turns, smoothed
        ("distance_m", "f8"),
        ("elevation_rad", "f8"),  # by the sensors
        ("lift_reach_rad", "f8"),  # how far the direct path may lie from that
        ("lift_rad", "f8", (2,)),  # the direct path's from that, and the other's from the horizon
        ("blind_rad2", "f8"),  # the direct path's variance without any probe
        ("shortfall_db", "f8"),  # of the path in use, below free space
        ("rivals", "i8", (2,)),  # the beams of both paths while they are compared, or -1
        ("width_rad", "f8"),  # of the last beam that heard it
        ("candidate", "i8"),  # a beam that a sweep found, to be tried against its own; or -1
        ("quality_db", "f8"),  # the worse direction's SINR, smoothed
        ("regret_db", "f8"),  # the expected loss, summed over the frames since the last probe
        ("looked_s", "f8"),  # when it last probed widely
        ("scan_s", "f8"),  # when it last scanned for a better path
        ("searches", "?"),  # its next try at aligning is a sweep
        ("misses", "i8"),  # sweeps since it last tracked
        ("heard_s", "f8"),  # when a probe was last detected
        ("searching", "?"),  # the procedure that it last asked for is a sweep
        ("searched", "?"),  # it swept since it last tracked
    ],
    align=True,
)
OBSTRUCTED_DB = 6  # below free space, other paths are strong enough to pull at a belief
_SCATTERED_DB = 12  # and a path need not come from the direct one's elevation
_MODEL_ERROR_RAD = math.radians(0.3)
SLOW_RADPS = math.radians(0.3)  # how fast the direct path's offset turns
_OTHER_RADPS, _OTHER_TURN_SHARE = math.radians(10), 0.7  # another path; plus this of the bearing's
_OBSTRUCTED_WIDTHS = 0.4  # how far an obstructed path wanders in a second
_JUMP_RAD, _TURN_LAG_S = 0.2, 0.04
_RECENT_S = 0.1
LIFT_RAD = math.radians(15)  # how far a scattered path's elevation may lie from the direct one's


class Knowledge(NamedTuple):
    """The end's own equipment."""

    locator: Locator
    position_m2: float  # the lasting errors of the sensors: between the two vehicles, on each axis
    heading_rad2: float
    lasting_s: float
    error_db: float
    faintest_dbm: float
    free_space_dbm: Array  # (codebook,): the RSRP at 1 m, without its gain in Patterns
    swept: Array  # (codebook, any): the codewords of a sweep, padded with -1
    uses_positions: bool


@kernel
def advance(end: Record, new: bool, fixes: Array, now_s: float, known: Knowledge) -> None:
    """Carry both beliefs forward to now."""
    bearing_rad, distance_m, up_m, heading_rad = locate_partner(
        end.tracks, new, fixes, now_s, known.locator
    )
    direct, other = end.beliefs[DIRECT], end.beliefs[OTHER]
    if new:
        _begin(end, now_s)
    step_s, end.time_s = now_s - end.time_s, now_s
    end.distance_m = max(distance_m, 1.0) if distance_m >= 0 else math.nan
    turned_rad = wrapped(bearing_rad - end.bearing_rad)
    heard = now_s < end.heard_s + _RECENT_S
    _follow_turn(end, turned_rad, step_s, heard)
    direct.reference_rad = bearing_rad - heading_rad if known.uses_positions else math.nan
    other.reference_rad = 0.0 if math.isnan(heading_rad) else -heading_rad

    lateral_rad2 = min(known.position_m2 / end.distance_m**2, 1.0)
    end.blind_rad2 = known.heading_rad2 + lateral_rad2 + _MODEL_ERROR_RAD**2
    faded = min(step_s / known.lasting_s, 0.5)
    end.elevation_rad = end.lift_reach_rad = 0.0
    if abs(up_m) > 0 and distance_m >= 0:
        end.elevation_rad = math.atan(up_m / end.distance_m)
        slope = abs(up_m) / (up_m**2 + distance_m**2)  # of the elevation, by the distance
        end.lift_reach_rad = 3 * slope * math.sqrt(known.position_m2)
    if end.shortfall_db > _SCATTERED_DB:
        end.lift_reach_rad += LIFT_RAD
    end.lift_rad[DIRECT] = min(max(end.lift_rad[DIRECT], -end.lift_reach_rad), end.lift_reach_rad)
    if math.isnan(direct.reference_rad):
        direct.offset_rad, end.path = math.nan, OTHER
    elif math.isnan(direct.offset_rad):
        restart(direct, 0.0, end.blind_rad2, SLOW_RADPS)
        if math.isnan(other.offset_rad):
            end.path = DIRECT
    else:
        # As the bearing turns, the error along the line of sight comes into view.
        wander_rad2 = 2 * faded * (end.blind_rad2 - direct.variance_rad2)
        direct.offset_rad *= 1 - faded
        if end.shortfall_db > OBSTRUCTED_DB and heard:
            wander_rad2 += step_s * (_OBSTRUCTED_WIDTHS * end.width_rad) ** 2
        predict(direct, step_s, wander_rad2 + abs(turned_rad) * lateral_rad2 / 4, SLOW_RADPS)
    end.bearing_rad = bearing_rad
    if not math.isnan(other.offset_rad):
        wander_rad2 = 2 * faded * known.heading_rad2 + step_s * (_OTHER_RADPS / 10) ** 2
        predict(other, step_s, wander_rad2, _other_radps(end))


@kernel
def _begin(end: Record, now_s: float) -> None:
    """Forget the link that had this row before."""
    end.path, end.time_s, end.rivals[:], end.candidate, end.rank = DIRECT, now_s, -1, -1, 0
    end.beliefs[DIRECT].offset_rad = end.beliefs[OTHER].offset_rad = math.nan
    end.bearing_rad = end.shortfall_db = end.quality_db = math.nan
    end.lift_rad[:], end.turn_radps, end.regret_db, end.misses = 0.0, 0.0, 0.0, 0
    end.scan_s = end.heard_s = -math.inf
    end.searched = end.searching = False


@kernel
def _follow_turn(end: Record, turned_rad: float, step_s: float, heard: bool) -> None:
    """The bearing jumps when other antennas become the nearest. The path in use does not."""
    direct, surprise_rad = end.beliefs[DIRECT], turned_rad - step_s * end.turn_radps
    if abs(surprise_rad) <= _JUMP_RAD:
        end.turn_radps += surprise_rad / _TURN_LAG_S
    elif heard and end.path == DIRECT and not math.isnan(surprise_rad + direct.offset_rad):
        take_other(end, azimuth_of(direct), elevation_of(end, DIRECT), direct.variance_rad2)
        end.beliefs[OTHER].rate_radps, direct.offset_rad = end.turn_radps, math.nan


@kernel
def _other_radps(end: Record) -> float:
    return _OTHER_RADPS + _OTHER_TURN_SHARE * abs(end.turn_radps)


@kernel
def elevation_of(end: Record, path: int) -> float:
    return end.lift_rad[path] + (end.elevation_rad if path == DIRECT else 0.0)


@kernel
def layer_for(end: Record, path: int, codebook: int, patterns: Patterns) -> int:
    return layer_of(patterns, codebook, elevation_of(end, path))


@kernel
def elevation_is_unsure(end: Record, codebook: int, patterns: Patterns) -> bool:
    own = patterns.layers[codebook]
    return own.count > 1 and (end.path == OTHER or end.lift_reach_rad > own.step_rad / 2)


@kernel
def take_other(end: Record, azimuth_rad: float, elevation_rad: float, variance_rad2: float) -> None:
    other, end.path, end.lift_rad[OTHER] = end.beliefs[OTHER], OTHER, elevation_rad
    restart(other, azimuth_rad - other.reference_rad, variance_rad2, _other_radps(end))
