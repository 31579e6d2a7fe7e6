"""Figures 4 to 9 of the V2V paper, and those behind its argument."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, FuncFormatter

from netsim.antenna.codebook import DATA_LEVELS
from netsim.papers.v2v.tables import METRICS, NAMES, Summary, tests
from netsim.papers.v2v.training import CARRIERS_GHZ
from netsim.papers.v2v.trials import OWN_SETTING
from netsim.reports.charts import Axis, Style
from netsim.reports.columns import HEADLINE, Column
from netsim.reports.drawing import draw_series, set_x
from netsim.reports.styles import add_legend, style
from netsim.reports.sweep_charts import axis_for, estimates_series

_TESTED = ("itd3", "ekf", "ippo", "ours")


def _curves(
    title: str, agents: Mapping[str, str], ekf: bool = False
) -> Callable[[Summary, pl.DataFrame], Figure]:
    def draw(summary: Summary, curves: pl.DataFrame) -> Figure:
        figure = Figure(figsize=(9, 3.9), layout="constrained")
        for axes, metric in zip(figure.subplots(1, 2), METRICS, strict=True):
            column = HEADLINE[metric]
            for index, agent in enumerate(agents):
                seeds = curves.filter(pl.col("agent") == agent).partition_by("seed")
                values = column.scale * np.array([it[metric] for it in seeds])
                steps, colour = seeds[0]["steps"], style(index)["color"]
                axes.plot(steps, values.mean(axis=0), **style(index))
                axes.fill_between(
                    steps, values.min(axis=0), values.max(axis=0), color=colour, alpha=0.15, lw=0
                )
                if ekf:
                    level = summary["ekf_on_the_curves_seed"][agent.split("-")[1]][metric]
                    axes.axhline(column.scale * level, color=colour, lw=0.7)
            axes.set(xlabel="Training steps", ylabel=column.heading, xlim=(0, None))
            axes.locator_params("x", nbins=4)
            axes.xaxis.set_major_formatter(EngFormatter())
            axes.grid(alpha=0.3)
        notes = "Without exploration; mean and range of three seeds" + "; thin lines, the EKF" * ekf
        figure.suptitle(f"{title}\n{notes}" + "; as recorded" * summary["quick"], size="medium")
        add_legend(figure, list(agents.values()))
        return figure

    return draw


def _against(key: str, heading: str, receiver: str) -> Callable[[Summary, pl.DataFrame], Figure]:
    def draw(summary: Summary, _: pl.DataFrame) -> Figure:
        figure = Figure(figsize=(10, 6.2), layout="constrained")
        panels = figure.subplots(2, 3, sharex=True, sharey="row")
        fixed = OWN_SETTING | {"receiver": receiver}
        del fixed[key]
        for axes, (metric, ghz) in zip(panels.flat, product(METRICS, CARRIERS_GHZ), strict=True):
            _lines(axes, tests(summary, "grid", carrier_ghz=ghz, **fixed), _TESTED, key, metric)
            axes.set(title=f"{ghz} GHz" * (metric == METRICS[0]), xlabel=heading)
            axes.label_outer()
        figure.suptitle(f"Testing, {receiver} receiver; 95% intervals over seeds", size="medium")
        add_legend(figure, [NAMES[it] for it in _TESTED])
        return figure

    return draw


def _lines(
    axes: Any, rows: list[dict[str, Any]], names: Sequence[str], key: str, metric: str
) -> None:
    for index, name in enumerate(names):
        own = [it for it in rows if it["controller"] == name]
        _plot_estimates(
            axes, [it[key] for it in own], [it[metric] for it in own], HEADLINE[metric], index
        )
    axes.set_ylabel(HEADLINE[metric].heading)


def _figure9(summary: Summary, _: pl.DataFrame) -> Figure:
    figure = Figure(figsize=(11, 3.7), layout="constrained")
    widths, simulated, computed = figure.subplots(1, 3)
    places = np.arange(len(DATA_LEVELS))
    for index, row in enumerate(tests(summary, "grid", controller="itd3", **OWN_SETTING)):
        shares = [100 * row[f"level{it}"]["mean"] for it in DATA_LEVELS]
        widths.bar(
            places + 0.27 * (index - 1),
            shares,
            0.27,
            label=f"{row['carrier_ghz']} GHz",
            color=str(0.75 - 0.3 * index),
        )
    widths.set_xticks(places, [f"{180 / 2**it:.3g}" for it in DATA_LEVELS])
    widths.set(
        title="Beams that ITD3 chooses", xlabel="Width (degrees)", ylabel="Share of slots (%)"
    )
    widths.legend(frameon=False)

    rows, names = tests(summary, "beams"), ("any-beams", "exhaustive")
    _lines(simulated, rows, names, "beams", "alignment_latency_p50_ms")
    for index, name in enumerate(names):
        own = [it for it in rows if it["controller"] == name]
        times = [{"mean": it["computing_us"], "ci95": None} for it in own]
        _plot_estimates(computed, [it["beams"] for it in own], times, Column("", "", 1, 1), index)
    simulated.set(title="Latency in simulated time")
    computed.set(
        title="Computing time: one decision,\nor scoring every pair", ylabel="For one link (µs)"
    )
    for axes in (simulated, computed):
        axes.set(xlabel="Beams at each end", yscale="log")
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    add_legend(figure, [NAMES[it] for it in names])
    return figure


def _crossover(summary: Summary, _: pl.DataFrame) -> Figure:
    figure, names = Figure(figsize=(9, 3.9), layout="constrained"), ("itd3", "ekf", "ours")
    for axes, metric in zip(figure.subplots(1, 2), METRICS, strict=True):
        _lines(axes, tests(summary, "errors"), names, "error_m", metric)
        axes.set_xlabel("Position error (m)")
    trained = (
        "Both were trained at 0.1 m"
        if summary["quick"]
        else "The paper's is trained at 0.1 m, and ours at each error"
    )
    figure.suptitle(f"Learning against the EKF\n{trained}", size="medium")
    add_legend(figure, [NAMES[it] for it in names])
    return figure


def _by_carrier(agent: str) -> dict[str, str]:
    return {f"{agent}-{it}GHz": f"{it} GHz" for it in CARRIERS_GHZ}


_BY_DENSITY = {
    "itd3-2000vph": "24 GHz, 2,000 an hour",
    "itd3-24GHz": "24 GHz, 5,100",
    "itd3-8000vph": "24 GHz, 8,000",
    "itd3-52GHz": "52 GHz, 5,100",
    "itd3-71GHz": "71 GHz, 5,100",
}
_ABLATED = {"itd3-24GHz": NAMES["itd3"]} | {
    f"itd3-{it}": NAMES[it] for it in ("eq14", "eq15", "no-gru")
}
# Each takes the summary and the table of training curves.
FIGURES = {
    "figure4": _curves("Training IPPO", _by_carrier("ippo"), ekf=True),
    "figure5": _curves("Training ITD3 with a GRU", _by_carrier("itd3"), ekf=True),
    "figure6": _curves("Training ITD3, by carrier and vehicles an hour", _BY_DENSITY),
    **{
        f"figure{number}-{receiver}": _against(key, heading, receiver)
        for number, key, heading in (
            (7, "vehicles_per_hour", "Vehicles an hour"),
            (8, "power_w", "Transmit power (W)"),
        )
        for receiver in ("analog", "digital")
    },
    "figure9": _figure9,
    "ablations": _curves("ITD3 at 24 GHz, with one part changed", _ABLATED),
    "crossover": _crossover,
}


def _plot_estimates(
    axes: Axes,
    values: Sequence[Any],
    estimates: Sequence[Mapping[str, Any] | None],
    column: Column,
    index: int,
) -> None:
    """One line of means and intervals."""
    x, places = axis_for(axes.get_xlabel(), values)
    draw_series(axes, estimates_series(places, estimates, column, Style(index, index)))
    set_x(axes, Axis(x.label, log=x.log, ticks=x.ticks), 44)
    axes.ticklabel_format(axis="y", useOffset=False)
    axes.grid(True, alpha=0.3)
