"""The sentence that a report opens with."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from netsim.records.results import Results
from netsim.records.study import StudyResults

_LATENCY, _EFFICIENCY = "alignment_latency_p50_ms", "spectral_efficiency_bps_hz"


def answer(study: StudyResults) -> str:
    compared = [results for _, results in study.compared]
    if not compared:
        return "No controller finished all of its seeds."
    quickest = [_leaders(it, _LATENCY, min) for it in compared]
    richest = [_leaders(it, _EFFICIENCY, max) for it in compared]
    if not any(quickest):
        return "No pair formed, so there is nothing to compare."
    if len(compared) == 1:
        return _one_point(compared[0], quickest[0], richest[0])
    if len({name for it in compared for name in it.runs}) == 1:
        return _one_controller([it for it, some in zip(compared, quickest, strict=True) if some])
    return (
        f"Of {len(compared)} settings, the median alignment is lowest with {_wins(quickest)}, "
        f"and spectral efficiency is highest with {_wins(richest)}."
    )


def _one_controller(compared: list[Results]) -> str:
    (name,) = compared[0].runs
    ms, bits = ([_mean(it, name, metric) for it in compared] for metric in (_LATENCY, _EFFICIENCY))
    return (
        f"Over {len(compared)} settings, {name} aligns a new pair in a median {min(ms):.1f} to "
        f"{max(ms):.1f} ms, and carries {min(bits):.2f} to {max(bits):.2f} bit/s/Hz."
    )


def _one_point(results: Results, quickest: list[str], richest: list[str]) -> str:
    who = _joined(quickest) + (" aligns" if len(quickest) == 1 else " align")
    latency_ms = _mean(results, quickest[0], _LATENCY)
    text = f"On {results.scenario.name}, {who} a new pair in a median {latency_ms:.1f} ms"
    if (base := results.baseline) and base not in quickest:
        text += f", against {_mean(results, base, _LATENCY):.1f} ms for {base}"
    efficiency = f"{_mean(results, richest[0], _EFFICIENCY):.2f} bit/s/Hz"
    if len(results.runs) == 1:
        return f"{text}, and carries {efficiency}."
    return f"{text}; spectral efficiency is highest with {_joined(richest)}, at {efficiency}."


def _mean(results: Results, name: str, metric: str) -> Any:
    return results.summary["controllers"][name][metric]["mean"]


def _leaders(results: Results, metric: str, best: Callable[..., Any]) -> list[str]:
    """A controller that sees the truth leads only where there is no other."""
    fair = [it for it in results.runs if it not in results.summary["sees_truth"]] or results.runs
    means = {it: mean for it in fair if (mean := _mean(results, it, metric)) is not None}
    return [name for name, mean in means.items() if mean == best(means.values())]


def _wins(leaders: list[list[str]]) -> str:
    counts = Counter(name for names in leaders for name in names).most_common(3)
    return _joined([f"{name} in {count}" for name, count in counts])


def _joined(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
