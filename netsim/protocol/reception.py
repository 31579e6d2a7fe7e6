"""What a link end receives in the present slot, from its partner and from everyone else."""

from typing import NamedTuple

from netsim.antenna.gains import Beam, block_of, own_lane
from netsim.antenna.tables import BeamTables
from netsim.core.compiled import Array, Record, kernel
from netsim.core.lanes import Lanes
from netsim.core.streams import subkey
from netsim.core.timebase import CHUNK_FRAMES, CHUNK_SLOTS, FRAME_SLOTS, SLOT_SYMBOLS
from netsim.phy.best_beams import UNKNOWN, Found, strongest_pair
from netsim.phy.couplings import Couplings
from netsim.phy.digital import Workspace, add_interferer, combine
from netsim.phy.interference import block_powers, steady_power
from netsim.phy.occasions import SYMBOL_TICKS, Burst
from netsim.phy.paths import Span, frame_span
from netsim.phy.signal import Scratch
from netsim.protocol.settings import Settings
from netsim.protocol.tables import ProbeLists, data_beam
from netsim.world.channels import Channels


class Network(NamedTuple):
    """All links and the channels between them, during one chunk."""

    links: Array
    lists: ProbeLists
    tables: BeamTables
    settings: Settings
    burst: Burst
    channels: Channels
    couplings: Couplings
    uplink_ok: Array
    scratch: Scratch


@kernel
def paths_of(network: Network, link: Record, slot: int) -> Span:
    frame = slot // FRAME_SLOTS % CHUNK_FRAMES
    return frame_span(network.channels, link.channel, frame, link.direct)


@kernel
def best_of(network: Network, link: Record, slot: int, used: float) -> Found:
    """A link's strongest pair of beams in a slot's frame. It changes nothing.

    `used` is the data beams' `mean_power` if that is at hand, or else -1.
    """
    (lead, follower), frame = (link.end[0], link.end[1]), slot // FRAME_SLOTS
    last, fresh = (lead.best, follower.best), link.best_frame < 0
    if link.best_frame == frame:
        return last, link.best_power
    present = ((lead.beam, follower.beam), used) if used >= 0 else UNKNOWN
    hints = (present, UNKNOWN[0] if fresh or frame % CHUNK_FRAMES == 0 else last)
    paths, codebooks = paths_of(network, link, slot), (lead.codebook, follower.codebook)
    best = strongest_pair(network.scratch.powers, network.tables, paths, codebooks, hints)
    return best if fresh or best[1] > 0 else (last, 0.0)  # while nothing arrives, the last stands


@kernel
def find_best(network: Network, link: Record, slot: int, used: float) -> None:
    """Bring `link.best_power` and its ends' `best` up to date."""
    (link.end[0].best, link.end[1].best), link.best_power = best_of(network, link, slot, used)
    link.best_frame = slot // FRAME_SLOTS


@kernel
def sends_probes(link: Record, role: int) -> bool:
    """In this slot, as interference. All cells send their SSBs at once, when none sends data."""
    step = link.step
    return step.now > 0 and step.sender == role and not (step.period_slots > 0 and link.cell >= 0)


@kernel
def probe_places(link: Record, probe: int) -> tuple[int, int]:
    """Which of the lead's and the follower's codewords a step's probe tries."""
    if link.end[0].tries <= 1 or link.end[1].tries <= 1:
        return (0, probe) if link.end[0].tries <= 1 else (probe, 0)
    return probe % link.end[0].tries, probe // link.end[0].tries


@kernel
def _probe_beam(network: Network, row: int, probe: int) -> Beam:
    """That of a row which sends probes, counting from its first in the slot."""
    link, role = network.links[row // 2], row % 2
    place = probe_places(link, link.step.sent + probe)[role]
    return link.end[role].codebook, network.lists.tried[row // 2, role, place] + 0


@kernel
def _probe_shares(network: Network, row: int) -> tuple[int, float]:
    """How many beams a row sends probes on in the slot, and each one's share of the slot."""
    link = network.links[row // 2]
    distinct = link.step.now if link.end[row % 2].tries > 1 else 1
    symbols = network.burst.block_ticks / SYMBOL_TICKS if link.step.period_slots else 1.0
    return distinct, link.step.now / distinct * symbols / SLOT_SYMBOLS


@kernel
def _coupling(network: Network) -> tuple[Channels, BeamTables, Couplings]:
    return network.channels, network.tables, network.couplings


@kernel
def _coupled(network: Network, coupling: Record, own: Beam, theirs: Beam, place: int) -> Lanes:
    """`block_powers` of the block that has a beam."""
    return block_powers(_coupling(network), coupling, block_of(network.tables, own), theirs, place)


@kernel
def _probe_power(network: Network, coupling: Record, row: int, facing: Beam, place: int) -> float:
    """What a row's probes give a beam, as a mean over the slot. The coupling is that row's."""
    (distinct, share), block, powers, total = _probe_shares(network, row), -1, 0.0, 0.0
    for probe in range(distinct):
        beam = _probe_beam(network, row, probe)
        if block != block_of(network.tables, beam)[1]:
            block = block_of(network.tables, beam)[1]
            powers = _coupled(network, coupling, beam, facing, place)
        total += own_lane(network.tables, beam, powers)
    return total * share


@kernel
def radiate(network: Network, work: Workspace | None, row: int, place: int) -> None:
    """Add what a row sends in this slot to `unwanted`, at each row that hears it."""
    link, couplings = network.links[row // 2], network.couplings
    own, probing = link.end[row % 2], sends_probes(link, row % 2)
    for coupling in couplings.entries[couplings.offsets[row] : couplings.offsets[row + 1]]:
        victim, found = network.links[coupling.row // 2].end[coupling.row % 2], 0.0
        if victim.beam < 0:
            continue
        if probing:
            found = _probe_power(network, coupling, row, data_beam(victim), place)
        if own.duty and work is None:
            steady = steady_power(
                _coupling(network), coupling, data_beam(own), data_beam(victim), place
            )
            found += own.duty * steady
        elif own.duty:
            victim.interferers ^= subkey(subkey(row, own.beam), int(own.duty * 100))
        victim.unwanted += found * own.power * victim.sensitivity


@kernel
def interference_on(network: Network, row: int, beam: int, place: int, alone: bool) -> Lanes:
    """Over the noise, on the block of a row's codeword, once all rows' sending is settled.

    With `alone`, only that codeword's lane is of use.
    """
    couplings, own, total = network.couplings, network.links[row // 2].end[row % 2], 0.0
    if alone and beam == own.beam and not own.interferers:
        return own.unwanted
    for coupling in couplings.entries[couplings.offsets[row] : couplings.offsets[row + 1]]:
        link, role = network.links[coupling.row // 2], coupling.row % 2
        source, probes, share = link.end[role], 0, 0.0
        if sends_probes(link, role):
            probes, share = _probe_shares(network, coupling.row)
        for probe in range(-1 if source.duty else 0, probes):  # its data comes first
            sent = data_beam(source) if probe < 0 else _probe_beam(network, coupling.row, probe)
            weight = source.power * (source.duty if probe < 0 else share)
            total += weight * _coupled(network, coupling, (own.codebook, beam), sent, place)
    return total * own.sensitivity


@kernel
def data_sinr(network: Network, work: Workspace | None, row: int, slot: int) -> float:
    """On the data beams, once the rows that this one hears have sent."""
    own = network.links[row // 2].end[row % 2]
    if work is not None:  # noqa: SIM102 (numba drops the branch only if it stands alone)
        if own.combined != own.interferers:
            _combine(network, work, row, slot)
    return min(own.snr[slot % FRAME_SLOTS] / (1 + own.unwanted), network.settings.max_sinr_lin)


@kernel
def _combine(network: Network, work: Workspace, row: int, slot: int) -> None:
    """Make `snr` the digital receiver's SINR under the data that others send now."""
    link, role, couplings = network.links[row // 2], row % 2, network.couplings
    own, partner = link.end[role], link.end[1 - role]
    own.combined = own.interferers
    if own.beam < 0 or partner.beam < 0:
        return
    paths, panel = paths_of(network, link, slot), network.tables.codewords[data_beam(own)].panel + 0
    work.interferers[:] = 0
    for coupling in couplings.entries[couplings.offsets[row] : couplings.offsets[row + 1]]:
        source = network.links[coupling.row // 2].end[coupling.row % 2]
        if source.duty:
            sent = (data_beam(source), source.duty * source.power * own.sensitivity)
            at = (panel, slot % CHUNK_SLOTS // FRAME_SLOTS)
            add_interferer(
                work, paths.paths, (network.channels, network.tables), coupling, sent, at
            )
    wanted = (network.tables, paths, data_beam(partner))
    combine(own.snr, work, wanted, (role, own.layout, panel), network.settings.band_hz)
    for offset in range(FRAME_SLOTS):
        own.snr[offset] *= own.snr_scale
