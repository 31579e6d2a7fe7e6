"""For those who look only at frame starts, while something else is woken in between."""

import numpy as np

from netsim.controllers.observation import Observation

_EVENTS = ("new", "failed", "finished")


class Inbox:
    """Keeps the events and measurements of mid-frame observations until the frame starts."""

    def __init__(self) -> None:
        self._kept: list[Observation] = []

    def keep(self, seen: Observation) -> None:
        if len(seen):
            self._kept.append(seen.select(np.arange(len(seen))))

    def merged(self, seen: Observation) -> Observation:
        """`seen`, as it would have been without those calls."""
        if not self._kept:
            return seen
        seen = seen.select(np.arange(len(seen)))
        places = {end: place for place, end in enumerate(seen.table[["link", "role"]].tolist())}
        for earlier in reversed(self._kept):
            for status, rsrp_dbm in zip(earlier.table, earlier.rsrp_dbm, strict=True):
                if (place := places.get((status["link"], status["role"]))) is not None:
                    for event in _EVENTS:
                        seen.table[event][place] |= status[event]
                    np.copyto(seen.rsrp_dbm[place], rsrp_dbm, where=np.isnan(seen.rsrp_dbm[place]))
        self._kept.clear()
        return seen
