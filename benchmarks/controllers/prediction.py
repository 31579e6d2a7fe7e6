"""The figures of docs/prediction.md, on seeds that no training and no tuning used.

python -m benchmarks.controllers.prediction [spatial|temporal] [PLACE ...]
"""

import logging
import sys

import numpy as np

import netsim
from benchmarks.controllers.printing import row
from netsim.antenna.beam_sets import BeamSets
from netsim.controllers.registry import find_recipe
from netsim.records.statistics import estimate, paired_difference
from netsim.reports.columns import Column, column_of, estimate_text

FIRST_SEED, SEEDS = 101, 10
# In place of `bench-street`'s one cell with four panels, so that `bench-urban`'s models fit.
URBAN_BEAMS = {
    "gnb": {"sectors_deg": [0, 90, 180, 270], "panels": "default", "columns": 8},
    "gnb.beams": {"azimuths": 16, "elevations": 4},
}
PLACES = {
    "urban": ("bench-urban", {}),
    "fast": ("bench-urban", {"mobility.speed_mps": [25, 33]}),
    "express": ("bench-express", {"links.max_pairs": 12}),
    "street-untrained": ("bench-street", URBAN_BEAMS),
    "street": ("bench-street", {}),
}
PACKETS = "packet_reception_ratio"
METRICS = ("top1_accuracy", "top_k_accuracy", "rsrp_difference_db", "reference_signal_saving")
# On `bench-urban` alone: what a sceptic would try.
VARIANTS = [
    ("predictor", {"prediction.top_k": 1}),
    ("full-sweep", {"prediction.period_ms": 80}),
    ("exhaustive", {}),
]


def show(label, runs, baseline):
    def values(metric, runs=runs):
        return [it.metrics[metric] for it in runs]

    gain = paired_difference(values(PACKETS), values(PACKETS, baseline))
    row(
        label,
        *(
            estimate_text(estimate(values(it)), column_of(it))
            for it in (*METRICS, "beam_loss_db", PACKETS)
        ),
        estimate_text(gain, Column("", "", 100, 2), signed=True),
    )


def spatial(place):
    scenario = netsim.load_scenario(PLACES[place][0], PLACES[place][1] | {"seed": FIRST_SEED})
    runs = netsim.compare(scenario, "full-sweep,best-of-b,predictor", seeds=SEEDS).runs
    for name, own in runs.items():
        show(f"{place} | {name}", own, runs["full-sweep"])
    for name, keys in VARIANTS * (place == "urban"):
        own = netsim.run(scenario, name, overrides=keys, seeds=SEEDS).runs[name]
        show(f"{place} | {name} {keys}", own, runs["full-sweep"])


def at_the_horizon(scenario, name, seed):
    """A run's metrics, and (sample, 3) shortfalls in dB, in the period at the horizon.

    They are of the beam in use, of the one chosen just after the measurement, and of the one that
    was truly best then. Each is judged a frame into its period, once it has been indicated.
    """
    world = netsim.World(scenario, netsim.load_trajectories(scenario, seed), seed)
    driver = netsim.Driver(world, find_recipe(name, scenario).make())
    simulator, set_a = driver.simulator, BeamSets.of(scenario).a
    begun, first, short_db = {}, {}, []

    def note(values):
        seen, ahead_ms = simulator.observe(), values["ahead_ms"]
        for place in np.flatnonzero(np.isin(ahead_ms, (0, scenario.prediction.horizon_ms))):
            begun[seen.link[place], seen.cell[place]] = ahead_ms[place]

    def judge(seen):
        if not seen.at_frame_start:
            return
        for place in np.flatnonzero((seen.role == netsim.LEAD) & (seen.beam >= 0)):
            if (key := (seen.link[place], seen.cell[place])) in begun:
                true_dbm = simulator.truth(np.arange(len(seen)) == place, as_used=True).rsrp_dbm[0]
                best = set_a[true_dbm[set_a].argmax()]
                if begun[key] == 0:
                    first[key] = (seen.beam[place], best)
                elif key in first and np.isfinite(true_dbm[best]):
                    beams = [seen.beam[place], *first.pop(key)]
                    short_db.append(np.clip(true_dbm[best] - true_dbm[beams], 0, 100))
        begun.clear()

    driver.controller.logger = note
    driver.watchers.append(judge)
    return driver.run().metrics(), np.array(short_db)


def temporal(place):
    keys = netsim.load_scenario("urban-temporal").prediction.model_dump()
    scenario = netsim.load_scenario(PLACES[place][0], PLACES[place][1] | {"prediction": keys})
    found = {}
    for name in ("hold", "predictor"):
        seeds = range(FIRST_SEED, FIRST_SEED + SEEDS)
        metrics, short_db = zip(*(at_the_horizon(scenario, name, it) for it in seeds), strict=True)
        labels = {0: name} if name == "hold" else {0: name, 1: "its first beam", 2: "true beam"}
        for column, label in labels.items():
            found[label] = {
                "top1_accuracy": [np.mean(it[:, column] == 0) for it in short_db],
                "rsrp_difference_db": [np.mean(it[:, column]) for it in short_db],
            } | {it: [run[it] for run in metrics] for it in (METRICS[-1], PACKETS) if not column}
    for label, own in found.items():
        cells = [
            f"{estimate_text(estimate(values), column_of(it))} "
            f"({estimate_text(lead, column_of(it), signed=True)})"
            for it, values in own.items()
            for lead in [paired_difference(values, found["hold"][it])]
        ]
        row(place, label, *cells)


if __name__ == "__main__":
    logging.getLogger("netsim").setLevel(logging.ERROR)
    cases = {"spatial": (spatial, list(PLACES)), "temporal": (temporal, list(PLACES)[:-1])}
    for case in sys.argv[1:2] or cases:
        for place in sys.argv[2:] or cases[case][1]:
            cases[case][0](place)
