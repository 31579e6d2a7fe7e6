"""The frame of an array on a moving car. The data have no headings, so its track gives them.

Samples are in order, drive by drive. Tracks are (sample, 2) metres, and NaN without a fix.
"""

from itertools import pairwise

import numpy as np

from netsim.core.compiled import Array
from netsim.mobility.headings import held

_FIXED_WITHIN_M = 10.0  # a receiver on a mast wanders less
_LEAST_CHORD_M = 2.0
_CHORD_PER_JITTER = 4
_MOST_SAMPLES = 15  # before and after; a car that needs more for a chord is standing
_JOINED_M = 5.0  # between the end of a drive and the start of one that continues it


def is_moving(drive: Array, track_m: Array, on_car: bool) -> bool:
    """Whether the array travels within a drive. A mast may stand elsewhere for each."""
    for fixes_m in filter(len, _fixes(drive, track_m)[1]):
        # Without the outer tenths, where any wild fixes are.
        low_m, high_m = np.quantile([fixes_m.real, fixes_m.imag], [0.1, 0.9], axis=1)
        if np.hypot(*(high_m - low_m)) > (_LEAST_CHORD_M if on_car else _FIXED_WITHIN_M):
            return True
    return False


def from_car(drive: Array, track_m: Array, position_m: Array) -> Array:
    """Positions forwards and leftwards of the car; NaN where its heading cannot be known."""
    known, drives = _fixes(drive, track_m)
    forwards = np.concatenate([_directions(it) for it in drives])
    # A standing car keeps its heading, even where one recording was cut into several drives.
    starts = np.cumsum([len(it) for it in drives])[:-1]
    apart = [abs(after[0] - before[-1]) > _JOINED_M for before, after in pairwise(drives)]
    for part in np.split(forwards, starts[np.array(apart, bool)]):
        if not np.isnan(part).all():
            part[:] = held(part)
    turned_m = ((position_m - track_m)[known] @ [1, 1j]) * forwards.conj()
    result_m = np.full_like(position_m, np.nan)
    result_m[known] = np.column_stack([turned_m.real, turned_m.imag])
    return result_m


def _fixes(drive: Array, track_m: Array) -> tuple[Array, list[Array]]:
    """Which samples have a fix, and each drive's fixes as complex numbers."""
    known = np.isfinite(track_m.sum(axis=1))
    return known, np.split(track_m[known] @ [1, 1j], np.flatnonzero(np.diff(drive[known])) + 1)


def _directions(track_m: Array) -> Array:
    """Unit vectors along the shortest chord around each fix that jitter cannot explain; or NaN."""
    jitter_m = np.median(abs(np.diff(track_m, 2))) if len(track_m) > 2 else 0
    least_m = max(_LEAST_CHORD_M, _CHORD_PER_JITTER * jitter_m)
    here, reach = np.arange(len(track_m)), np.arange(1, _MOST_SAMPLES + 1)[:, None]
    chords_m = track_m.take(here + reach, mode="clip") - track_m.take(here - reach, mode="clip")
    long = abs(chords_m) >= least_m
    direction = np.exp(1j * np.angle(chords_m[long.argmax(axis=0), here]))
    return np.where(long.any(axis=0), direction, np.nan)
