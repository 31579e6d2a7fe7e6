"""What no controller may see, for labels in recordings."""

import math
from typing import NamedTuple

import numpy as np

from netsim.channel.sight import GONE
from netsim.core.compiled import Array, kernel
from netsim.core.maths import decibels
from netsim.core.timebase import CHUNK_FRAMES, FRAME_SLOTS
from netsim.phy.best_beams import codeword_powers
from netsim.phy.signal import BOTH_KNOTS
from netsim.protocol.reception import Network, best_of, paths_of
from netsim.protocol.tables import beams_of


class Truth(NamedTuple):
    """Over the present frame, with fast fading averaged out."""

    best_beam: Array  # (row,)
    rsrp_dbm: Array  # (row, codeword), in the downlink, with the partner on one beam
    blockage_db: Array  # (row,), of the direct path; infinite if it is gone


def find_truth(network: Network, rows: Array, slot: int, as_used: bool) -> Truth:
    powers = np.zeros((len(rows), network.tables.codewords.shape[1]), np.float32)
    truth = Truth(np.empty(len(rows), int), powers, np.empty(len(rows), np.float32))
    _fill(truth, rows, slot, network, as_used)
    with np.errstate(divide="ignore"):
        return truth._replace(
            rsrp_dbm=10 * np.log10(powers) + np.float32(network.settings.noise_dbm)
        )


@kernel
def _fill(truth: Truth, rows: Array, slot: int, network: Network, as_used: bool) -> None:
    frame = slot // FRAME_SLOTS % CHUNK_FRAMES
    for place in range(len(rows)):
        index, role = divmod(rows[place], 2)
        link = network.links[index]
        best, _ = best_of(network, link, slot, -1.0)
        truth.best_beam[place] = best[role]
        paths, passed = paths_of(network, link, slot), network.channels.table[link.channel].passed
        share = paths.direct * (passed[frame] + passed[frame + 1]) / 2
        truth.blockage_db[place] = decibels(1 / share**2) if share > GONE else math.inf
        used = link.end[1 - role].beam if as_used else -1
        facing = used if used >= 0 else best[1 - role]
        powers, beams = network.scratch.powers, beams_of(link, facing, facing)
        codeword_powers(powers, network.tables, paths, (role, beams), BOTH_KNOTS, 0.0)
        for beam, codeword in enumerate(network.tables.codewords[beams[role][0]]):
            if codeword.first:
                truth.rsrp_dbm[place, beam] = powers[codeword.lane] * link.end[0].power
