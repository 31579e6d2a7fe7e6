"""The tracer: fans of rays propose routes, and the method of images solves them."""

from typing import NamedTuple

import numpy as np

from netsim.channel.rays.fans import CORNER, MOST_HITS, TUBE, Fan, Launch, cast_fan
from netsim.channel.rays.fields import ENDS, Solved, Solver, solve_routes
from netsim.channel.rays.grid import Grid
from netsim.channel.rays.materials import Medium
from netsim.channel.rays.ranking import Ranking
from netsim.channel.rays.routes import MOST_BOUNCES, list_diffractions, list_reflections
from netsim.channel.walls import Buildings, Point
from netsim.core.compiled import Array, pinned

NO_BODY = -2
IN_SIGHT = 0.5  # the share of a path's amplitude that is left at the boundary of a shadow
REACH_M = 400.0  # of a fan's rays, unless links can be longer
# After each number of bounces: the least angle between rays, and the gap that they aim to leave.
_SPACINGS = np.array([(np.radians(0.5), 1.5), (np.radians(0.5), 3), *[(np.radians(1), 6)] * 2])
_MOST_TUBES, _MOST_ROUTES = 20_000, 8192
MOST_PATHS = 4 * _MOST_ROUTES  # reflected and diffracted, each above the ground and by way of it
_UNRANKED = Ranking.of(0, 0.0)

_cast_fan, _solve_routes = pinned(cast_fan), pinned(solve_routes)
_list_reflections, _list_diffractions = pinned(list_reflections), pinned(list_diffractions)


class Antenna(NamedTuple):
    place_m: Point
    body: int  # the number of the vehicle that carries it, or NO_BODY


class Found(NamedTuple):
    """Paths, the strongest first. The next search overwrites them."""

    routes: Array
    solved: Solved
    paths: Array  # as in a Ranking


class Tracer:
    def __init__(self, buildings: Buildings, medium: Medium, bounces: int) -> None:
        self._grid, self._solver = Grid.of(buildings), Solver.of(medium, bounces)
        self._spacings = _SPACINGS[: min(bounces, max(3, bounces // 2 + 1))]  # fans meet halfway
        self._fan = Fan(np.zeros(_MOST_TUBES, TUBE), np.zeros(_MOST_TUBES, CORNER))
        self._marks, self._hits = np.zeros((0, 2), "i4"), np.zeros((MOST_HITS, 2))
        self._routes = np.zeros((2 * _MOST_ROUTES, MOST_BOUNCES), "i4")
        self._solved, self._seen = Solved.empty(2 * _MOST_ROUTES), np.zeros(2 * _MOST_ROUTES, int)
        self._ends, self._owners = np.zeros(1, ENDS), np.zeros(2 * _MOST_ROUTES, int)

    def place_vehicles(self, rows: Array, numbers: Array) -> None:
        """A row is x, y, the heading's cosine and sine, length, width and height. Numbers rise."""
        self._grid = self._grid.with_vehicles(rows, numbers)
        if len(self._marks) <= len(self._grid.faces):  # the last is for no face
            self._marks = np.zeros((len(self._grid.faces) + 1, 2), "i4")

    def fan(self, antenna: Antenna, reach_m: float) -> Fan:
        """It serves every pair with this antenna, while the vehicles stand as they do."""
        launch = Launch(*antenna, reach_m, self._spacings, self._solver.medium.wavelength_m)
        room, medium = self._fan, self._solver.medium
        tubes, corners = _cast_fan(self._grid, medium, launch, room, self._marks, self._hits)
        return Fan(_copy(room.tubes[:tubes]), _copy(room.corners[:corners]))

    def search(self, a: Antenna, b: Antenna, fans: tuple[Fan, Fan], ranking: Ranking) -> Found:
        """The paths that get a place in the ranking, and are within its range."""
        grid, solver, routes, solved = self._grid, self._solver, self._routes, self._solved
        self._ends[0] = (a.place_m, b.place_m), (a.body, b.body)
        ranking.amplitudes.fill(0)
        first = _list_reflections(
            grid, fans, solver.bounces, routes[:_MOST_ROUTES], self._marks, self._seen
        )
        _solve_routes(grid, solver, (self._ends, routes[:first], self._owners), solved, 0, ranking)
        bounds = (solver.bounces, ranking.least_share * float(ranking.amplitudes[0]))
        count = _list_diffractions(grid, solver.medium, fans, *bounds, routes[first:], self._marks)
        asked = (self._ends, routes[: first + count], self._owners)
        ranked = _solve_routes(grid, solver, asked, solved, first, ranking)
        return Found(routes, solved, ranking.paths[:ranked])

    def follow(self, ends: Array, routes: Array, owners: Array, out: Solved) -> None:
        """Solves routes that were found before, each between the ENDS of its owner."""
        _solve_routes(self._grid, self._solver, (ends, routes, owners), out, 0, _UNRANKED)


def _copy(records: Array) -> Array:
    """numpy would copy them a field at a time."""
    return records.view("u1").copy().view(records.dtype)
