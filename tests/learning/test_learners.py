"""IPPO's and ITD3's parts, on toy tasks without the simulator."""

import numpy as np
import pytest
import torch
from pytest import approx

from netsim.learning.policies.acting import greedy
from netsim.learning.policies.networks import Policy
from netsim.learning.policies.settings import agent_settings
from netsim.learning.training.checkpoints import restore, write_checkpoint
from netsim.learning.training.ippo import advantages
from netsim.learning.training.learner import Frame
from netsim.learning.training.loop import new_learner
from netsim.learning.training.replay import ReplayMemory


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


def test_a_checkpoint_restores_networks_and_optimisers(tmp_path):
    settings = agent_settings("itd3", options={"steps_per_update": 32})
    first, second = (new_learner(settings, seed, torch.device("cpu")) for seed in (1, 2))
    practise(first, 14, lambda _, cues: cues, lambda goal, _: goal)
    write_checkpoint(tmp_path / "c", first, {})
    restore(tmp_path / "c", second)
    torch.testing.assert_close(second.state_dict(), first.state_dict(), rtol=0, atol=0)
    for one, other in zip(first.optimizers, second.optimizers, strict=True):
        torch.testing.assert_close(other.state_dict()["state"], one.state_dict()["state"])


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
