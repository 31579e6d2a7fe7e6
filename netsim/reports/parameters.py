"""The scenario's keys, as a report shows them."""

from typing import Any

from netsim.records.study import Point, StudyResults, as_word
from netsim.scenario.loading import DEFAULT, bundled_scenarios, load_scenario
from netsim.scenario.section import dotted_keys


def changes(study: StudyResults) -> dict[str, dict[str, str]]:
    """For each scenario, after a few words on it: its keys that are not the bundled one's.

    One of another name is set against the defaults. Swept keys are left out.
    """
    bundled, varied = bundled_scenarios(), {"name", "seed", *study.swept}
    varied |= {key for it in study.swept for key in study.axes.get(it, ())}
    found: dict[str, dict[str, str]] = {}
    for point in {it.keys["scenario"]: it for it in study.points}.values():
        base = point.scenario.name if point.scenario.name in bundled else DEFAULT
        usual = dotted_keys(load_scenario(base).resolved())
        changed = {
            key: as_word(value)
            for key, value in _keys_of(point).items()
            if value != usual.get(key) and key not in varied and value is not None
        }
        name = point.scenario.name
        words = f"{name} differs from the default scenario, {base},"
        found[f"These runs differ from the bundled {base}" if base == name else words] = changed
    return found


def _keys_of(point: Point) -> dict[str, Any]:
    """Those that bear on its runs."""
    keys, unused = point.scenario.resolved(), point.scenario.unused_tables
    return {
        key: value
        for key, value in dotted_keys(keys).items()
        if key.split(".")[0] not in ("format", "compare", *unused) and value not in ([], {})
    }


def parameters(study: StudyResults) -> dict[str, str]:
    """Each key that bears on the runs, with all the values that it took."""
    values: dict[str, dict[str, None]] = {}
    for point in study.points:
        for key, value in _keys_of(point).items():
            if value is not None:
                values.setdefault(key, {})[as_word(value)] = None
    return {key: "; ".join(words) for key, words in values.items()}
