"""Metrics against a swept key."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, get_args

import numpy as np
import polars as pl

from netsim.core.errors import InputError, suggest
from netsim.records.results import Run
from netsim.records.statistics import estimate
from netsim.records.study import OtherKeys, Point, StudyResults, as_word
from netsim.reports.charts import Axis, Chart, Series, Style, Subplot, controller_label
from netsim.reports.columns import Column, column_of

# Unless a study chooses, its figures show the first four of these that it has.
_USUAL = (
    "end_to_end_reception_ratio",
    "packet_reception_ratio",
    "throughput_mbps",
    "acquisition_latency_p50_ms",
    "alignment_latency_p50_ms",
    "spectral_efficiency_bps_hz",
    "tracking_accuracy",
    "overhead_fraction",
)
_UNITS = {it.lower(): it for it in ("s", "ms", "m", "dB", "dBm", "GHz", "MHz", "bytes")}
_UNITS |= {"mps": "m/s", "deg": "degrees"}
_ACRONYMS = {it.lower(): it for it in ("gNB", "SSB", "NLOS", "MCS", "HARQ")}
_MOST_GROUPS = 12  # of the other keys' values; more are averaged


def against(
    study: StudyResults,
    key: str,
    metrics: Sequence[str] | None = None,
    other_keys: OtherKeys | None = None,
) -> Chart:
    metrics, other_keys = metrics or _shown_metrics(study), other_keys or study.other_keys
    numeric = [*study.table.select(pl.selectors.numeric()).columns, *study.shown]
    for name, known in ((key, study.points[0].keys), *((it, numeric) for it in metrics)):
        if name not in known:
            raise InputError(f"the study has no '{name}'. {suggest(name, known)}")
    if other_keys not in get_args(OtherKeys):
        raise InputError(f"other_keys must be one of {get_args(OtherKeys)}, not {other_keys!r}")

    others = [it for it in study.swept if key not in (it, *study.axes.get(it, ()))]
    groups: dict[str, list[Point]] = {}
    for point in study.points:
        groups.setdefault(study.place_of(point.keys, others), []).append(point)
    footnote = "Bars are 95% intervals over seeds."
    if len({run.seed for it in study.points for run in it.runs}) == 1:
        footnote = "One seed, so there are no intervals."
    if others and (other_keys == "mean" or len(groups) > _MOST_GROUPS):
        groups = {"": study.points}
        footnote += f" Each seed is first averaged over {', '.join(others)}."

    runs = [run for point in study.points for run in point.runs]
    truth = {run.controller for run in runs if isinstance(run, Run) and run.sees_truth}
    names = list(dict.fromkeys(run.controller for run in runs))
    lines = other_keys == "lines" and len(groups) > 1
    styles = {
        (name, group): Style(place if len(names) == lines else index, place if lines else index)
        for index, name in enumerate(names)
        for place, group in enumerate(groups)
    }
    values = list({as_word(it.keys[key]): it.keys[key] for it in study.points}.values())
    x, places = axis_for(key if key in study.axes else key_heading(key), values)
    panels = []
    for metric in metrics:
        column, own = column_of(metric), []
        for together in [list(groups)] if lines else [[it] for it in groups]:
            series = [
                estimates_series(places, found, column, styles[name, group])
                for group in together
                for by_value in [_by_value(groups[group], key, values)]
                for name in names
                for found in [[_estimate(it, name, metric) for it in by_value]]
            ]
            note = "Unknown or undefined" * all(np.isnan(it.y).all() for it in series)
            own.append(Subplot(x, Axis(column.heading), series, together[0] * (not lines), note))
        panels += _on_one_scale(own, column)

    legend = {
        controller_label(name, name in truth) + f", {group}" * lines: style
        for (name, group), style in styles.items()
    }
    across = 1 if lines else len(groups)
    columns = min(len(panels), 2) if across == 1 else min(across, 3 if across % 3 == 0 else 4)
    name = "against-" + re.sub(r"[^\w.-]", "_", key)[:60]
    caption = "A point is left out where its value is unknown or undefined."
    return Chart(name, f"Against {key}", caption, panels, [*legend.items()], columns, 2.8, footnote)


def key_heading(key: str) -> str:
    """A scenario key in words, as in "Radio: carrier (GHz)"."""
    *tables, name = key.split(".")
    stem, _, suffix = name.rpartition("_")
    words = f"{stem} ({_UNITS[suffix]})" if stem and suffix in _UNITS else name
    words = " ".join(_ACRONYMS.get(it, it) for it in words.split("_"))
    if tables[:1] == ["controllers"]:  # and its label, which is the user's own text
        return f"{'.'.join(tables[1:])}: {words}"
    heading = ": ".join([*(_ACRONYMS.get(it, it) for it in tables), words])
    return heading if heading.startswith("gNB") else heading[0].upper() + heading[1:]


def _shown_metrics(study: StudyResults) -> list[str]:
    defined = [it for it in _USUAL if study.table[it].is_not_null().any()]
    return study.shown or defined[:4] or [_USUAL[1]]


def _by_value(points: list[Point], key: str, values: list[Any]) -> list[list[Point]]:
    found: dict[str, list[Point]] = {as_word(it): [] for it in values}
    for point in points:
        found[as_word(point.keys[key])].append(point)
    return list(found.values())


def _estimate(points: list[Point], name: str, metric: str) -> dict[str, Any] | None:
    """Of each seed's mean over the points. A seed that lacks one of them is left out."""
    seeds: dict[int, list[float]] = {}
    for run in (it for point in points for it in point.runs if it.controller == name):
        if isinstance(run, Run) and run.leaves_unknown(metric):
            return None
        if isinstance(run, Run) and (value := (vars(run) | run.metrics).get(metric)) is not None:
            seeds.setdefault(run.seed, []).append(value)
    return estimate([float(np.mean(it)) for it in seeds.values() if len(it) == len(points)])


def _on_one_scale(panels: list[Subplot], column: Column) -> list[Subplot]:
    """One metric's panels get the same limits. No interval takes them past what it can be."""
    series = [it for panel in panels for it in panel.series]
    means = np.concatenate([it.y for it in series])
    errors = np.nan_to_num(np.concatenate([np.asarray(it.errors) for it in series]))
    if np.isnan(means).all():
        return panels
    low, high = np.nanmin(means - errors), np.nanmax(means + errors)
    low = max(low, 0) if np.nanmin(means) >= 0 else low
    high = min(high, 100) if column.unit == "%" else high
    margin = 0.05 * (high - low or abs(high) or 1)
    return [replace(it, y=Axis(it.y.label, low - margin, high + margin)) for it in panels]


def axis_for(label: str, values: Sequence[Any]) -> tuple[Axis, list[float]]:
    """Numbers stand at their values, and ranges at their middles. Others stand evenly spaced."""
    middles = [_middle(it) for it in values]
    numbers = bool(np.isfinite(middles).all()) and len(set(middles)) == len(middles)
    places = middles if numbers else [float(it) for it in range(len(values))]
    words = [
        "{:g}\N{EN DASH}{:g}".format(*it) if numbers and isinstance(it, list) else as_word(it)
        for it in values
    ]
    ticks = sorted(zip(places, words, strict=True)) if len(values) <= 8 or not numbers else []
    low, high = min(places), max(places)
    if numbers and low > 0 and high > 15 * low:
        return Axis(label, low / 1.2, high * 1.2, True, ticks), places
    margin = 0.08 * (high - low) or 1
    return Axis(label, low - margin, high + margin, False, ticks), places


def _middle(value: Any) -> float:
    ends = value if isinstance(value, list) and len(value) == 2 else [value]
    return float(np.mean(ends)) if all(type(it) in (int, float) for it in ends) else np.nan


def estimates_series(
    places: Sequence[float],
    estimates: Sequence[Mapping[str, Any] | None],
    column: Column,
    style: Style,
) -> Series:
    means = np.array([it["mean"] if it else None for it in estimates], float)
    tops = np.array([it["ci95"][1] if it and it["ci95"] else None for it in estimates], float)
    order = np.argsort(places)
    y, errors = column.scale * means[order], column.scale * (tops - means)[order]
    return Series("points", style, np.array(places)[order], y, errors)
