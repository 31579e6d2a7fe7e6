"""One seed's world, computed a chunk at a time so that memory does not grow with duration."""

import math
from collections.abc import Callable, Sequence
from time import perf_counter

import numpy as np

from netsim.antenna.codebook import Codebook
from netsim.channel.budget import lossless_snr_db
from netsim.channel.provider import EVERY_KNOT, PathProvider, Surroundings
from netsim.channel.providers import make_provider
from netsim.channel.scene import Scene
from netsim.core.compiled import Array
from netsim.core.errors import InputError
from netsim.core.streams import Stream, generator
from netsim.core.timebase import CHUNK_FRAMES, CHUNK_KNOTS, CHUNK_SLOTS, FRAME_SLOTS, SLOT_S
from netsim.mobility.trajectories import Trajectories
from netsim.scenario.links import LinkKeys
from netsim.scenario.settings import Scenario
from netsim.world.chains import Chains, NamedPairs
from netsim.world.channel_table import ChannelTable
from netsim.world.links import LinkMaker, Users, link_count
from netsim.world.neighbours import NeighbourFinder, NeighbourLists
from netsim.world.nodes import Nodes
from netsim.world.pairing import Pairing
from netsim.world.poses import Poses
from netsim.world.sensing import SensingModel
from netsim.world.surroundings import load_buildings, load_scatterers, map_notes
from netsim.world.validity import Validity


class Chunk:
    """100 ms of the world."""

    neighbours: NeighbourLists
    uplink_ok: Array  # (link, frame)
    fixes: Array  # (frame, row, source) of FIX

    def __init__(self, scene: Scene, pairs: Array, channels: ChannelTable) -> None:
        self.first_slot = scene.first_frame * FRAME_SLOTS
        self.scene, self.pairs, self.channels = scene, pairs, channels
        self._on_demand_s = 0.0
        used, poses = pairs["link"] >= 0, scene.poses
        self.cell_bodies = np.flatnonzero(poses[0]["site"] >= 0)
        self.cell_bodies = self.cell_bodies[scene.tracks[self.cell_bodies].argsort()]
        self.wanted = np.full(len(pairs), -1)  # the channel of each link between vehicles
        # (link, knot): between its ends' nearest antennas, or from a user to the nearest site.
        self.ground_m = np.full((len(pairs), CHUNK_KNOTS), np.nan)
        if len(self.cell_bodies):
            users, cells = poses[:, pairs["body"][used, 1]], poses[0, self.cell_bodies]
            east_m, north_m = (users[it][[0, -1], :, None] - cells[it] for it in ("x_m", "y_m"))
            first_m, last_m = np.sqrt((east_m**2 + north_m**2).min(axis=2))
            self.ground_m[used] = np.linspace(first_m, last_m, CHUNK_KNOTS, axis=1)
        else:
            self.wanted[used] = ids = channels.add(pairs["body"][used], EVERY_KNOT)
            self.ground_m[used] = channels.arrays.table["ground_m"][ids]

    def serving_channels(self, bodies: Array) -> list[int]:
        """Between (cell, user) bodies. Controllers differ in these, and share those in common."""
        started_s, ids = perf_counter(), self.channels.links(bodies)
        self._on_demand_s += perf_counter() - started_s
        return ids

    def take_on_demand_s(self) -> float:
        """The time that those have taken since this was last called. It is the world's."""
        taken_s, self._on_demand_s = self._on_demand_s, 0.0
        return taken_s


def _link_maker(links: LinkKeys) -> type[LinkMaker]:
    if links.kind == "v2i":
        return Users
    return NamedPairs if links.pairs else Chains if links.partner == "chain" else Pairing


class World:
    """All that no controller changes: movement, links, channels and sensor readings.

    It is computed in chunks of 100 ms. Simulators can share one world, if none gets more than a
    chunk ahead of another.

    Args:
        scenario: From `load_scenario`.
        trajectories: The traffic, from `load_trajectories` or `Trajectories.from_samples`.
        seed: For pairs, channels and errors. The default is the scenario's.
        codebooks: One for both ends of every link, or one for each role.
        provider: Makes the channel model. The default follows `channel.paths`.
    """

    def __init__(
        self,
        scenario: Scenario,
        trajectories: Trajectories,
        seed: int | None = None,
        codebooks: Sequence[Codebook] | None = None,
        *,
        provider: Callable[[Surroundings], PathProvider] = make_provider,
    ) -> None:
        self.scenario = scenario
        self.trajectories = trajectories
        self.seed = seed = scenario.seed if seed is None else seed
        self.nodes = nodes = Nodes(scenario, trajectories, codebooks)
        self.codebooks = nodes.codebooks
        self.slots = math.floor(min(scenario.duration_s, trajectories.end_s) / SLOT_S + 1e-6)
        self.max_links = link_count(scenario, len(trajectories))

        self.buildings = buildings = load_buildings(scenario)
        around = Surroundings(scenario, seed, nodes.motion, buildings, load_scatterers(scenario))
        self._provider = provider(around)
        self._poses = Poses(nodes)
        self._link_maker = _link_maker(scenario.links)(scenario, nodes, seed, self.slots)
        self._neighbours = NeighbourFinder(scenario, nodes)
        self._sensing = SensingModel(scenario.sensing, seed, nodes.mounts_m, self.max_links)
        self._validity = Validity(scenario, nodes, buildings)
        self._uplink = generator(seed, Stream.UPLINK)
        self._latest: Chunk | None = None

    @property
    def notes(self) -> list[str]:
        """Doubts about the traffic, and the models used outside their valid ranges so far."""
        scenario, motion = self.scenario, self.trajectories
        notes = [f"The trace: {it}." for it in motion.source.warnings]
        if motion.end_s < scenario.duration_s:
            notes.append(f"The trace ends after {motion.end_s:g} s, so the run does too.")
        return [*notes, *map_notes(scenario, motion), *self._validity.notes]

    def links_in(self, first_slot: int) -> tuple[Scene, Array]:
        """The next chunk's bodies and links alone. Use either this or `chunk`."""
        scene = self._poses.scene(first_slot // FRAME_SLOTS)
        return scene, self._link_maker.advance(scene)

    def chunk(self, first_slot: int) -> Chunk:
        """The chunk that starts at `first_slot`: the latest one again, or the next."""
        last = self._latest
        if last and last.first_slot == first_slot:
            return last
        if first_slot != (last.first_slot + CHUNK_SLOTS if last else 0):
            raise InputError("a World only runs forwards; make a new one for each Simulator")
        scene, pairs = self.links_in(first_slot)
        snr_db = lossless_snr_db(self.scenario.radio)
        before = last.channels if last else None
        channels = ChannelTable(self._provider, self.nodes, scene, snr_db, before)
        self._latest = chunk = Chunk(scene, pairs, channels)
        chunk.neighbours = self._neighbours.find(scene, pairs, channels)
        draws = self._uplink.random((self.max_links, CHUNK_FRAMES))
        chunk.uplink_ok = draws >= self.scenario.protocol.uplink_failure_probability
        chunk.fixes = self._sensing.advance(scene, pairs, chunk.uplink_ok, scene.first_frame)
        self._validity.watch(pairs, chunk.ground_m)
        return chunk
