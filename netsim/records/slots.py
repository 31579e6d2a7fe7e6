"""What happened to every link in each slot of one chunk."""

from typing import NamedTuple, Self

import numpy as np

from netsim.core.compiled import Array
from netsim.core.timebase import CHUNK_SLOTS

IDLE, ALIGNING, TRACKING = 0, 1, 2
MAX_BEAM_LOSS_DB = 100.0  # stands for a beam pair that receives nothing at all


class SlotLog(NamedTuple):
    """What happened to every link in each slot of 100 ms.

    An index holds at most one link in a chunk. Where `phase` is IDLE the rest means nothing.
    """

    first_slot: int
    threshold_lin: float  # of a good slot
    data_lin: float  # from which data flows
    link: Array  # (link,)
    phase: Array  # (link, slot)
    beam: Array  # (link, role, slot)
    sinr_lin: Array  # (link, receiving role, slot); while aligning, what data would get
    symbols: Array  # (link, slot): spent on its own probes and reports
    beam_loss_db: Array  # (link, slot), while tracking
    share: Array  # (link, slot): of the slot, what it may use for data
    overhead: Array  # (link, slot): of the slot, what its nodes spend on SSBs, probes and reports
    sends: Array  # (link, sending role, slot): whether it sent data, or padding
    cell: Array  # (link, slot): the one that a user has, or -1

    @classmethod
    def empty(cls, first_slot: int, link: Array, threshold_lin: float, data_lin: float) -> Self:
        both, each = (len(link), CHUNK_SLOTS), (len(link), 2, CHUNK_SLOTS)
        return cls(
            first_slot,
            threshold_lin,
            data_lin,
            link.copy(),
            phase=np.zeros(both, np.int8),
            beam=np.zeros(each, np.int32),
            sinr_lin=np.zeros(each, np.float32),
            symbols=np.zeros(both, np.float32),
            beam_loss_db=np.zeros(both, np.float32),
            share=np.zeros(both, np.float32),
            overhead=np.zeros(both, np.float32),
            sends=np.zeros(each, bool),
            cell=np.full(both, -1, np.int32),
        )

    @property
    def passes(self) -> Array:
        """(link, receiving role, slot): whether data could get through."""
        return (self.sinr_lin >= self.data_lin) & (self.phase == TRACKING)[:, None]

    @property
    def good(self) -> Array:
        """(link, slot): whether it tracks, with both directions at the threshold or above."""
        return (self.sinr_lin.min(axis=1) >= self.threshold_lin) & (self.phase == TRACKING)

    @property
    def efficiency_bps_hz(self) -> Array:
        """(link, receiving role, slot), less the overhead."""
        return np.log2(1 + self.sinr_lin * self.passes) * (1 - self.overhead)[:, None]

    def part(self, indices: Array, first_slot: int, slots: int) -> Self:
        """The same log, for some indices and a span of its slots."""
        span = slice(first_slot - self.first_slot, first_slot - self.first_slot + slots)
        parts = (values[..., span].take(indices, axis=0) for values in self[4:])
        return type(self)(first_slot, self.threshold_lin, self.data_lin, self.link[indices], *parts)
