"""Traffic for any number of pairs at one density, for simulator.py."""

import numpy as np

import netsim

HIGHWAY_M, HIGHWAY_PAIRS = 2000, 50
LANES, LANE_M, GAP_M, SPEED_MPS = 8, 3.5, 25, 25


def long_highway(pairs):
    """Copies of `highway`'s traffic, end to end."""
    one = netsim.load_trajectories(netsim.load_scenario("highway", {"duration_s": 2}))
    copies = pairs // HIGHWAY_PAIRS
    samples = np.tile(one.samples, (copies, 1))
    samples[:, 1] += HIGHWAY_M * np.arange(copies).repeat(len(one.samples))
    offsets = np.append(0, np.tile(np.diff(one.offsets), copies).cumsum())
    names, sizes_m = np.arange(copies * len(one)).astype(str), np.tile(one.size_m, (copies, 1))
    return netsim.Trajectories(names, sizes_m, np.tile(one.kinds, copies), offsets, samples)


def full_lanes(pairs):
    """Four lanes each way, with a car about every 25 m, and five of six cars in a pair."""
    cars = np.arange(pairs * 12 // 5)
    row, lane = np.divmod(cars, LANES)
    x_m = GAP_M * (row + np.random.default_rng(1).uniform(0, 0.6, len(cars)))
    later_m = x_m + 10 * np.where(lane < LANES // 2, SPEED_MPS, -SPEED_MPS)
    places_m = np.column_stack([np.column_stack([x_m, later_m]).ravel(), (LANE_M * lane).repeat(2)])
    times_s = np.tile([0, 10], len(cars))
    return netsim.Trajectories.from_samples(cars.repeat(2).astype(str), times_s, places_m)
