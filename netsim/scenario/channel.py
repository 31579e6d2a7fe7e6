"""The keys of propagation, and of what stands beside the road."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from netsim.core.timebase import FRAME_SLOTS
from netsim.scenario.section import (
    LAX,
    Amount,
    Coordinate,
    Decibels,
    File,
    Height,
    Positive,
    Probability,
    Section,
    Spread,
)

_Class = Annotated[str, Field(pattern=r"\.py:\w+$")]
_PathCount = Annotated[int, Field(ge=0, le=32)]
_Point = Annotated[tuple[Coordinate, Coordinate, Coordinate], LAX]


class Channel(Section):
    """Propagation."""

    path_loss: Literal["highway", "urban", "highway-v2i", "umi", "uma", "rma", "free-space"]
    """The path loss model: one of TR 37.885's three, of TR 38.901's three, or free space."""
    oxygen: bool
    """Whether oxygen absorbs."""
    shadowing_db: Spread
    """The standard deviation of shadowing. 0 turns it off."""
    shadowing_distance_m: Positive
    """The distance over which the correlation of shadowing falls to 1/e."""
    paths: Literal["random", "geometric", "clusters", "rays", "file"] | _Class
    """[Where the paths come from](models.md#channel): a built-in model, a file or your class."""
    paths_file: File | None = None
    """For `file`: a path table, Q-D's output, or a DeepMIMO folder."""
    paths_step_s: Positive | None = None
    """The time between that file's steps or scenes, if it has no times of its own."""
    ray_bounces: int = Field(ge=1, le=6)
    """For `rays`: the most bounces on a path. The ground and a diffraction each count as one."""
    ray_paths: int = Field(ge=1, le=256)
    """For `rays`: how many of the strongest paths each search keeps."""
    ground_reflection: bool
    """Whether to add a path that reflects off the ground."""
    nlos_paths: Annotated[tuple[_PathCount, _PathCount], LAX]
    """The fewest and the most paths besides the direct one. `geometric` keeps up to the most."""
    nlos_loss_db: Annotated[tuple[Decibels, Decibels], LAX]
    """The range of a random path's loss below the unblocked direct one."""
    nlos_elevation_deg: float = Field(ge=0, le=90)
    """The most by which a random path's elevation differs from the direct one's."""
    nlos_life_s: Positive
    """A random path's mean life."""
    blockage: Literal["vehicles", "two-state", "statistical", "none"]
    """What blocks the direct path: the vehicles in the way, a Markov chain, or draws by P(LOS)."""
    blocked_fraction: Probability
    """For `two-state`: the share of the time for which a link is blocked."""
    blocked_mean_ms: float = Field(ge=FRAME_SLOTS, le=1e6)
    """For `two-state`: the mean length of one blockage."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        self._require_rising("nlos_paths", "nlos_loss_db")
        if (self.paths == "file") != (self.paths_file is not None):
            raise ValueError('paths = "file" and paths_file need each other')
        if self.paths == "clusters" and self.path_loss == "free-space":
            raise ValueError('paths = "clusters" needs a 3GPP path_loss, and not "free-space"')
        if self.paths == "clusters" and self.ground_reflection:
            raise ValueError('paths = "clusters" has no ground_reflection; set that to false')
        most = self.blocked_mean_ms / (self.blocked_mean_ms + FRAME_SLOTS)
        if most < self.blocked_fraction < 1:
            raise ValueError(
                f"blocked_fraction above {most:.3f} leaves clear spells shorter than a frame; "
                "raise blocked_mean_ms"
            )
        return self


class SurroundingsKeys(Section):
    """What stands beside the road."""

    buildings: Literal["auto", "none"] | File = Field(union_mode="left_to_right")
    """The buildings: those of the road or SUMO configuration, none, or a SUMO polygon file."""
    building_height_m: Height
    """The height of a building whose polygon gives none."""
    wall_material: Literal["concrete", "brick", "wood", "glass", "metal"]
    """For `rays`: the material of the walls, as ITU-R P.2040 has it."""
    scatterers: Annotated[tuple[_Point, ...], LAX] | File
    """For `geometric`: points of `[x_m, y_m, z_m]`, or a CSV file with those columns."""
    scatterer_loss_db: Decibels
    """How much weaker a scatterer's path is than a direct path of the same length."""
    reach_m: Amount
    """How far from a link's ends bounces are sought, and the radius of a gNB's point cloud."""
