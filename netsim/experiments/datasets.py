"""`dataset`: inputs and labels for beam prediction."""

import json
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save

from netsim.antenna.beam_sets import BeamSets
from netsim.core.compiled import Array
from netsim.core.errors import InputError
from netsim.core.folders import expand_home
from netsim.core.plugins import running_plugins
from netsim.core.seed_ranges import MAX_SEEDS, TRAINING_SEEDS, VALIDATION_SEED
from netsim.experiments.arguments import check_counts
from netsim.experiments.inputs import files_read
from netsim.experiments.workers import Advance, run_tasks
from netsim.io.output import claimed, protect_inputs
from netsim.learning.training.windows import Samples, Windows, gather_windows
from netsim.mobility.sources import load_trajectories, require_files
from netsim.mobility.trajectories import Trajectories
from netsim.records.results import versions
from netsim.scenario.loading import load_scenario
from netsim.scenario.settings import MAX_SEED, Scenario
from netsim.world.world import World

FORMAT = 1
SPLITS = ("train", "validation", "test")
FILES = ("dataset.json", *(f"{it}.safetensors" for it in SPLITS))
MAX_BYTES = 4_000_000_000
_HELD_OUT = 0.15  # for validation, and again for the test


@dataclass(frozen=True, repr=False)
class Dataset:
    """Three splits, each a dict of arrays such as `inputs` and `labels`, and their description."""

    train: Samples
    validation: Samples
    test: Samples
    summary: dict[str, Any]

    def __repr__(self) -> str:
        sizes = (f"{it['samples']:,} to {name}" for name, it in self.summary["splits"].items())
        return f"<Dataset of {self.summary['scenario']['name']}: {', '.join(sizes)}>"


@running_plugins()
def dataset(
    scenario: str | Path | Scenario,
    *,
    overrides: Mapping[str, Any] | None = None,
    seeds: int = 20,
    jobs: int = 1,
    out: str | Path | None = None,
    overwrite: bool = False,
    progress: bool = False,
) -> Dataset:
    """Make inputs and labels for beam prediction, as the scenario's `[prediction]` defines them.

    Args:
        scenario: A bundled name, a TOML file, or a loaded `Scenario`, with gNB links.
        overrides: Scenario keys to change, such as `{"prediction.set_b": "wide"}`.
        seeds: How many seeds to deal among the splits. They start 1,000,000 above the scenario's,
            so that a comparison meets none of them.
        jobs: How many processes to use.
        out: The folder for its files. Without it, none are written.
        overwrite: Whether to replace an earlier dataset in `out`.
        progress: Whether to show progress on the terminal.
    """
    scenario = load_scenario(scenario, overrides)
    sets = BeamSets.of(scenario)
    _check_size(scenario, sets, seeds, jobs)
    require_files(scenario)
    with nullcontext() if out is None else claimed(expand_home(out), FILES, overwrite) as output:
        protect_inputs(files_read(scenario))
        first = scenario.seed + TRAINING_SEEDS.start
        numbers = range(first, first + seeds)
        trace = load_trajectories(scenario) if scenario.mobility.trace else None
        found = run_tasks(partial(_gather, scenario, trace), numbers, jobs, progress)
        made = _split(scenario, sets, dict(zip(numbers, found, strict=True)))
        if output:
            output.write(partial(_write, made))
    return made


def _check_size(scenario: Scenario, sets: BeamSets, seeds: int, jobs: int) -> None:
    check_counts(scenario, seeds, jobs)
    if seeds < len(SPLITS):
        raise InputError(f"a dataset needs a seed for each of its three splits, not {seeds} in all")
    if scenario.seed > (most := MAX_SEED - VALIDATION_SEED - MAX_SEEDS):
        raise InputError(f"for a dataset, the scenario's seed is at most {most:,}")
    keys = scenario.prediction
    each_ms = keys.period_ms * keys.instants
    samples = seeds * scenario.links.max_pairs * scenario.duration_s * 1000 / each_ms
    size = 4 * samples * (2 * keys.history * len(sets.b) + keys.instants * len(sets.a))
    if size > MAX_BYTES:
        raise InputError(
            f"this dataset could take {size / 1e9:,.1f} GB, and the limit is {MAX_BYTES / 1e9:g}; "
            "use fewer seeds, or lower duration_s or links.max_pairs"
        )


def _gather(scenario: Scenario, trace: Trajectories | None, seed: int, advance: Advance) -> Windows:
    traffic = load_trajectories(scenario, seed) if trace is None else trace
    return gather_windows(World(scenario, traffic, seed), advance)


def _dealt(items: Sequence[Any]) -> list[Sequence[Any]]:
    held = max(round(_HELD_OUT * len(items)), 1)
    return [items[: -2 * held], items[-2 * held : -held], items[-held:]]


def _split(scenario: Scenario, sets: BeamSets, found: dict[int, Windows]) -> Dataset:
    """A trace or a SUMO configuration repeats its drives in every seed, so those are dealt too."""
    names = np.unique(np.concatenate([it.vehicles for it in found.values()]))
    by_vehicle = scenario.mobility.road is None
    if by_vehicle and 0 < len(names) < len(SPLITS):
        raise InputError(
            "every seed repeats this traffic's drives, so each split needs vehicles of its own, "
            f"and only {len(names)} had a cell"
        )
    shuffled = np.random.default_rng(scenario.seed).permutation(names).tolist()
    vehicles = _dealt(shuffled) if by_vehicle else [None] * len(SPLITS)

    splits, described = [], {}
    for name, seeds, own in zip(SPLITS, _dealt(list(found)), vehicles, strict=True):
        parts = [found[it] for it in seeds]
        kept = _among(np.concatenate([it.vehicles for it in parts]), own)
        if not kept.any():
            raise InputError(
                f"the {name} split has no samples, since no user of its seeds kept a cell for long "
                "enough; check the [[sites]], or raise duration_s or the seeds"
            )
        samples = {
            key: np.concatenate([it.samples[key] for it in parts])[kept] for key in parts[0].samples
        }
        splits.append(samples)
        described[name] = {
            "seeds": list(seeds),
            "vehicles": own and sorted(own),
            "users": len(np.unique(np.c_[samples["seed"], samples["link"]], axis=0)),
            "samples": int(kept.sum()),
            "cut_off": int(_among(np.concatenate([it.cut_off for it in parts]), own).sum()),
        }
    keys = scenario.prediction
    summary = {
        "format": FORMAT,
        "set_a": sets.a.tolist(),
        "set_b": sets.b.tolist(),
        "ahead_ms": list(range(0, keys.horizon_ms + 1, keys.period_ms)),
        "splits": described,
        "versions": versions(),
        "scenario": scenario.resolved(),
    }
    return Dataset(splits[0], splits[1], splits[2], summary)


def _among(vehicles: Array, own: Sequence[str] | None) -> Array:
    return np.ones(len(vehicles), bool) if own is None else np.isin(vehicles, own)


def _write(made: Dataset, folder: Path) -> None:
    for name, file in zip(SPLITS, FILES[1:], strict=True):
        (folder / file).write_bytes(save(getattr(made, name), {"netsim_format": str(FORMAT)}))
    (folder / FILES[0]).write_text(json.dumps(made.summary, indent=2) + "\n", "utf-8")
