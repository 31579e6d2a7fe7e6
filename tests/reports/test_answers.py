"""The opening sentences and the tables say no more than the runs show."""

from dataclasses import replace

import pytest
from helpers import QUIET
from report_helpers import Idle, trace
from rich.console import Console

import netsim
from netsim.records.study import StudyResults
from netsim.reports import columns
from netsim.reports.answers import answer
from netsim.reports.metric_tables import (
    tables_of,
)
from netsim.reports.terminal import study_table


def printed(table, width=100):
    console = Console(width=width)
    with console.capture() as capture:
        console.print(table)
    return capture.get()


def row(text, name):
    """All its cells, from every table."""
    lines = (it.split() for it in text.splitlines())
    return [cell for it in lines if it[:1] == [name] for cell in it[1:]]


@pytest.mark.parametrize(("controller", "power_dbm"), [(Idle, 14), ("ekf", -60)])
def test_it_says_that_none_aligned(tmp_path, controller, power_dbm):
    keys = QUIET | {"mobility.trace": trace(tmp_path, a=(0, 0, 9, 0), b=(80, 0, 9, 0))}
    results = netsim.run("highway", controller, overrides=keys | {"radio.tx_power_dbm": power_dbm})
    (name,) = results.runs
    assert answer(StudyResults.of(results)) == f"No link aligned with {name}."
    text = printed(netsim.summary_table(results))
    assert row(text, "alignment_latency_p50_ms") == ["unknown"]
    assert row(text, "aligned_share") == row(text, "acquired_share") == ["0.0000"]
    assert row(text, "recovery_latency_p50_ms") == ["none"]
    assert "unknown: too few" in text and "none: there was no such event" in text
    assert set(netsim.latency_figure(results).axes[0].lines[0].get_ydata()) == {0}
    assert [it.get_text() for it in netsim.breakdown_figure(results).axes[0].texts] == [
        "none aligned"
    ]


def test_a_run_with_no_pairs(tmp_path, page):
    keys = {"duration_s": 0.3, "mobility.trace": trace(tmp_path, a=(0, 0, 9, 0))}
    netsim.run("highway", "ekf", overrides=keys, out=tmp_path / "out")
    page.open(tmp_path / "out")
    assert page.text("#answer") == "No pair formed, so there is nothing to compare."
    assert "no pair formed" in page.text("#chart-breakdown")
    assert "0.0" not in page.text("#chart-breakdown")
    assert page.text(".next-failure") == "No links"


def test_every_tied_controller_is_named(made_up):
    tied = dict.fromkeys("abcd", (0.9, 0.8))
    assert "highest with a, b, c and d, which tie, at 85.0%." in answer(made_up({1: tied}))
    assert "a, b, c and d, which tie, in 2 of 2 settings." in answer(made_up({1: tied, 2: tied}))


def test_a_fourth_winner_is_kept(made_up):
    points = {won: {it: [0.9 if it == won else 0.5] * 2 for it in "abcd"} for won in "abcd"}
    assert "b in 1; highest with c in 1; highest with d in 1." in answer(made_up(points))


def test_a_winner_needs_a_difference_outside_its_interval(made_up):
    # b - a is 0.02 ± 0.066 on the noisy seeds, and 0.02 ± 0.002 on the steady ones.
    noisy = {"a": [0.5, 0.6, 0.7], "b": [0.55, 0.6, 0.71]}
    assert "a (60.0%) and b (62.0%) differ by less than their interval" in answer(
        made_up({1: noisy})
    )
    steady = {"a": [0.5, 0.6, 0.7], "b": [0.519, 0.62, 0.721]}
    assert "highest with b, at 62.0%, against 60.0% for a." in answer(made_up({1: steady}))
    both = answer(made_up({1: noisy, 2: steady}))
    assert "their interval, in 1 of 2 settings; highest with b in 1." in both
    assert "may be chance" in answer(made_up({1: {"a": [0.5], "b": [0.6]}}))


def test_a_median_that_one_seed_leaves_unknown_is_not_claimed(made_up):
    study = made_up({1: {"a": [80, 90], "b": [3, None]}}, "acquisition_latency_p50_ms")
    assert "good beam is lowest with a, at 85.0 ms." in answer(study)
    values, _, differences, _ = tables_of(study)
    place = values.headings.index("Time to a good beam median (ms)")
    assert [it[place] for it in (*values.rows[1:], *differences.rows)] == ["unknown"] * 2


@pytest.mark.parametrize("width", [60, 80, 100])
def test_gnb_runs_show_coverage_and_fit_the_terminal(roadside, width):
    results, _ = roadside
    # Wide intervals make the widest cells.
    runs = {}
    for name, (run,) in zip(("ekf", "exhaustive-5ms"), results.runs.values(), strict=True):
        larger = {key: it and 9 * it for key, it in run.metrics.items()}
        runs[name] = [replace(run, controller=name, metrics=it) for it in (run.metrics, larger)]
    text = printed(netsim.summary_table(replace(results, runs=runs, baseline="ekf")), width)
    assert text.index("Packets") < text.index("Alignment") < text.index("Coverage")
    assert "Ping-" in text and "Shannon's bound" in text
    assert len(row(text, "exhaustive-5ms")) == 2 * len(
        columns.HEADLINE | columns.HANDOVERS
    )  # none folded


def test_relayed_runs_are_judged_from_end_to_end(study):
    results = study[0].at()
    text = printed(netsim.summary_table(results))
    ratio = results.summary["controllers"]["ekf"]["end_to_end_reception_ratio"]["mean"]
    assert "End to end" in text and f"{100 * ratio:.2f}±" in text
    assert "ms, from end to end of the chain" in text and "out to" not in text
    assert "outages" in printed(study_table(study[0]))


def test_a_study_gives_the_verdicts_of_each_point(study):
    points = study[0].summary["points"]
    assert printed(study_table(study[0])).count("TS 22.186 R.5.2-006") == len(points) == 6
    for point, (_, results) in zip(points, study[0].compared, strict=True):
        assert point["requirement"] == results.summary["requirement"]
