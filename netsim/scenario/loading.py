"""Reads a scenario: the files that it extends, its own keys, then the overrides."""

import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

from netsim.errors import InputError, suggest
from netsim.folders import MODEL_CARD, SHIPPED_MODELS, bundled_folder, expand_home
from netsim.scenario.settings import Scenario

DEFAULT = "highway"
MAX_DEPTH = 32
MAX_BYTES = 1_000_000
_SOURCES = ("road", "sumocfg", "trace")


class _Layer(NamedTuple):
    origin: str
    keys: dict[str, Any]


def bundled_scenarios() -> dict[str, Path]:
    return {path.stem: path for path in sorted(bundled_folder("scenarios").glob("*.toml"))}


def load_scenario(
    scenario: str | Path | Scenario = DEFAULT, overrides: Mapping[str, Any] | None = None
) -> Scenario:
    """Load a TOML file or a bundled name, with overrides such as `{"radio.carrier_ghz": 60}`."""
    if isinstance(scenario, Scenario):
        layers = [_Layer(scenario.name, scenario.model_dump(exclude_none=True))]
    else:
        layers = _read_layers(_find(str(scenario), Path(), ""), ())
    if overrides and "extends" in overrides:
        raise InputError("--set: extends works only in a file; name that scenario instead")
    if overrides:
        layers.append(_Layer("--set", _anchored(_nested(overrides), Path())))
    merged: dict[str, Any] = {}
    for layer in layers:
        _drop_replaced_source(merged, layer.keys)
        merged = _merged(merged, layer.keys)
    try:
        return Scenario.model_validate(merged)
    except ValidationError as error:
        raise InputError(_explain(error.errors()[0], layers)) from None


def parse_overrides(assignments: Iterable[str]) -> dict[str, Any]:
    """Read `KEY=VALUE` words. A value is TOML, or else plain text."""
    overrides = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not (key and equals):
            raise InputError(f"--set {assignment}: write KEY=VALUE, as in radio.carrier_ghz=60")
        try:
            overrides[key] = tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            overrides[key] = text
    return overrides


def _find(name: str, folder: Path, context: str) -> Path:
    bundled = bundled_scenarios()
    if name in bundled:
        return bundled[name]
    path = folder / expand_home(name)
    if path.is_file():
        return path
    hint = "" if path.suffix else f" It is not a bundled name either. {suggest(name, bundled)}"
    raise InputError(f"{context}{path}: no such scenario file.{hint}")


def _read_layers(path: Path, extended_by: tuple[Path, ...]) -> list[_Layer]:
    if path.resolve() in extended_by:
        raise InputError(f"{path}: extends leads back to this file")
    if len(extended_by) > MAX_DEPTH:
        raise InputError(f"{path}: extends goes more than {MAX_DEPTH} files deep")
    keys = _read_toml(path)
    if not keys:
        raise InputError(f'{path}: the file has no keys; start it with extends = "{DEFAULT}"')
    parent = keys.pop("extends", DEFAULT)
    layer = _Layer(str(path), _anchored({"name": path.stem} | keys, path.parent))
    if path == bundled_scenarios()[DEFAULT]:
        return [layer]
    if not isinstance(parent, str):
        raise InputError(f"{path}: extends must be one file or bundled name, in quotes")
    parent_path = _find(parent, path.parent, f"{path}: extends: ")
    return [*_read_layers(parent_path, (*extended_by, path.resolve())), layer]


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: a scenario file holds at most {MAX_BYTES:,} bytes")
        return tomllib.loads(path.read_text("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except (OSError, RecursionError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"{path}: cannot be read as TOML: {error}") from None


def _nested(dotted: Mapping[str, Any]) -> dict[str, Any]:
    keys: dict[str, Any] = {}
    for key, value in dotted.items():
        if hasattr(value, "tolist"):  # numpy's numbers, as from np.arange
            value = value.tolist()
        for part in reversed(key.split(".")):
            value = {part: value}
        keys = _merged(keys, value)
    return keys


def _merged(base: dict[str, Any], top: dict[str, Any]) -> dict[str, Any]:
    both = dict(base)
    for key, value in top.items():
        below = base.get(key, {})
        nested = isinstance(value, dict) and isinstance(below, dict)
        both[key] = _merged(below, value) if nested else value
    return both


def _table(keys: dict[str, Any], name: str) -> dict[str, Any]:
    """A table, or an empty one where validation will complain later."""
    return keys[name] if isinstance(keys.get(name), dict) else {}


def _drop_replaced_source(merged: dict[str, Any], keys: dict[str, Any]) -> None:
    old, new = _table(merged, "mobility"), _table(keys, "mobility")
    if any(source in new for source in _SOURCES) and not ("road" in old and "road" in new):
        merged.pop("mobility", None)


def _anchored(keys: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Make the paths in a layer absolute."""

    def absolute(path: str | Path) -> str:
        return str((folder / expand_home(path)).resolve())

    def plugin(name: Any) -> Any:
        if not isinstance(name, str):
            return name
        file, _, class_name = name.rpartition(":")
        if file.endswith(".py"):
            return f"{absolute(file)}:{class_name}"
        is_model = (folder / name / MODEL_CARD).exists() and not (SHIPPED_MODELS / name).exists()
        return absolute(name) if is_model or "/" in name else name

    mobility, labels = _table(keys, "mobility"), _table(keys, "controllers")
    for key in ("sumocfg", "trace"):
        if isinstance(mobility.get(key), str | Path):
            mobility[key] = absolute(mobility[key])
    for label in labels:
        if "use" in _table(labels, label):
            labels[label]["use"] = plugin(labels[label]["use"])
    for name, use in _table(keys, "metrics").items():
        keys["metrics"][name] = plugin(use)
    if isinstance(keys.get("compare"), list):
        keys["compare"] = [plugin(name) for name in keys["compare"]]
    return keys


def _explain(error: Mapping[str, Any], layers: list[_Layer]) -> str:
    """Turn pydantic's complaint into one that names the file, the key and the cure."""
    place = [part for part in error["loc"][:2] if isinstance(part, str)]
    key = ".".join(place)
    origin = next(layer.origin for layer in reversed(layers) if _holds(layer.keys, place))
    if error["type"] == "extra_forbidden":
        return f"{origin}: unknown key '{key}'. {_nearest_key(place)}"
    if error["type"] == "value_error":
        return f"{origin}: {key + ': ' if key else ''}{error['ctx']['error']}"
    if key == "radio.channels":
        return f'{origin}: {key} must be from 1 to 10,000, or "per-vehicle", not {error["input"]!r}'
    if error["type"] in ("model_type", "dict_type"):
        return f"{origin}: {key} must be a table, written [{key}]"
    if error["type"] in ("tuple_type", "too_long", "missing") and key != "compare":
        return f"{origin}: {key} must be two numbers, written [lowest, highest]"
    return f"{origin}: {key}: {error['msg'].replace('Input', 'it')}, not {error['input']!r}"


def _holds(keys: dict[str, Any], place: list[str]) -> bool:
    return not place or (place[0] in keys and _holds(_table(keys, place[0]), place[1:]))


def _nearest_key(place: list[str]) -> str:
    sections = {
        name: list(field.annotation.model_fields)
        for name, field in Scenario.model_fields.items()
        if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel)
    }
    for section, keys in sections.items():
        if place[-1] in keys:
            return f"Did you mean '{section}.{place[-1]}'?"
    if len(place) == 1:
        return suggest(place[0], ["extends", *Scenario.model_fields])
    if place[-1] in ("extends", *Scenario.model_fields):
        return f"'{place[-1]}' belongs at the top of the file, above the first [table]."
    return suggest(place[1], sections[place[0]])
