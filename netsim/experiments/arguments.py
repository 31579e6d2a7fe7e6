"""Reads the arguments that the experiments share: counts, controllers and the baseline."""

from collections.abc import Container, Sequence
from numbers import Integral
from typing import Any

from netsim.controllers.registry import (
    ControllerName,
    Recipe,
    find_recipe,
    label_of,
    refuse_idle_tables,
    scenario_recipes,
)
from netsim.core.errors import InputError
from netsim.core.seed_ranges import MAX_SEEDS
from netsim.learning.policies.models import StoredModel
from netsim.scenario.settings import MAX_SEED, Scenario


def check_counts(scenario: Scenario, seeds: int, jobs: int) -> None:
    most = min(MAX_SEEDS, MAX_SEED - scenario.seed + 1)
    if not (isinstance(seeds, Integral) and 1 <= int(seeds) <= most):
        raise InputError(f"seeds is a count from 1 to {most:,}, not {seeds!r}")
    if not (isinstance(jobs, Integral) and int(jobs) >= 1):
        raise InputError(f"jobs is a count from 1 up, not {jobs!r}")


def listed(names: Sequence[Any]) -> list[Any]:
    """A list, also from words with commas between them."""
    if isinstance(names, str):
        names = [name.strip() for name in names.split(",") if name.strip()]
    return list(dict.fromkeys(names))


def chosen_recipes(
    scenario: Scenario, names: Sequence[ControllerName] | None, baseline: ControllerName | None
) -> tuple[list[Recipe], str | None]:
    if names is None:
        recipes = scenario_recipes(scenario)
    else:
        recipes = [find_recipe(name, scenario) for name in listed(names)]
    if not recipes:
        raise InputError("name at least one controller; `netsim list` shows them")
    labels = [recipe.label for recipe in recipes]
    if baseline is not None and label_of(baseline) not in labels:
        recipes.insert(0, find_recipe(baseline, scenario))
    refuse_idle_tables(recipes, scenario)
    for recipe in recipes:
        if labels.count(recipe.label) > 1:
            raise InputError(f"two controllers are named '{recipe.label}'; rename one")
        if not isinstance(recipe.use, StoredModel):  # which was checked as it was read
            recipe.make()  # bad parameters show now, not after the traffic is made
    if baseline is not None:
        return recipes, label_of(baseline)
    return recipes, default_baseline(labels)


def default_baseline(labels: Container[str]) -> str | None:
    return next((it for it in ("exhaustive", "full-sweep") if it in labels), None)
