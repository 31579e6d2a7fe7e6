"""The agents' parts, training, and stored models."""

import json
import shutil
import subprocess
import sys
import time

import numpy as np
import polars as pl
import pytest
import torch
from helpers import traffic
from pytest import approx
from safetensors.numpy import load_file

import netsim
from netsim.core.folders import SHIPPED_MODELS
from netsim.learning.policies.acting import greedy
from netsim.learning.policies.models import StoredModel
from netsim.learning.policies.networks import Policy
from netsim.learning.policies.settings import agent_settings
from netsim.learning.training.checkpoints import restore, write_checkpoint
from netsim.learning.training.ippo import advantages
from netsim.learning.training.learner import Frame
from netsim.learning.training.loop import new_learner
from netsim.learning.training.replay import ReplayMemory

SMALL = {"duration_s": 1, "links.max_pairs": 6}
ITD3 = SHIPPED_MODELS / "itd3" / "highway"


def gaussian_noise(hurst, size, rng):
    """Fractional Gaussian noise, by Davies and Harte's circulant embedding."""
    lag = np.arange(size + 1.0)
    covariance = (
        abs(lag - 1) ** (2 * hurst) - 2 * lag ** (2 * hurst) + (lag + 1) ** (2 * hurst)
    ) / 2
    spectrum = np.fft.fft(np.concatenate([covariance, covariance[-2:0:-1]])).real
    white = rng.standard_normal(2 * size) + 1j * rng.standard_normal(2 * size)
    return np.fft.fft(np.sqrt(spectrum / (2 * size)) * white).real[:size]


@pytest.mark.parametrize(("hurst", "bias"), [(0.19, 0.1), (0.5, 0.05), (0.7, 0.02), (0.89, 0.06)])
def test_the_hurst_exponent_of_fractional_noise(hurst, bias):
    rng = np.random.default_rng(1)
    found = [netsim.hurst_exponent(gaussian_noise(hurst, 2**14, rng)) for _ in range(20)]
    assert np.mean(found) == approx(hurst, abs=bias)  # R/S leans towards 0.7


def test_the_hurst_exponents_of_motion():
    time_s = np.arange(4097) / 10
    speed_mps = 25 + gaussian_noise(0.3, 4097, np.random.default_rng(1))
    place_m = np.column_stack([speed_mps.cumsum() / 10, 0 * time_s])
    found = netsim.motion_hurst(netsim.Trajectories.from_samples(["a"] * 4097, time_s, place_m))
    assert found == approx({"position": 1, "speed": 0.3}, abs=0.1)
    assert np.isnan(netsim.hurst_exponent(np.full(100, 0.1)))
    with pytest.raises(netsim.InputError, match="64 finite"):
        netsim.hurst_exponent([1, 2, 3])
    with pytest.raises(netsim.InputError, match="64 samples"):
        netsim.motion_hurst(traffic({"x": 0, "y": 0}))


def test_advantages_by_hand():
    rewards, values = np.array([[1.0], [2], [3], [4]]), np.array([[1.0], [2], [4], [2], [6]])
    goes_on = np.array([[True], [True], [False], [True]])
    # Surprises are 1, 2, none and 5; each passes back a quarter, but not across a link's end.
    assert advantages(rewards, values, goes_on, 0.5, 0.5).ravel() == approx([1.5, 2, 0, 5])


def test_replay_gives_consecutive_steps_of_one_link_and_one_role():
    replay = ReplayMemory(steps=60, length=4)
    for frame in range(100):
        stamp = np.column_stack([np.full(4, frame), np.arange(4)])
        replay.add(Frame(stamp, stamp, stamp, np.zeros(4), np.full(4, frame % 10 != 9)))
    batch = replay.sample(np.random.default_rng(0), role=1, runs=200)
    frames, rows = np.moveaxis(batch.observations, -1, 0)
    assert frames.shape == (5, 200) and (np.diff(frames, axis=0) == 1).all()
    assert (frames.min(), frames.max()) == (70, 99)
    assert (rows == rows[0]).all() and set(rows[0]) == {1, 3}
    assert (batch.goes_on == (frames < frames[0] // 10 * 10 + 9)).all()


def practise(learner, frames, observe, reward):
    """A toy task of 32 pairs, without the simulator. Returns the last cues and greedy actions."""
    rng, role = np.random.default_rng(0), np.arange(64) % 2
    states = np.zeros((64, learner.settings.memory), np.float32)
    cues = np.zeros(64)
    for frame in range(frames):
        learner.anneal(frame / frames)
        observations = np.zeros((64, 12), np.float32)
        before, cues = cues, rng.choice([-1.0, 1.0], 64)
        observations[:, 0] = cues
        outputs, next_states = learner.policy.acting().step(observations, role, states)
        actions = learner.explore(outputs)
        wanted = observe(before, cues) * (2 * role - 1)  # the two ends must learn opposites
        rewards = reward(wanted, actions).astype(np.float32)
        learner.learn(Frame(observations, states, actions, rewards, np.ones(64, bool)))
        states = next_states
    return wanted, greedy(learner.settings, outputs)


def test_itd3_learns_what_only_its_gru_can_remember():
    options = {"steps_per_update": 32, "batch": 128, "learning_rate": 0.005, "widths": (32,)}
    learner = new_learner(agent_settings("itd3", options=options), 1, torch.device("cpu"))
    wanted, actions = practise(
        learner, 400, lambda before, _: before, lambda goal, it: -20 * (it[:, 1] - goal / 2) ** 2
    )
    assert actions[:, 1] == approx(wanted / 2, abs=0.15)


def test_ippo_learns_each_ends_own_codewords():
    options = {"buffer": 512, "batch": 128, "learning_rate": 0.005}
    learner = new_learner(agent_settings("ippo", options=options), 1, torch.device("cpu"))
    wanted, actions = practise(
        learner, 900, lambda _, cues: cues, lambda goal, it: 20 * (it // 10 == 6 + 3 * goal)
    )
    assert (actions // 10 == 6 + 3 * wanted).all()


def test_itd3_delays_its_policy_and_trains_both_critics():
    options = {"steps_per_update": 32, "policy_delay": 3, "sub_batch": 1}
    learner = new_learner(agent_settings("itd3", options=options), 1, torch.device("cpu"))
    practise(learner, 13, lambda _, cues: cues, lambda goal, _: goal)
    steps = [{int(it["step"]) for it in adam.state.values()} for adam in learner.optimizers]
    assert steps == [{12}, {4}] * 2
    assert len(learner.optimizers[0].state) == 2 * 6 + 4  # two critics of three layers, and a GRU


@pytest.mark.parametrize("agent", ["ippo", "itd3"])
def test_the_papers_settings_train(agent, tmp_path):
    options = {"buffer": 5} if agent == "ippo" else {}
    netsim.train(
        "paper-v2v",
        agent,
        out=tmp_path,
        steps=12,
        preset="paper",
        options=options,
        overrides={"duration_s": 0.2},
        seeds=1,
    )
    settings = StoredModel.read(tmp_path).card.settings
    assert (settings.widths, settings.learning_rate, settings.batch) == ((300,) * 3, 1e-4, 256)
    weights = load_file(tmp_path / "model.safetensors")
    assert weights["lead.head.6.weight"].shape == (120 if agent == "ippo" else 2, 300)
    assert (weights["lead.head.0.weight"] != weights["follower.head.0.weight"]).any()


def test_training_repeats_for_a_seed_and_is_evaluated_on_unseen_ones(tmp_path, blank_figures):
    def weights(name, seed):
        overrides = SMALL | {"seed": seed}
        results = netsim.train(
            "highway", "itd3", out=tmp_path / name, steps=900, overrides=overrides
        )
        assert results.seeds == [2_000_001, 2_000_002, 2_000_003]
        return (tmp_path / name / "model.safetensors").read_bytes()

    assert weights("a", 1) == weights("b", 1) != weights("c", 2)
    assert len(pl.read_csv(tmp_path / "a" / "curve.csv")) == 20
    assert (tmp_path / "a" / "curve.png").read_bytes()[1:4] == b"PNG"
    with pytest.raises(netsim.InputError, match=r"another agent.*--overwrite"):
        netsim.train("highway", "ippo", out=tmp_path / "a", overrides=SMALL)
    with pytest.raises(netsim.InputError, match=r"another links\.max_pairs"):
        netsim.train("highway", "itd3", out=tmp_path / "a", overrides={"duration_s": 1})


def test_training_resumes_after_a_kill(tmp_path):
    line = "-m netsim train highway --agent itd3 --out m --set duration_s=1 --set links.max_pairs=6"
    words = [sys.executable, *line.split(), "--seeds=1", "--json", "--steps=12000"]
    curve = tmp_path / "m" / "curve.csv"
    shutil.copytree(ITD3, tmp_path / "m")
    with subprocess.Popen(
        [*words, "--overwrite"], cwd=tmp_path, stderr=subprocess.DEVNULL
    ) as process:
        while not curve.exists() and process.poll() is None:
            time.sleep(0.02)
        process.kill()
    before = pl.read_csv(curve)
    assert not (tmp_path / "m" / "model.json").exists()

    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "Resuming from step" in done.stderr
    assert list(json.loads(done.stdout)["controllers"]) == ["ekf", "m"]
    after = pl.read_csv(curve)
    assert after.head(len(before)).equals(before) and len(after) == 20


def test_a_checkpoint_restores_networks_and_optimisers(tmp_path):
    settings = agent_settings("itd3", options={"steps_per_update": 32})
    first, second = (new_learner(settings, seed, torch.device("cpu")) for seed in (1, 2))
    practise(first, 14, lambda _, cues: cues, lambda goal, _: goal)
    write_checkpoint(tmp_path / "c", first, {})
    restore(tmp_path / "c", second)
    torch.testing.assert_close(second.state_dict(), first.state_dict(), rtol=0, atol=0)
    for one, other in zip(first.optimizers, second.optimizers, strict=True):
        torch.testing.assert_close(other.state_dict()["state"], one.state_dict()["state"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"agent": "td3"}, "Did you mean 'itd3'"),
        ({"preset": "papr"}, "Did you mean 'paper'"),
        ({"options": {"rewrd": "eq17"}}, "Did you mean 'reward'"),
        ({"options": {"reward": "eq18"}}, "reward.*eq17"),
        ({"options": {"action": "codeword"}}, "offset or absolute"),
        ({"preset": "paper"}, r"needs sensing\.source = sensors"),
        ({"options": {"clip": 0.1}}, "itd3 has no option 'clip'"),
        ({"agent": "ippo", "steps": 8000}, "updates every 10,000"),
        ({"overrides": {"controllers.ekff.margin": 1}}, "Did you mean 'ekf'"),
        ({"steps": 0}, "steps is a count"),
        ({"device": "gpu"}, "cpu, cuda"),
        ({"device": "cuda:99"}, "no device"),
    ],
)
def test_bad_training_is_refused_before_it_starts(options, message, tmp_path):
    with pytest.raises(netsim.InputError, match=message):
        netsim.train("highway", **{"agent": "itd3", "out": tmp_path / "m"} | options)
    assert not (tmp_path / "m").exists()


@pytest.fixture
def model(tmp_path):
    return shutil.copytree(ITD3, tmp_path / "mine")


def edit_card(model, old, new):
    text = (model / "model.json").read_text()
    assert old in text
    (model / "model.json").write_text(text.replace(old, new, 1))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("multi-level, 32", "multi-level, 16", "codebook is 'multi-level, 16 columns'"),
        ('"link_kind": "v2v"', '"link_kind": "v2i"', "link kind is 'v2i'"),
        ("bearing, version 1", "bearing, version 0", "observation layout is 'bearing, version 0'"),
        ('"format": 1', '"format": 2', r"model\.json: format"),
        ('"memory": 32', '"memory": 31', "not the weights that its settings describe"),
        ("{", "", r"model\.json: Invalid JSON"),
    ],
)
def test_a_model_that_does_not_fit_is_refused_by_name(model, old, new, message):
    edit_card(model, old, new)
    with pytest.raises(netsim.InputError, match=message):
        netsim.run("highway", model, overrides=SMALL)


def test_damaged_weights_are_refused(model):
    (model / "model.safetensors").write_bytes(b"\x80\x04cos\nsystem\n.")
    with pytest.raises(netsim.InputError, match="damaged"):
        netsim.run("highway", model, overrides=SMALL)


def test_other_differences_run_with_a_note(model, caplog):
    results = netsim.run("highway", model, overrides={"duration_s": 1})
    assert caplog.text == ""
    shipped = netsim.run("highway", "itd3", overrides={"duration_s": 1})
    assert results.runs[str(model)][0].metrics == shipped.runs["itd3"][0].metrics
    netsim.run("highway", model, overrides={"duration_s": 1, "radio.carrier_ghz": 60})
    assert "trained with radio.carrier_ghz = 28.0 (here 60.0)" in caplog.text
    other = netsim.load_scenario("highway", {"protocol.failure_db": -5})
    assert StoredModel.read(model).differences(other) == ["protocol.failure_db = -8.0 (here -5.0)"]
    on_trucks = StoredModel.read(model).differences(netsim.load_scenario("platoon"))
    assert "another value of radio.panels" in on_trucks


def test_compare_leaves_out_itd3_where_it_does_not_fit(caplog):
    assert "itd3" not in netsim.compare("roadside", overrides=SMALL, seeds=1).runs
    assert "Left out: 'itd3' does not fit" in caplog.text


def test_the_shipped_models_have_learnt():
    names = ["ekf", "itd3", "itd3-absolute", "ippo"]
    results = netsim.compare("paper-v2v", names, overrides={"duration_s": 4}, seeds=1)
    ekf, *agents = (results.runs[name][0].metrics for name in names)
    for metrics, share in zip(agents, (0.95, 0.9, 0.8), strict=True):
        assert metrics["tracking_accuracy"] > 0.9
        assert metrics["spectral_efficiency_bps_hz"] > share * ekf["spectral_efficiency_bps_hz"]


@pytest.mark.parametrize("agent", ["itd3", "ippo"])
def test_acting_in_numpy_is_torchs_forward_pass(agent):
    policy, rng = Policy(agent_settings(agent)), np.random.default_rng(1)
    role = np.array([1, 0, 0, 1, 1, 1, 0])
    seen, state = (rng.normal(size=(7, it)).astype("f4") for it in (12, policy.settings.memory))
    outputs, after = policy.acting().step(seen, role, state)
    for row, actor in enumerate(policy.actors[it] for it in role):
        recalled = actor.recall(torch.tensor(seen[None, [row]]), torch.tensor(state[[row]]))[0, 0]
        assert np.allclose(outputs[row], actor.head(recalled).detach(), atol=1e-5)
        assert np.allclose(after[row], recalled[12:].detach(), atol=1e-5)
