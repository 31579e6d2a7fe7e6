"""Each codeword's RSRP and the strongest paths, for the links that the player can explain.

They are too many to keep for all. So a few links have them throughout, and any other around its
first failures and handovers.
"""

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from netsim.antenna.gains import peak_gain
from netsim.antenna.panels import ELEMENT_GAIN
from netsim.antenna.tables import BeamTables
from netsim.channel.path_loss import LIGHT_MPS
from netsim.controllers.observation import Observation
from netsim.core.compiled import Array, kernel, pinned
from netsim.core.lanes import LANES, pick
from netsim.core.maths import decibels
from netsim.core.timebase import CHUNK_FRAMES, CHUNK_SLOTS, FRAME_SLOTS, SLOT_NS
from netsim.engine.simulator import Simulator
from netsim.phy.best_beams import UNKNOWN, codeword_powers, strongest_pair
from netsim.phy.paths import Span, at_end, at_knots, frame_span
from netsim.phy.signal import BOTH_KNOTS
from netsim.records import animation
from netsim.records.alignments import BLOCKED
from netsim.records.animation import DETAIL_FRAMES, DETAIL_RANGE_DB, LEVEL_ZERO_DBM
from netsim.world.channels import Channels
from netsim.world.world import Chunk, World

# Before packing: for the links that have details throughout, and for each controller's failures
# and handovers.
_WATCHED_BYTES, _EVENT_BYTES = 900_000, (450_000, 75_000)
_AROUND_CHUNKS = 2  # on each side of an event's
# A link's channel in its chunk or -1, and what Simulator.block leaves of its direct path.
_IN_USE = np.dtype([("channel", "i8"), ("direct", "f8")])


class SharedDetails:
    """Which links are watched, and the truth so far, which is the same for every controller."""

    def __init__(self, world: World, chunks: int) -> None:
        self._world = world
        self.dtype = animation.detail_dtype(max(map(len, world.codebooks)))
        self._room = max(_WATCHED_BYTES // self.dtype["truth"].itemsize, 1)
        self._at_once = max(self._room // max(chunks, 1), 1)
        self.watched: list[list[int]] = []  # links' ids, by chunk
        self._known: dict[tuple[int, bytes], Array] = {}

    def add(self, chunk: Chunk) -> None:
        """A link is watched until it ends, and then the oldest other one is."""
        links = np.sort(chunk.pairs["link"][chunk.pairs["link"] >= 0])
        self.watched.append(links[: min(self._at_once, self._room)].tolist())
        self._room -= len(self.watched[-1])

    def truth(self, chunk: Chunk, in_use: Array, simulator: Simulator) -> Array:
        """Of one link, whose `in_use` is by sample."""
        if (key := (chunk.first_slot, in_use.tobytes())) not in self._known:
            self._known[key] = truth = np.zeros(len(in_use), self.dtype["truth"].base)
            truth["lead"], nodes = -1, self._world.nodes.table
            arrays, (tables, noise_dbm) = chunk.channels.arrays, simulator.reception
            for channel in set(in_use["channel"].tolist()) - {-1}:
                lead, follower = chunk.scene.tracks[arrays.table["bodies"][channel]].tolist()
                codebooks = (int(nodes["codebook"][lead, 0]), int(nodes["codebook"][follower, 1]))
                offset_db = noise_dbm + 10 * math.log10(nodes["power"][lead])
                link = _Link(channel, lead, codebooks, offset_db, *chunk.channels.provided(channel))
                _fill(truth, in_use, link, arrays, tables, tables.by_lane())
        return self._known[key]


class _Held(NamedTuple):
    """A chunk that an event in a later one may yet ask for."""

    chunk: Chunk
    in_use: Array  # (frame, index) of _IN_USE
    probed: Array  # (sample, row, codeword)
    kept: set[int]  # links' ids


class DetailRecorder:
    def __init__(self, shared: SharedDetails, simulator: Simulator) -> None:
        self._shared, self._simulator = shared, simulator
        self._held: deque[_Held] = deque(maxlen=_AROUND_CHUNKS + 1)
        self._until: dict[int, int] = {}  # by link: the last chunk of its latest event
        self._events = [0, 0]  # failures, and handovers
        self._last = np.zeros((simulator.world.max_links, 3), int)  # link, state and cell
        self._found = np.empty((CHUNK_FRAMES * len(self._last), 2), int)
        self._details: list[tuple[int, int, Array, Array]] = []

    def look(self, seen: Observation) -> None:
        simulator = self._simulator
        if not self._held or self._held[-1].chunk is not simulator.chunk:
            samples, _, codewords = self._shared.dtype["probed"].shape
            in_use = np.zeros((CHUNK_FRAMES, len(self._last)), _IN_USE)
            in_use["channel"] = -1
            probed = np.zeros((samples, 2 * len(self._last), codewords), bool)
            self._held.append(_Held(simulator.chunk, in_use, probed, set()))
        _, in_use, probed, _ = self._held[-1]
        slot = seen.time_ns // SLOT_NS % CHUNK_SLOTS
        _note(in_use, probed, slot, simulator.link_table, seen.table, seen.rsrp_dbm)

    def add(self, frames: Array) -> None:
        """`frames` is this chunk's (frame, index) of FRAME, whose `blocked` is filled in here."""
        held, shared = self._held[-1], self._shared
        number, links = held.chunk.first_slot // CHUNK_SLOTS, held.chunk.pairs["link"]
        _mark_blocked(frames, held.in_use, held.chunk.channels.arrays.table)
        count = _list_events(self._found, self._last, frames, held.chunk.pairs)
        cost = (2 * _AROUND_CHUNKS + 1) * shared.dtype["truth"].itemsize
        for index, kind in self._found[:count].tolist():
            link = int(links[index])
            if (
                link not in shared.watched[number]
                and self._events[kind] * cost < _EVENT_BYTES[kind]
            ):
                self._events[kind] += 1
                self._until[link] = number + _AROUND_CHUNKS
                for earlier in self._held:
                    self._keep(earlier, link)
        self._until = {link: last for link, last in self._until.items() if last >= number}
        for link in (*shared.watched[number], *self._until):
            self._keep(held, link)

    def finish(self) -> Array:
        return np.array(self._details, self._shared.dtype)

    def _keep(self, held: _Held, link: int) -> None:
        links = held.chunk.pairs["link"].tolist()
        if link in links and link not in held.kept:
            held.kept.add(link)
            index, number = links.index(link), held.chunk.first_slot // CHUNK_SLOTS
            in_use = held.in_use[::DETAIL_FRAMES, index].copy()
            truth = self._shared.truth(held.chunk, in_use, self._simulator)
            probed = held.probed[:, 2 * index : 2 * index + 2].copy()
            self._details.append((link, number, truth, probed))


@pinned
@kernel
def _note(
    in_use: Array, probed: Array, slot: int, links: Array, status: Array, rsrp_dbm: Array
) -> None:
    """Keep a frame's channels at its start, and the probes whose results a controller is shown."""
    frame = slot // FRAME_SLOTS
    for index in range(len(links) * (slot % FRAME_SLOTS == 0)):
        own = in_use[frame, index]
        own.channel, own.direct = links[index].channel, links[index].direct
    for place in range(len(status)):
        marks, results = probed[frame // DETAIL_FRAMES, status[place].row], rsrp_dbm[place]
        for beam in range(len(marks)):
            marks[beam] |= not np.isnan(results[beam])


@pinned
@kernel
def _mark_blocked(frames: Array, in_use: Array, channels: Array) -> None:
    for frame in range(CHUNK_FRAMES):
        for index in range(frames.shape[1]):
            own = in_use[frame, index]
            if own.channel >= 0:
                passed = channels[own.channel].passed[frame] * channels[own.channel].clear[frame]
                frames[frame, index].blocked = passed * own.direct < BLOCKED


@pinned
@kernel
def _list_events(found: Array, last: Array, frames: Array, pairs: Array) -> int:
    """The index of each link that goes back to aligning, and whether that is a handover."""
    count = 0
    for frame in range(CHUNK_FRAMES):
        for index in range(len(last)):
            now, before = frames[frame, index], last[index]
            tracked = before[0] == pairs[index].link and before[1] >= animation.GOOD
            if tracked and now.state == animation.ALIGNING:
                found[count, 0], found[count, 1] = index, now.cell not in (-1, before[2])
                count += 1
            before[0], before[1], before[2] = pairs[index].link, now.state, now.cell
    return count


class _Link(NamedTuple):
    channel: int
    lead: int  # its track
    codebooks: tuple[int, int]
    noise_dbm: float  # and the lead's power, so that an SNR becomes the downlink's RSRP
    paths: Array  # as the provider gave them: (path, knot) of PATH
    kinds: Array


@kernel
def _fill(
    truth: Array,
    in_use: Array,
    link: _Link,
    channels: Channels,
    tables: BeamTables,
    powers: Array,
) -> None:
    """For the samples in which the link was on this channel. `powers` is scratch."""
    codebooks, best = link.codebooks, UNKNOWN[0]
    for place in range(len(truth)):
        if in_use[place].channel != link.channel:
            continue
        sample, frame = truth[place], place * DETAIL_FRAMES
        paths = frame_span(channels, link.channel, frame, in_use[place].direct)
        sample.lead = link.lead
        best, best_power = strongest_pair(powers, tables, paths, codebooks, (UNKNOWN, best))
        faintest = best_power * 10 ** (-DETAIL_RANGE_DB / 10)
        beams = ((codebooks[0], best[0]), (codebooks[1], best[1]))
        for role in range(2):
            sample.best[role] = best[role]
            codeword_powers(powers, tables, paths, (role, beams), BOTH_KNOTS, faintest / 4)
            for beam, codeword in enumerate(tables.codewords[codebooks[role]]):
                if codeword.first and powers[codeword.lane] > faintest:
                    sample.level[role, beam] = _level(powers[codeword.lane], link)
        _list_paths(sample.paths, paths, link, tables, frame, channels.table[link.channel].flipped)


@kernel
def _level(snr: float, link: _Link) -> int:
    return int(min(max(decibels(snr + 1e-30) + link.noise_dbm - LEVEL_ZERO_DBM + 0.5, 0), 255))


@kernel
def _list_paths(
    listed: Array, span: Span, link: _Link, tables: BeamTables, frame: int, flipped: bool
) -> None:
    """The strongest on beams that point along them, in no order. Unused rows have level 0."""
    snrs = least = 0.0
    for path in range(span.paths):
        if path % LANES == 0:
            batch = at_knots(span, path, span.paths)
            snrs = batch.amplitude * batch.amplitude
            for role in range(2):
                snrs *= peak_gain(tables, link.codebooks[role], at_end(batch, role))
        snr, weakest = pick(snrs, path % LANES), 0
        if snr < least:
            continue
        for place in range(len(listed)):
            weakest = place if listed[place].level < listed[weakest].level else weakest
        row, given, level = listed[weakest], link.paths[path, frame], _level(snr, link)
        if level <= row.level:
            least = snr
            continue
        row.level, row.kind = level, link.kinds[path] % 8
        row.length_m = int(min(given.delay_s * LIGHT_MPS + 0.5, 30_000.0))
        for role in range(2):
            end = 1 - role if flipped else role
            east, north = given.direction[end, 0], given.direction[end, 1]
            row.azimuth_mrad[role] = round(1000 * math.atan2(north, east))
            row.panel[role] = _facing_panel(span.arrivals[role, :, ELEMENT_GAIN, span.first + path])


@kernel
def _facing_panel(gains: Array) -> int:
    found = 0
    for panel in range(len(gains)):
        found = panel if gains[panel] > gains[found] else found
    return found
