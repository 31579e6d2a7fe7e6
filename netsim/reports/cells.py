"""The columns and cells that the terminal, the page and the documents share."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from netsim.records.results import Results
from netsim.records.study import StudyResults, as_word
from netsim.scenario.section import dotted_keys


class Column(NamedTuple):
    name: str  # with the line breaks for a narrow table
    unit: str
    scale: int
    decimals: int

    @property
    def stacked(self) -> str:
        return f"{self.name}\n{self.unit}".strip()

    @property
    def heading(self) -> str:
        return self.name.replace("\n", " ") + (self.unit and f" ({self.unit})")


Columns = Mapping[str, Column]  # by metric
Rows = tuple[list[str], list[list[str]]]  # headings, and cells

HEADLINE = {
    "alignment_latency_p50_ms": Column("Alignment\nmedian", "ms", 1, 1),
    "alignment_latency_p95_ms": Column("Alignment\n95th pct", "ms", 1, 1),
    "spectral_efficiency_bps_hz": Column("Spectral\nefficiency", "bit/s/Hz", 1, 2),
    "tracking_accuracy": Column("Tracking\naccuracy", "%", 100, 1),
    "packet_reception_ratio": Column("Packets\nin time", "%", 100, 1),
    "overhead_fraction": Column("Overhead", "%", 100, 2),
}
MEASURED = {
    "top1_accuracy": Column("Best beam", "%", 100, 1),
    "beam_loss_db": Column("Loss", "dB", 1, 3),
    "probes_per_sample": Column("Probes\na sample", "", 1, 1),
}
CELLS = {
    "handovers": Column("Handovers", "", 1, 0),
    "handover_latency_p50_ms": Column("Handover\nmedian", "ms", 1, 1),
    "beam_failures": Column("Beam\nfailures", "", 1, 0),
    "recovery_latency_p50_ms": Column("Recovery\nmedian", "ms", 1, 1),
    "radio_link_failures": Column("Radio link\nfailures", "", 1, 1),
}
LATENCY_PARTS = {
    "waiting_ms": "Waiting and confirming",
    "sweep_ms": "Sweep",
    "report_ms": "Report",
    "switch_ms": "Switch",
}
TRUTH_NOTE = "* Sees the truth. It bounds the wanted signal, not the SINR."


def own_columns(results: Results) -> Columns:
    return {name: Column(name, "", 1, 4) for name in results.own_metrics}


def seed_span(seeds: Sequence[int]) -> str:
    if len(seeds) == 1:
        return f"seed {seeds[0]}"
    return f"seeds {seeds[0]} to {seeds[-1]}; mean ± 95% interval"


def cell(value: Mapping[str, Any] | None, column: Column, *, signed: bool = False) -> str:
    if value is None or value["mean"] is None:
        return "n/a"
    text = f"{value['mean'] * column.scale:{'+' if signed else ''}.{column.decimals}f}"
    if value["ci95"] is None:
        return text
    return f"{text}±{(value['ci95'][1] - value['mean']) * column.scale:.{column.decimals}f}"


def study_rows(study: StudyResults, columns: Columns = HEADLINE, *, paired: bool = False) -> Rows:
    """A row for each point and controller; with `paired`, its difference from the baseline."""
    rows = []
    for keys, results in study.compared:
        for name, metrics in results.summary["controllers"].items():
            if paired and name == study.baseline:
                continue
            values = [metrics.get(key) for key in columns]
            values = [it and it["diff"] for it in values] if paired else values
            rows.append(
                [as_word(keys[key]) for key in study.swept]
                + [name + "*" * results.runs[name][0].sees_truth]
                + [cell(*it, signed=paired) for it in zip(values, columns.values(), strict=True)]
            )
    return [*study.swept, "Controller", *(it.heading for it in columns.values())], rows


def parameter_rows(study: StudyResults) -> Rows:
    """Each key that bears on the runs, with all the values that it took."""
    values: dict[str, dict[str, None]] = {}
    for point in study.points:
        keys = point.scenario.resolved()
        unused = () if keys["links"]["kind"] == "v2i" else ("gnb", "access", "handover", "sites")
        for key, value in dotted_keys(keys).items():
            if key.split(".")[0] not in ("format", "compare", *unused) and value not in ([], {}):
                values.setdefault(key, {})[as_word(value)] = None
    return ["Key", "Value"], [[key, "; ".join(words)] for key, words in values.items()]
