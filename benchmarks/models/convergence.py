"""How far results move when time is resolved more finely, on `highway` over ten seeds.

python -m benchmarks.models.convergence

The trace is SUMO's at 50 ms, and its subsample has every other row. Slots, frames and the world's
100 ms step are fixed, so they are halved by slow motion: vehicles move at half speed, and every
other time in the scenario is doubled.
"""

import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np
import polars as pl

import netsim
from netsim.mobility import sumo, sumo_vehicles
from netsim.mobility.roads import SUMO_OPTIONS, road_net, road_routes
from netsim.records.statistics import paired_difference

CONTROLLERS = ["exhaustive", "ekf", "oracle"]
METRICS = ("spectral_efficiency_bps_hz", "tracking_accuracy")
TIMES = {
    "links": ["mean_life_s"],
    "channel": ["nlos_life_s"],
    "protocol": ["ssb_period_ms", "report_ms", "switch_ms", "failure_period_ms"],
    "sensing": ["error_correlation_s", "beacon_period_ms", "beacon_delay_ms"],
}


def fine_trace(scenario, folder):
    (folder / "road.rou.xml").write_bytes(road_routes(scenario.mobility, 1, 110))
    options = {"net-file": str(road_net(scenario.mobility)), "route-files": "road.rou.xml"}
    options |= SUMO_OPTIONS | {"step-length": "0.05"}
    with patch.object(sumo_vehicles, "SAMPLE_S", 0.05):
        motion = sumo.record(options, 1, 90, 20, folder, "highway")
    counts, (time_s, x_m, y_m, heading_rad) = np.diff(motion.offsets), motion.samples.T
    sizes = zip(("length_m", "width_m", "height_m"), motion.size_m.repeat(counts, 0).T, strict=True)
    columns = {"time_s": time_s, "id": motion.names.repeat(counts), "x_m": x_m, "y_m": y_m}
    return pl.DataFrame(columns | {"heading_deg": np.degrees(heading_rad)} | dict(sizes))


def slow_motion(scenario):
    keys = {"duration_s": 2 * scenario.duration_s, "controllers.ekf.patience_frames": 6}
    keys |= {f"controllers.{name}.track_period_ms": 40 for name in ("exhaustive", "ekf")}
    for table, names in TIMES.items():
        keys |= {f"{table}.{it}": 2 * getattr(getattr(scenario, table), it) for it in names}
    return keys


def main(folder):
    scenario = netsim.load_scenario("highway")
    fine = fine_trace(scenario, folder)
    coarse = fine.filter((pl.col("time_s") * 20).round() % 2 == 0)
    cases = {
        "50 ms": (fine, {}),
        "100 ms subsample": (coarse, {}),
        "Every period halved": (fine.with_columns(pl.col("time_s") * 2), slow_motion(scenario)),
    }
    first = None
    for name, (trace, overrides) in cases.items():
        trace.write_csv(folder / "trace.csv")
        overrides["mobility.trace"] = folder / "trace.csv"
        results = netsim.compare(scenario, CONTROLLERS, overrides=overrides, seeds=10)
        found = results.summary["controllers"]
        first = first or found
        for controller in CONTROLLERS:
            cells = []
            for metric in METRICS:
                now, base = found[controller][metric], first[controller][metric]
                diff = paired_difference(now["per_seed"], base["per_seed"])
                moved, half = (
                    100 * it / base["mean"] for it in (diff["mean"], diff["ci95"][1] - diff["mean"])
                )
                cells.append(f"{metric} {now['mean']:.3f} ({moved:+.2f} ± {half:.2f}%)")
            print(f"{name:<20} {controller:<11}", *cells, flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
