"""Reads a trace that is a table."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from netsim.core.compiled import Array
from netsim.core.errors import InputError
from netsim.io.tables import NoColumnError, NoHeaderError, Table, read_tables
from netsim.mobility.traces import datasets
from netsim.mobility.traces.names import (
    ANGLES,
    LENGTHS_M,
    SIZE_ROLES,
    SPEEDS_MPS,
    TIME_UNITS,
    missing,
    recognised,
    unit_of,
    velocity,
)
from netsim.mobility.traces.rows import CONTEXT_S, Dialect
from netsim.mobility.traces.times import is_clock, is_dated, seconds, usual_unit
from netsim.scenario.mobility import TraceColumns

_UNKNOWN_UNITS = ("in", "inches", "yd", "mi", "miles", "px", "min", "minutes", "h", "hours", "days")
_OTHER_DATES = '; or give [mobility.columns] a time_format, such as "%d/%m/%Y %H:%M:%S"'
_RECORDINGS = ("case_id", "scenario_id", "scene_id", "recordingid", "recording_id", "location")


def tables(path: Path, mapping: TraceColumns) -> Iterator[Table]:
    try:
        yield from read_tables(
            path, lambda it: missing(it, datasets.completed(mapping, it)), header=mapping.header
        )
    except NoColumnError as error:
        cure = "Name its columns under [mobility.columns]"
        if isinstance(error, NoHeaderError):
            cure = 'Or, under [mobility.columns], list them as in header = ["id", "time", "x", "y"]'
        elif missing(error.header, mapping) == ["id"]:
            cure += ', with id = "" if it is the log of one vehicle'
        error.args = (f"{error}. {cure}.",)
        raise


def read_table(path: Path, mapping: TraceColumns, dialect: Dialect) -> Iterator[pl.DataFrame]:
    names, time_unit, classes = dict[str, str](), None, None
    dialect.rows_without_fix = 0
    for table in filter(len, tables(path, mapping)):
        if not names:  # the first rows settle these for the whole file
            mapping = datasets.completed(mapping, table.header, table)
            names = recognised(table.header, mapping, table)
            _describe(dialect, table, names, mapping)
            time_unit = _time_unit(dialect, table, names["time"], mapping)
            classes = None if "type" in names else datasets.classes(path)
        if dialect.sumo:
            yield pl.DataFrame({"time_s": seconds(table, names["time"], "s")}).unique()
            _merge_persons(table, names)
            table.keep(table.text(names["id"], optional=True).is_not_null())
            table.keep(_fcd_text(table, "vehicle").is_null())  # not a passenger
        elif "longitude" in names:
            fixed = table.given(names["longitude"]) | table.given(names["latitude"])
            dialect.rows_without_fix += len(table) - int(fixed.sum())
            table.keep(fixed)
        if not len(table):
            continue
        times = seconds(table, names["time"], time_unit, mapping.time_format, _OTHER_DATES)
        rows = _rows(table, names, mapping).with_columns(
            time_s=times / (mapping.frame_rate_hz or 1)
        )
        if dialect.sumo or dialect.like_sumo:
            rows = rows.with_columns(z_m=table.numbers(_fcd_name(table, "z"), optional=True))
            rows = rows.with_columns(person=_persons(table))
        yield rows if classes is None else rows.drop("type").join(classes, "id", "left")


def _rows(table: Table, names: dict[str, str], mapping: TraceColumns) -> pl.DataFrame:
    rows: dict[str, Array] = {"heading": table.numbers(names.get("heading"), optional=True)}
    for axis, on_globe in (("x", "longitude"), ("y", "latitude")):
        name = names.get(on_globe)
        rows[axis] = table.numbers(name) if name else _metres(table, names[axis], mapping)
    speed_unit = mapping.speed_unit or unit_of(names.get("speed"), SPEEDS_MPS) or "mps"
    speeds = abs(table.numbers(names.get("speed"), optional=True)) * SPEEDS_MPS[speed_unit]
    if "speed" not in names and mapping.speed is None and (parts := velocity(table.header)):
        speeds = np.hypot(*(table.numbers(it, optional=True) for it in parts))
    if "longitude" in names:  # as a phone says that it does not know
        speeds = np.where(table.numbers(names.get("speed"), optional=True) == -1, np.nan, speeds)
        rows["heading"] = np.where(rows["heading"] == -1, np.nan, rows["heading"])
    for role in SIZE_ROLES:
        sizes_m = _metres(table, names.get(role), mapping, optional=True)
        bad = (sizes_m < 0) | (sizes_m > 1000)
        table.refuse(bad, f"{names.get(role)} must be from 0 to 1,000 m")
        rows[f"{role}_m"] = np.where(sizes_m > 0, sizes_m, np.nan)  # data sets write 0 for unknown
    if mapping.position == "corner":
        for axis, role in (("x", "length"), ("y", "width")):
            table.refuse(np.isnan(rows[f"{role}_m"]), f"a box's corner needs its {role}")
            rows[axis] = rows[axis] + rows[f"{role}_m"] / 2

    types = table.text(names.get("type"), optional=True).str.replace(r"^(\d+)\.0*$", "${1}")
    found = pl.DataFrame(rows).with_columns(
        line=table.lines,
        id=table.text(names["id"]) if "id" in names else pl.lit(table.path.name.partition(".")[0]),
        type=types.replace(mapping.types) if mapping.types else types,
        speed_mps=speeds,
    )
    if datasets.data_set(table.header) and "length" in names:  # inD gives a walker no size
        return found.with_columns(person=table.numbers(names["length"], optional=True) == 0)
    return found


def _fcd_name(table: Table, attribute: str) -> str:
    """SUMO names its columns after the first thing that it writes, which may be a person."""
    names = (f"{it}{attribute}" for it in ("", "vehicle_", "person_"))
    return next((it for it in names if it in table.header), attribute)


def _fcd_text(table: Table, attribute: str) -> pl.Series:
    return table.text(_fcd_name(table, attribute), optional=True)


def _persons(table: Table) -> pl.Series:
    """SUMO puts a vehicle on a lane, and a person on an edge."""
    on_edge = _fcd_text(table, "edge").is_not_null() & _fcd_text(table, "lane").is_null()
    return (
        (on_edge & (_fcd_name(table, "lane") in table.header))
        | _fcd_text(table, "tag").eq_missing("person")
        | (table.given("person_id") & ("vehicle_id" in table.header))
    )


def _merge_persons(table: Table, names: dict[str, str]) -> None:
    """SUMO's xml2csv gives persons columns of their own."""
    if {"vehicle_id", "person_id"} <= set(table.header):
        for name in names.values():
            table.fill(name, table.text(name.replace("vehicle_", "person_"), optional=True))


def _describe(dialect: Dialect, table: Table, names: dict[str, str], mapping: TraceColumns) -> None:
    header, heading = set(table.header), names.get("heading")
    dialect.id_column, dialect.position = names.get("id"), mapping.position
    dialect.sumo = "timestep_time" in header or {"angle", "type", "pos"} <= header
    dialect.sumo |= table.header[:7] == ["time", "id", "x", "y", "angle", "type", "speed"]
    dialect.sumo |= {"time", "id", "x", "y", "pos", "lane"} <= header
    if dialect.sumo:
        names["id"] = next((it for it in ("vehicle_id", "id") if it in header), names.get("id", ""))
        dialect.name = "SUMO's FCD, as a table"
        dialect.heading_unit = mapping.heading_unit or "deg"
        dialect.heading_from = mapping.heading_from or "north"
        dialect.context_s = 0 if heading else CONTEXT_S
        return
    dialect.like_sumo = {
        "time",
        "id",
        "x",
        "y",
        "angle",
    } <= header and not names.keys() & SIZE_ROLES
    known = datasets.data_set(table.header)
    dialect.name = f"a table of {known.name}, with " if known else "a table, with "
    dialect.name += ", ".join(f"{name} as {role}" for role, name in names.items())
    dialect.recording = next((it for it in _RECORDINGS if it in header), None)
    for name in (names[it] for it in ("time", "x", "y", *SIZE_ROLES) if it in names):
        if unit := unit_of(name, _UNKNOWN_UNITS):
            raise InputError(f"{table.path}: '{name}' is in {unit}; give seconds and metres")
    if "longitude" in names or mapping.length_unit or unit_of(names["x"], LENGTHS_M):
        dialect.in_degrees = "longitude" in names
    dialect.context_s = 0 if heading and dialect.in_degrees is False else CONTEXT_S
    dialect.speed_has_unit = bool(mapping.speed_unit or unit_of(names.get("speed"), SPEEDS_MPS))
    dialect.heading_unit = mapping.heading_unit or ANGLES.get(unit_of(heading, ANGLES) or "")
    plain = heading == "heading_deg" and names.get("x") == "x_m"
    dialect.heading_from = mapping.heading_from or ("east" if plain else None)
    for role in ("heading", *SIZE_ROLES):
        unknown = [it for it in table.header if it.startswith(f"{role}_") and role not in names]
        if unknown and getattr(mapping, role) is None and not dialect.in_degrees:
            raise InputError(
                f"{table.path}: the unit of '{unknown[0]}' is not known. Under [mobility.columns] "
                f'give {role} = "{unknown[0]}" and its unit, or {role} = "" to leave it out.'
            )


def _time_unit(dialect: Dialect, table: Table, name: str, mapping: TraceColumns) -> str | None:
    unit = mapping.time_unit or TIME_UNITS.get(unit_of(name, TIME_UNITS) or "")
    if dialect.sumo or unit or mapping.frame_rate_hz:
        unit = unit or "s"
    if mapping.time_format or is_dated(table, name):
        dialect.clock_time = name if is_clock(table, name) and not dialect.sumo else None
    elif not unit:
        counts = any(it in name for it in ("step", "tick", "index", "sample", "count", "seq"))
        if "frame" in name or (counts and not (table.numbers(name) % 1).any()):
            raise InputError(
                f"{table.path}: '{name}' counts frames or steps; give frame_rate_hz under "
                '[mobility.columns], or time_unit = "s" if each is a second'
            )
        dialect.unitless_time, unit = name, usual_unit(table, name)
    return unit


def _metres(table: Table, name: str | None, mapping: TraceColumns, optional: bool = False) -> Array:
    unit = unit_of(name, LENGTHS_M) or mapping.length_unit or "m"
    return table.numbers(name, optional=optional) * LENGTHS_M[unit]
