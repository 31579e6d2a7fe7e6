"""The seam of propagation: wanted links, interferers and cell measurements all ask one provider."""

import math
from abc import ABC, abstractmethod
from typing import NamedTuple, Self

import numpy as np

from netsim.channel.path_loss import LIGHT_MPS
from netsim.channel.scene import Scene
from netsim.channel.walls import Buildings, Point
from netsim.core.compiled import Array, Record, kernel
from netsim.core.timebase import CHUNK_FRAMES, CHUNK_KNOTS
from netsim.mobility.trajectories import Trajectories
from netsim.scenario.settings import Scenario

# A path at one knot, between isotropic antennas. Its gain is amplitude * exp(2j pi turns).
PATH = np.dtype(
    [
        ("turns", "f8"),  # not wrapped within a chunk, so that its slope is the Doppler shift
        ("amplitude", "f4"),  # 0 while the path is not there
        ("delay_s", "f4"),
        ("direction", "f4", (2, 3)),  # unit vectors in the world's axes, away from each end
    ]
)
# A path's kind lists what it meets from end 0 on, as octal digits from the lowest up.
DIRECT = 0
INTERACTIONS = ("", "wall", "ground", "vehicle", "edge", "scatterer", "cluster", "other")
WALL, GROUND, VEHICLE, EDGE, SCATTERER, CLUSTER, OTHER = range(1, 8)

EVERY_KNOT = np.arange(CHUNK_KNOTS)
END_KNOTS = np.array([0, CHUNK_FRAMES])


class Surroundings(NamedTuple):
    """What a provider is made from."""

    scenario: Scenario
    seed: int
    motion: Trajectories  # a track for each vehicle, and then one for each cell
    buildings: Buildings | None
    scatterers_m: Array  # (scatterer, 3)


class AntennaPairs(NamedTuple):
    """End 0 is the gNB, or else the vehicle with the lower track. A site's cells ask as one."""

    nodes: Array  # (pair, end): a vehicle's track, or -1 less a site's number. Key draws by these.
    antennas: Array  # (pair, end): which of the node's places for panels, from 0
    bodies: Array  # (pair, end): its place in the scene
    places_m: Array  # (pair, every knot of the chunk, end, 3)


class Paths(NamedTuple):
    """A row of `samples` is one path, followed through the knots that were asked for."""

    offsets: Array  # (pair + 1,): pair k has rows offsets[k] to offsets[k + 1]
    samples: Array  # (path, knot) of PATH
    kinds: Array  # (path,)
    passed: Array  # (pair, knot): the share of the direct path's amplitude that obstacles leave
    clear: Array  # (pair, frame): false where the direct path is off for a whole frame

    @classmethod
    def empty(cls, pairs: int, paths: int, knots: int) -> Self:
        """For a kernel to fill. Rows past the last offset are ignored."""
        return cls(
            np.zeros(pairs + 1, int),
            np.zeros((paths, knots), PATH),
            np.zeros(paths, int),
            np.ones((pairs, knots)),
            np.ones((pairs, CHUNK_FRAMES), bool),
        )


class PathProvider(ABC):
    """A pair's paths depend on the seed, the scene and the pair alone.

    They must not depend on what was asked before or beside it, since controllers that share a
    world ask for different pairs. A provider may remember results to save time.
    """

    def __init__(self, surroundings: Surroundings) -> None:
        self.surroundings = surroundings

    @abstractmethod
    def paths(self, scene: Scene, pairs: AntennaPairs, knots: Array) -> Paths:
        """With all losses, at EVERY_KNOT or at END_KNOTS.

        END_KNOTS serves interferers and most cell measurements, which are many and use mean power
        alone. There a provider may merge or leave out weak paths, and need not give phases.
        """


@kernel
def place_of(pairs: AntennaPairs, pair: int, knot: int, end: int) -> Point:
    place_m = pairs.places_m[pair, knot, end]
    return place_m[0], place_m[1], place_m[2]


@kernel
def apart_m(a: Point, b: Point) -> float:
    return math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2)


@kernel
def run_straight(path: Record, a: Point, b: Point, wavelength_m: float) -> float:
    """Fill in a direct PATH, but for its amplitude. Returns its length."""
    length_m = apart_m(a, b)
    path.turns, path.delay_s = -length_m / wavelength_m, length_m / LIGHT_MPS
    point_toward(path, 0, a, b)
    for axis in range(3):
        path.direction[1, axis] = -path.direction[0, axis]
    return length_m


@kernel
def point_toward(path: Record, end: int, start: Point, target: Point) -> None:
    """Set the direction at one end of a PATH."""
    length_m = apart_m(start, target)
    for axis in range(3):
        step_m = target[axis] - start[axis]
        path.direction[end, axis] = step_m / length_m if length_m else axis == 0
