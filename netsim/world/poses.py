"""Where every vehicle and cell is at the knots of a chunk."""

import math

import numpy as np

from netsim.channel.scene import POSE, Scene
from netsim.core.compiled import Array, kernel
from netsim.core.timebase import CHUNK_FRAMES, CHUNK_KNOTS, FRAME_S
from netsim.io import paged
from netsim.mobility.trajectories import locate
from netsim.world.nodes import Nodes

_TOLERANCE_S = 1e-9
_RELEASE_FRAMES = 1000


class Poses:
    """Gives the scene of each chunk in turn."""

    def __init__(self, nodes: Nodes) -> None:
        self._motion = motion = nodes.motion
        self._travelled_m = np.zeros(len(motion))
        self._bodies = (motion.offsets, motion.samples, motion.size_m, nodes.table)

    def scene(self, first_frame: int) -> Scene:
        if (
            first_frame % _RELEASE_FRAMES == 0
        ):  # or the vehicles that have left would stay in memory
            paged.release(self._motion.samples)
        times_s = (first_frame + np.arange(CHUNK_KNOTS)) * FRAME_S
        tracks = np.flatnonzero(
            (self._motion.first_s <= times_s[-1] + _TOLERANCE_S)
            & (self._motion.last_s >= times_s[0] - _TOLERANCE_S)
        )
        poses, axis = np.empty((CHUNK_KNOTS, len(tracks)), POSE), "x_m"
        if len(tracks):
            middle_s = times_s[CHUNK_FRAMES // 2 :][:1]
            _fill(poses, self._bodies, self._travelled_m, tracks, middle_s)
            axis = "x_m" if np.ptp(poses[0]["x_m"]) >= np.ptp(poses[0]["y_m"]) else "y_m"
            tracks = tracks[poses[0][axis].argsort(kind="stable")]
            _fill(poses, self._bodies, self._travelled_m, tracks, times_s)
            self._travelled_m[tracks] = poses["travelled_m"][-1]
        return Scene.of(first_frame, tracks, poses, axis)


@kernel
def _fill(
    poses: Array,
    bodies: tuple[Array, Array, Array, Array],
    travelled_m: Array,
    tracks: Array,
    times_s: Array,
) -> None:
    offsets, samples, size_m, nodes = bodies
    for body in range(len(tracks)):
        track = tracks[body]
        first_s, last_s = samples[offsets[track], 0], samples[offsets[track + 1] - 1, 0]
        facing_rad, cos, sin, so_far_m = 0.0, 1.0, 0.0, travelled_m[track]
        for knot in range(len(times_s)):
            pose, time_s = poses[knot, body], times_s[knot]
            pose.x_m, pose.y_m, pose.heading_rad, pose.speed_mps = locate(
                offsets, samples, track, time_s
            )
            if pose.heading_rad != facing_rad:
                facing_rad = pose.heading_rad
                cos, sin = math.cos(facing_rad), math.sin(facing_rad)
            so_far_m += pose.speed_mps * FRAME_S * (knot > 0)
            pose.cos, pose.sin, pose.travelled_m = cos, sin, so_far_m
            pose.length_m, pose.width_m = size_m[track, 0], size_m[track, 1]
            pose.height_m, pose.site = size_m[track, 2], nodes[track].site
            pose.on_road = first_s - _TOLERANCE_S <= time_s <= last_s + _TOLERANCE_S
