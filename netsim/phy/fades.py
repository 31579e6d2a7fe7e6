"""The way out of a lasting fade, for the oracle.

Paths that the band cannot tell apart may cancel for seconds, as a wall's reflection does far down
a street. The pair that is strongest on average is then a poor one, and any probe shows as much.
"""

from netsim.antenna.gains import BeamPair
from netsim.antenna.tables import BeamTables
from netsim.core.compiled import kernel
from netsim.core.lanes import LANES, highest, lane_numbers, store, summed, where
from netsim.core.timebase import FRAME_SLOTS
from netsim.phy.best_beams import strongest_codeword
from netsim.phy.paths import Span
from netsim.phy.signal import Scratch, block_signals, fill_incident, frame_snr

_FADED = 0.7  # of a pair's mean power, which no slot of the frame reaches
_CLEARLY = 1.2


@kernel
def pair_out_of_fade(
    scratch: Scratch, tables: BeamTables, span: Span, beams: BeamPair, band_hz: float
) -> BeamPair:
    """These beams, unless they are faded and others do clearly better over the frame."""
    snr, mean = frame_snr(scratch, tables, span, beams, band_hz)
    if highest(snr) >= _FADED * mean:
        return beams
    found = beams
    for end in (1, 0):
        reply = (found[end][0], _reply_now(scratch, tables, span, (end, found), band_hz))
        found = (found[0], reply) if end else (reply, found[1])
    gained = frame_snr(scratch, tables, span, found, band_hz)[0] - _CLEARLY * snr
    return found if summed(where(lane_numbers() < FRAME_SLOTS, gained, 0)) > 0 else beams


@kernel
def _reply_now(
    scratch: Scratch,
    tables: BeamTables,
    span: Span,
    swept: tuple[int, BeamPair],
    band_hz: float,
) -> int:
    """One end's strongest data codeword in mid-frame, while the other holds."""
    (end, beams), middle = swept, FRAME_SLOTS // 2
    (codebook, best), powers = beams[end], scratch.powers
    fill_incident(scratch, tables, span, (1 - end, beams[1 - end]), middle)
    for index, block in enumerate(tables.blocks[codebook]):
        if block.panel >= 0:
            own = (end, (codebook, index))
            snr = block_signals(scratch, tables, span, own, (middle, band_hz))[2]
            store(powers, index * LANES, snr)
    return strongest_codeword(tables, powers, (codebook, best))
