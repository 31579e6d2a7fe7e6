"""Asks the provider for a chunk's channels, and keeps them."""

from collections.abc import Iterator

import numpy as np

from netsim.channel.provider import EVERY_KNOT, AntennaPairs, PathProvider, Paths
from netsim.channel.scene import Scene
from netsim.core.compiled import Array, kernel, pinned
from netsim.core.lanes import LANES
from netsim.core.timebase import CHUNK_KNOTS
from netsim.world.channels import (
    CHANNEL,
    Channels,
)
from netsim.world.nodes import Nodes
from netsim.world.projection import project

_PART_SAMPLES = 4096  # channels times knots, of which the paths stay in the processor's cache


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
        self._channels: int = 0  # in use
        self._samples: int = 0
        self._provided: dict[int, Paths] = {}  # by channel, of those at every knot
        self._linked: dict[tuple[int, ...], int] = {}
        self._equipment = (scene, nodes.table, nodes.panels)
        sizes = (last._channels * 5 // 4, last._samples * 5 // 4) if last else (0, 0)
        self.arrays = Channels.sized(*sizes, nodes.panels.shape[1])

    def ask(
        self, bodies: Array, knots: Array
    ) -> Iterator[tuple[slice, Array, AntennaPairs, Paths]]:
        """The provider's paths between (channel, end) bodies of the scene, a part at a time.

        Each part comes with its CHANNELs, of which only the bodies and the requests are filled in.
        """
        scene, nodes, size = self._scene, self._nodes, _PART_SAMPLES // len(knots)
        for start in range(0, len(bodies), size):
            own = np.ascontiguousarray(bodies[part := slice(start, start + size)])
            channels, most = np.empty(len(own), CHANNEL), len(own) * self._most_requests
            names, antennas, places = np.empty((3, most, 2), int)
            places_m = np.empty((most, CHUNK_KNOTS, 2, 3))
            pairs = AntennaPairs(names, antennas, places, places_m)
            count = _list_antenna_pairs(pairs, channels, own, scene, nodes.table, nodes.panels)
            pairs = AntennaPairs(names[:count], antennas[:count], places[:count], places_m[:count])
            yield part, channels, pairs, self._provider.paths(scene, pairs, knots)

    def add(self, bodies: Array, knots: Array) -> Array:
        """The ids of new channels between such bodies."""
        first = self._channels
        for part, added, pairs, paths in self.ask(bodies, knots):
            ids = range(self._channels, self._channels + len(added))
            samples = _allot(added, self._samples, paths.offsets, len(knots))
            if ids.stop > len(self.arrays.table) or samples + LANES > self.arrays.samples.shape[1]:
                more = max(len(bodies) / part.stop, 1) * 1.5
                self._grow(int(ids.stop * more), int(samples * more))
            found = (pairs, paths, knots, self._scale)
            project(self.arrays, ids.start, added, found, self._equipment)
            self._channels, self._samples = ids.stop, samples
            if len(knots) == CHUNK_KNOTS:
                self._provided |= dict.fromkeys(ids, paths)
        return np.arange(first, self._channels)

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

    def _grow(self, channels: int, samples: int) -> None:
        old, self.arrays = (
            self.arrays,
            Channels.sized(channels, samples, self._nodes.panels.shape[1]),
        )
        sizes = (self._channels, self._samples, self._samples)
        for new, kept, size in zip(self.arrays, old, sizes, strict=True):
            new[..., :size] = kept[..., :size]


@pinned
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
def _allot(channels: Array, sample: int, offsets: Array, knots: int) -> int:
    """Give channels the samples from one on. Returns the first that is still free."""
    for channel in channels:
        channel.paths = offsets[channel.requests[1]] - offsets[channel.requests[0]]
        channel.knots, channel.first_sample = knots, sample
        sample += channel.paths * knots
    return sample
