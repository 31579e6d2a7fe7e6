"""The digital receiver: the V2V paper's eqs. 5 and 6, in the span of the arriving paths.

With h the wanted signal across a panel's elements and J = I + sum of g g^H over interferers' paths,
SINR = h^H J^-1 h. Since h is a sum of steering vectors, that is a quadratic form in the paths'
amplitudes, and its matrix follows from the steering vectors' inner products (Woodbury).
"""

import math
from typing import NamedTuple, Self

import numpy as np

from netsim.antenna.gains import Beam, field_of, gain
from netsim.antenna.panels import ELEMENT_GAIN, RISE, SINE, array_factor
from netsim.antenna.tables import BeamTables
from netsim.core.compiled import Array, Record, kernel
from netsim.core.lanes import LANES, lanes_with, next_lane, pick
from netsim.core.maths import scaled, squared
from netsim.core.timebase import FRAME_SLOTS
from netsim.phy.band import band_correlation
from netsim.phy.interference import coupled_span
from netsim.phy.paths import Span, at_end, at_knots, between_knots, sample_at
from netsim.phy.signal import phasors
from netsim.world.channels import DELAY_S, Channels

DIRECTION = np.dtype([("sine", "f8"), ("rise", "f8"), ("power", "f8")])
_MOST_INTERFERERS = 64  # paths; the strongest are kept
_FAINTEST = 1e-6  # of an interferer's power per element, over the noise


class Workspace(NamedTuple):
    panels: Array  # as in Nodes
    directions: Array  # (knot, wanted or interfering path) of DIRECTION
    interferers: Array  # (knot,): how many of those follow the wanted paths
    forms: Array  # (knot, path, path)
    amplitudes: Array  # (the two knots and then a slot, wanted path)

    @classmethod
    def sized(cls, panels: Array, paths: int) -> Self:
        size = paths + _MOST_INTERFERERS
        directions, forms = np.zeros((2, size), DIRECTION), np.zeros((2, size, size))
        return cls(panels, directions, np.zeros(2, int), forms, np.zeros((3, paths), complex))


@kernel
def add_interferer(
    work: Workspace,
    wanted: int,
    shared: tuple[Channels, BeamTables],
    coupling: Record,
    source: tuple[Beam, float],
    at: tuple[int, int],
) -> None:
    """List the paths from a beam of some weight, for (our panel, frame), after `wanted` ones."""
    (channels, tables), (beam, weight), (panel, frame) = shared, source, at
    for side in range(2):
        span, part = coupled_span(channels, coupling, (frame + side) * FRAME_SLOTS, frame)
        listed = work.directions[side, wanted : wanted + _MOST_INTERFERERS]
        for start in range(0, span.paths, LANES):
            batch = between_knots(span, start, part)
            own, sent = (
                at_end(batch, coupling.end),
                gain(tables, beam, at_end(batch, 1 - coupling.end)),
            )
            amplitude = batch.amplitude * field_of(own, panel, ELEMENT_GAIN)
            strength = weight * amplitude * amplitude * squared(sent)
            sine, rise = field_of(own, panel, SINE), field_of(own, panel, RISE)
            waiting = lanes_with(strength > _FAINTEST)
            while waiting:
                lane, waiting = next_lane(waiting)
                found = (pick(sine, lane), pick(rise, lane), pick(strength, lane))
                work.interferers[side] = _list_interferer(listed, work.interferers[side], found)


@kernel
def _list_interferer(listed: Array, count: int, found: tuple[float, float, float]) -> int:
    """In a full list, a DIRECTION takes the place of the weakest. Returns the new count."""
    place = count % len(listed)
    for other in range(len(listed) * (count == len(listed))):
        place = other if listed[other].power < listed[place].power else place
    if count < len(listed) or listed[place].power <= found[2]:
        listed[place].sine, listed[place].rise, listed[place].power = found
    return min(count + 1, len(listed))


@kernel
def combine(
    sinr: Array,
    work: Workspace,
    wanted: tuple[BeamTables, Span, Beam],
    receiver: tuple[int, int, int],
    band_hz: float,
) -> None:
    """Fill in a frame's SINR from the partner's beam, at a (role, layout, panel)."""
    (tables, span, beam), (role, layout, panel) = wanted, receiver
    for knot in range(2):
        directions, form = work.directions[knot], work.forms[knot]
        for start in range(0, span.paths, LANES):
            batch = at_knots(span, knot * span.paths + start, (knot + 1) * span.paths)
            own, sent = at_end(batch, role), gain(tables, beam, at_end(batch, 1 - role))
            scale = batch.amplitude * field_of(own, panel, ELEMENT_GAIN)
            sine, rise = field_of(own, panel, SINE), field_of(own, panel, RISE)
            for lane in range(min(LANES, span.paths - start)):
                through = complex(pick(sent[0], lane), pick(sent[1], lane))
                work.amplitudes[knot, start + lane] = scaled(through, pick(scale, lane))
                direction = directions[start + lane]
                direction.sine, direction.rise = pick(sine, lane), pick(rise, lane)
        listed = directions[: span.paths + work.interferers[knot]]
        _whiten(form, listed, span.paths, work.panels[layout, panel])
        for p in range(span.paths):
            for q in range(p):
                apart_s = sample_at(span, DELAY_S, knot * span.paths + p)
                apart_s -= sample_at(span, DELAY_S, knot * span.paths + q)
                form[p, q] *= band_correlation(apart_s, band_hz)

    now = work.amplitudes[2, : span.paths]
    for offset in range(FRAME_SLOTS):
        for start in range(0, span.paths, LANES):
            cos, sin = phasors(span, start, offset)
            for lane in range(min(LANES, span.paths - start)):
                first, last = work.amplitudes[0, start + lane], work.amplitudes[1, start + lane]
                level = first + scaled(last - first, offset * (1 / FRAME_SLOTS))
                now[start + lane] = level * complex(pick(cos, lane), pick(sin, lane))
        early, late = _quadratic(work.forms[0], now), _quadratic(work.forms[1], now)
        sinr[offset] = early + (late - early) * offset / FRAME_SLOTS


@kernel
def _whiten(form: Array, directions: Array, paths: int, panel: Record) -> None:
    """Put a_p^H J^-1 a_q, for q <= p < `paths`, in `form`."""
    for p in range(len(directions)):
        for q in range(p):
            a, b = directions[p], directions[q]
            across = array_factor(panel.columns, math.cos(math.pi / 2 * (a.sine - b.sine)))
            form[p, q] = across * array_factor(
                panel.rows, math.cos(math.pi / 2 * (a.rise - b.rise))
            )
        form[p, p] = panel.columns * panel.rows
    for k in range(len(directions) - 1, paths - 1, -1):
        pivot = form[k, k] + 1 / directions[k].power
        for p in range(k):
            for q in range(p + 1):
                form[p, q] -= form[k, p] * form[k, q] / pivot


@kernel
def _quadratic(form: Array, amplitudes: Array) -> float:
    total = 0.0
    for p in range(len(amplitudes)):
        for q in range(p + 1):
            product = (amplitudes[p] * amplitudes[q].conjugate()).real
            total += form[p, q] * (product if p == q else 2 * product)
    return max(total, 0.0)
