"""Writes a report: the page, and its figures and tables as files of their own."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from netsim.core.garbage import collector_paused
from netsim.records.study import StudyResults
from netsim.reports import documents
from netsim.reports.comparison_charts import CHARTS
from netsim.reports.metric_tables import (
    TABLE_FILES,
    MetricTable,
    notes_on,
    runs_note,
    tables_of,
)
from netsim.reports.parameters import parameters
from netsim.reports.sweep_charts import against

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FIGURES = (*(it.__name__ for it in CHARTS), "against-*")
_TABLES = (*TABLE_FILES, "parameters")
REPORT_FILES = (
    "report.html",
    *(f"figures/{name}.{kind}" for name in _FIGURES for kind in ("png", "pdf")),
    *(f"tables/{name}.{kind}" for name in _TABLES for kind in ("md", "tex")),
)


@collector_paused()
def write_report(study: StudyResults, folder: Path, at: Mapping[str, Any] | None = None) -> None:
    """The figures of one point are for the first with the values `at`."""
    from netsim.reports import page  # these are slow to import
    from netsim.reports.drawing import draw

    tables, main = tables_of(study), None
    _write_tables(study, tables, folder / "tables")
    swept, charts = [against(study, key) for key in study.swept], []
    if study.compared or at:
        main = study.place_at(at)
        charts = [chart(study.compared[main][1]) for chart in CHARTS]
    for chart in (*swept, *charts):
        write_figure(folder / "figures", chart.name, draw(chart))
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


def write_figure(folder: Path, name: str, figure: "Figure") -> None:
    """As PNG, and as PDF with the TrueType fonts that publishers ask for."""
    from matplotlib import rc_context

    folder.mkdir(exist_ok=True)
    with rc_context({"pdf.fonttype": 42}):
        figure.savefig(folder / f"{name}.png", dpi=150)
        figure.set_layout_engine("none")  # it is laid out now
        figure.savefig(folder / f"{name}.pdf", metadata={"CreationDate": None})
