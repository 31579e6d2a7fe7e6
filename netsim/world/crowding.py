"""Which interferers are kept where a vehicle has very many."""

import math

import numpy as np

from netsim.channel.provider import END_KNOTS, AntennaPairs, Paths, apart_m, place_of
from netsim.core.compiled import Array, kernel
from netsim.world.channel_table import ChannelTable

# Beams mostly point along the road, and so along the straight line to a far interferer. They seldom
# meet a path that leaves that line at either end, so such a path counts for less.
_IN_LINE_COS = math.cos(math.radians(15))
_OFF_LINE_WEIGHT = 10 ** (-15 / 10)


def worth_keeping(near: Array, table: ChannelTable, most: int, least_in_line: float) -> Array:
    """For (channel, end) bodies: whether each is among the `most` strongest of either end.

    So is any other whose paths along the straight line have more power than `least_in_line`.
    """
    counts = np.bincount(near.ravel())
    if counts.max(initial=0) <= most:
        return np.ones(len(near), bool)
    in_line, off_line = np.empty((2, len(near)), np.float32)
    for part, channels, pairs, paths in table.ask(near, END_KNOTS):
        _sum_powers(in_line[part], off_line[part], channels, pairs, paths)
    levels = in_line + _OFF_LINE_WEIGHT * off_line
    by_body = np.zeros((len(counts), counts.max()), np.float32)
    _list_by_body(by_body, counts, near, levels)
    by_body.partition(-most)
    least = by_body[:, -most].copy()
    strongest = (levels >= np.minimum(least[near[:, 0]], least[near[:, 1]])) & (levels > 0)
    return strongest | (in_line > least_in_line)


@kernel
def _sum_powers(
    in_line: Array, off_line: Array, channels: Array, pairs: AntennaPairs, paths: Paths
) -> None:
    """Each path counts as it is at the end of the chunk where it is stronger."""
    for index, channel in enumerate(channels):
        in_line[index] = off_line[index] = 0
        for pair in range(channel.requests[0], channel.requests[1]):
            a, b = place_of(pairs, pair, 0, 0), place_of(pairs, pair, 0, 1)
            least_m = _IN_LINE_COS * apart_m(a, b)
            for row in range(paths.offsets[pair], paths.offsets[pair + 1]):
                both = paths.samples[row]
                path, leaves_m, arrives_m = (
                    both[int(both[1].amplitude > both[0].amplitude)],
                    0.0,
                    0.0,
                )
                for axis in range(3):
                    leaves_m += path.direction[0, axis] * (b[axis] - a[axis])
                    arrives_m += path.direction[1, axis] * (a[axis] - b[axis])
                sums = in_line if min(leaves_m, arrives_m) > least_m else off_line
                sums[index] += path.amplitude**2


@kernel
def _list_by_body(by_body: Array, counts: Array, near: Array, levels: Array) -> None:
    for index in range(len(near)):
        for body in near[index]:
            counts[body] -= 1
            by_body[body, counts[body]] = levels[index]
