"""The path table: paths as a polars DataFrame, with a row for each path at each time."""

import math
from functools import lru_cache

import numpy as np
import polars as pl

from netsim.channel.provider import INTERACTIONS, OTHER, PATH
from netsim.core.compiled import Array

ANGLES = (
    *("departure_azimuth_rad", "departure_zenith_rad"),
    *("arrival_azimuth_rad", "arrival_zenith_rad"),
)
NUMBERS = ("gain_db", "phase_rad", "delay_s", *ANGLES)
_MOST_INTERACTIONS = 21  # octal digits in an int64


@lru_cache(maxsize=4096)
def kind_text(kind: int) -> str:
    """Such as `wall-ground`, from end 0 on. It is empty for the direct path."""
    return "-".join(INTERACTIONS[int(it)] for it in reversed(f"{kind:o}".lstrip("0")))


@lru_cache
def kind_of(text: str) -> int:
    """A word that is not one of ours counts as `other`."""
    words = text.lower().replace("-", " ").split()[:_MOST_INTERACTIONS]
    if words in (["direct"], ["los"]):
        return 0
    digits = [INTERACTIONS.index(it) if it in INTERACTIONS else OTHER for it in words]
    return sum(digit * 8**place for place, digit in enumerate(digits))


def kind_texts(kinds: Array) -> pl.Series:
    return pl.Series("kind", [*map(kind_text, kinds.tolist())], pl.String)


def kinds_of(texts: pl.Series) -> Array:
    distinct = {it: kind_of(it) for it in texts.unique()}
    return texts.replace_strict(distinct, return_dtype=pl.Int64).to_numpy().astype(int)


def reversed_kinds(kinds: Array) -> Array:
    """As seen from the other end."""
    distinct, which = np.unique(kinds, return_inverse=True)
    return np.array([int(f"{it:o}"[::-1], 8) for it in distinct], int)[which]


def angles_of(directions: Array) -> tuple[Array, Array]:
    """The azimuths and the zenith angles of vectors, which lie along the last axis."""
    x, y, z = (directions[..., it].astype(float) for it in range(3))
    return np.arctan2(y, x), np.arctan2(np.hypot(x, y), z)


def directions_of(azimuth_rad: Array, zenith_rad: Array) -> Array:
    level = np.sin(zenith_rad)
    return np.stack(
        [level * np.cos(azimuth_rad), level * np.sin(azimuth_rad), np.cos(zenith_rad)], axis=-1
    )


def table_of(samples: Array, kinds: Array) -> pl.DataFrame:
    """A row for each PATH of a flat array, without `time_s`, `a` and `b`."""
    azimuth_rad, zenith_rad = angles_of(samples["direction"])
    with np.errstate(divide="ignore"):
        gain_db = 20 * np.log10(samples["amplitude"].astype(float))
    columns = (
        gain_db,
        math.tau * (samples["turns"] - np.round(samples["turns"])),
        samples["delay_s"].astype(float),
        *(angles[:, end] for end in (0, 1) for angles in (azimuth_rad, zenith_rad)),
    )
    return pl.DataFrame([*map(pl.Series, NUMBERS, columns), kind_texts(kinds)])


def samples_of(table: pl.DataFrame) -> Array:
    """A PATH for each row. Its turns are wrapped, as the table's phases are."""
    angles_rad = table.select(ANGLES).to_numpy().reshape(-1, 2, 2)
    samples = np.empty(len(table), PATH)
    samples["turns"] = table["phase_rad"].to_numpy() / math.tau
    samples["amplitude"] = 10 ** (table["gain_db"].to_numpy() / 20)
    samples["delay_s"] = table["delay_s"].to_numpy()
    samples["direction"] = directions_of(angles_rad[..., 0], angles_rad[..., 1])
    return samples
