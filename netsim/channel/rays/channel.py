"""The provider of `channel.paths = "rays"`: it searches at a chunk's ends, and follows between."""

from dataclasses import dataclass, field

import numpy as np

from netsim.channel.budget import oxygen_db_per_km
from netsim.channel.provider import AntennaPairs, PathProvider, Paths, Surroundings
from netsim.channel.rays.fans import Fan
from netsim.channel.rays.fields import ENDS, Solved
from netsim.channel.rays.joining import join_knots, merge_searches, name_paths
from netsim.channel.rays.materials import Medium
from netsim.channel.rays.ranking import Ranking
from netsim.channel.rays.tracer import REACH_M, Antenna, Tracer
from netsim.channel.scene import Scene
from netsim.channel.walls import Buildings
from netsim.core.compiled import Array
from netsim.core.timebase import CHUNK_FRAMES

_RANGE_DB = 30.0  # below a pair's strongest path
_VEHICLE_ROW = ("x_m", "y_m", "cos", "sin", "length_m", "width_m", "height_m")


@dataclass
class _Moment:
    """The vehicles at a chunk's end, and what has been found among them."""

    vehicles: tuple[Array, Array]
    fans: dict[Antenna, Fan] = field(default_factory=dict)
    names: dict[tuple[Antenna, Antenna], Array] = field(default_factory=dict)


class RayChannel(PathProvider):
    def __init__(self, surroundings: Surroundings) -> None:
        super().__init__(surroundings)
        scenario = surroundings.scenario
        self._channel, carrier_ghz = scenario.channel, scenario.radio.carrier_ghz
        oxygen = oxygen_db_per_km(carrier_ghz) if self._channel.oxygen else 0.0
        medium = Medium.of(carrier_ghz, scenario.surroundings.wall_material, oxygen)
        buildings = surroundings.buildings or Buildings.of([])
        self._tracer = Tracer(buildings, medium, self._channel.ray_bounces)
        self._reach_m = max(REACH_M, float(scenario.links.max_distance_m))
        self._ranking = Ranking.of(self._channel.ray_paths, _RANGE_DB)
        self._moments: dict[int, _Moment] = {}  # by frame

    def paths(self, scene: Scene, pairs: AntennaPairs, knots: Array) -> Paths:
        count, bodies = len(pairs.nodes), scene.tracks[pairs.bodies]
        if not count:
            return Paths.empty(0, 0, len(knots))
        vehicles = self._vehicles(scene, knots)
        first, last = self._moments_of(scene.first_frame, vehicles[0], vehicles[-1])
        early = self._search(first, pairs.places_m[:, 0], bodies)
        late = self._search(last, pairs.places_m[:, CHUNK_FRAMES], bodies)

        rows, routes, owners = merge_searches(early, late)

        ends, solved = np.empty(count, ENDS), Solved.empty(len(knots) * len(routes))
        ends["bodies"] = bodies
        for place, knot in enumerate(knots):
            self._tracer.place_vehicles(*vehicles[place])
            ends["places_m"] = pairs.places_m[:, knot]
            rest = Solved(*(it[place * len(routes) :] for it in solved))
            self._tracer.follow(ends, routes, owners, rest)
        return join_knots(rows, solved, count, len(knots))

    def _vehicles(self, scene: Scene, knots: Array) -> list[tuple[Array, Array]]:
        """At each knot, as the tracer takes them. A vehicle's number is its track."""
        order = scene.tracks.argsort()
        poses, tracks = scene.poses.take(knots, axis=0).take(order, axis=1), scene.tracks[order]
        stands = poses["on_road"] & (poses["site"] < 0) & (self._channel.blockage != "none")
        rows = np.stack([poses[it] for it in _VEHICLE_ROW], axis=-1)
        return [(rows[place, it], tracks[it]) for place, it in enumerate(stands)]

    def _moments_of(self, first_frame: int, *vehicles: tuple[Array, Array]) -> list[_Moment]:
        """Those of the last request serve again, if the vehicles stand exactly as they did."""
        before, self._moments = self._moments, {}
        for frame, now in zip((first_frame, first_frame + CHUNK_FRAMES), vehicles, strict=True):
            same = frame in before and all(map(np.array_equal, before[frame].vehicles, now))
            self._moments[frame] = before[frame] if same else _Moment(now)
        return list(self._moments.values())

    def _search(self, moment: _Moment, places_m: Array, bodies: Array) -> list[Array]:
        """The names of each pair's direct path and of its strongest ones."""
        tracer, found = self._tracer, []
        tracer.place_vehicles(*moment.vehicles)
        for (a_m, b_m), own in zip(places_m.tolist(), bodies.tolist(), strict=True):
            a, b = Antenna(tuple(a_m), own[0]), Antenna(tuple(b_m), own[1])
            if (a, b) not in moment.names:
                for antenna in {a, b} - moment.fans.keys():
                    moment.fans[antenna] = tracer.fan(antenna, self._reach_m)
                fans = moment.fans[a], moment.fans[b]
                moment.names[a, b] = name_paths(tracer.search(a, b, fans, self._ranking))
            found.append(moment.names[a, b])
        return found
