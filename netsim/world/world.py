"""One seed's world, computed a chunk at a time so that memory does not grow with duration."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from netsim.compiled import Array
from netsim.errors import InputError
from netsim.mobility.trajectories import Trajectories
from netsim.radio.codebook import Codebook, multilevel_codebook
from netsim.scenario.settings import Scenario
from netsim.streams import Stream, generator
from netsim.timebase import CHUNK_FRAMES, CHUNK_SLOTS, SLOT_S
from netsim.world.channel import ChannelModel, Channels
from netsim.world.interference import Couplings, InterferenceModel
from netsim.world.pairing import Pairing
from netsim.world.scene import build_scene
from netsim.world.sensing import SensingModel

_PEAK_ELEMENT_GAIN = 10 ** (8 / 10)


class Chunk(NamedTuple):
    first_slot: int
    pairs: Array  # (seat,) of PAIR
    channels: Channels
    couplings: Couplings
    uplink_ok: Array  # (seat, frame)
    fixes: Array  # (frame, row, source) of FIX


class World:
    """Simulators can share one world, if none gets more than a chunk ahead of another.

    `codebooks` is one codebook for both ends of every link, or one for each role.
    """

    def __init__(
        self,
        scenario: Scenario,
        trajectories: Trajectories,
        seed: int | None = None,
        codebooks: Sequence[Codebook] | None = None,
    ) -> None:
        self.scenario = scenario
        self.trajectories = trajectories
        self.seed = seed = scenario.seed if seed is None else seed
        self.codebooks = tuple(codebooks or [multilevel_codebook(scenario.radio.columns)])
        if len(self.codebooks) > 2:
            raise InputError("give one codebook for both ends of a link, or one for each")
        self.slots = math.floor(min(scenario.duration_s, trajectories.end_s) / SLOT_S + 1e-6)
        self.seats = seats = min(scenario.links.max_pairs, len(trajectories) // 2)

        columns = max(book.weights.shape[1] for book in self.codebooks)
        peak_gain = _PEAK_ELEMENT_GAIN * scenario.radio.rows * columns
        self._pairing = Pairing(scenario, trajectories, seed, seats, self.slots)
        self._channel = ChannelModel(scenario, seed, seats)
        self._interference = InterferenceModel(scenario, peak_gain)
        self._sensing = SensingModel(scenario.sensing, seed, len(trajectories), seats)
        self._uplink = generator(seed, Stream.UPLINK)
        self._latest: Chunk | None = None

    def chunk(self, first_slot: int) -> Chunk:
        """The chunk that starts at `first_slot`: the latest one again, or the next."""
        if self._latest and self._latest.first_slot == first_slot:
            return self._latest
        if first_slot != (self._latest.first_slot + CHUNK_SLOTS if self._latest else 0):
            raise InputError("a World only runs forwards; make a new one for each Simulator")
        first_frame = first_slot // CHUNK_SLOTS * CHUNK_FRAMES
        scene = build_scene(self.trajectories, first_frame)
        pairs = self._pairing.advance(scene, first_slot)
        draws = self._uplink.random((self.seats, CHUNK_FRAMES))
        uplink_ok = draws >= self.scenario.protocol.uplink_failure_probability
        self._latest = Chunk(
            first_slot,
            pairs,
            self._channel.advance(scene, pairs, first_frame),
            self._interference.advance(scene, pairs),
            uplink_ok,
            self._sensing.advance(scene, pairs, uplink_ok, first_frame),
        )
        return self._latest
