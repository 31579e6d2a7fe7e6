"""Tracks from samples, and a vehicle's place between them."""

import math

import numpy as np
import pytest
from helpers import drive, quiet_world
from pytest import approx

import netsim
from netsim.controllers.registry import BUILT_IN
from netsim.mobility.trajectories import locate


def test_a_coarse_trace_faces_along_each_leg():
    motion = netsim.Trajectories.from_samples(["a"] * 3, [0, 10, 20], [0, 0, 100, 0, 100, 100])
    for time_s, expected in ((9.9, (99, 0, 0, 10)), (11, (100, 10, math.pi / 2, 10))):
        assert locate(motion.offsets, motion.samples, 0, time_s) == approx(expected)


@pytest.mark.parametrize(("time_s", "x_m"), [(1, math.nan), (1, math.inf), (math.nan, 5), (0, 5)])
def test_samples_must_be_finite_and_at_distinct_times(time_s, x_m):
    with pytest.raises(netsim.InputError, match=r"finite|one time"):
        netsim.Trajectories.from_samples(["a"] * 2, [0, time_s], [0, 0, x_m, 0])


def test_a_jump_ends_the_pair_without_a_beam_failure():
    names, times = ["a"] * 2 + ["b"] * 4, [0, 1, 0, 0.5, 0.6, 1]
    places = [(0, 0), (0, 0), (50, 5), (50, 5), (-50, 5), (-50, 5)]
    world = quiet_world(netsim.Trajectories.from_samples(names, times, places))
    metrics = drive(world, BUILT_IN["exhaustive"]()).metrics()
    assert (metrics["alignments"], metrics["beam_failures"]) == (2, 0)


def test_speed_tells_nothing_of_the_future():
    motion = netsim.Trajectories.from_samples(["a"] * 3, [0, 1, 2], [0, 0, 10, 0, 40, 0])
    assert locate(motion.offsets, motion.samples, 0, 1.0) == (10, 0, 0, 10)
    assert locate(motion.offsets, motion.samples, 0, 1.5) == (25, 0, 0, 30)


def test_headings_turn_the_short_way():
    motion = netsim.Trajectories.from_samples(
        ["a"] * 2, [0, 1], [0, 0, 0, 0], np.radians([350, 10])
    )
    assert math.cos(locate(motion.offsets, motion.samples, 0, 0.5)[2]) == approx(1)
