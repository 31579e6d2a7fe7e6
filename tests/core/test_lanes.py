"""The series that serve numbers and lanes alike, against numpy's functions."""

import numpy as np
from pytest import approx

from netsim.antenna.panels import array_factor
from netsim.core.compiled import kernel
from netsim.core.lanes import (
    LANES,
    gather,
    highest,
    lanes_with,
    load,
    multiplied,
    next_lane,
    pick,
    store,
    summed,
)
from netsim.core.maths import cos_sin, decay, upper_angle


@kernel
def evaluate(out, values, elements):
    for start in range(0, len(values), LANES):
        lanes = load(values, start)
        cos, sin = cos_sin(lanes)
        store(out[0], start, cos)
        store(out[1], start, sin)
        store(out[2], start, decay(abs(lanes)))
        store(out[3], start, upper_angle(abs(cos), sin))
        store(out[4], start, array_factor(elements, cos))
    return pick(load(values, LANES), 3), highest(load(values, 0))


def test_lanes_agree_with_numpy():
    values = np.random.default_rng(0).uniform(-4, 4, 50 * LANES).astype(np.float32)
    out, rad = np.empty((5, len(values)), np.float32), 2 * np.pi * values.astype(float)
    for elements in (1, 2, 5, 7):
        assert evaluate(out, values, elements) == (values[LANES + 3], values[:LANES].max())
        assert out[4] == approx(np.sin(elements * rad) / np.sin(rad), abs=1e-4)
    assert out[:2] == approx(np.array([np.cos(rad), np.sin(rad)]), abs=1e-6)
    assert out[2] == approx(np.exp(-abs(values)), rel=1e-6)
    assert out[3] == approx(np.arctan2(abs(np.cos(rad)), np.sin(rad)), abs=1e-6)


@kernel
def gather_and_reduce(out, positive, values, starts):
    found = gather(values, load(starts, 0))
    for row in range(4):
        store(out[row], 0, found[row])
    waiting = lanes_with(found[0] > 0)
    while waiting:
        lane, waiting = next_lane(waiting)
        positive[lane] += 1
    return summed(found[0]), multiplied(found[0]), gather(values, starts[2])[3]


def test_gathering_and_reducing_agree_with_numpy():
    rng = np.random.default_rng(0)
    values, starts = rng.normal(size=100).astype(np.float32), rng.integers(97, size=LANES)
    out, positive = np.empty((4, LANES), np.float32), np.zeros(LANES, int)
    found = gather_and_reduce(out, positive, values, starts.astype(np.float32))
    assert (out == values[starts + np.arange(4)[:, None]]).all()
    assert (positive == (values[starts] > 0)).all()
    assert found == approx((out[0].sum(), out[0].prod(), values[starts[2] + 3]), rel=1e-5)
