"""A link end's aim: the direction that it steers by, and what it remembers with that."""

import math

import numpy as np

from netsim.core.compiled import Array, Record, kernel
from netsim.core.maths import wrapped
from netsim.learning.policies.probing.geometry import BeamGeometry

AIM = np.dtype(
    [
        ("direction", "f8", (3,)),  # in the body's axes; finer than the codebook
        ("beam", "i8"),  # that it chose last, or -1
        ("estimate", "i8"),  # the codeword that points where the last probes place the path, or -1
        ("bearing_rad", "f8"),
        ("elevation_rad", "f8"),
        ("turn_rad", "f8"),  # of the bearing, in the last frame
        ("rise_rad", "f8"),
        ("drift", "f8", (3,)),  # a running mean of the estimates less the aim, in beam widths
        ("sinr_db", "f8"),  # a running mean
        ("rsrp_dbm", "f8"),  # the same, of its own beam
        ("frames", "f8", (7,)),  # since each event below
    ],
    align=True,
)
PROBED, LOOKED, PAIRED, JUMPED, TRACKED, LOST, FORMED = range(7)
_LONG_AGO = 100.0  # frames


@kernel
def advance(
    aim: Record, status: Record, bearing_rad: float, elevation_rad: float, geometry: BeamGeometry
) -> None:
    """Carry it forward by a frame."""
    if status.new:
        aim.beam, aim.drift[:], aim.frames[:], aim.frames[FORMED] = -1, 0, _LONG_AGO, 0
        aim.direction[:] = aim.bearing_rad = aim.elevation_rad = math.nan
        aim.sinr_db = aim.rsrp_dbm = math.nan
    for event in range(len(aim.frames)):
        aim.frames[event] = min(aim.frames[event] + 1, _LONG_AGO)
    aim.frames[TRACKED if status.tracking else LOST] = 0
    aim.turn_rad = wrapped(bearing_rad - aim.bearing_rad)
    aim.rise_rad = elevation_rad - aim.elevation_rad
    aim.bearing_rad, aim.elevation_rad = bearing_rad, elevation_rad
    if (
        status.beam >= 0
        and status.beam != aim.beam
        and (status.finished or status.busy or status.new)
    ):
        go_to(aim, status.codebook, status.beam, geometry)  # it has moved since its last turn


@kernel
def go_to(aim: Record, codebook: int, beam: int, geometry: BeamGeometry) -> None:
    toward = geometry.direction[codebook, beam]
    if chord(aim.direction, toward) > geometry.width_rad[codebook, beam]:
        aim.frames[JUMPED], aim.drift[:] = 0, 0
    aim.beam = beam
    for axis in range(3):
        aim.direction[axis] = toward[axis]


@kernel
def unit_vector(azimuth_rad: float, elevation_rad: float) -> tuple[float, float, float]:
    elevation_rad = 0.0 if math.isnan(elevation_rad) else elevation_rad
    level = math.cos(elevation_rad)
    return level * math.cos(azimuth_rad), level * math.sin(azimuth_rad), math.sin(elevation_rad)


@kernel
def chord(one: Array, other: Array | tuple[float, float, float]) -> float:
    """The chord between two unit vectors, which for near ones is their angle."""
    return math.sqrt((one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2 + (one[2] - other[2]) ** 2)
