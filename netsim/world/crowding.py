"""Which interferers are kept where a vehicle has very many."""

import numpy as np

from netsim.channel.provider import DIRECT, END_KNOTS
from netsim.core.compiled import Array, kernel
from netsim.world.channel_table import ChannelTable

# Beams seldom point along any path but the direct one, so the others count for less.
_INDIRECT_WEIGHT = 10 ** (-15 / 10)


def among_strongest(near: Array, table: ChannelTable, most: int) -> Array:
    """For (channel, end) bodies: whether each is among the `most` strongest of either end."""
    counts = np.bincount(near.ravel())
    if counts.max(initial=0) <= most:
        return np.ones(len(near), bool)
    levels = np.empty(len(near), np.float32)
    for part, channels, _, paths in table.ask(near, END_KNOTS):
        _weigh(levels[part], channels, paths.offsets, paths.samples, paths.kinds)
    by_body = np.zeros((len(counts), counts.max()), np.float32)
    _list_by_body(by_body, counts, near, levels)
    by_body.partition(-most)
    least = by_body[:, -most].copy()
    return (levels >= np.minimum(least[near[:, 0]], least[near[:, 1]])) & (levels > 0)


@kernel
def _weigh(levels: Array, channels: Array, offsets: Array, samples: Array, kinds: Array) -> None:
    for index, channel in enumerate(channels):
        level = 0.0
        for row in range(offsets[channel.requests[0]], offsets[channel.requests[1]]):
            weight = 1.0 if kinds[row] == DIRECT else _INDIRECT_WEIGHT
            level += weight * (samples[row, 0].amplitude ** 2 + samples[row, 1].amplitude ** 2)
        levels[index] = level


@kernel
def _list_by_body(by_body: Array, counts: Array, near: Array, levels: Array) -> None:
    for index in range(len(near)):
        for body in near[index]:
            counts[body] -= 1
            by_body[body, counts[body]] = levels[index]
