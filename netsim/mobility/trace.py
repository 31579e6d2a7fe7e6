"""Reads a plain trace: a CSV table of positions."""

import logging
from pathlib import Path

import numpy as np
import polars as pl

from netsim.errors import InputError
from netsim.mobility.tables import Table
from netsim.mobility.trajectories import CAR_SIZE_M, JUMP_SPEED_MPS, Trajectories
from netsim.timebase import SLOT_S

_REQUIRED = ("time_s", "id", "x_m", "y_m")
_SIZES = ("length_m", "width_m", "height_m")
_OPTIONAL = ("heading_deg", *_SIZES)


def read_trace(path: Path, warmup_s: float = 0) -> Trajectories:
    """Time 0 is the trace's first time plus the warm-up."""
    table = Table(path, _REQUIRED)
    _refuse_misnamed(table)
    rows = pl.DataFrame(
        {name: table.numbers(name) for name in ("time_s", "x_m", "y_m")}
        | {name: table.numbers(name, optional=True) for name in _OPTIONAL},
        nan_to_null=True,
    ).with_columns(id=table.text("id"))
    for name in _SIZES:
        table.refuse(rows[name] <= 0, f"{name} must be above 0")
    for name in ("x_m", "y_m"):
        table.refuse(rows[name].abs() > 1e9, f"{name} must be in metres, at most 1e9")

    rows = rows.with_columns((pl.col("time_s") - pl.col("time_s").min() - warmup_s).round(6))
    distinct = rows.select(pl.struct(pl.all()).is_first_distinct()).to_series()
    clash = distinct & ~rows.select(pl.struct("id", "time_s").is_first_distinct()).to_series()
    table.refuse(clash, "this id already has another row at this time")
    rows = rows.filter(distinct).with_columns(
        pl.col(name).drop_nulls().first().over("id", order_by="time_s").fill_null(default_m)
        for name, default_m in zip(_SIZES, CAR_SIZE_M, strict=True)
    )

    end_s = float(rows["time_s"].to_numpy().max())
    if end_s < SLOT_S:
        raise InputError(
            f"{path}: the trace spans {end_s + warmup_s:g} s, which leaves no time to run"
            + (f" after mobility.warmup_s = {warmup_s:g}" if warmup_s else "; it needs two times")
        )
    trajectories = Trajectories.from_samples(
        rows["id"].to_numpy().astype(str),
        rows["time_s"].to_numpy(),
        rows.select("x_m", "y_m").to_numpy(),
        np.radians(rows["heading_deg"].to_numpy()),
        rows.select(_SIZES).to_numpy(),
        end_s=end_s,
    )
    vehicles = rows["id"].n_unique()
    if lost := vehicles - len(set(trajectories.names)):
        logging.getLogger("netsim").warning(
            "%s: left out %d of %d vehicles, which have one row or always move faster than %g m/s.",
            *(path, lost, vehicles, JUMP_SPEED_MPS),
        )
    return trajectories


def _refuse_misnamed(table: Table) -> None:
    """Other columns are ignored, but ignoring `heading` or `height_ft` would be a misreading."""
    for name in _OPTIONAL:
        stem = name.partition("_")[0]
        for column in table.header:
            if column.startswith(stem) and name not in table.header:
                raise InputError(f"{table.path}: give the column '{column}' as {name}")
