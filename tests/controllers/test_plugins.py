"""Users' controllers and metrics: writing, finding and checking them."""

import random
import sys

import numpy as np
import pytest
from helpers import MS, Scripted, blocker, by_slot, convoys, drive, events, quiet_world, traffic
from pytest import approx

import netsim
from netsim import Choice, Decision, Procedure, Wake
from netsim.controllers.registry import BUILT_IN, find_recipe
from netsim.controllers.single_end import EveryEnd

SHORT = {"duration_s": 1, "links.max_pairs": 8}
NUDGE = Procedure(netsim.p3(netsim.Neighbours(2)))


def means(results, name):
    return {key: it["mean"] for key, it in results.summary["controllers"][name].items()}


class OneEnd(netsim.EndController):
    wake_on = Wake.NEW | Wake.FAILED

    def __init__(self, level=5):
        self.level, self.calls = level, 0

    def decide(self, end):
        self.calls += 1
        if not end.tracking:
            return end.codebook.toward(end.bearing_rad, self.level)
        if self.calls % 7 == 0:
            return NUDGE
        if self.calls % 5 == 0 and end.own.speed_mps > 0:
            return Choice(probes=[end.beam, end.codebook.parent(end.beam)])
        return None


class AllEnds(netsim.Controller):
    wake_on = Wake.NEW | Wake.FAILED

    def start(self, setup):
        self.calls = np.zeros(setup.rows, int)

    def decide(self, seen):
        codebook = self.setup.codebooks[0]
        calls = self.calls[seen.row] = np.where(seen.new, 1, self.calls[seen.row] + 1)
        nudge = seen.tracking & (calls % 7 == 0)
        probes = np.full((len(seen), 2), -1)
        for row in np.flatnonzero(seen.tracking & ~nudge & (calls % 5 == 0)):
            probes[row] = seen.beam[row], codebook.parent(seen.beam[row])
        beam = np.where(seen.tracking, netsim.KEEP, codebook.toward(seen.bearing_rad, 5))
        return Decision(beam, {NUDGE: nudge}, probes)


def test_both_ways_of_writing_a_controller_give_one_result():
    overrides = {"duration_s": 2, "links.mean_life_s": 0.5}
    results = netsim.compare("highway", [OneEnd, AllEnds], overrides=overrides, seeds=1)
    assert means(results, "OneEnd") == means(results, "AllEnds")
    assert means(results, "OneEnd")["overhead_fraction"] > 0


def test_the_bearing_is_from_the_heading_and_makes_up_for_late_beacons():
    crossing = traffic(
        {"x": 0, "y": 0, "heading_deg": 30}, {"x": 40, "y": 15, "vy": 30, "heading_deg": 90}
    )
    controller = Scripted()
    drive(quiet_world(crossing), controller)
    (seen,) = (it for it in controller.seen if it.time_s == 0.5)  # the other is at (40, 30)
    by_node = np.argsort(seen.node)
    assert np.degrees(seen.bearing_rad[by_node]) == approx([36.87 - 30, 216.87 - 90], abs=0.01)
    assert seen.distance_m == approx([50, 50])


@pytest.mark.parametrize(
    ("answer", "message"),
    [(np.nan, "nan"), (240, "no data codeword"), ([1, 2], "one codeword"), ("3", "one codeword")],
)
def test_a_bad_answer_from_one_end_is_named(answer, message):
    class Bad(netsim.EndController):
        def decide(self, end):
            return answer if end.time_s >= 0.25 else None

    with pytest.raises(netsim.ControllerError, match=rf"(?s)'Bad' failed at 0\.250 s.*{message}"):
        netsim.run("highway", Bad, overrides=SHORT)


def test_each_end_has_its_own_seeded_generator():
    draws = []

    class Dice(netsim.EndController):
        def decide(self, end):
            if end.new:
                draws.append(self.setup.rng.random())

    for _ in range(2):
        drive(quiet_world(convoys(3)), EveryEnd(Dice))
    assert draws[:6] == draws[6:] and len(set(draws)) == 6


@pytest.mark.parametrize(("delay_ms", "latency_ms"), [(0, 1), (0.2, 2), (3, 4), (25, 26)])
def test_a_slow_controller_pays_in_simulated_time(delay_ms, latency_ms):
    overrides = SHORT | {"controllers.oracle.decision_delay_ms": delay_ms}
    results = netsim.run("highway", "oracle", overrides=overrides)
    assert means(results, "oracle")["alignment_latency_p50_ms"] == latency_ms


def test_a_late_decision_does_not_reach_the_next_link_on_its_row():
    controller = Scripted(lambda seen: Decision(beam=seen.link % 240))
    controller.decision_delay_ms = 150
    simulator = drive(quiet_world(convoys(9), {"links.mean_life_s": 0.15}), controller)
    chosen = np.concatenate([(it.beam - it.link)[it.beam >= 0] for it in controller.seen])
    assert len(simulator.alignments) > 18 and len(chosen) and not chosen.any()


def test_a_late_procedure_starts_late():
    controller = Scripted(lambda seen: Decision(start={NUDGE: [seen.time_ns == 200 * MS] * 2}))
    controller.decision_delay_ms = 4
    assert events(drive(quiet_world(), controller), "started") == [(204, "started")]


def test_installed_packages_register_by_entry_point(tmp_path, monkeypatch):
    (tmp_path / "beamy.py").write_text(
        "from test_plugins import OneEnd as Mine, Slots\n",
    )
    (info := tmp_path / "beamy-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: beamy\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[netsim.controllers]\nbeamy = beamy:Mine\nbroken = nowhere:Mine\n"
        "[netsim.metrics]\ncount = beamy:Slots\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "beamy", raising=False)
    assert "beamy" in netsim.available()["controllers"]
    overrides = SHORT | {"metrics.slots": "count"}
    results = netsim.compare("highway", ["beamy", OneEnd], overrides=overrides, seeds=1)
    assert means(results, "beamy") == means(results, "OneEnd")
    assert means(results, "beamy")["slots"] > 0
    with pytest.raises(netsim.InputError, match=r"(?s)'broken' cannot be imported.*nowhere"):
        netsim.run("highway", "broken")


class Slots(netsim.Metric):
    count = 0

    def add(self, log):
        self.count += (log.phase != netsim.IDLE).sum()

    def value(self):
        return self.count


def test_a_users_metric_gets_the_same_statistics():
    results = netsim.compare(
        "highway", ["exhaustive", "ekf"], overrides=SHORT, seeds=2, metrics={"slots": Slots}
    )
    slots = results.summary["controllers"]["ekf"]["slots"]
    assert sum(slots["per_seed"]) == results.summary["timing"]["ekf"]["pair_slots"]
    assert slots["diff"] == {"mean": 0, "ci95": [0, 0]}


def test_a_bad_metric_is_named():
    class Broken(Slots):
        def add(self, log):
            return log.nothing

    for metrics, message in (
        ({"mine": Broken}, r"(?s)metric 'mine' failed.*log\.nothing"),
        ({"mine": int}, "subclass of netsim.Metric"),
        ({"alignments": Slots}, "built in"),
    ):
        with pytest.raises(netsim.InputError, match=message):
            netsim.run("highway", "ekf", overrides=SHORT, metrics=metrics)


def test_the_template_is_written_once_and_works(tmp_path):
    netsim.new_controller(path := tmp_path / "my.py")
    world = quiet_world()
    controller = find_recipe(f"{path}:MyController", world.scenario).make()
    simulator = drive(world, controller, blocker((300, 500)))
    assert simulator.metrics()["beam_failures"] == 1
    assert by_slot(simulator, "beam_loss_db")[-1] == 0
    path.write_text("mine")
    with pytest.raises(netsim.InputError, match="exists"):
        netsim.new_controller(path)
    assert path.read_text() == "mine"


def outcomes(controller, **options):
    findings = netsim.check(controller, **options)
    return {it.check: it.outcome for it in findings if it.outcome != "passed"}


class Noisy(netsim.Controller):
    def decide(self, seen):
        return Decision(self.setup.rng.integers(240, size=len(seen)))


@pytest.mark.parametrize("controller", [*BUILT_IN, "itd3", OneEnd, AllEnds, Noisy])
def test_fair_controllers_keep_the_contract(controller):
    refuses = (
        {"runs without positions": "warning"} if controller in ("itd3", OneEnd, AllEnds) else {}
    )
    assert outcomes(controller, overrides={"duration_s": 1.5}) == refuses


class Invalid(netsim.Controller):
    def decide(self, seen):
        return Decision(
            np.where(seen.failed, 999, self.setup.codebooks[0].toward(seen.bearing_rad))
        )


class Unseeded(netsim.EndController):
    def decide(self, end):
        return random.randrange(240)


class NeverResets(netsim.Controller):
    def start(self, setup):
        self.calls = np.zeros(setup.rows, int)

    def decide(self, seen):
        self.calls[seen.row] += 1
        return Decision(self.calls[seen.row] % 240)


class ReadsThePartnersRow(netsim.Controller):
    def decide(self, seen):
        theirs_m = seen.own.position_m[np.arange(len(seen)) ^ 1]
        east_m, north_m = (theirs_m - seen.own.position_m).T
        return Decision(self.setup.codebooks[0].toward(np.arctan2(north_m, east_m)))


class DrawsAsItGoes(ReadsThePartnersRow):
    def decide(self, seen):
        self.setup.rng.random(int(np.nansum(abs(seen.own.speed_mps))))
        return super().decide(seen)


class WatchesOthersFail(netsim.Controller):
    def decide(self, seen):
        level = 3 if seen.failed.any() else 6
        return Decision(self.setup.codebooks[0].toward(seen.bearing_rad, level))


class NeedsPositions(netsim.EndController):
    def decide(self, end):
        return int(end.own.speed_mps)


class OnlyPoints(netsim.EndController):
    def decide(self, end):
        return end.codebook.toward(end.bearing_rad)


class Quits(netsim.EndController):
    def decide(self, end):
        sys.exit()


@pytest.mark.parametrize(
    ("controller", "check", "outcome"),
    [
        (Invalid, "valid decisions", "failed"),
        (Unseeded, "same seed, same result", "failed"),
        (NeverResets, "links come and go", "failed"),
        (ReadsThePartnersRow, "no use of other vehicles' rows", "failed"),
        (WatchesOthersFail, "no use of other vehicles' rows", "failed"),
        (DrawsAsItGoes, "no use of other vehicles' rows", "warning"),
        (NeedsPositions, "runs without positions", "warning"),
        (OnlyPoints, "runs without positions", "warning"),
        (Quits, "valid decisions", "failed"),
    ],
)
def test_each_breach_fails_its_own_check(controller, check, outcome):
    only_points = controller in (ReadsThePartnersRow, WatchesOthersFail, DrawsAsItGoes)
    blind = {"runs without positions": "warning"} if only_points else {}
    assert outcomes(controller) == {check: outcome} | blind


def test_the_choice_of_cells_is_checked_too():
    class AnyCell(netsim.Controller):
        chooses_cells = True

        def decide(self, seen):
            return Decision(cell=np.random.default_rng().integers(2, size=len(seen)))

    findings = netsim.check(AnyCell, "roadside", {"duration_s": 0.3})
    assert {it.check: it.outcome for it in findings}["same seed, same result"] == "failed"
