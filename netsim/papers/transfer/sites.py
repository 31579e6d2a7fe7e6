"""Draws the sites of the transfer study: the paper's, and a city's."""

import cmath
import math
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np

from netsim.core.errors import InputError
from netsim.mobility.polygons import read_streets
from netsim.mobility.sources import map_files, require_files
from netsim.scenario.loading import load_scenario
from netsim.transfer.clouds import wall_points
from netsim.transfer.sites import TransferSite
from netsim.world.surroundings import load_buildings

PAPER = "paper-transfer"
NOISE_M = {"A": 0.0, "B": 0.25, "C": 2.0}
SCATTERERS = 10
_PLOT_M, _CENTRE_M = 10, (5.0, 5.0)

# A lamp-post cell that sees all round, with 16 beams.
_STREET_CELL = {
    "links.max_distance_m": 60,
    "channel.path_loss": "umi",
    "channel.paths": "rays",
    "surroundings.reach_m": 60,
    "gnb.height_m": 10,
    "gnb.tilt_deg": 0,
    "gnb.columns": 8,
    "gnb.rows": 1,
    "gnb.element": "isotropic",
    "gnb.beams": [180 - 22.5 * (beam + 0.5) for beam in range(16)],
    "radio.beams": [135, 45, -45, -135],
    "radio.columns": 2,
    "radio.rows": 1,
    "radio.element": "isotropic",
}
_KERB_M, _CLEARANCE_M = 5, 2  # from the lane, and from any wall
_STREET_PER_TRY_M = 5
_FEWEST_POINTS = 100  # of walls in a cloud, for a site to be among buildings


@cache
def _square() -> TransferSite:
    return TransferSite.of(load_scenario(PAPER)).on_route()


def paper_site(seed: int, noise_m: float = 0, draw: int = 0) -> TransferSite:
    """Site A of a seed, with its gNB and scatterers moved by up to `noise_m` along each axis.

    The paper gives no positions. Ours has the gNB inside the square route, at least 1 m from it,
    and ten scatterers anywhere on the plot.
    """
    rng = np.random.default_rng(seed)
    places_m = np.vstack([rng.uniform(3, 7, 2), rng.uniform(0, _PLOT_M, (SCATTERERS, 2))])
    noise_rng = np.random.default_rng([seed, round(noise_m * 1e6), draw])
    (x_m, y_m), *others_m = (places_m + noise_rng.uniform(-noise_m, noise_m, places_m.shape)).round(
        2
    )
    base = _square()
    keys = {
        "sites": [{"x_m": float(x_m), "y_m": float(y_m)}],
        "surroundings.scatterers": [[*it.tolist(), base.scenario.gnb.height_m] for it in others_m],
    }
    points_seed = int(noise_rng.integers(2**31)) if noise_m else seed
    return TransferSite(load_scenario(base.scenario, keys), base.steps, _CENTRE_M, points_seed)


def street_sites(
    config: Path, count: int, seed: int, fewest: int | None = None
) -> list[TransferSite]:
    """The first `count` of `street_cells`, or all if there are at least `fewest`."""
    sites = list(islice(street_cells(config, seed), count))
    if len(sites) < (fewest or count):
        raise InputError(f"{config} has room for only {len(sites)} sites among its buildings")
    return sites


def street_cells(config: Path, seed: int) -> Iterator[TransferSite]:
    """Cells at random kerbs of a SUMO city, each facing along its street, until it is full.

    A cell's route is every street within its reach. No two cells share any ground.
    """
    keys = _STREET_CELL | {"mobility.sumocfg": config, "name": config.name}
    scenario = load_scenario("highway", keys)
    require_files(scenario)
    net, _ = map_files(scenario.mobility)
    streets, buildings = read_streets(net) if net else [], load_buildings(scenario)
    if not streets or buildings is None:
        raise InputError(f"{config} needs a net, and buildings among its additional files")
    pieces = np.concatenate([np.column_stack([it[:-1], np.diff(it)]) for it in streets])
    lengths_m, reach_m = abs(pieces[:, 1]), scenario.links.max_distance_m

    rng, taken_m = np.random.default_rng(seed), np.empty(0, complex)
    tries = math.ceil(lengths_m.sum() / _STREET_PER_TRY_M)
    for start_m, side_m in pieces[rng.choice(len(pieces), tries, p=lengths_m / lengths_m.sum())]:
        place_m = start_m + side_m * (rng.random() - 1j * _KERB_M / abs(side_m))
        if (abs(place_m - taken_m) < 2 * reach_m).any():
            continue
        walls_m = abs(wall_points(buildings, place_m, reach_m)[:, :2] @ [1, 1j] - place_m)
        if (walls_m <= reach_m).sum() < _FEWEST_POINTS or walls_m.min() <= _CLEARANCE_M:
            continue
        if buildings.enclose((place_m.real, place_m.imag, 0.0)):
            continue
        cell = {"x_m": place_m.real, "y_m": place_m.imag, "name": f"site{len(taken_m)}"}
        cell["sectors_deg"] = [math.degrees(cmath.phase(side_m))]
        own = load_scenario(scenario, {"sites": [cell], "links.kind": "v2i"})
        yield TransferSite(own, np.empty((0, 2, 3)), None, seed + len(taken_m)).on_streets(streets)
        taken_m = np.append(taken_m, place_m)
