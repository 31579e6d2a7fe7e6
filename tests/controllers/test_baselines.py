"""The baselines' behaviour, and every built-in controller on any equipment."""

import numpy as np
import pytest
from helpers import (
    Scripted,
    blocker,
    by_slot,
    convoys,
    drive,
    events,
    quiet_world,
    traffic,
    two_cars,
)
from pytest import approx

import netsim
from netsim.controllers.registry import BUILT_IN, scenario_recipes

SITE = {"links.kind": "v2i", "sites": [{"x_m": 60, "y_m": 30}]}


def first_alignment(name, overrides=None, **options):
    simulator = drive(quiet_world(overrides=overrides), BUILT_IN[name](**options))
    return simulator.alignments[0]


def test_exhaustive_csi_waits_for_no_burst():
    # 16 x 16 pairs at 64 a frame, from slot 47 on: 48 in that frame, then three frames of 64, and
    # 16 in slot 80. A report takes 1 ms, the switch 3 ms, and one slot of data confirms it.
    alignment = first_alignment("exhaustive-csi", sweep_level=3)
    assert alignment.start_ms == 47 and alignment.latency_ms == 81 + 1 + 3 + 1 - 47


def test_exhaustive_csi_sweeps_narrower_beams_only_if_wide_ones_fail():
    def probes(detection_db):
        world = quiet_world(overrides={"radio.detection_db": detection_db})
        simulator = drive(world, BUILT_IN["exhaustive-csi"]())
        (alignment,) = simulator.alignments
        assert alignment.finished
        return by_slot(simulator, "symbols")[: alignment.start_ms + alignment.latency_ms].sum()

    # Level 2's best pair has an SNR of about 27 dB here, and level 3's about 34 dB.
    assert 8 * 8 < probes(-6) < 16 * 16
    assert probes(30) == 8 * 8 + 16 * 16 + 2 + 12  # a report, and P-2 in the slot that confirms


def test_exhaustive_csi_finds_a_cell_by_its_ssbs():
    csi, ssb = (first_alignment(it, SITE) for it in ("exhaustive-csi", "exhaustive"))
    assert csi == ssb


@pytest.mark.parametrize(("columns", "pairs"), [(32, 256), (4, 64)])
def test_a_sweep_fits_the_array(columns, pairs):
    alignment = first_alignment("exhaustive", {"radio.columns": columns})
    bursts = pairs // 64  # 20 ms apart, and 4.7 ms long
    waited_ms = -alignment.start_ms % 20 + 20 * (bursts - 1) + 4.7
    assert waited_ms < alignment.latency_ms < waited_ms + 7


def test_climber_points_at_once_and_climbs_off_a_heading_error():
    overrides = {"sensing.heading_error_deg": 4}
    for seed in range(1, 4):
        simulator = drive(quiet_world(overrides=overrides, seed=seed), BUILT_IN["climber"]())
        assert simulator.alignments[0].latency_ms < 12
        assert by_slot(simulator, "beam_loss_db")[-500:].max() < 0.01
    assert first_alignment("climber").latency_ms == 1


def test_only_exhaustive_5ms_declares_a_period():
    declared = {name: kind().ssb_period_ms for name, kind in BUILT_IN.items()}
    assert {name: it for name, it in declared.items() if it} == {"exhaustive-5ms": 5}


class NeedsRows(netsim.EndController):
    @classmethod
    def misfit(cls, scenario, codebooks):
        return "it steers rows" if codebooks[0].elevation_rad is None else None

    def decide(self, end):
        return None


def test_a_controller_that_does_not_fit_is_left_out_or_refused(caplog):
    flat = netsim.load_scenario("highway", {"radio.beams": 8, "duration_s": 0.1})
    labels = [it.label for it in scenario_recipes(flat)]
    assert "hierarchical" not in labels and {"exhaustive-csi", "climber"} <= set(labels)
    assert "Left out: 'hierarchical' does not fit" in caplog.text
    with pytest.raises(netsim.InputError, match=r"'hierarchical' does not fit.*no levels"):
        netsim.run(flat, "hierarchical")
    with pytest.raises(netsim.InputError, match=r"'NeedsRows' does not fit.*it steers rows"):
        netsim.run(flat, NeedsRows)
    netsim.run(flat, NeedsRows, overrides={"radio.beams": {"azimuths": 2, "elevations": 2}})


def grid(azimuths, elevations):
    return {"azimuths": azimuths, "elevations": elevations}


CORNERS = [
    {"at_m": [end, side, 0.75], "bearing_deg": bearing_deg}
    for end, bearing_deg in (("front", 0), ("rear", 180))
    for side in ("left", "right")
]
TILTED = [{"bearing_deg": 45 + 90 * it, "tilt_deg": -5 * it} for it in range(4)]
EQUIPMENT = {
    "types": {"radio.panels": "37.885", "radio.bumper_share": 0.3},
    "types with grids": {"radio.panels": "37.885", "radio.beams": grid(4, 2)},
    "tilted": {"radio.panels": TILTED, "radio.columns": 8, "radio.beams": grid(8, 3)},
    "corners": {"radio.panels": CORNERS, "radio.columns": 8},
    "cells": {
        "gnb.beams": grid(16, 4),
        "gnb.rows": 8,
        "radio.beams": grid(8, 3),
        "gnb.height_m": 25,
    },
}


@pytest.mark.parametrize("source", ["beacon", "none"])
@pytest.mark.parametrize("name", EQUIPMENT)
def test_every_built_in_tracks_on_any_equipment(name, source):
    overrides = {"duration_s": 2, "links.max_pairs": 10, "radio.tx_power_dbm": 33}
    overrides |= {"sensing.source": source, "sensing.position_error_m": 0.3} | EQUIPMENT[name]
    base = "roadside" if name == "cells" else "highway"
    found = netsim.compare(base, list(BUILT_IN), overrides=overrides, seeds=1).summary
    best = found["controllers"]["oracle"]
    for label, metrics in found["controllers"].items():
        dense_bursts = label == "exhaustive-5ms" and name == "cells"  # they take the cell's time
        for metric in ("tracking_accuracy", "spectral_efficiency_bps_hz")[: 2 - dense_bursts]:
            assert metrics[metric]["mean"] > 0.85 * best[metric]["mean"], label
        # `ekf` sends no probes, and without distances `fusion` cannot tell that its path is weak.
        if label != ("ekf" if source == "beacon" else "fusion"):
            assert metrics["beam_loss_db"]["mean"] < 2.5, label


@pytest.mark.parametrize("name", BUILT_IN)
@pytest.mark.parametrize("has_angles", [False, True])
def test_every_built_in_serves_plain_weights(name, has_angles):
    sines = np.tile(np.linspace(-0.875, 0.875, 8), 2)
    azimuths_rad = np.arcsin(sines) + np.pi * (np.arange(16) // 8) if has_angles else None
    weights = np.exp(1j * np.pi * np.outer(sines, np.arange(8)))
    codebook = netsim.Codebook.from_weights(weights, np.arange(16) // 8, azimuths_rad)
    simulator = drive(quiet_world(two_cars(30, 22), codebooks=[codebook]), BUILT_IN[name]())
    assert by_slot(simulator, "good")[-500:].all()
    assert by_slot(simulator, "beam_loss_db")[-500:].max() < 0.01


@pytest.mark.parametrize(
    ("overrides", "knows_itself"),
    [({"sensing.source": "none"}, False), ({"sensing.beacon_loss_probability": 1}, True)],
)
def test_without_positions_ekf_sweeps_at_once(overrides, knows_itself):
    controller = Scripted()
    drive(quiet_world(overrides=overrides), controller)
    seen = controller.seen[-1]
    for known in (seen.own.has_position, seen.own.has_heading, seen.own.has_speed):
        assert known.tolist() == [knows_itself] * 2
    assert not seen.partner.has_position.any()
    assert np.isnan(seen.partner.age_s).all()

    ekf, exhaustive = (
        drive(quiet_world(convoys(5), overrides), BUILT_IN[name]())
        for name in ("ekf", "exhaustive")
    )
    assert ekf.trace == exhaustive.trace
    assert ekf.metrics() == exhaustive.metrics()


def test_ekf_makes_up_for_late_beacons():
    # Crossing at 30 m/s, 50 m away, the partner moves a whole beam between beacons.
    crossing = traffic({"x": 0, "y": 0}, {"x": 50, "y": -15, "vy": 30, "heading_deg": 90})
    overrides = {"radio.element": "isotropic"}
    metrics = drive(quiet_world(crossing, overrides), BUILT_IN["ekf"]()).metrics()
    assert metrics["alignment_latency_mean_ms"] == 1
    assert metrics["beam_loss_db"] < 0.05


def test_ekf_averages_white_errors():
    overrides = {"sensing.position_error_m": 1, "sensing.sensed_error_m": 1, "duration_s": 3}
    world = quiet_world(
        convoys(10, 20, 25), overrides | {"channel.blockage": "none"}, base="paper-v2v"
    )
    # Unfiltered, the bearing would be out by 4 degrees, more than a beam.
    assert drive(world, BUILT_IN["ekf"]()).metrics()["beam_loss_db"] < 1


def test_ekf_sweeps_after_three_failed_frames_then_tracks_until_the_next_failure():
    simulator = drive(quiet_world(), BUILT_IN["ekf"](), blocker((200, 250), (700, 708)))
    assert events(simulator, "beam_failure") == [(206, "beam_failure"), (706, "beam_failure")]
    started_ms = [time_ms for time_ms, _ in events(simulator, "started")]
    assert started_ms[0] == 230
    assert np.diff(started_ms[1:]) == approx(20)
    assert 680 <= started_ms[-1] <= 700


def test_tracking_narrows_beams_that_a_missed_step_left_wide():
    simulator = drive(quiet_world(), BUILT_IN["exhaustive"]())
    p3_ms = int(events(simulator, "measured")[2][0])
    simulator = drive(quiet_world(), BUILT_IN["exhaustive"](), blocker((p3_ms - 0.5, p3_ms + 0.5)))
    assert by_slot(simulator, "beam_loss_db")[p3_ms + 2] > 3
    assert simulator.metrics()["beam_failures"] == 0
    assert by_slot(simulator, "beam_loss_db")[-1] == 0
