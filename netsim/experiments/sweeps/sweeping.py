"""Finds the runs of a study that are missing or stale, runs them, and writes the results."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from netsim.controllers.registry import Recipe
from netsim.core.errors import InputError
from netsim.core.folders import expand_home
from netsim.core.plugins import running_plugins
from netsim.experiments.arguments import check_counts
from netsim.experiments.inputs import Inputs, digest_of
from netsim.experiments.progress import progress_bar
from netsim.experiments.saving import FILES, STUDY_MARK
from netsim.experiments.seeds import SeedRun
from netsim.experiments.sweeps.keys import scenario_key, study_key
from netsim.experiments.sweeps.local import Outcomes, run_locally
from netsim.experiments.sweeps.plans import StudyPlan, read_plan
from netsim.experiments.sweeps.store import Store
from netsim.io.output import claimed, protect_inputs
from netsim.records.files import write_study
from netsim.records.results import Run, versions
from netsim.records.study import ANIMATED_POINTS, Failure, Point, StudyResults
from netsim.reports.writing import write_report

_log = logging.getLogger("netsim")


class _Work(NamedTuple):
    task: SeedRun
    keys: dict[str, str]  # by label


@running_plugins()
def sweep(
    study: str | Path | Mapping[str, Any],
    out: str | Path,
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    overwrite: bool = False,
    progress: bool = False,
) -> StudyResults:
    """Run a study. Runs that `out` already holds are kept, unless their inputs have changed.

    A run that fails stops no other, and raises nothing: see the result's `failures`.

    Args:
        study: A study's TOML file, or a dictionary of its keys.
        out: The folder for the runs, the results and the report.
        jobs: How many local processes to use.
        scheduler: The address of a Dask scheduler, to run on its cluster instead.
        overwrite: Whether to delete the stored runs, and start anew.
        progress: Whether to show progress on the terminal.
    """
    with _each_warning_once():
        plan = read_plan(study)
        with claimed(expand_home(out), FILES, overwrite=None) as output:
            results = run_plan(plan, output.folder, jobs, scheduler, overwrite, progress)

            def write(draft: Path) -> None:
                write_study(results, results.summary, draft)
                write_report(results, draft)

            output.write(write, keep=[STUDY_MARK])
    return results


@running_plugins()
def run_plan(
    plan: StudyPlan, out: Path, jobs: int, scheduler: str | None, overwrite: bool, progress: bool
) -> StudyResults:
    check_counts(plan.settings[0].scenario, plan.seeds, jobs)
    inputs = Inputs(out)
    wanted, by_point = _wanted(plan, inputs)
    with claimed(out, FILES, overwrite=None) as output:
        protect_inputs(inputs.data)
        done = _finish(
            wanted, Store(output, plan.owner, overwrite), inputs, jobs, scheduler, progress
        )
    return _results(plan, by_point, done)


def _finish(
    wanted: list[_Work],
    store: Store,
    inputs: Inputs,
    jobs: int,
    scheduler: str | None,
    progress: bool,
) -> dict[str, Run | Failure]:
    """Every wanted run by its key: from the store, or else run now."""
    missing = []
    done: dict[str, Run | Failure] = {}
    for task, keys in wanted:
        for it in task.recipes:
            if (run := store.get(keys[it.label])) and (run.animation or not task.animated):
                done[keys[it.label]] = run
        if recipes := [it for it in task.recipes if keys[it.label] not in done]:
            missing.append(_Work(replace(task, recipes=recipes), keys))
    count = sum(len(it.task.recipes) for it in missing)
    if done and progress:
        _log.warning("%s runs are stored already, and %s are left.", f"{len(done):,}", f"{count:,}")

    outcomes = _outcomes([it.task for it in missing], inputs, jobs, scheduler)
    with progress_bar(count, progress) as advance, closing(outcomes):
        for place, finished in outcomes:
            inputs.require_unchanged(or_saved=True)
            for outcome in finished:
                done[key := missing[place].keys[outcome.controller]] = outcome
                if isinstance(outcome, Run):
                    store.put(key, outcome)
            advance("Simulating", len(finished))
    return done


def _results(
    plan: StudyPlan, by_point: list[list[str | Failure]], done: dict[str, Run | Failure]
) -> StudyResults:
    points = [
        Point(
            setting.keys, setting.scenario, [done[it] if isinstance(it, str) else it for it in keys]
        )
        for setting, keys in zip(plan.settings, by_point, strict=True)
    ]
    results = StudyResults(
        *(plan.name, points, plan.baseline, versions()),
        axes=dict(plan.axes),
        shown=plan.shown.metrics,
        other_keys=plan.shown.other_keys,
    )
    for keys, compared in results.compared:
        for note in compared.notes:
            _log.warning("%s", note)
        if not any(run.pair_slots for run in next(iter(compared.runs.values()))):
            _log.warning("No pair formed with %s.", keys)
    return results


def _wanted(plan: StudyPlan, inputs: Inputs) -> tuple[list[_Work], list[list[str | Failure]]]:
    """A task for each point and seed, and each point's runs. Runs that are alike are done once."""
    wanted: list[_Work] = []
    by_point: list[list[str | Failure]] = []
    known: set[str] = set()
    common = study_key(plan.inputs, inputs)
    for setting in plan.settings:
        scenario = setting.scenario
        by_run: dict[tuple[str, int], str] = {}
        world, seeds = (
            scenario_key(scenario, inputs),
            range(scenario.seed, scenario.seed + plan.seeds),
        )
        recipes = [it for it in setting.recipes.values() if isinstance(it, Recipe)]
        digests = {it.label: inputs.of_recipe(it) for it in recipes}
        for seed in seeds:
            animated = seed == scenario.seed and len(by_point) < ANIMATED_POINTS
            keys = {label: digest_of((common, world, it, seed)) for label, it in digests.items()}
            by_run |= {(label, seed): key for label, key in keys.items()}
            fresh = [it for it in recipes if keys[it.label] not in known]
            known.update(keys.values())
            wanted.append(_Work(SeedRun(scenario, seed, fresh, scenario.metrics, animated), keys))
        by_point.append(
            [
                Failure(label, seed, it) if isinstance(it, str) else by_run[label, seed]
                for label, it in setting.recipes.items()
                for seed in seeds
            ]
        )
    return wanted, by_point


def _outcomes(tasks: list[SeedRun], inputs: Inputs, jobs: int, scheduler: str | None) -> Outcomes:
    if not (scheduler and tasks):
        return run_locally(tasks, jobs)
    try:
        from netsim.experiments.sweeps.cluster import run_on_cluster
    except ModuleNotFoundError:
        raise InputError("--scheduler needs Dask; in a clone, run: pip install '.[dask]'") from None
    return run_on_cluster(tasks, inputs, scheduler)


@contextmanager
def _each_warning_once() -> Iterator[None]:
    said: set[str] = set()

    def is_new(record: logging.LogRecord) -> bool:
        fresh = record.getMessage() not in said
        said.add(record.getMessage())
        return fresh

    _log.addFilter(is_new)
    try:
        yield
    finally:
        _log.removeFilter(is_new)
