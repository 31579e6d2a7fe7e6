"""Turns a trace file into trajectories."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from netsim.core.errors import InputError
from netsim.core.timebase import SLOT_S
from netsim.mobility import projections
from netsim.mobility.levels import Crossings
from netsim.mobility.projections import Projection
from netsim.mobility.traces import bodies, conventions
from netsim.mobility.traces.batches import Batches
from netsim.mobility.traces.breaks import Breaks
from netsim.mobility.traces.columns import read_table
from netsim.mobility.traces.fcd import read_fcd
from netsim.mobility.traces.files import sumo_files, trace_format
from netsim.mobility.traces.ns2 import read_ns2
from netsim.mobility.traces.rows import AT_ZERO, Dialect, Kept, Reader, keep
from netsim.mobility.traces.tracks import least_noise_m, positions_of, tracks_of, with_bodies
from netsim.mobility.trajectories import Source, Trajectories
from netsim.scenario.mobility import Mobility, TraceColumns


def read_trace(
    mobility: Mobility, duration_s: float = math.inf, maps: Sequence[Path] = ()
) -> Trajectories:
    """The part of it that a run needs. Time 0 is its first time, plus the warm-up.

    `maps` are polygon files, whose projection a trace in degrees takes if it has no net.
    """
    path, (read, dialect) = Path(mobility.trace or ""), _reader(mobility, duration_s)
    kept = keep(path, read, dialect, mobility.warmup_s, duration_s)
    if not kept.rows.rows:
        raise InputError(f"{path}: there are no vehicles in it")
    since_start = (pl.col("time_s") - (kept.first_s + mobility.warmup_s)).round(6)
    ordered = (
        _ordered(path, it.with_columns(since_start), dialect) for it in kept.rows.by_vehicle()
    )
    kept = _with_fix(kept._replace(rows=Batches(ordered)), dialect, mobility)
    projection = _settle(path, kept, dialect, mobility, maps)
    end_s = _end_s(path, kept, dialect, mobility.warmup_s)

    vehicles, warnings = _bodies(path, kept.rows, dialect, mobility)
    if dialect.rows_without_fix:
        warnings.append(f"left out {dialect.rows_without_fix} rows that have no fix")
    traffic, counts = Batches(), Counter[str]()
    for rows in _traffic(kept.rows, vehicles, dialect):
        rows = _in_metres(path, rows, projection, dialect)
        breaks = Breaks.of(rows, dialect, mobility.max_gap_s)
        counts.update(breaks.counts(rows, duration_s))
        traffic.add(rows.with_columns(restarts=breaks.jumped | breaks.absent))
    warnings += [text.format(count) for text, count in counts.items() if count]
    crossings = Crossings(lambda: map(positions_of, traffic))

    frame = f"degrees, taken to {projection.name}" if projection else "x and y in metres"
    facts = (dialect.name, frame, f"times from {kept.first_s:.15g} to {kept.last_s:.15g} s")
    parts = (
        with_bodies(
            tracks_of(it, dialect, projection, crossings).during(duration_s), it, vehicles, dialect
        )
        for it in traffic
    )
    source = Source(facts, (*dialect.warnings, *warnings, *crossings.warnings))
    return replace(Trajectories.joined(parts, source), end_s=end_s)


def _reader(mobility: Mobility, duration_s: float) -> tuple[Reader, Dialect]:
    path, dialect = Path(mobility.trace or ""), Dialect()
    if (kind := trace_format(path)) == "configuration":
        raise InputError(f"{path}: this is no trace; a SUMO configuration goes in mobility.sumocfg")
    if kind == "table":
        return partial(read_table, path, mobility.columns or TraceColumns(), dialect), dialect
    if mobility.columns:
        raise InputError(f"{path} is no table, so remove [mobility.columns]")
    if kind == "fcd":
        dialect = Dialect("SUMO's FCD, as XML", sumo=True, heading_from="north")
        return partial(read_fcd, path), dialect
    return partial(read_ns2, path, mobility.warmup_s + min(duration_s, 1e9), dialect), dialect


def _ordered(path: Path, rows: pl.DataFrame, dialect: Dialect) -> pl.DataFrame:
    """By vehicle and time, without repeated rows."""
    if dialect.sumo and rows["person"].any():  # SUMO lets a person have a vehicle's name
        shared = pl.col("person") & (~pl.col("person")).any().over("id")
        rows = rows.with_columns(
            id=pl.when(shared).then(pl.col("id") + " (person)").otherwise("id")
        )
    rows = rows.sort("id", "time_s", "line")
    again = (pl.col("id") == pl.col("id").shift()) & (pl.col("time_s") == pl.col("time_s").shift())
    same = pl.all_horizontal(
        pl.col(it).eq_missing(pl.col(it).shift()) for it in ("x", "y", "heading")
    )
    if len(clashes := rows.filter(again & ~same)):
        cure = "are its times rounded, or does it hold several recordings?"
        if dialect.recording:
            cure = f"a run takes one recording, so keep the rows of one '{dialect.recording}'"
        raise InputError(
            f"{path}, line {clashes['line'].min()!s}: "
            f"this id already has another row at this time; {cure}"
        )
    return rows.filter(~again.fill_null(False))


def _with_fix(kept: Kept, dialect: Dialect, mobility: Mobility) -> Kept:
    """Without the rows at 0, 0, if those stand for no fix."""
    if mobility.coordinates:
        dialect.in_degrees = mobility.coordinates == "degrees"
    if dialect.sumo or not conventions.zero_is_no_fix(kept.sample, dialect.in_degrees):
        return kept
    rows = Batches(it.filter(~AT_ZERO) for it in kept.rows)
    sample, earliest = (it.filter(~AT_ZERO) for it in (kept.sample, kept.earliest))
    dialect.rows_without_fix += kept.rows.rows - rows.rows
    return kept._replace(rows=rows, sample=sample, earliest=earliest)


def _settle(
    path: Path, kept: Kept, dialect: Dialect, mobility: Mobility, maps: Sequence[Path]
) -> Projection | None:
    """Find the rest of the dialect, and the map if the file is in degrees."""
    sample, projection = kept.sample, None
    conventions.require_steps(path, sample, dialect)
    if dialect.in_degrees is None:
        dialect.in_degrees = conventions.in_degrees(path, sample)
    if dialect.in_degrees:
        _require_on_map(path, kept.earliest, degrees=True)
        origin = kept.earliest.select("x", "y").row(0)
        net, others = sumo_files(mobility) if mobility.sumo_files else (None, [])
        projection = projections.of_map(net, *others, *maps) or (
            projections.utm(origin[0]) if dialect.sumo else projections.local(*origin)
        )
    sample = _in_metres(path, sample, projection, dialect)
    conventions.settle_headings(path, sample, dialect, least_noise_m(projection))
    if not dialect.sumo:
        conventions.require_seconds(path, sample, dialect)
    return projection


def _end_s(path: Path, kept: Kept, dialect: Dialect, warmup_s: float) -> float:
    first_s, last_s = kept.first_s, kept.last_s
    if dialect.clock_time and first_s < 3600 and 23 * 3600 < last_s <= 24 * 3600:
        raise InputError(f"{path}: '{dialect.clock_time}' may cross midnight; add a column 'date'")
    if (end_s := round(last_s - first_s - warmup_s, 6)) < SLOT_S:
        raise InputError(
            f"{path}: the trace spans {last_s - first_s:g} s, which leaves no time to run"
            + (f" after mobility.warmup_s = {warmup_s:g}" if warmup_s else "; it needs two times")
        )
    return end_s


def _bodies(
    path: Path, batches: Batches, dialect: Dialect, mobility: Mobility
) -> tuple[pl.DataFrame, list[str]]:
    """A row for each vehicle that is traffic, and any warnings."""
    firsts = pl.concat(map(bodies.firsts_of, batches))
    if dialect.sumo:
        return bodies.of_fcd(firsts, sumo_files(mobility)[1], bool(mobility.sumo_files))
    return bodies.of_table(path, firsts)


def _traffic(batches: Batches, vehicles: pl.DataFrame, dialect: Dialect) -> Iterator[pl.DataFrame]:
    """Those vehicles' rows, without a passenger's, which in FCD repeat its vehicle's."""
    walks = pl.col("id").is_in(vehicles.filter(kind="person")["id"].implode())
    place = ["time_s", "x", "y", "heading"]
    for rows in batches:
        if dialect.sumo and rows.select(walks.any()).item():
            for others in batches:
                driven = others.filter(~walks).select(*place, walks=True)
                on = [*place, "walks"]
                rows = rows.with_columns(walks=walks).join(
                    driven, on, "anti", nulls_equal=True, maintain_order="left"
                )
            rows = rows.drop("walks")
        yield rows.filter(pl.col("id").is_in(vehicles["id"].implode()))


def _require_on_map(path: Path, rows: pl.DataFrame, degrees: bool) -> None:
    limits = (360, 90) if degrees else (1e9, 1e9)
    if len(far := rows.filter((pl.col("x").abs() > limits[0]) | (pl.col("y").abs() > limits[1]))):
        what = "a longitude and a latitude, in degrees" if degrees else "in metres, at most 1e9"
        raise InputError(f"{path}, line {far['line'][0]}: the position must be {what}")


def _in_metres(
    path: Path, rows: pl.DataFrame, projection: Projection | None, dialect: Dialect
) -> pl.DataFrame:
    """With a column `north_rad`, by which the map turns a compass's headings."""
    _require_on_map(path, rows, degrees=bool(projection))
    if not projection:
        return rows.with_columns(north_rad=0.0)
    places = rows.select("x", "y").to_numpy()
    places_m = projection.to_metres(places)
    if not np.isfinite(places_m).all():
        raise InputError(f"{path}: its positions are too far apart on the globe for one map")
    north_rad = 0.0 if dialect.sumo else projection.north_rad(places)  # SUMO's are the map's own
    return rows.with_columns(x=places_m[:, 0], y=places_m[:, 1], north_rad=north_rad)
