"""The tests of the V2V reproduction: which agents run in which settings."""

from collections.abc import Callable, Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from netsim.antenna.codebook import DATA_LEVELS
from netsim.controllers.registry import Recipe
from netsim.core.folders import SHIPPED_MODELS
from netsim.experiments.seeds import SeedRun, run_seed
from netsim.learning.policies.models import StoredModel
from netsim.papers.v2v import training
from netsim.papers.v2v.training import CARRIER, CARRIERS_GHZ, DENSITY, ERRORS_M, SCENARIO
from netsim.papers.v2v.variants import Exploring, OnAnyBeams, level_share
from netsim.records.results import Run
from netsim.scenario.loading import load_scenario

RECEIVERS = ("analog", "digital")
DENSITIES = (2000, 5100, 8000)
POWERS_DBM = {0.1: 20.0, 0.2: 23.01, 0.3: 24.77}  # by watts
BEAMS = (8, 16, 32, 64)
_OWN = {"vehicles_per_hour": 5100, "power_w": 0.1}  # the scenario's
OWN_SETTING = {"receiver": "analog"} | _OWN
_SHIPPED = {"itd3": "itd3-absolute", "ippo": "ippo", "ours": "itd3"}
_WRAPPERS = {"exploring": Exploring, "any-beams": OnAnyBeams}


class Trial(NamedTuple):
    about: dict[str, Any]
    overrides: Mapping[str, Any]
    agents: Mapping[str, str]  # by label: a name in AGENTS, or a built-in controller


def trials(trained: bool) -> Iterator[Trial]:
    for receiver, ghz, density, watts in product(RECEIVERS, CARRIERS_GHZ, DENSITIES, POWERS_DBM):
        setting = {"vehicles_per_hour": density, "power_w": watts}
        if setting.items() & _OWN.items():
            own_density = ghz == 24 and density in training.OTHER_DENSITIES
            itd3 = f"itd3-{density}vph" if own_density else f"itd3-{ghz}GHz"
            agents = {"ekf": "ekf", "itd3": itd3, "ippo": f"ippo-{ghz}GHz", "ours": "ours-0.1m"}
            keys = {CARRIER: ghz, DENSITY: density, "radio.tx_power_dbm": POWERS_DBM[watts]}
            yield Trial(
                {"part": "grid", "receiver": receiver, "carrier_ghz": ghz} | setting,
                keys | {"radio.receiver": receiver},
                agents | ({"exploring": itd3} if setting == _OWN else {}),
            )
    for error_m in ERRORS_M:
        agents = {"ekf": "ekf", "itd3": "itd3-24GHz", "ours": f"ours-{error_m}m"}
        yield Trial({"part": "errors", "error_m": error_m}, training.with_error(error_m), agents)
    for beams in BEAMS:
        # Beams as wide as their spacing, and pairs near enough for the widest.
        keys = {"radio.beams": beams, "radio.columns": beams // 4, "links.max_distance_m": 100}
        agents = {"exhaustive": "exhaustive", "any-beams": "itd3-24GHz"}
        yield Trial({"part": "beams", "beams": beams}, keys, agents)
    if trained:
        agents = {"itd3": "itd3-24GHz"} | {it: f"itd3-{it}" for it in training.ABLATIONS}
        yield Trial({"part": "ablations"}, {}, agents)


def run_trial(
    task: tuple[Trial, int, float, Path | None], advance: Callable[[float], None]
) -> list[Run]:
    """Test seeds take the training seeds' models in turn; without a folder, the shipped ones."""
    trial, seed, duration_s, models = task
    recipes = []
    for label, name in trial.agents.items():
        if name not in training.AGENTS:
            recipes.append(Recipe(label, name))
            continue
        folder = SHIPPED_MODELS / _SHIPPED[name.split("-")[0]] / SCENARIO
        if models:
            folder = training.model_folder(
                models, name, training.SEEDS[(seed - 1) % len(training.SEEDS)]
            )
        model, wrapper = StoredModel.read(folder), _WRAPPERS.get(label)
        recipes.append(
            Recipe(label, wrapper, {"model": model}) if wrapper else Recipe(label, model)
        )
    scenario = load_scenario(SCENARIO, {**trial.overrides, "duration_s": duration_s})
    levels = {f"level{it}": level_share(it) for it in DATA_LEVELS if "exploring" in trial.agents}
    return run_seed(SeedRun(scenario, seed, recipes, levels, animated=False), advance)
