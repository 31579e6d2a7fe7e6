"""A step's probes within a slot: how many get sent, and what is measured of them."""

import cmath
import math

from netsim.antenna.gains import block_of, own_lane
from netsim.core.compiled import Record, kernel
from netsim.core.maths import amplitude_of, decibels, power, scaled
from netsim.core.streams import normals, subkey, uniform
from netsim.core.timebase import CHUNK_SLOTS, FRAME_SLOTS, SLOT_NS, SUBCARRIER_HZ
from netsim.phy.occasions import (
    CSI_RS_PER_FRAME,
    CSI_RS_PER_SLOT,
    SLOT_TICKS,
    SYMBOL_TICKS,
    Burst,
    csi_end_tick,
    ssb_tick,
    tick_ns,
)
from netsim.phy.signal import block_signals, fill_incident
from netsim.protocol.reception import Network, interference_on, paths_of, probe_places
from netsim.protocol.scheduler import Schedule, claim_burst, room_symbols, take_symbols
from netsim.protocol.tables import beams_of

SSS_SUBCARRIERS = 127  # that an RSRP is averaged over


@kernel
def round_size(link: Record) -> int:
    """The beams that the lead sends in each round of SSBs. A vehicle need not keep to rounds."""
    return link.end[0].tries if link.cell >= 0 else 1


@kernel
def sweep_tick(link: Record, probe: int, burst: Burst) -> int:
    step = link.step
    return step.first_slot * SLOT_TICKS + ssb_tick(
        burst, probe, round_size(link), step.period_slots
    )


@kernel
def csi_sent(step: Record, slot: int) -> int:
    """In a slot's frame so far."""
    return step.frame_probes if step.probe_frame == slot // FRAME_SLOTS else 0


@kernel
def reserve_ssbs(schedule: Schedule, link: Record, slot: int, burst: Burst) -> None:
    """Set `now` for a sweep. A cell sends its SSBs in any case, and a vehicle pays for them."""
    step = link.step
    starts = (slot - step.first_slot) % step.period_slots == 0
    if link.cell < 0 and starts and not claim_burst(schedule, link, slot):
        step.first_slot += step.period_slots
        step.done_ns += step.period_slots * SLOT_NS
        return
    while (
        step.sent + step.now < step.probes
        and sweep_tick(link, step.sent + step.now, burst) // SLOT_TICKS == slot
    ):
        step.now += 1
    if link.cell < 0:
        take_symbols(schedule, link, step.now * burst.block_ticks / SYMBOL_TICKS)


@kernel
def reserve_csi_rs(schedule: Schedule, link: Record, slot: int, share: float) -> None:
    """Set `now` to as many as the link and its nodes have room for. The rest come later."""
    step = link.step
    left, earlier = step.probes - step.sent, csi_sent(step, slot)
    room = int(room_symbols(schedule, link, share) + 1e-9)
    step.now = min(left, CSI_RS_PER_SLOT, CSI_RS_PER_FRAME - earlier, room)
    take_symbols(schedule, link, step.now * 1.0)
    step.probe_frame, step.frame_probes = slot // FRAME_SLOTS, earlier + step.now
    if step.now == left:
        step.done_ns = tick_ns(csi_end_tick(left, slot, earlier))
    else:
        step.done_ns = tick_ns(csi_end_tick(left - step.now, slot + 1, csi_sent(step, slot + 1)))


@kernel
def measure_probes(network: Network, index: int, slot: int) -> None:
    link, lists, settings = network.links[index], network.lists, network.settings
    step, tried, to = link.step, lists.tried[index], 1 - link.step.sender
    band_hz = SSS_SUBCARRIERS * SUBCARRIER_HZ if step.period_slots else settings.band_hz
    scale, own_key = link.end[to].snr_scale, subkey(settings.probe_key, link.id)
    paths, tables, offset = paths_of(network, link, slot), network.tables, slot % FRAME_SLOTS
    # One end's codewords are worked out a block at a time, for each beam that the other holds.
    swept, signals, others = int(link.end[0].tries <= 1), (0.0, 0.0, 0.0), 0.0
    held = block = facing = -1
    for probe in range(step.sent, step.sent + step.now):
        places = probe_places(link, probe)
        beams = (tried[0, places[0]] + 0, tried[1, places[1]] + 0)
        pair = beams_of(link, beams[0], beams[1])
        if beams[1 - swept] != held:
            held, block = beams[1 - swept], -1
            fill_incident(network.scratch, tables, paths, (1 - swept, pair[1 - swept]), offset)
        if block != block_of(tables, pair[swept])[1]:
            block = block_of(tables, pair[swept])[1]
            own = (swept, (pair[swept][0], block))
            signals = block_signals(network.scratch, tables, paths, own, (offset, band_hz))
        quiet = step.period_slots and link.cell >= 0
        if facing != block_of(tables, pair[to])[1] and not quiet:
            facing, alone = block_of(tables, pair[to])[1], link.end[to].tries <= 1
            others = interference_on(network, 2 * index + to, beams[to], slot % CHUNK_SLOTS, alone)
        snr = own_lane(tables, pair[swept], signals[2])
        noise = 1 + own_lane(tables, pair[to], others)
        if snr * scale < settings.detection_lin * noise:
            continue

        key = subkey(subkey(own_key, slot), probe)
        (real, error), spread = normals(key, 0), math.sqrt(0.5 * noise / SSS_SUBCARRIERS)
        # Across a strong signal, noise changes its phase alone.
        matters = lists.heard.size or snr * scale < 10 * noise
        left = scaled(complex(real, normals(key, 1)[0] if matters else 0.0), spread)
        error_db = settings.error_db * error
        snr_db = decibels(power(math.sqrt(snr * scale) + left)) + error_db
        for role in range(2):
            if snr_db > lists.heard_db[index, role, places[role]]:
                lists.heard_db[index, role, places[role]] = snr_db
                if lists.heard.size:
                    centre = complex(
                        own_lane(tables, pair[swept], signals[0]),
                        own_lane(tables, pair[swept], signals[1]),
                    )
                    unknown = math.tau * uniform(own_key, ~step.first_slot)
                    heard = (math.sqrt(scale) * abs(centre) + left) * cmath.rect(
                        1.0, cmath.phase(centre) + unknown
                    )
                    lists.heard[index, role, places[role]] = scaled(heard, amplitude_of(error_db))
        if snr_db > step.winner_db:
            step.winner_db, link.end[0].winner, link.end[1].winner = snr_db, beams[0], beams[1]
    lists.sent[0] += step.now
