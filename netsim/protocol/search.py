"""What users measure of the cells around them: each cell's SSBs, through each of their own beams.

A cycle is as many bursts as a user needs to listen on all of those. Each burst takes every n-th
beam, so that even the first looks all round.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from netsim.antenna.gains import block_gains, gain, met_by, peak_gain
from netsim.antenna.tables import BeamTables, beam_tables
from netsim.core.compiled import Array, Record, kernel, pinned
from netsim.core.lanes import LANES, lanes_with, load, next_lane, store
from netsim.core.maths import amplitude_of, decibels, squared
from netsim.core.streams import Stream, normals, stream_key, subkey
from netsim.core.timebase import CHUNK_SLOTS, FRAME_SLOTS, SLOT_NS
from netsim.phy.paths import at_end, between_knots, span_around
from netsim.protocol.settings import Settings
from netsim.protocol.ssb import SsbPattern
from netsim.records.slots import IDLE
from netsim.world.channels import Channels
from netsim.world.neighbours import NeighbourLists
from netsim.world.world import World

# A cell's strongest pair of beams, and its SNR; minus infinity if it was not heard.
_FOUND = np.dtype([("snr_db", "f8"), ("beams", "i8", (2,))])
# In the present cycle so far, in the last whole one, and after TS 38.331 5.5.3.2's filter.
LEVEL = np.dtype([("running", _FOUND), ("last", _FOUND), ("filtered_db", "f8")])
USER = np.dtype(
    [
        ("from_slot", "i8"),  # the first burst that it may listen to
        ("turn", "i8"),  # bursts of the present cycle so far
        ("turns", "i8"),
        ("cycle_slot", "i8"),  # when the last cycle ended, or -1
    ]
)
_DEPTH = 0.01  # of a cell's strongest pair so far, below which a path is left out


class Search(NamedTuple):
    users: Array  # (link,) of USER
    levels: Array  # (link, cell) of LEVEL
    due: Array  # (link,): the users with something to act on, after a burst
    key: int
    range_m: float
    period_slots: int  # between the bursts that a connected user measures
    kept_per_slot: float  # of the filter's state
    user_gain: float  # no user's array has more
    first_cell: int  # its track
    nodes: Array
    powers: Array  # scratch: (each of a burst's rounds, lane)
    heard: Array  # scratch: (round, path of a batch)

    @classmethod
    def of(cls, world: World) -> Self:
        scenario, nodes, size = world.scenario, world.nodes, world.max_links
        handover, tables = scenario.handover, beam_tables(world.codebooks)
        kept = 1 - 0.5 ** (handover.filter_coefficient / 4)
        return cls(
            np.zeros(size, USER),
            np.zeros((size, nodes.cells), LEVEL),
            np.empty(size, int),
            stream_key(world.seed, Stream.HANDOVER),
            float(scenario.links.max_distance_m),
            handover.period_ms,
            kept ** (1 / handover.filter_period_ms),
            float(nodes.array_gains[: nodes.vehicles].max(initial=1)),
            nodes.vehicles,
            nodes.table,
            tables.by_lane(scenario.protocol.ssb_per_burst),
            np.empty((scenario.protocol.ssb_per_burst, LANES), np.float32),
        )


@kernel
def restart(search: Search, index: int, from_slot: int) -> None:
    """Forget all that a user has measured."""
    user = search.users[index]
    user.from_slot, user.turn, user.cycle_slot = from_slot, 0, -1
    for level in search.levels[index]:
        level.running.snr_db = level.last.snr_db = level.filtered_db = -math.inf


@pinned
@kernel
def measure_burst(
    search: Search,
    links: Array,
    world: tuple[NeighbourLists, Channels, Array, BeamTables],
    pattern: SsbPattern,
    settings: Settings,
    slot: int,
) -> int:
    """For the burst that began at `slot`. Counts the users that it puts in `due`."""
    (neighbours, channels, tracks, tables), count = world, 0
    every = pattern.period_slots * pattern.round_bursts
    for index in range(len(links)):
        link, user = links[index], search.users[index]
        rests = link.access.connected and slot // every % -(-search.period_slots // every) != 0
        if link.phase == IDLE or rests or slot - every + pattern.period_slots < user.from_slot:
            continue
        own, size = pattern.beams[link.end[1].codebook], 0
        while size < len(own) and own[size] >= 0:
            size += 1
        user.turns, body, heard = -(-size // pattern.rounds), link.end[1].body, False
        listening = (link.end[1].codebook, own[user.turn : size : user.turns])
        for entry in neighbours.entries[neighbours.offsets[body] : neighbours.offsets[body + 1]]:
            channel, track = channels.table[entry[3]], tracks[entry[0]]
            if channel.ground_m[0] > search.range_m:
                continue
            node, found = (
                search.nodes[track],
                search.levels[index, track - search.first_cell].running,
            )
            blocked = link.blocked_site in (-1, node.site)
            direct = channel.clear[slot % CHUNK_SLOTS // FRAME_SLOTS] * (
                link.block if blocked else 1
            )
            codebook = node.codebook[0]
            floor = (
                max(settings.detection_lin, amplitude_of(2 * found.snr_db)) * _DEPTH / node.power
            )
            view = (channel, slot % CHUNK_SLOTS, direct, floor)
            if _sum_pairs(
                search, channels, tables, view, ((codebook, pattern.blocks[codebook]), listening)
            ):
                key = subkey(subkey(subkey(search.key, link.id), track), slot)
                beams = (pattern.beams[codebook], pattern.lanes[codebook], listening[1])
                _keep_best(found, search.powers, beams, node.power, settings, key)
            heard |= found.snr_db > -math.inf

        user.turn += 1
        if user.turn >= user.turns:
            _end_cycle(search, index, slot)
        if link.cell >= 0:
            offer(search, links, index, pattern, slot)
        search.due[count] = index
        count += heard if link.cell < 0 else user.turn == 0
    return count


@kernel
def _sum_pairs(
    search: Search,
    channels: Channels,
    tables: BeamTables,
    view: tuple[Record, int, float, float],
    ends: tuple[tuple[int, Array], tuple[int, Array]],
) -> bool:
    """Fill `powers[the user's beam, the cell's lane]`, unless no path can reach the view's floor.

    `ends` are the cell's codebook and the blocks that it uses, and the user's and its beams.
    """
    (channel, place, direct, floor), ((cell, blocks), (user, listening)) = view, ends
    span, part = span_around(channels, channel, place, direct)
    powers, heard, found = search.powers, search.heard, False
    for start in range(0, span.paths, LANES):
        batch = between_knots(span, start, part)
        strength, most = batch.amplitude * batch.amplitude, 0.0
        ceiling = strength * peak_gain(tables, cell, at_end(batch, 0))
        if not lanes_with(ceiling * search.user_gain > floor):
            continue
        for row, beam in enumerate(listening):
            through = squared(gain(tables, (user, beam), at_end(batch, 1)))
            store(heard[row], 0, through * strength)
            most = max(most, through)
        audible = lanes_with(ceiling * most > floor)
        for index in range(len(blocks) * (audible > 0)):
            if not blocks[index]:
                continue
            block, waiting, first = tables.blocks[cell, index], audible, not found
            met = met_by(at_end(batch, 0), block)
            while waiting:
                lane, waiting = next_lane(waiting)
                gains = squared(block_gains(tables, block, met, lane))
                for row in range(len(listening)):
                    before = 0.0 if first else load(powers[row], index * LANES)
                    store(powers[row], index * LANES, before + gains * heard[row, np.uint8(lane)])
                first = False
        found |= audible > 0
    return found


@kernel
def _keep_best(
    found: Record,
    powers: Array,
    beams: tuple[Array, Array, Array],
    scale: float,
    settings: Settings,
    key: int,
) -> None:
    """`beams` are the cell's, their lanes, and the user's."""
    (sent, lanes, listening), top = beams, 0.0
    for row in range(len(listening)):
        for column in range(len(sent)):
            top = max(top, powers[row, lanes[column]] if sent[column] >= 0 else 0.0)
    # No error could lift the others to the top.
    least = max(top * amplitude_of(-10 * settings.error_db), settings.detection_lin / scale)
    for row in range(len(listening) * (top >= least)):
        for column in range(len(sent)):
            if sent[column] >= 0 and powers[row, lanes[column]] >= least:
                error_db = settings.error_db * normals(key, row * len(sent) + column)[0]
                snr_db = decibels(powers[row, lanes[column]] * scale) + error_db
                if snr_db > found.snr_db:
                    found.snr_db = snr_db
                    found.beams[0], found.beams[1] = sent[column], listening[row]


@kernel
def _end_cycle(search: Search, index: int, slot: int) -> None:
    """The filter keeps its time constant, however long a cycle is."""
    user = search.users[index]
    kept = search.kept_per_slot ** (slot - user.cycle_slot)
    user.turn, user.cycle_slot = 0, slot
    for level in search.levels[index]:
        now_db, before_db = level.running.snr_db, level.filtered_db
        known = min(now_db, before_db) > -math.inf
        level.filtered_db = kept * before_db + (1 - kept) * now_db if known else now_db
        level.last.snr_db, level.running.snr_db = now_db, -math.inf
        level.last.beams[0], level.last.beams[1] = level.running.beams[0], level.running.beams[1]


@kernel
def offer(search: Search, links: Array, index: int, pattern: SsbPattern, slot: int) -> None:
    """Tell a link what is known of its cell, as of the burst at `slot`, and when all will be."""
    link, user = links[index], search.users[index]
    level, whole = search.levels[index, link.cell], user.cycle_slot >= 0
    found = level.last if whole and level.last.snr_db > -math.inf else level.running
    link.end[0].searched, link.end[1].searched = found.beams[0], found.beams[1]
    left = (user.turns - user.turn) * pattern.period_slots * pattern.round_bursts
    link.access.searched_db = found.snr_db
    link.access.searched_ns = 0 if whole else (slot + left) * SLOT_NS + pattern.end_ns
