"""The files that a run reads: its data, its plug-ins, and all that those lead to."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from importlib.metadata import entry_points
from itertools import islice
from pathlib import Path
from typing import Any

from netsim.channel.imported import reading
from netsim.controllers.registry import CLASSES, Recipe
from netsim.core.errors import InputError
from netsim.core.plugins import CONTROLLERS, reached_by
from netsim.core.snapshot import source_of
from netsim.io.checksums import file_digest
from netsim.learning.policies.models import StoredModel
from netsim.mobility.sources import map_files
from netsim.mobility.sumo_config import reached_files
from netsim.mobility.traces.files import companions
from netsim.scenario.files import named_files
from netsim.scenario.mobility import Mobility
from netsim.scenario.section import dotted_keys
from netsim.scenario.settings import Scenario

MAX_FILES = 10_000


def digest_of(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:32]


def with_paths(value: Any, change: Callable[[Path], Any], words: bool = True) -> Any:
    """Parameters, with each Path changed, and with `words` each text that names one."""
    if isinstance(value, dict):
        return {key: with_paths(it, change, words) for key, it in value.items()}
    if type(value) in (list, tuple):
        return type(value)(with_paths(it, change, words) for it in value)
    if words and isinstance(value, str) and value.strip("./") and os.path.exists(value):  # noqa: PTH110
        return change(Path(value))
    return change(value) if isinstance(value, Path) else value


def files_read(scenario: Scenario, recipes: Iterable[Recipe] = ()) -> Iterator[Path]:
    """Those that a command's output must not replace. None is read for its content."""
    yield from (it.path for it in named_files(scenario))
    yield from _traffic_files(scenario.mobility)
    yield from reading.companions(scenario.channel.paths_file)
    for recipe in recipes:
        named: list[Path] = []
        with_paths(recipe.parameters, named.append)
        yield from named


def _traffic_files(mobility: Mobility) -> list[Path]:
    """Those that the traffic brings with it, though no key names them."""
    net, others = companions(mobility) if mobility.trace else map_files(mobility)
    is_sumo = mobility.sumocfg is not None and mobility.sumocfg.is_file()
    reached = reached_files(mobility.sumocfg) if mobility.sumocfg and is_sumo else []
    return list(filter(None, (net, *others, *reached)))


class Inputs:
    """Hashes each input once, and remembers it. Plug-ins are loaded, into the snapshot."""

    def __init__(self, out: Path | None = None) -> None:
        """`out` does not count as part of a folder of inputs that it lies in."""
        self._out = out and Path(os.path.abspath(out))  # noqa: PTH100
        self.data: dict[Path, str] = {}
        self.code: dict[Path, bytes] = {}
        self.import_folders: dict[Path, None] = {}  # of modules that are not beside a plug-in
        self._stamps: dict[Path, tuple[int, int]] = {}
        self._known: dict[object, Any] = {}

    def of_scenario(self, scenario: Scenario, skip: Path | None = None) -> dict[str, str]:
        """A hash of the content behind each key that names a file or a plug-in."""
        found = {}
        for it in named_files(scenario):
            if it.class_name is not None:
                found[it.key] = self._of_plugin(it.plugin, "")
            elif it.path != skip:
                found[it.key] = self.of_path(it.path, f" Check {it.key}.")
        words = dotted_keys(scenario.model_dump(exclude={"name", "compare", "controllers"}))
        for name, group in self._once(_installed):
            keys = [key for key, word in words.items() if word == name]
            found |= {key: self._of_plugin(name, group) for key in keys}
        if beside := self._once(reading.companions, scenario.channel.paths_file):
            found["channel"] = digest_of([self.of_path(it) for it in beside])
        traffic = self._once(_traffic_files, scenario.mobility)
        return found | {"mobility": digest_of([self.of_path(it) for it in traffic])}

    def of_recipe(self, recipe: Recipe) -> str:
        use: Any = recipe.use
        if isinstance(use, StoredModel):
            use = use.card.model_dump()
        elif use not in CLASSES:
            use = self._of_plugin(use, CONTROLLERS)
        parameters = with_paths(recipe.parameters, lambda it: (it.name, self.of_path(it)))
        return digest_of((recipe.label, use, sorted(parameters.items())))

    def of_path(self, path: Path, hint: str = "") -> str:
        path = Path(os.path.abspath(path))  # noqa: PTH100 (a link keeps its name)
        if os.path.isdir(path):  # noqa: PTH112 (any text may come)
            inside = sorted(it for it in islice(path.rglob("*"), MAX_FILES + 1) if it.is_file())
            if len(inside) >= MAX_FILES:
                raise InputError(f"{path}: a folder of inputs holds under {MAX_FILES:,} files")
            out = self._out if self._out and path in self._out.parents else None
            kept = [it for it in inside if "__pycache__" not in it.parts and out not in it.parents]
            return digest_of([(it.relative_to(path).as_posix(), self.of_path(it)) for it in kept])
        if path not in self.data:
            try:
                self._stamps[path], self.data[path] = _stamp(path), file_digest(path)
            except OSError as error:
                raise InputError(f"{path}: cannot be read ({error.strerror}).{hint}") from None
        return self.data[path]

    def require_unchanged(self, *, or_saved: bool = False) -> None:
        """Runs that read a data file before and after an edit must not pass for alike.

        With `or_saved`, a file counts as changed even if its content is again as it was.
        """
        for path, stamp in self._stamps.items():
            if not path.is_file() or (
                _stamp(path) != stamp and (or_saved or file_digest(path) != self.data[path])
            ):
                raise InputError(f"{path} changed while it was in use; give the same command again")

    def _once(self, find: Callable[..., Any], *arguments: Any) -> Any:
        if (key := (find.__name__, repr(arguments))) not in self._known:
            self._known[key] = find(*arguments)
        return self._known[key]

    def _of_plugin(self, name: str, group: str) -> str:
        return self._once(self._hash_plugin, name, group)

    def _hash_plugin(self, name: str, group: str) -> str:
        file, _, class_name = name.rpartition(":")
        modules, libraries = reached_by(name, group)
        own = [Path(file).resolve()] if file else []
        texts = {it: source_of(it) for it in (*own, *(it for _, it in sorted(modules.items())))}
        self.code |= texts
        for module, path in modules.items():
            folder = path.parents[module.count(".") + (path.name == "__init__.py")]
            if not own or folder != own[0].parent:
                self.import_folders[folder] = None
        installed = sorted(self._once(_library_digest, it) for it in libraries)
        return digest_of((class_name, list(texts.values()), installed))


def _installed() -> list[tuple[str, str]]:
    """Every plug-in that a key other than a controller's could name, and its group."""
    points = entry_points()
    groups = [it for it in points.groups if it.startswith("netsim.") and it != CONTROLLERS]
    return [(name, it) for it in sorted(groups) for name in points.select(group=it).names]


def _library_digest(place: Path) -> str:
    return digest_of(
        [file_digest(it) for it in sorted(place.rglob("*.py")) or [place] if it.is_file()]
    )


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_mtime_ns, status.st_size
