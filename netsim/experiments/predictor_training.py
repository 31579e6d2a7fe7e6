"""`train` for a beam predictor: its data, its model, and its comparison on unseen seeds."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from netsim.core.seed_ranges import VALIDATION_SEED
from netsim.experiments.comparing import compare
from netsim.experiments.datasets import dataset
from netsim.experiments.progress import progress_bar
from netsim.experiments.training_folder import EVALUATION, training_folder
from netsim.io.stored import checked
from netsim.learning.policies.models import StoredModel
from netsim.learning.policies.predictor import PredictorSettings
from netsim.learning.policies.purpose import Purpose
from netsim.learning.training.predictor import fit_predictor
from netsim.records.results import Results
from netsim.scenario.settings import Scenario

PREDICTOR_STEPS = 10_000


def train_predictor(
    scenario: Scenario,
    folder: Path,
    options: Mapping[str, Any],
    *,
    steps: int,
    command: Callable[[int], str],
    seeds: int,
    overwrite: bool,
    progress: bool,
) -> Results:
    settings = checked(PredictorSettings, options, "predictor")
    baselines = ["full-sweep", "hold" if scenario.prediction.horizon_ms else "best-of-b"]
    with training_folder(folder, scenario, overwrite, resumes=False) as clear:
        data = dataset(scenario, seeds=settings.data_seeds, progress=progress)
        # Its test is the comparison below, so it may learn from that split too.
        known = {key: np.concatenate([it, data.test[key]]) for key, it in data.train.items()}
        with progress_bar(steps, progress, log=True) as advance:
            weights = fit_predictor(known, data.validation, settings, steps, scenario.seed, advance)
        clear()
        purpose = Purpose.of(scenario, settings)
        StoredModel.write(
            folder,
            weights,
            command=command(steps),
            steps=steps,
            settings=settings,
            trained_for=purpose,
        )
        return compare(
            scenario,
            [*baselines, f"./{folder}" if str(folder) in baselines else folder],
            baseline=baselines[0],
            overrides={"seed": scenario.seed + VALIDATION_SEED},
            seeds=seeds,
            out=folder / EVALUATION,
            progress=progress,
        )
