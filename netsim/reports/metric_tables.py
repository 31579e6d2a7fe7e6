"""The tables of metrics, and their notes, that the terminal, the page and the documents share."""

from collections.abc import Sequence
from typing import NamedTuple

from netsim.records.metrics import CENSORED
from netsim.records.results import Results
from netsim.records.study import StudyResults, as_word
from netsim.reports.columns import (
    BEAMS,
    HANDOVERS,
    PREDICTION,
    RELAYS,
    SERVICE,
    UNDEFINED,
    Column,
    Columns,
    column_of,
    estimate_text,
)

TABLE_FILES = ("results", "beams", "chosen", "handovers", "relaying", "metrics", "prediction")
UNKNOWN, NO_EVENT = "unknown", "none"
_BLANKS = {
    UNKNOWN: "unknown: too few of those waits finished to tell.",
    NO_EVENT: "none: there was no such event (in a difference, for one of the two).",
    UNDEFINED: "n/a: it is not defined for that run.",
}
NONE_FINISHED = "No controller finished all of its seeds."
_TRUTH_NOTE = "* Sees the truth. It bounds the wanted signal, not the SINR."


class MetricTable(NamedTuple):
    """A row starts with the swept keys' values and the controller, and goes on with numbers."""

    name: str  # of its file
    title: str
    keys: list[str]
    columns: Columns
    rows: list[list[str]]
    baseline: str | None = None  # where its numbers are paired differences

    @property
    def paired(self) -> bool:
        return self.baseline is not None

    @property
    def labels(self) -> int:
        return len(self.keys) + 1

    @property
    def headings(self) -> list[str]:
        return [*self.keys, "Controller", *(it.heading for it in self.columns.values())]


def seed_span(seeds: Sequence[int]) -> str:
    if len(seeds) == 1:
        return f"seed {seeds[0]}"
    return f"seeds {seeds[0]} to {seeds[-1]}; mean ± 95% interval"


def result_text(
    results: Results, name: str, metric: str, column: Column, *, paired: bool = False
) -> str:
    """A controller's metric, or with `paired` its difference from the baseline's."""
    value = results.summary["controllers"][name].get(metric)
    text = estimate_text(value and value["diff"] if paired else value, column, signed=paired)
    if text != UNDEFINED or value is None or metric not in CENSORED:
        return text
    if paired and not results.baseline:
        return text
    runs = results.runs[name] + (results.runs[results.baseline or ""] if paired else [])
    return UNKNOWN if any(it.leaves_unknown(metric) for it in runs) else NO_EVENT


def tables_of(study: StudyResults) -> list[MetricTable]:
    """Each group of metrics that bears on the runs, and then their paired differences."""
    compared = [results for _, results in study.compared]
    stored = {
        name: None for it in compared for runs in it.runs.values() for name in runs[0].metrics
    }
    scenarios, own = [it.scenario for it in compared], [it.own_metrics for it in compared]
    groups = [("results", "What users get", [*SERVICE]), ("beams", "Beams", [*BEAMS])]
    if any(it.predicts_beams for it in compared):
        groups.insert(0, ("prediction", "Beam prediction", [*PREDICTION]))
    groups.insert(0, ("chosen", "The study's metrics", study.shown))
    if any(it.links.kind == "v2i" for it in scenarios):
        groups.append(("handovers", "Handovers and failures", [*HANDOVERS]))
    if any(it.relays for it in scenarios):
        groups.append(("relaying", "Along the chain", [*RELAYS]))
    groups.append(("metrics", "Your metrics", [name for names in own for name in names]))

    found = []
    for paired in (False, True):
        for name, title, metrics in groups:
            columns = {it: column_of(it) for it in metrics if it in stored}
            if columns and (rows := _rows(study, columns, paired)):
                less = f": paired difference from {study.baseline}" * paired
                baseline = study.baseline if paired else None
                found.append(MetricTable(name, title + less, study.swept, columns, rows, baseline))
    return found


def _rows(study: StudyResults, columns: Columns, paired: bool) -> list[list[str]]:
    return [
        [as_word(keys[key]) for key in study.swept]
        + [name + "*" * runs[0].sees_truth]
        + [result_text(results, name, *it, paired=paired) for it in columns.items()]
        for keys, results in study.compared
        for name, runs in results.runs.items()
        if not paired or results.baseline not in (None, name)
    ]


def runs_note(study: StudyResults) -> str:
    if not study.compared:
        return NONE_FINISHED
    spans = dict.fromkeys(f"{it.summary['simulated_s']:g}" for _, it in study.compared)
    return f"{study.name}: {' or '.join(spans)} s a run; {seed_span(study.compared[0][1].seeds)}."


def notes_on(study: StudyResults, tables: Sequence[MetricTable]) -> list[str]:
    """What a reader of these tables must know."""
    runs = [runs[0] for _, it in study.compared for runs in it.runs.values()]
    notes = [_TRUTH_NOTE] * any(it.sees_truth for it in runs)
    texts = {text for it in tables for row in it.rows for text in row[it.labels :]}
    notes += [note for word, note in _BLANKS.items() if word in texts]
    if any("spectral_efficiency_bps_hz" in it.columns for it in tables):
        caps = dict.fromkeys(f"{it.scenario.radio.max_sinr_db:g}" for it in study.points)
        capped = f", with the SINR capped at {' or '.join(caps)} dB" * (list(caps) != ["inf"])
        notes.append(f"Spectral efficiency is Shannon's bound{capped}: not a delivered rate.")
    if any(it.metrics.get("unfinished_alignments") and not it.censors for it in runs):
        notes.append("netsim 0.1 counted a wait that was cut off as if it had finished then.")
    return notes


def verdict_lines(results: Results) -> list[str]:
    needed = results.summary["requirement"]
    within = f", out to {needed['range_m']} m" if needed["range_m"] else ""
    within = ", from end to end of the chain" if results.scenario.relays else within
    goal = f"{100 * needed['reliability']:g}% within {needed['latency_ms']} ms{within}"
    lines = [f"TS 22.186 {needed['name']}: {goal}"]
    for name, it in needed["controllers"].items():
        outcome = {True: "met", False: "not met", None: f"not shown, as {it['reason']}"}[it["met"]]
        share = "" if it["reliability"] is None else f"{100 * it['reliability']:.4f}%, "
        lines.append(f" {name}: {share}{outcome}")
    return lines
