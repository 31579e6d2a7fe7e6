"""One link's SINR over time, for the report's figure of it."""

from typing import NamedTuple

import numpy as np

from netsim.core.compiled import Array
from netsim.core.timebase import CHUNK_SLOTS
from netsim.records.slots import IDLE, SlotLog


class Timeline(NamedTuple):
    """One link, slot by slot."""

    start_ms: int
    phase: Array  # (slot,)
    sinr_lin: Array  # (slot,): of the worse direction


class Timelines:
    """Keeps the start of the first few links' lives."""

    LINKS = 8
    SLOTS = 5000

    def __init__(self) -> None:
        self._parts: dict[int, list[Timeline]] = {}

    def add(self, log: SlotLog) -> None:
        for index in np.flatnonzero((log.link >= 0) & (log.link < self.LINKS)):
            parts = self._parts.setdefault(int(log.link[index]), [])
            if len(parts) < self.SLOTS // CHUNK_SLOTS:
                parts.append(
                    Timeline(log.first_slot, log.phase[index].copy(), log.sinr_lin[index].min(0))
                )

    def longest(self) -> Timeline | None:
        """The one that lived longest, which is the same link for every controller."""
        timelines = []
        for parts in self._parts.values():
            phase = np.concatenate([part.phase for part in parts])
            sinr_lin = np.concatenate([part.sinr_lin for part in parts])
            alive = phase != IDLE
            start_ms = parts[0].start_ms + int(alive.argmax())
            timelines.append(Timeline(start_ms, phase[alive], sinr_lin[alive]))
        return max(timelines, key=lambda timeline: len(timeline.phase), default=None)
