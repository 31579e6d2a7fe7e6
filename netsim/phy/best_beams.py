"""What only the truth tells: the strongest pair of beams, and how one end's beams compare."""

from netsim.antenna.gains import (
    Beam,
    BeamPair,
    block_gains,
    gain,
    met_by,
    panel_peak,
    peak_gain,
    strongest_beam,
)
from netsim.antenna.tables import BeamTables
from netsim.core.compiled import Array, kernel
from netsim.core.lanes import LANES, lane_numbers, lanes_with, load, next_lane, pick, store
from netsim.core.maths import squared
from netsim.phy.paths import Span, at_end, at_knots, samples_from
from netsim.phy.signal import mean_power
from netsim.world.channels import AMPLITUDE

Found = tuple[tuple[int, int], float]  # the two ends' codewords, and their `mean_power`
UNKNOWN = ((-1, -1), -1.0)

_MANY = 16  # paths, among which the best beams may gather several, and be the best for none
ROUNDING = 1 + 1e-6  # two sums of one power differ by less, as do those of two levels' twins
_SLIGHT = 0.01  # of a pair's power, below which a path does not change the choice of a beam


@kernel
def strongest_pair(
    powers: Array,
    tables: BeamTables,
    span: Span,
    codebooks: tuple[int, int],
    hints: tuple[Found, tuple[int, int]],
) -> Found:
    """The data codewords with the highest `mean_power`, among the best pairs of single paths.

    `hints` are the pair in use and the last frame's best, or UNKNOWN's. Among many paths, that
    best is challenged at the frame's end alone. Without it, each end then tries all its codewords
    in turn. `powers` is scratch, by lane.
    """
    (present, last), many = hints, span.paths > _MANY
    follows = many and last[0] >= 0
    best, knots = UNKNOWN if many else present, (int(follows), 2)
    if follows:
        best = _better(tables, span, codebooks, knots, last, best)
    best = _best_of_paths(tables, span, codebooks, knots, best)
    if many and not follows and best[1] > 0:
        for end in (1, 0, 1):
            beams = ((codebooks[0], best[0][0]), (codebooks[1], best[0][1]))
            reply = _best_reply(powers, tables, span, beams, end, best[1])
            pair = (best[0][0], reply) if end else (reply, best[0][1])
            best = _better(tables, span, codebooks, knots, pair, best)
    if follows and best[0] != present[0]:
        start = _better(tables, span, codebooks, (0, 1), best[0], UNKNOWN)
        best = (best[0], (start[1] + best[1]) / 2)
    best = present if present[0] == best[0] or present[1] * ROUNDING >= best[1] else best
    return best if best[1] >= 0 else ((0, 0), 0.0)


@kernel
def _better(
    tables: BeamTables,
    span: Span,
    codebooks: tuple[int, int],
    knots: tuple[int, int],
    pair: tuple[int, int],
    best: Found,
) -> Found:
    if pair == best[0]:
        return best
    found = mean_power(tables, span, ((codebooks[0], pair[0]), (codebooks[1], pair[1])), knots)
    return (pair, found) if found > best[1] else best


@kernel
def _best_of_paths(
    tables: BeamTables,
    span: Span,
    codebooks: tuple[int, int],
    knots: tuple[int, int],
    best: Found,
) -> Found:
    tried, stop = (-1, -1), knots[1] * span.paths
    for start in range(knots[0] * span.paths, stop, LANES):
        batch = at_knots(span, start, stop)
        # A path that is 6 dB short even on perfect beams cannot lead.
        ceiling = 4 * batch.amplitude * batch.amplitude
        for end in range(2):
            ceiling *= peak_gain(tables, codebooks[end], at_end(batch, end))
        there = (samples_from(span, AMPLITUDE, start) > 0) & (lane_numbers() < stop - start)
        waiting = lanes_with(there & (ceiling > best[1]))
        while waiting:
            lane, waiting = next_lane(waiting)
            pair = (
                strongest_beam(tables, codebooks[0], batch.arrivals[0], batch.early + lane),
                strongest_beam(tables, codebooks[1], batch.arrivals[1], batch.early + lane),
            )
            if pair != tried:
                best, tried = _better(tables, span, codebooks, knots, pair, best), pair
                waiting &= lanes_with(ceiling > best[1])
    return best


@kernel
def _best_reply(
    powers: Array, tables: BeamTables, span: Span, beams: BeamPair, end: int, level: float
) -> int:
    """One end's strongest data codeword while the other holds."""
    codeword_powers(powers, tables, span, (end, beams), (0, 1), _SLIGHT * level)
    return strongest_codeword(tables, powers, beams[end])


@kernel
def strongest_codeword(tables: BeamTables, powers: Array, present: Beam) -> int:
    """The data codeword with the most of `powers`, by lane. A tie keeps the present one."""
    codewords, best = tables.codewords[present[0]], present[1]
    for beam, codeword in enumerate(codewords):
        if codeword.carries_data and powers[codeword.lane] > powers[codewords[best].lane]:
            best = beam
    return best


@kernel
def codeword_powers(
    powers: Array,
    tables: BeamTables,
    span: Span,
    swept: tuple[int, BeamPair],
    knots: tuple[int, int],
    faintest: float,
) -> None:
    """By lane: `mean_power` of each of one end's codewords, while the other end keeps its beam.

    A path is left out at a panel where it cannot give more than `faintest`.
    """
    (end, beams), powers[:] = swept, 0
    codebook, weight, stop = beams[end][0], 1 / (knots[1] - knots[0]), knots[1] * span.paths
    for start in range(knots[0] * span.paths, stop, LANES):
        batch = at_knots(span, start, stop)
        own, sent = (
            at_end(batch, end),
            squared(gain(tables, beams[1 - end], at_end(batch, 1 - end))),
        )
        sent *= batch.amplitude * batch.amplitude
        for index, block in enumerate(tables.blocks[codebook]):
            if block.panel < 0:
                break
            waiting = lanes_with(sent * panel_peak(tables, codebook, own, block.panel) > faintest)
            met, total = met_by(own, block), load(powers, index * LANES)
            while waiting:
                lane, waiting = next_lane(waiting)
                total += pick(sent, lane) * weight * squared(block_gains(tables, block, met, lane))
            store(powers, index * LANES, total)
