"""Finds a controller by name: a label, a built-in, a model, an entry point or `file.py:Class`."""

import inspect
import logging
import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any

from netsim.antenna.equipment import codebooks_of
from netsim.controllers.builtin.climber import Climber
from netsim.controllers.builtin.ekf import Ekf
from netsim.controllers.builtin.fusion.controller import Fusion
from netsim.controllers.builtin.fusion.measured import MeasuredFusion
from netsim.controllers.builtin.measured import EveryBeam, Knn
from netsim.controllers.builtin.oracle import Oracle
from netsim.controllers.builtin.prediction.baselines import BestOfB, FullSweep, HoldLastBest
from netsim.controllers.builtin.sweeps import Exhaustive, Exhaustive5ms, ExhaustiveCsi, Hierarchical
from netsim.controllers.interface import Controller
from netsim.controllers.single_end import EndController, EveryEnd
from netsim.core.errors import InputError, UnfitError, own_traceback, suggest
from netsim.core.folders import MODEL_CARD, SHIPPED_MODELS, expand_home
from netsim.core.plugins import CONTROLLERS, installed, load_class
from netsim.learning.policies.models import StoredModel, shipped_model
from netsim.scenario.settings import Scenario

ControllerName = str | Path | type[Controller] | type[EndController]

BUILT_IN: dict[str, type[Controller]] = {
    "exhaustive": Exhaustive,
    "exhaustive-5ms": Exhaustive5ms,
    "exhaustive-csi": ExhaustiveCsi,
    "hierarchical": Hierarchical,
    "ekf": Ekf,
    "climber": Climber,
    "fusion": Fusion,
    "oracle": Oracle,
}
# TR 38.843's, which need gNB links.
PREDICTION_BASELINES: dict[str, type[Controller]] = {
    "full-sweep": FullSweep,
    "best-of-b": BestOfB,
    "hold": HoldLastBest,
}
CLASSES = BUILT_IN | PREDICTION_BASELINES
# In a replay of measured data.
MEASURED: dict[str, type[Controller]] = {
    "exhaustive": EveryBeam,
    "knn": Knn,
    "fusion": MeasuredFusion,
}
TRAINED = {
    "itd3": "TD3 with a GRU. It probes and steers, or on the V2V paper's radio only steers.",
    "itd3-absolute": "`itd3` with the V2V paper's observation and absolute actions.",
    "ippo": "PPO. It probes and steers, or on the V2V paper's radio picks a codeword.",
    "dqn": "The transfer paper's choice among a gNB's four beams, from the user's position.",
    "predictor": "Predicts the gNB's best beams from a few measured ones, as in TR 38.843.",
}
DEFAULT_COMPARISON = (
    "exhaustive",
    "exhaustive-5ms",
    "exhaustive-csi",
    "hierarchical",
    "ekf",
    "climber",
    "itd3",
    "fusion",
    "oracle",
)

_log = logging.getLogger("netsim")


@dataclass(frozen=True)
class Recipe:
    """How to make a fresh controller, in this process or another."""

    label: str
    use: str | type[Any] | StoredModel
    parameters: dict[str, Any] = field(default_factory=dict)

    def make(self) -> Controller:
        parameters = dict(self.parameters)
        delay_ms = parameters.pop("decision_delay_ms", None)
        if isinstance(self.use, StoredModel):
            if parameters:
                raise InputError(f"controller '{self.label}' has no parameter {min(parameters)}")
            controller: Controller = self.use.controller()
        else:
            controller = self._construct(parameters)
        if delay_ms is not None:
            controller.decision_delay_ms = delay_ms
        return controller

    def misfit(self, scenario: Scenario) -> str | None:
        if isinstance(self.use, StoredModel):
            return self.use.misfit(scenario)
        kind, codebooks = self._kind(), codebooks_of(scenario)
        try:
            return kind.misfit(scenario, codebooks)
        except Exception as error:
            raise InputError(f"controller '{self.label}': {own_traceback(error)}") from error

    def _kind(self) -> Any:
        kind: Any = self.use
        if isinstance(kind, str):
            kind = CLASSES.get(kind) or load_class(kind, CONTROLLERS)
        if not (isinstance(kind, type) and issubclass(kind, Controller | EndController)):
            raise InputError(
                f"controller '{self.label}' must be a subclass of netsim.Controller "
                "or netsim.EndController"
            )
        return kind

    def _construct(self, parameters: dict[str, Any]) -> Controller:
        kind = self._kind()
        try:
            if issubclass(kind, EndController):
                return EveryEnd(partial(kind, **parameters))
            return kind(**parameters)
        except (Exception, SystemExit) as error:
            known = ["decision_delay_ms", *_keywords(kind)]
            unknown = [name for name in parameters if name not in known and name in str(error)]
            if unknown and isinstance(error, TypeError):
                cause = f"has no parameter '{unknown[0]}'. {suggest(unknown[0], known)}"
            else:
                cause = f"cannot be made with {parameters}: {own_traceback(error)}"
            raise InputError(f"controller '{self.label}' {cause}") from error


def _keywords(kind: type[Any]) -> list[str]:
    """Those of a constructor, and of its base's if it passes others on."""
    found = inspect.signature(kind).parameters.values()
    named = [it.name for it in found if it.kind is not it.VAR_KEYWORD]
    return named if len(named) == len(found) else named + _keywords(kind.__mro__[1])


def controller_names() -> list[str]:
    return list(dict.fromkeys([*CLASSES, *TRAINED, *installed(CONTROLLERS)]))


def scenario_recipes(scenario: Scenario) -> list[Recipe]:
    """The controllers that `compare` runs unless told otherwise."""
    if scenario.compare is not None:
        labels = _short_labels(list(dict.fromkeys(scenario.compare)), scenario)
        return [replace(find_recipe(it, scenario), label=label) for it, label in labels.items()]
    recipes = []
    known = controller_names()
    own = [name for name, it in scenario.controllers.items() if "use" in it or name in known]
    for name in dict.fromkeys([*DEFAULT_COMPARISON, *own]):
        try:
            recipes.append(find_recipe(name, scenario))
        except UnfitError as error:
            if name in scenario.controllers:
                raise
            _log.warning("Left out: %s", error)
    return recipes


def label_of(name: ControllerName) -> str:
    if isinstance(name, str | Path):
        return str(name)
    if not isinstance(name, type):
        raise InputError(f"pass the class {type(name).__name__}, not an instance of it")
    return name.__name__


def _short_labels(names: list[str], scenario: Scenario) -> dict[str, str]:
    """Loading made paths absolute. Each goes by its table or its last part, if that is unique."""
    short = [
        it if it in scenario.controllers else _table_by_path(it, scenario) or Path(it).name
        for it in names
    ]
    taken = [*short, *controller_names(), *(it for it in scenario.controllers if it not in short)]
    return {
        name: label if taken.count(label) == 1 else name
        for name, label in zip(names, short, strict=True)
    }


def _table_by_path(name: str, scenario: Scenario) -> str | None:
    """The table that names a controller's file or folder by the end of its path."""
    found = [
        key
        for key, table in scenario.controllers.items()
        if re.search("[:/]", key)
        and "use" not in table
        and Path(name).as_posix().endswith("/" + re.sub(r"^([.~]+/)+", "", posixpath.normpath(key)))
    ]
    return max(found, key=len, default=None)


def table_of(label: str, scenario: Scenario) -> str:
    """The scenario's table for a label. `file.py:Class` may leave out the file."""
    if label in scenario.controllers:
        return label
    short = label.rpartition(":")[2]
    taken = "use" in scenario.controllers.get(short, {})
    return _table_by_path(label, scenario) or (label if taken else short)


def refuse_idle_tables(recipes: Sequence[Recipe], scenario: Scenario) -> None:
    """A misspelt table would leave a controller running, unnoticed, on its defaults."""
    if not scenario.controllers:
        return
    labels = [recipe.label for recipe in recipes]
    known = [*controller_names(), *labels, *(label.rpartition(":")[2] for label in labels)]
    known += [table_of(label, scenario) for label in labels]
    for name, table in scenario.controllers.items():
        # One for a class or a file may be meant for another run, unless it is nearly one of these.
        nearly = get_close_matches(name.lower(), [it.lower() for it in known], 1, 0.85)
        for_later = re.match(r"[A-Z]|.*[:/]", name) and not nearly
        if "use" not in table and name not in known and not for_later:
            raise InputError(
                f'controllers.{name} is for no controller in this run; give it use = "NAME", '
                f"or mend its name. {suggest(name, known)}"
            )


def find_recipe(name: ControllerName, scenario: Scenario) -> Recipe:
    """Raises UnfitError for a controller that cannot run on the scenario."""
    recipe = _recipe(name, scenario)
    if reason := recipe.misfit(scenario):
        raise UnfitError(f"'{recipe.label}' does not fit this scenario: {reason}.")
    if isinstance(recipe.use, StoredModel) and (differences := recipe.use.differences(scenario)):
        more = f", and {len(differences) - 3} more" if len(differences) > 3 else ""
        _log.warning("'%s' was trained with %s%s.", recipe.label, ", ".join(differences[:3]), more)
    return recipe


def _recipe(name: ControllerName, scenario: Scenario) -> Recipe:
    label = label_of(name)
    parameters = dict(scenario.controllers.get(table_of(label, scenario), {}))
    use = parameters.pop("use", label)
    if isinstance(name, type):
        return Recipe(label, name, parameters)

    known, folder = [use] if use in CLASSES else controller_names(), expand_home(use)
    if use in known and not isinstance(name, Path):
        if (folder / MODEL_CARD).exists():
            _log.warning("'%s' is netsim's own. For the folder of that name, write ./%s", use, use)
        if use not in TRAINED:
            return Recipe(label, use, parameters)
        model = shipped_model(SHIPPED_MODELS / use, scenario)
    elif use and folder.is_dir():
        model = StoredModel.read(folder)
    elif use == "knn":
        raise InputError("'knn' learns from measured data, so it runs only in `netsim replay`")
    elif ":" in use:
        return Recipe(label, use, parameters)
    elif use.endswith(".py"):
        raise InputError(f"{use}: name the class too, as in {use}:MyController")
    elif "/" in use:
        raise InputError(f"{use}: no such model folder")
    elif use == label and label in scenario.controllers:
        raise InputError(f'controllers.{label} needs use = "NAME". {suggest(use, known)}')
    elif use in scenario.controllers:
        raise InputError(f"controllers.{label}.use names a label; name a controller instead")
    else:
        labels = [other for other in scenario.controllers if other != label]
        raise InputError(f"unknown controller '{use}'. {suggest(use, [*known, *labels])}")
    return Recipe(label, model, parameters)
