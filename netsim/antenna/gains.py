"""Codewords' gains along paths, from their tables.

Lanes hold sixteen paths for one codeword, or a block of sixteen codewords for one path.
"""

from typing import NamedTuple

import numpy as np

from netsim.antenna.panels import COLUMN_GAIN, ELEMENT_GAIN, RISE, SINE
from netsim.antenna.tables import BeamTables
from netsim.core.compiled import Array, Record, kernel
from netsim.core.lanes import LANES, Lanes, gather, load, pick
from netsim.core.maths import product, squared

Beam = tuple[int, int]  # a codebook, and one of its codewords
BeamPair = tuple[Beam, Beam]  # at the two ends of a channel
Block = tuple[int, int]  # a codebook, and one of its blocks
Gain = tuple[Lanes, Lanes]  # the real and imaginary parts of an amplitude gain
Met = tuple[Lanes, Lanes, Lanes]  # at one panel: the sine, the rise, and what scales its tables


class Arrivals(NamedTuple):
    """How sixteen paths meet one end's panels, some part of the way between two knots."""

    fields: Array  # (panel, field, sample)
    early: int  # the first path's sample at each of the knots
    late: int
    part: float


@kernel
def field_of(arrivals: Arrivals, panel: int, field: int) -> Lanes:
    row = arrivals.fields[np.uint8(panel), np.uint8(field)]  # unsigned spares a test of the sign
    early = load(row, arrivals.early)
    return early + arrivals.part * (load(row, arrivals.late) - early)


@kernel
def met_by(arrivals: Arrivals, block: Record) -> Met:
    """For `block_gains`."""
    return _met(arrivals, block.panel, block.terms)


@kernel
def _met(arrivals: Arrivals, panel: int, terms: int) -> Met:
    sine = field_of(arrivals, panel, SINE)
    rise = field_of(arrivals, panel, RISE) if terms else sine
    return sine, rise, field_of(arrivals, panel, _scale_field(terms > 0))


@kernel
def gain(tables: BeamTables, beam: Beam, arrivals: Arrivals) -> Gain:
    """A codeword's, along each of the paths."""
    codeword = tables.codewords[beam]
    return _response(tables, codeword, _met(arrivals, codeword.panel, codeword.terms))


@kernel
def block_gains(tables: BeamTables, block: Record, met: Met, lane: int) -> Gain:
    """Those of a BLOCK's codewords, along one of the paths that it has met."""
    sine, rise, scale = pick(met[0], lane), pick(met[1], lane), pick(met[2], lane)
    real = imag = 0.0
    if not block.terms:
        real, imag = _look_up_block(tables, block.first, sine)
    for line in range(block.first, block.first + 2 * block.terms, 2):
        term = product(_look_up_block(tables, line, sine), _look_up_block(tables, line + 1, rise))
        real, imag = real + term[0], imag + term[1]
    return real * scale, imag * scale


@kernel
def block_of(tables: BeamTables, beam: Beam) -> Block:
    return beam[0], tables.codewords[beam].lane // LANES


@kernel
def own_lane(tables: BeamTables, beam: Beam, of_block: Lanes) -> float:
    """A codeword's value, from those of its block."""
    return pick(of_block, tables.codewords[beam].lane % LANES)


@kernel
def _scale_field(rows_steer: bool) -> int:
    return ELEMENT_GAIN if rows_steer else COLUMN_GAIN


@kernel
def _response(tables: BeamTables, codeword: Record, met: Met) -> Gain:
    real, imag, line, left = 0.0, 0.0, codeword.first + 0, codeword.terms + 0
    while True:
        term = _look_up(tables, line, met[0])
        if left:
            term = product(term, _look_up(tables, line + 1, met[1]))
        real, imag, line, left = real + term[0], imag + term[1], line + 2, left - 1
        if left <= 0:
            return real * met[2], imag * met[2]


@kernel
def _place(tables: BeamTables, sine: Lanes) -> tuple[Lanes, Lanes]:
    """The tables' point below a sine, and the share of the way to the next."""
    steps = np.float32(tables.side_by_side.shape[1] - 1)
    place = sine * (steps / np.float32(2)) + steps / np.float32(2)
    below = np.floor(min(abs(place), steps - np.float32(1)))
    return below, place - below


@kernel
def _look_up(tables: BeamTables, line: int, sine: Lanes) -> Gain:
    below, part = _place(tables, sine)
    real, imag, next_real, next_imag = gather(tables.response[np.uint32(line)], below + below)
    return real + part * (next_real - real), imag + part * (next_imag - imag)


@kernel
def _look_up_block(tables: BeamTables, line: int, sine: float) -> Gain:
    (below, part), table = _place(tables, sine), tables.side_by_side[np.uint32(line)]
    points = table[np.uint32(below)]  # the next one follows it
    real, imag = load(points, 0), load(points, LANES)
    real += part * (load(points, 2 * LANES) - real)
    return real, imag + part * (load(points, 3 * LANES) - imag)


@kernel
def panel_peak(tables: BeamTables, codebook: int, arrivals: Arrivals, panel: int) -> Lanes:
    """No codeword's power gain is higher, along each path at one panel."""
    elements = tables.codewords[codebook, 0].most
    amplitude = field_of(arrivals, panel, _scale_field(elements <= 0))
    return amplitude * amplitude * abs(elements)


@kernel
def peak_gain(tables: BeamTables, codebook: int, arrivals: Arrivals) -> Lanes:
    """No codeword's power gain along each path is higher."""
    most = 0.0
    for panel in range(len(arrivals.fields)):
        most = max(most, panel_peak(tables, codebook, arrivals, panel))
    return most


@kernel
def strongest_beam(tables: BeamTables, codebook: int, fields: Array, sample: int) -> int:
    """The best data codeword along one sample of (panel, field, sample) arrivals."""
    _, panels, rises, sines = tables.strongest.shape
    best, best_power, corners = 0, -1.0, 1 if rises == 1 else 4  # a grid is coarser than a line
    for panel in range(min(panels, len(fields))):
        own = fields[panel, :, np.uint32(sample)]
        elements = tables.codewords[codebook, 0].most
        if best_power >= abs(elements) * own[_scale_field(elements <= 0)] ** 2:
            continue
        sine, rise = (own[SINE] + 1.0) * 0.5 * (sines - 1), (own[RISE] + 1.0) * 0.5 * (rises - 1)
        column = int(sine + 0.5) if rises == 1 else min(int(sine), sines - 2)
        row, tried = max(min(int(rise), rises - 2), 0), -1
        for corner in range(corners):
            beam = tables.strongest[codebook, panel, row + corner // 2, column + corner % 2] + 0
            if beam >= 0 and beam != tried:
                codeword, tried = tables.codewords[codebook, beam], beam
                met = (own[SINE], own[RISE], own[_scale_field(codeword.terms > 0)])
                found = squared(_response(tables, codeword, met))
                best, best_power = (beam, found) if found > best_power else (best, best_power)
    return best
