"""The report as one HTML file, which loads nothing else."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from netsim.records import animation
from netsim.records.results import Results
from netsim.records.study import ANIMATED_POINTS, StudyResults, as_word
from netsim.reports import glossary
from netsim.reports.answers import answer
from netsim.reports.charts import Chart, for_the_page
from netsim.reports.comparison_charts import CHARTS
from netsim.reports.metric_tables import (
    MetricTable,
    notes_on,
    runs_note,
    tables_of,
    verdict_lines,
)
from netsim.reports.parameters import changes, parameters
from netsim.reports.player import base64, player_data

_MOST_ROWS = 500
# What the page spends on the points' tables and charts, on their players, and on one download.
_POINTS_BYTES, _PLAYERS_BYTES, _DOWNLOAD_BYTES = 1_500_000, 2_500_000, 150_000


def render(
    study: StudyResults,
    tables: Sequence[MetricTable],
    swept: Sequence[Chart],
    main: int | None,
    folder: Path,
) -> str:
    """`main` is the place in `study.compared` of the point whose figures `folder` has."""
    pages = Environment(
        loader=PackageLoader("netsim.reports", "assets"), autoescape=True, undefined=StrictUndefined
    )
    pages.globals |= {"meanings": glossary.METRICS, "most_rows": _MOST_ROWS}
    compared = [it for _, it in study.compared]
    data = {
        "swept": _packed(for_the_page(list(swept))),
        "files": {
            it.name: _download(it) for it in sorted(folder.glob("*/*")) if it.suffix != ".png"
        },
        "keys": study.swept,
        "main": main,
        "points": [] if main is None else _points(study, main, pages),
        "animated": ANIMATED_POINTS,
        "format": [animation.DETAIL_FRAMES, animation.DETAIL_PATHS, animation.LEVEL_ZERO_DBM],
    }
    return pages.get_template("report.html").render(
        study=study,
        kinds={it.scenario.links.kind for it in study.points},
        carriers=dict.fromkeys(f"{it.scenario.radio.carrier_ghz:g}" for it in study.points),
        answer=answer(study),
        changes=changes(study),
        tables=tables,
        table_notes=[runs_note(study), *notes_on(study, tables)],
        warnings=dict.fromkeys(note for it in compared for note in it.notes),
        controllers={
            name: words for it in compared[::-1] for name, words in glossary.controllers(it).items()
        },
        columns={name: column for it in tables for name, column in it.columns.items()},
        parameters=parameters(study),
        data=data,
    )


def _points(study: StudyResults, main: int, pages: Environment) -> list[dict[str, Any]]:
    """The main point has all that it needs, and the others do while there is room."""
    points: list[dict[str, Any]] = [
        {
            "values": [as_word(keys[it]) for it in study.swept],
            "at": shlex.join(f"--at={it}={as_word(keys[it])}" for it in study.swept),
            "recorded": any(runs[0].animation for runs in results.runs.values()),
        }
        for keys, results in study.compared
    ]
    order = sorted(range(len(points)), key=lambda it: it != main)
    for part, make, room in (
        ("content", partial(_content, study, pages), _POINTS_BYTES),
        ("player", player_data, _PLAYERS_BYTES),
    ):
        for place in order:
            made = make(study.compared[place][1])
            if (room := room - len(json.dumps(made))) < 0 and place != main:
                break
            points[place][part] = made
    return points


def _content(study: StudyResults, pages: Environment, results: Results) -> str:
    alone = replace(StudyResults.of(results), shown=study.shown)
    html = pages.get_template("point.html").render(
        answer=study.swept and answer(alone),
        tables=tables_of(alone) if study.swept else [],
        verdicts=verdict_lines(results) if results.summary["requirement"] else [],
    )
    return _packed({"html": html, "charts": for_the_page([it(results) for it in CHARTS])})


def _packed(keys: Any) -> str:
    return base64(animation.packed_json(keys))


def _download(path: Path) -> str:
    """An address. A small file is in the page, so that the page can be sent alone."""
    if len(content := path.read_bytes()) > _DOWNLOAD_BYTES:
        return quote(f"{path.parent.name}/{path.name}")
    return f"data:application/octet-stream;base64,{base64(content)}"
