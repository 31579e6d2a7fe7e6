"""Loads a class that a user names: `file.py:Class`, or an installed entry point."""

import hashlib
import importlib.util
import sys
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from netsim.errors import InputError, own_traceback, suggest
from netsim.folders import expand_home

CONTROLLERS = "netsim.controllers"
METRICS = "netsim.metrics"


def installed(group: str) -> list[str]:
    return sorted(entry_points(group=group).names)


def load_class(name: str, group: str) -> Any:
    file, _, class_name = name.rpartition(":")
    if file:
        members = vars(_import_file(expand_home(file).resolve()))
        if class_name not in members:
            classes = [key for key, value in members.items() if isinstance(value, type)]
            raise InputError(f"{file} has no class '{class_name}'. {suggest(class_name, classes)}")
        return members[class_name]
    if name not in installed(group):
        raise InputError(f"'{name}' is not installed in {group}; for a file, write file.py:Class")
    try:
        return entry_points(group=group)[name].load()
    except Exception as error:
        raise InputError(f"'{name}' cannot be imported:\n{own_traceback(error)}") from error


def _import_file(path: Path) -> ModuleType:
    """Run a file afresh, so that edits count and no state passes from one run to the next."""
    name = f"netsim_plugin_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or not path.is_file():
        raise InputError(f"{path}: no such Python file")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # as for a script, its neighbours can be imported
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except Exception as error:
        raise InputError(f"{path} cannot be imported:\n{own_traceback(error)}") from error
    return module
