"""The same costs for every controller, and nobody left out. Values are worked out by hand."""

import math

import numpy as np
import pytest
from gnb import CAR, between, first_burst_ms, formed_ms, run
from helpers import MS, Scripted, blocker, by_slot, chunks, db, drive, events, quiet_world, traffic
from pytest import approx
from scipy import stats

import netsim
from netsim import Decision, Listed, Neighbours, Procedure, Step, p2
from netsim.controllers.registry import BUILT_IN
from netsim.records.waits import Waits
from netsim.world.channels import AMPLITUDE


def pointing(script=lambda seen: None):
    """Points perfectly at first, and then follows a script."""
    controller = Scripted(lambda seen: Decision(seen.best_beam) if seen.new.any() else script(seen))
    controller.needs_truth = True
    return controller


def test_users_out_of_coverage_count_in_every_metric():
    simulator = run("oracle", CAR, CAR | {"x": 900}, CAR | {"x": 1900}, duration_s=10)
    metrics = simulator.metrics()
    for name in ("coverage", "packet_reception_ratio", "tracking_accuracy", "aligned_share"):
        assert metrics[name] == approx(1 / 3, abs=0.005)
    assert metrics["packets_made"] == approx(3 * 2 * 995, abs=30)
    assert (metrics["alignments"], metrics["unfinished_acquisitions"]) == (3, 2)
    assert metrics["overhead_fraction"] == approx(12.8 / 112, rel=0.02)  # of those with a cell
    assert metrics["throughput_p5_mbps"] == 0 and metrics["alignment_latency_p50_ms"] is None


def test_a_user_that_leaves_the_range_stays_in_the_figures():
    simulator = run("oracle", CAR | {"vx": 100}, links__max_distance_m=155)
    assert events(simulator, "radio_link_failure", "ended") == [
        (600, "radio_link_failure"),
        (1000, "ended"),
    ]
    assert simulator.metrics()["reestablishment_latency_p50_ms"] is None
    served_ms = 600 - (first_burst_ms(simulator) + 5)
    assert simulator.metrics()["coverage"] == approx(served_ms / (1000 - formed_ms(simulator)))


def test_one_gnb_serves_a_third_of_the_road_at_most():
    overrides = {"sites": [{"x_m": 1000, "y_m": 25}], "links.max_pairs": 1000, "duration_s": 2}
    metrics = netsim.run("roadside", "oracle", overrides=overrides).runs["oracle"][0].metrics
    assert 0.2 < metrics["packet_reception_ratio"] < 0.35  # 600 of 2,000 m
    assert metrics["coverage"] == approx(metrics["packet_reception_ratio"], abs=0.01)


def test_the_link_kind_brings_its_own_defaults_and_keeps_the_users(tmp_path):
    def keys(*arguments):
        it = netsim.load_scenario(*arguments)
        return it.channel.path_loss, it.links.max_distance_m, it.radio.channels

    cells = {"links.kind": "v2i", "sites": [{"x_m": 0, "y_m": 0}]}
    assert keys("highway", cells) == keys(netsim.load_scenario(), cells) == ("highway-v2i", 500, 1)
    assert keys("city", {"links.kind": "v2i"}) == ("umi", 500, 1)
    assert keys("roadside", {"links.kind": "v2v"}) == keys("highway")
    (tmp_path / "my.toml").write_text('radio.channels = 3\nchannel.path_loss = "rma"')
    assert keys(tmp_path / "my.toml", cells) == ("rma", 500, 3)
    assert keys(netsim.load_scenario(tmp_path / "my.toml"), cells) == ("rma", 500, 3)


@pytest.mark.parametrize(
    ("model", "distance_m", "expected"),
    [("umi", 50, 0.5196), ("umi", 1000, 0.018), ("uma", 100, 0.3477), ("highway-v2i", 1000, 1)],
)
def test_without_buildings_a_gnbs_models_follow_their_chance_of_sight(model, distance_m, expected):
    sites = [{"x_m": 0, "y_m": 0, "sectors_deg": [0]}] * 1000
    overrides = {"links.kind": "v2i", "sites": sites, "channel.path_loss": model}
    world = quiet_world(
        traffic({"x": distance_m, "y": 0}), overrides | {"links.max_distance_m": 2000}
    )
    chunk = world.chunk(0)
    bodies = np.column_stack([chunk.cell_bodies, np.full(1000, chunk.pairs["body"][0, 1])])
    ids = chunk.serving_channels(bodies)
    in_sight = chunk.channels.arrays.table["passed"][ids, 0] > 0.5
    assert in_sight.mean() == approx(expected, abs=4 * math.sqrt(expected * (1 - expected) / 1000))


def test_the_highways_gnb_loss_is_umas_in_sight():
    # 28 + 22 log 1000.3 + 20 log 30. Surroundings of 1 m would put a 1.05 m antenna past the break.
    assert netsim.path_loss_db("highway-v2i", 1000, 30, (25, 1.05)) == approx(123.545, abs=0.001)


@pytest.mark.parametrize("name", ["ekf", "fusion", "oracle"])
@pytest.mark.parametrize("period_ms", [20, 160])
def test_no_access_before_an_ssb_is_heard(name, period_ms):
    simulator = run(name, protocol__ssb_period_ms=period_ms)
    # The burst ends at 4.71 ms, the occasion is at 5, and four messages take 7 more.
    assert events(simulator, "aligned")[0][0] == first_burst_ms(simulator, period_ms) + 12


def test_a_controller_sweeps_at_the_scenarios_period():
    overrides = {"sensing.source": "none", "protocol.ssb_period_ms": 160}
    simulator = drive(quiet_world(overrides=overrides), BUILT_IN["ekf"]())
    assert events(simulator, "measured")[0][0] == approx(160 + 3 * 160 + 4.7143)


@pytest.mark.parametrize(
    ("name", "period_ms", "expected"),
    [
        ("oracle", 160, 1.6),
        ("oracle", 20, 12.8),
        ("oracle", 5, 51.2),
        ("exhaustive-5ms", 160, 51.2),
    ],
)
def test_a_cells_ssbs_take_its_time(name, period_ms, expected):
    # 64 blocks of 4 symbols in each period. `expected` is in symbols a slot.
    options = {"protocol__ssb_period_ms": period_ms, "packets__traffic": "full-buffer"}
    simulator = run(name, duration_s=2, radio__max_sinr_db=30, **options)
    probes = by_slot(simulator, "symbols")[400:2000].mean()
    assert 112 * by_slot(simulator, "overhead")[400:2000].mean() == approx(expected + probes)
    assert by_slot(simulator, "share")[400:2000].mean() == approx(1 - (expected + probes) / 112)


@pytest.mark.parametrize("users", [1, 30, 100, 300])
def test_a_cell_schedules_its_probes_within_its_symbols(users):
    cars = [CAR | {"y": 0.1 * it, "x": 100 + 0.1 * it} for it in range(users)]
    options = {"links__max_pairs": users, "gnb__rows": 1, "radio__rows": 1}
    simulator = run("exhaustive", *cars, duration_s=1.2, **options)
    symbols, overhead = (
        np.concatenate([getattr(it, name) for it in simulator.logs[8:]], axis=1)
        for name in ("symbols", "overhead")
    )
    assert symbols.sum(axis=0).max() <= 112 and overhead.max() <= 1
    # Each user wants six probes and a report every 20 ms, beside 11.4% for SSBs.
    wanted = (12.8 + users * 8 / 20) / 112
    assert overhead.mean() == approx(wanted, rel=0.1) if users < 300 else 0.7 < overhead.mean() < 1
    assert (symbols.sum(axis=1) > 0).all()  # none starves


def test_a_report_needs_a_link():
    refine = Procedure(p2(Neighbours()))
    controller = pointing(lambda seen: Decision(start={refine: [seen.time_s == 0.2] * 2}))
    simulator = drive(quiet_world(), controller, blocker((200.5, 203)))
    assert between(simulator, 200.1, 215) == [
        (200.1875, "measured"),
        (202, "report_lost"),
        (211, "reported"),
        (211, "finished"),
    ]


@pytest.mark.parametrize(("spell_ms", "changes_ms"), [((0.1, 0.2), [203]), ((200, 201), [])])
def test_the_gnbs_own_change_of_beam_waits_for_an_indication_that_can_be_lost(spell_ms, changes_ms):
    def script(seen):
        return Decision(seen.beam + 1) if seen.time_ns == 200 * MS else None

    processes = [blocker(spell_ms)] if not changes_ms else []
    beams = by_slot(run(pointing(script), processes=processes), "beam")
    lead, follower = ((150 + np.flatnonzero(np.diff(it[149:]))).tolist() for it in beams)
    assert (lead, follower) == (changes_ms, [200])


@pytest.mark.parametrize(
    ("sinr_db", "packets", "failures"), [(0, 1, 0), (-3.5, 1, 0), (-7, None, 0), (-9, 0, 1)]
)
def test_data_flows_down_to_the_lowest_mcs_and_failure_is_at_qout(sinr_db, packets, failures):
    cars = traffic(
        {"x": 0, "y": 0, "heading_deg": 1.40625}, {"x": 100, "y": 0, "heading_deg": 1.40625}
    )
    world = quiet_world(cars, {"duration_s": 10})
    simulator = drive(world, BUILT_IN["oracle"](), blocker((100, 9999), loss_db=48.78 - sinr_db))
    metrics = simulator.metrics()
    assert metrics["beam_failures"] == failures and metrics["tracking_accuracy"] < 0.011
    assert packets is None or metrics["packet_reception_ratio"] == approx(packets, abs=0.011)
    expected = math.log2(1 + 10 ** (sinr_db / 10)) * (sinr_db > -4.5)
    assert metrics["spectral_efficiency_bps_hz"] == approx(expected, abs=0.17)


def test_the_paper_keeps_its_own_rule():
    overrides = {"channel.blockage": "none", "radio.tx_power_dbm": -17}  # 3 dB
    metrics = drive(quiet_world(None, overrides, base="paper-v2v"), BUILT_IN["oracle"]()).metrics()
    assert metrics["unfinished_alignments"] == 1 and metrics["packets_delivered"] == 0


def two_pairs(script, **overrides):
    """Each pair's far end hears the other pair's beam from 1,100 m, 20.83 dB down."""
    cars = [{"x": x, "y": 0, "heading_deg": 1.40625} for x in (0, 100, 1000, 1100)]
    overrides |= {"radio.channels": 1, "channel.blockage": "none"}
    controller = Scripted(script)
    controller.needs_truth = True
    return controller, drive(quiet_world(traffic(*cars), overrides, seed=2), controller)


def test_probes_interfere_by_their_share_of_the_slot():
    both = Procedure(Step(Listed(), Listed(), use_strongest=False))
    back = Procedure(Step(Listed(), Listed(), use_strongest=False, uplink=True))

    def script(seen):
        asks = {
            both: (seen.link == 1) & (seen.time_s == 0.2),
            back: (seen.link == 1) & (seen.time_s == 0.3),
        }
        probes = np.where(asks[both] | asks[back], seen.best_beam, -1)[:, None]
        return Decision(np.where(seen.link == 0, seen.best_beam, -1), asks, probes)

    _, simulator = two_pairs(script)
    sinr_db = db(by_slot(simulator, "sinr_lin")[:, 150:])
    assert sinr_db.min() == approx(48.78 - db(1 + 10 ** (27.95 / 10) / 112), abs=0.03)
    assert (sinr_db < 48.7).sum(axis=0).nonzero()[0].tolist() == [50]  # the other end faces away


@pytest.mark.parametrize(("detection_db", "heard"), [(20, True), (22, False)])
def test_probes_suffer_interference(detection_db, heard):
    look = [
        Procedure(Step(Listed(), Listed(), use_strongest=False, uplink=it)) for it in (False, True)
    ]

    def script(seen):
        asks = {
            it: (seen.link == 0) & (seen.time_s == at_s)
            for it, at_s in zip(look, (0.2, 0.3), strict=True)
        }
        return Decision(
            seen.best_beam,
            asks,
            np.where(seen.time_s in (0.2, 0.3) and seen.link == 0, seen.best_beam, -1)[:, None],
        )

    controller, _ = two_pairs(
        script, **{"packets.padding": True, "radio.detection_db": detection_db}
    )
    found = [np.nanmax(it.rsrp_dbm) for it in controller.seen if not np.isnan(it.rsrp_dbm).all()]
    assert len(found) == 2 and np.isfinite(found).all() == heard


def test_interferers_have_shadowing_and_bounces(tmp_path):
    def worst_db(**overrides):
        _, simulator = two_pairs(
            lambda it: Decision(it.best_beam), **{"packets.padding": True} | overrides
        )
        return db(by_slot(simulator, "sinr_lin")[:, -1].min())

    (tmp_path / "w.xml").write_text('<a><poly shape="500,-3 510,-3 510,3 500,3"/></a>')
    hidden = {"surroundings.buildings": tmp_path / "w.xml", "channel.paths": "geometric"}
    bounce = {"surroundings.scatterers": [[505, 4, 1.6]], "channel.nlos_paths": [0, 1]}
    assert worst_db(**hidden) == approx(48.78, abs=0.02)
    assert worst_db(**hidden | bounce) == approx(20.83 + 10, abs=0.7)

    world = quiet_world(
        traffic(*({"x": 30 * it, "y": 0} for it in range(60))),
        {"channel.shadowing_db": 3, "channel.blockage": "none", "radio.channels": 1},
    )
    chunk = next(chunks(world))
    own = chunk.channels.arrays.table[
        np.unique(chunk.neighbours.entries[: chunk.neighbours.offsets[-1], 1])
    ]
    direct = chunk.channels.arrays.samples[AMPLITUDE, own["first_sample"]]
    assert np.std(20 * np.log10(direct * own["ground_m"][:, 0])) == approx(3, abs=0.3)


def test_acquisition_waits_for_a_good_beam():
    # Level 3's beams carry data from 70 ms after the burst, 15 dB short. P-2 in slot 69, its
    # report and the switch take until 74, and P-3 in slot 74 brings the follower's beam in 75.
    simulator = drive(quiet_world(), BUILT_IN["exhaustive"]())
    metrics = simulator.metrics()
    assert metrics["acquisition_latency_p50_ms"] == -formed_ms(simulator) % 20 + 75
    assert metrics["acquisition_latency_p50_ms"] == metrics["alignment_latency_p50_ms"] + 5
    assert metrics["beam_changes_per_s"] == approx(1000 / (1000 - formed_ms(simulator)))


class Flip(netsim.Controller):
    """One fixed beam, on the other panel while the link is down."""

    wake_on = netsim.Wake.NEW | netsim.Wake.FAILED

    def start(self, setup):
        self.tries = np.zeros(setup.rows, int)

    def decide(self, seen):
        self.tries[seen.row] = np.where(seen.new, 0, self.tries[seen.row] + ~seen.tracking)
        return Decision(np.where((self.tries[seen.row] + seen.role) % 2, 123, 3))


def test_a_sidelobe_is_no_good_beam():
    summary = netsim.run("highway", Flip, overrides={"duration_s": 3}, seeds=2).summary
    found = summary["controllers"]["Flip"]
    assert found["alignment_latency_p50_ms"]["mean"] < 20
    assert found["acquisition_latency_p50_ms"]["mean"] is None
    assert found["acquired_share"]["mean"] < 0.1


def test_waits_that_were_cut_off_are_censored():
    # At risk 5, 4, 2: a fifth, two fifths, and then seven tenths are over.
    waits = Waits([1, 2, 3, 4, 9], [True, True, False, True, False])
    assert waits.share_over == approx([0.2, 0.4, 0.7])
    assert (waits.percentile_ms(50), waits.percentile_ms(95), waits.mean_ms()) == (4, None, None)
    assert Waits([1, 2, 3, 10], [True] * 4).percentile_ms(50) == 2.5

    rng = np.random.default_rng(0)
    lengths, finished = rng.integers(1, 60, 500), rng.random(500) < 0.8
    expected = stats.ecdf(stats.CensoredData.right_censored(lengths, ~finished)).cdf
    waits = Waits(lengths, finished)
    assert waits.share_over == approx(expected.evaluate(waits.lengths_ms))


def test_a_seed_whose_latency_is_unknown_is_not_left_out_of_the_mean():
    class OddSeeds(netsim.Controller):
        needs_truth = True

        def start(self, setup):
            self.works = setup.rng.integers(2)

        def decide(self, seen):
            return Decision(seen.best_beam if self.works else None)

    results = netsim.run("highway", OddSeeds, overrides={"duration_s": 0.3}, seeds=6)
    found = results.summary["controllers"]["OddSeeds"]["alignment_latency_p50_ms"]
    assert None in found["per_seed"] and any(found["per_seed"]) and found["mean"] is None


def test_complex_probes_keep_their_phases_but_for_a_common_one():
    look = Procedure(Step(follower=Listed(), use_strongest=False), wake=True)

    def script(seen):
        return Decision(start={look: [seen.at_frame_start] * 2}, probes=[[-1, -1], [0, 1]])

    codebook = netsim.Codebook.from_weights([[1, 1], [1j, 1j]])
    cars = traffic({"x": 0, "y": 0}, {"x": 30, "y": 0, "heading_deg": 180})
    controller = pointing(script)
    controller.needs_phase = True
    with pytest.raises(netsim.ControllerError, match="complex_probes"):
        drive(quiet_world(cars, codebooks=[codebook]), controller)
    drive(quiet_world(cars, {"protocol.complex_probes": True}, codebooks=[codebook]), controller)
    seen = [it for it in controller.seen if it.finished.any()]
    response = np.array([it.response[1] for it in seen])
    assert response[:, 1] / response[:, 0] == approx(-1j, abs=0.02)
    assert db(abs(response) ** 2) == approx(np.array([it.rsrp_dbm[1] for it in seen]), abs=0.51)
    assert stats.kstest(np.angle(response[:, 0]) / math.tau + 0.5, "uniform").pvalue > 0.001
