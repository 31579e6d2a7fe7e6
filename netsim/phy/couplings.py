"""Which link ends hear each other."""

from typing import NamedTuple, Self

import numpy as np

from netsim.core.compiled import Array, Record, kernel, pinned
from netsim.core.timebase import CHUNK_FRAMES, CHUNK_SLOTS
from netsim.world.channels import Channels
from netsim.world.neighbours import NeighbourLists

_NEGLIGIBLE = 0.01  # of the noise, on a perfect beam

# Two rows that hear each other, as one of them sees it.
COUPLING = np.dtype(
    [
        # These four repeat its CHANNEL's, which would seldom be in the processor's cache.
        ("first_sample", "i8"),
        ("paths", "i4"),
        ("knots", "i2"),
        ("clear", "i2"),  # a bit for each frame
        ("row", "i4"),  # the other link end
        ("end", "i4"),  # ours, of that channel
        ("trend", "u4"),
    ],
    align=True,
)
# What `steady_power` last found: for which beams by end, from which slot, and how it goes on.
# The channel is reciprocal, so both rows share it.
TREND = np.dtype([("beams", "i2", (2,)), ("place", "i4"), ("level", "f8"), ("slope", "f8")])


class Couplings(NamedTuple):
    """A row is a link end. Each of two coupled rows receives while the other sends."""

    offsets: Array  # (row + 1,): a row's entries
    entries: Array  # of COUPLING
    trends: Array  # of TREND
    faintest: float  # a path that is no stronger after one end's gain is left out

    @classmethod
    def sized(cls, rows: int, trends: int, faintest: float) -> Self:
        entries = np.empty(2 * trends, COUPLING)
        return cls(np.zeros(rows + 1, int), entries, np.empty(trends, TREND), faintest)


class Limits(NamedTuple):
    range_m: float
    at_once: bool  # a node can serve two of its links at the same time
    peak_gain: float  # as in Nodes


def find_couplings(
    pairs: Array, neighbours: NeighbourLists, channels: Channels, limits: Limits
) -> Couplings:
    """`pairs` are PAIRs."""
    rows_at, size = np.empty(len(neighbours.offsets) + 2 * len(pairs), int), 8 * len(pairs)
    while True:
        listed = np.empty((size, 3), int)
        size = _list_clashes(listed, rows_at, pairs, neighbours, channels.table, limits)
        if size <= len(listed):
            break
    found = Couplings.sized(2 * len(pairs), size, _NEGLIGIBLE / limits.peak_gain)
    _couple(found, listed, channels.table)
    return found


@pinned
@kernel
def _list_clashes(
    listed: Array,
    rows_at: Array,
    pairs: Array,
    neighbours: NeighbourLists,
    channels: Array,
    limits: Limits,
) -> int:
    """List the rows at a channel's ends 0 and 1, and it. The count is right if they do not fit."""
    next_row, first_row, count = rows_at[: 2 * len(pairs)], rows_at[2 * len(pairs) :], 0
    first_row[:] = -1
    for row in range(len(next_row) - 1, -1, -1):
        if pairs[row // 2].link >= 0:
            body = pairs[row // 2].body[row % 2]
            next_row[row], first_row[body] = first_row[body], row

    for row in range(len(next_row)):
        pair = pairs[row // 2]
        body = pair.body[row % 2]
        first, stop = (0, 0) if pair.link < 0 else (body, body + 1)
        for entry in neighbours.entries[neighbours.offsets[first] : neighbours.offsets[stop]]:
            near = entry[2] == 0 and channels[entry[1]].ground_m[0] < limits.range_m
            other = first_row[entry[0]] if near else -1
            while other >= 0:
                if _clash(pair, row, pairs[other // 2], other, limits.at_once):
                    if count < len(listed):
                        listed[count, 0], listed[count, 1], listed[count, 2] = row, other, entry[1]
                    count += 1
                other = next_row[other]
    return count


@pinned
@kernel
def _couple(out: Couplings, listed: Array, channels: Array) -> None:
    for index in range(len(out.trends)):
        out.trends[index].place = -CHUNK_SLOTS
        for end in range(2):
            out.offsets[listed[index, end]] += 1
    for row in range(1, len(out.offsets)):
        out.offsets[row] += out.offsets[row - 1]
    for index in range(len(out.trends) - 1, -1, -1):
        channel, clear = channels[listed[index, 2]], 0
        for frame in range(CHUNK_FRAMES):
            clear |= channel.clear[frame] << frame
        for end in range(2):
            out.offsets[listed[index, end]] -= 1
            coupling = out.entries[out.offsets[listed[index, end]]]
            coupling.row, coupling.end, coupling.trend = listed[index, 1 - end], end, index
            coupling.first_sample, coupling.clear = channel.first_sample, clear
            coupling.paths, coupling.knots = channel.paths, channel.knots


@kernel
def _clash(pair: Record, row: int, other_pair: Record, other: int, at_once: bool) -> bool:
    meet = False
    for ends in range(4):
        meet |= pair.body[ends // 2] == other_pair.body[ends % 2]
    same_half = pair.first ^ row % 2 == other_pair.first ^ other % 2
    takes_turns = row // 2 == other // 2 or (meet and not at_once)
    return pair.frequency == other_pair.frequency and not (same_half or takes_turns)
