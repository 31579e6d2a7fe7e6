"""`replay`: controllers on measured beam powers, judged on drives that they did not learn from."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

from netsim.antenna.codebook import Codebook
from netsim.controllers.builtin.measured import EveryBeam
from netsim.controllers.interface import KEEP, Setup
from netsim.controllers.measurements import Measurements
from netsim.controllers.registry import (
    MEASURED,
    TRAINED,
    ControllerName,
    Recipe,
    controller_names,
    find_recipe,
    label_of,
    refuse_idle_tables,
)
from netsim.core.errors import ControllerError, InputError, suggest
from netsim.core.folders import expand_home
from netsim.core.plugins import running_plugins
from netsim.core.streams import Stream, generator
from netsim.engine.driving import cause_of
from netsim.experiments.arguments import default_baseline, listed
from netsim.experiments.inputs import files_read
from netsim.io.output import protect_inputs
from netsim.learning.policies.models import StoredModel
from netsim.measured.reading import read_measurements
from netsim.measured.running import Replay
from netsim.records.results import SUMMARY_FORMAT, versions
from netsim.records.slots import MAX_BEAM_LOSS_DB
from netsim.records.statistics import over_seeds
from netsim.scenario.loading import DEFAULT, load_scenario
from netsim.scenario.settings import Scenario

FOLDS = 5


@running_plugins()
def replay(
    source: str | Path | Measurements,
    controllers: Sequence[ControllerName] = tuple(MEASURED),
    *,
    probes: int = 4,
    seeds: int = 3,
    baseline: ControllerName | None = None,
    overrides: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """Score controllers on measured beams, by five-fold cross-validation over the drives.

    Args:
        source: A campaign's file or folder, or its `Measurements`.
        controllers: Names or classes.
        probes: The most beams that a controller may measure for each sample.
        seeds: How many times the drives are split into folds. Each split scores every sample once.
        baseline: The controller from which paired differences are taken.
        overrides: The `seed`, and controllers' labels and parameters, as in a scenario.

    Returns:
        The summary, as `netsim replay --json` prints it.
    """
    if not (0 <= probes <= 10**6 and 1 <= seeds <= 1000):
        raise InputError(
            f"probes is a count from 0, and seeds from 1 to 1,000; not {probes} and {seeds}"
        )
    if other := [
        key for key in overrides or {} if key.split(".")[0] not in ("seed", "controllers")
    ]:
        raise InputError(f"--set {other[0]}: a replay takes only seed and controllers.LABEL.KEY")
    scenario = load_scenario(DEFAULT, overrides)
    names = listed([*([] if baseline is None else [baseline]), *listed(controllers)])
    recipes = {label_of(name): _recipe(name, scenario) for name in names}
    if not recipes:
        raise InputError("name at least one controller")
    refuse_idle_tables(list(recipes.values()), scenario)
    protect_inputs(files_read(scenario, recipes.values()))
    protect_inputs([] if isinstance(source, Measurements) else [expand_home(source)])
    measured = source if isinstance(source, Measurements) else read_measurements(source)
    if (drives := len(set(measured.drive.tolist()))) < FOLDS:
        raise InputError(f"{source}: five folds need five drives, and there are {drives}")

    chosen_seeds, timing, scores = range(scenario.seed, scenario.seed + seeds), {}, {}
    for label, recipe in recipes.items():
        started_s = perf_counter()
        scores[label] = [_score(recipe, measured, scenario, it, probes) for it in chosen_seeds]
        timing[label] = {"samples": len(measured) * seeds, "simulate_s": perf_counter() - started_s}
    reference = default_baseline(recipes) if baseline is None else label_of(baseline)

    def statistics(label: str, metric: str) -> dict[str, Any]:
        values, base = ([it[metric] for it in scores[name]] for name in (label, reference or label))
        return over_seeds(values, base if reference else None)

    about = {
        "source": "" if source is measured else str(source),
        "samples": len(measured),
        "drives": drives,
    }
    return {
        "format": SUMMARY_FORMAT,
        "scenario": about | {"beams": measured.rsrp_dbm.shape[1], "probes": probes},
        "seeds": list(chosen_seeds),
        "versions": versions(),
        "baseline": reference,
        "sees_truth": [label for label, it in recipes.items() if it.make().needs_truth],
        "controllers": {
            label: {it: statistics(label, it) for it in scores[label][0]} for label in scores
        },
        "timing": timing,
    }


def _recipe(name: ControllerName, scenario: Scenario) -> Recipe:
    table = dict(scenario.controllers.get(label_of(name), {}))
    use = table.pop("use", name)
    if use in MEASURED:
        return Recipe(label_of(name), MEASURED[use], table)
    if isinstance(use, str) and use.isidentifier() and use not in (known := controller_names()):
        usable = [*MEASURED, *(it for it in known if it not in TRAINED)]
        raise InputError(f"unknown controller '{use}'. {suggest(use, usable)}")
    if use in TRAINED or isinstance((recipe := find_recipe(name, scenario)).use, StoredModel):
        raise InputError(f"'{use}' was trained on the simulator's codebooks, not on measured beams")
    return recipe


def _score(
    recipe: Recipe, measured: Measurements, scenario: Scenario, seed: int, probes: int
) -> dict[str, float]:
    beams, rng = measured.rsrp_dbm.shape[1], generator(seed, Stream.CONTROLLER)
    drive = np.unique(measured.drive, return_inverse=True)[1]
    fold = generator(seed, Stream.FOLDS).permutation(drive.max() + 1)[drive] % FOLDS
    codebook = Codebook.from_weights(np.ones((beams, 1)))  # its patterns are unknown
    tables = (scenario.radio, scenario.protocol, scenario.sensing, scenario.prediction)
    setup = Setup(0, (codebook,), rng, np.nan, *tables)
    limit, chosen, sent = beams if recipe.use is EveryBeam else probes, np.empty(len(fold), int), 0
    for index in range(FOLDS):
        samples = np.flatnonzero(fold == index)
        samples = samples[drive[samples].argsort(kind="stable")]
        controller, run = recipe.make(), Replay(measured.select(samples), limit)
        try:
            controller.setup, controller.probe_limit = setup, limit
            controller.fit(measured.select(fold != index))
            run.run(controller, setup)
        except Exception as error:
            when = f"at {run.time_ns / 1e9:.3f} s of fold {index + 1}, seed {seed}"
            raise ControllerError(
                f"controller '{recipe.label}' failed {when}:{cause_of(error)}"
            ) from error
        chosen[samples], sent = run.chosen, sent + run.probes

    got_dbm = np.where(chosen == KEEP, -np.inf, measured.rsrp_dbm[np.arange(len(fold)), chosen])
    loss_db = np.minimum(measured.rsrp_dbm.max(axis=1) - got_dbm, MAX_BEAM_LOSS_DB)
    return {
        "top1_accuracy": float(np.mean(loss_db == 0)),
        "beam_loss_db": float(loss_db.mean()),
        "probes_per_sample": sent / len(fold),
    }
