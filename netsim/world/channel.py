"""Each pair's own channel: its paths at every knot, and their phases in every slot."""

import cmath
import math
from typing import NamedTuple, Self

import numpy as np

from netsim.compiled import Array, Record, kernel
from netsim.radio.antenna import PATH, aim, amplitude_of
from netsim.radio.propagation import Budget, link_budget, open_amplitude
from netsim.scenario.settings import Scenario
from netsim.streams import Stream, normals, stream_key, subkey, uniform
from netsim.timebase import CHUNK_FRAMES, CHUNK_KNOTS, CHUNK_SLOTS, FRAME_SLOTS
from netsim.world.scatter import (
    SCATTER,
    Scattering,
    anchor,
    envelope,
    first_path,
    lead_m,
    next_path,
    path_count,
)
from netsim.world.scene import Scene, sight_line, transmission


class Medium(NamedTuple):
    """What wanted and interfering paths have in common."""

    budget: Budget
    rows: int
    isotropic: bool
    vehicles_block: bool

    @classmethod
    def of(cls, scenario: Scenario) -> Self:
        radio, channel = scenario.radio, scenario.channel
        isotropic, vehicles_block = radio.element == "isotropic", channel.blockage == "vehicles"
        return cls(link_budget(radio, channel), radio.rows, isotropic, vehicles_block)


class Channels(NamedTuple):
    """One chunk. Path 0 is the direct one. Only the frames that a pair lives in are filled."""

    counts: Array  # (seat,): paths
    paths: Array  # (seat, knot, path) of PATH
    phasors: Array  # (seat, path, slot), relative to the direct path
    clear: Array  # (seat, frame): false while two-state blockage removes the direct path
    passed: Array  # (seat, knot): the share of the direct path's amplitude that vehicles leave
    shadowing_db: Array  # (seat, knot)


class _Fading(NamedTuple):
    shadowing_key: int
    shadowing_db: float
    shadowing_distance_m: float
    blockage_key: int
    blocked_fraction: float
    unblock_probability: float  # per frame


_STATE = np.dtype([("shadowing_db", "f8"), ("blocked", "?")], align=True)


class ChannelModel:
    def __init__(self, scenario: Scenario, seed: int, seats: int) -> None:
        channel = scenario.channel
        self._medium = Medium.of(scenario)
        self._scattering = Scattering.of(channel, stream_key(seed, Stream.PATHS))
        self._fading = _Fading(
            stream_key(seed, Stream.SHADOWING),
            channel.shadowing_db,
            channel.shadowing_distance_m,
            stream_key(seed, Stream.BLOCKAGE),
            channel.blocked_fraction if channel.blockage == "two-state" else 0.0,
            FRAME_SLOTS / channel.blocked_mean_ms,
        )
        self._states = np.zeros(seats, _STATE)
        self._scatter = np.zeros((seats, channel.nlos_paths[1]), SCATTER)

    def advance(self, scene: Scene, pairs: Array, first_frame: int) -> Channels:
        seats, most = len(pairs), 1 + self._scatter.shape[1]
        channels = Channels(
            np.zeros(seats, int),
            np.zeros((seats, CHUNK_KNOTS, most), PATH),
            np.empty((seats, most, CHUNK_SLOTS), np.complex64),
            np.ones((seats, CHUNK_FRAMES), bool),
            np.ones((seats, CHUNK_KNOTS)),
            np.zeros((seats, CHUNK_KNOTS)),
        )
        _fade(channels, self._fading, self._states, scene.poses, pairs, first_frame)
        _trace(channels, self._medium, self._scattering, self._scatter, scene, pairs, first_frame)
        return channels


@kernel
def aim_path(
    path: Record,
    medium: Medium,
    a: Record,
    b: Record,
    azimuths_rad: tuple[float, float],
    elevations_rad: tuple[float, float],
) -> None:
    """Aim both ends of a PATH. Its azimuths are bearings, the second as if from `a` to `b`."""
    rows, isotropic = medium.rows, medium.isotropic
    aim(path.end[0], azimuths_rad[0] - a.heading_rad, elevations_rad[0], rows, isotropic)
    aim(path.end[1], azimuths_rad[1] + math.pi - b.heading_rad, elevations_rad[1], rows, isotropic)


@kernel
def live_knots(pair: Record, first_frame: int) -> tuple[int, int]:
    """The first and last knots that bound the frames in which a pair lives."""
    last = (pair.end_slot + FRAME_SLOTS - 1) // FRAME_SLOTS - first_frame
    return max(pair.start_slot // FRAME_SLOTS - first_frame, 0), min(last, CHUNK_FRAMES)


@kernel
def _fade(
    out: Channels, model: _Fading, states: Array, poses: Array, pairs: Array, first_frame: int
) -> None:
    """Shadowing (TR 37.885 6.2.2) and two-state blockage."""
    for seat in range(len(pairs)):
        pair, state = pairs[seat], states[seat]
        if pair.link < 0:
            continue
        shadowing_key = subkey(model.shadowing_key, pair.link)
        blockage_key = subkey(model.blockage_key, pair.link)
        first, last = live_knots(pair, first_frame)
        if pair.start_slot >= first_frame * FRAME_SLOTS:
            state.shadowing_db = model.shadowing_db * normals(shadowing_key, -1)[0]
            state.blocked = uniform(blockage_key, -1) < model.blocked_fraction
        out.shadowing_db[seat, first] = state.shadowing_db

        for frame in range(first, last):
            if model.shadowing_db > 0:
                a, b = poses[frame + 1, pair.vehicle[0]], poses[frame + 1, pair.vehicle[1]]
                moved_m = (a.speed_mps + b.speed_mps) / 2 * FRAME_SLOTS / 1000
                kept = math.exp(-moved_m / model.shadowing_distance_m)
                fresh_db = model.shadowing_db * normals(shadowing_key, first_frame + frame)[0]
                state.shadowing_db = kept * state.shadowing_db + math.sqrt(1 - kept**2) * fresh_db
                out.shadowing_db[seat, frame + 1] = state.shadowing_db

            out.clear[seat, frame] = not state.blocked
            if 0 < model.blocked_fraction < 1:
                odds = 1 if state.blocked else model.blocked_fraction / (1 - model.blocked_fraction)
                if uniform(blockage_key, first_frame + frame) < model.unblock_probability * odds:
                    state.blocked = not state.blocked


@kernel
def _trace(
    out: Channels,
    medium: Medium,
    model: Scattering,
    scatter: Array,
    scene: Scene,
    pairs: Array,
    first_frame: int,
) -> None:
    """Every path's amplitude and directions at the knots."""
    wavelength_m = medium.budget.wavelength_m
    for seat in range(len(pairs)):
        pair = pairs[seat]
        if pair.link < 0:
            continue
        one, other = pair.vehicle[0], pair.vehicle[1]
        first, last = live_knots(pair, first_frame)
        out.counts[seat] = 1 + path_count(model, pair.link)
        out.phasors[seat, 0, :] = 1
        before_m = 0.0

        for knot in range(first, last + 1):
            frame, a, b = first_frame + knot, scene.poses[knot, one], scene.poses[knot, other]
            sight = sight_line(a, b)
            distance_m, bearing_rad, up_rad = sight
            unblocked = open_amplitude(medium.budget, distance_m)
            unblocked *= amplitude_of(out.shadowing_db[seat, knot])
            if medium.vehicles_block:
                out.passed[seat, knot] = transmission(scene, knot, one, other, wavelength_m, 1e-15)
            direct = out.paths[seat, knot, 0]
            direct.amplitude = unblocked * out.passed[seat, knot]
            aim_path(direct, medium, a, b, (bearing_rad, bearing_rad), (up_rad, -up_rad))

            for index in range(1, out.counts[seat]):
                ray = scatter[seat, index - 1]
                if knot > first:
                    earlier = scene.poses[knot - 1]
                    from_m = lead_m(ray, earlier[one], earlier[other], before_m)
                    to_m = lead_m(ray, a, b, distance_m)
                    phasors = out.phasors[seat, index, (knot - 1) * FRAME_SLOTS :]
                    _spin(phasors, ray.phase_rad, from_m / wavelength_m, to_m / wavelength_m)
                if frame == pair.start_slot // FRAME_SLOTS:
                    first_path(ray, model, pair.link, index, frame)
                    anchor(ray, a, b, sight)
                elif frame == ray.death_frame:
                    next_path(ray, model)
                    anchor(ray, a, b, sight)

                path = out.paths[seat, knot, index]
                path.amplitude = unblocked * ray.amplitude * envelope(ray, frame)
                azimuths_rad = (bearing_rad + ray.azimuth_rad[0], bearing_rad + ray.azimuth_rad[1])
                elevations_rad = (ray.elevation_rad[0] + up_rad, ray.elevation_rad[1] - up_rad)
                aim_path(path, medium, a, b, azimuths_rad, elevations_rad)
            before_m = distance_m


@kernel
def _spin(phasors: Array, phase_rad: float, from_turns: float, to_turns: float) -> None:
    """A frame's phasors, as the phase moves evenly between its two knots."""
    start_rad = phase_rad + math.tau * (from_turns - math.floor(from_turns))
    phasor = cmath.exp(1j * start_rad)
    step = cmath.exp(1j * math.tau * (to_turns - from_turns) / FRAME_SLOTS)
    for slot in range(FRAME_SLOTS):
        phasors[slot] = phasor
        phasor *= step
