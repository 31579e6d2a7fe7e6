"""The panels and the codebooks that a scenario's keys ask for."""

import math
import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from netsim.antenna.codebook import Codebook
from netsim.antenna.designs import beams_on, grid_on, levels_on, quantised
from netsim.antenna.panels import Panel
from netsim.antenna.weights_file import read_codebook
from netsim.core.compiled import Array
from netsim.scenario.antennas import BeamGrid
from netsim.scenario.cells import Gnb
from netsim.scenario.radio import Radio
from netsim.scenario.settings import Scenario

SECTOR_DEG = 120
_TRUCK_HEIGHT_M = 2.3  # halfway from TR 37.885's cars to its trucks


class Equipped(NamedTuple):
    """A node. A cell's size is 0 by 0 by its height."""

    name: str
    size_m: Array
    codebook: Codebook


def _fore_and_aft(height_m: Any) -> tuple[Panel, ...]:
    ends: dict[Any, int] = {"front": 0, "rear": 180}
    return tuple(Panel(4, 2, "37.885", it, at_m=(end, 0, height_m)) for end, it in ends.items())


# TR 37.885 V15.3.0, 6.1.2 and Table 6.1.4-9, option 1. Assumed: the 2 x 4 arrays of types 1 and 3,
# and that type 2's panels stand at right angles in one place.
_TYPES = {
    "car": tuple(Panel(4, 1, "37.885", it) for it in (0, 90, 180, -90)),  # type 2
    "truck": _fore_and_aft("roof"),  # type 3
    "car with bumper panels": _fore_and_aft(0.75),  # type 1
}
_MACRO = Panel(8, 4, tilt_deg=12)  # one of the four alike panels of its macro cell


def vehicle_panels(radio: Radio) -> dict[str, tuple[Panel, ...]]:
    """For each type of vehicle that has its own."""
    if radio.panels == "37.885":
        return dict(list(_TYPES.items())[: 3 if radio.bumper_share else 2])
    usual = Panel(radio.columns, radio.rows, radio.element, at_m=(0, 0, radio.antenna_height_m))
    if radio.panels == "default":
        return {"vehicle": tuple(replace(usual, bearing_deg=it, shadowed=False) for it in (0, 180))}
    return {"vehicle": _listed(radio.panels, usual)}


def vehicle_types(radio: Radio, names: Array, size_m: Array) -> Array:
    """Each vehicle's place in `vehicle_panels`. A name keeps its type in every seed."""
    if radio.panels != "37.885":
        return np.zeros(len(names), int)
    draws = [np.random.default_rng(zlib.crc32(str(it).encode())).random() for it in names]
    on_bumpers = np.less(draws, radio.bumper_share) & (size_m[:, 0] >= 3)
    return np.where(size_m[:, 2] >= _TRUCK_HEIGHT_M, 1, 2 * on_bumpers)


def cell_panels(gnb: Gnb, with_rear: bool = False) -> tuple[Panel, ...]:
    """For a cell, "roof" is its height. The default panel has a twin behind it if asked."""
    usual = Panel(gnb.columns, gnb.rows, gnb.element, tilt_deg=gnb.tilt_deg)
    if not isinstance(gnb.panels, str):
        return _listed(gnb.panels, usual)
    front = _MACRO if gnb.panels == "37.885" else usual
    return (front, replace(front, bearing_deg=180, tilt_deg=-front.tilt_deg))[: 1 + with_rear]


def _listed(panels: Sequence[Any], usual: Panel) -> tuple[Panel, ...]:
    return tuple(replace(usual, **it.model_dump(exclude_none=True)) for it in panels)


def vehicle_codebooks(scenario: Scenario) -> list[Codebook]:
    """In the order of `vehicle_panels`."""
    radio, beams = scenario.radio, scenario.radio.beams
    if isinstance(beams, int):
        beams = _round_the_vehicle(beams)
    steep = int(scenario.links.kind == "v2i")
    return [
        _codebook(beams, panels, radio.phase_bits, (180, 1, steep))
        for panels in vehicle_panels(radio).values()
    ]


def cell_codebook(gnb: Gnb) -> Codebook:
    beams = gnb.beams
    if isinstance(beams, int):
        facings_deg = [it.bearing_deg for it in cell_panels(gnb)]
        span_deg = min(np.ptp(facings_deg) + SECTOR_DEG, 360)
        middle_deg = (min(facings_deg) + max(facings_deg)) / 2
        beams = tuple(middle_deg + span_deg * (0.5 - (np.arange(beams) + 0.5) / beams))
    behind = isinstance(beams, tuple) and np.cos(np.radians(beams)).min() < -1e-9
    return _codebook(beams, cell_panels(gnb, behind), gnb.phase_bits, (SECTOR_DEG, -1, -1))


def codebooks_of(scenario: Scenario) -> tuple[Codebook, ...]:
    """All that its nodes may have."""
    sites = scenario.sites if scenario.links.kind == "v2i" else ()
    cells = (cell_codebook(it.equipment(scenario.gnb)) for it in sites)
    return tuple(dict.fromkeys([*vehicle_codebooks(scenario), *cells]))


def _round_the_vehicle(count: int) -> tuple[float, ...]:
    """From the rear by the left, with one beam straight ahead and one straight behind."""
    if count == 1:
        return (0.0,)
    left = np.linspace(180, 0, (count + 1) // 2, endpoint=False)
    right = np.linspace(0, -180, count // 2, endpoint=False)
    # At 90 degrees the two sides are one pattern, so the right one falls to the panel behind.
    return tuple(np.append(left, np.where(right == -90, right - 1e-6, right)).tolist())


def _codebook(beams: Any, panels: tuple[Panel, ...], bits: int, cover: tuple[int, ...]) -> Codebook:
    if isinstance(beams, Path):
        return _quantised(read_codebook(beams, panels), bits)
    return _quantised(_designed(beams, panels, cover), bits)


@lru_cache(maxsize=1024)
def _designed(beams: Any, panels: tuple[Panel, ...], cover: tuple[int, ...]) -> Codebook:
    """`cover` is a grid's most degrees on a panel, the way of its rows, and that of steep beams."""
    widest_deg, rows, steep = cover
    if isinstance(beams, BeamGrid):
        return grid_on(panels, beams, math.radians(widest_deg), rows)
    return levels_on(panels, steep) if beams == "multi-level" else beams_on(panels, beams)


@lru_cache(maxsize=1024)
def _quantised(codebook: Codebook, bits: int) -> Codebook:
    return quantised(codebook, bits) if bits else codebook
