"""A pair's paths at the knots: TR 38.901 V19.4.0, 7.5, steps 7 to 11, with 7.6.1 and 7.6.10."""

import math

import numpy as np

from netsim.channel.clusters.tables import AOD, ZOD
from netsim.channel.path_loss import LIGHT_MPS
from netsim.channel.provider import AntennaPairs, place_of, run_straight
from netsim.core.compiled import Array, Record, kernel
from netsim.core.lanes import LANES, Lanes, load, store, where
from netsim.core.maths import cos_sin
from netsim.core.streams import uniform
from netsim.core.timebase import CHUNK_FRAMES, CHUNK_KNOTS


@kernel
def write_direct(
    path: Array, links: Array, request: tuple[AntennaPairs, int, Array], wavelength_m: float
) -> None:
    pairs, pair, knots = request
    for index, knot in enumerate(knots):
        sample, link = path[index], links[index]
        sample.amplitude = math.sqrt(link.direct) * link.passed
        a, b = place_of(pairs, pair, knot, 0), place_of(pairs, pair, knot, 1)
        run_straight(sample, a, b, wavelength_m)


@kernel
def spread_rays(bundle: Record, drops: Array, links: Array) -> None:
    """Amplitudes, delays and directions. A zenith past a pole turns back, as in step 7."""
    for knot in range(len(links)):
        amplitude = 0.0
        for index in range(len(drops)):
            amplitude = where(_is_in(bundle, index), math.sqrt(drops[index].power[knot]), amplitude)
        store(bundle.amplitude[knot], 0, amplitude * load(bundle.share, 0))
        delay_s = links[knot].distance_m * (1 / LIGHT_MPS) + load(bundle.excess_s, 0)
        store(bundle.delay_s[knot], 0, delay_s)
        for end in range(2):
            east, north = cos_sin(_angle_rad(bundle, drops, knot, AOD + end) * (1 / math.tau))
            up, level = cos_sin(_angle_rad(bundle, drops, knot, ZOD + end) * (1 / math.tau))
            direction = bundle.direction[knot, end]
            store(direction[0], 0, abs(level) * east)
            store(direction[1], 0, abs(level) * north)
            store(direction[2], 0, up)


@kernel
def _is_in(bundle: Record, drop: int) -> Lanes:
    return abs(load(bundle.drop, 0) - drop) < 0.5


@kernel
def _angle_rad(bundle: Record, drops: Array, knot: int, angle: int) -> Lanes:
    terms, angle_rad = bundle.cluster_offsets[angle], 0.0
    for index in range(len(drops)):
        drop, offset = drops[index], load(terms[0], 0)
        for drift in range(3):
            offset += load(terms[1 + drift], 0) * drop.drift[knot, drift]
        centre_rad = drop.centre_rad[knot, angle] + drop.spread_rad[knot, angle] * offset
        own_rad = drop.cluster_rad[knot, angle] * load(bundle.own_offsets[angle], 0)
        angle_rad = where(_is_in(bundle, index), centre_rad + own_rad, angle_rad)
    return angle_rad


@kernel
def turn_rays(bundle: Record, places_m: Array, wavelength_m: float) -> None:
    """The integral of the Doppler shift of equation 7.6-46, up to every knot."""
    turns = 0.0
    for knot in range(1, CHUNK_KNOTS):
        for end in range(2):
            for axis in range(2):
                before, now = bundle.direction[knot - 1, end], bundle.direction[knot, end]
                step_m = places_m[knot, end, axis] - places_m[knot - 1, end, axis]
                both = load(before[axis], 0) + load(now[axis], 0)
                turns += both * (step_m * (0.5 / wavelength_m))
        store(bundle.turns[knot], 0, turns)


@kernel
def write_rays(paths: Array, bundles: Array, places_m: Array, wavelength_m: float) -> None:
    """Into (ray, knot) of PATH. They have phases only if they are at every knot."""
    fine = paths.shape[1] == CHUNK_KNOTS
    for row in range(len(paths)):
        bundle, lane = bundles[row // LANES], row % LANES
        start, missing = _meet_ends(bundle, lane, places_m, wavelength_m) if fine else (0.0, 0.0)
        for knot in range(paths.shape[1]):
            sample = paths[row, knot]
            sample.turns = start + bundle.turns[knot, lane] + missing * knot if fine else 0.0
            sample.amplitude = bundle.amplitude[knot, lane]
            sample.delay_s = bundle.delay_s[knot, lane]
            for end in range(2):
                for axis in range(3):
                    sample.direction[end, axis] = bundle.direction[knot, end, axis, lane]


@kernel
def _meet_ends(
    bundle: Record, lane: int, places_m: Array, wavelength_m: float
) -> tuple[float, float]:
    """A ray's first phase, and what to add in each frame, in turns.

    A ray turns, so the integral of its shift would depend on all earlier chunks. Instead, its
    phase at a chunk's ends is a function of place. Less than half a turn, or 5 Hz, makes them meet.
    """
    start_m = stop_m = 0.0
    for index in range(4):
        slope = 2 * uniform(bundle.key[lane], index) - 1
        start_m += slope * places_m[0, index // 2, index % 2]
        stop_m += slope * places_m[CHUNK_FRAMES, index // 2, index % 2]
    missing = (stop_m - start_m) / wavelength_m - bundle.turns[CHUNK_FRAMES, lane]
    start = uniform(bundle.key[lane], 4) + start_m / wavelength_m
    return start, (missing - np.rint(missing)) / CHUNK_FRAMES
