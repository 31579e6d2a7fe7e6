"""The built-in codebooks: the V2V paper's levels, grids in two dimensions, and plain beams."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from netsim.antenna.codebook import (
    DATA_LEVELS,
    HALF_POWER_WIDTH,
    MAX_CODEWORDS,
    SEARCH_LEVELS,
    STEEP,
    Codebook,
)
from netsim.antenna.panels import Panel, steering
from netsim.core.compiled import Array
from netsim.core.errors import InputError
from netsim.scenario.antennas import BeamGrid

MAX_WEIGHTS = 2**23
# A beam's spacing, over the half-power width of the whole array.
_DISTINCT, _WORTH_SPLITTING = 0.9, 0.6  # beams 0.6 apart cross over at 1 dB
_MOST_SWEPT = 16  # beams of one node, as on the default vehicle
# Two rows of steep beams, from sub-arrays of up to 4 x 16, cover all that fixed rows do not.
_STEEP_RISES, _STEEP_SHAPE = (0.2, 0.63, 1.06), (4, 16)


class _Codeword(NamedTuple):
    panel: int
    level: int
    columns: Array
    rows: Array | None  # None where they are fixed on the boresight
    azimuth_rad: float
    elevation_rad: float
    sector: tuple[int, int] = (0, 0)  # its row and its place in it; its parent's are half those
    spacing: tuple[float, float] = (0, 0)  # as for _DISTINCT: the closer way, and the wider


@cache
def multilevel_codebook(columns: int, panels: int = 2) -> Codebook:
    """The V2V paper's codebook (eq. 7, with each beam centred on its sector), on both panels.

    Codewords 0 to 119 are the front panel's levels 3 to 6, each from left to right; 120 to 239
    are the rear panel's; the last 12 are levels 1 and 2. A gNB's has the front panel alone.

    Args:
        columns: The number of elements across a panel.
        panels: 2 for a front and a rear panel, or 1 for the front alone.
    """
    return levels_on([Panel(columns, 1, bearing_deg=it) for it in (0, 180)[:panels]])


def levels_on(panels: Sequence[Panel], steep: int = 0) -> Codebook:
    """The same on any panels. `steep` adds beams above (1) or below (-1) those of fixed rows."""
    widths_rad, codewords = _widths_rad(panels, math.pi), []
    for levels in (DATA_LEVELS, SEARCH_LEVELS):
        for index, (panel, width_rad) in enumerate(zip(panels, widths_rad, strict=True)):
            for level in levels:
                step_rad = width_rad / 2**level
                for sector in range(2**level):
                    centre_rad = width_rad / 2 - (sector + 0.5) * step_rad
                    left, right = np.sin(centre_rad + np.array([step_rad, -step_rad]) / 2)
                    codeword = _level_beam(index, panel, centre_rad)._replace(
                        level=level,
                        columns=_covering(panel.columns, left, right),
                        sector=(0, sector),
                        spacing=((left - right) * panel.columns / HALF_POWER_WIDTH,) * 2,
                    )
                    codewords.append(codeword)
    for index, (panel, width_rad) in enumerate(zip(panels, widths_rad, strict=True)):
        if steep and panel.rows > 1:
            codewords += _steep_beams(index, panel, width_rad, steep)
    return _codebook(codewords, panels)


def _steep_beams(index: int, panel: Panel, width_rad: float, sign: int) -> list[_Codeword]:
    codewords, columns = [], min(panel.columns, _STEEP_SHAPE[1])
    for low, high in pairwise(_STEEP_RISES):
        reach = math.sin(width_rad / 2) * math.sqrt(1 - ((low + high) / 2) ** 2)
        sines = np.linspace(reach, -reach, math.ceil(2 * reach * columns / HALF_POWER_WIDTH) + 1)
        for edges in pairwise(sines):
            codeword = _cell(index, panel, edges, (sign * low, sign * high))
            centred = _steered(panel.columns, columns, sum(edges) / 2)
            codewords.append(codeword._replace(level=STEEP, columns=centred))
    return codewords


def grid_on(panels: Sequence[Panel], grid: BeamGrid, widest_rad: float, sign: int) -> Codebook:
    """Beams evenly spaced in sine and in rise, and wider levels that merge them two by two.

    Unless the grid gives their span, rows go from the horizon up (`sign` 1) or down (-1).
    """
    if grid.azimuths * grid.elevations * len(panels) > MAX_CODEWORDS:
        raise InputError(f"a grid has up to {MAX_CODEWORDS:,} beams on all panels together")
    last = max((max(grid.azimuths, grid.elevations) - 1).bit_length(), 1)
    widths_rad, codewords = _widths_rad(panels, widest_rad), []
    for level in range(last, 0, -1):
        for index, panel in enumerate(panels):
            width_rad = math.radians(grid.width_deg) if grid.width_deg else widths_rad[index]
            finest = (
                math.sin(width_rad / 2) * np.linspace(1, -1, grid.azimuths + 1),
                _rises(grid, panel, sign),
            )
            sines, rises = (np.append(it[: -1 : 2 ** (last - level)], it[-1]) for it in finest)
            steps = np.abs([sines[1] - sines[0], rises[1] - rises[0]])
            spacings = steps * (panel.columns, panel.rows) / HALF_POWER_WIDTH
            spacing = (
                spacings[[len(sines) > 2, len(rises) > 2]].min(initial=math.inf),
                spacings[[len(it) > 2 for it in finest]].max(initial=0),
            )
            for row, span in enumerate(pairwise(rises)):
                visible = math.sqrt(1 - (sum(span) / 2) ** 2)
                for place, edges in enumerate(pairwise(sines * visible)):
                    codeword = _cell(index, panel, edges, span)
                    codewords.append(
                        codeword._replace(level=level, sector=(row, place), spacing=spacing)
                    )
    return _codebook(codewords, panels)


def _rises(grid: BeamGrid, panel: Panel, sign: int) -> Array:
    """The edges of a grid's rows, in the panel's axes."""
    if grid.elevations_deg:
        span_rad = np.radians(np.clip(np.add(grid.elevations_deg, panel.tilt_deg), -90, 90))
        first, last = np.sin(span_rad)[::sign]
        return np.linspace(first, last, grid.elevations + 1)
    if grid.elevations == 1:
        return np.array([-1, 1]) * HALF_POWER_WIDTH / 2 / (panel.rows + 0.5)
    horizon = math.sin(math.radians(panel.tilt_deg))
    step = (sign - horizon) / (grid.elevations - 0.5)
    return horizon + step * (np.arange(grid.elevations + 1) - 0.5)


def beams_on(panels: Sequence[Panel], azimuths_deg: Sequence[float]) -> Codebook:
    """A beam of the whole array for each azimuth, on the panel that faces it best."""
    facings_deg, codewords = np.array([it.bearing_deg for it in panels]), []
    for azimuth_deg in azimuths_deg:
        index = int(np.cos(np.radians(azimuth_deg - facings_deg)).round(12).argmax())
        panel, off_rad = panels[index], math.radians(azimuth_deg - facings_deg[index])
        columns = _steered(panel.columns, panel.columns, math.sin(off_rad))
        codeword = _level_beam(index, panel, off_rad)
        codewords.append(codeword._replace(columns=columns, azimuth_rad=math.radians(azimuth_deg)))
    return _codebook(codewords, panels)


def quantised(codebook: Codebook, bits: int) -> Codebook:
    """With each weight's phase at the nearest of 2**bits."""
    step_rad = math.tau / 2**bits
    phases_rad = step_rad * np.round(np.angle(codebook.weights) / step_rad)
    return replace(codebook, weights=abs(codebook.weights) * np.exp(1j * phases_rad))


def _widths_rad(panels: Sequence[Panel], widest_rad: float) -> list[float]:
    """The azimuths that each panel serves: enough to meet the next on both its sides."""
    facings_deg = np.array([it.bearing_deg for it in panels], float)
    turns_deg = (facings_deg - facings_deg[:, None]) % 360
    gaps_deg = [np.where(it > 0, it, 360).min(axis=1) for it in (turns_deg, -turns_deg % 360)]
    return np.minimum(np.radians(np.maximum(*gaps_deg)), widest_rad).tolist()


def _steered(elements: int, active: float, sine: float) -> Array:
    """Weights of unit norm, on the central elements of a line."""
    place = np.arange(elements) - (elements - active) // 2
    return ((place >= 0) & (place < active)) * steering(elements, np.array(sine)) / np.sqrt(active)


def _covering(elements: int, one: float, other: float) -> Array:
    """On the most elements whose half-power width still covers the sines between two."""
    active = min(max(HALF_POWER_WIDTH // max(abs(one - other), 1e-9), 1), elements)
    return _steered(elements, active, (one + other) / 2)


def _level_beam(index: int, panel: Panel, off_rad: float) -> _Codeword:
    """The angles of a beam whose rows are fixed."""
    azimuth_rad = np.angle(np.exp(1j * (off_rad + math.radians(panel.bearing_deg))))
    elevation_rad = panel.angles_rad(math.sin(off_rad), 0)[1]
    return _Codeword(index, 1, np.empty(0), None, float(azimuth_rad), float(elevation_rad))


def _cell(
    index: int, panel: Panel, sines: tuple[float, float], rises: tuple[float, float]
) -> _Codeword:
    azimuth_rad, elevation_rad = map(float, panel.angles_rad(sum(sines) / 2, sum(rises) / 2))
    lines = _covering(panel.columns, *sines), _covering(panel.rows, *rises)
    return _Codeword(index, 1, *lines, azimuth_rad, elevation_rad)


def _codebook(codewords: list[_Codeword], panels: Sequence[Panel]) -> Codebook:
    size, used = len(codewords), [panels[it.panel] for it in codewords]
    in_2d = any(it.rows is not None for it in codewords)
    shape = (size, max(it.rows for it in used) if in_2d else 1, max(it.columns for it in used))
    if math.prod(shape) > MAX_WEIGHTS:
        raise InputError(f"{size:,} beams on arrays this large are over {MAX_WEIGHTS:,} weights")
    weights = np.zeros(shape, complex)
    for own, codeword, panel in zip(weights, codewords, used, strict=True):
        fixed = np.full(panel.rows, panel.rows**-0.5) if in_2d else np.ones(1)
        rows = fixed if codeword.rows is None else codeword.rows
        own[: len(rows), : panel.columns] = np.outer(rows, codeword.columns)

    numbers, azimuth_rad, elevation_rad = (
        np.array([getattr(it, name) for it in codewords])
        for name in ("panel", "azimuth_rad", "elevation_rad")
    )
    # Azimuths alone order the beams of one panel, or of two that face different ways.
    overlap = min(len({it.bearing_deg % 360 for it in panels}), 2) < len(panels)
    codebook = Codebook(
        weights if in_2d else weights[:, 0],
        numbers,
        np.ones(size, bool),
        azimuth_rad,
        elevation_rad if in_2d or overlap else None,
        panels=tuple(panels),
    )
    return _with_levels(codebook, codewords) if any(it.level > 1 for it in codewords) else codebook


def _with_levels(codebook: Codebook, codewords: list[_Codeword]) -> Codebook:
    level = np.array([it.level for it in codewords])
    closer, wider = np.array([it.spacing for it in codewords]).T
    numbers = {(it.panel, it.level, it.sector): beam for beam, it in enumerate(codewords)}
    parents = [
        numbers[it.panel, it.level - 1, (it.sector[0] // 2, it.sector[1] // 2)]
        if it.level > 1
        else -1
        for it in codewords
    ]
    search = finest = 1
    for it in range(2, level.max() + 1):
        own = level == it
        if it <= DATA_LEVELS[0] and own.sum() <= _MOST_SWEPT and closer[own].max() >= _DISTINCT:
            search = it
        if wider[level == it - 1].max() > _WORTH_SPLITTING:
            finest = it
    return replace(
        codebook,
        carries_data=(level == STEEP) | (level >= search),
        level=level,
        parents=np.array(parents),
        search_level=search,
        finest_level=finest,
    )
