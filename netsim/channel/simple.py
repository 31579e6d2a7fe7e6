"""The provider of `random` and `geometric` paths: a direct path, and a few weaker ones."""

import math
from typing import NamedTuple

import numpy as np

from netsim.channel.bounces import THE_GROUND, Reflectors, choose_bounces, follow_bounce, kind_of
from netsim.channel.budget import PathLoss, mean_amplitude
from netsim.channel.path_loss import NLOS_SHADOWING
from netsim.channel.provider import (
    OTHER,
    AntennaPairs,
    PathProvider,
    Paths,
    Surroundings,
    place_of,
    run_straight,
)
from netsim.channel.scatter import (
    FADE_FRAMES,
    RandomPath,
    Scattering,
    births_around,
    envelope,
    path_count,
    random_path,
)
from netsim.channel.scene import Scene
from netsim.channel.shadowing import fill_process, pair_key
from netsim.channel.sight import GONE, Sight, fill_clear, fill_passed
from netsim.channel.walls import Buildings
from netsim.core.compiled import Array, kernel
from netsim.core.maths import amplitude_of, turned
from netsim.core.streams import Stream, stream_key, subkey
from netsim.core.timebase import CHUNK_FRAMES, CHUNK_KNOTS

_Request = tuple[AntennaPairs, int, Array]  # one of the pairs, and the knots


class _Model(NamedTuple):
    loss: PathLoss
    sight: Sight
    scattering: Scattering
    shadowing: tuple[int, float]  # its key and correlation distance
    shadowing_db: tuple[float, float]  # in and out of sight
    most_rows: int  # of one pair
    shadow: Array  # scratch, by knot: shadowing's factor on amplitudes
    scattered: Array  # scratch, by knot: the amplitude that random paths are relative to


class SimpleChannel(PathProvider):
    def __init__(self, surroundings: Surroundings) -> None:
        super().__init__(surroundings)
        scenario, seed = surroundings.scenario, surroundings.seed
        channel, spread_db = scenario.channel, float(scenario.channel.shadowing_db)
        self._model = _Model(
            PathLoss.of(scenario),
            Sight.of(surroundings),
            Scattering.of(channel, stream_key(seed, Stream.PATHS)),
            (stream_key(seed, Stream.SHADOWING), float(channel.shadowing_distance_m)),
            (spread_db, spread_db * NLOS_SHADOWING[channel.path_loss]),
            2 + CHUNK_KNOTS * channel.nlos_paths[1],
            *np.ones((2, CHUNK_KNOTS)),
        )
        self._usual_rows = 2 + channel.nlos_paths[1]
        bounces = channel.paths == "geometric" or channel.ground_reflection
        self._reflectors = Reflectors.of(surroundings) if bounces else None

    def paths(self, scene: Scene, pairs: AntennaPairs, knots: Array) -> Paths:
        count, around = len(pairs.nodes), (self.surroundings.buildings, self._reflectors)
        while True:
            out = Paths.empty(count, count * self._usual_rows + self._model.most_rows, len(knots))
            if _fill(out, self._model, *around, scene, pairs, knots):
                return out
            self._usual_rows *= 2


@kernel
def _fill(
    out: Paths,
    model: _Model,
    buildings: Buildings | None,
    reflectors: Reflectors | None,
    scene: Scene,
    pairs: AntennaPairs,
    knots: Array,
) -> bool:
    """False if it runs out of rows."""
    for pair in range(len(pairs.nodes)):
        row, request = out.offsets[pair], (pairs, pair, knots)
        if row + model.most_rows > len(out.samples):
            return False
        fill_passed(out.passed[pair], model.sight, buildings, scene, request)
        if model.sight.blocked_fraction:
            key = pair_key(model.sight.key, pairs, pair)
            fill_clear(out.clear[pair], model.sight, key, scene.first_frame)
        if model.shadowing_db[0]:
            fill_process(model.shadow, model.shadowing, scene, pairs, pair, knots)
            for place in range(len(knots)):
                spread_db = model.shadowing_db[int(out.passed[pair, place] <= GONE)]
                model.shadow[place] = amplitude_of(spread_db * model.shadow[place])

        key = pair_key(model.scattering.key, pairs, pair)
        count = path_count(model.scattering, key)
        _add_direct(out, model, request, count)
        row += 1
        for index in range(count):
            row = _add_random(out, row, model, request, subkey(key, index), scene.first_frame)
        if reflectors is not None:
            row = _add_bounces(out, row, model, request, reflectors)
        out.offsets[pair + 1] = row
    return True


@kernel
def _add_direct(out: Paths, model: _Model, request: _Request, others: int) -> None:
    (pairs, pair, knots), loss = request, model.loss
    for place, knot in enumerate(knots):
        a, b = place_of(pairs, pair, knot, 0), place_of(pairs, pair, knot, 1)
        path, passed = out.samples[out.offsets[pair], place], out.passed[pair, place]
        distance_m, heights_m = run_straight(path, a, b, loss.wavelength_m), (a[2], b[2])
        amplitude = model.shadow[place] * mean_amplitude(loss, distance_m, heights_m, passed > GONE)
        if passed > GONE:
            path.amplitude, model.scattered[place] = amplitude * passed, amplitude
        else:  # the random paths share the NLOS model's power
            model.scattered[place] = amplitude / math.sqrt(model.scattering.mean_power * others)


@kernel
def _add_random(
    out: Paths, row: int, model: _Model, request: _Request, key: int, first_frame: int
) -> int:
    """A row for each of the paths that follow one another under a key. Returns the next row."""
    frame, horizon = first_frame, first_frame + CHUNK_FRAMES + FADE_FRAMES
    while frame < first_frame + CHUNK_FRAMES:
        birth, frame = births_around(model.scattering, key, frame, horizon)
        life = (birth - first_frame, frame - first_frame)
        _follow_random(out, row, model, request, random_path(model.scattering, key, birth), life)
        row += 1
    return row


@kernel
def _follow_random(
    out: Paths, row: int, model: _Model, request: _Request, ray: RandomPath, life: tuple[int, int]
) -> None:
    """Its directions are fixed on the map, and its phase follows both ends' movement along them."""
    pairs, pair, knots = request
    path, direct = out.samples[row], out.samples[out.offsets[pair]]
    out.kinds[row] = OTHER
    for place, knot in enumerate(knots):
        path[place].amplitude = (
            model.scattered[place] * ray.amplitude * envelope(life[0], life[1], knot)
        )
        path[place].turns, path[place].delay_s = ray.turns, direct[place].delay_s
    for end in range(2):
        azimuth, elevation = turned(ray.azimuths[end]), turned(ray.elevations[end])
        east, north, cos, sin = azimuth.real, azimuth.imag, elevation.real, elevation.imag
        for place, knot in enumerate(knots):
            rise = np.float64(direct[place].direction[end, 2])
            flat = math.sqrt(max(1 - rise * rise, 0.0))
            direction, level = path[place].direction[end], flat * cos - rise * sin
            direction[0], direction[1] = level * east, level * north
            direction[2] = rise * cos + flat * sin
            x_m, y_m, _ = place_of(pairs, pair, knot, end)
            path[place].turns += (x_m * east + y_m * north) * (cos / model.loss.wavelength_m)


@kernel
def _add_bounces(
    out: Paths, row: int, model: _Model, request: _Request, reflectors: Reflectors
) -> int:
    pairs, pair, knots = request
    start = (place_of(pairs, pair, knots[0], 0), place_of(pairs, pair, knots[0], 1))
    end = (place_of(pairs, pair, knots[-1], 0), place_of(pairs, pair, knots[-1], 1))
    for choice in range(-reflectors.ground, choose_bounces(reflectors, start, end)):
        source = THE_GROUND if choice < 0 else reflectors.chosen[choice].source
        out.kinds[row] = kind_of(source)
        for place, knot in enumerate(knots):
            a, b = place_of(pairs, pair, knot, 0), place_of(pairs, pair, knot, 1)
            path = out.samples[row, place]
            follow_bounce(path, reflectors, model.loss, source, a, b)
            path.amplitude *= model.shadow[place]
            if source == THE_GROUND:  # what blocks the direct path blocks this one
                clear = out.clear[pair, min(knot, CHUNK_FRAMES - 1)]
                path.amplitude *= out.passed[pair, place] * clear
        row += 1
    return row
