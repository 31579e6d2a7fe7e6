"""Which codeword to use for a direction, and in which direction a codeword points."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from netsim.antenna.gains import strongest_beam
from netsim.antenna.panels import PANEL, Panel, array_power, arrivals_at
from netsim.antenna.tables import BeamTables, beam_tables
from netsim.core.compiled import Array, kernel, pinned

if TYPE_CHECKING:
    from netsim.antenna.codebook import Codebook

NO_BEAM = -1
_PEAK_POINTS_PER_ELEMENT = 8  # in each of two rounds


class Sectors:
    """Finds, of some codewords, the nearest in the azimuth that the columns must steer to."""

    def __init__(self, azimuth_rad: Array, beams: Array, panels: Sequence[Panel]) -> None:
        self._facings_rad = np.radians(np.array([it.bearing_deg for it in panels], float))
        turns_rad, beams = np.repeat([-2 * np.pi, 0, 2 * np.pi], len(beams)), np.tile(beams, 3)
        centres_rad = np.mod(azimuth_rad[beams], 2 * np.pi) + turns_rad
        order = np.argsort(centres_rad)
        self._edges_rad = (centres_rad[order][1:] + centres_rad[order][:-1]) / 2
        self._beams = beams[order].astype(int)

    def __call__(self, azimuth_rad: ArrayLike, elevation_rad: ArrayLike) -> Array:
        angles_rad = np.empty((2, *np.broadcast(azimuth_rad, elevation_rad).shape))
        angles_rad[0], angles_rad[1] = azimuth_rad, elevation_rad
        found = np.empty(angles_rad.shape[1:], int)
        own = (self._facings_rad, self._edges_rad, self._beams)
        _find_sectors(found.reshape(-1), angles_rad.reshape(2, -1), own)
        return found[()]


@kernel
def _steered_rad(azimuth_rad: float, elevation_rad: float, facings_rad: Array) -> float:
    """A row's beam is a cone about the row, so off the horizon it steers less to the side."""
    if not (len(facings_rad) and abs(elevation_rad) > 0):
        return azimuth_rad
    facing_rad = facings_rad[0]
    for other_rad in facings_rad[1:]:
        if math.cos(azimuth_rad - other_rad) > math.cos(azimuth_rad - facing_rad):
            facing_rad = other_rad
    sine = math.cos(elevation_rad) * math.sin(azimuth_rad - facing_rad)
    ahead = math.cos(azimuth_rad - facing_rad) >= 0
    return facing_rad + (math.asin(sine) if ahead else math.pi - math.asin(sine))


@pinned
@kernel
def _find_sectors(found: Array, angles_rad: Array, own: tuple[Array, Array, Array]) -> None:
    facings_rad, edges_rad, beams = own
    for index in range(len(found)):
        azimuth_rad = _steered_rad(angles_rad[0, index], angles_rad[1, index], facings_rad)
        azimuth_rad, low, high = azimuth_rad % math.tau, 0, len(edges_rad)
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if edges_rad[middle] < azimuth_rad else (low, middle)
        found[index] = beams[low] if math.isfinite(azimuth_rad) else NO_BEAM


class Strongest:
    """Finds, of some codewords, the one with the highest gain."""

    def __init__(self, codebook: "Codebook", beams: Array) -> None:
        chosen = {name: getattr(codebook, name)[beams] for name in ("weights", "panel")}
        part = replace(codebook, **chosen, level=None, carries_data=np.ones(len(beams), bool))
        self._tables, self._beams = beam_tables.__wrapped__((part,)), beams
        self._panels = np.array([it.record() for it in codebook.panels], PANEL)

    def __call__(self, azimuth_rad: ArrayLike, elevation_rad: ArrayLike) -> Array:
        arrivals = arrivals_at(self._panels, azimuth_rad, elevation_rad)
        found = np.empty(np.broadcast(azimuth_rad, elevation_rad).shape, int)
        _find_strongest(found.reshape(-1), arrivals, self._tables, self._beams)
        return np.where(np.isfinite(azimuth_rad), found, NO_BEAM)[()]


@pinned
@kernel
def _find_strongest(found: Array, arrivals: Array, tables: BeamTables, beams: Array) -> None:
    for sample in range(len(found)):
        found[sample] = beams[strongest_beam(tables, 0, arrivals, sample)]


def peaks_rad(codebook: "Codebook") -> Array:
    """(2, codeword): the azimuth and the elevation at which each one's array gains most."""
    found = np.empty((2, len(codebook)))
    for beam in range(len(codebook)):
        weights = codebook.weights_of(beam)
        rise, sine = 0.0, 0.0
        rises, sines = (
            np.linspace(-1, 1, _PEAK_POINTS_PER_ELEMENT * it + 1) for it in weights.shape
        )
        for _ in range(2):
            off_boresight = (rise + rises[:, None]) ** 2 + (sine + sines) ** 2
            powers = array_power(weights, sine + sines, rise + rises) * (1 - 1e-6 * off_boresight)
            row, column = np.unravel_index((powers * (off_boresight <= 1)).argmax(), powers.shape)
            rise, sine = rise + rises[row], sine + sines[column]
            rises, sines = (np.linspace(-1, 1, 17) * (it[1] - it[0]) for it in (rises, sines))
        found[:, beam] = codebook.panels[codebook.panel[beam]].angles_rad(sine, rise)
    return found
