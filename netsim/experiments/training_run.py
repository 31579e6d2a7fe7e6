"""A long training in one folder: its checkpoints, its learning curve and its model."""

import logging
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Any

import polars as pl
import torch

from netsim.core.errors import InputError
from netsim.core.seed_ranges import VALIDATION_SEED
from netsim.engine.driving import Driver
from netsim.experiments.inputs import Inputs
from netsim.experiments.progress import progress_bar
from netsim.experiments.training_folder import CHECKPOINT, training_folder
from netsim.io.atomic import replacing
from netsim.learning.envs.vector import VectorBeamEnv
from netsim.learning.policies.layout import missing_input
from netsim.learning.policies.models import StoredModel
from netsim.learning.policies.networks import one_thread
from netsim.learning.policies.purpose import Purpose, trained_keys
from netsim.learning.policies.settings import AgentSettings
from netsim.learning.policies.trained import Trained, task_of
from netsim.learning.training.checkpoints import read_notes, restore, write_checkpoint
from netsim.learning.training.learner import Learner
from netsim.learning.training.loop import new_learner, practise
from netsim.mobility.sources import load_trajectories
from netsim.reports.curves import learning_figure
from netsim.scenario.loading import load_scenario, stored_scenario
from netsim.scenario.section import dotted_keys
from netsim.scenario.settings import Scenario
from netsim.world.world import World

CURVE_POINTS = 20
CHECKPOINT_PERIOD_S = 30
VALIDATION_S = 5
_CURVE_METRICS = ("spectral_efficiency_bps_hz", "tracking_accuracy")


def run_training(
    scenario: Scenario,
    settings: AgentSettings,
    folder: Path,
    steps: int,
    device: str,
    overwrite: bool,
    progress: bool,
    command: Callable[[int], str],
) -> None:
    if reason := missing_input(settings.observation, scenario.sensing.source):
        raise InputError(f"{scenario.name}: {reason}")
    if settings.agent == "ippo" and steps < 2 * settings.buffer:
        raise InputError(
            f"ippo updates every {settings.buffer:,} steps; give it twice that or more"
        )
    with one_thread(), training_folder(folder, scenario, overwrite, resumes=True) as clear:
        learner = new_learner(settings, scenario.seed, _device(device))
        training = _Training(learner, scenario, folder)
        if (folder / CHECKPOINT).exists() and not overwrite:
            training.resume()
        training.run(int(steps), progress, clear)
        StoredModel.write(
            folder,
            learner.policy.weights,
            command=command(training.total),
            steps=training.steps,
            settings=settings,
            trained_for=Purpose.of(scenario, settings),
        )


def _device(name: str) -> torch.device:
    kind, _, index = name.partition(":")
    if name == "cpu":
        return torch.device(name)
    if kind != "cuda" or not (index or "0").isdecimal():
        raise InputError(f"device must be cpu, cuda or cuda:N, not '{name}'")
    if int(index or 0) >= torch.cuda.device_count():
        raise InputError(f"torch {torch.__version__} finds no device '{name}' here; use cpu")
    return torch.device(name)


def _with_later_keys(identity: dict[str, Any], checkpoint: Path) -> dict[str, Any]:
    keys = {key: it for key, it in identity.items() if key.split(".")[0] in Scenario.model_fields}
    whole = trained_keys(stored_scenario(keys, str(checkpoint)))
    return identity | dotted_keys(whole | {"name": None})


class _Training:
    """A learner's way through its steps, which can be taken up again from its folder."""

    def __init__(self, learner: Learner, scenario: Scenario, folder: Path) -> None:
        self._learner, self._scenario, self._folder = learner, scenario, folder
        self._checkpoint, self._inputs = folder / CHECKPOINT, Inputs()
        self.steps, self.total, self._elapsed_s = 0, 0, 0.0
        self._curve: list[dict[str, Any]] = []
        keys = learner.settings.model_dump(mode="json") | trained_keys(scenario) | {"name": None}
        self._identity = dotted_keys(keys)
        self._files = self._inputs.of_scenario(scenario.model_copy(update={"metrics": {}}))

    def resume(self) -> None:
        notes = read_notes(self._checkpoint)
        then = _with_later_keys(notes["identity"], self._checkpoint)
        unused = self._scenario.unused_tables
        other = [
            f"another {key}, {it}"
            for key, it in then.items()
            if self._identity.get(key) != it and key.split(".")[0] not in unused
        ]
        other += [
            f"other content in the files of {key}"
            for key, it in notes.get("files", {}).items()  # netsim 0.1.0 kept none
            if self._files.get(key) != it
        ]
        if other:
            raise InputError(
                f"{self._folder} holds a training with {other[0]}; "
                "choose another folder, or pass --overwrite"
            )
        restore(self._checkpoint, self._learner)
        self.steps, self._elapsed_s = notes["steps"], notes["elapsed_s"]
        self._curve, self.total = notes["curve"], notes["total"]
        logging.getLogger("netsim").warning("Resuming from step %s.", f"{self.steps:,}")

    def run(self, total: int, progress: bool, clear: Callable[[], None]) -> None:
        learner, scenario, settings = self._learner, self._scenario, self._learner.settings
        self.total = total if total > self.steps else min(self.total, self.steps)
        pairs = {"links.max_pairs": settings.pairs} if settings.pairs else {}
        with progress_bar(total, progress, log=True) as advance:
            task, pool, copies = task_of(settings), settings.pool, settings.copies
            env = VectorBeamEnv(scenario, task, overrides=pairs, pool=pool, copies=copies)
            trial = load_scenario(scenario, {"duration_s": min(scenario.duration_s, VALIDATION_S)})
            traffic = load_trajectories(trial, VALIDATION_SEED)
            if not self.steps:
                clear()

            saved_s, earned, since, shown = perf_counter(), 0.0, self.steps, 0
            for steps, reward in practise(learner, env, scenario.seed, self.steps, total):
                earned, before, self.steps = earned + reward, self.steps, steps
                at_point = steps * CURVE_POINTS // total > before * CURVE_POINTS // total
                if at_point:
                    world = World(trial, traffic, VALIDATION_SEED)
                    metrics = Driver(world, Trained(learner.policy.acting())).run().metrics()
                    self._curve.append(
                        {"steps": steps, "elapsed_s": self._elapsed_s + perf_counter() - saved_s}
                        | {"training_reward": earned / (steps - since)}
                        | {key: metrics[key] for key in _CURVE_METRICS}
                    )
                    earned, since = 0.0, steps
                if at_point or perf_counter() - saved_s > CHECKPOINT_PERIOD_S:
                    self._elapsed_s += perf_counter() - saved_s
                    saved_s = perf_counter()
                    self._save()
                if at_point or steps - shown > 1000:
                    advance(self._status(), steps - shown)
                    shown = steps
        self._save()
        with replacing(self._folder / "curve.png") as draft:
            learning_figure(pl.DataFrame(self._curve)).savefig(draft, dpi=150)

    def _status(self) -> str:
        if not self._curve or None in (last := self._curve[-1]).values():
            return "Training"
        efficiency, accuracy = (last[key] for key in _CURVE_METRICS)
        return f"Step {last['steps']:,}: {efficiency:.2f} bit/s/Hz, accuracy {accuracy:.3f}"

    def _save(self) -> None:
        self._inputs.require_unchanged()
        notes = {"identity": self._identity, "files": self._files, "curve": self._curve}
        counts = {"steps": self.steps, "total": self.total, "elapsed_s": self._elapsed_s}
        try:
            write_checkpoint(self._checkpoint, self._learner, notes | counts)
            with replacing(self._folder / "curve.csv") as draft:
                pl.DataFrame(self._curve).write_csv(draft, float_precision=4)
        except OSError as error:
            raise InputError(f"{self._folder}: {error}; the last checkpoint still stands") from None
