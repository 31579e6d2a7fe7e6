"""Finds out from a trace's own movement what its file leaves unsaid, or else asks.

All of it is found from one sample of the whole file, so that every part of it is read alike.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from netsim.core.compiled import Array
from netsim.core.errors import InputError
from netsim.mobility.headings import STANDING_MPS, courses_rad
from netsim.mobility.sumo_files import MESOSCOPIC
from netsim.mobility.traces.rows import AT_ZERO, Dialect

_DEGREE_M = 111_000
_DRIVING_MPS = 1.0


class Moves(NamedTuple):
    """From each row to the same vehicle's next."""

    rows: Array  # where each one ends
    time_s: Array
    moved: Array  # complex, in the file's units
    told_mps: Array  # (2, step): the file's speeds at both ends

    @classmethod
    def of(cls, rows: pl.DataFrame) -> "Moves":
        ends = np.flatnonzero((rows["id"] == rows["id"].shift()).fill_null(False))
        time_s, x, y = (np.diff(rows[name].to_numpy())[ends - 1] for name in ("time_s", "x", "y"))
        return cls(ends, time_s, x + 1j * y, rows["speed_mps"].to_numpy()[[ends - 1, ends]])

    def moved_per_driven(self) -> float | None:
        """How far vehicles get for each metre that their speeds say, while those say they drive."""
        usual = self.time_s <= 3 * np.median(self.time_s) if len(self.rows) else False
        for least_mps in (_DRIVING_MPS, 0):
            if (chosen := usual & (self.told_mps[1] > least_mps)).any():
                driven_m = self.told_mps[:, chosen].T @ [0.5, 0.5] * self.time_s[chosen]
                return float(abs(self.moved[chosen]).sum() / max(np.nansum(driven_m), 1e-300))
        return None


def zero_is_no_fix(sample: pl.DataFrame, degrees: bool | None) -> bool:
    """A receiver logs 0, 0 when it has none. The other rows are then in a small spot far off."""
    others = sample.filter(~AT_ZERO).select("x", "y").to_numpy()
    if degrees is False or not len(others) or abs(others).max(axis=1).min() <= 2:
        return False
    return degrees or bool(abs(others).max() <= 180 and np.ptp(others, axis=0).max() < 2)


def in_degrees(path: Path, sample: pl.DataFrame) -> bool:
    """Whether x and y are longitude and latitude."""
    x, y = sample["x"].to_numpy(), sample["y"].to_numpy()
    if abs(x).max() > 180 or abs(y).max() > 90:
        return False
    per_metre = Moves.of(sample).moved_per_driven() or 0
    if 0.1 < per_metre * _DEGREE_M < 10:
        return True
    if 0.2 < per_metre < 5 or max(np.ptp(x), np.ptp(y)) > 2:  # in degrees, hundreds of kilometres
        return False
    raise InputError(
        f"{path}: its movement and speeds do not show whether x and y are metres or degrees; "
        'set mobility.coordinates to "metres" or "degrees"'
    )


def require_steps(path: Path, sample: pl.DataFrame, dialect: Dialect) -> None:
    """Vehicles must have several rows each, and in FCD they must move as their speeds say."""
    steps = Moves.of(sample)
    if dialect.sumo:
        moved = steps.moved[steps.told_mps.min(axis=0) > 2 * _DRIVING_MPS]
        if len(moved) and np.mean(moved == 0) > 0.5:
            raise InputError(f"{path}: its vehicles stand while their speeds say not. {MESOSCOPIC}")
    elif not len(steps.rows) and sample["time_s"].n_unique() > 1:
        raise InputError(
            f"{path}: '{dialect.id_column}' differs in every row, so it names no vehicle. Under "
            '[mobility.columns] give the id that does, or id = "" if it is the log of one vehicle.'
        )


def require_seconds(path: Path, sample: pl.DataFrame, dialect: Dialect) -> None:
    """Times without a unit pass as seconds only if they look like them."""
    steps = Moves.of(sample)
    if not (dialect.unitless_time and len(steps.rows)):
        return
    step_s, speeds_mps = np.median(steps.time_s), abs(steps.moved) / steps.time_s
    if share := steps.moved_per_driven():
        # Speeds in km/h are 3.6 times too high, and over long steps a road bends.
        slow = not (0.6 if dialect.speed_has_unit and step_s <= 5 else 0.15) < share
        slow &= np.nanmax(steps.told_mps) > _DRIVING_MPS or step_s >= 10
    else:
        slow = step_s >= 10 and np.median(speeds_mps) < 0.2
        slow |= step_s >= 1 and 0 < np.percentile(speeds_mps, 99) < 0.1
    fast = step_s < 1e-3 or np.median(speeds_mps) > 200  # as in days or in hours
    fast |= bool(share and np.median(speeds_mps) > 5 * np.median(steps.told_mps) > 5 * _DRIVING_MPS)
    # As NMEA's 140059 and then 140100.
    given = sample["time_s"].to_numpy() % 100
    skips = (given[steps.rows] < 10) & (steps.time_s > 40) & (steps.time_s < 51)
    if slow or fast or (given.max() < 60 and skips.any() and step_s < 10):
        raise InputError(
            f"{path}: '{dialect.unitless_time}' may not be in seconds; write times as in "
            '14:00:07.5, or under [mobility.columns] give time_unit = "s", "ms", "us" or "ns", '
            "or frame_rate_hz if it counts steps"
        )


def as_radians(given: Array, unit: str | None, zero: str | None) -> Array:
    """Anticlockwise from +x."""
    angles_rad = given if unit == "rad" else np.radians(given)
    return np.pi / 2 - angles_rad if zero == "north" else angles_rad


def settle_headings(path: Path, sample: pl.DataFrame, dialect: Dialect, noise_m: float) -> None:
    """Give the dialect the reading of its headings that fits the direction of travel."""
    if dialect.sumo or sample["heading"].is_null().all():
        return
    fits = _fits(
        sample, [dialect.heading_unit] if dialect.heading_unit else ["deg", "rad"], noise_m
    )
    allowed = [key for key in fits if dialect.heading_from in (None, key[1])]
    best = max(allowed, key=fits.__getitem__)
    if (
        dialect.like_sumo
        and ("deg", "north") in allowed
        and fits["deg", "north"] >= fits[best] >= 0
    ):
        dialect.sumo, dialect.speed_has_unit, dialect.name = True, True, "SUMO's FCD, as a table"
        best = ("deg", "north")
    elif len(allowed) == 1:
        if fits[best] < 0.5 and max(fits.values()) > 0.9:
            dialect.warnings.append(
                f"its headings are read as from {best[1]}, and fit the movement only if they are "
                "not; check mobility.columns.heading_from"
            )
    elif fits[best] < 0.8:
        raise InputError(
            f"{path}: its movement does not show how its headings are measured. Under "
            '[mobility.columns] give heading_unit, and heading_from = "east" (anticlockwise) or '
            '"north" (clockwise); or heading = "" to use the direction of travel.'
        )
    else:
        dialect.name += f"; headings in {best[0]} from {best[1]}"
    dialect.heading_unit, dialect.heading_from = best


def _fits(sample: pl.DataFrame, units: list[str], noise_m: float) -> dict[tuple[str, str], float]:
    """For each reading, the mean cosine of its angle to the course, over the steps of driving."""
    steps = Moves.of(sample)
    firsts = np.flatnonzero(sample["id"].is_first_distinct())[1:]
    times_s = np.split(sample["time_s"].to_numpy(), firsts)
    places_m = np.split(sample["x"].to_numpy() + 1j * sample["y"].to_numpy(), firsts)
    course_rad = np.concatenate(
        [courses_rad(*it, noise_m) for it in zip(times_s, places_m, strict=True)]
    )
    given = sample["heading"].to_numpy()[steps.rows]
    driving = ~np.isnan(course_rad + given) & (abs(steps.moved) > STANDING_MPS * steps.time_s)
    return {
        (unit, zero): float(np.cos(as_radians(given, unit, zero) - course_rad)[driving].sum())
        / max(driving.sum(), 1)
        for unit in units
        for zero in ("east", "north")
    }
