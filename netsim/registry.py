"""Finds a controller by its name: a label, a built-in, an entry point or `file.py:Class`."""

import hashlib
import importlib.util
import inspect
import sys
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from netsim.controllers.builtin.ekf import Ekf
from netsim.controllers.builtin.oracle import Oracle
from netsim.controllers.builtin.sweeps import Exhaustive, Exhaustive5ms, Hierarchical
from netsim.controllers.interface import Controller
from netsim.errors import InputError, own_traceback, suggest
from netsim.scenario.settings import Scenario

ControllerName = str | type[Controller]

ENTRY_POINTS = "netsim.controllers"
BUILT_IN: dict[str, type[Controller]] = {
    "exhaustive": Exhaustive,
    "exhaustive-5ms": Exhaustive5ms,
    "hierarchical": Hierarchical,
    "ekf": Ekf,
    "oracle": Oracle,
}


@dataclass(frozen=True)
class Recipe:
    """How to make a fresh controller, in this process or another."""

    label: str
    use: str | type[Controller]
    parameters: dict[str, Any] = field(default_factory=dict)

    def make(self) -> Controller:
        kind = find_class(self.use) if isinstance(self.use, str) else self.use
        if not (isinstance(kind, type) and issubclass(kind, Controller)):
            raise InputError(f"controller '{self.label}' must be a subclass of netsim.Controller")
        try:
            return kind(**self.parameters)
        except (TypeError, ValueError) as error:
            known = ", ".join(map(str, inspect.signature(kind).parameters)) or "none"
            raise InputError(
                f"controller '{self.label}' cannot be made with {self.parameters}: {error}. "
                f"Its parameters: {known}."
            ) from error


def scenario_controllers(scenario: Scenario) -> list[str]:
    """Those that `compare` runs unless told otherwise."""
    return list(scenario.compare or dict.fromkeys([*BUILT_IN, *scenario.controllers]))


def find_recipe(name: str | type[Controller], scenario: Scenario) -> Recipe:
    if not isinstance(name, str):
        label = getattr(name, "__name__", None)
        if label is None:
            raise InputError(f"pass the class {type(name).__name__}, not an instance of it")
        return Recipe(label, name, dict(scenario.controllers.get(label, {})))
    parameters = dict(scenario.controllers.get(name, {}))
    use = parameters.pop("use", name)
    if ":" not in use and use not in (names := controller_names()):
        if use.endswith(".py"):
            raise InputError(f"{use}: name the class too, as in {use}:MyController")
        if name in scenario.controllers and use == name:
            raise InputError(f'controllers.{name} needs use = "NAME". {suggest(use, names)}')
        labels = [label for label in scenario.controllers if label != name]
        raise InputError(f"unknown controller '{use}'. {suggest(use, [*names, *labels])}")
    return Recipe(name, use, parameters)


def controller_names() -> list[str]:
    return list(dict.fromkeys([*BUILT_IN, *sorted(entry_points(group=ENTRY_POINTS).names)]))


def find_class(name: str) -> Any:
    if name in BUILT_IN:
        return BUILT_IN[name]
    file, _, class_name = name.rpartition(":")
    if not file:
        return entry_points(group=ENTRY_POINTS)[name].load()
    members = vars(_import_file(Path(file).expanduser().resolve()))
    if class_name not in members:
        classes = [key for key, value in members.items() if isinstance(value, type)]
        raise InputError(f"{file} has no class '{class_name}'. {suggest(class_name, classes)}")
    return members[class_name]


def _import_file(path: Path) -> Any:
    """Run a file afresh, so that edits count and no state passes from one run to the next."""
    name = f"netsim_plugin_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or not path.is_file():
        raise InputError(f"{path}: no such Python file")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    sys.path.insert(0, str(path.parent))  # as for a script, its neighbours can be imported
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except Exception as error:
        raise InputError(f"{path} cannot be imported:\n{own_traceback(error)}") from error
    finally:
        sys.path.remove(str(path.parent))
    return module
