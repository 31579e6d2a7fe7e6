"""The charts of one comparison, or of one point of a study."""

import numpy as np
import polars as pl

from netsim.records.packets import BIN_M
from netsim.records.results import Results
from netsim.records.sinr_counts import SinrCounts
from netsim.records.slots import ALIGNING
from netsim.records.waits import Waits
from netsim.reports.charts import Axis, Chart, Series, Style, Subplot, controller_label
from netsim.reports.columns import LATENCY_PARTS

_SHORTEST_MS = 0.8
_PART_COLOURS = (7, 0, 1, 3)


def latency(results: Results) -> Chart:
    titles = {"new": "Alignment of a new pair", "failure": "Recovery from beam failure"}
    if results.scenario.links.kind == "v2i":
        titles["handover"] = "Handover"
    longest_ms = results.alignments["latency_ms"].to_numpy().max(initial=100)
    x = Axis("Latency (ms)", _SHORTEST_MS, 1.2 * longest_ms, log=True)
    panels = []
    for cause, title in titles.items():
        events, series = results.alignments.filter(cause=cause), []
        for name, style in _styles(results):
            if len(own := events.filter(controller=name)):
                every_ms = own["latency_ms"].to_numpy()
                waits = Waits(every_ms, own["finished"].to_numpy())
                ms = np.r_[0, waits.lengths_ms, every_ms.max()].clip(_SHORTEST_MS)
                shares = np.r_[0, waits.share_over]
                series.append(Series("steps", style, ms, np.r_[shares, shares[-1]]))
        note = "" if events["finished"].any() else "None finished" if series else "None happened"
        panels.append(Subplot(x, Axis("Share finished", -0.02, 1.02), series, title, note))
    caption = (
        "The share of waits for data that are over within a time, with all seeds pooled. A wait "
        "that the link's or the run's end cut off counts only while it ran (Kaplan-Meier), so a "
        "curve stops below 1 where the longest never finished."
    )
    return Chart("latency", "Latency", caption, panels, _legend(results), len(panels))


def breakdown(results: Results) -> Chart:
    new = results.alignments.filter(cause="new")
    each = [new.filter(controller=name) for name in results.runs]
    means = [it.filter("finished").select(*LATENCY_PARTS).mean().fill_null(0) for it in each]
    edges_ms = np.cumsum([(0, *it.row(0)) for it in means], axis=1).T
    texts = [_total(it["finished"], ms) for it, ms in zip(each, edges_ms[-1], strict=True)]
    styles, rows = [Style(it, 0) for it in _PART_COLOURS], np.arange(len(each))
    series = [
        Series("bars", style, stop, rows, start=start, texts=texts * (style is styles[-1]))
        for style, start, stop in zip(styles, edges_ms, edges_ms[1:], strict=False)
    ]
    caption = "A new pair's mean time to align, of those that did, by what the time was spent on."
    panel = _bars(results, "Mean alignment latency of a new pair (ms)", series)
    legend = list(zip(LATENCY_PARTS.values(), styles, strict=True))
    height = 0.7 + 0.3 * len(rows)
    return Chart("breakdown", "Where the latency goes", caption, [panel], legend, 1, height)


def _total(finished: pl.Series, mean_ms: float) -> str:
    if not finished.any():
        return "none aligned" if len(finished) else "no pair formed"
    share = finished.to_numpy().mean()
    return f"{mean_ms:.1f}" + f" ({share:.0%} aligned)" * bool(share < 0.95)


def sinr(results: Results) -> Chart:
    series = []
    for name, style in _styles(results):
        counts = np.sum([run.sinr_counts for run in results.runs[name]], axis=0)
        if counts.any():
            used = slice(max(counts.nonzero()[0][0] - 1, 0), counts.nonzero()[0][-1] + 1)
            tops_db = SinrCounts.LOW_DB + (np.arange(len(counts)) + 1) / 2
            shares = counts.cumsum()[used] / counts.sum()
            series.append(Series("line", style, tops_db[used], shares))
    note, good_db = "" if series else "No link tracked", results.scenario.radio.threshold_db
    panels = [
        Subplot(Axis("SINR (dB)"), y, series, title, note, x_rule=good_db)
        for title, y in (
            ("SINR while tracking", Axis("Share below", 0, 1.02)),
            ("Its lower tail", Axis("Share below", 1e-4, 1.2, log=True)),
        )
    ]
    caption = "Signal over interference and noise, in both directions, with all seeds pooled."
    footnote = "Dotted: the threshold of a good slot."
    return Chart("sinr", "SINR", caption, panels, _legend(results), 2, footnote=footnote)


def reception(results: Results) -> Chart:
    series = []
    for name, style in _styles(results):
        rows = results.reception.filter(controller=name).drop("controller")
        bins = rows.group_by("distance_m").sum().sort("distance_m")
        ratio = (100 * bins["delivered"] / bins["made"]).to_numpy()
        series.append(Series("points", style, bins["distance_m"].to_numpy() + BIN_M / 2, ratio))
    x = Axis("Distance from end to end (m)" if results.scenario.relays else "Distance (m)", 0)
    note = "No packets" * results.reception.is_empty()
    panel = Subplot(x, Axis("Packets received in time (%)"), series, note=note)
    caption = f"By the distance at which a packet was made, in {BIN_M} m bins, for all seeds."
    return Chart("reception", "Packets against distance", caption, [panel], _legend(results), 1)


def computing(results: Results) -> Chart:
    series = []
    for row, (name, style) in enumerate(_styles(results)):
        it = results.summary["timing"][name]
        us = 1e6 * it["decide_s"] / it["decisions"] if it["decisions"] else 0
        texts = [f"{us:.3g}" if it["decisions"] else "no decisions"]
        series.append(Series("bars", style, np.r_[us], np.r_[row], start=np.r_[0], texts=texts))
    panel = _bars(results, "Computing time per decision, for one link end (µs)", series)
    caption = "The controller's own time, on the machine that ran it."
    return Chart("computing", "Computing time", caption, [panel], [], 1, 0.7 + 0.3 * len(series))


def link(results: Results) -> Chart:
    lines, good_db = {}, results.scenario.radio.threshold_db
    for name, runs in results.runs.items():
        if timeline := runs[0].timeline:
            time_s = (timeline.start_ms + np.arange(len(timeline.phase) + 1)) / 1000
            sinr_db = 10 * np.log10(timeline.sinr_lin.clip(0.01))
            lines[name] = time_s, np.where(timeline.phase == ALIGNING, np.nan, sinr_db)
    every_db = np.concatenate([[good_db], *(it for _, it in lines.values())])
    y = Axis("SINR (dB)", np.nanmin(every_db) - 3, np.nanmax(every_db) + 3)
    panels = []
    for name, (title, style) in zip(results.runs, _legend(results), strict=True):
        if name not in lines:
            panels.append(Subplot(Axis("Time (s)"), y, [], title, "No pair formed"))
            continue
        time_s, sinr_db = lines[name]
        edges = np.flatnonzero(np.diff(np.isnan(sinr_db), prepend=0, append=0)).reshape(-1, 2)
        series = [Series("line", Style(style.colour, 0), time_s[:-1], sinr_db)]
        x, shaded = Axis("Time (s)", time_s[0], time_s[-1]), time_s[edges].tolist()
        panels.append(Subplot(x, y, series, title, y_rule=good_db, shaded=shaded))
    caption = "The same link of the first seed under each controller: its worse direction."
    footnote = "Shaded: aligning, with no data. Dotted: the threshold of a good slot."
    return Chart("link", "One link over time", caption, panels, [], 1, 1.15, footnote)


CHARTS = (latency, breakdown, sinr, reception, computing, link)


def _bars(results: Results, label: str, series: list[Series]) -> Subplot:
    rows = [(float(row), name) for row, (name, _) in enumerate(_legend(results))]
    longest = max(it.x.max() for it in series)
    return Subplot(Axis(label, 0, 1.3 * longest or 1), Axis("", ticks=rows), series)


def _styles(results: Results) -> list[tuple[str, Style]]:
    return [(name, Style(index, index)) for index, name in enumerate(results.runs)]


def _legend(results: Results) -> list[tuple[str, Style]]:
    return [
        (controller_label(name, results.runs[name][0].sees_truth), style)
        for name, style in _styles(results)
    ]
