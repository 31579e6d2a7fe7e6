"""Builds an Observation: the one place where knowledge reaches a controller."""

import math

import numpy as np

from netsim.controllers.observation import STATUS, Observation
from netsim.core.compiled import Array, kernel, pinned
from netsim.core.motion import ECHO, OWN, PARTNER, SENSED
from netsim.core.timebase import CHUNK_SLOTS, FRAME_SLOTS, SLOT_NS
from netsim.phy.fades import pair_out_of_fade
from netsim.protocol.cells import Cells
from netsim.protocol.reception import Network, find_best, paths_of
from netsim.protocol.tables import beams_of
from netsim.records.slots import IDLE, TRACKING
from netsim.world.world import Chunk


def observe(
    network: Network, chunk: Chunk, slot: int, truth: bool, cells: Cells | None
) -> tuple[Observation, Array]:
    """The rows that are due, and their row numbers again, out of the controller's reach."""
    lists, most = network.lists, 2 * len(network.links)
    status, rows = np.zeros(most, STATUS), np.empty(most, int)
    rsrp_dbm = np.empty((most, lists.unseen_dbm.shape[2]), np.float32)
    due = _collect(status, rows, rsrp_dbm, network.links, lists.unseen_dbm, slot % FRAME_SLOTS == 0)
    status, rows = status[:due], rows[:due]
    if truth:
        _reveal(status, network, slot)
    known = chunk.fixes[slot % CHUNK_SLOTS // FRAME_SLOTS].take(rows, axis=0)
    response = cell_rsrp_dbm = None
    if lists.unseen.size:
        response = lists.unseen[rows // 2, rows % 2]
        lists.unseen[rows // 2, rows % 2] = np.nan
    if cells:
        places = (chunk.scene.poses[0], cells.nodes.mounts_m)
        _move_to_serving_cells(known, rows, network.links, chunk.pairs, *places)
        cell_rsrp_dbm = None if cells.by_rule else cells.rsrp_dbm(rows // 2)
    seen = Observation(slot * SLOT_NS, status, known, rsrp_dbm[:due], response, cell_rsrp_dbm)
    return seen, rows


@pinned
@kernel
def _move_to_serving_cells(
    fixes: Array, rows: Array, links: Array, pairs: Array, poses: Array, mounts_m: Array
) -> None:
    """The world knows no serving cells, so its fixes are of the one in each PAIR."""
    for place in range(len(rows)):
        index, role = divmod(rows[place], 2)
        now, then = poses[links[index].end[0].body], poses[pairs[index].body[0]]
        for source in (PARTNER, SENSED) if role else (OWN, ECHO):
            fix = fixes[place, source]
            fix.position_m[0] += now.x_m - then.x_m
            fix.position_m[1] += now.y_m - then.y_m
            fix.antenna_height_m = mounts_m[links[index].end[0].node, 0]
            if not math.isnan(fix.heading_rad):
                fix.heading_rad = now.heading_rad - math.tau * math.floor(
                    now.heading_rad / math.tau + 0.5
                )


@pinned
@kernel
def _collect(
    status: Array, rows: Array, rsrp_dbm: Array, links: Array, unseen_dbm: Array, everyone: bool
) -> int:
    due = 0
    for index in range(len(links)):
        link = links[index]
        if link.phase == IDLE or link.channel < 0 or not (everyone or link.news.wakes):
            continue
        for role in range(2):
            seen = status[due]
            seen.row = rows[due] = 2 * index + role
            seen.link, seen.node, seen.role = link.id, link.end[role].node, role
            seen.partner_node, seen.cell = link.end[1 - role].node, link.cell
            seen.codebook, seen.beam, seen.best_beam = (
                link.end[role].codebook,
                link.end[role].beam,
                -1,
            )
            seen.sinr_db = link.end[role].sinr_db
            seen.partner_sinr_db = link.end[1 - role].sinr_db if link.news.quality else math.nan
            seen.new, seen.failed, seen.finished = (
                link.news.new,
                link.news.failed,
                link.news.finished,
            )
            seen.tracking, seen.busy = link.phase == TRACKING, link.step.procedure != 0
            seen.sweeping = link.step.credited or (
                link.step.period_slots > 0 and link.step.sent < link.step.probes
            )
            if link.news.measured:
                for beam in range(rsrp_dbm.shape[1]):
                    rsrp_dbm[due, beam] = unseen_dbm[index, role, beam]
                unseen_dbm[index, role, :] = math.nan
            else:
                rsrp_dbm[due, :] = math.nan
            due += 1
        link.news.new = link.news.failed = link.news.finished = link.news.measured = (
            link.news.wakes
        ) = False
    return due


@pinned
@kernel
def _reveal(status: Array, network: Network, slot: int) -> None:
    index, best = -1, (-1, -1)
    for seen in status:
        if index != seen.row // 2:
            index, link = seen.row // 2, network.links[seen.row // 2]
            find_best(network, link, slot, -1.0)
            beams, paths = (
                beams_of(link, link.end[0].best + 0, link.end[1].best + 0),
                paths_of(network, link, slot),
            )
            beams = pair_out_of_fade(
                network.scratch, network.tables, paths, beams, network.settings.band_hz
            )
            best = (beams[0][1], beams[1][1])
        seen.best_beam = best[seen.role]
