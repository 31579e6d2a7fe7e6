"""`train`: a learning curve, checkpoints, a model and its evaluation, in one folder."""

import json
import logging
import shlex
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from time import perf_counter
from typing import Any

import polars as pl
import torch

from netsim.engine.driving import Driver
from netsim.errors import InputError
from netsim.folders import MODEL_CARD, replacing
from netsim.learning.envs.episode import TRAINING_SEEDS
from netsim.learning.envs.vector import VectorBeamEnv
from netsim.learning.policies.layout import missing_input
from netsim.learning.policies.models import WEIGHTS, Model, Purpose
from netsim.learning.policies.networks import one_thread
from netsim.learning.policies.settings import agent_settings
from netsim.learning.policies.trained import Trained, task_of
from netsim.learning.training.checkpoints import read_notes, restore, write_checkpoint
from netsim.learning.training.learner import Learner
from netsim.learning.training.loop import new_learner, practise
from netsim.mobility.sources import load_trajectories
from netsim.records.results import Results
from netsim.registry import find_recipe, refuse_idle_tables
from netsim.reports.curves import learning_figure
from netsim.scenario.loading import load_scenario
from netsim.scenario.settings import Scenario
from netsim.studies.comparing import compare
from netsim.studies.progress import progress_bar
from netsim.studies.saving import FILES, check_folder
from netsim.world.world import World

CHECKPOINT = "checkpoint.safetensors"
CURVE_POINTS = 20
CHECKPOINT_PERIOD_S = 30
VALIDATION_SEED = TRAINING_SEEDS.stop  # the evaluation's seeds follow it
VALIDATION_S = 5
_CURVE_METRICS = ("spectral_efficiency_bps_hz", "tracking_accuracy")
_FILES = (CHECKPOINT, MODEL_CARD, WEIGHTS, "curve.csv", "curve.png", "evaluation")


def train(
    scenario: str | Path | Scenario,
    agent: str,
    *,
    out: str | Path,
    steps: int = 6_000_000,
    preset: str = "default",
    options: Mapping[str, Any] | None = None,
    overrides: Mapping[str, Any] | None = None,
    device: str = "cpu",
    seeds: int = 3,
    overwrite: bool = False,
    progress: bool = False,
) -> Results:
    """Train `ippo` or `itd3` into `out`, and compare it with `ekf` on `seeds` unseen seeds.

    The same call again resumes from the last checkpoint. A step is one frame of one pair.
    """
    source, folder = scenario, Path(out)
    scenario = load_scenario(scenario, overrides)
    settings = agent_settings(agent, preset, options)
    if reason := missing_input(settings.observation, scenario.sensing.source):
        raise InputError(f"{scenario.name}: {reason}")
    for name, count, most in (("steps", steps, 10**12), ("seeds", seeds, 1000)):
        if not 1 <= count <= most:
            raise InputError(f"{name} is a count from 1 to {most:,}, not {count}")
    if agent == "ippo" and steps < 2 * settings.buffer:
        raise InputError(
            f"ippo updates every {settings.buffer:,} steps; give it twice that or more"
        )
    refuse_idle_tables([find_recipe("ekf", scenario)], scenario)

    with one_thread():
        learner = new_learner(settings, scenario.seed, _device(device))
        purpose = Purpose.of(scenario, settings)
        identity = _flat(settings.model_dump(mode="json") | purpose.scenario | {"name": None})
        course = _Course(learner, scenario, folder, identity, overwrite)
        course.run(int(steps), progress)

    flags = [f"--preset={preset}"] * (preset != "default")
    for flag, values in (("set", overrides), ("option", options)):
        flags += [f"--{flag}={key}={_word(value)}" for key, value in (values or {}).items()]
    name = source.name if isinstance(source, Scenario) else str(source)
    Model.write(
        folder,
        {key: value.cpu().numpy() for key, value in learner.policy.state_dict().items()},
        command=shlex.join(
            ["netsim", "train", name, f"--agent={agent}", f"--steps={course.total}", *flags]
        ),
        steps=course.steps,
        versions={"netsim": version("netsim-beam"), "torch": version("torch")},
        settings=settings,
        trained_for=purpose,
    )
    return compare(
        scenario,
        ["ekf", f"./{folder}" if str(folder) == "ekf" else folder],
        baseline="ekf",
        overrides={"seed": VALIDATION_SEED + 1},
        seeds=seeds,
        out=folder / "evaluation",
        overwrite=True,
        progress=progress,
    )


def _flat(tables: dict[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, it in tables.items():
        flat |= {f"{name}.{key}": it[key] for key in it} if isinstance(it, dict) else {name: it}
    return flat


def _word(value: Any) -> str:
    return json.dumps(value) if isinstance(value, bool | list | tuple) else str(value)


def _device(name: str) -> torch.device:
    kind, _, index = name.partition(":")
    if name == "cpu":
        return torch.device(name)
    if kind != "cuda" or not (index or "0").isdecimal():
        raise InputError(f"device must be cpu, cuda or cuda:N, not '{name}'")
    if int(index or 0) >= torch.cuda.device_count():
        raise InputError(f"torch {torch.__version__} finds no device '{name}' here; use cpu")
    return torch.device(name)


class _Course:
    """A learner's way through its steps, which can be taken up again from its folder."""

    def __init__(
        self,
        learner: Learner,
        scenario: Scenario,
        folder: Path,
        identity: dict[str, Any],
        overwrite: bool,
    ) -> None:
        self._learner, self._scenario, self._folder = learner, scenario, folder
        self._identity, self._checkpoint = identity, folder / CHECKPOINT
        self.steps, self.total, self._elapsed_s = 0, 0, 0.0
        self._curve: list[dict[str, Any]] = []

        resume = self._checkpoint.exists() and not overwrite
        check_folder(folder, overwrite or resume, _FILES)
        if resume:
            notes = read_notes(self._checkpoint)
            if other := [key for key, it in notes["identity"].items() if identity.get(key) != it]:
                raise InputError(
                    f"{folder} holds a training with another {other[0]}; "
                    "choose another folder, or pass --overwrite"
                )
            restore(self._checkpoint, learner)
            self.steps, self._elapsed_s = notes["steps"], notes["elapsed_s"]
            self._curve, self.total = notes["curve"], notes["total"]
            logging.getLogger("netsim").warning("Resuming from step %s.", f"{self.steps:,}")

    def run(self, total: int, progress: bool) -> None:
        learner, scenario = self._learner, self._scenario
        self.total = total if total > self.steps else min(self.total, self.steps)
        pairs = {"links.max_pairs": learner.settings.pairs} if learner.settings.pairs else {}
        with progress_bar(total, progress, log=True) as advance:
            env = VectorBeamEnv(scenario, task_of(learner.settings), overrides=pairs)
            trial = load_scenario(scenario, {"duration_s": min(scenario.duration_s, VALIDATION_S)})
            traffic = load_trajectories(trial, VALIDATION_SEED)
            self._folder.mkdir(parents=True, exist_ok=True)
            if not self.steps:  # what is overwritten must not pass for this training's
                for name in _FILES[:-1]:
                    (self._folder / name).unlink(missing_ok=True)
                for name in FILES:
                    (self._folder / "evaluation" / name).unlink(missing_ok=True)

            saved_s, earned, since, shown = perf_counter(), 0.0, self.steps, 0
            for steps, reward in practise(learner, env, scenario.seed, self.steps, total):
                earned, before, self.steps = earned + reward, self.steps, steps
                at_point = steps * CURVE_POINTS // total > before * CURVE_POINTS // total
                if at_point:
                    world = World(trial, traffic, VALIDATION_SEED)
                    metrics = Driver(world, Trained(learner.policy)).run().metrics()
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
        notes = {"identity": self._identity, "steps": self.steps, "elapsed_s": self._elapsed_s}
        try:
            write_checkpoint(
                self._checkpoint, self._learner, notes | {"curve": self._curve, "total": self.total}
            )
            with replacing(self._folder / "curve.csv") as draft:
                pl.DataFrame(self._curve).write_csv(draft, float_precision=4)
        except OSError as error:
            raise InputError(f"{self._folder}: {error}; the last checkpoint still stands") from None
