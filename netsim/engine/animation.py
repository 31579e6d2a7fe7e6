"""Records the start of a run, for the report's player."""

from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from netsim.antenna.codebook import Codebook
from netsim.controllers.observation import Observation
from netsim.core.compiled import Array, kernel, pinned
from netsim.core.timebase import CHUNK_FRAMES, CHUNK_SLOTS, FRAME_SLOTS, SLOT_S
from netsim.engine.beam_details import DetailRecorder, SharedDetails
from netsim.engine.driving import Driver
from netsim.io import paged
from netsim.mobility.trajectories import HEADING, TIME, X, Y
from netsim.records import animation
from netsim.records.slots import ALIGNING, IDLE, SlotLog
from netsim.world.world import Chunk, World

# An animation ends at the first of these limits, so that the page stays small.
_MOST_CHUNKS, _MOST_LINK_CHUNKS, _MOST_POSES = 600, 12_000, 60_000
_CHUNK_S = CHUNK_SLOTS * SLOT_S
_SURROUNDINGS_M = 200


class SceneRecorder:
    """Keeps what no controller changes."""

    def __init__(self, world: World, running: bool) -> None:
        self._world, motion = world, world.nodes.motion
        times_s = np.arange(min(-(-world.slots // CHUNK_SLOTS), _MOST_CHUNKS) * running) * _CHUNK_S
        present = np.sort(motion.first_s).searchsorted(times_s, "right")
        present -= np.sort(motion.last_s).searchsorted(times_s)
        self._most = int(np.sum(present.cumsum() - present <= _MOST_POSES))
        self.chunks = self._link_chunks = 0
        self._pairs: list[Array] = []
        likely = _MOST_LINK_CHUNKS // max(world.max_links, 1)
        self.details = SharedDetails(world, min(self._most, likely))

    def add(self, chunk: Chunk) -> None:
        if self.chunks >= self._most or self._link_chunks >= _MOST_LINK_CHUNKS:
            return
        self._pairs.append(chunk.pairs)
        self.details.add(chunk)
        self.chunks += 1
        self._link_chunks += int(np.count_nonzero(chunk.pairs["link"] >= 0))

    @cached_property
    def packed(self) -> bytes:
        world, motion = self._world, self._world.nodes.motion
        slots = min(self.chunks * CHUNK_SLOTS, world.slots)
        shown = np.flatnonzero((motion.first_s <= slots * SLOT_S) & (motion.last_s >= 0)).tolist()
        tracks = {track: self._track(track) for track in shown}
        paged.release(motion.samples)
        scene = {
            "duration_ms": slots,
            "frames": self.chunks * CHUNK_FRAMES,
            "indices": world.max_links,
            "tracks": tracks,
            "links": self._links(),
            "first_cell": world.nodes.vehicles,
            "cell_codebooks": world.nodes.table["codebook"][world.nodes.vehicles :, 0].tolist(),
            "codebooks": [_lobes(codebook) for codebook in world.codebooks],
            "layouts": [_panels(it[it["antenna"] >= 0]) for it in world.nodes.panels],
            "buildings": self._buildings(list(tracks.values())),
        }
        return animation.packed_json(scene)

    def _links(self) -> list[dict[str, Any]]:
        """Each as it was last, since a chain can end one early."""
        pairs = np.concatenate(self._pairs)
        ids, from_end = np.unique(pairs["link"][::-1], return_index=True)
        places = len(pairs) - 1 - from_end[ids >= 0]
        pairs = pairs[places]
        columns = {
            "id": pairs["link"],
            "index": places % max(self._world.max_links, 1),
            "ends": pairs["track"],
        }
        columns |= {"start_ms": pairs["start_slot"], "end_ms": pairs["end_slot"]}
        return pl.DataFrame(
            columns | {"codebooks": self._world.nodes.codebooks_of(pairs["track"])}
        ).to_dicts()

    def _track(self, track: int) -> dict[str, Any]:
        """Its pose every 100 ms from `first`, as steps in centimetres and milliradians."""
        motion = self._world.nodes.motion
        samples = motion.samples[motion.offsets[track] : motion.offsets[track + 1]]
        first, last = (samples[[0, -1], TIME] / _CHUNK_S).clip(0, self.chunks)
        times_s = np.arange(int(first), np.ceil(last) + 1) * _CHUNK_S
        steps = {
            name: np.diff(
                np.rint(scale * np.interp(times_s, samples[:, TIME], samples[:, column])), prepend=0
            )
            .astype(int)
            .tolist()
            for name, column, scale in (("x", X, 100), ("y", Y, 100), ("heading", HEADING, 1000))
        }
        size_m = motion.size_m[track, :2].round(2).tolist()
        layout = int(self._world.nodes.table["layout"][track])
        about = {"name": motion.names[track], "size_m": size_m, "layout": layout}
        return about | {"first": int(first), **steps}

    def _buildings(self, tracks: list[dict[str, Any]]) -> list[Any]:
        if not (self._world.buildings and tracks):
            return []
        places_m = np.hstack([np.cumsum([it["x"], it["y"]], axis=1) for it in tracks]).T / 100
        low_m, high_m = (
            places_m.min(axis=0) - _SURROUNDINGS_M,
            places_m.max(axis=0) + _SURROUNDINGS_M,
        )
        return [
            it.round(1).tolist()
            for it in self._world.buildings.outlines_m
            if ((low_m <= it) & (it <= high_m)).all(axis=1).any()
        ]


def _lobes(codebook: Codebook) -> list[Any]:
    """Each codeword's azimuth and width, in radians, and its panel."""
    if codebook.azimuth_rad is None:
        return []
    return (
        np.column_stack([codebook.azimuth_rad, codebook.width_rad, codebook.panel])
        .round(4)
        .tolist()
    )


def _panels(layout: Array) -> list[Any]:
    """Each one's place on the body, forwards and leftwards in metres, and its bearing."""
    bearing_rad = np.arctan2(layout["axes"][:, 0, 1], layout["axes"][:, 0, 0])
    return np.column_stack([layout["at_m"][:, :2], bearing_rad]).round(3).tolist()


class FrameRecorder:
    """Keeps one controller's beams and link states, for as long as its scene is recorded."""

    def __init__(self, scene: SceneRecorder, driver: Driver) -> None:
        self._scene, self._details = scene, DetailRecorder(scene.details, driver.simulator)
        self._frames: list[Array] = []
        driver.watchers.append(self._look)

    def _look(self, seen: Observation) -> None:
        if len(self._frames) < self._scene.chunks:
            self._details.look(seen)

    def add(self, log: SlotLog) -> None:
        if len(self._frames) < self._scene.chunks:
            self._frames.append(frames := np.zeros((CHUNK_FRAMES, len(log.link)), animation.FRAME))
            _fill_frames(frames, log)
            self._details.add(frames)

    def finish(self) -> animation.Animation | None:
        if not self._frames:
            return None
        frames = np.concatenate(self._frames)
        return animation.Animation.of(self._scene.packed, frames, self._details.finish())


@pinned
@kernel
def _fill_frames(frames: Array, log: SlotLog) -> None:
    """Each frame shows its worst slot."""
    for index in range(len(log.link)):
        for frame in range(CHUNK_FRAMES):
            worst, least_lin = -1, np.inf
            for slot in range(frame * FRAME_SLOTS, (frame + 1) * FRAME_SLOTS):
                sinr_lin = min(log.sinr_lin[index, 0, slot], log.sinr_lin[index, 1, slot]) + 0.0
                sinr_lin = -1.0 if log.phase[index, slot] == ALIGNING else sinr_lin
                if log.phase[index, slot] != IDLE and sinr_lin < least_lin:
                    worst, least_lin = slot, sinr_lin
            if worst >= 0:
                shown, good = frames[frame, index], least_lin >= log.threshold_lin
                shown.state = (
                    animation.ALIGNING
                    if least_lin < 0
                    else animation.GOOD
                    if good
                    else animation.OUTAGE
                )
                shown.cell = log.cell[index, worst]
                shown.sinr_db = round(10 * np.log10(min(max(least_lin, 1e-9), 1e12)))
                shown.beam[0], shown.beam[1] = log.beam[index, 0, worst], log.beam[index, 1, worst]
