"""Whether a message gets through: a report, a beam indication, a command or random access."""

from netsim.antenna.gains import own_lane
from netsim.core.compiled import Record, kernel
from netsim.core.timebase import CHUNK_SLOTS, FRAME_SLOTS
from netsim.phy.signal import slot_snr
from netsim.protocol.reception import Network, interference_on, paths_of
from netsim.protocol.tables import HEARD, LOST, NEVER, RANDOM_ACCESS, REPORT, UNSENT, beams_of
from netsim.records.slots import ALIGNING


@kernel
def post(link: Record, kind: int, slot: int, to: int) -> None:
    message = link.messages[kind]
    message.slot, message.to, message.outcome = slot, to, LOST


@kernel
def carry(network: Network, index: int, kind: int, slot: int) -> None:
    """Set the outcome of a message that is due, on the beams that the link is working with.

    Two vehicles that are aligning report on the pair that they have just found.
    """
    link, settings, place = network.links[index], network.settings, slot % CHUNK_SLOTS
    message, (lead, follower) = link.messages[kind], (link.end[0], link.end[1])
    found = kind == REPORT and link.phase == ALIGNING and link.cell < 0
    beams = (lead.winner, follower.winner) if found else (lead.working, follower.working)
    snr, pair = 0.0, beams_of(link, beams[0], beams[1])
    if beams == (lead.beam, follower.beam) and lead.combined == follower.combined == NEVER:
        snr = lead.snr[slot % FRAME_SLOTS] / lead.snr_scale
    elif beams[0] >= 0 and beams[1] >= 0:
        paths, when = paths_of(network, link, slot), (slot % FRAME_SLOTS, settings.band_hz)
        snr = slot_snr(network.scratch, network.tables, paths, pair, when)
    if kind == RANDOM_ACCESS and link.access.preamble:  # noqa: SIM102
        if snr * follower.snr_scale < settings.detection_lin:
            message.outcome = UNSENT  # the user does not hear the gNB on these beams
            return

    needed = settings.detection_lin if kind == RANDOM_ACCESS else settings.control_lin
    heard, to = snr > 0, message.to
    if heard:
        others = interference_on(network, 2 * index + to, beams[to], place, True)
        noise = 1 + own_lane(network.tables, pair[to], others)
        heard = snr * link.end[to].snr_scale >= needed * noise
    if message.to == 0 or kind == REPORT:
        heard &= network.uplink_ok[index, place // FRAME_SLOTS]
    message.outcome = HEARD if heard else LOST
    if kind == RANDOM_ACCESS:
        link.access.granted = heard and link.access.completes
