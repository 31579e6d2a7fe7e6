"""The numbers behind the figures, and their labels."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import drive, quiet_world
from matplotlib.text import Text
from pytest import approx

import netsim
from netsim.controllers.builtin.sweeps import Exhaustive
from netsim.reports.figure_files import write_figure
from netsim.reports.sweep_charts import key_heading


def texts(figure):
    return [" ".join(it.get_text().split()) for it in figure.findobj(Text)]


def lines(axes):
    return [it.lines[0].get_xydata().tolist() for it in axes.containers]


def test_an_exhaustive_sweeps_latency_is_its_parts():
    (it,) = drive(quiet_world(), Exhaustive()).alignments
    # Four bursts end 64.71 ms after the first begins; a report takes 1 ms, and a switch 3.
    assert (it.sweep_ms, it.report_ms, it.switch_ms) == (65, 1, 3)
    assert it.waiting_ms == -it.start_ms % 20 + 1 == it.latency_ms - 69


def test_the_sinr_histogram_follows_the_recorded_slots():
    results = netsim.run("paper-v2v", "ekf", overrides={"duration_s": 1}, record=["slots"])
    slots = results.scan("slots").filter("tracking").collect()
    sinr_db = np.concatenate([slots["lead_sinr_db"], slots["follower_sinr_db"]])
    line = netsim.sinr_figure(results).axes[0].lines[0]
    assert line.get_ydata() == approx([np.mean(sinr_db < it) for it in line.get_xdata()], abs=0.01)


def test_a_latency_curve_stops_at_the_share_that_finished(street):
    results, _ = street
    (run,) = results.runs["exhaustive"]
    waits = [(10, True), (15, False), (20, True), (90, False), (90, False)]
    alignments = [run.alignments[0]._replace(latency_ms=ms, finished=it) for ms, it in waits]
    results = replace(results, runs={"a": [replace(run, alignments=alignments)]}, baseline=None)
    line = netsim.latency_figure(results).axes[0].lines[0]
    # By hand: 1 of 5 ends at 10 ms, and 1 of the 3 still waiting at 20 ms.
    assert line.get_xdata()[1:].tolist() == [10, 20, 90]
    assert line.get_ydata() == approx([0, 0.2, 1 - 0.8 * 2 / 3, 1 - 0.8 * 2 / 3])


def test_a_second_key_gets_panels_or_lines_and_a_mean_is_said(made_up):
    points = {(a, b): {"ekf": [a * b]} for a in (2, 1) for b in (10, 30)}
    study, each = made_up(points, "m", "ab"), [[[1, 10], [2, 20]], [[1, 30], [2, 60]]]
    panels = netsim.sweep_figure(study, "a", ["m"]).axes
    assert [(it.get_title(), *lines(it)) for it in panels] == [
        ("b = 10", each[0]),
        ("b = 30", each[1]),
    ]
    assert panels[0].get_ylim() == panels[1].get_ylim()

    figure = netsim.sweep_figure(study, "a", ["m"], "lines")
    assert lines(*figure.axes) == each and {"ekf, b = 10", "ekf, b = 30"} <= set(texts(figure))
    figure = netsim.sweep_figure(study, "a", ["m"], "mean")
    assert lines(*figure.axes) == [[[1, 20], [2, 40]]]
    assert any("averaged over b" in it for it in texts(figure))
    assert lines(*netsim.sweep_figure(study.where({"b": 30}), "a", ["m"]).axes) == each[1:]
    with pytest.raises(netsim.InputError, match="other_keys must be"):
        netsim.sweep_figure(study, "a", ["m"], "line")


@pytest.mark.parametrize(
    ("key", "heading"),
    [
        ("radio.carrier_ghz", "Radio: carrier (GHz)"),
        ("gnb.tx_power_dbm", "gNB: tx power (dBm)"),
        ("protocol.ssb_per_burst", "Protocol: SSB per burst"),
        ("duration_s", "Duration (s)"),
        ("controllers.my_ekf.margin_db", "my_ekf: margin (dB)"),
    ],
)
def test_a_swept_key_is_put_in_words(key, heading):
    assert key_heading(key) == heading


def test_a_range_stands_at_its_middle_and_the_chosen_metrics_are_drawn(study):
    panels = netsim.sweep_figure(netsim.load_results(study[1]), "channel.nlos_loss_db").axes
    assert [x for x, _ in lines(panels[0])[0]] == [7.5, 15, 40]
    assert panels[0].get_xticklabels()[0].get_text() == "5\N{EN DASH}10"
    assert panels[-1].get_xlabel() == "Channel: NLOS loss (dB)"
    assert [it.get_title() for it in panels] == ["band = 28", "band = 60"] * 2
    assert [it.get_ylabel() for it in panels[::2]] == ["Packets in time (%)", "outages"]


@pytest.mark.filterwarnings("error:Glyph")  # of a character that would be drawn as a box
def test_long_and_cjk_labels_keep_their_start_and_are_no_boxes(made_up, tmp_path):
    long, cjk = "start " + "and on " * 40 + "end", "波束跟踪 \U000f1234"  # no font has the last
    figure = netsim.computing_figure(made_up({1: {long: [1], cjk: [1]}}).at())
    write_figure(tmp_path, "labels", figure)
    first, second = (it.get_text() for it in figure.axes[0].get_yticklabels())
    assert first.startswith("start and on") and first.endswith("end") and first.count("\n") < 5
    assert second.startswith(("波束跟踪", "[U+6CE2]")) and second.endswith("[U+F1234]")
