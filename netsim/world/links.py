"""Who wants a link, and when. No controller changes that."""

import math
from abc import ABC, abstractmethod
from collections import defaultdict

import numpy as np

from netsim.channel.scene import Scene
from netsim.core.compiled import Array, Record, kernel, pinned
from netsim.core.streams import Stream, generator
from netsim.core.timebase import CHUNK_FRAMES, CHUNK_SLOTS, FRAME_SLOTS, SLOT_S
from netsim.scenario.settings import Scenario
from netsim.world.nodes import Nodes

# A link keeps one index in every array for life. An index holds one link in a chunk.
PAIR = np.dtype(
    [
        ("link", "i8"),  # counts links from 0; -1 at an unused index
        ("start_slot", "i8"),
        ("end_slot", "i8"),  # the first slot without it
        ("track", "i8", (2,)),  # by role; a user's lead is the cell that was nearest at its start
        ("body", "i8", (2,)),  # the same two, as places in the chunk's scene
        ("frequency", "i8"),  # which of `radio.channels`
        ("first", "i8"),  # the role that sends in the first half of each slot
        ("distance_m", "f8"),  # when it formed
    ]
)


def link_count(scenario: Scenario, vehicles: int) -> int:
    """How many indices a run needs."""
    links = scenario.links
    if links.kind == "v2i":
        return min(links.max_pairs, vehicles)
    if links.pairs or links.partner == "chain":
        # One link ends and another starts within a chunk.
        return 2 * min(links.max_pairs, len(links.pairs) or max(vehicles - 1, 0))
    return min(links.max_pairs, vehicles * links.max_per_vehicle // 2)


@kernel
def live_knots(pair: Record, first_frame: int) -> tuple[int, int]:
    """The first and last knots that bound the frames in which a link lives."""
    last = (pair.end_slot + FRAME_SLOTS - 1) // FRAME_SLOTS - first_frame
    return max(pair.start_slot // FRAME_SLOTS - first_frame, 0), min(last, CHUNK_FRAMES)


def _alternate_halves(pairs: Array, slot: int) -> None:
    """Give each vehicle one half of the slot to send in, on all of its links that reach `slot`.

    Each group keeps the halves of its oldest link. A ring of odd length is left with one clash.
    """
    lasting = np.flatnonzero((pairs["link"] >= 0) & (pairs["end_slot"] >= slot))
    lasting = lasting[pairs["link"][lasting].argsort()].tolist()
    bodies, partners = pairs["body"].tolist(), defaultdict(list)
    for lead, follower in (bodies[it] for it in lasting):
        partners[lead].append(follower)
        partners[follower].append(lead)

    half_of: dict[int, int] = {}
    for index in lasting:
        if (lead := bodies[index][0]) not in half_of:
            half_of[lead], reached = pairs["first"][index], [lead]
            for body in reached:
                reached += (new := [it for it in partners[body] if it not in half_of])
                half_of |= dict.fromkeys(new, 1 - half_of[body])
        pairs["first"][index] = half_of[lead]


class LinkMaker(ABC):
    """Keeps the table of PAIRs filled, a chunk at a time."""

    def __init__(self, scenario: Scenario, nodes: Nodes, seed: int, slots: int) -> None:
        self._links, self._radio, self._nodes = scenario.links, scenario.radio, nodes
        self._rng = generator(seed, Stream.PAIRING)
        self._pairs = np.zeros(link_count(scenario, nodes.vehicles), PAIR)
        self._pairs["link"] = -1
        self._formed = 0
        motion = nodes.motion
        self._body_of = np.zeros(len(motion), int)
        self._leaves = np.minimum(np.floor(motion.last_s / SLOT_S + 1e-6), slots).astype(int)
        long_enough = motion.size_m[:, 0] >= scenario.links.min_length_m
        self._takes_part = long_enough & np.isin(motion.kinds, scenario.links.kinds)

    def advance(self, scene: Scene) -> Array:
        """The PAIR at each index during the scene's chunk."""
        pairs = self._pairs = self._pairs.copy()
        first_slot = scene.first_frame * FRAME_SLOTS
        pairs["link"][pairs["end_slot"] <= first_slot] = -1
        self._body_of[scene.tracks] = np.arange(len(scene.tracks))
        pairs["body"] = self._body_of[pairs["track"]]
        if unused := np.flatnonzero(pairs["link"] < 0)[::-1].tolist():
            formed = self._formed
            self._form_links(scene, first_slot, unused)
            if self._links.several and self._formed > formed:
                _alternate_halves(pairs, first_slot + CHUNK_SLOTS)
        return pairs

    @abstractmethod
    def _form_links(self, scene: Scene, first_slot: int, unused: list[int]) -> None:
        """Form the links that start in a chunk, at indices popped from `unused`."""

    def _link_counts(self, scene: Scene) -> Array:
        """By body."""
        linked = self._pairs["body"][self._pairs["link"] >= 0]
        return np.bincount(linked.ravel(), minlength=len(scene.tracks))

    def _candidates(self, scene: Scene, first_slot: int, free: Array) -> tuple[Array, Array]:
        """Each free vehicle, in random order, tries once, at a random slot of the chunk."""
        free = free & scene.poses[0]["on_road"] & self._takes_part[scene.tracks]
        waiting = self._rng.permutation(np.flatnonzero(free))
        return waiting, first_slot + self._rng.integers(CHUNK_SLOTS, size=len(waiting))

    def _death_slot(self, start: int, latest: int) -> int:
        life_slots = self._rng.standard_exponential() * self._links.mean_life_s / SLOT_S
        return math.ceil(min(latest, start + life_slots))

    def _form(self, index: int, span: tuple[int, int], *fields: object) -> None:
        """`fields` are PAIR's, from `track` on."""
        self._pairs[index] = (self._formed, *span, *fields)
        self._formed += 1

    def _pair_up(
        self, scene: Scene, index: int, span: tuple[int, int], bodies: Array, distance_m: float
    ) -> None:
        frequency, first = self._frequency(scene, bodies), self._rng.integers(2)
        self._form(index, span, scene.tracks[bodies], bodies, frequency, first, distance_m)

    def _frequency(self, scene: Scene, bodies: Array) -> int:
        poses, count = scene.poses[0], self._radio.channels
        if count == "per-vehicle":
            count = int(poses["on_road"].sum())
        if self._radio.channel_choice == "random":
            return int(self._rng.integers(count))
        nearest_m2 = np.full(count, np.inf)
        _nearest_users(nearest_m2, self._pairs, scene, bodies)
        return int(nearest_m2.argmax())


class Users(LinkMaker):
    """Vehicles that want a gNB's service, wherever they are."""

    def _form_links(self, scene: Scene, first_slot: int, unused: list[int]) -> None:
        waiting, starts = self._candidates(scene, first_slot, self._link_counts(scene) == 0)
        poses, cells = scene.poses[0], self._body_of[self._nodes.vehicles :]
        for user, start in zip(waiting.tolist(), starts.tolist(), strict=True):
            if unused and start < (leaves := self._leaves[scene.tracks[user]]):
                apart_m = np.hypot(*(poses[it][cells] - poses[it][user] for it in ("x_m", "y_m")))
                bodies = [cells[apart_m.argmin()], user]
                span = (start, self._death_slot(start, leaves))
                # Every cell sends in the first half of a slot.
                self._form(unused.pop(), span, scene.tracks[bodies], bodies, 0, 0, apart_m.min())


@pinned
@kernel
def _nearest_users(nearest_m2: Array, pairs: Array, scene: Scene, bodies: Array) -> None:
    """By frequency. Most pairs are too far along the scene for their poses to be needed."""
    poses, along_m = scene.poses[0], scene.along_m
    reach_m = abs(along_m[bodies[0]] - along_m[bodies[1]]) + scene.reach_m
    for pair in pairs:
        if pair.link < 0 or pair.frequency >= len(nearest_m2):
            continue
        for body in pair.body:
            least_m = max(abs(along_m[body] - along_m[bodies[0]]) - reach_m, 0.0)
            for own in bodies[: 2 * (least_m * least_m < nearest_m2[pair.frequency])]:
                gap_m2 = (poses[body].x_m - poses[own].x_m) ** 2
                gap_m2 += (poses[body].y_m - poses[own].y_m) ** 2
                nearest_m2[pair.frequency] = min(nearest_m2[pair.frequency], gap_m2)
