"""How a node, be it a cell or a vehicle, shares a slot among its links.

SSBs come first, then reports, then probes. Data gets the rest of each half of the slot, in which
a node either sends or receives, with one beam on a panel at a time. Links that want more than is
left get equal parts.
"""

from typing import NamedTuple, Self

import numpy as np

from netsim.core.compiled import Array, Record, kernel
from netsim.core.streams import subkey
from netsim.core.timebase import SLOT_SYMBOLS
from netsim.protocol.reception import Network
from netsim.protocol.tables import NEVER, data_beam
from netsim.records.slots import TRACKING

_SENDS, _RECEIVES = 1, 2

# The time of a node or of one of its panels.
_TIME = np.dtype(
    [
        ("free", "f8"),  # of the present half of the slot
        ("waiting", "i8"),
        ("granted", "f8", (2,)),  # to data, by half
        ("links", "i8"),  # that track
    ]
)
_NODE = np.dtype(
    [
        ("slot", "i8"),  # for which its symbols and its time hold
        ("ssb_symbols", "f8"),
        ("symbols", "f8"),  # of SSBs, reports and probes
        ("direction", "i8"),
        ("burst_slot", "i8"),  # of the last burst that it took part in
    ]
)


class Schedule(NamedTuple):
    nodes: Array  # (body,) of _NODE
    time: Array  # (body, each panel and then the node) of _TIME
    ssb_symbols: Array  # (codebook, slot of a cycle): what a cell's SSBs take
    ssb_cycles: Array  # (codebook,), in slots

    @classmethod
    def sized(cls, bodies: int, panels: int, ssb: tuple[Array, Array]) -> Self:
        nodes = np.zeros(bodies, _NODE)
        nodes["slot"] = nodes["burst_slot"] = NEVER
        return cls(nodes, np.zeros((bodies, panels + 1), _TIME), *ssb)


@kernel
def in_turn(count: int, slot: int, turn: int) -> int:
    """An order of `count` things that changes from slot to slot, and favours none."""
    draw = subkey(0, slot) >> 1 & (2**62 - 1)
    return (draw // 2 + (turn if draw % 2 else count - turn)) % count


@kernel
def open_nodes(schedule: Schedule, network: Network, link: Record, slot: int) -> None:
    """Start the slot for a link's two nodes, unless another link has, and count it there."""
    for role in range(2):
        end = link.end[role]
        node = schedule.nodes[end.body]
        if node.slot != slot:
            node.slot, node.ssb_symbols = slot, 0.0
            if role == 0 and link.cell >= 0:
                place = slot % schedule.ssb_cycles[end.codebook]
                node.ssb_symbols = schedule.ssb_symbols[end.codebook, place]
            node.symbols = node.ssb_symbols
            for time in schedule.time[end.body]:
                time.granted[0], time.granted[1], time.links = 0.0, 0.0, 0
        if link.phase == TRACKING:
            for place in (_panel_of(network, end), -1):
                schedule.time[end.body, place].links += 1


@kernel
def room_symbols(schedule: Schedule, link: Record, share: float) -> float:
    """What both nodes can still give, of a share of the symbols that their SSBs leave."""
    room = float(SLOT_SYMBOLS)
    for end in link.end:
        node = schedule.nodes[end.body]
        room = min(
            room, node.ssb_symbols + share * (SLOT_SYMBOLS - node.ssb_symbols) - node.symbols
        )
    return max(room, 0.0)


@kernel
def take_symbols(schedule: Schedule, link: Record, symbols: float) -> None:
    link.symbols += symbols
    for end in link.end:
        schedule.nodes[end.body].symbols += symbols


@kernel
def claim_burst(schedule: Schedule, link: Record, slot: int) -> bool:
    """A vehicle sweeps for one of its links in a burst."""
    a, b = schedule.nodes[link.end[0].body], schedule.nodes[link.end[1].body]
    if a.burst_slot == slot or b.burst_slot == slot:
        return False
    a.burst_slot = b.burst_slot = slot
    return True


@kernel
def overhead_of(schedule: Schedule, link: Record) -> float:
    a, b = schedule.nodes[link.end[0].body], schedule.nodes[link.end[1].body]
    return max(a.symbols, b.symbols) / SLOT_SYMBOLS


@kernel
def share_half(schedule: Schedule, network: Network, rows: Array, slot: int, half: int) -> None:
    """Set `grant` and `duty` of the rows that would send, from their `need`."""
    links, panels = network.links, network.settings.active_panels
    for row in rows:
        for end in links[row // 2].end:
            node, time = schedule.nodes[end.body], schedule.time[end.body]
            node.direction, left = 0, 1 - node.symbols / SLOT_SYMBOLS
            for each in time:
                each.free, each.waiting = left, 0
            time[-1].free *= panels

    for turn in range(len(rows)):
        row = rows[in_turn(len(rows), slot, turn)]
        link, role = links[row // 2], row % 2
        sender, receiver = (
            schedule.nodes[link.end[role].body],
            schedule.nodes[link.end[1 - role].body],
        )
        if sender.direction == _RECEIVES or receiver.direction == _SENDS:
            link.end[role].need = 0.0  # half duplex: it waits for another slot
        elif link.end[role].need:
            sender.direction, receiver.direction = _SENDS, _RECEIVES

    for _ in range(3):  # later rounds hand out what others did not need
        if not _grant_round(schedule, network, rows, slot, half):
            break
    for row in rows:
        link = links[row // 2]
        own, a, b = link.end[row % 2], link.end[0].body, link.end[1].body
        if own.grant:
            busy = max(schedule.time[a, -1].granted[half], schedule.time[b, -1].granted[half])
            own.duty = min(own.grant * panels / busy, 1.0) * (1 - link.overhead)


@kernel
def _grant_round(schedule: Schedule, network: Network, rows: Array, slot: int, half: int) -> bool:
    """Whether some rows still want more, while others wanted less than their part."""
    for row in rows:
        link = network.links[row // 2]
        if link.end[row % 2].grant < link.end[row % 2].need:
            for end in link.end:
                for place in (_panel_of(network, end), -1):
                    schedule.time[end.body, place].waiting += 1

    wanting = content = False
    for turn in range(len(rows)):
        row = rows[in_turn(len(rows), slot, turn)]
        link = network.links[row // 2]
        own = link.end[row % 2]
        if own.grant >= own.need:
            continue
        part = own.need - own.grant
        for end in link.end:
            for place in (_panel_of(network, end), -1):
                time = schedule.time[end.body, place]
                part = min(part, max(time.free, 0.0) / time.waiting)
        for end in link.end:
            for place in (_panel_of(network, end), -1):
                time = schedule.time[end.body, place]
                time.free, time.waiting = time.free - part, time.waiting - 1
                time.granted[half] += part
        served = part == own.need - own.grant
        own.grant = own.need if served else own.grant + part
        wanting, content = wanting or not served, content or served
    return wanting and content


@kernel
def _panel_of(network: Network, end: Record) -> int:
    return network.tables.codewords[data_beam(end)].panel + 0


@kernel
def offered_share(schedule: Schedule, network: Network, link: Record) -> float:
    """What a link was granted of the slot, and an equal part of the time that none wanted."""
    spare = 1.0
    for end in link.end:
        whole = 1 - schedule.nodes[end.body].symbols / SLOT_SYMBOLS
        for place, radios in ((_panel_of(network, end), 1), (-1, network.settings.active_panels)):
            time = schedule.time[end.body, place]
            left = radios * whole - (time.granted[0] + time.granted[1]) / 2
            spare = min(spare, max(left, 0.0) / max(time.links, 1))
    return min((link.end[0].grant + link.end[1].grant) / 2 + spare, 1 - link.overhead)
