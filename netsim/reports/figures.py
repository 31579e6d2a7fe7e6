"""Figures, each returned as a matplotlib Figure."""

from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter

from netsim.records.packets import BIN_M
from netsim.records.results import Results
from netsim.records.slots import ALIGNING

_STYLES = ("-", "--", "-.", ":")
_SHADE = "0.85"


def latency_figure(results: Results) -> Figure:
    """The distributions of alignment, recovery and handover latency, with all seeds pooled."""
    figure = Figure(figsize=(9, 4), layout="constrained")
    titles = {"new": "Alignment of a new pair", "failure": "Recovery from beam failure"}
    if results.scenario.links.kind == "v2i":
        titles["handover"] = "Handover"
    panels = figure.subplots(1, len(titles), sharex=True, sharey=True)
    for axes, (cause, title) in zip(panels, titles.items(), strict=True):
        events = results.alignments.filter(pl.col("cause") == cause)
        for index, name in enumerate(results.runs):
            latency_ms = events.filter(pl.col("controller") == name)["latency_ms"].to_numpy()
            if len(latency_ms):
                axes.ecdf(latency_ms, **_style(index))
        if events.is_empty():
            _say(axes, "None happened")
        axes.set(title=title, xlabel="Latency (ms)", xscale="log", ylim=(0, 1.02))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        axes.grid(alpha=0.3, which="both")
    longest_ms = results.alignments["latency_ms"].to_numpy().max(initial=100)
    panels[0].set(ylabel="Share at or below", xlim=(0.8, 1.2 * longest_ms))
    _add_legend(figure, results)
    return figure


def reception_figure(results: Results) -> Figure:
    """The share of packets that arrive in time against distance, with all seeds pooled."""
    figure = Figure(figsize=(9, 4), layout="constrained")
    axes = figure.subplots()
    for index, name in enumerate(results.runs):
        rows = results.reception.filter(pl.col("controller") == name).drop("controller")
        bins = rows.group_by("distance_m").sum().sort("distance_m")
        ratio = 100 * bins["delivered"] / bins["made"]
        axes.plot(bins["distance_m"] + BIN_M / 2, ratio, marker=".", **_style(index))
    if results.reception.is_empty():
        _say(axes, "No packets")
    axes.set(xlabel="Distance (m)", ylabel="Packets received in time (%)", xlim=(0, None))
    axes.grid(alpha=0.3)
    _add_legend(figure, results)
    return figure


def _style(index: int) -> dict[str, Any]:
    return {"color": f"C{index}", "linestyle": _STYLES[index % len(_STYLES)]}


def _add_legend(figure: Figure, results: Results) -> None:
    lines = [Line2D([], [], **_style(index)) for index in range(len(results.runs))]
    labels = [_label(results, name) for name in results.runs]
    figure.legend(lines, labels, loc="outside lower center", ncols=3, frameon=False)


def link_figure(results: Results) -> Figure:
    """One link of the first seed under each controller: its worse direction's SINR over time."""
    figure = Figure(figsize=(9, 1.2 + 1.3 * len(results.runs)), layout="constrained")
    panels = figure.subplots(len(results.runs), sharex=True, sharey=True, squeeze=False)[:, 0]
    for index, (axes, (name, runs)) in enumerate(zip(panels, results.runs.items(), strict=True)):
        axes.set_title(_label(results, name), loc="left", fontsize="medium")
        axes.set_ylabel("SINR (dB)")
        threshold = axes.axhline(results.scenario.radio.threshold_db, color="k", ls=":", lw=1)
        if (timeline := runs[0].timeline) is None:
            _say(axes, "No pair formed")
            continue
        time_s = (timeline.start_ms + np.arange(len(timeline.phase))) / 1000
        aligning = timeline.phase == ALIGNING
        sinr_db = np.where(aligning, np.nan, 10 * np.log10(timeline.sinr_lin.clip(0.01)))
        axes.plot(time_s, sinr_db, color=f"C{index}", linewidth=0.8)
        for start, stop in np.flatnonzero(np.diff(aligning, prepend=0, append=0)).reshape(-1, 2):
            axes.axvspan(time_s[start], time_s[stop - 1] + 0.001, color=_SHADE, zorder=0)
        axes.margins(x=0.005, y=0.1)
    panels[-1].set_xlabel("Time (s)")
    figure.legend(
        [Patch(color=_SHADE), threshold],
        ["Aligning: no data", "Data threshold"],
        loc="outside lower center",
        ncols=2,
        frameon=False,
    )
    return figure


def _label(results: Results, name: str) -> str:
    note = " (sees the truth)" if results.runs[name][0].sees_truth else ""
    return name.replace("$", r"\$") + note


def _say(axes: Axes, text: str) -> None:
    axes.text(0.5, 0.5, text, transform=axes.transAxes, ha="center", va="center")
