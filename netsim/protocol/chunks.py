"""Gathers what the slots of a chunk read and write."""

import numpy as np

from netsim.core.compiled import Array
from netsim.phy.couplings import Couplings, Limits, find_couplings
from netsim.phy.digital import Workspace
from netsim.phy.signal import Scratch
from netsim.protocol.cells import Cells
from netsim.protocol.links import Links
from netsim.protocol.reception import Network
from netsim.protocol.routes import find_routes
from netsim.protocol.scheduler import Schedule
from netsim.protocol.slots import SlotState
from netsim.records.slots import SlotLog
from netsim.world.channels import Channels

_NO_SSBS = (np.zeros((0, 0)), np.zeros(0, int))


def slot_state(
    links: Links, cells: Cells | None, log: SlotLog, last: SlotState | None
) -> SlotState:
    """For a new chunk, or after links were rewired within the one that `last` is for."""
    chunk, world = links.chunk, links.world
    links.rewired = False
    if world.scenario.relays:
        find_routes(links.state)
        if last:
            return last

    channels, at_once = chunk.channels.arrays, links.settings.active_panels > 1
    pairs = cells.pairs() if cells else chunk.pairs
    limits = Limits(world.scenario.radio.interference_range_m, at_once, world.nodes.peak_gain)
    couplings = find_couplings(pairs, chunk.neighbours, channels, limits)
    used = links.state["channel"] if cells else chunk.wanted
    sizes = len(chunk.scene.tracks), int(channels.table["paths"][used[used >= 0]].max(initial=1))
    ssb = (cells.pattern.symbols, cells.pattern.cycle_slots) if cells else _NO_SSBS
    return _state(links, log, (channels, couplings, chunk.uplink_ok, chunk.ground_m), sizes, ssb)


def empty_state(links: Links) -> SlotState:
    """With the types of a real one, for compiling."""
    log = SlotLog.empty(0, np.empty(0, int), 0.0, 0.0)
    world = (Channels.sized(0, 0, 1), Couplings.sized(0, 0, 0.0))
    return _state(links, log, (*world, np.empty((0, 0), bool), np.empty((0, 0))), (0, 0), _NO_SSBS)


def _state(
    links: Links,
    log: SlotLog,
    world: tuple[Channels, Couplings, Array, Array],
    sizes: tuple[int, int],
    ssb: tuple[Array, Array],
) -> SlotState:
    (channels, couplings, uplink_ok, ground_m), (bodies, paths) = world, sizes
    panels, digital = links.world.nodes.panels, links.world.scenario.radio.receiver == "digital"
    network = Network(
        *(links.state, links.lists, links.tables, links.settings, links.burst),
        *(channels, couplings, uplink_ok, Scratch.sized(links.tables, paths)),
    )
    return SlotState(
        *(network, Schedule.sized(bodies, panels.shape[1], ssb), links.traffic, log, ground_m),
        Workspace.sized(panels, paths) if digital else None,
        *np.empty((2, len(links.state) + 1), int),
    )
