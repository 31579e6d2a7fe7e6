"""What each link end does with its beliefs: which beam it uses, and what it probes."""

import math
from typing import NamedTuple

from netsim.controllers.builtin.fusion.belief import azimuth_of
from netsim.controllers.builtin.fusion.ends import (
    DIRECT,
    OTHER,
    Knowledge,
    advance,
    elevation_is_unsure,
    layer_for,
)
from netsim.controllers.builtin.fusion.evidence import absorb
from netsim.controllers.builtin.fusion.patterns import Patterns, place_of, spread_of
from netsim.controllers.builtin.fusion.probes import (
    FRAME_BEAMS,
    NARROW_LOOK,
    WIDE_LOOK,
    WIDEST_LOOK,
    add_probe,
    list_look,
    list_search,
    list_within,
)
from netsim.controllers.observation import LEAD
from netsim.core.compiled import Array, Record, kernel, pinned
from netsim.core.timebase import FRAME_S

NOTHING, TRACK, ACQUIRE, COMPARE, SCAN, SEARCH, LISTED_SEARCH, WIDE_SEARCH = range(-1, 7)
_WEAK_DB = 16  # below this SINR a dB is worth more, so it probes after these shares of the wait
_WEAK_PROBE_SHARE, _WEAK_LOOK_SHARE, _WEAK_SCAN_SHARE = 0.4, 0.2, 0.25
_FAINT_DB = 3  # below this SINR a wider beam would lose the link
_CELL_SCAN_FRAMES = 4  # for which a scan on a cell's SSBs holds up tracking
_REPORTED_BEAMS = 4
_ACCESS_S = 0.03  # that random access may take
_CAPPED_WEIGHT = 0.1  # of a loss, where the SINR is at its cap
_DROP_DB = 3
_UNSURE_ELEVATION_DB = 0.1  # the loss to expect from it
_COMPARE_FRAMES = 5  # on another path, it tries the direct one once in so many


class Tuning(NamedTuple):
    probe_cost_db: float
    look_period_s: float
    scan_shortfall_db: float
    scan_period_s: float
    capped_db: float
    widens: bool
    other_paths: bool
    cells: bool


@pinned
@kernel
def decide_rows(
    out: tuple[Array, Array, Array, Array],
    ends: Array,
    status: Array,
    fixes: Array,
    rsrp_dbm: Array,
    now_s: float,
    known: Knowledge,
    tuning: Tuning,
    patterns: Patterns,
) -> int:
    """Fill each row's beam, request and probes; the last of `out` is scratch.

    Returns a bit for each request that some row makes.
    """
    beam, asks, probes, scratch = out
    asked = 0
    for index in range(len(status)):
        seen = status[index]
        end, listed = ends[seen.row], probes[index]
        advance(end, seen.new, fixes[index], now_s, known)
        if seen.finished or seen.busy:
            absorb(end, seen, rsrp_dbm[index], scratch, known, patterns)
        if not seen.busy:
            end.rivals[:], end.searching = -1, False

        listed[:] = -1
        if seen.tracking:
            asks[index] = _track(end, seen, listed, tuning, patterns, known.swept[seen.codebook])
        else:
            asks[index] = _align(end, seen, listed, tuning, patterns)
        if asks[index] != NOTHING:
            end.searching = asks[index] >= SEARCH
        beam[index] = _beam(end, end.path, seen.codebook, tuning, patterns)
        if tuning.cells and end.searched and not (seen.tracking or end.searching):
            beam[index] = -1  # access goes on the beams that were measured
        asked |= 1 << (asks[index] + 1)
    return asked >> 1


@kernel
def _beam(end: Record, path: int, codebook: int, tuning: Tuning, patterns: Patterns) -> int:
    belief, layer = end.beliefs[path], layer_for(end, path, codebook, patterns)
    azimuth_rad = azimuth_of(belief)
    if math.isnan(azimuth_rad):
        return -1
    widens = tuning.widens and not end.quality_db < _FAINT_DB
    spread = spread_of(patterns, belief.variance_rad2) if widens else 0
    beam = patterns.best[layer, spread, place_of(patterns, azimuth_rad)]
    return patterns.twins[codebook, end.rank, beam] + 0


@kernel
def _align(end: Record, seen: Record, listed: Array, tuning: Tuning, patterns: Patterns) -> int:
    """Probe round the path, and sweep, by turns. During a sweep, wait on the direct path."""
    end.quality_db, end.candidate = math.nan, -1
    if seen.new or (seen.failed and not end.searching):
        end.searches = False
    elif seen.busy:
        return NOTHING
    if end.searches and tuning.cells and end.time_s < end.heard_s + _ACCESS_S:
        return NOTHING  # random access needs the beams that were heard
    if end.searches or math.isnan(azimuth_of(end.beliefs[end.path])):
        end.searches, end.searched, end.misses = False, True, end.misses + 1
        if math.isnan(azimuth_of(end.beliefs[DIRECT])):
            return WIDE_SEARCH if end.misses % 2 and not tuning.cells else SEARCH
        end.path = DIRECT
        listed_some = not tuning.cells and list_search(end, seen.codebook, listed, patterns)
        return LISTED_SEARCH if listed_some else SEARCH
    end.searches, end.rivals[:] = tuning.other_paths or end.path == OTHER, -1
    list_look(end, seen.codebook, listed, patterns, WIDEST_LOOK if end.searched else WIDE_LOOK)
    return ACQUIRE


@kernel
def _track(
    end: Record, seen: Record, listed: Array, tuning: Tuning, patterns: Patterns, swept: Array
) -> int:
    belief, codebook, now_s = end.beliefs[end.path], seen.codebook, end.time_s
    azimuth_rad = azimuth_of(belief)
    if math.isnan(azimuth_rad):
        return NOTHING
    sinr_db = seen.partner_sinr_db if seen.partner_sinr_db < seen.sinr_db else seen.sinr_db
    dropped = sinr_db < end.quality_db - _DROP_DB
    if dropped or math.isnan(end.quality_db):
        end.quality_db = sinr_db
    elif not math.isnan(sinr_db):
        end.quality_db += (sinr_db - end.quality_db) / 5
    capped = end.quality_db > tuning.capped_db

    spread, place = spread_of(patterns, belief.variance_rad2), place_of(patterns, azimuth_rad)
    loss_db = patterns.loss_db[layer_for(end, end.path, codebook, patterns), spread, place]
    loss_db += _UNSURE_ELEVATION_DB * elevation_is_unsure(end, codebook, patterns)
    end.regret_db += loss_db * (_CAPPED_WEIGHT if capped else 1)
    if dropped:
        end.looked_s = -math.inf
    # A link that is back drops its sweep; one on CSI-RS is short, and runs on unless it is strong.
    if seen.busy and not (end.searching and (seen.sweeping or end.quality_db > _WEAK_DB)):
        return NOTHING
    if end.searched:
        end.misses = 0
        end.searched, end.scan_s, end.looked_s = False, now_s, -math.inf

    if end.candidate >= 0 and not seen.busy:
        room = min(_REPORTED_BEAMS if tuning.cells else FRAME_BEAMS, len(listed))
        list_within(listed[: room - 1], patterns, codebook, end.candidate)
        add_probe(listed, _beam(end, end.path, codebook, tuning, patterns))
        end.candidate = -1
        # A user who moved before the gNB had its say would cut off the beam indication.
        return LISTED_SEARCH if tuning.cells else COMPARE

    # Both ends know the frame's number, so they keep these frames free without a word.
    if (round(now_s / FRAME_S) + seen.link) % _COMPARE_FRAMES == 0 and not seen.busy:
        if end.path == DIRECT or len(listed) < 2 or math.isnan(azimuth_of(end.beliefs[DIRECT])):
            return NOTHING
        for path in (DIRECT, OTHER):
            end.rivals[path] = listed[path] = _beam(end, path, codebook, tuning, patterns)
        return COMPARE

    weak = end.quality_db <= _WEAK_DB
    scans = end.shortfall_db > tuning.scan_shortfall_db and tuning.other_paths and not capped
    if scans and seen.role == LEAD and not seen.busy:  # the lead, since its request prevails
        frames = _CELL_SCAN_FRAMES if tuning.cells else _frames_of_sweep(swept)
        if now_s - end.scan_s > tuning.scan_period_s * frames * (_WEAK_SCAN_SHARE if weak else 1):
            end.scan_s = now_s
            return SCAN
    period_s = tuning.look_period_s * (_WEAK_LOOK_SHARE if weak else 4 if capped else 1)
    if now_s - end.looked_s > period_s:
        list_look(end, codebook, listed, patterns, WIDEST_LOOK if weak else WIDE_LOOK)
        return TRACK
    if end.regret_db > tuning.probe_cost_db * (_WEAK_PROBE_SHARE if weak else 1):
        list_look(end, codebook, listed, patterns, NARROW_LOOK)
        return TRACK
    return NOTHING


@kernel
def _frames_of_sweep(swept: Array) -> float:
    """If the partner sweeps as many beams."""
    count = 0
    for beam in swept:
        count += beam >= 0
    return max((count / FRAME_BEAMS) ** 2, 1.0)
