"""`run` and `compare`."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from netsim.controllers.registry import (
    ControllerName,
)
from netsim.core.folders import expand_home
from netsim.core.plugins import running_plugins
from netsim.experiments.arguments import check_counts, chosen_recipes, listed
from netsim.experiments.inputs import Inputs, files_read
from netsim.experiments.own_metrics import MetricName, OwnMetrics
from netsim.experiments.saving import FILES, save
from netsim.experiments.seeds import Process, SeedRun, run_seed
from netsim.experiments.workers import Advance, run_tasks
from netsim.io.output import claimed, protect_inputs
from netsim.mobility.sources import load_trajectories, require_files
from netsim.records.recordings import Recordings
from netsim.records.results import Results, Run
from netsim.scenario.loading import DEFAULT, load_scenario
from netsim.scenario.settings import Scenario

_log = logging.getLogger("netsim")


@running_plugins()
def compare(
    scenario: str | Path | Scenario = DEFAULT,
    controllers: Sequence[ControllerName] | None = None,
    *,
    baseline: ControllerName | None = None,
    overrides: Mapping[str, Any] | None = None,
    seeds: int = 3,
    jobs: int = 1,
    out: str | Path | None = None,
    overwrite: bool = False,
    processes: Sequence[Process] = (),
    metrics: Mapping[str, MetricName] | None = None,
    record: Sequence[str] = (),
    progress: bool = False,
) -> Results:
    """Run controllers on the same traffic, channels and errors.

    Args:
        scenario: A bundled name, a TOML file, or a loaded `Scenario`.
        controllers: Names or classes. By default, those of the scenario.
        baseline: The controller from which paired differences are taken. By default it is
            `exhaustive` or else `full-sweep`, if one of them runs.
        overrides: Scenario keys to change, such as `{"radio.carrier_ghz": 60}`.
        seeds: How many seeds to run, counting up from the scenario's.
        jobs: How many processes to use.
        out: The folder for the results and the report. Without it, no files are written.
        overwrite: Whether to replace earlier results in `out`.
        processes: SimPy processes to add. Each is a generator function that takes the `Simulator`.
        metrics: Your own `Metric` classes, by name.
        record: Any of `beams`, `slots`, `log` and `paths`, for `Results.scan`.
        progress: Whether to show progress on the terminal.
    """
    scenario = load_scenario(scenario, overrides)
    check_counts(scenario, seeds, jobs)
    recipes, reference = chosen_recipes(scenario, controllers, baseline)
    metrics = {**scenario.metrics, **(metrics or {})}
    OwnMetrics(metrics)
    recordings = Recordings(listed(record))
    require_files(scenario)
    with nullcontext() if out is None else claimed(expand_home(out), FILES, overwrite):
        protect_inputs(files_read(scenario, recipes))
        first = SeedRun(
            scenario, scenario.seed, recipes, metrics, True, processes, recordings.folders
        )
        results = Results(scenario, _runs(first, seeds, jobs, progress), reference, recordings)
        for note in results.notes:
            _log.warning("%s", note)
        if out is not None:
            save(results, out, jobs=min(jobs, seeds))
    return results


def _runs(first: SeedRun, seeds: int, jobs: int, progress: bool) -> dict[str, list[Run]]:
    scenario, inputs = first.scenario, Inputs()
    inputs.of_scenario(scenario, skip=scenario.mobility.trace)  # which is read just once
    trace = load_trajectories(scenario) if scenario.mobility.trace else None
    tasks = [
        replace(first, seed=seed, animated=seed == scenario.seed, trajectories=trace)
        for seed in range(scenario.seed, scenario.seed + seeds)
    ]
    work = partial(_run_on_unchanged, inputs)
    done = [run for runs in run_tasks(work, _balanced(tasks, jobs), jobs, progress) for run in runs]
    if not any(run.pair_slots for run in done):
        _log.warning("No pair formed: check the traffic, mobility.warmup_s and the [links] keys.")
        if scenario.links.kind == "v2i" and len(extent_m := load_trajectories(scenario).extent_m()):
            spans = (f"{low:.0f} to {high:.0f}" for low, high in extent_m.T)
            _log.warning("[[sites]] must be heard from the traffic, at x %s and y %s m.", *spans)
    return {it.label: [run for run in done if run.controller == it.label] for it in first.recipes}


def _run_on_unchanged(inputs: Inputs, task: SeedRun, advance: Advance) -> list[Run]:
    """A world has read its files by its first step, so a later edit does no harm."""
    require_unchanged = cache(inputs.require_unchanged)

    def checked(share: float) -> None:
        require_unchanged()
        advance(share)

    return run_seed(task, checked)


def run(
    scenario: str | Path | Scenario, controller: ControllerName, *, seeds: int = 1, **options: Any
) -> Results:
    """Run one controller. The options are those of `compare`."""
    return compare(scenario, [controller], seeds=seeds, **options)


def _balanced(tasks: list[SeedRun], jobs: int) -> list[SeedRun]:
    """The seeds of a last, part-filled round share their controllers out among the idle workers."""
    last = len(tasks) % jobs
    if len(tasks) == 1 or not last or "paths" in tasks[0].record:  # which one world must write
        return tasks
    count = len(tasks[0].recipes)
    size = -(-count // (jobs // last))
    return tasks[:-last] + [
        replace(task, recipes=task.recipes[first : first + size], first_place=first)
        for task in tasks[-last:]
        for first in range(0, count, size)
    ]
