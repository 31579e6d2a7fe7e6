"""The results of controllers on seeds."""

import platform
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import version
from typing import Any, get_type_hints

import polars as pl

from netsim.core.compiled import Array
from netsim.records.alignments import Alignment
from netsim.records.animation import Animation
from netsim.records.metrics import BUILT_IN_METRICS, CENSORED
from netsim.records.packets import BIN_M, DELIVERED, MADE, verdict
from netsim.records.recordings import Recordings
from netsim.records.statistics import estimate, over_seeds
from netsim.records.timelines import Timeline
from netsim.scenario.packets import REQUIREMENTS
from netsim.scenario.settings import Scenario

SUMMARY_FORMAT = 1
COSTS = ("pair_slots", "simulate_s", "decide_s", "decisions")
_PACKAGES = {"netsim": "netsim-beam", "sumo": "eclipse-sumo"} | {
    name: name for name in ("simpy", "numpy", "numba")
}


def versions() -> dict[str, str]:
    found = {name: version(package) for name, package in _PACKAGES.items()}
    return found | {"python": platform.python_version()}


@dataclass(frozen=True)
class Run:
    """One controller on one seed."""

    controller: str
    seed: int
    sees_truth: bool
    metrics: dict[str, float | None]
    alignments: list[Alignment]
    timeline: Timeline | None
    packets_by_distance: Array
    sinr_counts: Array  # see SinrCounts
    animation: Animation | None
    notes: list[str]  # of models used outside their valid ranges
    simulated_s: float
    pair_slots: int
    simulate_s: float
    decide_s: float
    decisions: int
    predicts_beams: bool = False

    @property
    def censors(self) -> bool:
        """False in results of 0.1.0, whose latencies count a wait that was cut off as finished."""
        return "aligned_share" in self.metrics

    def leaves_unknown(self, metric: str) -> bool:
        """Whether there were such waits, but too few finished to give this statistic."""
        waits = metric in CENSORED and self.metrics.get(CENSORED[metric])
        return bool(waits) and self.metrics.get(metric, 0) is None


@dataclass(frozen=True, repr=False)
class Results:
    """The runs of some controllers on one scenario, as `compare` and `run` return them."""

    scenario: Scenario
    runs: dict[str, list[Run]]  # by controller, in the order of the seeds
    baseline: str | None
    recordings: Recordings = field(default_factory=Recordings)
    versions: dict[str, str] = field(default_factory=versions)

    def __repr__(self) -> str:
        return f"<Results of {', '.join(self.runs)} on {self.scenario.name}, seeds {self.seeds}>"

    @property
    def seeds(self) -> list[int]:
        return [run.seed for run in next(iter(self.runs.values()))]

    @property
    def predicts_beams(self) -> bool:
        """Whether some controller is a beam predictor, or one of its baselines."""
        return any(runs[0].predicts_beams for runs in self.runs.values())

    @property
    def own_metrics(self) -> list[str]:
        return [
            it for it in next(iter(self.runs.values()))[0].metrics if it not in BUILT_IN_METRICS
        ]

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The content of summary.json."""
        return {
            "format": SUMMARY_FORMAT,
            "scenario": self.scenario.resolved(),
            "seeds": self.seeds,
            "versions": self.versions,
            "simulated_s": next(iter(self.runs.values()))[0].simulated_s,
            "baseline": self.baseline,
            "sees_truth": [name for name, runs in self.runs.items() if runs[0].sees_truth],
            "notes": self.notes,
            "requirement": self._requirement(),
            "controllers": {
                name: {metric: self._statistics(name, metric) for metric in runs[0].metrics}
                for name, runs in self.runs.items()
            },
            "timing": {
                name: {key: sum(getattr(run, key) for run in runs) for key in COSTS}
                for name, runs in self.runs.items()
            },
        }

    @cached_property
    def alignments(self) -> pl.DataFrame:
        """A row for every alignment and recovery."""
        rows = [
            (name, run.seed, *alignment)
            for name, runs in self.runs.items()
            for run in runs
            for alignment in run.alignments
        ]
        schema = (
            {"controller": str, "seed": int} | get_type_hints(Alignment) | {"detection_ms": int}
        )
        return pl.DataFrame(rows, schema=schema, orient="row")

    @property
    def notes(self) -> list[str]:
        """The models that were used outside their valid ranges."""
        runs = next(iter(self.runs.values()))
        return list(dict.fromkeys(note for run in runs for note in run.notes))

    @cached_property
    def reception(self) -> pl.DataFrame:
        """Packets made and delivered, in 10 m bins that start at `distance_m`."""
        rows = [
            (name, run.seed, BIN_M * place, counts[MADE], counts[DELIVERED])
            for name, runs in self.runs.items()
            for run in runs
            for place, counts in enumerate(run.packets_by_distance.tolist())
            if counts[MADE]
        ]
        schema = {"controller": str} | dict.fromkeys(
            ("seed", "distance_m", "made", "delivered"), int
        )
        return pl.DataFrame(rows, schema=schema, orient="row")

    def scan(self, kind: str) -> pl.LazyFrame:
        """A table that was recorded: `beams`, `slots`, `log` or `paths`."""
        return self.recordings.scan(kind)

    def _requirement(self) -> dict[str, Any] | None:
        if (name := self.scenario.packets.requirement) is None:
            return None
        verdicts = {
            controller: verdict(
                name, [run.packets_by_distance for run in runs], self.scenario.relays
            )
            for controller, runs in self.runs.items()
        }
        return {"name": name, **REQUIREMENTS[name]._asdict(), "controllers": verdicts}

    def _statistics(self, controller: str, metric: str) -> dict[str, Any]:
        def per_seed(name: str) -> list[float | None]:
            return [run.metrics[metric] for run in self.runs[name]]

        def unknown(name: str | None) -> bool:
            """Leaving out the seeds whose waits were longest would flatter it."""
            return bool(name) and any(it.leaves_unknown(metric) for it in self.runs[name or ""])

        found = over_seeds(per_seed(controller), per_seed(self.baseline) if self.baseline else None)
        if self.baseline and (unknown(controller) or unknown(self.baseline)):
            found["diff"] = estimate([])
        return found | estimate([]) if unknown(controller) else found
