"""What the commands print: their tables, and a scenario's description."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.table import Table
from rich.text import Text

from netsim.records.results import Results
from netsim.records.study import StudyResults
from netsim.reports import columns
from netsim.reports.metric_tables import (
    MetricTable,
    notes_on,
    result_text,
    seed_span,
    tables_of,
    verdict_lines,
)

_MOST_POINTS, _MOST_TYPES = 12, 8
_MAIN_TABLES = ["prediction", "results", "beams"]
_COUNTS = {"users": "Users", "samples": "Samples", "cut_off": "Cut off"}


def plain_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for index, heading in enumerate(headings):
        table.add_column(heading, justify="right" if index else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))
    return table


def summary_table(results: Results) -> RenderableType:
    """One controller's every metric, or several controllers' main ones side by side."""
    summary, study = results.summary, StudyResults.of(results)
    span = seed_span(results.seeds)
    parts: list[RenderableType] = [
        Text(f"{results.scenario.name}, {summary['simulated_s']:g} s, {span}", "bold")
    ]
    tables = [_every_metric(results)] if len(results.runs) == 1 else tables_of(study)
    for it in tables:
        if it.paired:
            parts.append(Text(it.title, "bold"))
        parts.append(_SideBySide(it.columns, it.rows, "Controller" if it.name else "Metric"))
    parts += _verdicts(results)
    return Group(*parts, *(Text(it, "dim") for it in notes_on(study, tables)))


def study_table(study: StudyResults) -> RenderableType:
    """The main metrics of each controller at each point."""
    parts: list[RenderableType] = []
    shown = []
    for keys, results in study.compared[:_MOST_POINTS]:
        where = study.place_of(keys, study.swept or ["scenario"])
        parts.append(Text(f"{where}; {seed_span(results.seeds)}", "bold"))
        for it in tables_of(replace(StudyResults.of(results), shown=study.shown)):
            if it.name in (["chosen"] if study.shown else _MAIN_TABLES) and not it.paired:
                parts.append(_SideBySide(it.columns, it.rows))
                shown.append(it)
        parts += _verdicts(results)
    if (more := len(study.compared) - _MOST_POINTS) > 0:
        parts.append(Text(f"and {more:,} more points"))
    return Group(*parts, *(Text(it, "dim") for it in notes_on(study, shown)))


def replay_table(summary: dict[str, Any]) -> RenderableType:
    title = "{samples:,} samples of {beams} beams in {drives} drives; up to {probes} probes".format(
        **summary["scenario"]
    )
    rows = [
        [name + "*" * (name in summary["sees_truth"])]
        + [columns.estimate_text(metrics[key], column) for key, column in columns.MEASURED.items()]
        for name, metrics in summary["controllers"].items()
    ]
    return Group(Text(title, "bold"), _SideBySide(columns.MEASURED, rows))


def dataset_table(summary: dict[str, Any]) -> RenderableType:
    keys, sizes = summary["scenario"]["prediction"], (len(summary[it]) for it in ("set_b", "set_a"))
    title = "{}: {} of {} beams, ".format(summary["scenario"]["name"], *sizes)
    title += f"a history of {keys['history']}, up to {keys['horizon_ms']} ms ahead"
    rows = [
        [name, f"{it['seeds'][0]} to {it['seeds'][-1]}", *(f"{it[key]:,}" for key in _COUNTS)]
        for name, it in summary["splits"].items()
    ]
    return Group(Text(title, "bold"), plain_table(["Split", "Seeds", *_COUNTS.values()], rows))


def scenario_description(summary: Mapping[str, Any]) -> Text:
    extent_m, has_cells = summary["extent_m"], summary["cells"] > 0
    links, left_out = (
        ("Users: {formed:,} come", "not served")
        if has_cells
        else ("Pairs: {formed:,} form", "not paired")
    )
    lines = [
        f"{summary['name']}: {summary['simulated_s']:g} s",
        f"Traffic: {summary['traffic']}; {summary['time']}",
        f"Coordinates: {summary['coordinates']}"
        + (
            "; x {:,.0f} to {:,.0f}, y {:,.0f} to {:,.0f}".format(*np.ravel(extent_m, "F"))
            if extent_m
            else ""
        ),
        f"Vehicles: {summary['vehicles']:,}",
    ]
    for it in summary["types"][:_MOST_TYPES]:
        size = " x ".join(f"{size_m:g}" for size_m in it["size_m"])
        lines.append(
            f"  {it['count']:,} {it['kind']}, {size} m" + f", {left_out}" * (not it["paired"])
        )
    if (more := len(summary["types"]) - _MOST_TYPES) > 0:
        lines.append(f"  and {more:,} other sizes")
    lines += [
        f"Buildings: {summary['buildings']:,}; cells: {summary['cells']:,}",
        *(
            "On {node}: panels {panels}; beams {codewords:,}, "
            "of which {data_codewords:,} carry data".format(**it)
            for it in summary["antennas"][:_MOST_TYPES]
        ),
        (links + " in {within_s:g} s, {at_once:.1f} at once").format(**summary["pairs"]),
        f"Controllers: {', '.join(summary['controllers'])}",
        *(f"Warning: {it}" for it in summary["warnings"]),
    ]
    return Text("\n".join(lines))


def _verdicts(results: Results) -> list[Text]:
    if not results.summary["requirement"]:
        return []
    title, *lines = verdict_lines(results)
    return [Text(title, "bold"), *map(Text, lines)]


@dataclass
class _SideBySide:
    """Columns that do not fit the terminal go on in another table."""

    columns: columns.Columns
    rows: list[list[str]]
    first: str = "Controller"

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Table]:
        def width(heading: str, place: int) -> int:
            return 1 + max(map(cell_len, [*heading.split("\n"), *(it[place] for it in self.rows)]))

        room = options.max_width - 1 - min(width(self.first, 0), options.max_width // 2)
        groups: list[dict[int, str]] = [{}]
        for place, column in enumerate(self.columns.values(), 1):
            wider = groups[-1] | {place: column.stacked}
            if groups[-1] and sum(map(width, wider.values(), wider)) > room:
                groups.append({})
            groups[-1][place] = column.stacked
        for group in groups:
            table = Table(box=box.SIMPLE_HEAD, padding=0)
            table.add_column(self.first, overflow="fold")
            for heading in group.values():
                table.add_column(Text(heading), justify="right", no_wrap=True)
            for row in self.rows:
                table.add_row(*(Text(row[it]) for it in (0, *group)))
            yield table


def _every_metric(results: Results) -> MetricTable:
    """Turned on its side, in the units of the metrics' names."""
    ((name, runs),) = results.runs.items()
    first = [*columns.PREDICTION] * runs[0].predicts_beams
    rows = [
        [it, result_text(results, name, it, columns.plain_column(it))]
        for it in dict.fromkeys([*first, *columns.HEADLINE, *runs[0].metrics])
        if it in runs[0].metrics
    ]
    heading = columns.Column(name + "*" * runs[0].sees_truth, "", 1, 0)
    return MetricTable("", "", [], {"spectral_efficiency_bps_hz": heading}, rows)
