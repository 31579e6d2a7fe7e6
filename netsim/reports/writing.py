"""Writes a report: the page, and its figures and tables as files of their own."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from netsim.core.garbage import collector_paused
from netsim.records.study import StudyResults
from netsim.reports import documents
from netsim.reports.charts import Chart
from netsim.reports.comparison_charts import CHARTS
from netsim.reports.figure_files import write_chart
from netsim.reports.metric_tables import (
    TABLE_FILES,
    MetricTable,
    notes_on,
    runs_note,
    tables_of,
)
from netsim.reports.parameters import parameters
from netsim.reports.sweep_charts import against

_Each = Callable[[Callable[[Chart], None], Sequence[Chart]], Iterable[None]]

_FIGURES = (*(it.__name__ for it in CHARTS), "against-*")
_TABLES = (*TABLE_FILES, "parameters")
REPORT_FILES = (
    "report.html",
    *(f"figures/{name}.{kind}" for name in _FIGURES for kind in ("png", "pdf")),
    *(f"tables/{name}.{kind}" for name in _TABLES for kind in ("md", "tex")),
)


@collector_paused()
def write_report(
    study: StudyResults, folder: Path, at: Mapping[str, Any] | None = None, each: _Each = map
) -> None:
    """The figures of one point are for the first with the values `at`.

    `each` is a `map`, which may use several processes.
    """
    from netsim.reports import page  # which is slow to import

    tables, main = tables_of(study), None
    _write_tables(study, tables, folder / "tables")
    swept, charts = [against(study, key) for key in study.swept], []
    if study.compared or at:
        main = study.place_at(at)
        charts = [chart(study.compared[main][1]) for chart in CHARTS]
    slowest_first = sorted((*swept, *charts), key=lambda it: -len(it.panels))
    list(each(partial(write_chart, folder / "figures"), slowest_first))
    (folder / REPORT_FILES[0]).write_text(page.render(study, tables, swept, main, folder), "utf-8")


def _write_tables(study: StudyResults, tables: list[MetricTable], folder: Path) -> None:
    values = parameters(study)
    texts = {
        "parameters": (documents.parameters_markdown(values), documents.parameters_latex(values))
    }
    for name in {"results", *(it.name for it in tables)}:
        own = [it for it in tables if it.name == name]
        notes = [runs_note(study), *notes_on(study, own)]
        texts[name] = documents.markdown(own, notes), documents.latex(own, notes)
    folder.mkdir()
    for name, both in texts.items():
        for kind, text in zip(("md", "tex"), both, strict=True):
            (folder / f"{name}.{kind}").write_text(text, "utf-8")
