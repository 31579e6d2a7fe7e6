"""Follows paths through snapshots at any times, and gives them at a chunk's knots."""

from typing import NamedTuple

import numpy as np

from netsim.channel.imported.matching import Steps, match
from netsim.channel.path_loss import LIGHT_MPS
from netsim.channel.provider import DIRECT, PATH, Paths
from netsim.core.compiled import Array
from netsim.core.timebase import CHUNK_FRAMES, FRAME_S

INSTANT_US = 5  # a snapshot this near a knot is at it, and two this near each other are a jump
_SHORTEST_STEP_S = 1e-4
_DRIFT_S = 0.1
_HOLE = 1.6  # times a series' usual step
_SPAN_US = 2**40  # a key holds a series and a time


class Snapshots(NamedTuple):
    """A series is one pair's snapshots. They are sorted by series, and then by time."""

    series: Array  # (snapshot,)
    time_s: Array  # (snapshot,)
    places_m: Array  # (snapshot, end, 3). Only their changes count.
    snapshot: Array  # (row,), rising. A snapshot may have no rows.
    samples: Array  # (row,) of PATH, with amplitudes above 0
    kinds: Array  # (row,)
    ids: Array | None = None  # (row,): the same for a path in a series' next snapshot
    doppler_hz: Array | None = None  # (row,)
    delay_rate: Array | None = None  # (row,), in seconds a second
    turns: Array | None = None  # (row,): the phase, not wrapped
    passed: Array | None = None  # (snapshot,)
    blocked_frames: Array | None = None  # (snapshot,): a bit for each frame from it on
    delay_error: float = 0.0  # as a share of a delay, where they were rounded


class Moments(NamedTuple):
    """Where times fall among the snapshots. Each is (pair, knot)."""

    before: Array  # the snapshot before, or else the nearest
    after: Array  # the next one, or the same where none follows without a hole
    share: Array  # of the way from one to the other
    time_s: Array
    outside_s: Array  # how far the time is past an end of the series, or into a hole

    def blend(self, values: Array) -> Array:
        """Interpolate what each snapshot has."""
        share = self.share.reshape(self.share.shape + (1,) * (values.ndim - 1))
        return (1 - share) * values[self.before] + share * values[self.after]


class FollowedPaths:
    """A path's rows lie together here, in the order of time, and its phase is unwrapped."""

    def __init__(self, snapshots: Snapshots, wavelength_m: float) -> None:
        snapshot, samples, kinds = snapshots.snapshot, snapshots.samples, snapshots.kinds
        self._series, self.time_s = snapshots.series, snapshots.time_s
        self._keys = _keys(self._series, self.time_s)
        self._offsets = snapshot.searchsorted(np.arange(len(self.time_s) + 1))
        steps = _steps(snapshots)
        self._joined = steps.joined
        has_direct = np.bincount(snapshot[kinds == DIRECT], minlength=len(self.time_s)) > 0
        self._passed = has_direct * 1.0 if snapshots.passed is None else snapshots.passed
        self._blocked_frames = snapshots.blocked_frames

        ids = (
            match(self._offsets, samples, kinds, steps) if snapshots.ids is None else snapshots.ids
        )
        order = np.lexsort((snapshot, ids, self._series[snapshot]))
        snapshot, ids, kinds = snapshot[order], ids[order], kinds[order]
        goes_on = (np.diff(snapshot) == 1) & (np.diff(ids) == 0) & (np.diff(kinds) == 0)
        starts = np.append(True, ~(goes_on & steps.joined[snapshot[:-1]]))[: len(order)]
        self._first_row = np.flatnonzero(starts)
        self._first, self._last = snapshot[starts], snapshot[np.roll(starts, -1)]
        self._kinds = kinds[starts]
        self._path_of = np.empty(len(order), int)  # for the rows in their given order
        self._path_of[order] = starts.cumsum() - 1

        self._samples = samples = samples[order]
        if snapshots.doppler_hz is None:
            velocity_mps = _velocities_mps(steps)[snapshot]
            self._doppler_hz = np.einsum("rea,rea->r", samples["direction"], velocity_mps)
            self._doppler_hz /= wavelength_m
        else:
            self._doppler_hz = snapshots.doppler_hz[order]
        if snapshots.delay_rate is None:
            self._delay_rate = -self._doppler_hz * wavelength_m / LIGHT_MPS
        else:
            self._delay_rate = snapshots.delay_rate[order]
        expected = self._expected_turns(snapshots, order, steps, wavelength_m)
        wraps = np.zeros(len(order))
        wraps[1:] = np.round(expected - np.diff(samples["turns"])) * ~starts[1:]
        wraps = wraps.cumsum()
        samples["turns"] += wraps - wraps[starts][starts.cumsum() - 1]
        # The Doppler shift's change from each row to the next, in turns for each step.
        if snapshots.doppler_hz is None:
            turned = np.diff(samples["direction"], axis=0, append=samples["direction"][-1:])
            self._bends = np.einsum("rea,rea->r", turned, steps.moved_m[snapshot]) / wavelength_m
        else:
            self._bends = np.diff(self._doppler_hz, append=0) * steps.span_s[snapshot]

    def _expected_turns(
        self, snapshots: Snapshots, order: Array, steps: Steps, wavelength_m: float
    ) -> Array:
        """From each row to the next. Wrapped phases say nothing of the whole turns between them."""
        if snapshots.turns is not None:
            return np.diff(snapshots.turns[order])
        samples, step = self._samples, snapshots.snapshot[order[:-1]]
        shorter_m = -np.diff(samples["delay_s"].astype(float)) * LIGHT_MPS
        mean_direction = (samples["direction"][:-1] + samples["direction"][1:]) / 2
        by_movement_m = np.einsum("rea,rea->r", mean_direction, steps.moved_m[step])
        silent = steps.relative[step] | (shorter_m == 0)
        doubt_m = np.where(
            silent, np.inf, snapshots.delay_error * LIGHT_MPS * samples["delay_s"][1:]
        )
        turns = by_movement_m.clip(shorter_m - doubt_m, shorter_m + doubt_m) / wavelength_m
        if snapshots.doppler_hz is None:
            return turns
        bounds = np.array([self._doppler_hz[:-1], self._doppler_hz[1:]]) * steps.span_s[step]
        return np.where(silent, bounds.mean(axis=0), turns.clip(bounds.min(0), bounds.max(0)))

    def locate(self, series: Array, first_frame: int, knots: Array) -> Moments:
        """Where the channel jumps at a chunk's edge, the chunk takes its own side of the jump."""
        keys, series = self._keys, series[:, None]
        time_s = np.broadcast_to((first_frame + knots) * FRAME_S, (len(series), len(knots)))
        wanted = _keys(series, time_s)
        later = keys.searchsorted(wanted)
        sides = np.array([later, later - 1]).clip(0, len(keys) - 1)
        sides = np.where(knots == CHUNK_FRAMES, sides[::-1], sides)
        near = abs(keys[sides] - wanted) <= INSTANT_US
        at_one = near.any(axis=0)

        before, after = (later - 1).clip(0), later.clip(max=len(keys) - 1)
        before = np.where(self._series[before] == series, before, after)
        after = np.where(self._series[after] == series, after, before)
        between = self._joined[before] & (before != after) & ~at_one
        nearest = np.where(wanted - keys[before] <= keys[after] - wanted, before, after)
        nearest = np.where(at_one, np.where(near[0], *sides), nearest)
        before, after = np.where(between, before, nearest), np.where(between, after, nearest)
        time_s = np.where(at_one, self.time_s[before], time_s)
        since_s = time_s - self.time_s[before]
        span_s = np.where(between, self.time_s[after] - self.time_s[before], np.inf)
        return Moments(before, after, since_s / span_s, time_s, abs(since_s) * ~between)

    def paths(self, at: Moments) -> Paths:
        """A path that only one of two snapshots has fades between them, evenly in power."""
        pairs, count = len(at.share), max(len(self._first), 1)
        used = np.unique(np.arange(pairs)[:, None] * len(self.time_s) + np.hstack(at[:2]))
        pair, snapshot = np.divmod(used, len(self.time_s))
        sizes = self._offsets[snapshot + 1] - self._offsets[snapshot]
        rows = np.arange(sizes.sum()) + (self._offsets[snapshot + 1] - sizes.cumsum()).repeat(sizes)
        pair, path = np.divmod(np.unique(pair.repeat(sizes) * count + self._path_of[rows]), count)

        first, last, share = self._first[path, None], self._last[path, None], at.share[pair]
        wanted = np.array([at.before[pair], at.after[pair]])
        held = wanted.clip(first, last)
        rows = self._first_row[path, None] + held - first
        old, new = self._samples[rows]
        there = (1 - share) * (held[0] == wanted[0]) + share * (held[1] == wanted[1])
        alone_s = (at.time_s[pair] - self.time_s[held[0]]) * (held[0] == held[1])

        samples = np.empty(share.shape, PATH)
        for name in ("turns", "amplitude", "delay_s"):
            samples[name] = old[name] + share * (new[name] - old[name])
        samples["amplitude"] *= np.sqrt(there)
        samples["turns"] += alone_s * self._doppler_hz[rows[0]]
        # Past its first or last snapshot a path goes on growing, but not without end.
        longer_s = alone_s.clip(-_DRIFT_S, _DRIFT_S) * self._delay_rate[rows[0]]
        samples["delay_s"] = (samples["delay_s"] + longer_s).clip(0)
        samples["turns"] -= self._bends[rows[0]] / 2 * share * (1 - share) * (held[0] != held[1])
        samples["direction"] = _direction_between(old, new, share)
        clear = np.ones((pairs, CHUNK_FRAMES), bool)
        if self._blocked_frames is not None:
            knot, later = np.divmod(np.arange(CHUNK_FRAMES), CHUNK_FRAMES // (share.shape[1] - 1))
            clear[:] = self._blocked_frames[at.before[:, knot]] >> later & 1 == 0
        offsets = pair.searchsorted(np.arange(pairs + 1))
        return Paths(offsets, samples, self._kinds[path], at.blend(self._passed), clear)


def _direction_between(old: Array, new: Array, share: Array) -> Array:
    """Towards the other end's image, which moves in a straight line while the ends do."""
    weights = np.array([(1 - share) * (old["delay_s"] + 1e-12), share * (new["delay_s"] + 1e-12)])
    towards = np.einsum("spk,spkea->pkea", weights, [old["direction"], new["direction"]])
    length = np.linalg.norm(towards, axis=-1, keepdims=True)
    usable = (length > 0) & (share > 0)[..., None, None]
    return np.divide(towards, length, out=old["direction"].astype(float), where=usable)


def _keys(series: Array, time_s: Array) -> Array:
    time_us = np.round(time_s * 1e6).clip(-_SPAN_US // 4, _SPAN_US // 4).astype(int)
    return series * _SPAN_US + time_us


def _steps(snapshots: Snapshots) -> Steps:
    series, places_m = snapshots.series, snapshots.places_m
    span_s = np.diff(snapshots.time_s, append=snapshots.time_s[-1])
    joined = (np.diff(series, append=-1) == 0) & (span_s > INSTANT_US * 1e-6)
    # A series' usual step is its median one.
    counted = np.flatnonzero(joined & (span_s >= _SHORTEST_STEP_S))
    counted = counted[np.lexsort((span_s[counted], series[counted]))]
    which, first, count = np.unique(series[counted], return_index=True, return_counts=True)
    usual_s = np.full(series[-1] + 1, np.inf)
    usual_s[which] = span_s[counted[first + count // 2]]
    joined &= span_s <= _HOLE * usual_s[series]

    undelayed = snapshots.snapshot[snapshots.samples["delay_s"] == 0]
    relative = np.bincount(undelayed, minlength=len(series)) > 0
    return Steps(joined, span_s, np.diff(places_m, axis=0, append=places_m[-1:]), relative)


def _velocities_mps(steps: Steps) -> Array:
    """(snapshot, end, 3): over the next step, or else the one before, or else 0."""
    onwards = steps.moved_m / np.where(steps.joined, steps.span_s, np.inf)[:, None, None]
    return np.where(steps.joined[:, None, None], onwards, np.roll(onwards, 1, axis=0))


def through_knots(
    snapshots: Snapshots, wavelength_m: float, first_frame: int, knots: Array
) -> Paths:
    """Where each pair is a series, with a snapshot at each knot."""
    followed = FollowedPaths(snapshots, wavelength_m)
    return followed.paths(followed.locate(snapshots.series[:: len(knots)], first_frame, knots))
