"""The distribution of a run's SINR."""

import math

import numpy as np

from netsim.core.compiled import Array, kernel
from netsim.core.timebase import CHUNK_SLOTS, FRAME_SLOTS
from netsim.records.slots import TRACKING, SlotLog


class SinrCounts:
    """A histogram of both directions' SINR while tracking, from one slot in each frame."""

    LOW_DB, BINS = -20, 200  # of half a dB; the two at the ends take all beyond them

    def __init__(self) -> None:
        self.counts = np.zeros(self.BINS, int)

    def add(self, log: SlotLog) -> None:
        _count_sinr(self.counts, log, self.LOW_DB)


@kernel
def _count_sinr(counts: Array, log: SlotLog, low_db: float) -> None:
    for index in range(len(log.link)):
        for slot in range(index % FRAME_SLOTS, CHUNK_SLOTS, FRAME_SLOTS):
            for role in range(2 * (log.phase[index, slot] == TRACKING)):
                place = 2 * (10 * math.log10(log.sinr_lin[index, role, slot] + 1e-9) - low_db)
                counts[int(min(max(place, 0), len(counts) - 1))] += 1
