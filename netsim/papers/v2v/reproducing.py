"""`reproduce v2v`: trains the paper's agents, tests them, and redraws figures 4 to 9."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import polars as pl

from netsim.antenna.equipment import codebooks_of
from netsim.controllers.registry import Recipe
from netsim.core.folders import SHIPPED_MODELS, expand_home
from netsim.core.seed_ranges import VALIDATION_SEED
from netsim.experiments.arguments import check_counts
from netsim.experiments.seeds import SeedRun, run_seed
from netsim.experiments.training_run import VALIDATION_S
from netsim.experiments.workers import run_tasks
from netsim.io.output import claimed
from netsim.learning.hurst import motion_hurst
from netsim.mobility.sources import load_trajectories
from netsim.papers.reproduction import Reproduction, files_of
from netsim.papers.v2v import training
from netsim.papers.v2v.figures import FIGURES
from netsim.papers.v2v.trials import Trial, run_trial, trials
from netsim.papers.v2v.variants import search_time_s
from netsim.records.results import SUMMARY_FORMAT, Run, versions
from netsim.records.statistics import estimate, paired_difference
from netsim.scenario.loading import load_scenario

PAPER_HURST = {"position": 0.89, "speed": 0.19}
RECORDED_CURVES = SHIPPED_MODELS / "v2v-curves.csv"
FILES = files_of(FIGURES, ["curves"])
EFFICIENCY = "spectral_efficiency_bps_hz"
_KEPT = (EFFICIENCY, "tracking_accuracy", "alignment_latency_p50_ms")
_BUDGETS = {False: (9, 5.0), True: (2, 2.0)}  # by `quick`: test seeds, and seconds of each


def reproduce_v2v(
    out: str | Path,
    *,
    quick: bool = False,
    jobs: int = 1,
    overwrite: bool = False,
    progress: bool = False,
) -> Reproduction:
    """Repeat the experiments of Ye and Ge's V2V paper.

    Args:
        out: A folder. Models are trained in its `models`, and resume from their checkpoints.
        quick: Test the shipped models instead, and draw the curves of a recorded training.
        jobs: How many processes to use.
        overwrite: Whether to replace what `out` holds.
        progress: Whether to show progress on the terminal.

    Returns:
        A reproduction, with its `summary`, `figures` and `tables`.
    """
    with claimed(expand_home(out), FILES, overwrite) as output:
        return _reproduce(output.folder, quick, jobs, overwrite, progress)


def _reproduce(out: Path, quick: bool, jobs: int, overwrite: bool, progress: bool) -> Reproduction:
    scenario = load_scenario(training.SCENARIO)
    check_counts(scenario, 1, jobs)
    models = None if quick else out / "models"
    if models:
        training.train_agents(models, training.STEPS, jobs, overwrite, progress)
    curves = training.curves_of(models) if models else pl.read_csv(RECORDED_CURVES)

    (seeds, duration_s), planned = _BUDGETS[quick], list(trials(not quick))
    tasks = [(it, seed, duration_s, models) for it in planned for seed in range(1, seeds + 1)]
    runs = run_tasks(run_trial, tasks, jobs, progress, "Testing")
    tests = [
        row
        for place, trial in enumerate(planned)
        for row in _rows(trial, runs[place * seeds : (place + 1) * seeds])
    ]
    summary = {
        "format": SUMMARY_FORMAT,
        "command": "netsim reproduce v2v" + " --quick" * quick,
        "versions": versions(),
        "quick": quick,
        "training": {"steps": int(curves["steps"].to_numpy().max()), "seeds": list(training.SEEDS)},
        "testing": {"seeds": list(range(1, seeds + 1)), "duration_s": duration_s},
        "hurst": {"ours": motion_hurst(load_trajectories(scenario)), "paper": PAPER_HURST},
        "crossover_error_m": _crossover_m([it for it in tests if it["part"] == "errors"]),
        "ekf_on_the_curves_seed": dict(
            run_tasks(_ekf_beside_curve, training.CARRIERS_GHZ, 1, False)
        ),
        "tests": tests,
    }
    drawn = {name: partial(draw, summary, curves) for name, draw in FIGURES.items()}
    reproduction = Reproduction(summary, drawn, {"curves": curves})
    reproduction.save(out, overwrite=overwrite)
    return reproduction


def _rows(trial: Trial, by_seed: Sequence[Sequence[Run]]) -> list[dict[str, Any]]:
    """One for each controller. `diff` is its paired difference from the trial's first.

    Test seeds that share a trained model are not independent, so they count as one.
    """
    rows, first = [], [runs[0] for runs in by_seed]
    for runs in zip(*by_seed, strict=True):
        row = trial.about | {"controller": runs[0].controller}
        for metric in (it for it in runs[0].metrics if it in _KEPT or it.startswith("level")):
            values, base = (_by_model([run.metrics[metric] for run in it]) for it in (runs, first))
            row[metric] = estimate(values) | {"diff": paired_difference(values, base)}
        if trial.about.get("beams"):
            each_s = 2 * sum(it.decide_s for it in runs) / sum(it.decisions for it in runs)
            if runs[0].controller == "exhaustive":
                each_s = search_time_s(codebooks_of(load_scenario(overrides=trial.overrides))[0])
            row["computing_us"] = 1e6 * each_s
        rows.append(row)
    return rows


def _by_model(values: list[float | None]) -> list[float | None]:
    count = min(len(training.SEEDS), len(values))
    return [estimate(values[first::count])["mean"] for first in range(count)]


def _crossover_m(rows: list[dict[str, Any]]) -> dict[str, float | None]:
    """Where each agent's mean lead over the EKF in spectral efficiency turns positive to stay."""
    found: dict[str, float | None] = {}
    for name in ("itd3", "ours"):
        leads = [
            (it["error_m"], it[EFFICIENCY]["diff"]["mean"])
            for it in rows
            if it["controller"] == name
        ]
        found[name] = leads[0][0] if leads[0][1] > 0 else None
        for (low_m, before), (high_m, after) in pairwise(leads):
            if after <= 0:
                found[name] = None
            elif before <= 0:
                found[name] = low_m * math.pow(high_m / low_m, before / (before - after))
    return found


def _ekf_beside_curve(ghz: int, advance: Callable[[float], None]) -> tuple[str, dict[str, Any]]:
    scenario = load_scenario(training.SCENARIO, {training.CARRIER: ghz, "duration_s": VALIDATION_S})
    (run,) = run_seed(
        SeedRun(scenario, VALIDATION_SEED, [Recipe("ekf", "ekf")], {}, False), advance
    )
    return f"{ghz}GHz", {metric: run.metrics[metric] for metric in _KEPT[:2]}
