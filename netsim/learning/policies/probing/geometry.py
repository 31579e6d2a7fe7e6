"""Where a codebook's beams point and which lie near which, however they are numbered."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from netsim.antenna.codebook import HALF_POWER_WIDTH, Codebook
from netsim.antenna.panels import unit_vectors
from netsim.antenna.pointing import peaks_rad
from netsim.controllers.procedures import Beams
from netsim.core.compiled import Array

ADJACENT_LIST, NEAR_LIST, SECTOR_LIST, AROUND_LIST = range(4)
MOST_PROBES = 18
_SECTOR_BEAMS = 8  # at each end, whose pairs fit in one frame
_CLOSE_DB, _APART_DB = 2.5, 8.0  # how far a listed beam has fallen where the next one points


class BeamGeometry(NamedTuple):
    """Of one codebook; or of several, each on a first axis and padded with -1."""

    narrowest: Array  # the data codewords that an end steers among
    direction: Array  # (codeword, 3): a unit vector in the body's axes
    place: Array  # (codeword,): the same for panels that stand together, and so share paths
    width_rad: Array  # (codeword,)
    gain_db: Array  # (codeword, codeword): the second's, in the direction of the first
    lists: Array  # (codeword, list, probe): the 'adjacent', 'near', 'sector' and 'around' beams

    @classmethod
    def stacked(cls, codebooks: Sequence[Codebook], sweep_level: int) -> Self:
        return cls(*_stacked(tuple(codebooks), sweep_level))


@lru_cache(maxsize=8)
def _stacked(codebooks: tuple[Codebook, ...], sweep_level: int) -> list[Array]:
    fields = []
    for parts in zip(*(geometry_of(it, sweep_level) for it in codebooks), strict=True):
        shape = np.max([it.shape for it in parts], axis=0)
        fields.append(np.full((len(parts), *shape), -1, parts[0].dtype))
        for padded, part in zip(fields[-1], parts, strict=True):
            padded[tuple(map(slice, part.shape))] = part
    return fields


@lru_cache(maxsize=32)
def geometry_of(codebook: Codebook, sweep_level: int) -> BeamGeometry:
    if (azimuth_rad := codebook.azimuth_rad) is None:
        azimuth_rad, elevation_rad = peaks_rad(codebook)
    else:
        elevation_rad = (
            np.zeros(len(codebook)) if codebook.elevation_rad is None else codebook.elevation_rad
        )
    direction = unit_vectors(azimuth_rad, elevation_rad)
    gain_db = 20 * np.log10(abs(codebook.gains(azimuth_rad, elevation_rad)).T + 1e-5)
    places = [it.at_m for it in codebook.panels]
    place = np.array([places.index(it) for it in places])[codebook.panel]
    narrowest = codebook.with_steep(None)
    lists = _lists(codebook, narrowest, direction, place, gain_db, sweep_level)
    return BeamGeometry(
        narrowest, direction, place, codebook.width_rad, gain_db.astype("f4"), lists
    )


def _lists(
    codebook: Codebook, narrowest: Array, direction: Array, place: Array, gain_db: Array, level: int
) -> Array:
    """Each list starts with the beam itself, and goes outwards."""
    sizes = np.array([(it.columns, it.columns, it.rows) for it in codebook.panels])[codebook.panel]
    offsets = (direction[narrowest] - direction[:, None]) * sizes[:, None] / HALF_POWER_WIDTH
    widths = np.linalg.norm(offsets, axis=2)  # (codeword, narrowest): how many lie between
    together = place[narrowest] == place[:, None]
    # (codeword, narrowest): what the first lacks of the second, in the second's direction.
    short_db = np.where(together, gain_db.diagonal()[narrowest] - gain_db[narrowest].T, np.inf)

    def spread(distances: Array, apart_db: float, count: int) -> Array:
        """For each codeword, the nearest few that neither it nor each other covers."""
        found = np.full((len(codebook), MOST_PROBES), -1)
        found[:, 0] = np.arange(len(codebook))
        for column in range(1, count):
            distances = np.where(short_db[found[:, column - 1]] < apart_db, np.inf, distances)
            left = np.isfinite(distances.min(axis=1))
            found[left, column] = narrowest[distances[left].argmin(axis=1)]
        return found

    tops = np.array([it.axes[2] for it in codebook.panels])[codebook.panel[narrowest]]
    ways = 4 if np.ptp((direction[narrowest] * tops).sum(axis=1)) > 0.05 else 2
    local = np.where(together, widths, np.inf)
    around = spread(widths, _APART_DB, MOST_PROBES)
    wide = codebook.at_level(codebook.fitted(level))
    if around[:, -1].max() >= 0 and len(wide) < MOST_PROBES:  # narrow beams would be too many
        around[:, 1:] = -1
        for beam, listed in enumerate(around):
            others = wide[wide != beam]
            listed[1 : 1 + len(others)] = others
    adjacent, near = (spread(local, _CLOSE_DB, 1 + rings * ways) for rings in (1, 2))
    return np.stack([adjacent, near, spread(widths, _APART_DB, _SECTOR_BEAMS), around], axis=1)


@dataclass(frozen=True)
class Nearby(Beams):
    """One of the present beam's `lists`."""

    which: int
    sweep_level: int

    def among(self, codebook: Codebook, beam: int) -> Array:
        listed = geometry_of(codebook, self.sweep_level).lists[beam, self.which]
        return listed[(listed >= 0) & (beam >= 0)]
