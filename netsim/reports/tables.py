"""The summary, for a terminal."""

from typing import Any

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from netsim.records.results import Results

_Columns = dict[str, tuple[str, int, int]]  # by metric: heading, scale, decimals
_HEADLINE = {
    "alignment_latency_p50_ms": ("Alignment\nmedian\nms", 1, 1),
    "alignment_latency_p95_ms": ("Alignment\n95th pct\nms", 1, 1),
    "spectral_efficiency_bps_hz": ("Spectral\nefficiency\nbit/s/Hz", 1, 2),
    "tracking_accuracy": ("Tracking\naccuracy\n%", 100, 1),
    "packet_reception_ratio": ("Packets\nin time\n%", 100, 1),
    "overhead_fraction": ("Overhead\n%", 100, 2),
}
_MEASURED = {
    "top1_accuracy": ("Best beam\n%", 100, 1),
    "beam_loss_db": ("Loss\ndB", 1, 3),
    "probes_per_sample": ("Probes\na sample", 1, 1),
}
_CELLS = {
    "handovers": ("Handovers", 1, 0),
    "handover_latency_p50_ms": ("Handover\nmedian\nms", 1, 1),
    "beam_failures": ("Beam\nfailures", 1, 0),
    "recovery_latency_p50_ms": ("Recovery\nmedian\nms", 1, 1),
    "radio_link_failures": ("Radio link\nfailures", 1, 1),
}


def summary_table(results: Results) -> RenderableType:
    """One controller's every metric, or several controllers' main ones side by side."""
    summary = results.summary
    seeds, controllers, baseline = summary["seeds"], summary["controllers"], summary["baseline"]
    span = f"seed {seeds[0]}"
    if len(seeds) > 1:
        span = f"seeds {seeds[0]} to {seeds[-1]}; mean ± 95% interval"
    parts: list[RenderableType] = [
        Text(f"{results.scenario.name}, {summary['simulated_s']:g} s, {span}", "bold")
    ]
    if len(controllers) == 1:
        parts.append(_every_metric(summary))
    else:
        own = {name: (name, 1, 4) for name in results.own_metrics}
        for columns in filter(None, (_HEADLINE, own)):
            parts.append(_side_by_side(summary, list(controllers), columns, paired=False))
            if baseline:
                others = [name for name in controllers if name != baseline]
                parts.append(Text(f"Paired difference from {baseline}", "bold"))
                parts.append(_side_by_side(summary, others, columns, paired=True))
        if results.scenario.links.kind == "v2i":
            parts.append(_side_by_side(summary, list(controllers), _CELLS, paired=False))
    if summary["requirement"]:
        parts += _verdicts(summary["requirement"])
    if summary["sees_truth"]:
        parts.append(Text("* Sees the truth. It bounds the wanted signal, not the SINR.", "dim"))
    return Group(*parts)


def replay_table(summary: dict[str, Any]) -> RenderableType:
    about, names = summary["scenario"], list(summary["controllers"])
    title = "{samples:,} samples of {beams} beams in {drives} drives; up to {probes} probes".format(
        **about
    )
    return Group(Text(title, "bold"), _side_by_side(summary, names, _MEASURED, paired=False))


def _verdicts(needed: dict[str, Any]) -> list[Text]:
    within = f", out to {needed['range_m']} m" if needed["range_m"] else ""
    goal = f"{100 * needed['reliability']:g}% within {needed['latency_ms']} ms{within}"
    lines = [Text(f"TS 22.186 {needed['name']}: {goal}", "bold")]
    for name, it in needed["controllers"].items():
        outcome = {True: "met", False: "not met", None: f"not shown, as {it['reason']}"}[it["met"]]
        share = "" if it["reliability"] is None else f"{100 * it['reliability']:.4f}%, "
        lines.append(Text(f" {name}: {share}{outcome}"))
    return lines


def _label(summary: dict[str, Any], name: str) -> Text:
    return Text(name + "*" * (name in summary["sees_truth"]))


def _side_by_side(
    summary: dict[str, Any], names: list[str], columns: _Columns, *, paired: bool
) -> Table:
    table = Table(box=box.SIMPLE_HEAD, padding=0)
    table.add_column("Controller", overflow="fold")
    for heading, _, _ in columns.values():
        table.add_column(Text(heading), justify="right", overflow="fold")
    for name in names:
        metrics = summary["controllers"][name]
        cells = [
            _cell(metrics[key]["diff"] if paired else metrics[key], scale, decimals, signed=paired)
            for key, (_, scale, decimals) in columns.items()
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
        table.add_row(Text(metric), _cell(value, 1, 1 if coarse else 4))
    return table


def _cell(value: dict[str, Any], scale: float, decimals: int, *, signed: bool = False) -> str:
    if value["mean"] is None:
        return "n/a"
    text = f"{value['mean'] * scale:{'+' if signed else ''}.{decimals}f}"
    if value["ci95"] is None:
        return text
    return f"{text}±{(value['ci95'][1] - value['mean']) * scale:.{decimals}f}"
