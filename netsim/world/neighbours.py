"""The channels between nodes that may interfere with each other, or measure each other."""

from typing import NamedTuple

import numpy as np

from netsim.antenna.panels import ELEMENT_GAIN
from netsim.channel.budget import lossless_snr_db
from netsim.channel.provider import END_KNOTS
from netsim.channel.scene import Scene
from netsim.core.compiled import Array, kernel, pinned
from netsim.core.timebase import CHUNK_FRAMES
from netsim.scenario.settings import Scenario
from netsim.world.channel_table import ChannelTable
from netsim.world.channels import AMPLITUDE, Channels
from netsim.world.crowding import worth_keeping
from netsim.world.nodes import Nodes

_NEGLIGIBLE = 10 ** (-30 / 20)  # an amplitude 30 dB below the noise
_STEADY_RAD = 0.05  # a channel that turns less in a chunk is worked out at the chunk's ends alone
# A provider may give fewer paths at END_KNOTS. That keeps their power, but where none has most of
# it, the best beams get too much. So a user measures such a cell on the channel that would serve
# it, unless another cell is far stronger.
_MOST, _RIVAL = 2 / 3, 10 ** (-10 / 10)


class NeighbourLists(NamedTuple):
    offsets: Array  # (body + 1,): a body's entries
    entries: Array  # (entry, 4): the other body, the channel, this body's end, the one to measure


class NeighbourFinder:
    def __init__(self, scenario: Scenario, nodes: Nodes) -> None:
        self._cells, self._range_m = nodes.cells, scenario.radio.interference_range_m
        self._cell_range_m = max(self._range_m, scenario.links.max_distance_m)
        self._several, self._usual_pairs = scenario.links.several, 0
        self._most = scenario.radio.most_interferers
        self._cell_gains = nodes.table["power"] * nodes.array_gains
        # The power of a path that perfect beams would bring up to the noise.
        self._at_noise = 10 ** (-lossless_snr_db(scenario.radio) / 10) / nodes.peak_gain**2
        self._faintest = _NEGLIGIBLE / nodes.peak_gain

    def find(self, scene: Scene, pairs: Array, table: ChannelTable) -> NeighbourLists:
        pairs = pairs[pairs["link"] >= 0]
        near = self._near_cells(scene, pairs) if self._cells else self._near_vehicles(scene, pairs)
        turns = np.empty(len(near), bool)
        _find_turning(turns, near, scene.poses)
        if not self._cells:
            kept = turns.copy()
            kept[~turns] = worth_keeping(near[~turns], table, self._most, self._at_noise)
            near, turns = near[kept], turns[kept]
        ids = np.empty(len(near), int)
        ids[~turns], ids[turns] = table.add(near[~turns], END_KNOTS), table.links(near[turns])
        measured = ids.copy()
        if self._cells:
            levels, rivals = np.zeros(len(near) + len(scene.tracks)), np.empty(len(near), bool)
            _find_rivals(rivals, ids, table.arrays, self._cell_gains[scene.tracks], levels)
            measured[rivals] = table.links(near[rivals])
        found = NeighbourLists(
            np.zeros(len(scene.tracks) + 1, int), np.empty((2 * len(near), 4), int)
        )
        _list_audible(found, ids, measured, table.arrays, self._faintest)
        return found

    def _near_cells(self, scene: Scene, pairs: Array) -> Array:
        """(cell, user) bodies, with a site's sectors together."""
        poses, users = scene.poses[0], pairs["body"][:, 1]
        cells = np.flatnonzero(poses["site"] >= 0)
        cells = cells[scene.tracks[cells].argsort()]
        east_m, north_m = (poses[it][users, None] - poses[it][cells] for it in ("x_m", "y_m"))
        user, cell = np.nonzero(east_m**2 + north_m**2 <= self._cell_range_m**2)
        return np.column_stack([cells[cell], users[user]])

    def _near_vehicles(self, scene: Scene, pairs: Array) -> Array:
        """Bodies of which one sends on a frequency while the other receives on it."""
        if len(pairs) < 2 or not self._range_m:
            return np.empty((0, 2), int)
        bodies, size = pairs["body"].ravel(), self._usual_pairs
        rows = np.lexsort((bodies, pairs["frequency"].repeat(2)))
        while (
            size := _list_near(near := np.empty((size, 2), int), rows, pairs, scene, self._range_m)
        ) > len(near):
            self._usual_pairs = 2 * size
        return np.unique(near[:size], axis=0) if self._several else near[:size]


@pinned
@kernel
def _list_near(near: Array, rows: Array, pairs: Array, scene: Scene, range_m: float) -> int:
    """`rows` go by frequency, then along the scene. The count is right even if `near` is short."""
    count, poses = 0, scene.poses[0]
    for place, row in enumerate(rows):
        pair = pairs[row // 2]
        body = pair.body[row % 2]
        for other in rows[place + 1 :]:
            theirs = pairs[other // 2]
            there = theirs.body[other % 2]
            far = scene.along_m[there] - scene.along_m[body] > range_m + scene.reach_m
            if far or theirs.frequency != pair.frequency:
                break
            a, b = poses[body], poses[there]
            faces = pair.first ^ row % 2 != theirs.first ^ other % 2 and row // 2 != other // 2
            if (
                faces
                and body != there
                and (a.x_m - b.x_m) ** 2 + (a.y_m - b.y_m) ** 2 <= range_m**2
            ):
                if count < len(near):
                    near[count, 0], near[count, 1] = body, there
                count += 1
    return count


@kernel
def _find_turning(turns: Array, near: Array, poses: Array) -> None:
    for index in range(len(near)):
        a, b = poses[0, near[index, 0]], poses[0, near[index, 1]]
        a_later, b_later = poses[CHUNK_FRAMES, near[index, 0]], poses[CHUNK_FRAMES, near[index, 1]]
        x_m, y_m = b.x_m - a.x_m, b.y_m - a.y_m
        moved_m2 = (b_later.x_m - a_later.x_m - x_m) ** 2 + (b_later.y_m - a_later.y_m - y_m) ** 2
        turned_rad = max(
            abs(a_later.heading_rad - a.heading_rad), abs(b_later.heading_rad - b.heading_rad)
        )
        turns[index] = turned_rad > _STEADY_RAD or moved_m2 > _STEADY_RAD**2 * (x_m**2 + y_m**2)


@kernel
def _find_rivals(
    rivals: Array, ids: Array, channels: Channels, cell_gains: Array, levels: Array
) -> None:
    """Which (cell, user) channels are scattered and strong. `levels` is scratch, of zeros."""
    strongest = levels[len(ids) :]
    for index in range(len(ids)):
        channel, rivals[index] = channels.table[ids[index]], False
        for knot in (0, channel.knots - 1):
            total, most, first = 0.0, 0.0, channel.first_sample + knot * channel.paths
            for sample in range(first, first + channel.paths):
                element = 0.0
                for at_panel in channels.arrivals[0, :, ELEMENT_GAIN, sample]:
                    element = max(element, at_panel)
                power = (channels.samples[AMPLITUDE, sample] * element) ** 2
                total, most = total + power, max(most, power)
            levels[index] = max(levels[index], total * cell_gains[channel.bodies[0]])
            rivals[index] |= most < _MOST * total
        strongest[channel.bodies[1]] = max(strongest[channel.bodies[1]], levels[index])
    for index in range(len(ids)):
        rivals[index] &= levels[index] > _RIVAL * strongest[channels.table[ids[index]].bodies[1]]


@pinned
@kernel
def _list_audible(
    out: NeighbourLists, ids: Array, measured: Array, channels: Channels, faintest: float
) -> None:
    for index in range(len(ids)):
        channel, audible = channels.table[ids[index]], False
        for sample in range(channel.paths * channel.knots):
            audible |= channels.samples[AMPLITUDE, channel.first_sample + sample] > faintest
        ids[index] = ids[index] if audible else -1
        for end in range(2 * audible):
            out.offsets[channel.bodies[end]] += 1
    for body in range(1, len(out.offsets)):
        out.offsets[body] += out.offsets[body - 1]
    for index in range(len(ids) - 1, -1, -1):
        for end in range(2 * (ids[index] >= 0)):
            bodies = channels.table[ids[index]].bodies
            out.offsets[bodies[end]] -= 1
            entry = out.entries[out.offsets[bodies[end]]]
            entry[0], entry[1], entry[2] = bodies[1 - end], ids[index], end
            entry[3] = measured[index]
