"""Results on disk. docs/metrics.md describes the files."""

import gzip
import io
import json
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np
import polars as pl

from netsim.core.errors import InputError
from netsim.core.folders import expand_home
from netsim.io.checksums import BLANK, is_damaged, with_checksum
from netsim.records.alignments import Alignment
from netsim.records.animation import Animation, packed_json
from netsim.records.recordings import Recordings
from netsim.records.results import Results, Run
from netsim.records.study import Failure, Point, StudyResults
from netsim.records.timelines import Timeline
from netsim.scenario.loading import stored_scenario

FORMAT = 1
DETAILS = "details.parquet"
TABLES = (
    "summary.json",
    "results.csv",
    "results.parquet",
    DETAILS,
    "alignments.csv",
    "reception.csv",
)

_PLAIN = {
    name: kind for name, kind in get_type_hints(Run).items() if kind in (str, int, bool, float)
}
_ANIMATION = [f"animation_{it}" for it in Animation._fields]
_SCHEMA: dict[str, Any] = _PLAIN | {
    "error": str,
    "json": str,  # metrics and notes; netsim 0.1.0 had the alignments between them
    "alignments": pl.Binary,  # gzipped JSON, since writing Parquet copies a value many times
    "packets_by_distance": pl.List(pl.Int64),
    "sinr_counts": pl.List(pl.Int64),
    "timeline_start_ms": int,
    **dict.fromkeys(("timeline_phase", "timeline_sinr_lin", *_ANIMATION), pl.Binary),
}


def runs_table(runs: Sequence[Run | Failure]) -> pl.DataFrame:
    """Whole runs, a row each."""
    return pl.DataFrame([_row(it) if isinstance(it, Run) else it._asdict() for it in runs], _SCHEMA)


def _row(run: Run) -> dict[str, Any]:
    row = {name: getattr(run, name) for name in _PLAIN}
    row["json"] = json.dumps([run.metrics, run.notes])
    row["alignments"] = packed_json(run.alignments)
    row["packets_by_distance"] = run.packets_by_distance.ravel().tolist()
    row["sinr_counts"] = run.sinr_counts.tolist()
    if run.timeline:
        row["timeline_start_ms"] = run.timeline.start_ms
        row["timeline_phase"] = run.timeline.phase.astype("i1").tobytes()
        row["timeline_sinr_lin"] = run.timeline.sinr_lin.astype("<f4").tobytes()
    return row | dict(zip(_ANIMATION, run.animation or (), strict=False))


def run_of(row: dict[str, Any]) -> Run | Failure:
    if row["error"] is not None:
        return Failure(row["controller"], row["seed"], row["error"])
    metrics, *between, notes = json.loads(row["json"])
    alignments = between[0] if between else json.loads(gzip.decompress(row["alignments"]))
    timeline = None
    if row["timeline_phase"] is not None:
        phase, sinr_lin = row["timeline_phase"], row["timeline_sinr_lin"]
        arrays = (np.frombuffer(phase, "i1"), np.frombuffer(sinr_lin, "<f4"))
        timeline = Timeline(row["timeline_start_ms"], *arrays)
    return Run(
        **{name: row[name] for name in _PLAIN if name in row},
        metrics=metrics,
        alignments=[Alignment(*it) for it in alignments],
        notes=notes,
        timeline=timeline,
        packets_by_distance=np.array(row["packets_by_distance"], int).reshape(-1, 3),
        sinr_counts=np.array(row["sinr_counts"]),
        animation=_animation_of(row),
    )


def _animation_of(row: dict[str, Any]) -> Animation | None:
    if row.get("film_stage"):
        return Animation.from_first_release(row["film_stage"], row["film_shots"])
    return Animation(*(row[it] for it in _ANIMATION)) if row.get(_ANIMATION[0]) else None


def write_parquet(table: pl.DataFrame, path: Path, **notes: Any) -> None:
    packed = io.BytesIO()  # so that a full disk is an OSError
    metadata = {"netsim_format": str(FORMAT), "netsim": json.dumps(notes), "checksum": BLANK}
    table.write_parquet(packed, metadata=metadata)
    path.write_bytes(with_checksum(packed.getvalue()))


def parquet_bytes(path: Path) -> bytes:
    """Of a file from `write_parquet`. Parquet alone would read some damage as other numbers."""
    if is_damaged(packed := path.read_bytes()):
        raise ValueError("it is damaged")
    return packed


def write_csv(table: pl.DataFrame, path: Path, **options: Any) -> None:
    # A leading apostrophe keeps a spreadsheet from running a name as a formula.
    risky = r"^(\s*[=+\-@]|[\t\r])"
    names = pl.Series(table.columns).str.replace(risky, "'$1")
    table = table.with_columns(pl.selectors.string().str.replace(risky, "'$1"))
    table.columns = names.to_list()
    path.write_bytes(table.write_csv(**options).encode())


def write_study(study: StudyResults, summary: dict[str, Any], folder: Path) -> None:
    write_csv(study.table, folder / "results.csv")
    write_parquet(study.table, folder / "results.parquet")
    keys = [json.dumps(it.keys, default=str) for it in study.points for _ in it.runs]
    details = runs_table([run for point in study.points for run in point.runs])
    details = details.with_columns(study.table["resolved_scenario"], keys=pl.Series(keys))
    notes: dict[str, Any] = {
        "name": study.name,
        "baseline": study.baseline,
        "versions": study.versions,
    }
    notes |= {"axes": study.axes, "shown": study.shown, "other_keys": study.other_keys}
    write_parquet(details, folder / DETAILS, **notes)
    (folder / TABLES[0]).write_text(json.dumps(summary, indent=2, allow_nan=False) + "\n", "utf-8")


def write_results(results: Results, folder: Path) -> None:
    write_study(StudyResults.of(results), results.summary, folder)
    write_csv(results.alignments, folder / "alignments.csv", float_precision=2)
    write_csv(results.reception, folder / "reception.csv")
    results.recordings.write(folder)


def load_results(folder: str | Path) -> StudyResults:
    """What `run`, `compare` or `sweep` wrote. Its `table` has a row for each run."""
    path = expand_home(folder) / DETAILS
    if not path.is_file():
        raise InputError(
            f"{folder}: no {DETAILS} there. Name the folder of a run, a comparison or a sweep; "
            "a sweep that was stopped needs its command again."
        )
    try:
        packed = parquet_bytes(path)
        notes = pl.read_parquet_metadata(io.BytesIO(packed))
        if notes["netsim_format"] != str(FORMAT):
            raise ValueError(f"its format is {notes['netsim_format']}, from a later netsim")
        rows, points = pl.read_parquet(packed).iter_rows(named=True), []
        for (keys, scenario), runs in groupby(
            rows, lambda it: (it["keys"], it["resolved_scenario"])
        ):
            resolved = stored_scenario(json.loads(scenario), "its scenario")
            points.append(Point(json.loads(keys), resolved, list(map(run_of, runs))))
        recordings = Recordings.saved_in(path.parent.absolute())
        return StudyResults(points=points, recordings=recordings, **json.loads(notes["netsim"]))
    except (OSError, KeyError, TypeError, ValueError, pl.exceptions.PolarsError) as error:
        raise InputError(f"{path}: cannot be read as netsim's results: {error}") from None
