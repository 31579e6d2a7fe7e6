"""TR 38.843's measures."""

import numpy as np
import pytest
from helpers import Scripted, drive, quiet_world, two_cars
from pytest import approx

import netsim
from netsim.controllers.registry import BUILT_IN


@pytest.mark.parametrize(("off", "top1", "top2"), [(0, 1, 1), (1, 0, 1), (2, 0, 0)])
def test_the_leads_beam_is_ranked_among_its_codewords(off, top1, top2):
    codebook = netsim.Codebook.from_weights(
        np.exp(1j * np.pi * np.outer([0, 0.03, 0.06], range(32)))
    )
    cars = two_cars(100, 0)
    world = quiet_world(cars, {"links.top_k": 2, "radio.tx_power_dbm": 60}, codebooks=[codebook])
    metrics = drive(world, Scripted(lambda seen: netsim.Decision([off, 0]))).metrics()
    assert (metrics["top1_accuracy"], metrics["top_k_accuracy"]) == (top1, top2)


def test_the_saving_in_reference_signals():
    oracle, sweep = (drive(quiet_world(), BUILT_IN[it]()) for it in ("oracle", "exhaustive"))
    assert oracle.metrics()["reference_signal_saving"] == oracle.metrics()["top1_accuracy"] == 1
    # P-1, then 12 and 12 to narrow it, then 3 and 3 each time that it tracks; of 256 each 20 ms.
    rounds = sum(it.event == "started" for it in sweep.trace) - 1
    expected = 1 - (256 + 24 + 6 * rounds) / (256 * sweep.pair_slots / 20)
    assert sweep.metrics()["reference_signal_saving"] == approx(expected)


def test_a_models_predictions():
    truth_dbm = [[-60, -70, -60.5, -90]] * 4
    scores = [[9, 1, 2, 3], [2, 1, 9, 0], [1, 9, 2, 0], [1, 2, 3, 9]]
    assert netsim.prediction_accuracy(scores, truth_dbm, k=2) == {
        "top1_accuracy": 0.25,
        "best_in_predicted_k": 0.5,
        "predicted_in_best_k": 0.5,
        "rsrp_difference_db": (0 + 0.5 + 10 + 30) / 4,
        "within_1db": 0.5,
    }
    with pytest.raises(netsim.InputError, match=r"\(4, 4\) and \(3, 4\)"):
        netsim.prediction_accuracy(scores, truth_dbm[1:])
