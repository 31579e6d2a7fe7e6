"""Which link ends hear each other, and how strongly, with fast fading averaged out."""

from typing import NamedTuple, Self

import numpy as np

from netsim.antenna.gains import Beam, Block, block_gains, gain, met_by
from netsim.antenna.tables import BeamTables
from netsim.core.compiled import Array, Record, kernel, pinned
from netsim.core.lanes import LANES, Lanes, lanes_with, next_lane, pick, summed
from netsim.core.maths import squared
from netsim.core.timebase import CHUNK_SLOTS, FRAME_SLOTS
from netsim.phy.paths import Span, at_end, between_knots, span_around
from netsim.phy.signal import responses
from netsim.world.channels import Channels
from netsim.world.neighbours import Neighbours

_NEGLIGIBLE = 0.01  # of the noise, on a perfect beam

# Two rows that hear each other, as one of them sees it.
COUPLING = np.dtype(
    [
        ("row", "i4"),  # the other link end
        ("channel", "i4"),
        ("end", "i4"),  # ours, of that channel
        ("trend", "u4"),
    ]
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
    pairs: Array, neighbours: Neighbours, channels: Channels, limits: Limits
) -> Couplings:
    """`pairs` are PAIRs."""
    rows_at, size = np.empty(len(neighbours.offsets) + 2 * len(pairs), int), 8 * len(pairs)
    while True:
        listed = np.empty((size, 3), int)
        size = _list_clashes(listed, rows_at, pairs, neighbours, channels.table, limits)
        if size <= len(listed):
            break
    found = Couplings.sized(2 * len(pairs), size, _NEGLIGIBLE / limits.peak_gain)
    _couple(found, listed)
    return found


@pinned
@kernel
def _list_clashes(
    listed: Array,
    rows_at: Array,
    pairs: Array,
    neighbours: Neighbours,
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
def _couple(out: Couplings, listed: Array) -> None:
    for index in range(len(out.trends)):
        out.trends[index].place = -CHUNK_SLOTS
        for end in range(2):
            out.offsets[listed[index, end]] += 1
    for row in range(1, len(out.offsets)):
        out.offsets[row] += out.offsets[row - 1]
    for index in range(len(out.trends) - 1, -1, -1):
        for end in range(2):
            out.offsets[listed[index, end]] -= 1
            coupling = out.entries[out.offsets[listed[index, end]]]
            coupling.row, coupling.channel = listed[index, 1 - end], listed[index, 2]
            coupling.end, coupling.trend = end, index


@kernel
def _clash(pair: Record, row: int, other_pair: Record, other: int, at_once: bool) -> bool:
    meet = False
    for ends in range(4):
        meet |= pair.body[ends // 2] == other_pair.body[ends % 2]
    same_half = pair.first ^ row % 2 == other_pair.first ^ other % 2
    takes_turns = row // 2 == other // 2 or (meet and not at_once)
    return pair.frequency == other_pair.frequency and not (same_half or takes_turns)


@kernel
def coupled_span(
    channels: Channels, coupling: Record, place: int, frame: int
) -> tuple[Span, float]:
    """`span_around` a slot of the chunk, which may be where its frame ends."""
    channel = channels.table[np.uint32(coupling.channel)]
    return span_around(channels, channel, place, channel.clear[np.uint32(frame)] * 1.0)


@kernel
def block_powers(
    medium: tuple[Channels, BeamTables, Couplings],
    coupling: Record,
    own: Block,
    theirs: Beam,
    place: int,
) -> Lanes:
    """The SNR between each codeword of a block at the coupling's own row, and the other's beam."""
    (channels, tables, couplings), block, total = medium, medium[1].blocks[own], 0.0
    span, part = coupled_span(channels, coupling, place, place // FRAME_SLOTS)
    for start in range(0, span.paths, LANES):
        batch = between_knots(span, start, part)
        strength = squared(gain(tables, theirs, at_end(batch, 1 - coupling.end)))
        strength *= batch.amplitude * batch.amplitude
        waiting = lanes_with(strength > couplings.faintest)
        if not waiting:
            continue
        met = met_by(at_end(batch, coupling.end), block)
        while waiting:
            lane, waiting = next_lane(waiting)
            total += pick(strength, lane) * squared(block_gains(tables, block, met, lane))
    return total


@kernel
def steady_power(
    medium: tuple[Channels, BeamTables, Couplings],
    coupling: Record,
    own: Beam,
    theirs: Beam,
    place: int,
) -> float:
    """The SNR between two rows' beams, as linear over the rest of a frame in which those stay."""
    trend, frame = medium[2].trends[coupling.trend], place // FRAME_SLOTS
    beams = (theirs, own) if coupling.end else (own, theirs)
    known = trend.beams[0] == beams[0][1] and trend.beams[1] == beams[1][1]
    if known and trend.place // FRAME_SLOTS == frame - 1 and not np.isnan(trend.slope):
        clear = medium[0].table[coupling.channel].clear
        if clear[frame] == clear[frame - 1]:  # so this frame starts where the last one ended
            trend.level += trend.slope * (frame * FRAME_SLOTS - trend.place)
            trend.place, trend.slope = frame * FRAME_SLOTS, np.nan
    known &= trend.place >= frame * FRAME_SLOTS
    if not known or (np.isnan(trend.slope) and place != trend.place):
        at = (frame + 1) * FRAME_SLOTS if known else place
        (span, part), powers = coupled_span(medium[0], coupling, at, frame), 0.0
        for start in range(0, span.paths, LANES):
            powers += squared(responses(medium[1], between_knots(span, start, part), beams))
        found = summed(powers)
        if known:
            trend.slope = (found - trend.level) / (at - trend.place)
        else:
            trend.beams[0], trend.beams[1], trend.place = beams[0][1], beams[1][1], place
            trend.level, trend.slope = found, np.nan
    later = place - trend.place
    return trend.level + trend.slope * later if later else trend.level
