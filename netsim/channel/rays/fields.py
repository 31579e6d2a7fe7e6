"""Solves routes exactly, by images. Each gives a path above the ground, and one by way of it."""

import math
from typing import NamedTuple, Self

import numpy as np

from netsim.channel import provider
from netsim.channel.path_loss import LIGHT_MPS
from netsim.channel.provider import EDGE, VEHICLE, WALL
from netsim.channel.rays.apertures import (
    LEG,
    PROFILE,
    SCREEN,
    SECTION,
    find_screens,
    frame_window,
    integrate,
    need_top,
)
from netsim.channel.rays.diffraction import v_per_m, wedge_coefficient
from netsim.channel.rays.grid import Grid, mirrored, outside_m
from netsim.channel.rays.materials import (
    GROUND,
    Medium,
    coefficient,
    surface_of,
    upright_reflection,
)
from netsim.channel.rays.ranking import Ranking, count_in_range, enter, range_floor
from netsim.channel.rays.routes import MOST_BOUNCES
from netsim.core.compiled import Array, Record, kernel
from netsim.core.maths import amplitude_of, power

_GRAZING_RAD = 0.02  # a diffracted path fades out this close to its wedge's faces
_RIPPLE = 1.4  # the most that edges beside a path add to it

ENDS = np.dtype([("places_m", "f8", (2, 3)), ("bodies", "i8", (2,))])


class Solved(NamedTuple):
    """Axis 1 has a route's path above the ground, and then the one by way of it."""

    samples: Array  # of PATH, with a delay of 0 if the route has no shape or was too weak
    kinds: Array
    shares: Array  # of each amplitude, that obstacles leave
    phases: Array  # the part of its turns that is not its length's

    @classmethod
    def empty(cls, routes: int) -> Self:
        return cls(*(np.empty((routes, 2), it) for it in (provider.PATH, int, float, float)))


class Solver(NamedTuple):
    medium: Medium
    bounces: int
    profile: Array  # scratch, as are the rest
    sections: Array
    legs: Array
    screens: Array

    @classmethod
    def of(cls, medium: Medium, bounces: int) -> Self:
        scratch = np.zeros(1, PROFILE), np.zeros(2, SECTION), np.zeros((2, MOST_BOUNCES + 1), LEG)
        return cls(medium, bounces, *scratch, np.zeros(256, SCREEN))


@kernel
def solve_routes(
    grid: Grid,
    solver: Solver,
    asked: tuple[Array, Array, Array],
    out: Solved,
    first: int,
    ranking: Ranking,
) -> int:
    """Solves those from `first` on, and returns how many of the ranking's paths are in range.

    `asked` is some ENDS, the routes, and which ends each has. Paths below the ranking's range
    may come out as 0.
    """
    (ends, routes, owners), profile = asked, solver.profile[0]
    for index in range(first, len(routes)):
        route, pair = routes[index], ends[owners[index]]
        for twin in range(2):
            sample = out.samples[index, twin]
            sample.amplitude, sample.delay_s, out.shares[index, twin] = 0.0, 0.0, 0.0
        steps, sections = _unfold(grid, solver, pair, route)
        if not (sections and (profile.shares[0] or profile.shares[1])):
            continue
        edge = _diffraction(grid, solver) if sections == 2 else 1 + 0j
        gains = edge * _open_gain(grid, solver, sections, 0), 0j
        if profile.shares[1]:
            gains = gains[0], edge * _open_gain(grid, solver, sections, 1)
        profile.lifts[0] = profile.lifts[1] = 0.0
        least = range_floor(ranking)
        if _RIPPLE * _stronger(gains, profile.shares) < least:
            continue
        for side in range(sections):
            section = solver.sections[side]
            screens = find_screens(grid, profile, section, solver.legs[side], solver.screens)
            integrate(profile, section, solver.screens, screens)
            if section.low >= section.high:
                break
        if _stronger(gains, profile.shares) >= least:
            for twin in range(2):
                gain, sample = gains[twin] * profile.shares[twin], out.samples[index, twin]
                out.phases[index, twin] = math.atan2(gain.imag, gain.real) / math.tau
                sample.amplitude, sample.turns = _size(gain), out.phases[index, twin]
                _add_course(solver, sections, twin, sample)
                out.kinds[index, twin] = _kind(grid, solver, route, steps, twin)
                out.shares[index, twin] = _size(profile.shares[twin])
                enter(ranking, 2 * index + twin, sample.amplitude)
    return count_in_range(ranking)


@kernel
def _size(gain: complex) -> float:
    return math.sqrt(power(gain))


@kernel
def _stronger(gains: tuple[complex, complex], shares: Array) -> float:
    """The amplitude of the stronger of a route's two paths."""
    return math.sqrt(max(power(gains[0] * shares[0]), power(gains[1] * shares[1])))


@kernel
def _unfold(grid: Grid, solver: Solver, pair: Record, route: Array) -> tuple[int, int]:
    """Lays a route out, and counts its steps and its sections: 0 if it misses a face."""
    profile, steps, turn = solver.profile[0], 0, -1
    while steps < MOST_BOUNCES and route[steps] >= 0:
        face = grid.faces[route[steps] // 2]
        if face.height_m <= 0 or face.body == pair.bodies[0] or face.body == pair.bodies[1]:
            return 0, 0
        turn, steps = steps if route[steps] % 2 else turn, steps + 1
    sections, target_m = 1, (pair.places_m[1, 0], pair.places_m[1, 1])
    profile.corner, profile.length_m = -1, 0.0
    if turn >= 0:
        sections, profile.corner = 2, route[turn] // 2
        target_m = grid.faces[profile.corner].x_m, grid.faces[profile.corner].y_m
    for end in range(sections):
        section, legs = solver.sections[end], solver.legs[end]
        section.end, section.legs = (
            end,
            steps + 1 if turn < 0 else steps - turn if end else turn + 1,
        )
        for index in range(section.legs - 1):
            legs[index].faces[1] = route[steps - 1 - index if end else index] // 2
        if not _lay_legs(grid, section, legs, pair.places_m[end], target_m):
            return 0, 0
        profile.length_m += section.length_m

    for end in range(2):
        profile.heights_m[end], profile.bodies[end] = pair.places_m[end, 2], pair.bodies[end]
    profile.shares[0], profile.shares[1] = 1.0, 1.0 if steps < solver.bounces else 0.0
    profile.level = profile.length_m / _slant(profile, 0)[1]
    profile.wavelength_m = solver.medium.wavelength_m / profile.level
    for end in range(sections):
        if not frame_window(grid, profile, solver.sections[end], solver.legs[end]):
            return 0, 0
    if turn >= 0:
        need_top(profile, 0, solver.sections[0].length_m, grid.faces[profile.corner].height_m)
    return steps, sections


@kernel
def _lay_legs(
    grid: Grid, section: Record, legs: Array, start_m: Array, target_m: tuple[float, float]
) -> bool:
    """Each leg aims from an image of the start at an image of the target."""
    x_m, y_m, last = start_m[0], start_m[1], section.legs - 1
    legs[0].faces[0], legs[last].faces[1] = -1, -1
    for index in range(section.legs):
        legs[index].x_m, legs[index].y_m = x_m, y_m
        if index < last:
            face = grid.faces[legs[index].faces[1]]
            if outside_m(face, x_m, y_m) <= 0:
                return False
            legs[index + 1].faces[0] = legs[index].faces[1]
            x_m, y_m = mirrored(face, x_m, y_m)
    length_m = math.sqrt((target_m[0] - x_m) ** 2 + (target_m[1] - y_m) ** 2)
    x_m, y_m = target_m
    if length_m < 1e-3:  # one is above the other
        x_m, y_m, length_m = legs[last].x_m + 1e-3, legs[last].y_m, 1e-3
    section.length_m, legs[0].from_m, legs[last].to_m = length_m, 0.0, length_m
    for index in range(last, -1, -1):
        leg = legs[index]
        if index < last:
            face = grid.faces[leg.faces[1]]
            before_m, after_m = outside_m(face, leg.x_m, leg.y_m), outside_m(face, x_m, y_m)
            if after_m <= 0:
                return False
            leg.cosine = (before_m + after_m) / length_m
            leg.to_m = legs[index + 1].from_m = before_m / leg.cosine
            x_m, y_m = mirrored(face, x_m, y_m)
        leg.east, leg.north = (x_m - leg.x_m) / length_m, (y_m - leg.y_m) / length_m
    return True


@kernel
def _slant(profile: Record, twin: int) -> tuple[float, float]:
    """How far a path rises from end 0, with the ground unfolded too, and its length."""
    rise_m = (1 - 2 * twin) * profile.heights_m[1] - profile.heights_m[0]
    return rise_m, math.sqrt(profile.length_m**2 + rise_m**2)


@kernel
def _open_gain(grid: Grid, solver: Solver, sections: int, twin: int) -> complex:
    """Without its delay's phase, as if its faces were endless and nothing stood in its way."""
    profile, medium = solver.profile[0], solver.medium
    rise_m, length_m = _slant(profile, twin)
    level = profile.length_m / length_m
    gain = complex(medium.wavelength_m / (4 * math.pi * length_m))
    if medium.oxygen_db_per_m:
        gain *= amplitude_of(-medium.oxygen_db_per_m * length_m)
    if twin:
        gain *= coefficient(medium, GROUND, -rise_m / length_m, 1)
    for side in range(sections):
        for index in range(solver.sections[side].legs - 1):
            leg = solver.legs[side, index]
            surface = surface_of(grid.faces[leg.faces[1]])
            gain *= upright_reflection(medium, surface, leg.cosine, level)
    return gain


@kernel
def _diffraction(grid: Grid, solver: Solver) -> complex:
    """Against a straight path of the same length."""
    profile, medium = solver.profile[0], solver.medium
    face, level, low, high = grid.faces[profile.corner], profile.level, math.inf, -math.inf
    for side in range(2):
        leg = solver.legs[side, solver.sections[side].legs - 1]
        along = leg.east * face.east + leg.north * face.north
        angle_rad = math.pi + math.atan2(leg.east * face.north - leg.north * face.east, along)
        low, high = min(low, angle_rad), max(high, angle_rad)
    beyond, surface = face.wedge * math.pi - high, surface_of(face)
    if min(low, beyond) <= 0:
        return 0j
    faces = (
        upright_reflection(medium, surface, abs(math.sin(low)), level),
        upright_reflection(medium, surface, abs(math.sin(beyond)), level),
    )
    before_m = solver.sections[0].length_m
    span_m = before_m * (profile.length_m - before_m) / profile.length_m
    v_per_rad = span_m * v_per_m(profile.wavelength_m, before_m, profile.length_m)
    spread = math.sqrt(medium.wavelength_m / (math.tau * span_m * level))
    spread *= min(1.0, min(low, beyond) / _GRAZING_RAD)
    return wedge_coefficient(face.wedge, (low, high), faces, v_per_rad) * spread


@kernel
def _add_course(solver: Solver, sections: int, twin: int, sample: Record) -> None:
    """A path's directions and delay, and the turns of its length."""
    profile = solver.profile[0]
    rise_m, length_m = _slant(profile, twin)
    sample.turns -= length_m / solver.medium.wavelength_m
    lifts = (0.0, 0.0) if twin else (profile.lifts[0], profile.lifts[1])
    before_m = profile.length_m * (lifts[1] + 1e-12) / (lifts[0] + lifts[1] + 2e-12)
    bent_m = 0.0  # by way of the point that both ends look at
    for end in range(2):
        back = end == 1 and sections == 1
        leg = solver.legs[0, solver.sections[0].legs - 1] if back else solver.legs[end, 0]
        slope = (-rise_m if end and not twin else rise_m) / profile.length_m + lifts[end]
        secant, sign = math.sqrt(1 + slope * slope), -1 if back else 1
        sample.direction[end, 0] = sign * leg.east / secant
        sample.direction[end, 1] = sign * leg.north / secant
        sample.direction[end, 2] = slope / secant
        bent_m += secant * (profile.length_m - before_m if end else before_m)
    sample.delay_s = bent_m / LIGHT_MPS


@kernel
def _kind(grid: Grid, solver: Solver, route: Array, steps: int, twin: int) -> int:
    profile, first, kind = solver.profile[0], solver.sections[0].legs, 0
    ground_m = profile.length_m * profile.heights_m[0]
    ground_m /= profile.heights_m[0] + profile.heights_m[1]
    for step in range(steps - 1, -1, -1):
        at_m = solver.legs[0, step].to_m
        if step >= first:
            at_m = profile.length_m - solver.legs[1, steps - 1 - step].to_m
        if twin and at_m < ground_m:
            kind, twin = 8 * kind + provider.GROUND, 0
        body = grid.faces[route[step] // 2].body
        kind = 8 * kind + (EDGE if route[step] % 2 else WALL if body < 0 else VEHICLE)
    return 8 * kind + provider.GROUND if twin else kind
