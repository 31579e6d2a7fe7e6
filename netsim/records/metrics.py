"""One run's metrics, summed a chunk at a time. docs/metrics.md defines them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from netsim.compiled import Array, kernel
from netsim.records.alignments import Alignment
from netsim.records.slots import IDLE, TRACKING, SlotLog
from netsim.timebase import SLOT_SYMBOLS

_SEAT = np.dtype([("link", "i8"), ("outage_slots", "i8"), ("aligned", "?")], align=True)


class Metric(ABC):
    """A user's own metric. Each controller and seed gets a fresh instance."""

    @abstractmethod
    def add(self, log: SlotLog) -> None:
        """Take in the next 100 ms."""

    @abstractmethod
    def value(self) -> float | None:
        """The run's value, or None where it is undefined."""


class Tally:
    def __init__(self, seats: int) -> None:
        self.pair_slots = self._tracking_slots = self._good_slots = self._symbols = 0
        self._bits = self._loss_db = 0.0
        self._outages_ms: list[int] = []
        self._seats = np.zeros(seats, _SEAT)

    def add(self, log: SlotLog) -> None:
        alive, tracking, good = log.phase != IDLE, log.phase == TRACKING, log.good

        self.pair_slots += int(np.count_nonzero(alive))
        self._tracking_slots += int(np.count_nonzero(tracking))
        self._good_slots += int(np.count_nonzero(good))
        self._symbols += int(log.symbols.sum())
        self._bits += float(log.efficiency_bps_hz.sum()) / 2
        self._loss_db += float((log.beam_loss_db * tracking).sum())

        lengths = np.empty(good.size + len(good), int)
        self._outages_ms += lengths[: _end_outages(lengths, self._seats, log, good)].tolist()

    def metrics(self, alignments: Sequence[Alignment]) -> dict[str, float | None]:
        outages_ms = self._outages_ms + [ms for ms in self._seats["outage_slots"].tolist() if ms]
        first = [it for it in alignments if it.cause == "new"]
        first_ms = [it.latency_ms for it in first]
        recovery_ms = [it.latency_ms for it in alignments if it.cause == "failure"]
        return {
            "spectral_efficiency_bps_hz": _ratio(self._bits, self.pair_slots),
            "tracking_accuracy": _ratio(self._good_slots, self.pair_slots),
            "alignment_latency_mean_ms": _ratio(sum(first_ms), len(first_ms)),
            "alignment_latency_p50_ms": _percentile(first_ms, 50),
            "alignment_latency_p95_ms": _percentile(first_ms, 95),
            "recovery_latency_p50_ms": _percentile(recovery_ms, 50),
            "recovery_latency_p95_ms": _percentile(recovery_ms, 95),
            "outage_p95_ms": _percentile(outages_ms, 95),
            "alignments": len(first),
            "unfinished_alignments": sum(not it.finished for it in first),
            "beam_failures": len(recovery_ms),
            "overhead_fraction": _ratio(self._symbols, self.pair_slots * SLOT_SYMBOLS),
            "beam_loss_db": _ratio(self._loss_db, self._tracking_slots),
        }


@kernel
def _end_outages(lengths: Array, seats: Array, log: SlotLog, good: Array) -> int:
    """List the outages that end in a chunk: runs of bad slots on links that have been aligned."""
    count = 0
    for seat in range(len(seats)):
        state = seats[seat]
        for slot in range(good.shape[1]):
            gone = log.phase[seat, slot] == IDLE or state.link != log.link[seat]
            if state.outage_slots and (gone or good[seat, slot]):
                lengths[count], state.outage_slots = state.outage_slots, 0
                count += 1
            state.link = log.link[seat]
            state.aligned = log.phase[seat, slot] == TRACKING or (state.aligned and not gone)
            state.outage_slots += state.aligned and not good[seat, slot]
    return count


def _ratio(total: float, count: int) -> float | None:
    return total / count if count else None


def _percentile(values: list[int], percent: float) -> float | None:
    return float(np.percentile(values, percent)) if values else None
