"""Codebooks: the beams that a link end can use."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from netsim.antenna.neighbours import Neighbourhood
from netsim.antenna.panels import (
    COLUMN_GAIN,
    ELEMENT_GAIN,
    FRONT,
    RISE,
    SINE,
    Panel,
    arrivals_at,
    steering,
)
from netsim.antenna.pointing import NO_BEAM, Sectors, Strongest, peaks_rad
from netsim.core.compiled import Array
from netsim.core.errors import InputError

DATA_LEVELS = (3, 4, 5, 6)
SEARCH_LEVELS = (1, 2)
STEEP = 0  # the level of beams that stand outside a hierarchy, above or below its narrowest
HALF_POWER_WIDTH = 1.77  # in sine, times the number of elements
MAX_CODEWORDS = 2048


@dataclass(frozen=True, eq=False)
class Codebook:
    """Codewords, numbered from 0. Angles, and the levels of a hierarchy, are None where unknown."""

    # (codeword, column) where rows are fixed on the boresight, or else (codeword, row, column).
    # Each has unit norm. On a smaller panel than the largest, the last rows and columns are 0.
    weights: Array
    panel: Array  # (codeword,): a place in `panels`
    carries_data: Array  # (codeword,): the others are only for probing
    azimuth_rad: Array | None = None  # (codeword,), anticlockwise from the heading
    elevation_rad: Array | None = None  # (codeword,); None where beams differ in azimuth alone
    level: Array | None = None  # (codeword,): level k has up to 2**k azimuths on each panel
    parents: Array | None = None  # (codeword,): one level up, or -1
    search_level: int = DATA_LEVELS[0]  # the finest that is worth sweeping
    finest_level: int | None = None  # past it, refining gains under 1 dB
    panels: tuple[Panel, ...] = ()  # none until it is `on` some

    def __post_init__(self) -> None:
        if self.panels and len(self) > MAX_CODEWORDS:  # measured beams have no panels, and no gains
            raise InputError(f"a codebook has up to {MAX_CODEWORDS:,} codewords, not {len(self):,}")
        for values in vars(self).values():
            if isinstance(values, np.ndarray):
                values.setflags(write=False)  # one codebook serves every controller

    @classmethod
    def from_weights(
        cls,
        weights: ArrayLike,
        panel: ArrayLike = FRONT,
        azimuth_rad: ArrayLike | None = None,
        elevation_rad: ArrayLike | None = None,
        data_size: int | None = None,
    ) -> Self:
        """Make a codebook without levels from your own weights.

        Args:
            weights: Complex, as (codeword, row, column), or as (codeword, column) for rows that are
                fixed on the boresight. Each codeword is scaled to unit norm.
            panel: (codeword,), or one for all: the index of its panel.
            azimuth_rad: (codeword,): where each points, anticlockwise from the heading.
            elevation_rad: (codeword,): where each points, above the horizon.
            data_size: Codewords from this one on are only for probing.
        """
        scaled = np.array(weights, complex, ndmin=2)
        peaks = abs(scaled).max(axis=tuple(range(1, scaled.ndim)), keepdims=True, initial=0)
        if scaled.ndim > 3 or not (scaled.size and np.all(np.isfinite(peaks) & (peaks > 0))):
            raise InputError(
                "weights must be a (codeword, row, column) or a (codeword, column) array, "
                "of finite, non-zero codewords"
            )
        scaled /= peaks
        scaled /= np.linalg.norm(scaled, axis=tuple(range(1, scaled.ndim)), keepdims=True)
        size = len(scaled)
        panels = _for_each("panel", panel, size)
        if not np.isin(panels, np.arange(128)).all():
            raise InputError("panel must be panels' numbers, from 0: by default 0 front and 1 rear")
        if data_size is not None and data_size not in range(1, size + 1):
            raise InputError(f"data_size must be a whole number from 1 to {size}, not {data_size}")
        azimuths, elevations = (
            None if it is None else _for_each(name, it, size)
            for name, it in (("azimuth_rad", azimuth_rad), ("elevation_rad", elevation_rad))
        )
        data = np.arange(size) < (data_size or size)
        return cls(scaled, panels.astype(int), data, azimuths, elevations)

    def on(self, panels: Sequence[Panel]) -> Self:
        """The same on these panels, if it fits. Weights for rows too get any angles they lack."""
        if self.panel.max() >= len(panels):
            raise InputError(
                f"the codebook uses panel {self.panel.max()}, and the node has {len(panels)}, "
                "numbered from 0"
            )
        used = [panels[it] for it in np.unique(self.panel)]
        shape = (max(it.rows for it in used), max(it.columns for it in used))
        shape_here = shape[3 - self.weights.ndim :]
        if self.weights.shape[1:] != shape_here:
            sizes = zip(
                ("rows", "columns")[-len(shape_here) :],
                self.weights.shape[1:],
                shape_here,
                strict=True,
            )
            keys = [f"{name} = {given}" for name, given, needed in sizes if given != needed]
            raise InputError(
                f"each codeword's weights have the shape {self.weights.shape[1:]}, and panels of "
                f"{shape[0]} rows and {shape[1]} columns need {shape_here}. To fit the panels to "
                f"them, set {' and '.join(f'radio.{it}' for it in keys)}, or for cells "
                f"{' and '.join(f'gnb.{it}' for it in keys)}"
            )
        codebook = replace(self, panels=tuple(panels))
        for beam in range(len(codebook)):
            if abs(np.linalg.norm(codebook.weights_of(beam)) - 1) > 1e-9:
                raise InputError(f"codeword {beam} has weights past the edge of its smaller panel")
        if self.weights.ndim == 3 and (self.azimuth_rad is None or self.elevation_rad is None):
            found: dict[str, Any] = dict(
                zip(("azimuth_rad", "elevation_rad"), peaks_rad(codebook), strict=True)
            )
            return replace(
                codebook, **{k: it for k, it in found.items() if getattr(self, k) is None}
            )
        return codebook

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def data_size(self) -> int:
        """Codewords from 0 up to this all carry data. Some later ones may: see `carries_data`."""
        return int(np.append(self.carries_data, False).argmin())

    @property
    def width_rad(self) -> Array:
        """About how wide each codeword is, by its active columns and its angle from boresight."""
        active = self.weights.reshape(len(self), -1, self.weights.shape[-1]).any(axis=1)
        half = HALF_POWER_WIDTH / 2 / active.sum(axis=1)
        facing_rad = np.radians([it.bearing_deg for it in self.panels])
        off_rad = 0 if self.azimuth_rad is None else self.azimuth_rad
        sine = np.sin(off_rad - (facing_rad[self.panel] if self.panels else 0))
        return np.ptp(np.arcsin(np.clip([sine - half, sine + half], -1, 1)), axis=0)

    def weights_of(self, beam: int) -> Array:
        """A codeword's (row, column) weights. Row 0 is the lowest, and column 0 the rightmost."""
        panel = self._on_panels()[self.panel[beam]]
        if self.weights.ndim == 3:
            return self.weights[beam, : panel.rows, : panel.columns]
        row = self.weights[beam, : panel.columns] / math.sqrt(panel.rows)
        return np.broadcast_to(row, (panel.rows, panel.columns))

    def gains(self, azimuth_rad: ArrayLike, elevation_rad: ArrayLike = 0) -> Array:
        """(codeword, ...): complex amplitude gains toward directions in the body's axes."""
        panels, given = self._on_panels(), np.broadcast(azimuth_rad, elevation_rad)
        arrivals = arrivals_at(np.array([it.record() for it in panels]), azimuth_rad, elevation_rad)
        gains = np.empty((len(self), given.size), complex)
        for index, panel in enumerate(panels):
            met, own = arrivals[index, :, : given.size].astype(float), self.panel == index
            weights = self.weights[own][..., : panel.columns].conj()
            columns = steering(panel.columns, met[SINE]).T
            if weights.ndim == 2:
                gains[own] = weights @ columns * met[COLUMN_GAIN]
            else:
                rows = steering(panel.rows, met[RISE]).T[: weights.shape[1]]
                array = sum(weights[:, row] @ (columns * it) for row, it in enumerate(rows))
                gains[own] = array * met[ELEMENT_GAIN]
        known = np.isfinite(np.add(azimuth_rad, elevation_rad))
        return np.where(known, gains.reshape(len(self), *given.shape), np.nan)

    def at_level(self, level: int | None) -> Array:
        """A level's codewords. With no level, one past the last or no hierarchy, the narrowest."""
        if self.level is None:
            return np.flatnonzero(self.carries_data)
        last = max(self.level.max(), DATA_LEVELS[-1])
        if level is not None and level not in range(1, last + 1):
            raise InputError(f"the codebook has levels 1 to {self.level.max()}")
        return np.flatnonzero(self.level == min(level or last, self.level.max()))

    def with_steep(self, level: int | None) -> Array:
        """A level's codewords, and the steep ones too if that level is as fine as is useful."""
        beams = self.at_level(level)
        narrow = level is None or level >= (self.finest_level or 0)
        return np.append(beams, self._steep) if narrow else beams

    def fitted(self, level: int) -> int:
        """A level, or a wider one where the arrays are too small for it.

        Levels up to 3 are for searching, and stop at `search_level`; others at `finest_level`.
        """
        if level not in range(1, DATA_LEVELS[-1] + 1) or self.finest_level is None:
            return level
        return min(level, self.search_level if level <= DATA_LEVELS[0] else self.finest_level)

    def toward(
        self,
        azimuth_rad: ArrayLike,
        level: int | None = None,
        elevation_rad: ArrayLike | None = None,
    ) -> Array:
        """The codeword of a level for each direction, or -1 where the azimuth is NaN.

        Among beams that differ in azimuth alone it is the one whose cone is nearest; among
        others, the strongest. An elevation that is left out, or NaN, is the horizon's.
        """
        if self.azimuth_rad is None:
            raise InputError("this codebook has no angles; check `codebook.azimuth_rad` first")
        flat = self.elevation_rad is None or (elevation_rad is None and len(self._steep) > 0)
        flat = flat or not self.panels
        if (finder := self._finders.get((level, flat))) is None:
            finder = self._finders[level, flat] = (
                Sectors(self.azimuth_rad, self.at_level(level), self.panels)
                if flat
                else Strongest(self, self.with_steep(level))
            )
        return finder(azimuth_rad, 0.0 if elevation_rad is None else elevation_rad)

    def neighbours(self, beam: int, reach: int = 1) -> Array:
        """A codeword, and `reach` more of its level on each side, and above and below it."""
        return self._remembered(Codebook._find_neighbours, beam, reach)

    def children(self, beam: int, depth: int = 1) -> Array:
        """The codewords in a codeword's sector, `depth` levels down or else at the last level."""
        return self._remembered(Codebook._find_children, beam, depth)

    def parent(self, beam: int) -> int:
        """The codeword one level up whose sector holds this one, or -1."""
        self._checked(beam)
        return NO_BEAM if self.parents is None else int(self.parents[beam])

    def _on_panels(self) -> tuple[Panel, ...]:
        if not self.panels:
            raise InputError("this codebook is on no panels yet; use codebook.on([Panel(...)])")
        return self.panels

    def _checked(self, beam: int) -> int:
        if not 0 <= beam < len(self):
            raise InputError(f"there is no codeword {beam}; this codebook has 0 to {len(self) - 1}")
        return beam

    def _remembered(self, find: Callable[..., Array], beam: int, count: int) -> Array:
        if beam == NO_BEAM:
            return np.empty(0, int)
        if (found := self._relatives.get((find, beam, count))) is None:
            found = self._relatives[find, beam, count] = find(self, self._checked(beam), count)
            found.setflags(write=False)
        return found

    @cached_property
    def _relatives(self) -> dict[tuple[object, int, int], Array]:
        return {}

    @cached_property
    def _finders(self) -> dict[tuple[int | None, bool], Sectors | Strongest]:
        return {}

    @cached_property
    def _neighbourhoods(self) -> dict[int | None, Neighbourhood]:
        return {}

    @cached_property
    def _steep(self) -> Array:
        return np.empty(0, int) if self.level is None else np.flatnonzero(self.level == STEEP)

    def _find_neighbours(self, beam: int, reach: int) -> Array:
        level = None if self.level is None else int(self.level[beam]) or self.finest_level
        if level not in self._neighbourhoods:
            self._neighbourhoods[level] = Neighbourhood(self, self.with_steep(level))
        # The sidelobe of fixed rows lies in a null of the first steep row, so it needs the second.
        over_null = reach == 1 and len(self._steep) > 0 and beam not in self._steep
        return self._neighbourhoods[level].around(beam, reach, reach + over_null)

    def _find_children(self, beam: int, depth: int) -> Array:
        found = np.array([beam])
        for _ in range(depth if self.parents is not None else 0):
            if not len(finer := np.flatnonzero(np.isin(np.asarray(self.parents), found))):
                break
            found = finer
        return found[found != beam]


def _for_each(name: str, values: ArrayLike, size: int) -> Array:
    given = np.squeeze(values)
    if given.shape not in ((), (size,)) or given.dtype.kind not in "biuf":
        raise InputError(f"{name} must be one number, or one for each of the {size} codewords")
    if not np.isfinite(given).all():
        raise InputError(f"{name} must be finite")
    return np.full(size, given, float)
