"""The random processes have the stated rates. Tolerances are four standard errors or more."""

import math

import numpy as np
import pytest
from helpers import chunks, convoys, quiet_world, samples, traffic, wanted
from pytest import approx
from scipy import stats

import netsim
from netsim.core.motion import ECHO, OWN, PARTNER, SENSED
from netsim.core.streams import normals, uniform
from netsim.world.channels import Channels

PAIRS, FRAMES = 50, 4000


def history(overrides, pick, axis, base="highway", trajectories=None):
    """`pick(chunk)` joined along time, for 50 steady pairs over 40 s."""
    overrides = {"duration_s": 40.1, "radio.interference_range_m": 0} | overrides
    world = quiet_world(trajectories or convoys(PAIRS, speed_mps=25), overrides, base=base)
    return np.concatenate([pick(chunk) for chunk in chunks(world)][1:], axis=axis)


def correlation(series, lag):
    return np.mean(series[:, lag:] * series[:, :-lag]) / np.mean(series**2)


def spells(flags):
    """The lengths of the runs of True in each row."""
    edges = np.diff(flags.astype(int), prepend=0, append=0).ravel()
    return np.flatnonzero(edges == -1) - np.flatnonzero(edges == 1)


def test_counter_based_draws_follow_their_distributions():
    assert stats.kstest([uniform(7, k) for k in range(20_000)], "uniform").pvalue > 0.001
    x, y = np.transpose([normals(k, 3) for k in range(20_000)])
    assert min(stats.kstest(values, "norm").pvalue for values in (x, y)) > 0.001
    assert abs(np.mean(x * y)) < 4 / math.sqrt(20_000)


def test_uplink_failures():
    overrides = {"protocol.uplink_failure_probability": 0.01}
    lost = ~history(overrides, lambda chunk: chunk.uplink_ok, 1)
    assert lost.mean() == approx(0.01, rel=4 / math.sqrt(0.01 * PAIRS * FRAMES))
    assert spells(lost).mean() == approx(1 / 0.99, abs=0.01)


def test_two_state_blockage():
    blocked = history({}, lambda chunk: wanted(chunk)["clear"], 1, "paper-v2v") == 0
    expected_spells = 0.02 * PAIRS * FRAMES / 10
    assert len(spells(blocked)) == approx(expected_spells, rel=4 / math.sqrt(expected_spells))
    assert spells(blocked).mean() == approx(10, rel=4 / math.sqrt(expected_spells))
    assert blocked.mean() == approx(0.02, rel=4 * math.sqrt(2 / expected_spells))


def test_shadowing():
    overrides = {"channel.shadowing_db": 3}
    direct = history(
        overrides, lambda it: [samples(it, k)["amplitude"][0, :-1] for k in range(PAIRS)], 1
    )
    shadowing_db = 20 * np.log10(direct) - (14 - 101.35 + 77.99)
    assert shadowing_db.std() == approx(3, rel=0.07)
    assert correlation(shadowing_db, 100) == approx(1 / math.e, abs=0.08)  # 25 m on
    assert abs(np.diff(shadowing_db)).max() < 2.5  # no jumps, between chunks either


def test_scattered_paths():
    world = quiet_world(
        convoys(PAIRS, speed_mps=25), {"channel.nlos_paths": [1, 5], "duration_s": 20}
    )
    counts, births, losses_db, steps = np.zeros(PAIRS), 0, [], []
    for chunk in chunks(world):
        for index in range(PAIRS):
            amplitude = samples(chunk, index)["amplitude"]
            relative = amplitude[1:] / amplitude[0]
            counts[index] = max(counts[index], (relative > 0).sum(axis=0).max())
            births += np.sum((relative[:, :-1] == 0) & (relative[:, 1:] > 0))
            steady = (abs(np.diff(relative)) < 1e-6) & (relative[:, 1:] > 0.056)
            losses_db += (-20 * np.log10(relative[:, 1:][steady])).tolist()
            steps.append(abs(np.diff(relative)).max())
    assert set(counts) == {1, 2, 3, 4, 5}
    assert counts.sum() * 2000 / births == approx(50, rel=0.07)  # frames
    assert np.percentile(losses_db, [0, 50, 100]) == approx([15, 20, 25], abs=0.4)
    assert max(steps) < 10 ** (-15 / 20) / 4.9  # each fades over five frames


def errors_m(fixes):
    """Errors of position, for cars of `convoys` whose error is under 50 m."""
    x_m = fixes["position_m"][..., 0] - 25 * fixes["time_s"]
    return (x_m + 50) % 100 - 50


def test_gnss_errors_and_beacons():
    overrides = {"sensing.position_error_m": 1.5, "sensing.heading_error_deg": 1.5}
    fixes = history(overrides, lambda chunk: chunk.fixes, 0).transpose(2, 1, 0)
    own, partner = fixes[OWN], fixes[PARTNER]  # (row, frame)
    for error in (errors_m(own), np.degrees(own["heading_rad"])):
        assert error.std() == approx(1.5, rel=0.15)
        assert np.diff(error).std() == approx(1.5 * math.sqrt(2 * 0.01 / 10), rel=0.01)
    assert own["speed_mps"] == approx(25)

    age_ms = np.rint((own["time_s"] - partner["time_s"]) * 1000)
    assert age_ms.min() == 20
    assert (age_ms == 20).mean() == approx(0.1 * 0.95, rel=0.005)
    assert (age_ms > 110).mean() == approx(0.05, rel=0.1)
    sent = np.rint(partner["time_s"][0, 50:] * 100).astype(int) - 10
    assert partner[0, 50:].tobytes() == own[1, sent].tobytes()  # the partner's own, with its error
    assert np.isnan(fixes[[SENSED, ECHO]]["time_s"]).all()


def test_beacons_are_heard_from_before_a_pair_forms():
    chunk = quiet_world(convoys(PAIRS, speed_mps=25)).chunk(0)
    rows = np.arange(2 * PAIRS)
    first = chunk.fixes[chunk.pairs["start_slot"].repeat(2) // 10, rows, PARTNER]
    assert first["time_s"].min() < 0
    assert errors_m(first) == approx(0, abs=1e-9)


def test_the_papers_sensors_and_what_an_uplink_failure_loses():
    overrides = {"sensing.position_error_m": 0.1, "protocol.uplink_failure_probability": 0.2}
    fixes = history(overrides, lambda chunk: chunk.fixes, 0, "paper-v2v").transpose(2, 1, 0)
    uplink_ok = history(overrides, lambda chunk: chunk.uplink_ok, 1, "paper-v2v")
    assert errors_m(fixes[OWN]).std() == approx(0.1, rel=0.01)
    assert errors_m(fixes[SENSED]).std() == approx(0.05, rel=0.01)
    assert fixes[SENSED]["speed_mps"].std() == approx(0.05, rel=0.01)
    assert correlation(errors_m(fixes[OWN]), 1) == approx(0, abs=0.01)
    for shared, source in ((PARTNER, OWN), (ECHO, SENSED)):
        fresh = fixes[shared, ::2]["position_m"] == fixes[source, 1::2]["position_m"]
        assert (fresh.all(axis=2) == uplink_ok).all()


def all_pairs(world):
    seen = {}
    for chunk in chunks(world):
        seen |= {int(pair["link"]): pair for pair in chunk.pairs if pair["link"] >= 0}
    return np.array(list(seen.values()))


def test_pairs_live_five_seconds_and_form_at_any_slot():
    world = quiet_world(convoys(PAIRS), {"links.mean_life_s": 5, "duration_s": 100})
    pairs = all_pairs(world)
    lives_s = (pairs["end_slot"] - pairs["start_slot"]) / 1000
    assert lives_s.sum() / (len(pairs) - PAIRS) == approx(5, rel=4 / math.sqrt(len(pairs)))
    assert np.bincount(pairs["start_slot"] % 10).min() > len(pairs) / 10 * 0.6
    assert len(set(pairs["first"])) == 2


def test_pairs_on_the_highway_keep_the_rules():
    scenario = netsim.load_scenario("highway", {"duration_s": 4, "seed": 1_000_100})
    trajectories = netsim.load_trajectories(scenario)
    pairs = all_pairs(netsim.World(scenario, trajectories))
    assert (pairs["distance_m"] >= 10).all() and (pairs["distance_m"] <= 200).all()
    assert (
        pairs["end_slot"] / 1000 <= trajectories.last_s[pairs["track"]].min(axis=1) + 1e-9
    ).all()
    for slot in range(100, 4000, 37):
        alive = pairs[(pairs["start_slot"] <= slot) & (slot < pairs["end_slot"])]
        assert 40 <= len(alive) <= 50
        assert len(np.unique(alive["track"])) == 2 * len(alive)
        assert len(np.unique(alive["frequency"])) >= 14


@pytest.mark.parametrize(
    ("other", "end_when_closer", "end_slot"),
    [
        ({"x": 190, "y": 0, "vx": 20}, False, 510),
        ({"x": 20, "y": 0, "vx": -20}, False, 1000),
        ({"x": 20, "y": 0, "vx": -20}, True, 510),
        ({"x": 50, "y": 0, "to_s": 0.333}, False, 333),
    ],
)
def test_a_pair_ends_out_of_range_or_off_the_road(other, end_when_closer, end_slot):
    world = quiet_world(
        traffic({"x": 0, "y": 0}, other), {"links.end_when_closer": end_when_closer}
    )
    assert all_pairs(world)["end_slot"].tolist() == [end_slot]


def test_a_new_pair_takes_the_channel_whose_nearest_user_is_farthest():
    for seed in range(5):
        world = quiet_world(convoys(8), {"radio.channels": 3}, seed=seed)
        pairs = all_pairs(world)
        places = pairs["track"][:, 0] // 2  # in km
        assert sorted(pairs["frequency"][:3]) == [0, 1, 2]
        for new in range(3, 8):
            gaps = abs(places[:new] - places[new])
            nearest = [gaps[pairs["frequency"][:new] == channel].min() for channel in range(3)]
            assert nearest[pairs["frequency"][new]] == max(nearest)


def test_a_world_only_runs_forwards():
    world = quiet_world()
    netsim.Simulator(world)
    list(chunks(world))
    with pytest.raises(netsim.InputError, match="new one"):
        netsim.Simulator(world)


@pytest.mark.parametrize("left_over", [-1.0, np.nan, 1e38])
@pytest.mark.parametrize("name", ["roadside", "bench-highway"])
def test_results_do_not_depend_on_what_fresh_memory_holds(monkeypatch, name, left_over):
    """Lanes read past the end of a channel."""

    def metrics(value):
        def filled(*sizes):
            channels = sized(*sizes)
            channels.samples[:] = channels.arrivals[:] = value
            return channels

        monkeypatch.setattr(Channels, "sized", filled)
        return netsim.run(name, "climber", overrides={"duration_s": 0.3}).runs["climber"][0].metrics

    sized = Channels.sized
    assert metrics(left_over) == metrics(0.0)
