"""The traffic on the bundled roads."""

import math

import numpy as np
import pytest
from pytest import approx

import netsim
from netsim.mobility import sources
from netsim.mobility.roads import road_warmup_s


def test_the_highway_has_the_stated_traffic():
    scenario = netsim.load_scenario("highway", {"duration_s": 240, "seed": 1_000_000})
    motion = netsim.load_trajectories(scenario)
    arrivals = (motion.first_s > 0).sum()
    assert arrivals == approx(5100 / 15, rel=4 / math.sqrt(340))
    assert {tuple(size) for size in motion.size_m} == {(5, 2, 1.6), (13, 2.6, 3)}
    assert (motion.size_m[:, 0] == 13).mean() == approx(0.15, abs=0.06)
    last = motion.samples[motion.offsets[1:] - 1][motion.last_s < 240]
    assert (last[:, 2] < -50).mean() == approx(0.18, abs=0.07)
    assert last[:, 1].max() == approx(2000, abs=5)
    assert len(set(motion.names)) == len(motion)  # no teleports

    step = np.diff(motion.samples, axis=0)[np.diff(motion.samples[:, 0]) > 0]
    step = step[abs(step[:, 1]) < 20]
    speed_mps = np.hypot(step[:, 1], step[:, 2]) / step[:, 0]
    assert 20 < np.median(speed_mps) < np.percentile(speed_mps, 99) < 30.5
    assert abs(step[:, 2]).max() < 1  # lane changes take time


@pytest.mark.parametrize("speed_mps", [4, 8, 20])
def test_the_highway_is_full_at_any_speed(speed_mps):
    # A flow q at speed v has q / v vehicles on each metre. This one has 30 on each 500 m.
    keys = {"speed_mps": [speed_mps] * 2, "vehicles_per_hour": 216 * speed_mps, "exit_share": 0}
    motion = netsim.load_trajectories(
        netsim.load_scenario("highway", {"mobility": keys, "duration_s": 1})
    )
    x_m = motion.samples[motion.samples[:, 0] == 0, 1]
    assert len(x_m) == approx(120, abs=3 * math.sqrt(120)) and x_m.max() > 1900
    assert np.histogram(x_m, 4, (0, 2000))[0] == approx([30] * 4, abs=3 * math.sqrt(30))


@pytest.mark.parametrize("name", ["highway", "platoon", "city"])
def test_a_road_that_is_full_keeps_its_warm_up(name):
    assert road_warmup_s(netsim.load_scenario(name).mobility) == 90


def test_the_two_way_road_has_three_lanes_each_way():
    motion = sources.load_trajectories(netsim.load_scenario("bench-highway"))
    _, _, y_m, heading_rad = motion.samples[:, :4].T
    lanes_m, counts = np.unique(y_m.round(1), return_counts=True)
    assert sorted(lanes_m[counts.argsort()[-6:]]) == [-10, -6, -2, 2, 6, 10]
    assert np.array_equal(np.cos(heading_rad) > 0, y_m < 0)


def test_trucks_on_the_winding_road_turn_as_its_radius_says():
    motion = sources.load_trajectories(netsim.load_scenario("bench-platoon"))
    tracks = np.split(motion.samples, motion.offsets[1:-1])
    trucks = [it for it, size_m in zip(tracks, motion.size_m, strict=True) if size_m[0] > 10]
    turned_radps = [np.ptp(it[:, 3]) / np.ptp(it[:, 0]) for it in trucks if len(it) > 20]
    assert np.median(turned_radps) == approx(22 / 250, rel=0.15)
