"""A beam controller for netsim. Try it with:

netsim check FILE:MyController
netsim compare highway --controllers exhaustive,ekf,FILE:MyController
"""

import netsim


class MyController(netsim.EndController):
    """One end of one link: points from positions, then follows the strongest nearby beam."""

    # Besides every 10 ms frame, call decide as soon as the link forms or fails.
    wake_on = netsim.Wake.NEW | netsim.Wake.FAILED

    # Parameters come from the scenario's [controllers.LABEL] table.
    def __init__(self, level: int = 6, reach: int = 2) -> None:
        self.level, self.reach = level, reach
        self.tries = 0

    def decide(self, end: netsim.End) -> netsim.Choice | None:
        if end.busy:  # probes or a sweep are under way
            return None
        if end.tracking:  # the link is up: probe narrower or nearby beams, and use the strongest
            self.tries = 0
            narrower = end.codebook.children(end.beam, depth=3)
            nearby = end.codebook.neighbours(end.beam)
            return netsim.Choice(probes=narrower if len(narrower) else nearby)

        self.tries += 1
        beam = end.codebook.toward(end.bearing_rad, self.level)  # KEEP if positions are unknown
        if beam == netsim.KEEP or self.tries > 3:  # fall back on the 5G sweep
            return netsim.Choice(start=netsim.Procedure(netsim.p1(level=3, ssb_period_ms=20)))
        return netsim.Choice(beam, probes=end.codebook.neighbours(beam, self.reach))
