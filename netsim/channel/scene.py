"""The bodies that paths run between, during one chunk, and how they block a straight path."""

import math
from typing import NamedTuple, Self

import numpy as np

from netsim.channel.knife_edge import Plane, as_screen, screen_transmission
from netsim.channel.walls import Point
from netsim.core.compiled import Array, kernel
from netsim.core.lanes import (
    LANES,
    Lanes,
    in_every_lane,
    lane_numbers,
    lanes_with,
    load,
    multiplied,
    where,
)
from netsim.core.timebase import CHUNK_FRAMES

CORRIDOR_M = 20.0  # a screen further than this from a path takes under 0.02 dB from it
_OPAQUE = 1e-6  # a share of the amplitude, below which further screens are left out

# A body at one knot: a box on the ground, or a cell, which has no size.
POSE = np.dtype(
    [
        (name, "f8")
        for name in (
            *("x_m", "y_m", "heading_rad", "cos", "sin", "speed_mps"),
            "travelled_m",  # along its track
            *("length_m", "width_m", "height_m"),
        )
    ]
    + [("site", "i4"), ("on_road", "?")],  # the site is -1 for a vehicle
    align=True,
)
# The rows of a scene's boxes. Places are whole metres and the rest, to be precise in float32.
_X, _Y, _X_REST, _Y_REST, _COS, _SIN, _LENGTH, _WIDTH, _HEIGHT = range(9)


class Scene(NamedTuple):
    """Bodies are sorted along the traffic's longer axis, so that neighbours are a range."""

    first_frame: int  # knot k is at the start of frame first_frame + k
    tracks: Array  # (body,)
    poses: Array  # (knot, body) of POSE
    along_m: Array  # (body,), rising: the place on that axis in mid-chunk
    reach_m: float  # how far along it from a path's ends a blocker can be
    boxes: Array  # (knot, row, body): the poses, for lanes. What cannot block has no height

    @classmethod
    def of(cls, first_frame: int, tracks: Array, poses: Array, axis: str) -> Self:
        """The bodies must be in the order of the field `axis` in mid-chunk."""
        along_m = poses[axis][CHUNK_FRAMES // 2].copy()
        boxes = np.zeros((len(poses), _HEIGHT + 1, len(tracks) + LANES), np.float32)
        reach_m = CORRIDOR_M + _fill_boxes(boxes, poses, along_m, axis == "x_m")
        return cls(first_frame, tracks, poses, along_m, reach_m, boxes)


@kernel
def _fill_boxes(boxes: Array, poses: Array, along_m: Array, eastward: bool) -> float:
    """Returns the longest body's length, plus twice the most that any drifts from `along_m`."""
    length_m = drift_m = 0.0
    for knot in range(len(poses)):
        for body in range(len(along_m)):
            pose, box = poses[knot, body], boxes[knot, :, body]
            box[_X], box[_Y] = np.rint(pose.x_m), np.rint(pose.y_m)
            box[_X_REST], box[_Y_REST] = pose.x_m - box[_X], pose.y_m - box[_Y]
            box[_COS], box[_SIN] = pose.cos, pose.sin
            box[_LENGTH], box[_WIDTH] = pose.length_m, pose.width_m
            box[_HEIGHT] = pose.height_m * (pose.on_road and pose.site < 0)
            drift_m = max(drift_m, abs((pose.x_m if eastward else pose.y_m) - along_m[body]))
            length_m = max(length_m, pose.length_m)
    return length_m + 2 * drift_m


@kernel
def bodies_near(scene: Scene, first: int, last: int, range_m: float) -> tuple[int, int]:
    """The range of bodies from one to another, and on for some way along the scene on each side."""
    low_m, high_m = scene.along_m[first] - range_m, scene.along_m[last] + range_m
    while first > 0 and scene.along_m[first - 1] >= low_m:
        first -= 1
    while last + 1 < len(scene.along_m) and scene.along_m[last + 1] <= high_m:
        last += 1
    return first, last + 1


@kernel
def transmission(
    scene: Scene, knot: int, own: tuple[int, int], a: Point, b: Point, wavelength_m: float
) -> float:
    """The share of a straight path's amplitude that passes the vehicles between two antennas.

    `own` are the antennas' bodies. Any other is a screen as wide as it looks from the path.
    """
    boxes, (one, other) = scene.boxes[knot], own
    length_m = math.sqrt((b[0] - a[0]) ** 2 + (b[1] - a[1]) ** 2)
    if length_m == 0:
        return 1.0
    toward = ((b[0] - a[0]) / length_m, (b[1] - a[1]) / length_m)

    first, stop = bodies_near(scene, min(one, other), max(one, other), scene.reach_m)
    shares = in_every_lane(1.0)
    for start in range(first, stop, LANES):
        centre_m, size_m, heading, height_m = load_boxes(boxes, start, a)
        before_m, aside_m, width_m = as_screen(centre_m, size_m, heading, toward)
        after_m, lane = length_m - before_m, lane_numbers()
        others = abs((lane - (one - start)) * (lane - (other - start)))
        stands = (min(min(before_m, after_m), min(height_m, others)) > 0) & (lane < stop - start)
        stands = stands & (abs(aside_m) < CORRIDOR_M + 0.5 * width_m)
        if lanes_with(stands):
            passing = screen_transmission(
                wavelength_m, before_m, after_m, (a[2], b[2]), aside_m, (width_m, height_m)
            )
            shares *= where(stands, passing, 1)
        if (start - first) % (4 * LANES) == 3 * LANES and multiplied(shares) < _OPAQUE:
            break
    return multiplied(shares)


@kernel
def load_boxes(boxes: Array, start: int, origin_m: Point) -> tuple[Plane, Plane, Plane, Lanes]:
    """Sixteen bodies at a knot: centres from an origin, lengths and widths, headings, heights."""
    return (
        (_beyond(boxes, _X, start, origin_m[0]), _beyond(boxes, _Y, start, origin_m[1])),
        (load(boxes[_LENGTH], start), load(boxes[_WIDTH], start)),
        (load(boxes[_COS], start), load(boxes[_SIN], start)),
        load(boxes[_HEIGHT], start),
    )


@kernel
def _beyond(boxes: Array, axis: int, start: int, origin_m: float) -> Lanes:
    whole_m = np.float32(np.rint(origin_m))
    rest_m = load(boxes[axis + _X_REST], start) - (origin_m - whole_m)
    return load(boxes[axis], start) - whole_m + rest_m
