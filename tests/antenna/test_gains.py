"""The gain tables, and `Codebook.gains`, against the sum over elements."""

import math

import numpy as np
import pytest
from helpers import db
from pytest import approx
from reference import literal_panels as literal

import netsim
from netsim.antenna.equipment import codebooks_of
from netsim.antenna.gains import (
    Arrivals,
    block_gains,
    block_of,
    gain,
    met_by,
    own_lane,
    peak_gain,
    strongest_beam,
)
from netsim.antenna.panels import arrivals_at
from netsim.antenna.tables import beam_tables
from netsim.core.compiled import kernel
from netsim.core.lanes import LANES, pick

TILTED = [
    {"bearing_deg": 40, "tilt_deg": -20, "columns": 8, "rows": 4},
    {"bearing_deg": 130, "tilt_deg": 10, "columns": 5, "rows": 3, "element": "37.885"},
    {"bearing_deg": -110, "tilt_deg": 0, "columns": 4, "rows": 4, "element": "isotropic"},
]
GRID = {"radio.panels": TILTED, "radio.beams": {"azimuths": 6, "elevations": 3}}


def random_codebook():
    weights = np.random.default_rng(1).normal(size=(12, 4, 16)).view(complex)
    return netsim.Codebook.from_weights(weights, data_size=9).on([netsim.Panel(8, 4, tilt_deg=15)])


CODEBOOKS = {
    "default": lambda: codebooks_of(netsim.load_scenario("highway"))[0],
    "steep": lambda: codebooks_of(netsim.load_scenario("roadside"))[1],
    "grid": lambda: codebooks_of(netsim.load_scenario("highway", GRID))[0],
    "two bits": lambda: codebooks_of(
        netsim.load_scenario("highway", GRID | {"radio.phase_bits": 2})
    )[0],
    "any weights": random_codebook,
}


def meetings(codebook, count):
    rng = np.random.default_rng(0)
    angles_rad = rng.uniform(-math.pi, math.pi, count), np.arcsin(rng.uniform(-1, 1, count))
    fields = arrivals_at(np.array([it.record() for it in codebook.panels]), *angles_rad)
    for sample, own_rad in enumerate(zip(*angles_rad, strict=True)):
        start = sample // LANES * LANES
        yield own_rad, Arrivals(fields, start, start, 0.3), sample % LANES


@pytest.mark.parametrize(
    ("element", "azimuth_deg", "elevation_deg", "expected_dbi"),
    [
        ("3gpp", 0, 0, 8),
        ("3gpp", 32.5, 0, 5),
        ("3gpp", 0, 32.5, 5),
        ("3gpp", 65, 65, -16),
        ("3gpp", 180, 0, -22),
        ("37.885", 0, 0, 5),
        ("37.885", 45, 0, 2),
        ("37.885", 90, 45, -10),
        ("37.885", 180, 0, -20),
    ],
)
def test_element_pattern(element, azimuth_deg, elevation_deg, expected_dbi):
    codebook = netsim.Codebook.from_weights([[1]]).on([netsim.Panel(1, 1, element)])
    found = codebook.gains(*np.radians([azimuth_deg, elevation_deg]))
    assert db(abs(found[0]) ** 2) == approx(expected_dbi, abs=1e-5)


@kernel
def gain_both_ways(tables, beam, arrivals, lane):
    """With paths in the lanes, and with a block of codewords."""
    block, paths = tables.blocks[block_of(tables, beam)], gain(tables, beam, arrivals)
    real, imag = block_gains(tables, block, met_by(arrivals, block), lane)
    in_block = complex(own_lane(tables, beam, real), own_lane(tables, beam, imag))
    return complex(pick(paths[0], lane), pick(paths[1], lane)), in_block


@kernel
def peak_along(tables, arrivals, lane):
    return pick(peak_gain(tables, 0, arrivals), lane)


@pytest.mark.parametrize("name", CODEBOOKS)
def test_gains_equal_the_sum_over_elements(name):
    codebook, rng = CODEBOOKS[name](), np.random.default_rng(2)
    tables = beam_tables((codebook,))
    for angles_rad, arrivals, lane in meetings(codebook, 300):
        beam = int(rng.integers(len(codebook)))
        expected = literal.gain(codebook, beam, literal.direction(*angles_rad))
        assert codebook.gains(*angles_rad)[beam] == approx(expected, abs=1e-4)
        found = gain_both_ways(tables, (0, beam), arrivals, lane)
        assert found == approx((expected, expected), abs=0.015)  # of up to 28


@pytest.mark.parametrize("name", CODEBOOKS)
def test_the_strongest_beam_is_that_of_a_full_search(name):
    codebook = CODEBOOKS[name]()
    tables, losses_db = beam_tables((codebook,)), []
    for angles_rad, arrivals, lane in meetings(codebook, 300):
        powers = abs(codebook.gains(*angles_rad)) ** 2
        beam = strongest_beam(tables, 0, arrivals.fields, arrivals.early + lane)
        losses_db.append(db(powers[codebook.carries_data].max() / powers[beam]))
        assert codebook.carries_data[beam]
        assert powers.max() <= peak_along(tables, arrivals, lane) * 1.0001
    assert np.percentile(losses_db, 98) < 0.05


def test_phases_are_quantised_and_cost_what_theory_says():
    exact, coarse = (
        codebooks_of(netsim.load_scenario("highway", {"radio.phase_bits": it}))[0] for it in (0, 2)
    )
    turns = np.angle(coarse.weights[coarse.weights != 0]) / (np.pi / 2)
    assert turns == approx(turns.round())
    kept = abs((exact.weights.conj() * coarse.weights).sum(axis=1))[exact.at_level(6)]
    assert kept.mean() == approx(np.sinc(1 / 4), abs=0.01)  # errors even over a quarter turn


def test_an_unknown_direction_has_no_gain_and_no_beam():
    codebook = CODEBOOKS["grid"]()
    assert np.isnan(codebook.gains([np.nan, 0, 0], [0, np.nan, 0])[0]).tolist() == [
        True,
        True,
        False,
    ]
    found = codebook.toward([np.nan, 0.7, 0.7], None, [0, np.nan, 0]).tolist()
    assert found[0] == -1 and found[1] == found[2] >= 0
