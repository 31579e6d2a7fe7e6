"""The transfer paper's task, and its DQN."""

import itertools
import math
import pickle

import numpy as np
import pytest
import torch
from helpers import ROOT
from pytest import approx
from reference.literal_radio import panel_response
from torch import nn
from torch.utils.flop_counter import FlopCounterMode

import netsim
from netsim.learning.training.dqn import Adam, check_macs, greedy_lap, learn
from netsim.learning.training.route import Route
from netsim.papers.transfer.sites import paper_site
from netsim.transfer import adapting
from netsim.transfer.beam_map import beam_map
from netsim.transfer.sites import TransferSite

AZIMUTHS = np.radians([-78, 7, 92, 177])


def test_eq_3_with_the_examples_penalties():
    route = Route(np.zeros(1), np.array([[10.0, 20, 30, 100]]), AZIMUTHS)
    assert route.rewards[0, 0] == approx([9, 18 - 5, 27 - 10, 90 - 6.18], abs=0.005)
    assert (route.rsrp_ratio(np.array([1])), route.best_fixed_beam) == (0.2, 3)


def test_the_best_reward_is_the_best_of_all_choices():
    route = Route(np.zeros(5), np.random.default_rng(1).uniform(0, 20, (5, 4)), AZIMUTHS)
    every = (route.lap_reward(np.array(it)) for it in itertools.product(range(4), repeat=5))
    assert route.best_reward == approx(max(every))


def test_the_papers_points():
    site = paper_site(1)
    for route, count in ((site.training, 200), (site.test, 100)):
        assert route.rsrp.shape == (count, 4) and route.rsrp.max() == approx(100)
        sides = route.places_m.reshape(4, -1)  # from the middle of the square, clockwise
        assert [sides[0].real, sides[1].imag, -sides[2].real, -sides[3].imag] == approx(
            np.array([-3, 3, -3, 3])[:, None] * np.ones(count // 4)
        )
        assert (np.diff(sides[0].imag) > 0).all()
    assert netsim.load_scenario("paper-transfer").surroundings == site.scenario.surroundings
    for noise_m in (0.25, 2):
        moved_m = abs(paper_site(1, noise_m).cloud - site.cloud)
        assert 0.8 * noise_m < moved_m.max() <= noise_m + 0.01


def test_the_beam_map_equals_a_literal_sum_over_scatterers():
    scenario = paper_site(3).scenario
    gnb, user = complex(scenario.sites[0].x_m, scenario.sites[0].y_m), 2 + 6.5j

    def gains(array, beams_deg, toward):
        def through(beam_rad):
            panel = int(math.cos(beam_rad) < 0)
            weights = panel_response(array, panel, beam_rad, 0)
            heard = panel_response(array, panel, np.angle(toward), 0)
            return abs(weights.conj() @ heard) ** 2 / len(weights)

        return np.array([through(it) for it in np.radians(beams_deg)])

    points = [complex(x, y) for x, y, _ in scenario.surroundings.scatterers]
    paths = [(user - gnb, gnb - user, 1)]
    paths += [
        (it - gnb, it - user, abs(user - gnb) / (abs(it - gnb) + abs(it - user))) for it in points
    ]
    expected = sum(
        share**2
        * np.outer(
            gains(scenario.gnb, scenario.gnb.beams, a),
            gains(scenario.radio, scenario.radio.beams, b),
        )
        for a, b, share in paths
    )
    assert beam_map(scenario, np.array([[2, 6.5, 0]]))[0] == approx(expected, rel=0.01)


def in_torch(network):
    (width, inputs), beams = network.weights["0.weight"].shape, network.settings.beams
    layers = [nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU()]
    literal = nn.Sequential(*layers, nn.Linear(width, beams))
    literal.load_state_dict({name: torch.tensor(it) for name, it in network.weights.items()})
    return literal


def test_updates_and_their_macs_are_those_of_torch():
    site, rng = paper_site(1), np.random.default_rng(1)
    network = adapting.blank_network(site, {"width": 20, "exploration_decay": 0, "batch": 8})
    literal, ours = in_torch(network), Adam(network.parameters)
    theirs = torch.optim.Adam(literal.parameters(), 0.01)
    for _ in range(20):
        before, beams, goals = *rng.integers(4, size=(2, 8)), rng.random(8, np.float32)
        inputs = network.inputs(rng.choice(site.training.places_m, 8), before)
        ours.descend(network.gradient(inputs, beams, goals), 0.01)
        theirs.zero_grad()
        with FlopCounterMode(display=False) as update:
            values = literal(torch.tensor(inputs))[range(8), beams]
            nn.functional.mse_loss(values, torch.tensor(goals)).backward()
        theirs.step()
    for name, weights in literal.state_dict().items():
        assert network.weights[name] == approx(weights.numpy(), abs=1e-5)

    with FlopCounterMode(display=False) as one_pass:
        literal(torch.tensor(inputs[:1]))
    pass_macs, checks = one_pass.get_total_flops() / 2, learn(network, site.training, 15, 1)
    # Updates come at steps 8 and 12. Double DQN's goal takes two more passes of the batch.
    assert checks[-1].macs == 2 * (update.get_total_flops() / 2 + 2 * 8 * pass_macs)
    assert check_macs(network, site.training) == 200 * pass_macs and checks[1].steps == 10


def test_a_network_still_learns_after_it_is_sent_to_a_worker():
    site = paper_site(1)
    network = adapting.blank_network(site, {})
    sent = pickle.loads(pickle.dumps(network))
    first, *_, last = learn(sent, site.training, 2000, 1)
    assert last.reward == learn(network, site.training, 2000, 1)[-1].reward > first.reward


def test_the_dqn_learns_not_to_turn_for_a_gain_that_the_turn_would_cost():
    # Beam 2 leads by 4 at one point, where turning there and back costs 10 + 10; later, by 60.
    rsrp = np.tile([40.0, 0, 0, 0], (16, 1))
    rsrp[3, 2], rsrp[10, 2] = 44, 100
    route = Route(np.exp(2j * np.pi * np.arange(16) / 16), rsrp, AZIMUTHS)
    network = adapting.blank_network(paper_site(1), {"width": 32, "harmonics": 8})
    learn(network, route, 8000, 1)
    assert greedy_lap(network, route).tolist() == [0] * 10 + [2] + [0] * 5


@pytest.fixture(scope="module")
def donor():
    return adapting.train_fully(paper_site(1_000_002), {}, 8000)


def test_a_model_beats_the_fixed_beam_and_fades_with_distance(donor):
    own, fixed = donor.training.rsrp_ratio, donor.training.fixed_beam_ratio
    assert own > 0.949 and own - fixed > (1 - fixed) / 2
    assert own > adapting.score(donor.network, paper_site(1_000_002, 2)) + 0.1


@pytest.mark.parametrize(
    ("seed", "noise_m", "how"),
    [
        (1_000_002, 0.02, "good enough untouched"),
        (1_000_002, 0.5, "fine-tuned"),
        (1_000_004, 0, "trained from scratch, as a's model was too poor here"),
    ],
)
def test_adapting_checks_the_borrowed_model_first(donor, seed, noise_m, how):
    before = donor.network.parameters.copy()
    site = paper_site(seed, noise_m)
    network, training = adapting.adapt(site, {"a": donor.network})
    assert (training.how, training.lineage) == (how, () if "scratch" in how else ("a",))
    assert (
        site.training.lap_reward(greedy_lap(network, site.training))
        >= 0.95 * site.training.best_reward
    )
    assert (training.cost.macs == 200 * (14 * 12 + 12 * 12 + 12 * 4)) == ("untouched" in how)
    assert (donor.network.parameters == before).all()


def test_any_beams_and_any_route():
    scenario = netsim.load_scenario("roadside", {"gnb.beams": 12, "duration_s": 10})
    site = TransferSite.of(scenario, "site2/1").on_route()
    assert site.training.rsrp.shape == (200, 12) and (site.training.places_m.real >= 0).all()
    assert adapting.train_fully(site, {}, 12_000).training.rsrp_ratio > 0.9
    with pytest.raises(netsim.InputError, match="name one of its cells with --cell: site0/0"):
        TransferSite.of(scenario)


def test_a_large_codebook_is_learnt_too():
    keys = {"gnb.beams": 32, "channel.paths": "rays"}
    site = netsim.SiteSource("city", "site0/0", streets=True, overrides=keys).site
    assert adapting.train_fully(site, {}, 16_000).training.rsrp_ratio > 0.98


def test_dqn_runs_beside_the_sweep_and_keeps_the_contract(caplog):
    results = netsim.compare("paper-transfer", seeds=1)
    sweep, dqn, oracle = (runs[0].metrics for runs in results.runs.values())
    assert caplog.text == ""
    # Even the oracle waits for an SSB, and one burst sweeps all 16 pairs of beams.
    latencies_ms = [it["alignment_latency_p50_ms"] for it in (sweep, dqn)]
    assert latencies_ms == approx([oracle["alignment_latency_p50_ms"]] * 2)
    assert dqn["beam_loss_db"] < 1.5  # pointing at the user loses 7 dB here
    assert dqn["overhead_fraction"] < sweep["overhead_fraction"]
    assert dqn["spectral_efficiency_bps_hz"] > 0.85 * oracle["spectral_efficiency_bps_hz"]
    assert "failed" not in {it.outcome for it in netsim.check("dqn", "paper-transfer")}
    with pytest.raises(netsim.InputError, match="link kind is 'v2i'"):
        netsim.run("highway", "dqn")
    netsim.run(
        "paper-transfer", "dqn", overrides={"sites": [{"x_m": 5, "y_m": 5}], "duration_s": 1}
    )
    assert "trained with other sites" in caplog.text


def test_train_makes_a_dqn(tmp_path):
    results = netsim.train("paper-transfer", "dqn", out=tmp_path, steps=3000, seeds=1)
    assert results.runs[str(tmp_path)][0].metrics["tracking_accuracy"] > 0.9
    assert str(ROOT) not in (tmp_path / "model.json").read_text()
