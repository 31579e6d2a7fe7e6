"""Rays in a run: found at each chunk's ends, and followed in between."""

import itertools

import numpy as np
import pytest
from pytest import approx

import netsim
from benchmarks.clusters.links import request
from benchmarks.rays.accuracy import paths_of
from netsim.channel.provider import DIRECT, END_KNOTS, EVERY_KNOT, AntennaPairs, Surroundings
from netsim.channel.providers import make_provider
from netsim.channel.table import kind_text, table_of
from netsim.channel.walls import Buildings

WAVELENGTH_M = 299_792_458 / 28e9
SQUARE_M = np.array([(0, 0), (80, 0), (80, 80), (0, 80)], float)
BLOCKS = [SQUARE_M + it for it in itertools.product((-90, 10), repeat=2)]
# Two cars drive towards a junction from the west and the south. A truck and a car meet them.
PLACES_M = np.array([[-40, -2, 1.6], [2, -36, 1.6], [20, 2, 3], [-2, 10, 1.6]])
VELOCITIES_MPS = np.array([[10, 0, 0], [0, 12, 0], [-11, 0, 0], [0, -9, 0]])
SIZES_M = np.array([(5, 2, 1.6), (5, 2, 1.6), (13, 2.6, 3), (5, 2, 1.6)])
STREET_MPS = np.array([[14, 0, 0], [-9, 0, 0], [-5, 0, 0]])
ENDS = [[0, 1], [0, 3], [1, 2]]


def provider(**overrides):
    scenario = netsim.load_scenario("highway", {"channel.paths": "rays"} | overrides)
    buildings = Buildings.of([(it, 20.0) for it in BLOCKS])
    return make_provider(Surroundings(scenario, 1, None, buildings, np.empty((0, 3))))


def junction(chunk):
    return request(PLACES_M, VELOCITIES_MPS, ENDS, ENDS, chunk, SIZES_M)


def street():
    """Two cars that meet, with a truck beside them."""
    places_m = np.array([[-80, -2, 1.6], [-20, 2, 1.6], [-50, 7, 3]])
    return request(places_m, STREET_MPS, ENDS[:1], ENDS[:1], 0, SIZES_M[:3])


def rows(paths, pair):
    return paths.samples[paths.offsets[pair] : paths.offsets[pair + 1]]


def power_db(samples):
    return 10 * np.log10(np.sum(samples["amplitude"].astype(float) ** 2, axis=0))


@pytest.fixture(scope="module")
def drive():
    channel = provider()
    return [channel.paths(*junction(chunk), EVERY_KNOT) for chunk in range(28)]


def test_a_chunk_starts_where_the_last_one_ended(drive):
    def field(samples):
        return np.sum(samples["amplitude"] * np.exp(2j * np.pi * samples["turns"]))

    for (before, after), pair in itertools.product(itertools.pairwise(drive), range(3)):
        ended, started = field(rows(before, pair)[:, -1]), field(rows(after, pair)[:, 0])
        assert started == approx(ended, rel=1e-5, abs=0)


def test_the_signal_comes_gradually_at_a_blind_corner(drive):
    levels_db = np.concatenate([power_db(rows(it, 0))[:-1] for it in drive])
    passed = np.concatenate([it.passed[0, :-1] for it in drive])
    assert (passed[0], passed[-1]) == approx((0, 1), abs=0.01)
    assert levels_db[-1] - levels_db[0] > 25
    # The corner's Fresnel zone is 20 cm wide, and the line between the cars moves by 15 cm a frame.
    assert abs(np.diff(levels_db)).max() < 6
    assert np.count_nonzero((passed > 0.1) & (passed < 0.9)) >= 2


def test_following_gives_the_power_of_a_fresh_search(drive):
    errors_db = []
    for chunk, paths in enumerate(drive):
        places_m = PLACES_M + VELOCITIES_MPS * (chunk + 0.5) / 10
        headings_rad = np.arctan2(VELOCITIES_MPS[:, 1], VELOCITIES_MPS[:, 0])
        vehicles = np.column_stack([places_m[:, :2], headings_rad, SIZES_M])
        for pair, ends in enumerate(ENDS):
            fresh = paths_of(netsim.trace_rays(*places_m[ends], 28, BLOCKS, 20, vehicles))[0]
            errors_db.append(power_db(rows(paths, pair))[5] - 20 * np.log10(np.linalg.norm(fresh)))
    assert np.mean(np.abs(errors_db) < 0.5) >= 0.98


def test_each_path_has_the_doppler_shift_of_its_directions():
    paths = provider(**{"channel.blockage": "none"}).paths(*street(), EVERY_KNOT)
    own = rows(paths, 0)[["edge" not in kind_text(it) for it in paths.kinds]]
    assert paths.kinds[0] == DIRECT and len(own) > 8
    shifts_hz = np.sum(own["direction"] * STREET_MPS[:2], axis=(2, 3)) / WAVELENGTH_M
    means_hz = (shifts_hz[:, 1:] + shifts_hz[:, :-1]) / 2
    assert np.diff(own["turns"]) / 0.01 == approx(means_hz, abs=1)


@pytest.mark.parametrize("knots", [EVERY_KNOT, END_KNOTS])
def test_a_pairs_paths_do_not_depend_on_other_requests(drive, knots):
    scene, pairs = junction(20)
    for pair in range(3):
        alone = provider().paths(scene, AntennaPairs(*(it[pair : pair + 1] for it in pairs)), knots)
        among = rows(drive[20], pair)[:, knots]
        among = among[among["amplitude"].any(axis=1)]
        assert (rows(alone, 0)["amplitude"] == among["amplitude"]).all()
        if knots is EVERY_KNOT:
            assert rows(alone, 0).tobytes() == among.tobytes()


def test_the_keys_of_a_scenario_reach_the_tracer():
    def traced(**overrides):
        paths = provider(**overrides).paths(*street(), END_KNOTS)
        table = table_of(paths.samples[: paths.offsets[1], 0], paths.kinds[: paths.offsets[1]])
        return table.filter(table["gain_db"].is_finite()).sort("gain_db", descending=True)

    def best_db(table, kind):
        return table.filter(kind=kind)["gain_db"].max()

    usual = traced()
    assert traced(**{"channel.ray_paths": 3})["gain_db"].equals(usual["gain_db"][:3])
    assert not traced(**{"channel.ray_bounces": 1})["kind"].str.contains("-").any()
    assert usual["kind"].str.contains("vehicle").any()
    assert not traced(**{"channel.blockage": "none"})["kind"].str.contains("vehicle").any()
    assert (
        best_db(traced(**{"surroundings.wall_material": "metal"}), "wall")
        > best_db(usual, "wall") + 2
    )
    wet, dry = (traced(**{"radio.carrier_ghz": 60, "channel.oxygen": it}) for it in (True, False))
    length_km = wet.filter(kind="")["delay_s"][0] * 299_792.458
    assert best_db(dry, "") - best_db(wet, "") == approx(15 * length_km, rel=1e-3)


@pytest.mark.parametrize("kind", ["v2v", "v2i"])
def test_the_oracle_holds_links_in_the_city(kind):
    overrides = {
        "channel.paths": "rays",
        "links.kind": kind,
        "links.max_pairs": 6,
        "duration_s": 0.5,
    }
    ((run,),) = netsim.run("city", "oracle", overrides=overrides).runs.values()
    assert run.metrics["tracking_accuracy"] > 0.7
