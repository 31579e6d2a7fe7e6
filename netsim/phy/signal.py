"""What a pair of beams receives over a link's paths and its band. H is never built.

Gains are worked out at a frame's two knots and are linear between them; phases are per slot.
"""

from typing import NamedTuple, Self

import numpy as np

from netsim.antenna.gains import (
    Beam,
    BeamPair,
    Block,
    Gain,
    block_gains,
    block_of,
    gain,
    met_by,
    own_lane,
)
from netsim.antenna.tables import BeamTables
from netsim.core.compiled import Array, kernel
from netsim.core.lanes import (
    LANES,
    Lanes,
    in_every_lane,
    lane_numbers,
    lanes_with,
    load,
    next_lane,
    pick,
    store,
    summed,
)
from netsim.core.maths import cos_sin, product, squared
from netsim.core.timebase import FRAME_SLOTS
from netsim.phy.band import Taps, add_to_taps, band_power
from netsim.phy.paths import Batch, Span, at_end, at_knots, between_knots, sample_at, samples_from
from netsim.world.channels import TURNS, TURNS_PER_SLOT

BOTH_KNOTS = (0, 2)
_FAINT = 1e-6  # of all paths' power, for one


class Scratch(NamedTuple):
    taps: Taps
    amplitudes: Array  # (real or imaginary part, sample): see `fill_incident`
    powers: Array  # by lane of a codebook

    @classmethod
    def sized(cls, tables: BeamTables, paths: int) -> Self:
        amplitudes = np.zeros((2, 2 * paths + LANES), np.float32)
        return cls(Taps.sized(paths), amplitudes, tables.by_lane())


@kernel
def responses(tables: BeamTables, batch: Batch, beams: BeamPair) -> Gain:
    """Paths' complex amplitudes between two codewords, before their own phases."""
    both = product(
        gain(tables, beams[0], at_end(batch, 0)), gain(tables, beams[1], at_end(batch, 1))
    )
    return both[0] * batch.amplitude, both[1] * batch.amplitude


@kernel
def mean_power(tables: BeamTables, span: Span, beams: BeamPair, knots: tuple[int, int]) -> float:
    """The SNR over a range of the frame's two knots, with fast fading averaged out."""
    powers, stop = 0.0, knots[1] * span.paths
    for start in range(knots[0] * span.paths, stop, LANES):
        powers += squared(responses(tables, at_knots(span, start, stop), beams))
    return summed(powers) / (knots[1] - knots[0])


@kernel
def frame_snr(
    scratch: Scratch, tables: BeamTables, span: Span, beams: BeamPair, band_hz: float
) -> tuple[Lanes, float]:
    """The SNR over a band in each slot of the frame, and `mean_power`."""
    powers, amplitudes = 0.0, scratch.amplitudes
    for start in range(0, 2 * span.paths, LANES):
        found = responses(tables, at_knots(span, start, 2 * span.paths), beams)
        _keep(amplitudes, start, found)
        powers += squared(found)

    total, count, offsets = summed(powers), 0, min(lane_numbers(), FRAME_SLOTS - 1)
    parts = offsets * (1 / FRAME_SLOTS)
    for start in range(0, span.paths, LANES):
        strength = squared(_kept(amplitudes, start)) + squared(
            _kept(amplitudes, span.paths + start)
        )
        waiting = lanes_with((strength > _FAINT * total) & (lane_numbers() < span.paths - start))
        while waiting:
            lane, waiting = next_lane(waiting)
            path = start + lane
            early, late = (
                amplitudes[:, np.uint32(path)],
                amplitudes[:, np.uint32(span.paths + path)],
            )
            level = (
                early[0] + parts * (late[0] - early[0]),
                early[1] + parts * (late[1] - early[1]),
            )
            turns = sample_at(span, TURNS, path) + offsets * sample_at(span, TURNS_PER_SLOT, path)
            count = add_to_taps(scratch.taps, count, span, path, product(level, cos_sin(turns)))
    return band_power(scratch.taps, count, band_hz, parts), total / 2


@kernel
def phasors(span: Span, start: int, offset: int) -> Gain:
    """Of the paths from `start` on, in a slot of the frame."""
    per_slot = samples_from(span, TURNS_PER_SLOT, start)
    return cos_sin(samples_from(span, TURNS, start) + offset * per_slot)


@kernel
def fill_incident(
    scratch: Scratch, tables: BeamTables, span: Span, held: tuple[int, Beam], offset: int
) -> None:
    """Put in `amplitudes` each path's in one slot, through the beam that one end holds.

    For one slot, it is half the work to move the path than to move its response.
    """
    end, beam = held
    for start in range(0, span.paths, LANES):
        batch = between_knots(span, start, offset * (1 / FRAME_SLOTS))
        real, imag = product(gain(tables, beam, at_end(batch, end)), phasors(span, start, offset))
        _keep(scratch.amplitudes, start, (real * batch.amplitude, imag * batch.amplitude))


@kernel
def block_signals(
    scratch: Scratch,
    tables: BeamTables,
    span: Span,
    swept: tuple[int, Block],
    when: tuple[int, float],
) -> tuple[Lanes, Lanes, Lanes]:
    """What a block of the other end's codewords gets of those, for (slot in the frame, band).

    That is the two parts of the amplitude at the band's centre, and the SNR over the band.
    """
    (end, block), part, band_hz = swept, when[0] * (1 / FRAME_SLOTS), when[1]
    lines, count, total, real, imag = tables.blocks[block], 0, 0.0, 0.0, 0.0
    for start in range(0, span.paths, LANES):
        met = met_by(at_end(between_knots(span, start, part), end), lines)
        incident = _kept(scratch.amplitudes, start)
        strength = squared(incident) * met[2] * met[2]
        total += summed(strength)
        waiting = lanes_with(strength > _FAINT * total)
        while waiting:
            lane, waiting = next_lane(waiting)
            own = (pick(incident[0], lane), pick(incident[1], lane))
            signal = product(block_gains(tables, lines, met, lane), own)
            count = add_to_taps(scratch.taps, count, span, start + lane, signal)
            real, imag = real + signal[0], imag + signal[1]
    return real, imag, band_power(scratch.taps, count, band_hz, in_every_lane(part))


@kernel
def slot_snr(
    scratch: Scratch, tables: BeamTables, span: Span, beams: BeamPair, when: tuple[int, float]
) -> float:
    """Of one pair of beams, for (slot in the frame, band)."""
    fill_incident(scratch, tables, span, (0, beams[0]), when[0])
    signals = block_signals(scratch, tables, span, (1, block_of(tables, beams[1])), when)
    return own_lane(tables, beams[1], signals[2])


@kernel
def _keep(amplitudes: Array, start: int, found: Gain) -> None:
    store(amplitudes[0], start, found[0])
    store(amplitudes[1], start, found[1])


@kernel
def _kept(amplitudes: Array, start: int) -> Gain:
    return load(amplitudes[0], start), load(amplitudes[1], start)
