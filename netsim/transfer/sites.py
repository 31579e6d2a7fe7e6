"""A site as the transfer method sees it: one cell, its point cloud, and a route past it."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from netsim.antenna.codebook import Codebook
from netsim.antenna.equipment import cell_codebook
from netsim.channel.walls import walled
from netsim.core.compiled import Array
from netsim.core.errors import InputError, suggest
from netsim.learning.training.route import Route
from netsim.mobility.polygons import read_streets
from netsim.mobility.sources import load_trajectories, map_files, require_files
from netsim.mobility.trajectories import HEADING, X, Y
from netsim.scenario.settings import Scenario
from netsim.transfer.beam_map import antenna_heights_m, beam_map
from netsim.transfer.clouds import in_frame, wall_points
from netsim.transfer.views import NoRouteError, View, directions_to, with_mirror_images
from netsim.world.surroundings import load_buildings, load_scatterers

TRAINING_POINTS, TEST_POINTS = 200, 100
REPEATS = 4  # noisy measurements of each beam pair at a training point
_PIECE_M = 0.5  # the longest step of a route, so that range cuts it finely


@dataclass(frozen=True, eq=False)
class TransferSite:
    scenario: Scenario  # with one site, of one sector
    steps: Array  # (step, end, 3): the route, as x, y and heading at both ends of each step
    # The frame of its cloud and its model: the gNB's own, unless this gives a shared origin.
    common_origin_m: tuple[float, float] | None = None
    seed: int = 1

    @classmethod
    def of(cls, scenario: Scenario, cell: str | None = None) -> Self:
        """As yet without a route."""
        return cls(one_cell(scenario, cell), np.empty((0, 2, 3)), None, scenario.seed)

    def on_route(self, vehicle: str | None = None) -> Self:
        """With one vehicle's route: by default, the longest within the cell's reach."""
        motion = load_trajectories(self.scenario)
        if vehicle is not None and vehicle not in motion.names:
            raise InputError(
                f"no vehicle is named '{vehicle}'. {suggest(vehicle, motion.names[:9])}"
            )
        routes = [
            self.within_reach(it[:, [X, Y, HEADING]])
            for name, it in zip(motion.names, motion.tracks(), strict=True)
            if vehicle in (None, name)
        ]
        steps = max(routes, key=lambda it: _lengths_m(it).sum(), default=self.steps)
        if not _lengths_m(steps).sum():
            raise NoRouteError(
                f"{self.scenario.name}: no vehicle moves within this cell's reach. On a SUMO net, "
                "`netsim site` can take the streets there instead, with --streets"
            )
        return replace(self, steps=steps)

    def on_streets(self, streets_m: Sequence[Array] | None = None) -> Self:
        """With every street within the cell's reach as its route: by default, those of its net."""
        if streets_m is None:
            require_files(self.scenario)
            net, _ = map_files(self.scenario.mobility)
            if net is None:
                raise InputError(
                    f"{self.scenario.name} has no streets; for a trace, list its net in "
                    "mobility.sumo_files"
                )
            streets_m = read_streets(net)
        place_m, reach_m = self.gnb[0], self.scenario.links.max_distance_m
        near = (
            it for it in streets_m if abs(it - place_m).min() < reach_m + abs(np.diff(it)).max()
        )
        steps = np.concatenate([self.steps[:0], *(self.within_reach(_driven(it)) for it in near)])
        if not _lengths_m(steps).sum():
            raise InputError(f"{self.scenario.name}: no street is within this cell's reach")
        return replace(self, steps=steps)

    @property
    def gnb(self) -> tuple[complex, float]:
        """Its place, and its boresight."""
        (site,) = self.scenario.sites
        (azimuth_deg,) = site.equipment(self.scenario.gnb).sectors_deg
        return complex(site.x_m, site.y_m), math.radians(azimuth_deg)

    @property
    def frame(self) -> tuple[complex, float]:
        return self.gnb if self.common_origin_m is None else (complex(*self.common_origin_m), 0.0)

    @cached_property
    def codebook(self) -> Codebook:
        gnb = self.scenario.sites[0].equipment(self.scenario.gnb)
        return cell_codebook(gnb)

    @cached_property
    def cloud(self) -> Array:
        """(point, 3): the gNB, and the scatterers and walls within `surroundings.reach_m` of it."""
        scenario, (place_m, _) = self.scenario, self.gnb
        reach_m, buildings = scenario.surroundings.reach_m, load_buildings(scenario)
        points_m = load_scatterers(scenario)
        if buildings is not None:
            points_m = np.vstack([points_m, wall_points(buildings, place_m, reach_m)])
        points_m = points_m[abs(points_m[:, :2] @ [1, 1j] - place_m) <= reach_m]
        mast_m = [place_m.real, place_m.imag, self._heights_m[0]]
        return in_frame(np.vstack([mast_m, points_m]), *self.frame)

    @property
    def among_scatterers(self) -> bool:
        """With no buildings, as in the paper's room."""
        return len(load_scatterers(self.scenario)) > 0 and load_buildings(self.scenario) is None

    @cached_property
    def view(self) -> View:
        """Of the training points that are in sight, or of all if none is. It needs no RSRP."""
        places_m = _places_m(self._poses(TRAINING_POINTS)[0], self.gnb)
        if (seen := self.in_sight(places_m)).any():
            places_m = places_m[seen]
        return View(directions_to(places_m, self.below_m, self.codebook))

    @property
    def below_m(self) -> float:
        """How far a user's antenna is below the gNB's."""
        return self._heights_m[0] - self._heights_m[1]

    @cached_property
    def _heights_m(self) -> tuple[float, float]:
        return antenna_heights_m(self.scenario)

    @cached_property
    def training(self) -> Route:
        return self._route(TRAINING_POINTS, self.scenario.protocol.measurement_error_db)

    @property
    def mirrored_training(self) -> Route:
        """The training points and their mirror images. Scatterers leave no symmetry to use."""
        if self.among_scatterers:
            return self.training
        seen = self.in_sight(self.training.places_m)
        return with_mirror_images(self.training, seen, self.below_m, self.codebook)

    @cached_property
    def test(self) -> Route:
        """Other points than the training ones, with their true RSRP."""
        return self._route(TEST_POINTS, 0)

    def from_gnb_m(self, route: Route) -> Array:
        """A route's places in the gNB's own frame."""
        (origin_m, turn_rad), (place_m, boresight_rad) = self.frame, self.gnb
        on_map_m = origin_m + route.places_m * cmath.rect(1, turn_rad)
        return (on_map_m - place_m) * cmath.rect(1, -boresight_rad)

    def in_sight(self, places_m: Array) -> Array:
        """For places in the gNB's own frame: whether no wall hides a user's antenna there."""
        if (buildings := load_buildings(self.scenario)) is None:
            return np.ones(len(places_m), bool)
        (place_m, boresight_rad), (high_m, low_m) = self.gnb, self._heights_m
        mast_m = (place_m.real, place_m.imag, high_m)
        users_m = (place_m + places_m * cmath.rect(1, boresight_rad)).tolist()
        return ~np.array([walled(buildings, mast_m, (it.real, it.imag, low_m)) for it in users_m])

    def within_reach(self, poses: Array) -> Array:
        """The steps of a polyline of (x, y, heading) that lie in range, before a panel."""
        along_m = np.append(0, abs(np.diff(poses[:, :2] @ [1, 1j])).cumsum())
        marks_m = np.union1d(along_m, np.arange(0, along_m[-1], _PIECE_M))
        fine = np.column_stack([np.interp(marks_m, along_m, column) for column in poses.T])
        place_m, boresight_rad = self.gnb
        seen_m = (fine[:, :2] @ [1, 1j] - place_m) * cmath.rect(1, -boresight_rad)
        near = abs(seen_m) <= self.scenario.links.max_distance_m
        near &= (seen_m.real >= 0) | self.codebook.panel.any()
        return np.stack([fine[:-1], fine[1:]], axis=1)[near[:-1] & near[1:]]

    def _poses(self, count: int) -> tuple[Array, np.random.Generator]:
        """Points along the route, and the generator that drew them."""
        rng, lengths_m = np.random.default_rng([self.seed, count]), _lengths_m(self.steps)
        # One point at random in each equal stretch, so a square gets a quarter on each side.
        along_m = (np.arange(count) + rng.random(count)) / count * lengths_m.sum()
        step = lengths_m.cumsum().searchsorted(along_m).clip(max=len(lengths_m) - 1)
        short = ((lengths_m.cumsum()[step] - along_m) / lengths_m[step])[:, None]
        return self.steps[step, 0] * short + self.steps[step, 1] * (1 - short), rng

    def _route(self, count: int, error_db: float) -> Route:
        poses, rng = self._poses(count)
        powers = beam_map(self.scenario, poses)
        if error_db:
            powers *= (10 ** (rng.normal(0, error_db / 10, (REPEATS, *powers.shape)))).mean(axis=0)
        rsrp, codebook = powers.mean(axis=2), self.codebook
        if rsrp.max() < 1e-9:
            raise InputError(f"{self.scenario.name}: no path reaches the route from this cell")
        azimuths_rad = np.asarray(codebook.azimuth_rad)[codebook.at_level(None)]
        return Route(_places_m(poses, self.frame), rsrp * (100 / rsrp.max()), azimuths_rad)


def one_cell(scenario: Scenario, name: str | None) -> Scenario:
    """A scenario with only one of its cells. A site of one sector may go by its own name."""
    cells = {}
    for label, site in zip(scenario.site_names, scenario.sites, strict=True):
        sectors_deg = site.equipment(scenario.gnb).sectors_deg
        for sector, azimuth_deg in enumerate(sectors_deg):
            own = site.model_copy(update={"name": label, "sectors_deg": (azimuth_deg,)})
            cells[f"{label}/{sector}" if len(sectors_deg) > 1 else label] = own
    if not cells:
        raise InputError(f"{scenario.name} has no [[sites]]")
    chosen = cells.get(name or "") or cells.get((name or "").removesuffix("/0"))
    if chosen is None and (name is not None or len(cells) > 1):
        raise InputError(f"{scenario.name}: name one of its cells with --cell: {', '.join(cells)}")
    links = scenario.links.model_copy(update={"kind": "v2i"})
    return scenario.model_copy(update={"sites": (chosen or cells.popitem()[1],), "links": links})


def _lengths_m(steps: Array) -> Array:
    return np.hypot(*(steps[:, 1, :2] - steps[:, 0, :2]).T)


def _places_m(poses: Array, frame: tuple[complex, float]) -> Array:
    return in_frame(poses, *frame)[:, :2] @ [1, 1j]


def _driven(street_m: Array) -> Array:
    headings_rad = np.unwrap(np.angle(np.diff(street_m)))
    return np.column_stack(
        [street_m.real, street_m.imag, np.append(headings_rad, headings_rad[-1])]
    )
