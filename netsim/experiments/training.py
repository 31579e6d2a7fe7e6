"""`train`: a model, and its comparison with `ekf` on unseen seeds."""

import json
import shlex
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from netsim.core.defaults import DQN_STEPS
from netsim.core.errors import InputError
from netsim.core.folders import expand_home
from netsim.core.plugins import running_plugins
from netsim.core.seed_ranges import VALIDATION_SEED
from netsim.experiments.arguments import chosen_recipes
from netsim.experiments.comparing import compare
from netsim.experiments.own_metrics import OwnMetrics
from netsim.experiments.predictor_training import PREDICTOR_STEPS, train_predictor
from netsim.experiments.site_models import write_model
from netsim.experiments.training_folder import EVALUATION, training_folder
from netsim.experiments.training_run import run_training
from netsim.learning.policies.dqn_settings import dqn_options
from netsim.learning.policies.settings import agent_settings
from netsim.records.results import Results
from netsim.scenario.loading import load_scenario
from netsim.scenario.settings import Scenario
from netsim.transfer.adapting import train_fully
from netsim.transfer.sites import TransferSite


@running_plugins()
def train(
    scenario: str | Path | Scenario,
    agent: str,
    *,
    out: str | Path,
    steps: int | None = None,
    preset: str = "default",
    options: Mapping[str, Any] | None = None,
    overrides: Mapping[str, Any] | None = None,
    device: str = "cpu",
    seeds: int = 3,
    overwrite: bool = False,
    progress: bool = False,
) -> Results:
    """Train an agent, and then compare it with `ekf` on seeds that it has not seen.

    For `ippo` and `itd3`, the same call again resumes from the last checkpoint.

    Args:
        scenario: A bundled name, a TOML file, or a loaded `Scenario`.
        agent: "ippo", "itd3", "dqn" or "predictor". A predictor is compared with its own baselines.
        out: The folder for the model, which can then be named as a controller.
        steps: How long to train. For `ippo` and `itd3` a step is one frame of one pair, and the
            default is 6 million, or 2 million for the preset "probing".
        preset: A set of the agent's settings, such as "paper".
        options: Single settings to change, such as `{"discount": 0.9}`.
        overrides: Scenario keys to change, such as `{"radio.carrier_ghz": 60}`.
        device: "cpu", "cuda" or "cuda:N".
        seeds: How many seeds the final comparison uses.
        overwrite: Whether to delete the training in `out`, and start anew.
        progress: Whether to show progress on the terminal.

    Returns:
        The final comparison.
    """
    source, folder = scenario, expand_home(out)
    scenario = load_scenario(scenario, overrides)
    default_steps = {"dqn": DQN_STEPS, "predictor": PREDICTOR_STEPS}.get(agent)
    if default_steps is None:
        settings = agent_settings(agent, preset, options, scenario.radio)
        default_steps = 2_000_000 if settings.probes else 6_000_000
    steps = default_steps if steps is None else steps
    for name, count, most in (("steps", steps, 10**12), ("seeds", seeds, 1000)):
        if not 1 <= count <= most:
            raise InputError(f"{name} is a count from 1 to {most:,}, not {count}")
    chosen_recipes(scenario, ["ekf"], None)  # what would stop the comparison shows now
    OwnMetrics(scenario.metrics)

    name = source.name if isinstance(source, Scenario) else str(source)
    command = command_of(name, agent, preset, options or {}, overrides or {})
    if agent == "predictor":
        if (preset, device) != ("default", "cpu"):
            raise InputError("predictor has only the default preset, and trains on the cpu alone")
        return train_predictor(
            scenario,
            folder,
            options or {},
            steps=steps,
            command=command,
            seeds=seeds,
            overwrite=overwrite,
            progress=progress,
        )
    if agent == "dqn":
        chosen, site = dqn_options(preset, options), TransferSite.of(scenario).on_route()
        if device != "cpu":
            raise InputError("dqn trains on the cpu alone")
    with training_folder(folder, scenario, overwrite, resumes=agent != "dqn") as clear:
        if agent == "dqn":
            model = train_fully(site, chosen, steps)
            clear()
            write_model(model, site, command(steps), folder)
        else:
            run_training(scenario, settings, folder, steps, device, overwrite, progress, command)
        return compare(
            scenario,
            ["ekf", f"./{folder}" if str(folder) == "ekf" else folder],
            baseline="ekf",
            overrides={"seed": VALIDATION_SEED + 1},
            seeds=seeds,
            out=folder / EVALUATION,
            progress=progress,
        )


def command_of(
    scenario: str, agent: str, preset: str, options: Mapping[str, Any], overrides: Mapping[str, Any]
) -> Callable[[int], str]:
    """The command for a model's card, given the steps."""
    flags = [f"--preset={preset}"] * (preset != "default")
    for flag, values in (("set", overrides), ("option", options)):
        flags += [f"--{flag}={key}={_word(value)}" for key, value in values.items()]
    words = ["netsim", "train", scenario, f"--agent={agent}"]
    return lambda steps: shlex.join([*words, f"--steps={steps}", *flags])


def _word(value: Any) -> str:
    return json.dumps(value) if isinstance(value, bool | list | tuple) else str(value)
