"""The symbols on which probes are sent."""

from netsim.compiled import Record, kernel
from netsim.timebase import FRAME_SLOTS, SLOT_NS, SLOT_SYMBOLS

SSB_SYMBOLS = 4
CSI_RS_SYMBOLS = 1
REPORT_SYMBOLS = 2
CSI_RS_PER_SLOT = 16
CSI_RS_PER_FRAME = 64


@kernel
def ssb_symbol(block: int) -> int:
    """TS 38.213 V18.7.0, 4.1, case D: {4, 8, 16, 20} + 28 n, for n = 0-3, 5-8, 10-13, 15-18."""
    group, place = divmod(block, 4)
    return 4 + 4 * place + 4 * (place // 2) + 28 * (group + group // 4)


@kernel
def probe_symbol(link: Record, probe: int, ssb_per_burst: int) -> int:
    """The first symbol, counted from time 0, of a probe of a link's present step."""
    if link.period_slots:
        burst, block = divmod(probe, ssb_per_burst)
        return (link.first_slot + burst * link.period_slots) * SLOT_SYMBOLS + ssb_symbol(block)

    slot, slots_left = link.first_slot, FRAME_SLOTS - link.first_slot % FRAME_SLOTS
    room = min(CSI_RS_PER_FRAME - link.earlier_probes, CSI_RS_PER_SLOT * slots_left)
    if probe >= room:
        frames, probe = divmod(probe - room, CSI_RS_PER_FRAME)
        slot += slots_left + frames * FRAME_SLOTS
    # Symbols 6 and 13 of each NR slot.
    return slot * SLOT_SYMBOLS + (probe + 1) * (SLOT_SYMBOLS // CSI_RS_PER_SLOT) - 1


@kernel
def symbol_ns(symbol: int) -> int:
    """Symbols are taken as equal, which is out by less than a microsecond."""
    slot, place = divmod(symbol, SLOT_SYMBOLS)
    return slot * SLOT_NS + (place * SLOT_NS + SLOT_SYMBOLS // 2) // SLOT_SYMBOLS
