"""What each link end is told of its own and its partner's motion, frame by frame."""

import math
from typing import NamedTuple

import numpy as np

from netsim.channel.scene import Scene
from netsim.core.compiled import Array, Record, kernel, pinned
from netsim.core.motion import ECHO, FIX, OWN, PARTNER, SENSED, SOURCES
from netsim.core.streams import Stream, normals, stream_key, subkey, uniform
from netsim.core.timebase import CHUNK_FRAMES, FRAME_S, FRAME_SLOTS
from netsim.scenario.sensing import Sensing
from netsim.world.links import live_knots

REMEMBERED_BEACONS = 16

# A track's errors, in units of their standard deviations.
_ERRORS = np.dtype([("x", "f8"), ("y", "f8"), ("heading", "f8"), ("started", "?")], align=True)


class _Model(NamedTuple):
    key: int
    position_error_m: float
    heading_error_rad: float
    kept: float  # the correlation of errors from one frame to the next
    sensed_error_m: float
    beacon_key: int
    period_frames: int
    delay_frames: int
    loss_probability: float


def _unknown(*shape: int) -> Array:
    return np.full((*shape, FIX.itemsize // 8), np.nan).view(FIX)[..., 0]


class SensingModel:
    def __init__(self, sensing: Sensing, seed: int, mounts_m: Array, links: int) -> None:
        """`mounts_m` is as in Nodes."""
        self._source, self._mounts_m, tracks = sensing.source, mounts_m, len(mounts_m)
        correlation_s = sensing.error_correlation_s
        self._model = model = _Model(
            stream_key(seed, Stream.SENSORS),
            sensing.position_error_m,
            math.radians(sensing.heading_error_deg),
            math.exp(-FRAME_S / correlation_s) if correlation_s else 0.0,
            sensing.sensed_error_m,
            stream_key(seed, Stream.BEACONS),
            sensing.beacon_period_ms // FRAME_SLOTS,
            math.ceil(sensing.beacon_delay_ms / FRAME_SLOTS),
            sensing.beacon_loss_probability,
        )
        self._errors = np.zeros(tracks, _ERRORS)
        pending = (model.delay_frames + CHUNK_FRAMES) // model.period_frames + 2
        self._beacons = _unknown(tracks, REMEMBERED_BEACONS + pending)  # rings, by beacon number
        self._shared = _unknown(links, 2, SOURCES)

    def advance(self, scene: Scene, pairs: Array, uplink_ok: Array, first_frame: int) -> Array:
        """A (frame, row, source) array of FIX."""
        model = self._model
        fixes = _unknown(CHUNK_FRAMES, 2 * len(pairs), SOURCES)
        if self._source == "none":
            return fixes
        own = _unknown(len(scene.tracks), CHUNK_FRAMES)
        _navigate(own, model, (self._errors, self._mounts_m), self._beacons, scene, first_frame)
        if self._source == "beacon":
            on_map = bool((scene.poses[0]["site"] >= 0).any())
            _listen(fixes, model, (own, self._beacons), pairs, first_frame, on_map)
        else:
            _sense(fixes, model, own, self._shared, scene.poses, pairs, uplink_ok, first_frame)
        return fixes


@kernel
def _beacon_clock(model: _Model, track: int, frame: int) -> int:
    """Frames on a track's own beacon clock, which sends at each multiple of the period."""
    return frame + int(uniform(subkey(model.beacon_key, track), -1) * model.period_frames)


@pinned
@kernel
def _navigate(
    own: Array,
    model: _Model,
    tracks: tuple[Array, Array],
    beacons: Array,
    scene: Scene,
    first_frame: int,
) -> None:
    """Each vehicle's own fix, with Gauss-Markov errors, and the beacons that carry it."""
    (errors, mounts_m), ring = tracks, beacons.shape[1]
    for vehicle in range(len(scene.tracks)):
        track = scene.tracks[vehicle]
        error, key = errors[track], subkey(model.key, track)
        first_clock = _beacon_clock(model, track, first_frame)
        for knot in range(CHUNK_FRAMES):
            pose, fix, frame = scene.poses[knot, vehicle], own[vehicle, knot], first_frame + knot
            if not pose.on_road:
                continue
            kept = model.kept if error.started else 0.0
            fresh = math.sqrt(1 - kept * kept)
            x, y = normals(key, 2 * frame)
            error.x, error.y = kept * error.x + fresh * x, kept * error.y + fresh * y
            error.heading = kept * error.heading + fresh * normals(key, 2 * frame + 1)[0]
            if pose.site >= 0:  # surveyed
                error.x = error.y = error.heading = 0.0
            fix.position_m[0] = pose.x_m + model.position_error_m * error.x
            fix.position_m[1] = pose.y_m + model.position_error_m * error.y
            heading_rad = pose.heading_rad + model.heading_error_rad * error.heading
            fix.heading_rad = heading_rad - math.tau * math.floor(heading_rad / math.tau + 0.5)
            fix.speed_mps, fix.time_s = pose.speed_mps, frame * FRAME_S
            fix.antenna_height_m, fix.antenna_offset_m = mounts_m[track, 0], mounts_m[track, 1]

            number, since = divmod(first_clock + knot, model.period_frames)
            if not error.started:
                # It was sending before it appeared, as if it had come straight on.
                for back in range(ring):
                    ago_s = (since + back * model.period_frames) * FRAME_S
                    beacons[track, (number - back) % ring] = fix
                    beacon = beacons[track, (number - back) % ring]
                    beacon.position_m[0] -= pose.speed_mps * pose.cos * ago_s
                    beacon.position_m[1] -= pose.speed_mps * pose.sin * ago_s
                    beacon.time_s -= ago_s
            elif since == 0:
                beacons[track, number % ring] = fix
            error.started = True


@pinned
@kernel
def _listen(
    fixes: Array,
    model: _Model,
    sent: tuple[Array, Array],
    pairs: Array,
    first_frame: int,
    on_map: bool,
) -> None:
    """Give each end its own fix, and the last of its partner's beacons that it has heard."""
    own, beacons = sent
    for row in range(2 * len(pairs)):
        pair, role = pairs[row // 2], row % 2
        if pair.link < 0:
            continue
        sender = pair.track[1 - role]
        key = subkey(subkey(model.beacon_key, sender), pair.track[role])
        first_clock = _beacon_clock(model, sender, first_frame - model.delay_frames)
        for knot in range(*live_knots(pair, first_frame)):
            fixes[knot, row, OWN] = own[pair.body[role], knot]
            if on_map and role == 1:  # sites are on the map
                fixes[knot, row, PARTNER] = own[pair.body[0], knot]
                continue
            newest = (first_clock + knot) // model.period_frames
            for number in range(newest, newest - REMEMBERED_BEACONS, -1):
                if uniform(key, number) > model.loss_probability:
                    fixes[knot, row, PARTNER] = beacons[sender, number % beacons.shape[1]]
                    break


@kernel
def _sense(
    fixes: Array,
    model: _Model,
    own: Array,
    shared: Array,
    poses: Array,
    pairs: Array,
    uplink_ok: Array,
    first_frame: int,
) -> None:
    """The V2V paper's eqs. 12 to 14: each end senses the other, and they share what they know."""
    for index in range(len(pairs)):
        pair, latest = pairs[index], shared[index]
        if pair.link < 0:
            continue
        key = subkey(subkey(model.key, -1), pair.link)
        for knot in range(*live_knots(pair, first_frame)):
            frame = first_frame + knot
            for role in range(2):
                latest[role, OWN] = own[pair.body[role], knot]
                target, sensed = poses[knot, pair.body[1 - role]], latest[role, SENSED]
                x, y = normals(key, 4 * frame + role)
                sensed.position_m[0] = target.x_m + model.sensed_error_m * x
                sensed.position_m[1] = target.y_m + model.sensed_error_m * y
                speed = normals(key, 4 * frame + 2 + role)[0]
                sensed.speed_mps = target.speed_mps + model.sensed_error_m * speed
                sensed.time_s, theirs = frame * FRAME_S, own[pair.body[1 - role], knot]
                sensed.antenna_height_m = theirs.antenna_height_m
                sensed.antenna_offset_m = theirs.antenna_offset_m
            for role in range(2):
                if uplink_ok[index, knot]:
                    latest[role, PARTNER] = latest[1 - role, OWN]
                    latest[role, ECHO] = latest[1 - role, SENSED]
                elif frame == pair.start_slot // FRAME_SLOTS:
                    _forget(latest[role, PARTNER])
                    _forget(latest[role, ECHO])
                for source in range(SOURCES):
                    fixes[knot, 2 * index + role, source] = latest[role, source]


@kernel
def _forget(fix: Record) -> None:
    fix.position_m[:] = math.nan
    fix.heading_rad = fix.speed_mps = fix.time_s = math.nan
    fix.antenna_height_m = fix.antenna_offset_m = math.nan
