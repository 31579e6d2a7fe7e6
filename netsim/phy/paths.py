"""A channel's paths between two of its knots, in batches of sixteen."""

from typing import NamedTuple

import numpy as np

from netsim.antenna.gains import Arrivals
from netsim.core.compiled import Array, Record, kernel
from netsim.core.lanes import Lanes, lane_numbers, load, where
from netsim.core.timebase import CHUNK_SLOTS
from netsim.world.channels import AMPLITUDE, IS_DIRECT, Channels


class Span(NamedTuple):
    """Its samples count from 0: all paths at the earlier knot, and then all at the later one."""

    paths: int
    first: int  # its sample 0, among those of all channels
    direct: float  # scales the direct path's amplitude
    samples: Array  # as in Channels
    arrivals: Array


class Batch(NamedTuple):
    amplitude: Lanes  # 0 in spare lanes
    arrivals: Array  # the rest is as in Arrivals, for both ends
    early: int
    late: int
    part: float


@kernel
def frame_span(channels: Channels, channel: int, frame: int, direct: float) -> Span:
    """Of a channel that has every knot."""
    own = channels.table[channel]
    return span_from(channels, own, frame, direct * own.clear[frame])


@kernel
def span_from(channels: Channels, channel: Record, knot: int, direct: float) -> Span:
    first = channel.first_sample + knot * channel.paths
    return Span(channel.paths, first, direct, channels.samples, channels.arrivals)


@kernel
def span_around(
    channels: Channels, channel: Record, place: int, direct: float
) -> tuple[Span, float]:
    """For a slot of the chunk: the span of any channel, and how far into it the slot is."""
    steps = place * (channel.knots - 1) / CHUNK_SLOTS
    knot = min(int(steps), channel.knots - 2)
    return span_from(channels, channel, knot, direct), steps - knot


@kernel
def samples_from(span: Span, field: int, start: int) -> Lanes:
    return load(span.samples[field], span.first + start)


@kernel
def sample_at(span: Span, field: int, sample: int) -> float:
    return span.samples[field, np.uint32(span.first + sample)]  # unsigned spares a test of the sign


@kernel
def at_knots(span: Span, start: int, stop: int) -> Batch:
    """Samples as they are, from `start` and before `stop`."""
    amplitude = _left_of(span, start, stop, samples_from(span, AMPLITUDE, start))
    return Batch(amplitude, span.arrivals, span.first + start, span.first + start, 0.0)


@kernel
def between_knots(span: Span, start: int, part: float) -> Batch:
    """Paths from `start` on, some part of the way through the span."""
    early, late = (
        samples_from(span, AMPLITUDE, start),
        samples_from(span, AMPLITUDE, start + span.paths),
    )
    amplitude = _left_of(span, start, span.paths, early + part * (late - early))
    return Batch(
        amplitude, span.arrivals, span.first + start, span.first + start + span.paths, part
    )


@kernel
def at_end(batch: Batch, end: int) -> Arrivals:
    return Arrivals(batch.arrivals[end & 1], batch.early, batch.late, batch.part)


@kernel
def _left_of(span: Span, start: int, stop: int, amplitude: Lanes) -> Lanes:
    if span.direct != 1:
        blocked = amplitude * span.direct
        amplitude = where(samples_from(span, IS_DIRECT, start) > 0, blocked, amplitude)
    return where(lane_numbers() < stop - start, amplitude, 0)
