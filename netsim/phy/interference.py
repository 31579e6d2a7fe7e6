"""How strongly two link ends hear each other, with fast fading averaged out."""

import numpy as np

from netsim.antenna.gains import Beam, Block, block_gains, gain, met_by
from netsim.antenna.tables import BeamTables
from netsim.core.compiled import Record, kernel
from netsim.core.lanes import LANES, Lanes, lanes_with, next_lane, pick, summed
from netsim.core.maths import squared
from netsim.core.timebase import FRAME_SLOTS
from netsim.phy.couplings import Couplings
from netsim.phy.paths import Span, at_end, between_knots, span_around
from netsim.phy.signal import responses
from netsim.world.channels import Channels


@kernel
def coupled_span(
    channels: Channels, coupling: Record, place: int, frame: int
) -> tuple[Span, float]:
    """`span_around` a slot of the chunk, which may be where its frame ends."""
    return span_around(channels, coupling, place, (coupling.clear >> frame & 1) * 1.0)


@kernel
def block_powers(
    shared: tuple[Channels, BeamTables, Couplings],
    coupling: Record,
    own: Block,
    theirs: Beam,
    place: int,
) -> Lanes:
    """The SNR between each codeword of a block at the coupling's own row, and the other's beam."""
    channels, tables, couplings = shared
    block, total = tables.blocks[own], 0.0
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
    shared: tuple[Channels, BeamTables, Couplings],
    coupling: Record,
    own: Beam,
    theirs: Beam,
    place: int,
) -> float:
    """The SNR between two rows' beams, as linear over the rest of a frame in which those stay."""
    channels, tables, couplings = shared
    trend, frame = couplings.trends[coupling.trend], place // FRAME_SLOTS
    beams = (theirs, own) if coupling.end else (own, theirs)
    known = trend.beams[0] == beams[0][1] and trend.beams[1] == beams[1][1]
    if known and trend.place // FRAME_SLOTS == frame - 1 and not np.isnan(trend.slope):
        clear = coupling.clear >> frame - 1
        if clear & 1 == clear >> 1 & 1:  # so this frame starts where the last one ended
            trend.level += trend.slope * (frame * FRAME_SLOTS - trend.place)
            trend.place, trend.slope = frame * FRAME_SLOTS, np.nan
    known &= trend.place >= frame * FRAME_SLOTS
    if not known or (np.isnan(trend.slope) and place != trend.place):
        at = (frame + 1) * FRAME_SLOTS if known else place
        (span, part), powers = coupled_span(channels, coupling, at, frame), 0.0
        for start in range(0, span.paths, LANES):
            powers += squared(responses(tables, between_knots(span, start, part), beams))
        found = summed(powers)
        if known:
            trend.slope = (found - trend.level) / (at - trend.place)
        else:
            trend.beams[0], trend.beams[1], trend.place = beams[0][1], beams[1][1], place
            trend.level, trend.slope = found, np.nan
    later = place - trend.place
    return trend.level + trend.slope * later if later else trend.level
