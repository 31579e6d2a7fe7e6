"""Reads a scenario of DeepMIMO 4: the paths from each transmitter to grids of receivers."""

import json
import re
import zlib
from functools import cached_property
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import polars as pl
from scipy.io import loadmat
from scipy.io.matlab import MatReadError

from netsim.channel.imported.columns import PLACES, PathFile, faults, with_delay
from netsim.channel.provider import EDGE, GROUND, OTHER, SCATTERER, WALL
from netsim.channel.table import NUMBERS, kind_texts
from netsim.core.compiled import Array
from netsim.core.errors import InputError

SETTINGS = "params.json"
_KEYS = ("power", "phase", "delay", "aod_az", "aod_el", "aoa_az", "aoa_el")  # as in NUMBERS
_NAME = re.compile(r"power_(t(\d+)_tx(\d+)_r(\d+)\.(npz|mat))")
_INTERACTIONS = np.array([0, WALL, EDGE, SCATTERER, *[OTHER] * 6])  # by DeepMIMO's digit


class ReceiverGrid:
    """One transmitter, and one set of receivers. Each matrix is read when it is first needed."""

    def __init__(self, folder: Path, name: re.Match[str], carrier_ghz: float, bare: bool) -> None:
        self._folder, self._name, self._ending = folder, name, name[1]
        self._carrier_ghz, self._bare = carrier_ghz, bare
        self.transmitter, self.receivers = f"tx{int(name[2])}-{int(name[3])}", f"rx{int(name[4])}"

    def unread(self) -> "ReceiverGrid":
        """A copy, whose matrices go when it does."""
        return ReceiverGrid(self._folder, self._name, self._carrier_ghz, self._bare)

    @cached_property
    def transmitter_m(self) -> Array:
        return self._places_m("tx_pos")[0]

    @cached_property
    def points_m(self) -> Array:
        return self._places_m("rx_pos")

    def paths(self, points: Array) -> tuple[Array, dict[str, Array], Array]:
        """For each path at `points`: its place among them, its NUMBERS, and its kind."""
        power, *_ = matrices = [it[points] for it in self._matrices]
        there = np.isfinite(power)
        *values, inter = (it[there].astype(float) for it in matrices)
        values[1:] = np.radians(values[1]), values[2], *np.radians(values[3:])
        columns = dict(zip(NUMBERS, values, strict=True))
        for rows, rule in faults(columns | {"inter": inter}):
            if rows.any():
                raise InputError(f"{self._folder}: in the files *_{self._ending}, {rule}")
        if self._bare:
            columns["phase_rad"] = with_delay(values[1], values[2], self._carrier_ghz)
        return there.nonzero()[0], columns, _kinds(inter.astype(int), columns)

    @cached_property
    def _matrices(self) -> list[Array]:
        found = [self._read(it) for it in (*_KEYS, "inter")]
        if any(it.shape != (len(self.points_m), found[0].shape[-1]) for it in found):
            raise InputError(
                f"{self._folder}: the files *_{self._ending} must each have a row for each "
                "receiver and a column for each path. Convert it with single antennas."
            )
        return found

    def _places_m(self, key: str) -> Array:
        found = self._read(key)
        if not (found.size and found.size % 3 == 0 and np.isfinite(found).all()):
            raise InputError(f"{self._folder / f'{key}_{self._ending}'}: it must hold x, y and z")
        return found.reshape(-1, 3).astype(float)

    def _read(self, key: str) -> Array:
        path = self._folder / f"{key}_{self._ending}"
        try:
            with path.open("rb") as file:
                stored = loadmat(file) if path.suffix == ".mat" else np.load(file)
                return np.asarray(stored[key], np.float32 if key in _KEYS else float)
        except (
            *(BadZipFile, EOFError, LookupError, MatReadError),
            *(NotImplementedError, OSError, ValueError, zlib.error),
        ) as error:
            raise InputError(f"{path}: cannot be read as DeepMIMO's {key}: {error}") from None


class DeepMimo:
    """`scenes` has the grids of each scene. A dynamic scenario has a folder for each, in order."""

    def __init__(self, folder: Path) -> None:
        folders = [folder, *sorted(it for it in folder.iterdir() if it.is_dir())]
        names = {
            each: [name for it in sorted(each.iterdir()) if (name := _NAME.fullmatch(it.name))]
            for each in folders
        }
        folders = [folder] if names[folder] else [it for it in folders if names[it]]
        if not folders:
            raise InputError(
                f"{folder}: it has no Q-D output, and none of DeepMIMO 4's files, such as "
                "power_t000_tx000_r001.npz"
            )
        settings = folder / SETTINGS if (folder / SETTINGS).exists() else folders[0] / SETTINGS
        try:
            tracer = json.loads(settings.read_bytes())["rt_params"]
            self.carrier_ghz = float(tracer["frequency"]) / 1e9
            bare = "sionna" in str(tracer["raytracer_name"]).lower()  # no delay in its phases
        except (KeyError, OSError, RecursionError, TypeError, ValueError) as error:
            what = f"found no {error}" if isinstance(error, KeyError) else error
            raise InputError(f"{settings}: cannot be read as DeepMIMO 4's: {what}") from None
        self.scenes = [
            [ReceiverGrid(it, name, self.carrier_ghz, bare) for name in names[it]] for it in folders
        ]

    def file(self, step_s: float | None) -> PathFile:
        """A receiver that nothing reaches has no rows. Without a step, scenes have no times."""
        still, parts = len(self.scenes) == 1, []
        for scene, grids in enumerate(self.scenes):
            for grid in grids:
                point, columns, kinds = grid.paths(np.arange(len(grid.points_m)))
                places_m = [*map(float, grid.transmitter_m), *grid.points_m[point].T]
                parts.append(
                    pl.DataFrame(columns).select(
                        pl.lit(0 if still else step_s and scene * step_s, pl.Float64).alias(
                            "time_s"
                        ),
                        pl.lit(grid.transmitter).alias("a"),
                        pl.format(f"{grid.receivers}-{{}}", pl.Series(point)).alias("b"),
                        pl.all(),
                        kind_texts(kinds),
                        **dict(zip(PLACES, map(pl.lit, places_m), strict=True)),
                    )
                )
        return PathFile(pl.concat(parts), self.carrier_ghz, numbered=True, still=still)


def _kinds(inter: Array, columns: dict[str, Array]) -> Array:
    """`inter` has a decimal digit for each interaction, with the transmitter's first."""
    kinds, rest = np.zeros(len(inter), int), inter.clip(0, 10**15)
    while rest.any():
        kinds = np.where(rest, 8 * kinds + _INTERACTIONS[rest % 10], kinds)
        rest //= 10
    # DeepMIMO does not say what reflects. A lone bounce below both ends is the ground's.
    below = np.minimum(columns["departure_zenith_rad"], columns["arrival_zenith_rad"]) > 1.5708
    return np.where((kinds == WALL) & below, GROUND, kinds)
