"""The protocol as traces, against hand calculations and a slot-by-slot reference."""

import math

import numba
import numpy as np
import pytest
from helpers import (
    MS,
    Scripted,
    blocker,
    by_slot,
    chunks,
    convoys,
    db,
    drive,
    events,
    quiet_world,
    two_cars,
)
from pytest import approx
from reference.literal_protocol import LiteralLink
from reference.literal_radio import LiteralRadio

import netsim
from netsim import Decision, Level, Listed, Procedure, Step, p2, p3
from netsim.antenna.codebook import Codebook
from netsim.controllers.registry import BUILT_IN
from netsim.protocol.chunks import empty_state
from netsim.records.slots import TRACKING


def formed_ms(simulator):
    return events(simulator, "formed")[0][0]


def oracle():
    return BUILT_IN["oracle"]()


def at(time_ms, decide):
    """Points perfectly at first, then makes one more decision at `time_ms`."""

    def script(seen):
        if seen.new.any():
            return Decision(beam=seen.best_beam)
        return decide(seen) if seen.time_ns == time_ms * MS else None

    controller = Scripted(script)
    controller.needs_truth = True
    return controller


def start(procedure, probes=None):
    return lambda seen: Decision(start={procedure: np.ones(len(seen), bool)}, probes=probes)


@pytest.mark.parametrize(
    ("sizes", "per_burst", "period_ms", "expected_ms"),
    [
        ((4, 2), 8, 20, 0.4643),
        ((8, 8), 64, 20, 4.7143),
        ((8, 8), 8, 20, 140.4643),
        ((32, 16), 64, 20, 144.7143),
        ((32, 16), 64, 5, 39.7143),
        ((16, 16), 64, 20, 64.7143),
    ],
)
def test_sweep_times_follow_case_d(sizes, per_burst, period_ms, expected_ms):
    codebooks = [Codebook.from_weights(np.ones((size, 4))) for size in sizes]
    world = quiet_world(overrides={"protocol.ssb_per_burst": per_burst}, codebooks=codebooks)
    sweep = Procedure(netsim.p1(3, period_ms))
    simulator = drive(world, at(200, start(sweep)))
    assert events(simulator, "measured") == [(approx(200 + expected_ms, abs=1e-4), "measured")]
    assert by_slot(simulator, "symbols").sum() == 4 * math.prod(sizes) + 2


@pytest.mark.parametrize(
    ("name", "period_ms", "after_burst_ms"),
    [
        # Sweep to 64.71, report in slot 65, switch until 69, confirm in slot 69.
        ("exhaustive", 20, 70),
        ("exhaustive-5ms", 5, 25),
        # Sweep to 4.71, report, switch until 9; P-2 in slot 9, report, switch until 14; P-3 in
        # slot 14, as level 2 carries no data; confirm in slot 15.
        ("hierarchical", 20, 16),
    ],
)
@pytest.mark.parametrize("seed", range(1, 6))
def test_whole_latency_on_a_static_link(name, period_ms, after_burst_ms, seed):
    simulator = drive(quiet_world(seed=seed), BUILT_IN[name]())
    expected_ms = -formed_ms(simulator) % period_ms + after_burst_ms
    assert simulator.metrics()["alignment_latency_mean_ms"] == expected_ms
    assert (by_slot(simulator, "phase") == TRACKING).argmax() == formed_ms(simulator) + expected_ms
    assert simulator.metrics()["beam_failures"] == 0
    assert by_slot(simulator, "beam_loss_db")[-1] == 0


def test_failure_and_recovery_event_by_event():
    simulator = drive(quiet_world(), BUILT_IN["hierarchical"](), blocker((503.5, 530)))
    trace = [event for event in events(simulator) if 503.5 < event[0] <= 560]
    assert trace == [
        (510, "beam_failure"),  # slots 504 to 509 make three instances
        (510, "started"),
        (524.7143, "measured"),  # the burst at 520, which hears nothing
        (524.7143, "finished"),  # so there is nothing to report
        (525, "started"),
        (531, "aligned"),  # slot 530 confirms the old beams
        (540, "started"),  # tracking replaces the sweep
        (540.1875, "measured"),  # three CSI-RS, the last on symbol 20
        (542, "reported"),  # the lead's beam is still the best, so there is no switch
        (542.1875, "measured"),
        (542.1875, "finished"),
        (560, "started"),
    ]
    metrics = simulator.metrics()
    assert metrics["beam_failures"] == 1
    assert metrics["recovery_latency_p50_ms"] == 21
    assert metrics["outage_p95_ms"] == 27


@pytest.mark.parametrize("seed", range(12))
def test_trace_equals_the_slot_by_slot_reference(seed):
    # Everything 70 dB up, so that receiver noise decides nothing.
    overrides = {
        "duration_s": 4,
        "radio.tx_power_dbm": 84,
        "radio.threshold_db": 75 + 35 * (seed % 2),  # the higher one is too much for level 3
        "radio.detection_db": 64,
        "protocol.control_db": 62,
        "protocol.failure_db": "threshold" if seed % 4 < 2 else 62,
        "protocol.data_db": "threshold",
        "protocol.uplink_failure_probability": (0.05, 0.3, 0.6)[seed % 3],
    }
    trajectories = two_cars(100, 8 + 2.3 * seed)
    rng = np.random.default_rng(seed)
    spells_ms = np.column_stack([rng.exponential(90, 40), rng.choice([2, 5, 9, 30, 90], 40)])
    spans_ms = (100 + spells_ms.cumsum()).round(1).reshape(-1, 2)
    spans_ms = spans_ms[spans_ms[:, 1] < 3990]
    # Some spells leave the link between Qout and a good slot.
    losses_db = rng.choice([math.inf, math.inf, 50.3], len(spans_ms))
    world = quiet_world(trajectories, overrides, seed=seed)
    spells = [
        blocker(it, loss_db=loss) for it, loss in zip(spans_ms.tolist(), losses_db, strict=True)
    ]
    simulator = drive(world, BUILT_IN["exhaustive"](), *spells)

    world = quiet_world(trajectories, overrides, seed=seed)
    history = list(chunks(world))
    uplink_ok = np.concatenate([chunk.uplink_ok[0] for chunk in history])
    threshold_db = overrides["radio.threshold_db"]
    link = LiteralLink(
        db(LiteralRadio(world).mean_powers(history[5], 0, 500) + 1e-30),
        (threshold_db, threshold_db, threshold_db if seed % 4 < 2 else 62, 64, 62),
        loss_db=lambda slot: losses_db[(spans_ms[:, 0] <= slot) & (slot < spans_ms[:, 1])].sum(),
        uplink_ok=lambda frame: uplink_ok[frame],
    )
    first = int(history[0].pairs["start_slot"][0])
    expected = link.run(first, 4000)
    assert [event for event in events(simulator) if event[0] < 4000] == expected
    assert sum(event == "beam_failure" for _, event in expected) >= 3
    assert simulator.metrics()["tracking_accuracy"] == approx(link.good_slots / (4000 - first))
    assert simulator.metrics()["overhead_fraction"] == approx(link.symbols / 112 / (4000 - first))


@pytest.mark.parametrize(("from_ms", "first_slot"), [(203.5, 204), (203.001, 204), (203, 203)])
def test_a_users_block_takes_effect_in_the_next_slot(from_ms, first_slot):
    simulator = drive(quiet_world(), oracle(), blocker((from_ms, 206.2), loss_db=20))
    sinr_db = db(by_slot(simulator, "sinr_lin")[0, 195:215])
    loss_db = [20 * (first_slot <= slot < 207) for slot in range(195, 215)]
    assert sinr_db[0] - sinr_db == approx(loss_db, abs=1e-3)


@pytest.mark.parametrize(
    ("spans_ms", "failures_ms"),
    [
        ([(200, 205)], []),  # two instances and a half
        ([(200, 206)], [206]),
        ([(201, 207)], []),  # slots 200 and 207 save their periods
        ([(200, 204), (210, 212)], [212]),  # good slots do not clear the count...
        ([(200, 204), (212, 216)], []),  # ...but the timer does
    ],
)
def test_the_failure_counter(spans_ms, failures_ms):
    simulator = drive(quiet_world(), oracle(), blocker(*spans_ms))
    assert [time for time, _ in events(simulator, "beam_failure")] == failures_ms


def test_the_paper_fails_after_one_whole_frame():
    world = quiet_world(overrides={"channel.blockage": "none"}, base="paper-v2v")
    simulator = drive(world, at(0, None), blocker((203, 218), (305, 320)))
    assert events(simulator, "beam_failure") == [(320, "beam_failure")]


def test_a_controller_that_points_the_wrong_way_never_aligns():
    def backwards(seen):
        return Decision(beam=(seen.best_beam + 120) % 240)

    controller = Scripted(backwards)
    controller.needs_truth = True
    simulator = drive(quiet_world(overrides={"radio.tx_power_dbm": 0}), controller)
    metrics = simulator.metrics()
    assert metrics["alignments"] == metrics["unfinished_alignments"] == 1
    assert metrics["tracking_accuracy"] == metrics["spectral_efficiency_bps_hz"] == 0
    assert metrics["alignment_latency_mean_ms"] is metrics["alignment_latency_p50_ms"] is None
    assert [it.latency_ms for it in simulator.alignments] == [1000 - formed_ms(simulator)]
    assert metrics["beam_loss_db"] is metrics["outage_p95_ms"] is None


@pytest.mark.parametrize("name", BUILT_IN)
def test_with_every_uplink_lost_nothing_aligns_and_with_none_everything_does(name):
    for probability, unfinished in ((0, 0), (1, 5)):
        world = quiet_world(convoys(5), {"protocol.uplink_failure_probability": probability})
        metrics = drive(world, BUILT_IN[name]()).metrics()
        assert (metrics["alignments"], metrics["unfinished_alignments"]) == (5, unfinished)
        assert (metrics["tracking_accuracy"] > 0.9) == (probability == 0)


def test_csi_rs_are_limited_to_16_a_slot_and_64_a_frame():
    procedure = Procedure(p3(Level(4)), p3(Level(6)))  # 32 probes, then 128
    simulator = drive(quiet_world(), at(200, start(procedure)))
    symbols = by_slot(simulator, "symbols")[200:230].reshape(3, 10)
    assert symbols.tolist() == [[16] * 4 + [0] * 6, [16] * 4 + [0] * 6, [16] * 2 + [0] * 8]


def test_spectral_efficiency_pays_for_probes_and_reports():
    world = quiet_world(overrides={"radio.max_sinr_db": 30})
    simulator = drive(world, at(200, start(Procedure(p2(netsim.Neighbours(5))))))
    slots = 1000 - formed_ms(simulator)
    data_slots = slots - 1 - (11 + 2) / 112
    metrics = simulator.metrics()
    assert metrics["spectral_efficiency_bps_hz"] == approx(math.log2(1001) * data_slots / slots)
    assert metrics["overhead_fraction"] == approx(13 / 112 / slots)


def test_rsrp_reaches_the_lead_only_by_report_and_in_whole_db():
    def probe(seen):
        best = seen.best_beam[0]
        step = Step(lead=Listed(), use_strongest=False)
        probes = [[best, (best + 120) % 240], [-1, -1]]
        return Decision(start={Procedure(step, wake=True): [True, False]}, probes=probes)

    world = quiet_world(two_cars(100, 1.40625), {"radio.detection_db": 25})
    controller = at(200, probe)
    drive(world, controller)
    (seen,) = [it for it in controller.seen if not np.isnan(it.rsrp_dbm).all()]
    assert (seen.time_ns, seen.finished.tolist()) == (202 * MS, [True, True])
    # SNR 48.78 dB over -110.21 dBm of noise in a subcarrier. The back lobe is 30 dB down.
    assert seen.rsrp_dbm[0, seen.beam[0]] == -61
    assert seen.rsrp_dbm[0, (seen.beam[0] + 120) % 240] == -np.inf
    assert np.isnan(seen.rsrp_dbm).sum(axis=1).tolist() == [250, 252]


def test_probes_have_the_stated_error():
    def probe(seen):
        procedure = Procedure(Step(follower=Listed(), use_strongest=False))
        probes = seen.best_beam[:, None]
        return Decision(beam=seen.best_beam, start={procedure: seen.tracking}, probes=probes)

    controller = Scripted(probe)
    controller.needs_truth = True
    overrides = {"protocol.measurement_error_db": 2, "duration_s": 20}
    drive(quiet_world(two_cars(100, 1.40625), overrides), controller)
    rsrp_dbm = np.array([seen.rsrp_dbm[1, seen.beam[1]] for seen in controller.seen[5:]])
    assert rsrp_dbm.mean() == approx(48.78 - 110.21, abs=4 * 2 / math.sqrt(2000))
    assert rsrp_dbm.std() == approx(math.sqrt(4 + 1 / 12), rel=4 / math.sqrt(4000))


def test_a_lead_that_acts_on_a_report_itself_still_pays_the_switch_delay():
    look = Procedure(Step(lead=netsim.Neighbours(), use_strongest=False), wake=True)

    def script(seen):
        if seen.new.any():
            return Decision(beam=seen.best_beam)
        if seen.time_ns == 200 * MS:
            return start(look)(seen)
        return Decision(beam=seen.beam + 1) if seen.finished.any() else None

    controller = Scripted(script)
    controller.needs_truth = True
    beams = by_slot(drive(quiet_world(), controller), "beam")
    assert (beams[:, 200:] != beams[:, [200]]).argmax(axis=1).tolist() == [5, 2]


def test_listed_probes_alone_try_every_pair_and_use_the_strongest():
    def script(seen):
        if seen.time_ns == 200 * MS:
            return Decision(probes=seen.best_beam[:, None] + [-2, 0, 2])
        return None

    controller = Scripted(script)
    controller.needs_truth = True
    simulator = drive(quiet_world(), controller)
    assert events(simulator, "measured", "reported", "switched", "aligned") == [
        (200.5625, "measured"),  # nine probes
        (202, "reported"),
        (205, "switched"),
        (206, "aligned"),
    ]
    assert by_slot(simulator, "beam_loss_db")[-1] == 0


def test_the_leads_request_wins_a_repeat_is_ignored_and_an_empty_one_cancels():
    sweep, nudge = Procedure(netsim.p1(3, 20)), Procedure(p3(Level(3)))

    def script(seen):
        if seen.time_ns == 230 * MS:
            return start(Procedure())(seen)
        asking = np.full(2, 200 * MS <= seen.time_ns < 230 * MS)
        return Decision(start={sweep: asking & (seen.role == 0), nudge: asking & (seen.role == 1)})

    simulator = drive(quiet_world(), Scripted(script))
    assert events(simulator, "started") == [(200, "started"), (230, "started")]
    assert by_slot(simulator, "symbols").sum() == 2 * 64 * 4


def test_quality_is_reported_once_a_frame_unless_the_uplink_fails():
    overrides = {"protocol.uplink_failure_probability": 0.3}
    controller = at(0, None)
    drive(quiet_world(two_cars(100, 1.40625), overrides), controller)
    uplink_ok = np.concatenate([it.uplink_ok[0] for it in chunks(quiet_world(None, overrides))])
    for seen in controller.seen[10:]:
        heard = uplink_ok[seen.time_ns // (10 * MS) - 1]
        assert seen.sinr_db.tolist() == [49, 49]
        assert seen.partner_sinr_db == approx([49 if heard else np.nan] * 2, nan_ok=True)


@pytest.mark.parametrize("base", ["highway", "roadside"])
def test_the_slots_are_compiled_ahead_for_the_types_of_a_real_run(base):
    simulator = netsim.Simulator(quiet_world(base=base))
    assert numba.typeof(empty_state(simulator._links)) == numba.typeof(simulator._state)
