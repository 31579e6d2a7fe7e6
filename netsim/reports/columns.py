"""How each metric is headed, scaled and rounded, wherever it is shown."""

from collections.abc import Mapping
from typing import Any, NamedTuple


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
        return self.name.replace("-\n", "-").replace("\n", " ") + (self.unit and f" ({self.unit})")


Columns = Mapping[str, Column]  # by metric

SERVICE = {
    "packet_reception_ratio": Column("Packets\nin time", "%", 100, 1),
    "throughput_mbps": Column("Delivered\nthroughput", "Mbit/s", 1, 2),
    "throughput_p5_mbps": Column("Throughput\n5th pct", "Mbit/s", 1, 2),
    "acquisition_latency_p50_ms": Column("Time to a\ngood beam\nmedian", "ms", 1, 1),
    "acquired_share": Column("Reached a\ngood beam", "%", 100, 1),
}
BEAMS = {
    "alignment_latency_p50_ms": Column("Alignment\nmedian", "ms", 1, 1),
    "alignment_latency_p95_ms": Column("Alignment\n95th pct", "ms", 1, 1),
    "aligned_share": Column("Aligned", "%", 100, 1),
    "overhead_fraction": Column("Overhead", "%", 100, 2),
    "tracking_accuracy": Column("Tracking\naccuracy", "%", 100, 1),
    "spectral_efficiency_bps_hz": Column("Spectral\nefficiency\nbound", "bit/s/Hz", 1, 2),
}
HANDOVERS = {
    "coverage": Column("Coverage", "%", 100, 1),
    "handovers": Column("Handovers", "", 1, 1),
    "handover_latency_p50_ms": Column("Handover\nmedian", "ms", 1, 1),
    "handover_failures": Column("Handover\nfailures", "", 1, 1),
    "ping_pongs": Column("Ping-\npongs", "", 1, 1),
    "beam_failures": Column("Beam\nfailures", "", 1, 1),
    "recovery_latency_p50_ms": Column("Recovery\nmedian", "ms", 1, 1),
    "radio_link_failures": Column("Radio\nlink\nfailures", "", 1, 1),
}
RELAYS = {
    "end_to_end_reception_ratio": Column("End to end\nin time", "%", 100, 2),
    "end_to_end_latency_p99_ms": Column("End to end\n99th pct", "ms", 1, 1),
}
PREDICTION = {
    "top1_accuracy": Column("Top-1\naccuracy", "%", 100, 1),
    "top_k_accuracy": Column("Top-K\naccuracy", "%", 100, 1),
    "rsrp_difference_db": Column("RSRP\ndifference", "dB", 1, 2),
    "reference_signal_saving": Column("Reference\nsignals\nsaved", "%", 100, 1),
    "beam_loss_db": Column("Loss at\nboth ends", "dB", 1, 2),
}
HEADLINE = SERVICE | BEAMS
MEASURED = {
    "top1_accuracy": Column("Best beam", "%", 100, 1),
    "beam_loss_db": Column("Loss", "dB", 1, 3),
    "probes_per_sample": Column("Probes\na sample", "", 1, 1),
}
LATENCY_PARTS = {
    "waiting_ms": "Waiting and confirming",
    "sweep_ms": "Sweep",
    "report_ms": "Report",
    "switch_ms": "Switch",
}
UNDEFINED = "n/a"


def plain_column(metric: str) -> Column:
    """In the unit of the metric's name."""
    counts = ("alignments", "acquisitions", "failures", "handovers", "outages", "ping_pongs")
    coarse = metric.endswith(("_ms", *counts)) or metric.startswith("packets_")
    return Column(metric, "", 1, 1 if coarse else 4)


def column_of(metric: str) -> Column:
    return (HEADLINE | HANDOVERS | RELAYS | PREDICTION).get(metric) or plain_column(metric)


def estimate_text(value: Mapping[str, Any] | None, column: Column, *, signed: bool = False) -> str:
    if value is None or value["mean"] is None:
        return UNDEFINED
    text = f"{value['mean'] * column.scale:{'+' if signed else ''}z.{column.decimals}f}"
    if value["ci95"] is None:
        return text
    return f"{text}±{(value['ci95'][1] - value['mean']) * column.scale:.{column.decimals}f}"
