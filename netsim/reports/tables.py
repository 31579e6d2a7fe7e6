"""The summary, for a terminal."""

from collections.abc import Iterable, Sequence
from typing import Any

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from netsim.records.results import Results
from netsim.records.study import StudyResults, as_word
from netsim.reports.cells import (
    CELLS,
    HEADLINE,
    MEASURED,
    TRUTH_NOTE,
    Column,
    Columns,
    cell,
    own_columns,
    seed_span,
)

_MOST_POINTS = 12


def plain_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for index, heading in enumerate(headings):
        table.add_column(heading, justify="right" if index else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))
    return table


def summary_table(results: Results) -> RenderableType:
    """One controller's every metric, or several controllers' main ones side by side."""
    summary = results.summary
    seeds, controllers, baseline = summary["seeds"], summary["controllers"], summary["baseline"]
    span = seed_span(seeds)
    parts: list[RenderableType] = [
        Text(f"{results.scenario.name}, {summary['simulated_s']:g} s, {span}", "bold")
    ]
    if len(controllers) == 1:
        parts.append(_every_metric(summary))
    else:
        for columns in filter(None, (HEADLINE, own_columns(results))):
            parts.append(_side_by_side(summary, list(controllers), columns, paired=False))
            if baseline:
                others = [name for name in controllers if name != baseline]
                parts.append(Text(f"Paired difference from {baseline}", "bold"))
                parts.append(_side_by_side(summary, others, columns, paired=True))
        if results.scenario.links.kind == "v2i":
            parts.append(_side_by_side(summary, list(controllers), CELLS, paired=False))
    if summary["requirement"]:
        title, *lines = verdict_lines(summary["requirement"])
        parts += [Text(title, "bold"), *map(Text, lines)]
    if summary["sees_truth"]:
        parts.append(Text(TRUTH_NOTE, "dim"))
    return Group(*parts)


def study_table(study: StudyResults) -> RenderableType:
    """The main metrics of each controller at each point."""
    parts: list[RenderableType] = []
    for keys, results in study.compared[:_MOST_POINTS]:
        where = ", ".join(f"{key} = {as_word(keys[key])}" for key in study.swept or ["scenario"])
        parts.append(Text(f"{where}; {seed_span(results.seeds)}", "bold"))
        parts.append(_side_by_side(results.summary, list(results.runs), HEADLINE, paired=False))
    if (more := len(study.compared) - _MOST_POINTS) > 0:
        parts.append(Text(f"and {more:,} more points"))
    return Group(*parts)


def replay_table(summary: dict[str, Any]) -> RenderableType:
    about, names = summary["scenario"], list(summary["controllers"])
    title = "{samples:,} samples of {beams} beams in {drives} drives; up to {probes} probes".format(
        **about
    )
    return Group(Text(title, "bold"), _side_by_side(summary, names, MEASURED, paired=False))


def verdict_lines(needed: dict[str, Any]) -> list[str]:
    within = f", out to {needed['range_m']} m" if needed["range_m"] else ""
    goal = f"{100 * needed['reliability']:g}% within {needed['latency_ms']} ms{within}"
    lines = [f"TS 22.186 {needed['name']}: {goal}"]
    for name, it in needed["controllers"].items():
        outcome = {True: "met", False: "not met", None: f"not shown, as {it['reason']}"}[it["met"]]
        share = "" if it["reliability"] is None else f"{100 * it['reliability']:.4f}%, "
        lines.append(f" {name}: {share}{outcome}")
    return lines


def _label(summary: dict[str, Any], name: str) -> Text:
    return Text(name + "*" * (name in summary["sees_truth"]))


def _side_by_side(
    summary: dict[str, Any], names: list[str], columns: Columns, *, paired: bool
) -> Table:
    table = Table(box=box.SIMPLE_HEAD, padding=0)
    table.add_column("Controller", overflow="fold")
    for column in columns.values():
        table.add_column(Text(column.stacked), justify="right", overflow="fold")
    for name in names:
        metrics = summary["controllers"][name]
        cells = [
            cell(metrics[key]["diff"] if paired else metrics[key], column, signed=paired)
            for key, column in columns.items()
        ]
        table.add_row(_label(summary, name), *cells)
    return table


def _every_metric(summary: dict[str, Any]) -> Table:
    ((name, metrics),) = summary["controllers"].items()
    table = Table("Metric", box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column(_label(summary, name), justify="right")
    for metric, value in metrics.items():
        coarse = metric.endswith(("_ms", "alignments", "failures", "handovers"))
        coarse |= metric.startswith("packets_")
        table.add_row(Text(metric), cell(value, Column(metric, "", 1, 1 if coarse else 4)))
    return table
