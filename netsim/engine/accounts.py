"""Turns each finished chunk into sums, and at last into the run's metrics."""

import numpy as np

from netsim.core.compiled import Array, kernel, pinned
from netsim.core.maths import decibels
from netsim.core.timebase import CHUNK_SLOTS, FRAME_SLOTS
from netsim.phy.best_beams import ROUNDING, codeword_powers
from netsim.phy.signal import mean_power
from netsim.protocol.links import Links
from netsim.protocol.reception import Network, paths_of
from netsim.protocol.tables import beams_of
from netsim.records.metrics import Outcome, Tally
from netsim.records.slots import MAX_BEAM_LOSS_DB, TRACKING, SlotLog

_STRIDE = 37  # from one chunk's ranked slot to the next's, so that no sweep keeps in step with it


class Accounts:
    def __init__(self, links: Links) -> None:
        self._links, world = links, links.world
        self.tally = Tally(world.max_links, world.scenario.links.top_k)
        users = world.nodes.codebooks_by_role[1] if world.nodes.cells else []
        narrowest = [
            len(it.at_level(it.finest_level if number in users else None))
            for number, it in enumerate(world.codebooks)
        ]
        self._probes_per_slot = np.array(narrowest) / world.scenario.protocol.ssb_period_ms

    @staticmethod
    def ranked_slot(first_slot: int) -> int:
        """The one slot of a chunk that `rank` is for."""
        return first_slot + first_slot // CHUNK_SLOTS * _STRIDE % CHUNK_SLOTS

    def rank(self, network: Network, log: SlotLog, slot: int) -> None:
        """Call it before anything happens to the links after that slot."""
        self.tally.difference_db += _rank_beams(self.tally.ranks, network, log, slot)

    def add(self, log: SlotLog) -> None:
        tally, links = self.tally, self._links
        tally.add(log)
        tally.probes = int(links.lists.sent[0])
        codebooks = links.world.nodes.codebooks_of(links.chunk.pairs["track"])
        served = log.phase * (log.cell >= 0) if links.world.nodes.cells else log.phase
        slots = np.count_nonzero(served, axis=1)
        tally.sweep_probes += (slots @ self._probes_per_slot[codebooks]).sum()

    def metrics(self) -> dict[str, float | None]:
        links, scenario = self._links, self._links.world.scenario
        packets = None if scenario.packets.traffic == "none" else links.traffic.counts
        counted = (links.alignments, links.counts, links.rates_mbps, packets)
        metrics = self.tally.metrics(
            Outcome(*counted, scenario.relays, scenario.links.kind == "v2i")
        )
        if scenario.packets.traffic == "full-buffer":  # made only when they can be sent
            metrics["packet_reception_ratio"] = metrics["end_to_end_reception_ratio"] = None
        return metrics


@pinned
@kernel
def _rank_beams(ranks: Array, network: Network, log: SlotLog, slot: int) -> float:
    """Count each link that tracked in a slot under the number of codewords that beat its lead's.

    The follower stays on its beam. The last of `ranks` is for any more.
    Returns the sum of the dB by which those beams fall short of the best.
    """
    tables, place, knot = network.tables, slot % CHUNK_SLOTS, int(slot % FRAME_SLOTS >= 5)
    powers, knots, short_db = network.scratch.powers, (knot, knot + 1), 0.0
    for index in range(len(network.links)):
        link, rank = network.links[index], 0
        if log.phase[index, place] != TRACKING:
            continue
        if log.beam_loss_db[index, place] > 0:
            paths = paths_of(network, link, slot)
            beams = beams_of(link, log.beam[index, 0, place] + 0, log.beam[index, 1, place] + 0)
            # What cannot move a codeword by 0.01 dB of the one in use is left out.
            own = mean_power(tables, paths, beams, knots)
            codeword_powers(powers, tables, paths, (0, beams), knots, 0.002 * own)
            # Levels can share a codeword, and rounding must not set one above its twin.
            own = most = max(own, powers[tables.codewords[beams[0]].lane]) * ROUNDING
            for codeword in tables.codewords[beams[0][0]]:
                if codeword.carries_data and powers[codeword.lane] > own:
                    rank, most = rank + 1, max(most, powers[codeword.lane])
            if rank:
                short_db += min(decibels(most / max(own, 1e-30 * most)), MAX_BEAM_LOSS_DB)
        ranks[min(rank, len(ranks) - 1)] += 1
    return short_db
