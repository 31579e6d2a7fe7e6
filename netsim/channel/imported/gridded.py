"""The provider for DeepMIMO's grids, which vehicles drive through."""

from pathlib import Path

import numpy as np
import polars as pl
from scipy.spatial import KDTree

from netsim.channel.imported.deepmimo import DeepMimo, ReceiverGrid
from netsim.channel.imported.following import Snapshots, through_knots
from netsim.channel.imported.nodes import NEAR_M, NodeList, are_near, place_text
from netsim.channel.path_loss import LIGHT_MPS
from netsim.channel.provider import GROUND, WALL, AntennaPairs, PathProvider, Paths, Surroundings
from netsim.channel.scene import Scene
from netsim.channel.table import samples_of
from netsim.core.compiled import Array
from netsim.core.errors import InputError
from netsim.core.timebase import FRAME_S

_MOST_REACH_M = 10.0


class _Receivers:
    """All the points that one transmitter has paths to."""

    def __init__(self, grids: list[ReceiverGrid]) -> None:
        self.grids, self.transmitter_m = grids, grids[0].transmitter_m
        self._offsets = np.cumsum([0, *(len(it.points_m) for it in grids)])
        self.points_m = np.vstack([it.points_m for it in grids])
        self.tree = KDTree(self.points_m)
        some_m = self.points_m[:: max(len(self.points_m) // 1000, 1)]
        spacing_m = np.median(self.tree.query(some_m, k=2)[0][:, 1])
        self.reach_m = max(NEAR_M, spacing_m if spacing_m <= _MOST_REACH_M else 0)

    def paths(self, points: Array) -> list[tuple[Array, Array, Array]]:
        """In parts, for each path: its place among `points`, its PATH and its kind."""
        parts, grid_of = [], self._offsets.searchsorted(points, side="right") - 1
        for grid in np.unique(grid_of):
            asked = np.flatnonzero(grid_of == grid)
            place, columns, kinds = self.grids[grid].paths(points[asked] - self._offsets[grid])
            parts.append((asked[place], samples_of(pl.DataFrame(columns)), kinds))
        return parts


class GridPaths(PathProvider):
    """End 0 stands at a transmitter. End 1 takes the nearest point's paths, moved to its place."""

    def __init__(
        self, surroundings: Surroundings, path: Path, source: DeepMimo, step_s: float
    ) -> None:
        super().__init__(surroundings)
        self._path, self._scenes, self._step_s = path, source.scenes, step_s
        self._nodes = NodeList(surroundings)
        self._receivers: dict[tuple[int, str], _Receivers] = {}

    def paths(self, scene: Scene, pairs: AntennaPairs, knots: Array) -> Paths:
        if not len(pairs.nodes):
            return Paths.empty(0, 0, len(knots))
        # From here on, an index runs over the pairs and their knots.
        pair = np.arange(len(pairs.nodes)).repeat(len(knots))
        time_s = np.tile((scene.first_frame + knots) * FRAME_S, len(pairs.nodes))
        places_m = pairs.places_m[:, knots].reshape(-1, 2, 3)
        needed = self._nodes.needed(scene, pairs, knots).ravel()
        scene_of = self._scene_of(time_s, needed)
        self._receivers = {key: it for key, it in self._receivers.items() if key[0] >= scene_of[0]}

        parts, filed_m = [], np.empty_like(places_m)
        for number in np.unique(scene_of):
            grids, asked = self._scenes[number], np.flatnonzero(scene_of == number)
            offsets_m = places_m[asked, 0, None] - [it.transmitter_m for it in grids]
            nearest = np.linalg.norm(offsets_m, axis=2).argmin(axis=1)
            for grid in np.unique(nearest):
                own, receivers = asked[nearest == grid], self._receivers_of(number, grids[grid])
                points = receivers.tree.query(places_m[own, 1])[1]
                filed_m[own, 0], filed_m[own, 1] = (
                    receivers.transmitter_m,
                    receivers.points_m[points],
                )
                near = are_near(places_m[own], filed_m[own], np.array([NEAR_M, receivers.reach_m]))
                for place, end in np.argwhere(needed[own, None] & ~near):
                    it = own[place]
                    where = (time_s[it], places_m[it, end], filed_m[it, end])
                    raise self._uncovered(pairs.nodes[pair[it], end], end, *where, receivers)
                parts += [(own[place], *rest) for place, *rest in receivers.paths(points)]

        snapshot, samples, kinds = map(np.concatenate, zip(*parts, strict=True))
        for end in range(2):
            _move(
                samples, kinds, end, (places_m - filed_m)[snapshot, end], self._nodes.wavelength_m
            )
        order = snapshot.argsort(kind="stable")
        order = order[samples["amplitude"][order] > 0]
        snapshots = Snapshots(pair, time_s, places_m, snapshot[order], samples[order], kinds[order])
        return through_knots(snapshots, self._nodes.wavelength_m, scene.first_frame, knots)

    def _scene_of(self, time_s: Array, needed: Array) -> Array:
        """The nearest in time. The last one holds for a whole step."""
        count = len(self._scenes)
        if count > 1 and (time_s[needed] > count * self._step_s + 1e-9).any():
            raise InputError(
                f"{self._path} does not cover the run's times: its {count} scenes end after "
                f"{count * self._step_s:g} s. Lower duration_s."
            )
        return np.floor(time_s / self._step_s + 0.5 + 1e-9).clip(max=count - 1).astype(int)

    def _receivers_of(self, scene: int, grid: ReceiverGrid) -> _Receivers:
        key = (scene, grid.transmitter)
        if key not in self._receivers:
            grids = [it.unread() for it in self._scenes[scene] if it.transmitter == key[1]]
            self._receivers[key] = _Receivers(grids)
        return self._receivers[key]

    def _uncovered(
        self, node: int, end: int, time_s: float, own_m: Array, filed_m: Array, grid: _Receivers
    ) -> InputError:
        if end:
            low_m, high_m = map(place_text, (grid.points_m.min(axis=0), grid.points_m.max(axis=0)))
            cure = f"Keep the traffic on the grid, which spans {low_m} to {high_m}"
        elif node < 0:
            cure = "Give each of [[sites]] a transmitter's x_m, y_m and height_m"
        else:
            cure = 'A grid serves links.kind = "v2i", with [[sites]] at its transmitters'
        return InputError(
            f"{self._path} does not cover the run's places: at {time_s:.3f} s "
            f"{self._nodes.label(node)} is at {place_text(own_m)}, but the nearest "
            f"{'receiver' if end else 'transmitter'} is at {place_text(filed_m)}. {cure}."
        )


def _move(samples: Array, kinds: Array, end: int, by_m: Array, wavelength_m: float) -> None:
    """Move one end of paths. It is exact for the direct one, upright walls and level ground.

    Unfolded, such a path is a straight line to the other end's image. The other end of any other
    path keeps its direction.
    """
    old, other = (samples["direction"][:, it].astype(float) for it in (end, 1 - end))
    length_m = np.maximum(samples["delay_s"].astype(float) * LIGHT_MPS, wavelength_m)
    line_m = old * length_m[:, None] - by_m
    longer_m = np.maximum(np.linalg.norm(line_m, axis=1), wavelength_m) - length_m
    new = line_m / (length_m + longer_m)[:, None]
    samples["turns"] -= longer_m / wavelength_m
    samples["amplitude"] *= length_m / (length_m + longer_m)
    samples["delay_s"] += longer_m / LIGHT_MPS
    samples["direction"][:, end] = new

    digits = kinds[:, None] >> 3 * np.arange(21) & 7
    grounded = old[:, 2] * other[:, 2] > 0  # an odd number of level bounces
    walls = (digits > 0).sum(axis=1) - grounded
    turn_rad = np.arctan2(new[:, 1], new[:, 0]) - np.arctan2(old[:, 1], old[:, 0])
    azimuth_rad = np.arctan2(other[:, 1], other[:, 0]) + (-1.0) ** walls * turn_rad
    level = np.hypot(new[:, 0], new[:, 1])
    up = np.where(grounded, new[:, 2], -new[:, 2])
    mirrored = np.column_stack([level * np.cos(azimuth_rad), level * np.sin(azimuth_rad), up])
    mirrors = np.isin(digits, (0, WALL, GROUND)).all(axis=1)
    mirrors &= abs(abs(old[:, 2]) - abs(other[:, 2])) < 0.01  # or else a face leans
    samples["direction"][mirrors, 1 - end] = mirrored[mirrors]
