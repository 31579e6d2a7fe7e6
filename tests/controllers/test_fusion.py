"""The controller `fusion`, in small worlds and on measured beams."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import blocker, by_slot, drive, events, quiet_world, two_cars

import netsim
from netsim.controllers.builtin.cell_choice import CellTrends
from netsim.controllers.builtin.ekf import Ekf
from netsim.controllers.builtin.fusion.controller import Fusion
from netsim.controllers.builtin.oracle import Oracle

BIASED = {"sensing.heading_error_deg": 4, "duration_s": 2}


def late_loss_db(controller, seed):
    simulator = drive(quiet_world(overrides=BIASED, seed=seed), controller)
    return by_slot(simulator, "beam_loss_db")[-500:].mean()


def test_with_true_positions_it_aligns_in_one_slot():
    simulator = drive(quiet_world(), Fusion())
    assert [it.latency_ms for it in simulator.alignments] == [1]
    assert simulator.metrics()["beam_loss_db"] < 0.1


def test_it_learns_a_heading_error_that_the_ekf_keeps():
    fusion, ekf = ([late_loss_db(it(), seed) for seed in range(1, 6)] for it in (Fusion, Ekf))
    assert max(fusion) < 1 and np.mean(ekf) > 3


def test_it_starts_on_a_wider_beam_when_it_is_unsure():
    def first_level(overrides, **options):
        world = quiet_world(two_cars(15), overrides)
        simulator = drive(world, Fusion(**options))
        first = by_slot(simulator, "beam")[0, by_slot(simulator, "phase") != netsim.IDLE][0]
        return world.codebooks[0].level[first]

    unsure = {"sensing.position_error_m": 3}
    assert first_level(unsure) < first_level({}) == first_level(unsure, widens=False)


def test_it_rides_out_a_blockage_on_another_path():
    overrides = {"channel.nlos_paths": [3, 3], "channel.nlos_life_s": 1000, "duration_s": 2}

    def good_share(**options):
        world = quiet_world(two_cars(100), overrides)
        simulator = drive(world, Fusion(**options), blocker((1000, 1500)))
        return by_slot(simulator, "good")[1000:1500].mean(), by_slot(simulator, "beam_loss_db")

    share, loss_db = good_share()
    # Of 500 ms, it loses a sweep of four bursts, and the wait for the first.
    assert share > 0.8 and good_share(other_paths=False)[0] < 0.1
    assert loss_db[1600:].mean() < 1  # it is back on the direct path


def test_it_finds_a_path_round_a_corner_that_is_too_faint_for_wide_beams():
    keys = {"channel.paths": f"{Path(__file__).with_name('street_channels.py')}:Corner"}
    keys |= {"radio.columns": 16, "duration_s": 0.6}

    def aligned(controller):
        simulator = drive(quiet_world(two_cars(60, 40), keys), controller)
        return by_slot(simulator, "phase")[-1] == netsim.TRACKING

    assert aligned(Oracle()) and aligned(Fusion()) and not aligned(Ekf())


def test_without_positions_it_sweeps():
    simulator = drive(quiet_world(overrides={"sensing.source": "none"}), Fusion())
    # 8 x 8 wide pairs take four slots of 16 CSI-RS. A report and a look on narrow beams follow.
    assert 4 + 1 + 1 <= simulator.alignments[0].latency_ms < 20
    assert not events(simulator, "beam_failure")


def test_it_serves_a_codebook_without_angles():
    sines = np.linspace(-0.9, 0.9, 12)
    codebook = netsim.Codebook.from_weights(
        np.exp(1j * np.pi * np.outer(np.tile(sines, 2), np.arange(8))), np.arange(24) // 12
    )
    world = quiet_world(two_cars(20, 30), codebooks=(codebook,))
    fusion, oracle = drive(world, Fusion()), Oracle()
    bound = drive(quiet_world(two_cars(20, 30), codebooks=(codebook,)), oracle).metrics()
    assert fusion.metrics()["tracking_accuracy"] > 0.9 * bound["tracking_accuracy"] > 0


def test_on_the_highway_it_is_nearer_the_oracle_than_the_sweep_and_the_ekf():
    names = ["hierarchical", "ekf", "fusion", "oracle"]
    found = netsim.compare("highway", names, overrides={"duration_s": 2}, seeds=1).summary
    for metric in ("spectral_efficiency_bps_hz", "tracking_accuracy"):
        *others, fusion, oracle = (found["controllers"][it][metric]["mean"] for it in names)
        assert oracle - fusion < (oracle - max(others)) / 2


@pytest.mark.parametrize("parameter", [{"probe_cost_db": -1}, {"widens": "no"}])
def test_bad_parameters_are_refused(parameter):
    with pytest.raises(netsim.InputError, match=r"fusion.* must be"):
        netsim.run("highway", "fusion", overrides={"controllers.fusion": parameter})


def biased_drives(placed=True):
    """The best of 32 beams moves a beam a metre, and each drive's positions are metres off."""
    rng = np.random.default_rng(1)
    drive_, true_m = np.arange(20).repeat(80), np.tile(np.linspace(0, 31, 80), 20)
    true_m = true_m + rng.uniform(-0.2, 0.2, 20)[drive_]
    rsrp_db = np.maximum(-0.5 * (np.arange(32) - true_m[:, None]) ** 2, -15)
    east_m = true_m + rng.normal(0, 3, 20)[drive_] if placed else true_m * np.nan
    return netsim.Measurements(drive_, np.column_stack([east_m, 0 * east_m + 10]), rsrp_db)


def top1(measured, name, probes):
    found = netsim.replay(measured, [name], probes=probes, seeds=1)["controllers"][name]
    return found["top1_accuracy"]["mean"]


def test_on_measured_beams_two_probes_remove_a_drives_bias():
    assert top1(biased_drives(), "knn", 0) < 0.3
    assert top1(biased_drives(), "fusion", 2) > 0.85


def test_on_measured_beams_it_needs_neither_probes_nor_positions():
    assert top1(biased_drives(), "fusion", 0) > 2 / 32
    assert top1(biased_drives(placed=False), "fusion", 4) > 0.7
    assert top1(biased_drives(), "fusion", 100) == 1


def test_a_cells_trend_is_carried_forward():
    """One cell falls by 20 dB/s, so it is expected 2 dB lower in 0.1 s. Another is not heard."""
    trends = CellTrends(SimpleNamespace(rows=1, cells="abc"))
    for frame in range(300):
        levels_dbm = np.array([[-80 - 0.2 * frame, -101, -np.inf]])
        seen = SimpleNamespace(row=[0], new=np.array([frame == 0]), cell_rsrp_dbm=levels_dbm)
        expected_dbm = trends.expected_dbm(seen)
    assert expected_dbm[0] == pytest.approx([-139.8 - 2, -101, -np.inf], abs=0.01)


def test_it_hands_over_sooner_than_the_rule():
    def first_handover_ms(**options):
        keys = {"duration_s": 3, "links.max_pairs": 6, "controllers.fusion": options}
        keys |= {"handover.time_to_trigger_ms": 640}
        waits = netsim.run("bench-express", "fusion", overrides=keys).alignments
        return waits.filter(cause="handover")["start_ms"].min()

    assert first_handover_ms() <= first_handover_ms(chooses_cells=False) - 500


def test_out_of_sight_it_keeps_the_contract():
    """Its elevations there depend on a link's last level, which a new link must not inherit."""
    findings = netsim.check("fusion", "bench-urban", {"duration_s": 1, "links.max_pairs": 12})
    assert {it.outcome for it in findings} == {"passed"}
