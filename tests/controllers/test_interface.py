"""The plug-in interface and the stepped simulator."""

import numba
import numpy as np
import pytest
from helpers import MS, Scripted, blocker, by_slot, convoys, drive, events, quiet_world

import netsim
from netsim import Decision, Procedure, Wake
from netsim.antenna.panels import steering
from netsim.controllers.registry import BUILT_IN
from netsim.engine import simulator as simulator_module
from netsim.protocol.slots import run_slots


def four_beams():
    """Two beams on each panel of four columns, with no angles and no levels."""
    return netsim.Codebook.from_weights(steering(4, np.array([-0.25, 0.25] * 2)), [0, 0, 1, 1])


def test_stepping_by_hand_equals_a_run():
    overrides = {"duration_s": 2}
    scenario = netsim.load_scenario("highway", overrides)
    controller = BUILT_IN["ekf"]()
    world = netsim.World(scenario, netsim.load_trajectories(scenario))
    simulator = netsim.Simulator(world, controller.wake_on)
    controller.begin(simulator.setup)
    while not simulator.done:
        simulator.step(controller.decide(simulator.observe()))
    metrics = netsim.run("highway", "ekf", overrides=overrides).summary["controllers"]["ekf"]
    assert simulator.metrics() == {name: value["mean"] for name, value in metrics.items()}
    assert len(simulator.observe()) == 0
    with pytest.raises(netsim.InputError, match="over"):
        simulator.step(Decision())


def test_a_controller_is_called_at_frame_starts_and_at_the_events_that_it_asks_for():
    def calls_ms(wake_on):
        controller = Scripted(lambda seen: Decision(beam=seen.best_beam))
        controller.wake_on, controller.needs_truth = wake_on, True
        simulator = drive(quiet_world(convoys(3)), controller, blocker((500, 508)))
        between = [seen for seen in controller.seen if not seen.at_frame_start]
        assert all(len(seen) == 6 for seen in controller.seen[20:] if seen.at_frame_start)
        assert all(len(seen) == 2 and (seen.new | seen.failed).all() for seen in between)
        assert sum(seen.new.sum() for seen in controller.seen) == 6
        assert sum(seen.failed.sum() for seen in controller.seen) == 2
        return [seen.time_ns / MS for seen in between], events(simulator, "formed")

    assert calls_ms(Wake.NEVER)[0] == []
    assert calls_ms(Wake.FAILED)[0] == [506]
    times_ms, formed = calls_ms(Wake.NEW)
    assert times_ms == [time_ms for time_ms, _ in formed if time_ms % 10]


def test_only_a_controller_that_declares_it_sees_the_truth():
    controller = Scripted()
    drive(quiet_world(), controller)
    assert all((seen.best_beam == -1).all() for seen in controller.seen)


def test_a_controller_cannot_harm_the_run_through_what_it_is_given():
    def vandal(seen):
        decision = Decision(beam=seen.best_beam.copy())
        for values in (seen.table, seen.fixes, seen.rsrp_dbm):
            values[...] = 99
        return decision

    controller = Scripted(vandal)
    controller.needs_truth = True
    expected = drive(quiet_world(convoys(3)), BUILT_IN["oracle"]()).metrics()
    assert drive(quiet_world(convoys(3)), controller).metrics() == expected
    with pytest.raises(ValueError, match="read-only"):
        controller.setup.codebooks[0].azimuth_rad[0] = 0


@pytest.mark.parametrize("name", BUILT_IN)
@pytest.mark.parametrize("order", [1, -1])
def test_unequal_codebooks(name, order):
    codebooks = [netsim.multilevel_codebook(32), four_beams()][::order]
    simulator = drive(quiet_world(convoys(4, gap_m=40), codebooks=codebooks), BUILT_IN[name]())
    metrics = simulator.metrics()
    assert metrics["unfinished_alignments"] == metrics["beam_failures"] == 0
    assert metrics["beam_loss_db"] < 0.2
    assert by_slot(simulator, "beam")[::order][1].max() < 4


def test_rows_say_which_codebook_they_use():
    controller = Scripted()
    drive(quiet_world(codebooks=[netsim.multilevel_codebook(32), four_beams()]), controller)
    seen = controller.seen[0]
    assert [len(controller.setup.codebooks[index]) for index in seen.codebook] == [252, 4]
    assert (seen.role.tolist(), sorted(seen.node), seen.link.tolist()) == ([0, 1], [0, 1], [0, 0])


@pytest.mark.parametrize(
    ("decision", "message"),
    [
        ("no", "must return a Decision"),
        (Decision(beam=[1]), r"shape \(1,\)"),
        (Decision(beam=[0, 240]), "240, which is no data codeword"),
        (Decision(beam=[-2, 0]), "-2"),
        (Decision(beam=[0, np.nan]), "nan"),
        (Decision(beam=[0, 1.5]), "1.5"),
        (Decision(beam=[True, False]), "bool"),
        (Decision(probes=[[0], [252]]), "252"),
        (Decision(probes=[[0], [1, 2]]), "unequal"),
        (Decision(probes=np.zeros((2, 253), int)), "more than 252"),
        (Decision(start={Procedure(): [0, 1]}), "booleans"),
        (Decision(start={netsim.p1(3, 20): [True, True]}), "must be Procedures"),
        (Decision(start=[Procedure()]), "dict"),
        (Decision(start={Procedure(netsim.p1(9, 20)): [True, True]}), "levels 1 to 6"),
    ],
)
def test_a_bad_decision_names_the_controller_the_time_and_the_cause(decision, message):
    controller = Scripted(lambda seen: decision if seen.time_s == 0.25 else None)
    with pytest.raises(netsim.ControllerError, match=rf"'Scripted' failed at 0\.250 s.*{message}"):
        drive(quiet_world(), controller)


def test_a_bad_wake_on_or_reach_is_named():
    controller = Scripted()
    controller.wake_on = True
    with pytest.raises(netsim.InputError, match="wake_on"):
        drive(quiet_world(), controller)
    with pytest.raises(netsim.InputError, match=r"reach .* 1\.5"):
        netsim.Neighbours(1.5)


@pytest.mark.parametrize(
    ("among", "message"), [(lambda: 1 / 0, "ZeroDivisionError"), (lambda: [0.5], "does not have")]
)
def test_a_users_own_beams_are_checked(among, message):
    class Mine(netsim.Beams):
        def among(self, codebook, beam):
            return among()

    script = Scripted(lambda seen: Decision(start={Procedure(netsim.p2(Mine())): seen.new}))
    with pytest.raises(netsim.ControllerError, match=rf"(?s)'Scripted'.*{message}"):
        drive(quiet_world(), script)


def test_a_procedure_that_stops_at_once_wakes_its_controller_in_the_next_slot():
    cancel = Procedure(wake=True)
    controller = Scripted(lambda seen: Decision(start={cancel: [seen.time_s == 0.25] * 2}))
    drive(quiet_world(), controller)
    assert [seen.time_ns / MS for seen in controller.seen if seen.finished.any()] == [251]


def test_a_new_link_inherits_no_measurement():
    controller = Scripted(lambda seen: Decision(beam=seen.best_beam))
    controller.needs_truth = True
    drive(quiet_world(convoys(40), {"links.mean_life_s": 0.1, "duration_s": 3}), controller)
    first_db = np.concatenate([seen.sinr_db[seen.new] for seen in controller.seen])
    assert len(first_db) > 500 and np.isnan(first_db).all()


def test_a_controller_that_raises_shows_its_own_traceback():
    with pytest.raises(netsim.ControllerError, match=r"(?s)1 / 0.*ZeroDivisionError"):
        drive(quiet_world(), Scripted(lambda seen: 1 / 0))


def test_blocking_a_link_that_does_not_exist_is_an_error():
    simulator = netsim.Simulator(quiet_world())
    with pytest.raises(netsim.InputError, match="no link 7"):
        simulator.block(7)


@pytest.mark.parametrize("seed", range(4))
def test_any_valid_decisions_leave_a_consistent_record(seed):
    rng = np.random.default_rng(seed)
    choices = [
        netsim.Hold(),
        netsim.Listed(),
        netsim.Level(2),
        netsim.Neighbours(),
        netsim.Children(),
    ]
    steps = [
        netsim.Step(*rng.choice(choices, 2), rng.choice([None, None, 5]), rng.random() < 0.8)
        for _ in range(30)
    ]
    procedures = [Procedure(*rng.choice(steps, k % 4), wake=k % 3 > 0) for k in range(20)]

    def script(seen):
        rows = len(seen)
        return Decision(
            beam=np.where(rng.random(rows) < 0.5, seen.best_beam, -1),
            start={it: rng.random(rows) < 0.1 for it in rng.choice(procedures, 3)},
            probes=np.where(rng.random((rows, 9)) < 0.1, rng.integers(252, size=(rows, 9)), -1),
        )

    controller = Scripted(script)
    controller.needs_truth = True
    overrides = {
        "duration_s": 1.234,
        "links.mean_life_s": 0.2,
        "protocol.switch_ms": 3 * (seed % 2),
    }
    scenario = netsim.load_scenario("paper-v2v", overrides | {"channel.blocked_fraction": 0.2})
    simulator = drive(netsim.World(scenario, convoys(12, 400, 25), seed), controller)

    phase = np.concatenate([log.phase for log in simulator.logs], axis=1)
    assert (phase == 1).sum() == sum(it.latency_ms for it in simulator.alignments)
    assert (phase > 0).sum() == simulator.pair_slots
    assert max(log.symbols.max() for log in simulator.logs) <= 64
    assert max(log.beam.max() for log in simulator.logs) < 240
    assert len({seen.time_ns for seen in controller.seen}) == len(controller.seen)


def test_pinned_kernels_meet_one_set_of_types(monkeypatch):
    types = set()

    def checked(state, start, stop):
        if start % 100 == 0:
            types.add(numba.typeof((state, start, stop)))
        return run_slots(state, start, stop)

    monkeypatch.setattr(simulator_module, "_RUN_SLOTS", [checked])
    for name in ("highway", "paper-v2v", "roadside", "city"):
        for pairs in (0, 1, 9):
            netsim.run(name, "exhaustive", overrides={"duration_s": 0.3, "links.max_pairs": pairs})
    assert len(types) == 1
