"""The tables of docs/results.md, over seeds 1 to 10, which no tuning has used.

python -m benchmarks.controllers.results [SCENARIO...]
"""

import logging
import sys

import netsim
from benchmarks.controllers.printing import interval, row

# A column's heading, and its metric's scale and decimals.
COLUMNS = {
    "packet_reception_ratio": ("Packets in time (%)", 100, 1),
    "acquisition_latency_p50_ms": ("Time to a good beam (ms)", 1, 1),
    "alignment_latency_p50_ms": ("Time to first data (ms)", 1, 1),
    "beam_loss_db": ("Beam loss (dB)", 1, 2),
    "overhead_fraction": ("Overhead (%)", 100, 2),
    "spectral_efficiency_bps_hz": ("Spectral efficiency (bit/s/Hz)", 1, 2),
    "tracking_accuracy": ("Tracking accuracy (%)", 100, 1),
}
HANDOVERS = ("handovers", "handover_latency_p50_ms", "handover_failures", "ping_pongs", "coverage")


def table(scenario):
    found = netsim.compare(scenario, seeds=10).summary["controllers"]
    print(f"\n{scenario}\n\n| Controller |", " | ".join(it[0] for it in COLUMNS.values()), "|")
    print("|---|" + "--:|" * len(COLUMNS))
    for name, metrics in found.items():
        cells = (interval(metrics[key], *form) for key, (_, *form) in COLUMNS.items())
        row(f"`{name}`", *cells)
    for name, metrics in found.items():
        if metrics["coverage"]["mean"] is not None:
            print(name, *(f"{it} {interval(metrics[it], 1, 3)}" for it in HANDOVERS), sep="; ")


if __name__ == "__main__":
    logging.getLogger("netsim").setLevel("ERROR")
    for scenario in sys.argv[1:] or ("highway", "paper-v2v", "roadside", "platoon", "city"):
        table(scenario)
