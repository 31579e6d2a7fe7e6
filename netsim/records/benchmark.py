"""The benchmark's figures: those of each seed, and the summary that is made from them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from netsim.core.folders import bundled_folder
from netsim.records.results import SUMMARY_FORMAT, Run, versions
from netsim.records.sinr_counts import SinrCounts
from netsim.records.statistics import estimate, over_seeds
from netsim.scenario.settings import Scenario

# Raise it with any change to these names, to the scenarios, or to the models that they use.
VERSION = 3
SCENARIOS = tuple(
    f"bench-{it}" for it in ("highway", "junction", "platoon", "urban", "street", "express")
)
SEEDS, QUICK_SEEDS = 10, 3
SIMPLE_BASELINES = (
    *("exhaustive", "exhaustive-5ms", "exhaustive-csi"),
    *("hierarchical", "ekf", "climber"),
)
ORACLE, SCORE, FILE = "oracle", "packet_reception_ratio", "bench.json"
_METRICS = (
    *(SCORE, "acquisition_latency_p50_ms", "beam_loss_db"),
    *("throughput_p5_mbps", "overhead_fraction"),
)

Figures = dict[str, list[float | None]]  # by name, then by seed


def figures_of(runs: Sequence[Run], scenario: Scenario) -> Figures:
    """Of one controller in one scenario."""
    capped = int(2 * (scenario.radio.max_sinr_db - SinrCounts.LOW_DB)) - 1  # within half a dB
    rows = [
        {name: run.metrics[name] for name in _METRICS}
        | {
            "capped_share": float(run.sinr_counts[capped:].sum() / max(run.sinr_counts.sum(), 1)),
            "decide_ms_per_link_s": 1e6 * run.decide_s / max(run.pair_slots, 1),
        }
        for run in runs
    ]
    return {name: [row[name] for row in rows] for name in rows[0]}


def stored_figures(seeds: int) -> dict[str, dict[str, Figures]]:
    """The built-in controllers' on the first seeds, by scenario and then by controller."""
    stored = json.loads((bundled_folder("results") / "bench" / FILE).read_text("utf-8"))
    return {
        scenario: {
            controller: {name: it["per_seed"][:seeds] for name, it in own["figures"].items()}
            for controller, own in entry["controllers"].items()
        }
        for scenario, entry in stored["scenarios"].items()
        if scenario in SCENARIOS
    }


@dataclass(frozen=True, repr=False)
class BenchResults:
    figures: dict[str, dict[str, Figures]]  # by scenario, then by controller
    seeds: int
    ran: Sequence[str]  # the controllers that were run; the others' figures are the stored ones
    failures: Sequence[dict[str, Any]] = ()

    def __repr__(self) -> str:
        return f"<BenchResults of {', '.join(self.ran)} on {self.seeds} seeds>"

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The content of bench.json."""
        scenarios = {name: _scenario_summary(it) for name, it in self.figures.items()}
        by_scenario = [it["controllers"] for it in scenarios.values()]
        gaps = [it["controllers"] for it in scenarios.values() if it["gap"]["mean"] > 0]
        whole = [it for it in by_scenario[0] if all(it in each for each in by_scenario)]
        scores = {
            name: np.array([it[name][SCORE] for it in self.figures.values()]).mean(0).tolist()
            for name in whole
        }
        return {
            "format": SUMMARY_FORMAT,
            "benchmark": VERSION,
            "seeds": list(range(1, self.seeds + 1)),
            "versions": versions(),
            "ran": list(self.ran),
            "mean": {
                name: {
                    "score": estimate(scores[name]),
                    "gap_closed": estimate([it[name]["gap_closed"] for it in gaps])["mean"],
                }
                for name in whole
            },
            "scenarios": scenarios,
            "failures": list(self.failures),
        }


def _scenario_summary(figures: Mapping[str, Figures]) -> dict[str, Any]:
    """Differences are from the best simple baseline, seed by seed."""
    simple = [it for it in SIMPLE_BASELINES if it in figures]
    best = max(simple, key=lambda it: estimate(figures[it][SCORE])["mean"])
    scores = {name: over_seeds(it[SCORE], figures[best][SCORE]) for name, it in figures.items()}
    gap = scores[ORACLE]["diff"]
    controllers = {
        name: {
            "lead": scores[name]["diff"],
            "gap_closed": scores[name]["diff"]["mean"] / gap["mean"] if gap["mean"] > 0 else None,
            # A wait that a seed leaves unknown is long, so a mean without it would flatter.
            "figures": {
                key: estimate([] if None in it else it) | {"per_seed": it}
                for key, it in own.items()
            },
        }
        for name, own in figures.items()
    }
    return {"best_baseline": best, "gap": gap, "controllers": controllers}
