"""The provider's paths between two nodes, as their panels meet them."""

import math
from typing import NamedTuple, Self

import numpy as np

from netsim.antenna.panels import ARRIVAL_FIELDS
from netsim.channel.provider import DIRECT, EVERY_KNOT, AntennaPairs, PathProvider, Paths
from netsim.channel.scene import Scene
from netsim.core.compiled import Array, Record, kernel
from netsim.core.lanes import LANES, load, store
from netsim.core.timebase import CHUNK_FRAMES, CHUNK_KNOTS, FRAME_SLOTS
from netsim.world.arrivals import fill_arrivals, list_directions, present_knot
from netsim.world.nodes import Nodes

CHANNEL = np.dtype(
    [
        ("bodies", "i8", (2,)),
        ("requests", "i8", (2,)),  # its range of the provider's antenna pairs
        ("flipped", "?"),  # the provider has its ends the other way round
        ("paths", "i8"),
        ("knots", "i8"),  # evenly over the chunk
        ("first_sample", "i8"),  # samples go knot by knot, and path by path
        # These three are those of the two nodes' nearest antennas, at its own knots.
        ("passed", "f8", (CHUNK_KNOTS,)),  # as in Paths
        ("clear", "u1", (CHUNK_FRAMES,)),
        ("ground_m", "f8", (CHUNK_KNOTS,)),
    ],
    align=True,
)
# The fields of a sample, which is a path at one knot.
AMPLITUDE = 0  # squared, the SNR between two vehicles' isotropic antennas
DELAY_S = 1
TURNS = 2  # its phase, from that of the channel's first path
TURNS_PER_SLOT = 3  # until the next knot
IS_DIRECT = 4  # 1 or 0


class Channels(NamedTuple):
    """Samples are float32, and run along the last axis, so that lanes can load sixteen paths."""

    table: Array  # (channel,) of CHANNEL
    samples: Array  # (field, sample)
    arrivals: Array  # (end, panel, field, sample)

    @classmethod
    def sized(cls, channels: int, samples: int, panels: int) -> Self:
        return cls(
            np.empty(channels, CHANNEL),
            np.empty((IS_DIRECT + 1, samples + LANES), np.float32),
            np.empty((2, panels, ARRIVAL_FIELDS, samples + LANES), np.float32),
        )


class ChannelTable:
    """One chunk's channels. `arrays` is replaced when it grows, and old ids stay valid."""

    def __init__(
        self,
        provider: PathProvider,
        nodes: Nodes,
        scene: Scene,
        lossless_snr_db: float,
        last: "ChannelTable | None" = None,
    ) -> None:
        """It starts with room for a little more than the `last` one needed."""
        self._provider, self._nodes, self._scene = provider, nodes, scene
        self._scale = 10 ** (lossless_snr_db / 20)
        self._most_requests: int = (
            last._most_requests if last else int(nodes.table["antennas"].max(initial=1)) ** 2
        )
        self._used: Array = np.zeros(2, int)  # channels and samples
        self._provided: dict[int, Paths] = {}  # by channel, of those at every knot
        self._linked: dict[tuple[int, ...], int] = {}
        self._equipment = (scene, nodes.table, nodes.panels)
        self.arrays = self._sized(last._used * 5 // 4 if last else self._used)

    def add(self, bodies: Array, knots: Array) -> Array:
        """The ids of new channels between (channel, end) bodies of the scene."""
        scene, nodes, first = self._scene, self._nodes, int(self._used[0])
        if not len(bodies):
            return np.empty(0, int)
        added = np.empty(len(bodies), CHANNEL)
        most = len(bodies) * self._most_requests
        names, antennas, places = np.empty((3, most, 2), int)
        pairs = AntennaPairs(names, antennas, places, np.empty((most, CHUNK_KNOTS, 2, 3)))
        count = _list_antenna_pairs(pairs, added, bodies, scene, nodes.table, nodes.panels)
        pairs = AntennaPairs(*(it[:count] for it in pairs))
        paths = self._provider.paths(scene, pairs, knots)

        used = self._used.copy()
        _allot(added, self._used, paths.offsets, len(knots))
        if (self._used > [len(self.arrays.table), self.arrays.samples.shape[1] - LANES]).any():
            old, self.arrays = self.arrays, self._sized(self._used * 3 // 2)
            for new, kept, size in zip(self.arrays, old, used[[0, 1, 1]], strict=True):
                new[..., :size] = kept[..., :size]
        _project(self.arrays, first, added, (pairs, paths, knots, self._scale), self._equipment)
        if len(knots) == CHUNK_KNOTS:
            self._provided |= dict.fromkeys(range(first, first + len(bodies)), paths)
        return np.arange(first, first + len(bodies))

    def links(self, bodies: Array) -> list[int]:
        """The ids of channels that can serve links. Each is added when it is first asked for."""
        asked = list(map(tuple, bodies.tolist()))
        if new := [it for it in asked if it not in self._linked]:
            self._linked |= zip(new, self.add(np.array(new), EVERY_KNOT).tolist(), strict=True)
        return [self._linked[it] for it in asked]

    def provided(self, channel: int) -> tuple[Array, Array]:
        """A wanted channel's (path, knot) of PATH and their kinds, as the provider gave them."""
        paths = self._provided[channel]
        rows = slice(*paths.offsets[self.arrays.table["requests"][channel]])
        return paths.samples[rows], paths.kinds[rows]

    def _sized(self, sizes: Array) -> Channels:
        return Channels.sized(sizes[0], sizes[1], self._nodes.panels.shape[1])


@kernel
def _list_antenna_pairs(
    pairs: AntennaPairs,
    channels: Array,
    bodies: Array,
    scene: Scene,
    nodes: Array,
    panels: Array,
) -> int:
    count = 0
    for index in range(len(channels)):
        channel = channels[index]
        channel.bodies[0], channel.bodies[1] = a, b = bodies[index, 0], bodies[index, 1]
        names = (_name_of(scene, a), _name_of(scene, b))
        channel.flipped = names[1] < names[0]
        if channel.flipped:
            a, b, names = b, a, (names[1], names[0])
        if count and names == (pairs.nodes[count - 1, 0], pairs.nodes[count - 1, 1]):
            before = channels[index - 1].requests  # a site's sectors share their paths
            channel.requests[0], channel.requests[1] = before[0], before[1]
            continue
        channel.requests[0] = count
        one, other = nodes[scene.tracks[a]], nodes[scene.tracks[b]]
        for both in range(one.antennas * other.antennas):
            antennas = divmod(both, other.antennas)
            for end in range(2):
                body, node = (a, b)[end], (one, other)[end]
                pairs.nodes[count, end], pairs.bodies[count, end] = names[end], body
                pairs.antennas[count, end] = antennas[end]
                for panel in panels[node.layout]:
                    if panel.antenna == antennas[end]:
                        _follow(pairs.places_m[count, :, end], scene.poses[:, body], panel.at_m)
                        break
            count += 1
        channel.requests[1] = count
    return count


@kernel
def _name_of(scene: Scene, body: int) -> int:
    site = scene.poses[0, body].site
    return scene.tracks[body] if site < 0 else -1 - site


@kernel
def _follow(places_m: Array, poses: Array, at_m: Array) -> None:
    for knot in range(CHUNK_KNOTS):
        pose = poses[knot]
        places_m[knot, 0] = pose.x_m + at_m[0] * pose.cos - at_m[1] * pose.sin
        places_m[knot, 1] = pose.y_m + at_m[0] * pose.sin + at_m[1] * pose.cos
        places_m[knot, 2] = at_m[2]


@kernel
def _allot(channels: Array, used: Array, offsets: Array, knots: int) -> None:
    for channel in channels:
        channel.paths = offsets[channel.requests[1]] - offsets[channel.requests[0]]
        channel.knots, channel.first_sample = knots, used[1]
        used[0] += 1
        used[1] += channel.paths * knots


@kernel
def _project(
    out: Channels,
    first: int,
    added: Array,
    found: tuple[AntennaPairs, Paths, Array, float],
    equipment: tuple[Scene, Array, Array],
) -> None:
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
