"""Reads a study file, and checks every point of it before anything runs."""

import math
from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from netsim.controllers.registry import (
    Recipe,
    find_recipe,
    refuse_idle_tables,
    scenario_recipes,
    table_of,
)
from netsim.core.errors import InputError, UnfitError, suggest
from netsim.core.folders import expand_home
from netsim.core.seed_ranges import MAX_SEEDS
from netsim.engine.deciding import checked_delay_ns
from netsim.experiments.arguments import check_counts, default_baseline
from netsim.experiments.own_metrics import OwnMetrics
from netsim.experiments.sweeps.grids import distinct, read_grid
from netsim.mobility.sources import require_files
from netsim.records.metrics import BUILT_IN_METRICS
from netsim.records.study import OtherKeys
from netsim.scenario.loading import load_for, read_toml
from netsim.scenario.settings import Scenario

MAX_POINTS, MAX_RUNS = 10_000, 100_000


_Names = Annotated[list[str], BeforeValidator(distinct)]


class ReportKeys(BaseModel):
    """The table [report]."""

    model_config = ConfigDict(extra="forbid", strict=True)

    metrics: _Names = Field(default=[], max_length=12)
    other_keys: OtherKeys = "panels"


class _Study(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    format: Literal[1] = 1
    name: str | None = None
    scenario: _Names = Field(min_length=1)
    controllers: _Names | None = Field(None, min_length=1)
    baseline: str | None = None
    seeds: int = Field(3, ge=1, le=MAX_SEEDS)
    inputs: _Names = []
    grid: dict[str, Any] = {}
    axes: dict[str, dict[str, Any]] = {}
    report: ReportKeys = ReportKeys()


class Setting(NamedTuple):
    """A point of the grid."""

    keys: dict[str, Any]
    scenario: Scenario
    recipes: dict[str, Recipe | str]  # by label; or why that model cannot run here


class StudyPlan(NamedTuple):
    name: str
    owner: str | Path
    settings: list[Setting]
    seeds: int
    baseline: str | None
    inputs: list[Path]
    axes: Mapping[str, list[str]] = {}
    shown: ReportKeys = ReportKeys()

    @property
    def size(self) -> dict[str, int]:
        runs = self.seeds * sum(len(it.recipes) for it in self.settings)
        return {"points": len(self.settings), "runs": runs}


def read_plan(source: str | Path | Mapping[str, Any]) -> StudyPlan:
    if isinstance(source, Mapping):
        origin, folder, keys = "study", Path(), dict(source)
    else:
        path = expand_home(source)
        origin, folder, keys = str(source), path.parent, read_toml(path)
    study = _checked(keys, origin)
    grid = read_grid(study.grid, study.axes, origin)
    points = len(study.scenario) * math.prod(map(len, grid.steps))
    if points > MAX_POINTS or points * study.seeds * len(study.controllers or "1") > MAX_RUNS:
        raise InputError(
            f"{origin}: a study has at most {MAX_POINTS:,} points and {MAX_RUNS:,} runs"
        )
    inputs = [folder / expand_home(it) for it in study.inputs]
    if missing := [it for it in inputs if not it.exists()]:
        raise InputError(f"{origin}: inputs: {missing[0]}: no such file or folder")

    settings, made, read = [], set[str](), set[str]()
    for name, *values in product(study.scenario, *grid.steps):
        point = {key: value for step in values for key, value in step.items()}
        overrides = {key: point[key] for key in grid.keys}
        scenario = load_for(origin, folder, name, overrides)
        check_counts(scenario, study.seeds, 1)
        require_files(scenario)
        recipes = _recipes(study, scenario, origin, folder)
        read |= {table_of(it, scenario) for it in recipes}
        for it in recipes.values():  # bad parameters show now
            if isinstance(it, Recipe) and (key := repr((it.label, it.parameters))) not in made:
                made.add(key)
                checked_delay_ns(it.make().decision_delay_ms)
        OwnMetrics(scenario.metrics)
        settings.append(Setting({"scenario": name} | point, scenario, recipes))
    for key in grid.keys:
        if key.startswith("controllers.") and key.split(".")[1] not in read:
            hint = suggest(key.split(".")[1], sorted(read))
            raise InputError(f"{origin}: grid: '{key}' is for no controller of this study. {hint}")
    known = [*BUILT_IN_METRICS, *(name for it in settings for name in it.scenario.metrics)]
    for metric in study.report.metrics:
        if metric not in known:
            hint = suggest(metric, known)
            raise InputError(f"{origin}: report.metrics: there is no metric '{metric}'. {hint}")
    baseline = study.baseline or default_baseline(settings[0].recipes)
    # A folder is taken up by the study of its name; without one, by the same file or keys.
    stem = "study" if isinstance(source, Mapping) else Path(source).stem
    owner = (
        repr((study.scenario, grid.keys)) if isinstance(source, Mapping) else expand_home(source)
    )
    named = (study.name or stem, study.name or owner)
    return StudyPlan(*named, settings, study.seeds, baseline, inputs, grid.axes, study.report)


def _checked(keys: dict[str, Any], origin: str) -> _Study:
    if "scenario" not in keys:
        raise InputError(f'{origin}: a study needs scenario = "NAME"; see `netsim new study`')
    for key in keys:
        if key not in _Study.model_fields:
            hint = suggest(key, _Study.model_fields)
            hint = (
                "A scenario's keys go under [grid]."
                + " The metrics to show go under [report]." * (key == "metrics")
                if key in Scenario.model_fields and key != "seed"
                else hint
            )
            raise InputError(f"{origin}: unknown key '{key}'. {hint}")
    try:
        return _Study(**keys)
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].replace("Input", "it")
        where = ".".join(it for it in first["loc"] if isinstance(it, str))
        if first["type"] == "extra_forbidden":
            hint = suggest(str(first["loc"][-1]), ReportKeys.model_fields)
            raise InputError(f"{origin}: unknown key '{where}'. {hint}") from None
        raise InputError(f"{origin}: {where}: {cause}, not {first['input']!r}") from None


def _recipes(
    study: _Study, scenario: Scenario, origin: str, folder: Path
) -> dict[str, Recipe | str]:
    """Labels stay as they were typed, while their paths are anchored as a scenario's are."""
    recipes: dict[str, Recipe | str] = {}
    if study.controllers is None:
        recipes = {it.label: it for it in scenario_recipes(scenario)}
    typed = study.controllers or []
    if study.baseline and study.baseline not in (*typed, *recipes):
        typed = [study.baseline, *typed]
    anchored = load_for(origin, folder, scenario, {"compare": typed}).compare or ()
    for label, name in zip(typed, anchored, strict=True):
        try:
            recipes[label] = replace(find_recipe(name, scenario), label=label)
        except UnfitError as error:
            recipes[label] = str(error)
    refuse_idle_tables([it for it in recipes.values() if isinstance(it, Recipe)], scenario)
    return recipes
