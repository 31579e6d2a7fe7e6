"""Runs slots, for all links at once, between one SimPy event and the next."""

import math
from typing import NamedTuple

from netsim.core.compiled import Array, Record, kernel
from netsim.core.lanes import pick
from netsim.core.maths import decibels
from netsim.core.streams import normals, subkey
from netsim.core.timebase import CHUNK_FRAMES, CHUNK_SLOTS, FRAME_SLOTS, SLOT_SYMBOLS
from netsim.phy.best_beams import ROUNDING
from netsim.phy.digital import Workspace
from netsim.phy.occasions import REPORT_SYMBOLS
from netsim.phy.signal import frame_snr
from netsim.protocol import scheduler
from netsim.protocol.failure import measure_period
from netsim.protocol.messages import carry
from netsim.protocol.packets import Traffic, need_of, report_quality, send_block, update_queue
from netsim.protocol.probes import measure_probes, reserve_csi_rs, reserve_ssbs
from netsim.protocol.reception import Network, data_sinr, find_best, paths_of, radiate, sends_probes
from netsim.protocol.scheduler import Schedule
from netsim.protocol.switching import release
from netsim.protocol.tables import INDICATION, NEVER, REPORT, data_beams
from netsim.records import alignments
from netsim.records.slots import ALIGNING, IDLE, MAX_BEAM_LOSS_DB, TRACKING, SlotLog


class SlotState(NamedTuple):
    """All that a chunk's slots read and write."""

    network: Network
    schedule: Schedule
    traffic: Traffic
    log: SlotLog
    ground_m: Array
    work: Workspace | None  # None for analog receivers, whose runs then compile no digital code
    signalling: Array  # scratch: the links with probes or messages in the slot
    sending: Array  # scratch: the rows that would send in half of it


@kernel
def run_slots(state: SlotState, start: int, stop: int) -> tuple[int, bool]:
    """Run slots of one frame, from `start` until `stop` or until one has news for SimPy.

    Returns the first slot not run, and whether there is such news.
    """
    news, slot = False, start
    while slot < stop and not news:
        signalling = state.signalling[: _open_slot(state, slot)]
        _reserve_signalling(state, signalling, slot)
        for half in range(2):
            _run_half(state, slot, half)
        _receive_signalling(state, signalling, slot)
        news = _close_slot(state, slot)
        slot += 1
    if slot % FRAME_SLOTS == 0:
        _measure_quality(state.network, state.log, slot // FRAME_SLOTS - 1)
    return slot, news


@kernel
def _open_slot(state: SlotState, slot: int) -> int:
    """Bring each link's SNR up to date, and list those with probes or messages."""
    links, count = state.network.links, 0
    for index in range(len(links)):
        link = links[index]
        if link.phase == IDLE:
            continue
        if link.changed or slot % FRAME_SLOTS == 0:
            _refresh(state.network, state.log, index, slot)
        link.symbols = link.overhead = 0.0
        for end in link.end:
            end.grant = end.duty = end.unwanted = 0.0
            end.interferers = 0
        if link.channel < 0:
            continue
        due = link.step.sent < link.step.probes and slot >= link.step.first_slot
        for message in link.messages:
            due |= message.slot == slot
        if due or state.network.settings.shared:
            scheduler.open_nodes(state.schedule, state.network, link, slot)
        state.signalling[count] = index
        count += due
    return count


@kernel
def _refresh(network: Network, log: SlotLog, index: int, slot: int) -> None:
    """Work out the rest of the frame, as it will be unless the link's beams change."""
    link, place, first = network.links[index], slot % CHUNK_SLOTS, slot % FRAME_SLOTS
    lead, follower, stop = link.end[0], link.end[1], place - first + FRAME_SLOTS
    link.changed, lead.combined, follower.combined = False, NEVER, NEVER
    log.cell[index, place:stop] = link.cell
    for role in range(2):
        log.beam[index, role, place:stop] = link.end[role].beam
    if lead.beam < 0 or follower.beam < 0:
        lead.snr[:], follower.snr[:] = 0, 0
        return

    paths, band_hz = paths_of(network, link, slot), network.settings.band_hz
    snrs, used = frame_snr(network.scratch, network.tables, paths, data_beams(link), band_hz)
    for offset in range(FRAME_SLOTS):
        snr = pick(snrs, offset)
        lead.snr[offset], follower.snr[offset] = snr * lead.snr_scale, snr * follower.snr_scale
    if link.phase == TRACKING:
        find_best(network, link, slot, used)
        short = link.best_power > used * ROUNDING
        loss_db = min(decibels(link.best_power / used), MAX_BEAM_LOSS_DB) if short else 0.0
        log.beam_loss_db[index, place:stop] = loss_db


@kernel
def _reserve_signalling(state: SlotState, signalling: Array, slot: int) -> None:
    network, schedule = state.network, state.schedule
    for stage in range(3):
        for turn in range(len(signalling)):
            place = (
                scheduler.in_turn(len(signalling), slot, turn) if network.settings.shared else turn
            )
            link = network.links[signalling[place]]
            probing = link.step.sent < link.step.probes and slot >= link.step.first_slot
            if stage == 0 and probing and link.step.period_slots:
                reserve_ssbs(schedule, link, slot, network.burst)
            elif stage == 1 and link.messages[REPORT].slot == slot:
                if scheduler.room_symbols(schedule, link, 1.0) >= REPORT_SYMBOLS:
                    scheduler.take_symbols(schedule, link, REPORT_SYMBOLS * 1.0)
                else:
                    link.messages[REPORT].slot = slot - 1  # lost, for want of room
            elif stage == 2 and probing and not link.step.period_slots:
                reserve_csi_rs(schedule, link, slot, network.settings.probe_share)
            link.overhead = link.symbols * (1 / SLOT_SYMBOLS)
    if network.settings.shared:
        for link in network.links:
            if link.phase != IDLE and link.channel >= 0:
                link.overhead = scheduler.overhead_of(schedule, link)


@kernel
def _run_half(state: SlotState, slot: int, half: int) -> None:
    network, traffic, links, count = state.network, state.traffic, state.network.links, 0
    place, ends = slot % CHUNK_SLOTS, 2 * slot + half + 1
    for index in range(len(links)):
        link = links[index]
        if link.phase == IDLE:
            continue
        role = link.first ^ half
        end, row = link.end[role], 2 * index + role
        if slot >= end.flow.next_slot or end.flow.length or end.flow.onward >= 0:
            update_queue(traffic, links, row, ends, state.ground_m)
        end.need = need_of(traffic, end.flow) if link.phase == TRACKING else 0.0
        state.sending[count] = row
        count += end.need > 0 or sends_probes(link, role)

    rows = state.sending[:count]
    if network.settings.shared:
        scheduler.share_half(state.schedule, network, rows, slot, half)
    for row in rows:
        link = links[row // 2]
        if link.end[row % 2].need and not network.settings.shared:
            link.end[row % 2].grant = link.end[row % 2].duty = 1 - link.overhead
        radiate(network, state.work, row, place)
    for row in rows:
        if links[row // 2].end[row % 2].grant:
            state.log.sends[row // 2, row % 2, place] = True
            sinr_lin = data_sinr(network, state.work, row ^ 1, slot)
            send_block(traffic, links, row, ends, sinr_lin, state.ground_m)


@kernel
def _receive_signalling(state: SlotState, signalling: Array, slot: int) -> None:
    network = state.network
    for index in signalling:
        link = network.links[index]
        state.log.symbols[index, slot % CHUNK_SLOTS] = link.symbols
        if link.step.now:
            measure_probes(network, index, slot)
        for kind in range(len(link.messages)):
            if link.messages[kind].slot == slot:
                carry(network, index, kind, slot)


@kernel
def _close_slot(state: SlotState, slot: int) -> bool:
    network, log, settings, news = state.network, state.log, state.network.settings, False
    place, period_ends = slot % CHUNK_SLOTS, (slot + 1) % settings.failure_period_slots == 0
    for index in range(len(network.links)):
        link = network.links[index]
        if link.phase == IDLE:
            continue
        for role in range(2):
            log.sinr_lin[index, role, place] = data_sinr(
                network, state.work, 2 * index + role, slot
            )
        worse = min(log.sinr_lin[index, 0, place], log.sinr_lin[index, 1, place])
        log.phase[index, place], log.overhead[index, place] = link.phase, link.overhead
        link.failure.best_lin = max(link.failure.best_lin, worse)

        if link.phase == ALIGNING:
            heard = link.access.granted and network.uplink_ok[index, place // FRAME_SLOTS]
            link.confirmed = heard and worse >= settings.data_lin
            news |= link.confirmed
            _count_wait(link, slot, settings.report_slots)
            for role in range(2 * link.confirmed):
                link.end[role].flow.block_bits = 0
                report_quality(link.end[role].flow, decibels(log.sinr_lin[index, 1 - role, place]))
        else:
            log.share[index, place] = (
                scheduler.offered_share(state.schedule, network, link)
                if settings.shared
                else 1 - link.overhead
            )
            if period_ends and link.failure.best_lin < settings.watched_lin:
                news |= measure_period(network, link, slot)
        link.failure.best_lin *= not period_ends
        link.step.sent, link.step.now = link.step.sent + link.step.now, 0
        for role in range(2):
            if link.end[role].switch.beam >= 0 and link.end[role].switch.slot <= slot + 1:
                release(link, role, slot + 1, settings.switch_slots)
    return news


@kernel
def _count_wait(link: Record, slot: int, report_slots: int) -> None:
    step, sender = link.step, link.end[link.step.sender]
    switching = link.end[0].switch.beam >= 0 or link.end[1].switch.beam >= 0
    switching |= slot < sender.switch.earliest_slot and sender.winner != sender.working
    if link.confirmed:
        return
    if (step.sent < step.probes or step.credited) and slot >= step.first_slot:
        link.spent_slots[alignments.SWEEP] += 1
    elif slot < link.messages[REPORT].slot + report_slots:
        link.spent_slots[alignments.REPORT] += 1
    elif switching or slot == link.messages[INDICATION].slot:
        link.spent_slots[alignments.SWITCH] += 1


@kernel
def _measure_quality(network: Network, log: SlotLog, run_frame: int) -> None:
    """Each end's mean SINR over the frame's data slots, with its error, in steps of 1 dB."""
    frame, settings = run_frame % CHUNK_FRAMES, network.settings
    for index in range(len(network.links)):
        link = network.links[index]
        if link.phase == IDLE:
            continue
        link.end[0].sinr_db = link.end[1].sinr_db = math.nan
        slots, lead, follower, link.access.sync_lin = 0, 1e-9, 1e-9, 0.0
        for place in range(frame * FRAME_SLOTS, (frame + 1) * FRAME_SLOTS):
            link.access.sync_lin += log.sinr_lin[index, 1, place] * (1 / FRAME_SLOTS)
            if log.phase[index, place] == TRACKING:
                slots += 1
                lead += log.sinr_lin[index, 0, place]
                follower += log.sinr_lin[index, 1, place]
        link.news.quality = link.phase == TRACKING and network.uplink_ok[index, frame]
        link.news.quality &= min(lead, follower) >= slots * settings.control_lin
        if slots:
            errors = normals(subkey(settings.quality_key, link.id), run_frame)
            link.end[0].sinr_db = round(decibels(lead / slots) + settings.error_db * errors[0])
            link.end[1].sinr_db = round(decibels(follower / slots) + settings.error_db * errors[1])
            for role in range(2 * link.news.quality):
                report_quality(link.end[role].flow, link.end[1 - role].sinr_db)
