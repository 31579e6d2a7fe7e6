"""Writes figures as files. matplotlib is slow to import, so only a process that draws does so."""

from pathlib import Path
from typing import TYPE_CHECKING

from netsim.core.garbage import collector_paused
from netsim.reports.charts import Chart

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@collector_paused()
def write_chart(folder: Path, chart: Chart) -> None:
    from netsim.reports.drawing import draw

    write_figure(folder, chart.name, draw(chart))


def write_figure(folder: Path, name: str, figure: "Figure") -> None:
    """As PNG, and as PDF with the TrueType fonts that publishers ask for."""
    from matplotlib import rc_context

    folder.mkdir(exist_ok=True)
    with rc_context({"pdf.fonttype": 42}):
        figure.savefig(folder / f"{name}.png", dpi=150)
        figure.set_layout_engine("none")  # it is laid out now
        figure.savefig(folder / f"{name}.pdf", metadata={"CreationDate": None})
