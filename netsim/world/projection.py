"""Fills in channels from the provider's paths."""

import math

import numpy as np

from netsim.channel.provider import DIRECT, AntennaPairs, Paths
from netsim.channel.scene import Scene
from netsim.core.compiled import Array, Record, kernel
from netsim.core.lanes import LANES, load, store
from netsim.core.timebase import CHUNK_FRAMES, FRAME_SLOTS
from netsim.world.arrivals import fill_arrivals, list_directions, present_knot
from netsim.world.channels import (
    AMPLITUDE,
    DELAY_S,
    IS_DIRECT,
    TURNS,
    TURNS_PER_SLOT,
    Channels,
)


@kernel
def project(
    out: Channels,
    first: int,
    added: Array,
    found: tuple[AntennaPairs, Paths, Array, float],
    equipment: tuple[Scene, Array, Array],
) -> None:
    """Put the `added` CHANNELs in the table from `first` on, with their samples and arrivals."""
    (pairs, paths, knots, scale), (scene, nodes, panels), stop = found, equipment, 0
    for index in range(len(added)):
        out.table[first + index] = added[index]
        channel, before = out.table[first + index], out.table[first + max(index - 1, 0)]
        _describe(channel, pairs, paths, knots)
        start, stop = channel.first_sample, channel.first_sample + channel.paths * len(knots)
        rows = slice(paths.offsets[channel.requests[0]], paths.offsets[channel.requests[1]])
        # A site's sectors share their paths, and so how those meet the user.
        shared = index > 0 and before.requests[0] == channel.requests[0]
        if shared:
            _copy(out.samples, before.first_sample, start, stop)
        else:
            _fill_samples(out.samples[:, start:], paths.samples[rows], paths.kinds[rows], scale)
        for end in range(2):
            body, theirs, arrivals = channel.bodies[end], end ^ channel.flipped, out.arrivals[end]
            if shared and before.bodies[end] == body:
                for panel in range(len(arrivals)):
                    _copy(arrivals[panel], before.first_sample, start, stop)
                continue
            for request in range(channel.requests[0], channel.requests[1]):
                low, high = paths.offsets[request], paths.offsets[request + 1]
                leaving = (paths.samples[low:high], theirs, pairs.antennas[request, theirs])
                samples = (start + low - rows.start, channel.paths)
                list_directions(arrivals, samples, leaving, (scene.poses[:, body], knots))
            fill_arrivals(arrivals, start, stop, panels[nodes[scene.tracks[body]].layout])
    _end_at(out, stop)


@kernel
def _copy(fields: Array, source: int, start: int, stop: int) -> None:
    for field in range(len(fields)):
        for sample in range(0, stop - start, LANES):
            store(fields[field], start + sample, load(fields[field], source + sample))


@kernel
def _end_at(out: Channels, stop: int) -> None:
    """Lanes that read past the last channel must find numbers."""
    for field in range(len(out.samples)):
        store(out.samples[field], stop, 0.0)
    for end, panel, field in np.ndindex(out.arrivals.shape[:3]):
        store(out.arrivals[end, panel, field], stop, 0.0)


@kernel
def _describe(channel: Record, pairs: AntennaPairs, paths: Paths, knots: Array) -> None:
    nearest, nearest_m = 0, math.inf
    for request in range(channel.requests[0], channel.requests[1]):
        apart_m = _ground_m(pairs.places_m[request, CHUNK_FRAMES // 2])
        if apart_m < nearest_m:
            nearest, nearest_m = request, apart_m
    for knot in range(len(knots)):
        channel.passed[knot] = paths.passed[nearest, knot]
        channel.ground_m[knot] = _ground_m(pairs.places_m[nearest, knots[knot]])
    for frame in range(CHUNK_FRAMES):
        channel.clear[frame] = paths.clear[nearest, frame]


@kernel
def _ground_m(ends_m: Array) -> float:
    return math.sqrt((ends_m[0, 0] - ends_m[1, 0]) ** 2 + (ends_m[0, 1] - ends_m[1, 1]) ** 2)


@kernel
def _known(path: Array, knot: int) -> int:
    """This knot, or one beside it if the provider left this one blank where the path is absent."""
    return knot if path[knot].delay_s else present_knot(path, knot)


@kernel
def _fill_samples(samples: Array, paths: Array, kinds: Array, scale: float) -> None:
    """(field, sample) of one channel, from its (path, knot) of PATH."""
    for row in range(len(paths)):
        path, before = paths[row], 0.0
        for knot in range(len(path)):
            sample, known = samples[:, np.uint32(knot * len(paths) + row)], _known(path, knot)
            turns = path[known].turns - paths[0, known].turns
            sample[AMPLITUDE], sample[IS_DIRECT] = (
                path[knot].amplitude * scale,
                kinds[row] == DIRECT,
            )
            sample[DELAY_S], sample[TURNS] = path[known].delay_s, turns - np.rint(turns)
            sample[TURNS_PER_SLOT] = 0
            earlier = np.uint32(max(knot - 1, 0) * len(paths) + row)
            samples[TURNS_PER_SLOT, earlier], before = (turns - before) * (1 / FRAME_SLOTS), turns
