"""Beam failure detection: each period's measurement, and what spoilt it. A rule judges the rest."""

import math

from netsim.antenna.gains import gain, peak_gain
from netsim.channel.sight import GONE
from netsim.core.compiled import Record, kernel
from netsim.core.lanes import LANES, lane_numbers, lanes_with
from netsim.core.maths import decibels, squared
from netsim.core.streams import normals, subkey
from netsim.core.timebase import CHUNK_SLOTS, FRAME_SLOTS
from netsim.phy.paths import Span, at_end, at_knots, samples_from
from netsim.phy.signal import slot_snr
from netsim.protocol.reception import Network, paths_of
from netsim.protocol.tables import data_beams
from netsim.records.alignments import BLOCKAGE, BLOCKED, INTERFERENCE, MISALIGNMENT, RANGE
from netsim.world.channels import IS_DIRECT


@kernel
def measure_period(network: Network, link: Record, slot: int) -> bool:
    """At a period's last slot. Says whether the rule must be shown it."""
    failure, settings = link.failure, network.settings
    draw = normals(subkey(~settings.quality_key, link.id), slot)[0]
    measured_db = decibels(failure.best_lin + 1e-30) + settings.failure_error_db * draw
    if measured_db < settings.failure_db:
        # TS 38.321 5.17: only the timer's expiry, not a good sample, clears the count.
        if slot - failure.instance_slot > settings.failure_timer_slots:
            failure.instances = 0
        if not failure.instances:
            failure.bad_since_slot = slot + 1 - settings.failure_period_slots
        failure.instances, failure.instance_slot = failure.instances + 1, slot
    elif slot - failure.instance_slot >= settings.failure_timer_slots:
        failure.instances = 0
    failure.measured_db = measured_db if measured_db < settings.watched_db else math.nan
    return measured_db < settings.watched_db


@kernel
def diagnose(network: Network, link: Record, slot: int) -> int:
    """What spoilt a failure's last slot: the first thing without which it would have done."""
    frame, offset = divmod(slot % CHUNK_SLOTS, FRAME_SLOTS)
    own, settings = paths_of(network, link, slot), network.settings
    needed = 10 ** (settings.failure_db / 10) / min(link.end[0].snr_scale, link.end[1].snr_scale)
    passed = network.channels.table[link.channel].passed[frame : frame + 2]
    least, most = own.direct * min(passed[0], passed[1]), own.direct * max(passed[0], passed[1])
    for trigger, direct in ((INTERFERENCE, own.direct), (BLOCKAGE, 1 / min(passed[0], passed[1]))):
        paths = Span(own.paths, own.first, direct, own.samples, own.arrivals)
        when = (offset, settings.band_hz)
        enough = slot_snr(network.scratch, network.tables, paths, data_beams(link), when) >= needed
        if enough and (trigger == INTERFERENCE or least < BLOCKED):
            return trigger
    if least <= GONE and _point_along_direct(network, link, own):  # no loss can be taken off it
        return BLOCKAGE
    if link.best_power >= needed:
        return MISALIGNMENT
    return BLOCKAGE if most < 0.1 else RANGE


@kernel
def _point_along_direct(network: Network, link: Record, span: Span) -> bool:
    """Whether the data beams together are within 20 dB of the most that it could be given."""
    for start in range(0, span.paths, LANES):
        batch, share = at_knots(span, start, span.paths), samples_from(span, IS_DIRECT, start)
        for role, beam in enumerate(data_beams(link)):
            share *= squared(gain(network.tables, beam, at_end(batch, role)))
            share /= peak_gain(network.tables, beam[0], at_end(batch, role))
        if lanes_with((share > 0.01) & (lane_numbers() < span.paths - start)):
            return True
    return False
