"""The agents that the V2V reproduction trains."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from netsim.core.folders import MODEL_CARD
from netsim.experiments.training import command_of
from netsim.experiments.training_run import run_training
from netsim.experiments.workers import run_tasks
from netsim.learning.policies.settings import agent_settings
from netsim.scenario.loading import load_scenario

SCENARIO = "paper-v2v"
STEPS = 800_000  # the paper has 6 million
SEEDS = (1, 2, 3)
CARRIERS_GHZ = (24, 52, 71)
OTHER_DENSITIES = (2000, 8000)  # vehicles an hour, beside the scenario's
ERRORS_M = (0.1, 0.5, 2, 5)  # of a vehicle's own position; the first is the scenario's
CARRIER, DENSITY = "radio.carrier_ghz", "mobility.vehicles_per_hour"

_AS_THE_PAPER = {"observation": "eq16", "reward": "eq17"}
ABLATIONS: dict[str, dict[str, Any]] = {
    "eq14": {"observation": "eq14"},
    "eq15": {"reward": "eq15"},
    "no-gru": {"memory": 0},
}


class Agent(NamedTuple):
    agent: str
    preset: str
    options: Mapping[str, Any]
    overrides: Mapping[str, Any]


def with_error(error_m: float) -> dict[str, float]:
    """Sensors stay twice as good as the vehicle's own fix."""
    return {"sensing.position_error_m": error_m, "sensing.sensed_error_m": error_m / 2}


def _itd3(overrides: Mapping[str, Any], **options: Any) -> Agent:
    return Agent("itd3", "absolute", _AS_THE_PAPER | options, overrides)


AGENTS = {
    **{f"itd3-{it}GHz": _itd3({CARRIER: it}) for it in CARRIERS_GHZ},
    **{
        f"ippo-{it}GHz": Agent("ippo", "default", _AS_THE_PAPER, {CARRIER: it})
        for it in CARRIERS_GHZ
    },
    **{f"itd3-{name}": _itd3({}, **options) for name, options in ABLATIONS.items()},
    **{f"itd3-{it}vph": _itd3({DENSITY: it}) for it in OTHER_DENSITIES},
    **{f"ours-{it}m": Agent("itd3", "default", {}, with_error(it)) for it in ERRORS_M},
}


def model_folder(models: Path, name: str, seed: int) -> Path:
    return models / f"{name}-{seed}"


def train_agents(models: Path, steps: int, jobs: int, overwrite: bool, progress: bool) -> None:
    """Each takes up from its checkpoint, unless `overwrite`."""
    tasks = [(models, name, seed, steps, overwrite) for name in AGENTS for seed in SEEDS]
    left = [it for it in tasks if overwrite or not (model_folder(*it[:3]) / MODEL_CARD).exists()]
    if left:
        run_tasks(_train, left, jobs, progress, "Training")


def curves_of(models: Path) -> pl.DataFrame:
    return pl.concat(
        pl.read_csv(model_folder(models, name, seed) / "curve.csv").select(
            pl.lit(name).alias("agent"), pl.lit(seed).alias("seed"), pl.exclude("elapsed_s")
        )
        for name in AGENTS
        for seed in SEEDS
    )


def _train(task: tuple[Path, str, int, int, bool], advance: Callable[[float], None]) -> None:
    models, name, seed, steps, overwrite = task
    agent, preset, options, overrides = AGENTS[name]
    overrides = {**overrides, "seed": seed}
    run_training(
        load_scenario(SCENARIO, overrides),
        agent_settings(agent, preset, options),
        model_folder(models, name, seed),
        steps,
        device="cpu",
        overwrite=overwrite,
        progress=False,
        command=command_of(SCENARIO, agent, preset, options, overrides),
    )
    advance(1)
