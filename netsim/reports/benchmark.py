"""The benchmark's table, for a terminal and for the manual.

python -m netsim.reports.benchmark prints the manual's.
"""

import re
from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text

from netsim.records.benchmark import ORACLE, SCORE, SEEDS, BenchResults, stored_figures
from netsim.reports.documents import markdown_table
from netsim.reports.terminal import plain_table

# Each figure's heading, scale and decimals.
_FIGURES = {
    "acquisition_latency_p50_ms": ("Good beam, ms", 1, 1),
    "beam_loss_db": ("Beam loss, dB", 1, 2),
    "throughput_p5_mbps": ("5th pct., Mb/s", 1, 1),
    "overhead_fraction": ("Overhead, %", 100, 2),
    "decide_ms_per_link_s": ("Compute, ms/s", 1, 2),
}
HEADINGS = ("Controller", "Score, %", "Gap closed, %", *(it[0] for it in _FIGURES.values()))


def _number(value: float | None, scale: float, decimals: int) -> str:
    return "-" if value is None else f"{value * scale:z.{decimals}f}"


def with_interval(estimate: dict[str, Any]) -> str:
    """In percent."""
    return f"{100 * estimate['mean']:z.1f} ± {100 * (estimate['ci95'][1] - estimate['mean']):.1f}"


def bench_rows(summary: dict[str, Any]) -> dict[str, list[list[str]]]:
    """The cells under HEADINGS, for each scenario and then for their mean."""
    blocks = {
        scenario: [
            [name, with_interval(it["figures"][SCORE]), _number(it["gap_closed"], 100, 0)]
            + [_number(it["figures"][key]["mean"], *form[1:]) for key, form in _FIGURES.items()]
            for name, it in entry["controllers"].items()
        ]
        for scenario, entry in summary["scenarios"].items()
    }
    blocks["mean"] = [
        [name, with_interval(it["score"]), _number(it["gap_closed"], 100, 0)]
        for name, it in summary["mean"].items()
    ]
    return blocks


def bench_table(summary: dict[str, Any]) -> RenderableType:
    table = plain_table([re.sub(",? ", "\n", it) for it in HEADINGS], [])  # to fit 80 columns
    for title, rows in bench_rows(summary).items():
        table.add_row(Text(title, "bold"))
        for name, *numbers in rows:
            table.add_row(Text(f"  {name}{'*' * (name not in summary['ran'])}"), *numbers)
    notes = [
        "The score is the share of packets that arrive in time, with its 95% interval.",
        "The gap runs from the best simple baseline to the oracle.",
    ]
    if summary["mean"].keys() - summary["ran"]:
        notes.append("* Stored figures, whose computing times are from another machine.")
    title = f"netsim benchmark {summary['benchmark']}, seeds 1 to {summary['seeds'][-1]}"
    return Group(Text(title, "bold"), table, *(Text(it, "dim") for it in notes))


def bench_markdown(summary: dict[str, Any]) -> str:
    """How much room each scenario leaves, and then the whole table."""
    room = [
        [
            name,
            entry["best_baseline"],
            with_interval(own[ORACLE]["figures"][SCORE]),
            _number(own[ORACLE]["figures"]["capped_share"]["mean"], 100, 0),
            with_interval(entry["gap"]),
            with_interval(own["fusion"]["lead"]),
        ]
        for name, entry in summary["scenarios"].items()
        for own in [entry["controllers"]]
    ]
    headings = ("Scenario", "Best baseline", "Oracle, %", "At the cap, %", "Gap", "Lead of fusion")
    whole = [
        [title if row is rows[0] else "", *row, *[""] * (len(HEADINGS) - len(row))]
        for title, rows in bench_rows(summary).items()
        for row in rows
    ]
    tables = (
        markdown_table([headings, *room], 2),
        markdown_table([("Scenario", *HEADINGS), *whole], 2),
    )
    return "\n".join(tables)


if __name__ == "__main__":
    print(bench_markdown(BenchResults(stored_figures(SEEDS), SEEDS, ()).summary), end="")
