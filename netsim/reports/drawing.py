"""Draws a chart with matplotlib."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter

from netsim.reports.charts import Axis, Chart, Series, Style, Subplot
from netsim.reports.styles import add_legend, label, lend_fonts, style

_WIDTH = 9  # inches
_RULE: dict[str, Any] = {"color": "k", "linestyle": ":", "linewidth": 1}


def draw(chart: Chart) -> Figure:
    rows = -(-len(chart.panels) // chart.columns)
    names = sum(label(it).count("\n") for panel in chart.panels for _, it in panel.y.ticks)
    height = 0.8 + chart.panel_height * rows + 0.4 * names
    figure = Figure(figsize=(_WIDTH, height), layout="constrained")
    for place, panel in enumerate(chart.panels):
        axes = figure.add_subplot(rows, chart.columns, place + 1)
        _draw_panel(axes, panel, 90 // chart.columns)
        if place + chart.columns < len(chart.panels):
            axes.set_xlabel("")
        if place % chart.columns and panel.y.label == chart.panels[place - 1].y.label:
            axes.set_ylabel("")
    kinds = {it.kind for panel in chart.panels for it in panel.series}
    marks = [
        Patch(color=f"C{it.colour}") if "bars" in kinds else Line2D([], [], **_pen(it, kinds))
        for _, it in chart.legend
    ]
    if marks or chart.footnote:
        labels = [label(it, 60) for it, _ in chart.legend]
        add_legend(figure, labels or [""], marks or [Patch(alpha=0)], label(chart.footnote, 120))
    lend_fonts(figure)
    return figure


def _pen(it: Style, kinds: set[Any]) -> dict[str, Any]:
    marker = {"marker": "osD^vP"[it.dash % 6], "markersize": 3.5} if "points" in kinds else {}
    return style(*it) | marker


def _draw_panel(axes: Axes, panel: Subplot, width: int) -> None:
    """`width` is about how many characters fit across it."""
    for series in panel.series:
        draw_series(axes, series)
    for start, stop in panel.shaded:
        axes.axvspan(start, stop, color="0.85", zorder=0)
    if panel.x_rule is not None:
        axes.axvline(panel.x_rule, **_RULE)
    if panel.y_rule is not None:
        axes.axhline(panel.y_rule, **_RULE)
    if panel.note:
        axes.text(0.5, 0.5, panel.note, transform=axes.transAxes, ha="center", va="center")
    axes.set_title(label(panel.title, width), loc="center", fontsize="medium")
    set_x(axes, panel.x, width)
    if panel.y.ticks:
        axes.set_yticks([it for it, _ in panel.y.ticks], [label(it) for _, it in panel.y.ticks])
        axes.invert_yaxis()
        axes.spines[["top", "right"]].set_visible(False)
        return
    if panel.y.log:
        axes.set_yscale("log")
    else:
        axes.ticklabel_format(axis="y", useOffset=False)
    axes.set(ylabel=label(panel.y.label, 34), ylim=(panel.y.low, panel.y.high))
    axes.minorticks_off()
    axes.grid(alpha=0.3)


def set_x(axes: Axes, x: Axis, width: int) -> None:
    if x.log:
        axes.set_xscale("log")
        axes.minorticks_off()
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    if x.ticks:
        words = [label(it, 24) for _, it in x.ticks]
        crowded = len(words) * (max(map(len, words)) + 1) > width
        slanted: dict[str, Any] = {"rotation": 30, "ha": "right"} if crowded else {}
        axes.set_xticks([it for it, _ in x.ticks], words, **slanted)
    axes.set_xlabel(label(x.label, width))
    if (x.low, x.high) != (None, None):
        axes.set_xlim(x.low, x.high)


def draw_series(axes: Axes, it: Series) -> None:
    pen = _pen(it.style, {it.kind})
    if it.kind == "bars":
        bars = axes.barh(it.y, it.x - np.asarray(it.start), left=it.start, color=pen["color"])
        if it.texts:
            axes.bar_label(bars, it.texts, padding=3)
    elif it.errors is not None:
        axes.errorbar(it.x, it.y, it.errors, elinewidth=0.8, capsize=2, **pen)
    else:
        steps = "steps-post" if it.kind == "steps" else "default"
        axes.plot(it.x, it.y, drawstyle=steps, linewidth=0.8 if len(it.x) > 500 else 1.5, **pen)
