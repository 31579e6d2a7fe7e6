"""`ProbingTask`, and the agents that learn it."""

import math

import numpy as np
import pytest
import torch
from helpers import quiet_world, two_cars
from pytest import approx

import netsim
from netsim.core.folders import SHIPPED_MODELS
from netsim.learning.policies.acting import greedy
from netsim.learning.policies.layout import PROBING, PROBING_FEATURES, STEERING
from netsim.learning.policies.models import StoredModel, shipped_model
from netsim.learning.policies.settings import agent_settings
from netsim.learning.training.learner import Frame
from netsim.learning.training.loop import new_learner
from netsim.records.slots import ALIGNING, TRACKING, SlotLog

BRIEF = {"duration_s": 0.5, "links.max_pairs": 6}


def constant(steering, probing):
    action = [STEERING.index(steering), PROBING.index(probing)]
    return netsim.ProbingTask().controller(lambda it: np.tile(action, (len(it), 1)))()


def run(controller, keys, bearing_deg=10):
    world = quiet_world(two_cars(60, bearing_deg), {"channel.blockage": "none"} | keys)
    return netsim.Driver(world, controller).run().metrics()


@pytest.fixture(params=["levels", "four panels", "grid", "own weights"])
def equipment(request, tmp_path):
    sines = np.random.default_rng(1).permutation(np.linspace(-0.95, 0.95, 40))  # in no order
    weights = np.exp(1j * np.pi * np.outer(sines, np.arange(16)))[:, None].repeat(4, axis=1)
    np.savez(tmp_path / "mine.npz", weights=weights)
    return {"radio.columns": 16} | {
        "levels": {},
        "four panels": {"radio.panels": [{"bearing_deg": 30 + 90 * it} for it in range(4)]},
        "grid": {"radio.beams": {"azimuths": 32, "elevations": 3, "elevations_deg": [-30, 30]}},
        "own weights": {"radio.beams": tmp_path / "mine.npz"},
    }[request.param]


def test_probes_mend_a_pointing_error_on_any_codebook(equipment):
    keys = equipment | {"sensing.heading_error_deg": 4, "sensing.error_correlation_s": 1000}
    assert run(constant("point", "none"), keys)["beam_loss_db"] > 2
    assert run(constant("halfway", "adjacent"), keys)["beam_loss_db"] < 0.3


def test_a_link_without_positions_is_found_by_a_sweep(equipment):
    keys = equipment | {"sensing.source": "none", "duration_s": 6}  # 80 x 80 pairs take 1 s
    metrics = run(constant("move", "near"), keys, bearing_deg=160)
    assert metrics["tracking_accuracy"] > 0.8 and metrics["beam_loss_db"] < 1.5


@pytest.mark.parametrize(
    ("probing", "symbols"),
    [("none", 0), ("adjacent", 2 * 3), ("near", 2 * 5), ("sector", 2 * 8), ("sector pairs", 66)],
)
def test_each_option_pays_for_its_probes(probing, symbols):
    metrics = run(constant("point", probing), {})
    assert metrics["overhead_fraction"] == approx(symbols / (10 * 112), rel=0.03)


def test_a_link_that_forms_within_a_frame_does_not_wait_for_the_policy():
    results = netsim.run("highway", type(constant("hold", "none")), overrides=BRIEF, seeds=1)
    assert results.runs["policy"][0].metrics["alignment_latency_p50_ms"] == 1


def test_the_reward_is_the_share_of_the_best_pairs_rate():
    task = netsim.ProbingTask().begun(netsim.Simulator(quiet_world()).setup)
    log = SlotLog.empty(0, np.arange(3), 1.0, 1.0)
    log.sinr_lin[:], log.phase[:] = 4, [[TRACKING], [TRACKING], [ALIGNING]]
    log.beam_loss_db[1], log.overhead[1] = 10 * math.log10(3), 0.1
    # Less the gap of 6 dB, the second has 1 bit/s/Hz where it could have 2.
    assert task.reward(None, log) == approx([1, 0.9 / 2, 0], abs=1e-5)


@pytest.mark.parametrize("action", [[5, 0], [0, 8], [-1, 0]])
def test_an_unknown_option_is_refused(action):
    env = netsim.BeamEnv(task=netsim.ProbingTask(), overrides=BRIEF, pool=1)
    env.reset(seed=1)
    with pytest.raises(netsim.InputError, match="a steering from 0 to 4"):
        env.step(action)


def test_a_fraction_is_not_rounded_to_an_option():
    keys = {"task": netsim.ProbingTask(), "overrides": BRIEF, "pool": 1}
    single, parallel = netsim.BeamEnv(**keys), netsim.ParallelBeamEnv(**keys)
    single.reset(seed=1)
    single.step([1.0, 0.0])
    with pytest.raises(netsim.DecisionError, match=r"hold 0\.5; the space needs whole numbers"):
        single.step([1, 0.5])
    parallel.reset(seed=1)
    with pytest.raises(netsim.DecisionError, match="whole numbers"):
        while True:  # until a pair has formed
            parallel.step({it: [1, 0.5] for it in parallel.agents})


@pytest.mark.parametrize(
    ("agent", "options"),
    [("ippo", {"buffer": 256}), ("itd3", {"steps_per_update": 32, "memory": 0, "sub_batch": 1})],
)
def test_each_end_learns_both_parts_of_its_action(agent, options):
    options |= {"batch": 128, "learning_rate": 0.01, "widths": (32,), "discount": 0.3}
    learner = new_learner(agent_settings(agent, "probing", options), 1, torch.device("cpu"))
    rng, role, states = np.random.default_rng(0), np.arange(64) % 2, np.zeros((64, 0), "f4")
    for frame in range(250):
        learner.anneal(frame / 250)
        observations, cues = np.zeros((64, PROBING_FEATURES), "f4"), rng.integers(2, size=64)
        observations[:, 0] = 2 * cues - 1
        outputs, _ = learner.policy.acting().step(observations, role, states)
        actions, wanted = learner.explore(outputs), np.column_stack([1 + 3 * cues, 7 - role - cues])
        rewards = (0.8 + 0.1 * (actions == wanted).sum(axis=1)).astype("f4")
        learner.learn(Frame(observations, states, actions, rewards, np.ones(64, bool)))
    assert (greedy(learner.settings, outputs) == wanted).all()


def test_the_default_preset_probes_on_other_equipment_than_the_papers(tmp_path):
    options = {"copies": 2, "pool": 1}
    keys = {"duration_s": 0.2, "radio.beams": {"azimuths": 16, "elevations": 2}}
    netsim.train(
        "highway", "itd3", out=tmp_path, steps=900, options=options, overrides=keys, seeds=1
    )
    model = StoredModel.read(tmp_path)
    assert model.card.settings.action == "options"
    assert model.misfit(netsim.load_scenario("bench-junction")) is None
    assert "link kind" in model.misfit(netsim.load_scenario("roadside"))
    assert agent_settings("itd3", radio=netsim.load_scenario().radio).action == "offset"
    with pytest.raises(netsim.InputError, match="start from the preset bearing"):
        agent_settings("itd3", "probing", {"action": "absolute"})


@pytest.mark.parametrize("scenario", ["bench-highway", "bench-junction", "bench-platoon"])
@pytest.mark.parametrize("agent", ["itd3", "ippo"])
def test_each_scenario_gets_its_own_shipped_model(agent, scenario):
    model = shipped_model(SHIPPED_MODELS / agent, loaded := netsim.load_scenario(scenario))
    assert (model.folder.name, model.differences(loaded)) == (scenario, [])


def test_the_shipped_agents_point_better_than_the_baselines(caplog):
    names = ["itd3", "ippo", "ekf", "climber"]
    found = netsim.compare("bench-highway", names, overrides={"duration_s": 1}, seeds=2).summary
    losses_db = [found["controllers"][it]["beam_loss_db"]["mean"] for it in names]
    assert max(losses_db[:2]) < 0.75 * min(losses_db[2:])
    assert "trained with" not in caplog.text


def test_a_shipped_agent_keeps_the_contract():
    findings = netsim.check("itd3", "bench-highway", {"duration_s": 1})
    assert [it.outcome for it in findings] == ["passed"] * 5


def test_a_shipped_agent_runs_on_a_codebook_that_it_never_saw(equipment):
    keys = equipment | BRIEF | {"radio.tx_power_dbm": 20}
    found = netsim.compare("highway", ["itd3", "ekf"], overrides=keys, seeds=1).runs
    ours, theirs = (it[0].metrics for it in found.values())
    assert ours["tracking_accuracy"] > 0.95 and ours["beam_loss_db"] < theirs["beam_loss_db"]
