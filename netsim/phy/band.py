"""The mean SNR over a band, from paths of different delays.

Paths of one delay fade together in any band, and are summed as a tap. Lanes hold the slots of a
frame, or a block of codewords.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from netsim.core.compiled import Array, kernel
from netsim.core.lanes import (
    LANES,
    Lanes,
    highest,
    lane_numbers,
    lanes_with,
    load,
    next_lane,
    pick,
    store,
)
from netsim.core.maths import cos_sin
from netsim.phy.paths import Span, sample_at
from netsim.world.channels import DELAY_S

_NEGLIGIBLE = 1e-3  # of the whole power, for what two taps add together
_STILL_TURNS = 1e-4  # across the band: two taps that drift less in a span count as still


class Taps(NamedTuple):
    signals: Array  # (tap, the lanes' real parts and then their imaginary ones)
    delays_s: Array  # (knot, tap)
    shares: Array  # (tap,): the most that it has, in any lane, of the power of all taps

    @classmethod
    def sized(cls, paths: int) -> Self:
        rows = np.zeros((3, paths + LANES), np.float32)
        return cls(np.empty((paths, 2 * LANES), np.float32), rows[:2], rows[2])


@kernel
def add_to_taps(taps: Taps, count: int, span: Span, path: int, signal: tuple[Lanes, Lanes]) -> int:
    """A path joins the last of `count` taps, or starts another. Returns their new count."""
    early_s, late_s = sample_at(span, DELAY_S, path), sample_at(span, DELAY_S, span.paths + path)
    tap, (real, imag) = np.uint32(max(count - 1, 0)), signal
    if count and taps.delays_s[0, tap] == early_s and taps.delays_s[1, tap] == late_s:
        real, imag = real + load(taps.signals[tap], 0), imag + load(taps.signals[tap], LANES)
    else:
        tap, count = np.uint32(count), count + 1
        taps.delays_s[0, tap], taps.delays_s[1, tap] = early_s, late_s
    store(taps.signals[tap], 0, real)
    store(taps.signals[tap], LANES, imag)
    return count


@kernel
def band_correlation(delay_s: Lanes, band_hz: float) -> Lanes:
    """The mean over a band of the phasor between two paths, `delay_s` apart."""
    turns = abs(delay_s * (band_hz / 2)) + 1e-20
    return cos_sin(turns)[1] / (math.tau * turns)


@kernel
def band_power(taps: Taps, count: int, band_hz: float, parts: Lanes) -> Lanes:
    """Of some taps, each lane's part of the way through the span. Resolved ones add in power."""
    total = 0.0
    for tap in range(count):
        total += _overlap(taps, tap, tap)
    scale, moves = 1 / (total + 1e-30), highest(parts) > pick(parts, 0)
    for tap in range(count * (count > 1)):
        taps.shares[tap] = highest(_overlap(taps, tap, tap) * scale)
    for tap in range(1, count):
        for start in range(0, tap, LANES):
            apart_s = taps.delays_s[0, tap] - load(taps.delays_s[0], start)
            drift_s = taps.delays_s[1, tap] - load(taps.delays_s[1], start) - apart_s
            least = _NEGLIGIBLE * max(math.pi * band_hz * (abs(apart_s) - abs(drift_s)), 1)
            matter = taps.shares[tap] * load(taps.shares, start) > least * least
            waiting = lanes_with(matter & (lane_numbers() < tap - start))
            if not waiting:
                continue
            still = band_correlation(apart_s + drift_s * pick(parts, 0), band_hz)
            drifting = lanes_with(abs(drift_s) > _STILL_TURNS / band_hz) * moves
            while waiting:
                lane, waiting = next_lane(waiting)
                correlation = pick(still, lane)
                if drifting >> lane & 1:
                    now_s = pick(apart_s, lane) + pick(drift_s, lane) * parts
                    correlation = band_correlation(now_s, band_hz)
                total += 2 * correlation * _overlap(taps, tap, start + lane)
    return max(total, 0)


@kernel
def _overlap(taps: Taps, one: int, other: int) -> Lanes:
    a, b = taps.signals[np.uint32(one)], taps.signals[np.uint32(other)]
    return load(a, 0) * load(b, 0) + load(a, LANES) * load(b, LANES)
