"""Quick forms of benchmarks.clusters.checks, and the standards' tables as the paths show them."""

import math

import numpy as np
import pytest
from pytest import approx

import netsim
from benchmarks.clusters.checks import (
    COMPANIES_DB,
    coupling_gains_db,
    distances_from_sionna,
    turns_deg,
)
from benchmarks.clusters.links import SIGHTS, around_a_gnb, link_of, moving_users, provider, request
from benchmarks.clusters.measures import CASES, spreads
from benchmarks.clusters.runs import oracle_losses_db
from netsim.channel.provider import DIRECT, END_KNOTS, EVERY_KNOT


@pytest.mark.parametrize(("model", "sight"), CASES)
def test_spreads_and_best_beams_are_distributed_as_sionnas(model, sight):
    distances, _ = distances_from_sionna(model, sight, 1000, seed=1)
    assert max(distances.values()) < 0.05 + 1.36 / math.sqrt(1000), distances


def test_coupling_gain_lies_within_the_companies_range():
    gains_db = coupling_gains_db(2500, seed=1)
    for percent, (least_db, _, most_db) in COMPANIES_DB.items():
        assert least_db < np.percentile(gains_db, percent) < most_db


@pytest.mark.parametrize("sight", ["los", "nlos"])
def test_strong_clusters_turn_but_slowly(sight):
    turns = turns_deg(moving_users("umi", sight, 300, seed=1, speed_mps=120 / 3.6))
    assert np.median(turns) > 0.05
    assert np.percentile(turns, 99) < 2


def at_100_m(model, sight, count=2000, knots=EVERY_KNOT, **channel):
    places_m = np.tile([100.0, 0, 1.5], (count, 1))
    asked = around_a_gnb(10, places_m, (0, 0, 0), np.arange(count))
    return provider(model, SIGHTS[sight], **channel).paths(*asked, knots)


def powers_db(paths):
    powers = paths.samples["amplitude"][: paths.offsets[-1], 0].astype(float) ** 2
    return 10 * np.log10(np.add.reduceat(powers, paths.offsets[:-1]))


def test_shadowing_has_the_tables_spread_and_goes_against_the_delay_spread():
    paths = at_100_m("umi", "nlos")
    levels_db = powers_db(paths)
    assert levels_db.mean() == approx(-124.56, abs=0.5)  # by hand, from Table 7.4.1-1
    assert levels_db.std() == approx(7.82, abs=0.4)
    spreads_ns = [spreads(link_of(paths, it, 0))["ds"] for it in range(len(levels_db))]
    assert np.corrcoef(levels_db, np.log(spreads_ns))[0, 1] == approx(-0.7, abs=0.12)


def test_without_shadowing_the_paths_add_up_to_the_path_loss():
    for knots in (EVERY_KNOT, END_KNOTS):
        levels_db = powers_db(at_100_m("uma", "los", 200, knots, shadowing_db=0))
        assert levels_db == approx(-netsim.path_loss_db("uma", 100, 30, (10, 1.5)), abs=0.05)


def test_interferers_get_the_same_power_in_far_fewer_paths():
    fine, coarse = (at_100_m("umi", "drawn", 300, knots) for knots in (EVERY_KNOT, END_KNOTS))
    assert powers_db(coarse) == approx(powers_db(fine), abs=0.1)
    assert coarse.offsets[-1] < fine.offsets[-1] / 5


@pytest.mark.parametrize(("model", "share"), [("umi", 0.231), ("uma", 0.348), ("highway-v2i", 1)])
def test_without_a_map_sight_follows_its_probability(model, share):  # by hand, from Table 7.4.2-1
    paths = at_100_m(model, "drawn", knots=END_KNOTS)
    assert np.mean(paths.kinds[paths.offsets[:-1]] == DIRECT) == approx(share, abs=0.03)


@pytest.mark.parametrize(
    ("model", "sight", "delay_ns", "azimuth_deg", "k_db"),
    [  # TR 37.885 Table 6.2.3-1 at 30 GHz
        ("highway", "los", 5.0, 25.1, 9),
        ("urban", "los", 15.9, 28.2, 3.48),
        ("urban", "nlos", 35.7, 49.1, None),
    ],
)
def test_vehicles_links_have_their_tables_medians(model, sight, delay_ns, azimuth_deg, k_db):
    count = 600
    names = np.arange(2 * count).reshape(count, 2)
    asked = request(np.array([[0, 0, 1.6], [80, 0, 1.6]]), (0, 0, 0), [[0, 1]] * count, names)
    paths = provider(model, SIGHTS[sight]).paths(*asked, EVERY_KNOT)
    found = [spreads(link_of(paths, it, 0)) for it in range(count)]
    # Step 7 does not allow for the spread within clusters, so the standard itself is this far off.
    for name, table in (("ds", delay_ns), ("asd", azimuth_deg), ("asa", azimuth_deg)):
        assert np.median([it[name] for it in found]) == approx(table, rel=0.25)
    if k_db:
        direct = paths.samples["amplitude"][paths.offsets[:-1], 0].astype(float) ** 2
        ratios = direct / (10 ** (powers_db(paths) / 10) - direct)
        assert np.median(10 * np.log10(ratios)) == approx(k_db, abs=0.5)


def test_the_oracles_beams_are_as_good_as_a_search_of_all_pairs():
    losses_db = list(oracle_losses_db("highway", 0.2))
    assert np.median(losses_db) == 0
    assert max(losses_db) < 1
