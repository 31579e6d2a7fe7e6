"""Reads our own path table, from Parquet or CSV."""

from pathlib import Path

import numpy as np
import polars as pl

from netsim.channel.imported.columns import ANTENNAS, NO_PATH, PLACES, PathFile, faults
from netsim.channel.table import NUMBERS
from netsim.core.compiled import Array
from netsim.core.errors import InputError
from netsim.io.tables import Table, read_tables

_REQUIRED = ("a", "b", *NUMBERS)
_COUNTS = ("seed", *ANTENNAS, "blocked_frames")


def read_table(path: Path, seed: int | None = None) -> PathFile:
    """With a seed, only its rows, if the table has that column."""
    parts, seeds = [], set()
    for table in read_tables(path, lambda header: [it for it in _REQUIRED if it not in header]):
        if seed is not None and "seed" in table.header:
            seeds |= set(np.unique(found := table.numbers("seed")))
            table.keep(pl.Series(found == seed))
        parts.append(_rows(table))
    if seeds and seed not in seeds:
        held = ", ".join(f"{it:.0f}" for it in sorted(seeds)[:10])
        raise InputError(
            f"{path}: it has no paths for seed {seed}, but for {held}. Run those seeds, or drop "
            "its column seed if every seed has the same traffic."
        )
    rows = pl.concat(parts)
    repeated = ~rows.drop("line").hash_rows().is_first_distinct() & rows["gain_db"].is_finite()
    if repeated.any():
        raise InputError(
            f"{path}, line {rows['line'].filter(repeated)[0]}: the row repeats an earlier one, "
            "which would double that path"
        )
    carriers_ghz = rows.get_column("carrier_ghz", default=pl.Series()).unique()
    if len(carriers_ghz) > 1:
        raise InputError(f"{path}: carrier_ghz must be the same in every row")
    return PathFile(
        rows.drop("line"), next(iter(carriers_ghz), None), still="time_s" not in rows.columns
    )


def _rows(table: Table) -> pl.DataFrame:
    header = table.header
    if "time_s" not in header and (
        near := [it for it in header if {"t", "time", "timestamp", "step"} & set(it.split("_"))]
    ):
        raise InputError(f"{table.path}: name the times time_s, in seconds, and not {near[0]}")
    numbers = {name: table.numbers(name, optional=True) for name in NUMBERS[1:]}
    gain_db = table.numbers("gain_db", optional=True, minus_infinity=True)
    # A row without a path says that the pair was traced, and that nothing arrives.
    there = (gain_db != -np.inf) & ~np.isnan([gain_db, *numbers.values()]).all(axis=0)
    numbers = {"gain_db": gain_db, **numbers}
    for name, values in numbers.items():
        numbers[name] = np.where(there, values, -np.inf if name == "gain_db" else 0.0)
    for rows, rule in faults(numbers):
        table.refuse(rows, rule)

    columns = [pl.Series(it, table.numbers(it)) for it in ("time_s",) if it in header]
    columns += [table.text(it).alias(it) for it in "ab"]
    columns += [pl.Series(*it) for it in numbers.items()]
    if "kind" in header:
        kinds = table.text("kind", optional=True).fill_null("")
        columns.append(kinds.set(pl.Series(~there), NO_PATH).alias("kind"))
    return pl.DataFrame([*columns, *_extras(table, there), table.lines])


def _extras(table: Table, there: Array) -> list[pl.Series]:
    header, columns = table.header, []
    for together in (PLACES, ANTENNAS):
        if 0 < len(absent := [it for it in together if it not in header]) < len(together):
            raise InputError(f"{table.path}: found no column named {', '.join(absent)}")
    for name in header:
        if name in _COUNTS:
            values = table.numbers(name)
            table.refuse((values % 1 != 0) | (abs(values - 2**30) > 2**30), f"{name} counts from 0")
            columns.append(pl.Series(name, values).cast(pl.Int64))
        elif name == "mean_only":
            words = table.text(name).str.to_lowercase()
            table.refuse(~words.is_in(["true", "false", "1", "0"]), f"{name} is true or false")
            columns.append(words.is_in(["true", "1"]).alias(name))
        elif name in (*PLACES, "direct_share", "carrier_ghz"):
            columns.append(pl.Series(name, table.numbers(name)))
        elif name in ("doppler_hz", "delay_rate", "turns"):
            values = table.numbers(name, optional=True)
            table.refuse(there & np.isnan(values), f"{name} is empty")
            columns.append(pl.Series(name, values, nan_to_null=True))
        elif name == "path_id":
            ids = table.text(name, optional=True)
            table.refuse(there & ids.is_null().to_numpy(), f"{name} is empty")
            columns.append(ids.alias(name))
    return columns
