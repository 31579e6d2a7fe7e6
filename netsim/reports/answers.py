"""The sentences that a report opens with. They name a winner only where the seeds show one."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from netsim.records.results import Results
from netsim.records.statistics import paired_difference
from netsim.records.study import StudyResults
from netsim.reports.columns import column_of
from netsim.reports.metric_tables import NONE_FINISHED


class _Question(NamedTuple):
    metric: str
    subject: str
    best: str = "highest"


# Of each list, the first that the results can answer is asked.
_QUESTIONS = (
    [
        _Question("end_to_end_reception_ratio", "share of packets in time from end to end"),
        _Question("packet_reception_ratio", "share of packets in time"),
        _Question("throughput_mbps", "delivered throughput"),
        _Question("spectral_efficiency_bps_hz", "bound on spectral efficiency"),
    ],
    [
        _Question("acquisition_latency_p50_ms", "median time to a good beam", "lowest"),
        _Question("alignment_latency_p50_ms", "median time to align", "lowest"),
    ],
)
_PREDICTION = (
    [_Question("top1_accuracy", "top-1 accuracy")],
    [_Question("reference_signal_saving", "saving in reference signals")],
)


def answer(study: StudyResults) -> str:
    compared = [results for _, results in study.compared]
    if not compared:
        return NONE_FINISHED
    linked = [it for it in compared if not it.alignments.is_empty()]
    if not linked:
        return "No pair formed, so there is nothing to compare."
    sentences = _failures(linked, len(compared))
    if not any(it.alignments["finished"].any() for it in linked):
        return " ".join(sentences)
    several = len({name for it in linked for name in it.runs}) > 1
    for questions in (*_PREDICTION * any(it.predicts_beams for it in linked), *_QUESTIONS):
        for asked in questions:
            if any(_means(it, asked.metric) for it in linked):
                say = _at_one_point if len(compared) == 1 else _wins if several else _span
                sentences.append(say(linked, asked))
                break
    if several and len(linked[0].seeds) == 1:
        sentences.append("One seed gives no interval, so any difference may be chance.")
    return " ".join(sentences)


def _failures(compared: list[Results], points: int) -> list[str]:
    """Of the controllers that aligned no link, or too few for a median."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for results in compared:
        for name, runs in results.runs.items():
            if not any(it.finished for run in runs for it in run.alignments):
                counts["No link aligned with {}."][name] += 1
            elif name not in _means(results, "alignment_latency_p50_ms"):
                counts["Too few links aligned for a median with {}."][name] += 1
    return [
        text.format(
            joined([it + f" in {n} of {points} settings" * (points > 1) for it, n in own.items()])
        )
        for text, own in counts.items()
    ]


def _at_one_point(compared: list[Results], asked: _Question) -> str:
    (results,) = compared
    means = _means(results, asked.metric)
    leaders, tied = _leaders(results, asked)
    value = _worded(means[leaders[0]], asked)
    if len(results.runs) == 1:
        return f"With {leaders[0]}, the {asked.subject} is {value}."
    if tied or len(leaders) == 1:
        who = f"{joined(leaders)}, which tie" if tied else leaders[0]
        text = f"The {asked.subject} is {asked.best} with {who}, at {value}"
    else:
        each = joined([f"{it} ({_worded(means[it], asked)})" for it in leaders])
        text = f"For the {asked.best} {asked.subject}, {each} differ by less than their interval"
    if (base := results.baseline) in means and base not in leaders:
        text += f", against {_worded(means[base], asked)} for {base}"
    return f"{text}."


def _span(compared: list[Results], asked: _Question) -> str:
    known = [mean for it in compared for mean in _means(it, asked.metric).values()]
    span = " to ".join(dict.fromkeys(_worded(it(known), asked) for it in (min, max)))
    where = f"{len(known)} of " * (len(known) < len(compared)) + f"{len(compared)} settings"
    return f"Over {where}, the {asked.subject} with {next(iter(compared[0].runs))} is {span}."


def _wins(compared: list[Results], asked: _Question) -> str:
    parts: list[str] = []
    for (leaders, tied), count in Counter(_leaders(it, asked) for it in compared).most_common():
        doubt = "tie" if tied else "differ by less than their interval"
        who = f"{asked.best} with {joined(leaders)}" if leaders else "unknown"
        who += f", which {doubt}," * (len(leaders) > 1)
        total = "" if parts else f" of {len(compared)} settings"
        parts.append(f"{who} in {count}{total}")
    return f"The {asked.subject} is {'; '.join(parts)}."


def _means(results: Results, metric: str) -> dict[str, float]:
    """Of the controllers for which it is known."""
    means = {}
    for name, metrics in results.summary["controllers"].items():
        runs = results.runs[name]
        if not runs[0].censors and metric == "alignment_latency_p50_ms":
            waits = [it.finished for run in runs for it in run.alignments if it.cause == "new"]
            if 2 * sum(waits) <= len(waits):
                continue
        if metric in metrics and metrics[metric]["mean"] is not None:
            means[name] = metrics[metric]["mean"]
    return means


def _leaders(results: Results, asked: _Question) -> tuple[tuple[str, ...], bool]:
    """The best, with all that it does not clearly beat; and whether those are equal as printed.

    A controller that sees the truth leads only where there is no other.
    """
    means, summary = _means(results, asked.metric), results.summary
    fair = [it for it in means if it not in summary["sees_truth"]] or list(means)
    if not fair:
        return (), False
    best = (max if asked.best == "highest" else min)(fair, key=means.__getitem__)
    seeds = {it: summary["controllers"][it][asked.metric]["per_seed"] for it in fair}
    equal = [it for it in fair if _worded(means[it], asked) == _worded(means[best], asked)]
    leaders = tuple(
        name
        for name in fair
        for interval in [paired_difference(seeds[name], seeds[best])["ci95"]]
        if name in equal or (interval and interval[0] <= 0 <= interval[1])
    )
    return leaders, len(leaders) == len(equal) > 1


def _worded(mean: float, asked: _Question) -> str:
    column = column_of(asked.metric)
    return f"{mean * column.scale:.{column.decimals}f} {column.unit}".replace(" %", "%")


def joined(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
