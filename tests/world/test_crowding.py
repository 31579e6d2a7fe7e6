"""A vehicle with very many interferers keeps the strongest."""

import numpy as np
import pytest
from helpers import convoys, quiet_world

from benchmarks.models.crowding import sinr_errors_db
from benchmarks.speed.roads import full_lanes


def heard_by_body(most):
    keys = {"radio.channels": 1, "radio.interference_range_m": 9500, "channel.blockage": "none"}
    keys |= {"radio.tx_power_dbm": -20}  # so that none can reach the noise
    chunk = quiet_world(convoys(20), keys | {"radio.most_interferers": most}).chunk(0)
    offsets, entries = chunk.neighbours
    heard = [set(it) for it in np.split(entries[: offsets[-1], 0], offsets[1:-1])]
    return heard, chunk.scene.poses[0]["x_m"]


def test_in_free_space_each_vehicle_keeps_its_nearest_and_those_that_keep_it():
    (everyone, x_m), (kept, _) = heard_by_body(100), heard_by_body(3)
    assert sum(map(len, kept)) < 0.7 * sum(map(len, everyone))
    nearest = []
    for body, others in enumerate(everyone):
        apart_m = {it: round(abs(x_m[it] - x_m[body])) for it in others}
        nearest.append({it for it in others if apart_m[it] <= sorted(apart_m.values())[2]})
    for body, others in enumerate(kept):
        assert nearest[body] >= others - {it for it in others if body in nearest[it]}
        assert len(others & nearest[body]) >= 3


@pytest.mark.parametrize("blockage", ["vehicles", "two-state", "statistical"])
def test_what_is_left_out_hardly_moves_the_sinr(blockage):
    errors_db = sinr_errors_db(full_lanes, 150, 1, {"channel.blockage": blockage})
    assert errors_db.any() or blockage != "vehicles"
    assert abs(errors_db.mean()) < 0.03
    assert np.percentile(abs(errors_db), 99) < 0.3


def test_an_uncrowded_run_is_exact():
    assert not sinr_errors_db(full_lanes, 60, seed=1).any()
