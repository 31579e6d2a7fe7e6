"""The table that every trace is read into, and the parts of it that are kept."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import polars as pl

from netsim.core.errors import InputError
from netsim.mobility.traces.batches import Batches

SIZES = ("length_m", "width_m", "height_m")
# x, y and heading are as the file has them. A row without an id only marks a time.
SCHEMA = pl.Schema(
    {"line": pl.UInt32, "time_s": pl.Float64, "id": pl.String, "type": pl.String}
    | dict.fromkeys(("x", "y", "heading"), pl.Float64)
    | dict.fromkeys(("z_m", "speed_mps", *SIZES), pl.Float32)
    | {"person": pl.Boolean}
)
AT_ZERO = (pl.col("x") == 0) & (pl.col("y") == 0)
MAX_ROWS = 50_000_000
CONTEXT_S = 120.0  # longer than a wait at a red light
SAMPLE_ROWS = 100_000


@dataclass
class Dialect:
    """What a reader finds out about its file. None is left to be found from the rows."""

    name: str = ""
    sumo: bool = False  # an FCD file: types, front bumpers and a fixed period
    like_sumo: bool = False  # its columns could be FCD's, which its headings must confirm
    exact: bool = False  # waypoints, between which nothing is missing
    in_degrees: bool | None = None
    heading_unit: str | None = None
    heading_from: str | None = None
    position: str | None = None
    speed_has_unit: bool = True
    context_s: float = 0  # kept on either side of a run, to find how a standing vehicle faces
    id_column: str | None = None
    unitless_time: str | None = None  # the column's name
    clock_time: str | None = None  # the same, for times of day without a date
    recording: str | None = None  # the same, for a column that tells recordings apart
    rows_without_fix: int = 0
    warnings: list[str] = field(default_factory=list)


class Kept(NamedTuple):
    """Only `rows` depends on which part of the file is run."""

    rows: Batches  # those of the run, with each vehicle's nearest on either side
    sample: pl.DataFrame  # the first rows of some vehicles, to find the file's conventions from
    earliest: pl.DataFrame  # the first row at 0, 0 and the first elsewhere, in order
    first_s: float
    last_s: float


Reader = Callable[[], Iterator[pl.DataFrame]]


def conformed(rows: pl.DataFrame) -> pl.DataFrame:
    given = (pl.col(name) if name in rows else pl.lit(None) for name in SCHEMA)
    return rows.select(
        it.cast(SCHEMA[name]).alias(name) for it, name in zip(given, SCHEMA, strict=True)
    ).fill_nan(None)


def keep(path: Path, read: Reader, dialect: Dialect, warmup_s: float, duration_s: float) -> Kept:
    """Memory follows the number of vehicles, and not that of rows."""
    first_s, last_s = math.inf, -math.inf
    while True:
        kept = Batches()
        outside = sample = earliest = pl.DataFrame(schema=SCHEMA)
        dropped_before_s = start_s = -math.inf
        for batch in map(conformed, read()):
            if batch.is_empty():
                continue
            times_s, batch = batch["time_s"].to_numpy(), batch.drop_nulls("id")
            moved = times_s.min() < first_s
            first_s, last_s = min(first_s, times_s.min()), max(last_s, times_s.max())
            start_s = first_s + warmup_s - dialect.context_s
            within = pl.col("time_s").is_between(
                start_s, start_s + duration_s + 2 * dialect.context_s
            )
            unsorted = chain([pl.concat([batch, outside])], kept if moved else ())
            kept, outside = Batches() if moved else kept, outside.clear()
            for rows in unsorted:
                kept.add(rows.filter(within))
                outside = _nearest(pl.concat([outside, rows.filter(~within)]), start_s)
            dropped_before_s = max(dropped_before_s, start_s)
            sample, earliest = _sample(sample, batch), _earliest(pl.concat([earliest, batch]))
            if kept.rows > MAX_ROWS:
                raise InputError(f"{path}: a run takes at most {MAX_ROWS:,} rows; lower duration_s")
        # If an earlier time came late, rows were dropped as warm-up that are not.
        if warmup_s <= dialect.context_s or dropped_before_s <= start_s:
            sample = sample.unique(["id", "time_s"], keep="first").sort("id", "time_s")
            kept.add(outside)
            return Kept(kept, sample, earliest, float(first_s), float(last_s))


def _nearest(rows: pl.DataFrame, start_s: float) -> pl.DataFrame:
    """Two on each side, so that a vehicle's usual step is known."""
    gap_s, late = (pl.col("time_s") - start_s).abs(), pl.col("time_s") >= start_s
    return rows.filter(gap_s.rank("dense").over("id", late) <= 2)


def _sample(sample: pl.DataFrame, batch: pl.DataFrame) -> pl.DataFrame:
    """Vehicles are taken in the order of a hash, so that they come from all over the file."""
    order = pl.col("id").hash()
    if len(sample) == SAMPLE_ROWS:
        batch = batch.filter(order <= sample["id"].hash().max())
    rows = pl.concat([sample, batch])
    if len(rows) <= SAMPLE_ROWS:
        return rows
    rows = rows.filter(pl.col("time_s").rank("ordinal").over("id") <= SAMPLE_ROWS // 4)
    return rows.bottom_k(SAMPLE_ROWS, by=[order, "time_s"])


def _earliest(rows: pl.DataFrame) -> pl.DataFrame:
    rows = rows.filter(pl.col("time_s") == pl.col("time_s").min().over(AT_ZERO))
    return rows.sort("time_s", "id").filter(AT_ZERO.is_first_distinct())
