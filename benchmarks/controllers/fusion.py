"""The tables of docs/fusion.md, over seeds 1 to 10, which no tuning used.

Usage: python -m benchmarks.controllers.fusion [JOBS]
"""

import logging
import math
import sys

import netsim
from benchmarks.controllers.printing import row
from netsim.records.benchmark import SCORE
from netsim.records.statistics import paired_difference
from netsim.reports.benchmark import with_interval

RIVALS = ["ekf", "climber"]
TWO_PANELS = {"radio": {"panels": "default", "columns": 8, "rows": 2, "bumper_share": 0}}
ELSEWHERE = [
    (
        "bench-highway",
        "At 30 to 50 km/h",
        {"mobility.speed_mps": [8, 14], "mobility.vehicles_per_hour": 5000},
    ),
    ("bench-highway", "Two panels of 2 x 8, at 4 dBm", TWO_PANELS | {"radio.tx_power_dbm": 4}),
    ("bench-highway", "A grid of 4 x 2 beams", {"radio.beams": {"azimuths": 4, "elevations": 2}}),
    ("bench-highway", "No positions", {"sensing.source": "none"}),
    ("bench-highway", "Measurement errors of 1 dB", {"protocol.measurement_error_db": 1}),
    ("bench-junction", "The blocks of `downtown`", {"mobility.road": "downtown"}),
    ("bench-express", "Measurement errors of 1 dB", {"protocol.measurement_error_db": 1}),
]
WITHOUT = {
    "Positions": {"positions": False},
    "Tracking probes": {"probe_cost_db": math.inf, "look_period_ms": math.inf},
    "Widening": {"widens": False},
    "Other paths": {"other_paths": False},
}
ABLATED = ("bench-highway", "bench-junction")


def scores(scenario: str, names: list[str], keys: dict, jobs: int) -> dict[str, list[float]]:
    results = netsim.compare(scenario, names, overrides=keys, seeds=10, jobs=jobs)
    return {name: [it.metrics[SCORE] for it in runs] for name, runs in results.runs.items()}


def lead(own: list[float], other: list[float]) -> str:
    return with_interval(paired_difference(own, other))


def main(jobs: int = 1) -> None:
    logging.getLogger("netsim").setLevel("ERROR")
    for scenario, label, keys in ELSEWHERE:
        found = scores(scenario, [*RIVALS, "fusion", "oracle"], keys, jobs)
        best = max(RIVALS, key=lambda it: sum(found[it]))
        leads = (lead(found[it], found[best]) for it in ("oracle", "fusion"))
        row(f"`{scenario}`", label, f"`{best}`", *leads)
    tables = {"controllers": {part: {"use": "fusion", **it} for part, it in WITHOUT.items()}}
    ablated = [scores(it, ["fusion", *WITHOUT], tables, jobs) for it in ABLATED]
    for part in WITHOUT:
        row(part, *(lead(it["fusion"], it[part]) for it in ablated))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
