"""What one step of a procedure does to the links that share a ticket."""

import math

from netsim.compiled import Array, Record, kernel
from netsim.protocol.occasions import CSI_RS_SYMBOLS, SSB_SYMBOLS, probe_symbol, symbol_ns
from netsim.protocol.sinr import decibels, signal_at
from netsim.protocol.state import NEVER, Measurements, Rules
from netsim.radio.beams import BeamTables, power, scaled
from netsim.records.slots import ALIGNING
from netsim.streams import normals, subkey
from netsim.timebase import FRAME_SLOTS, SLOT_SYMBOLS

_SUBCARRIERS = 127  # that an RSRP is averaged over: the length of the SSS

# The ways in which `split` tells links apart.
LATER, REPORTING, LOST, UNHEARD, SWITCHING, UNCONFIRMED = range(6)


@kernel
def book(
    links: Array,
    lists: Measurements,
    ticket: int,
    choices: tuple[Array, Array],
    period_slots: int,
    slot: int,
    ssb_per_burst: int,
) -> None:
    """Give each link its codewords and occasions, from `slot` on.

    `choices` has a table for each role, by working beam. An empty table means the listed ones.
    """
    for seat in range(len(links)):
        link = links[seat]
        if link.ticket != ticket:
            continue
        link.probes, link.sent, link.winner_db = 1, 0, -math.inf
        for role in range(2):
            table, tried = choices[role], lists.tried[seat, role]
            beams = table[link.working[role]] if len(table) else lists.listed[seat, role]
            count = 0
            while count < len(beams) and beams[count] >= 0:
                tried[count], lists.heard_db[seat, role, count] = beams[count], -math.inf
                count += 1
            link.tries[role], link.winner[role] = count, link.working[role]
            if count == 0:
                tried[0] = link.working[role]
            link.probes *= max(count, 1) if tried[0] >= 0 else 0
        if link.probes == 0 or link.tries[0] + link.tries[1] == 0:
            link.probes = link.done_ns = 0
            link.tries[:] = 0
            continue

        link.period_slots = period_slots
        link.first_slot = -(-slot // period_slots) * period_slots if period_slots else slot
        link.earlier_probes = link.frame_probes if link.probe_frame == slot // FRAME_SLOTS else 0
        last = probe_symbol(link, link.probes - 1, ssb_per_burst)
        link.done_ns = symbol_ns(last + (SSB_SYMBOLS if period_slots else CSI_RS_SYMBOLS))


@kernel
def send_probes(
    link: Record,
    slot: int,
    tried: Array,
    heard_db: Array,
    tables: BeamTables,
    paths: Array,
    phasors: Array,
    direct: float,
    rules: Rules,
) -> int:
    """Send and measure the probes that fall in a slot, and return the symbols that they took."""
    books, offset, symbols = (link.book[0], link.book[1]), slot % FRAME_SLOTS, 0
    while link.sent < link.probes:
        symbol = probe_symbol(link, link.sent, rules.ssb_per_burst)
        if symbol // SLOT_SYMBOLS != slot:
            break
        follower, lead = divmod(link.sent, max(link.tries[0], 1))
        beams = (tried[0, lead] + 0, tried[1, follower] + 0)
        signal = signal_at(offset, tables, paths, phasors, direct, books, beams)

        if power(signal) >= rules.detection_lin:
            key = subkey(subkey(rules.probe_key, link.id), symbol)
            real, imaginary = normals(key, 0)
            signal += scaled(complex(real, imaginary), math.sqrt(0.5 / _SUBCARRIERS))
            snr_db = decibels(power(signal)) + rules.error_db * normals(key, 1)[0]
            heard_db[0, lead] = max(heard_db[0, lead], snr_db)
            heard_db[1, follower] = max(heard_db[1, follower], snr_db)
            if snr_db > link.winner_db:
                link.winner_db, link.winner[0], link.winner[1] = snr_db, beams[0], beams[1]

        link.sent += 1
        symbols += SSB_SYMBOLS if link.period_slots else CSI_RS_SYMBOLS
        if not link.period_slots:
            if link.probe_frame != slot // FRAME_SLOTS:
                link.probe_frame, link.frame_probes = slot // FRAME_SLOTS, 0
            link.frame_probes += 1
    return symbols


@kernel
def split(links: Array, ticket: int, test: int, spare: int) -> tuple[int, int, int]:
    """Move the links that pass a test to a spare ticket.

    Returns how many stayed, how many moved, and the earliest end of any one's probes.
    """
    earliest_ns = 2**62
    for link in links:
        if link.ticket == ticket:
            earliest_ns = min(earliest_ns, link.done_ns)
    stayed = moved = 0
    for link in links:
        if link.ticket != ticket:
            continue
        if test == LATER:
            moves = link.done_ns > earliest_ns
        elif test == REPORTING:
            moves = link.tries[0] > 0
        elif test == LOST:
            moves = not link.reported
        elif test == UNHEARD:
            moves = link.probes > 0 and link.winner_db == -math.inf
        elif test == SWITCHING:
            moves = link.winner[0] != link.working[0]
        else:
            moves = link.phase == ALIGNING and not link.signalled
        if moves:
            link.ticket = spare
        stayed, moved = stayed + (not moves), moved + moves
    return stayed, moved, earliest_ns


@kernel
def send_report(links: Array, ticket: int, slot: int) -> None:
    for link in links:
        if link.ticket == ticket:
            link.report_slot = slot


@kernel
def deliver(
    links: Array, lists: Measurements, ticket: int, noise_dbm: float, switch_slot: int
) -> None:
    """Hand each end its own codewords' RSRP, in steps of 1 dB."""
    for seat in range(len(links)):
        link = links[seat]
        if link.ticket != ticket:
            continue
        link.measured = True
        if link.tries[0]:
            link.switch_slot = switch_slot
        for role in range(2):
            for index in range(link.tries[role]):
                rsrp_dbm = lists.heard_db[seat, role, index] + noise_dbm
                stepped_dbm = round(rsrp_dbm) if rsrp_dbm > -math.inf else rsrp_dbm
                lists.unseen_dbm[seat, role, lists.tried[seat, role, index]] = stepped_dbm


@kernel
def adopt(links: Array, codewords: Array, ticket: int) -> None:
    """Move to the strongest pair. Data follows once both of its codewords can carry data."""
    for link in links:
        if link.ticket != ticket or link.probes == 0:
            continue
        usable = True
        for role in range(2):
            if link.tries[role]:
                link.working[role] = link.winner[role]
            usable &= codewords[link.book[role], link.working[role]].carries_data
        for role in range(2):
            if usable and link.beam[role] != link.working[role]:
                link.beam[role], link.changed = link.working[role], True


@kernel
def abandon(link: Record) -> None:
    link.procedure = link.ticket = link.probes = link.sent = 0
    link.report_slot = NEVER
    link.working[0], link.working[1] = link.beam[0], link.beam[1]


@kernel
def finish(links: Array, ticket: int, wake: bool) -> None:
    for link in links:
        if link.ticket == ticket:
            abandon(link)
            link.finished = True
            link.wakes |= wake
