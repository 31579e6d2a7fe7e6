"""Clusters as vehicles move, pass buildings and block one another."""

import itertools
import math

import numpy as np
import pytest
from helpers import chunks, quiet_world
from pytest import approx

import netsim
from benchmarks.clusters.links import SIGHTS, around_a_gnb, link_of, provider, request
from benchmarks.clusters.measures import spreads
from netsim.channel.clusters.rays import ray_offsets
from netsim.channel.provider import CLUSTER, DIRECT, END_KNOTS, EVERY_KNOT, AntennaPairs
from netsim.channel.walls import Buildings

LIGHT_MPS = 299_792_458
WAVELENGTH_M = LIGHT_MPS / 30e9
CAR, TRUCK = (5, 2, 1.6), (13, 2.6, 3)
# Two cars, between which a truck changes lanes, and an oncoming car.
PLACES_M = np.array([[0, 0, 1.6], [50, 1, 1.6], [25, 4, 3], [90, -4, 1.6]])
VELOCITIES_MPS = np.array([[30, 0, 0], [28, 0, 0], [29, -2, 0], [-30, 0, 0]])
ENDS = [[0, 1], [0, 3], [1, 2]]


def road(chunk):
    return request(PLACES_M, VELOCITIES_MPS, ENDS, ENDS, chunk, [CAR, CAR, TRUCK, CAR])


def street(chunk):
    places_m = np.array([[40, -10, 1.5], [-30, 25, 1.5], [60, 60, 1.5]])
    return around_a_gnb(10, places_m, [[0, 14, 0], [20, 5, 0], [-9, 0, 0]], np.arange(3), chunk)


def rows(paths, pair):
    return paths.samples[paths.offsets[pair] : paths.offsets[pair + 1]]


def received(samples):
    """(knot,): through two made-up antennas, so that every field of every path counts."""
    patterns = np.exp(3j * samples["direction"].reshape(*samples.shape, 6) @ np.arange(1, 7))
    turns = samples["turns"] - 1e8 * samples["delay_s"].astype(float)
    return np.sum(samples["amplitude"] * patterns * np.exp(2j * np.pi * turns), axis=0)


@pytest.mark.parametrize(("model", "scene"), [("highway", road), ("umi", street)])
def test_a_chunk_starts_where_the_last_one_ended(model, scene):
    channel = provider(model, blockage="vehicles")
    found = [channel.paths(*scene(chunk), EVERY_KNOT) for chunk in range(40)]
    for (before, after), pair in itertools.product(itertools.pairwise(found), range(3)):
        level = np.linalg.norm(rows(before, pair)["amplitude"][:, -1])
        step = received(rows(after, pair))[0] - received(rows(before, pair))[-1]
        assert abs(step) < 0.1 * level  # only clusters below -33 dB come or go at once


@pytest.mark.parametrize("knots", [EVERY_KNOT, END_KNOTS])
def test_a_pairs_paths_do_not_depend_on_other_requests(knots):
    channel, (scene, pairs) = provider("highway", blockage="vehicles"), road(12)
    channel.paths(*road(3), knots)
    together = channel.paths(scene, pairs, knots)
    for pair in range(3):
        own = AntennaPairs(*(it[pair : pair + 1] for it in pairs))
        alone = provider("highway", blockage="vehicles").paths(scene, own, knots)
        assert rows(alone, 0).tobytes() == rows(together, pair).tobytes()
    reseeded = provider("highway", seed=2, blockage="vehicles").paths(scene, pairs, knots)
    assert rows(reseeded, 0).tobytes() != rows(together, 0).tobytes()


def test_more_drops_than_are_remembered_give_the_same_paths():
    def asked(sites):
        places_m = np.tile([40.0, -10, 1.5], (len(sites), 1))
        return *around_a_gnb(10, places_m, (0, 14, 0), sites), END_KNOTS

    # Each site has its own drops. They are asked for again after ever more of the others.
    sites, count = np.concatenate([np.arange(it) for it in range(1900, 2400, 100)]), 2300
    first = provider("umi", SIGHTS["nlos"]).paths(*asked(np.arange(count)))
    again = provider("umi", SIGHTS["nlos"]).paths(*asked(sites))
    assert all(rows(again, k).tobytes() == rows(first, it).tobytes() for k, it in enumerate(sites))


def test_rays_for_mean_power_are_among_a_links_own():
    channel = provider("umi", SIGHTS["nlos"])
    fine, coarse = (rows(channel.paths(*street(5), it), 0) for it in (EVERY_KNOT, END_KNOTS))
    own = {it.tobytes() for it in fine["direction"][:, END_KNOTS]}
    assert {it.tobytes() for it in coarse["direction"]} < own


def test_each_ray_has_the_doppler_shift_of_its_directions():  # equations 7.6-45 and 7.6-46
    paths = provider("highway").paths(*road(2), EVERY_KNOT)
    for pair, ends in enumerate(ENDS):
        own = rows(paths, pair)
        shifts_hz = np.sum(own["direction"] * VELOCITIES_MPS[ends], axis=(2, 3)) / WAVELENGTH_M
        means_hz = (shifts_hz[:, 1:] + shifts_hz[:, :-1]) / 2
        assert np.diff(own["turns"]) / 0.01 == approx(means_hz, abs=5.1)


def test_at_rest_nothing_changes():
    channel = provider("urban")
    early, late = (
        rows(channel.paths(*request(PLACES_M, (0, 0, 0), ENDS, ENDS, chunk), EVERY_KNOT), 0)
        for chunk in (0, 500)
    )
    assert (early == late[:, :1]).all()


def test_a_sites_clusters_belong_to_the_place():
    places_m = np.array([[50, 0, 1.5], [50, 0, 1.5], [50, 60, 1.5], [50, 0, 1.5]])
    asked = around_a_gnb(10, places_m, (0, 0, 0), np.array([0, 0, 0, 1]))
    paths = provider("umi", SIGHTS["nlos"]).paths(*asked, EVERY_KNOT)
    here, same, elsewhere, other_site = (spreads(link_of(paths, it, 0)) for it in range(4))
    assert here == same
    assert here["ds"] not in (approx(elsewhere["ds"]), approx(other_site["ds"]))


def test_clusters_are_born_and_die_gradually():
    channel, born, died = provider("umi", SIGHTS["nlos"], shadowing_db=0), 0, 0
    for chunk in range(50):
        amplitudes = rows(channel.paths(*street(chunk), EVERY_KNOT), 0)["amplitude"]
        born, died = born + sum(amplitudes[:, 0] == 0), died + sum(amplitudes[:, -1] == 0)
        assert abs(np.diff(amplitudes)).max() < 0.2 * amplitudes.max()
    assert min(born, died) > 200  # 70 m, and so at least two whole drops


def test_sight_is_lost_gradually_at_a_corner():
    block = Buildings.of([(np.array([[10.0, 5], [30, 5], [30, 50], [10, 50]]), 20.0)])
    channel, levels_db, kinds = provider("umi", block, shadowing_db=0), [], []
    for chunk in range(15):
        asked = around_a_gnb(10, np.array([[60, 0, 1.5]]), (0, 14, 0), np.zeros(1, int), chunk)
        paths = channel.paths(*asked, EVERY_KNOT)
        levels_db += [*20 * np.log10(np.linalg.norm(rows(paths, 0)["amplitude"], axis=0))]
        kinds.append(paths.kinds[0])
    assert kinds == [DIRECT] * 8 + [CLUSTER] * 7  # hidden from y = 10 m on
    assert levels_db[-1] == approx(
        -netsim.path_loss_db("umi", 63.57, 30, (10, 1.5), line_of_sight=False), abs=0.1
    )
    assert levels_db[0] - levels_db[-1] > 15
    assert abs(np.diff(levels_db)).max() < 2


def knife_edge_db(toward, screen_m, width_m, height_m, antenna_m):
    """Equations 7.6-29 and 7.6-30 for a path that is not direct. The antenna is over the origin."""

    def view(ray, edges):
        detours_m = [math.hypot(*it) - np.dot(it, ray) / math.hypot(*ray) for it in edges]
        crosses = math.prod(ray[0] * y - ray[1] * x for x, y in edges) < 0
        signs = [1 if crosses or it == max(detours_m) else -1 for it in detours_m]
        scale = math.pi / 2 * math.sqrt(math.pi / WAVELENGTH_M)
        return np.dot(signs, np.arctan(scale * np.sqrt(detours_m))) / math.pi

    level = math.hypot(*toward[:2])
    place = complex(*screen_m) / complex(*toward[:2]) * level
    if place.real <= 0:
        return 0.0
    top = view((1, 0), [(place.real, place.imag + it * width_m / 2) for it in (1, -1)])
    side = view((level, toward[2]), [(place.real, it - antenna_m) for it in (height_m, 0)])
    return -20 * math.log10(1 - top * side)


def test_a_truck_beside_the_user_blocks_the_rays_that_meet_it():
    count, places_m = 20, np.array([[0, 0, 10], [100, 0, 1.5], [92, 4, 3]])
    names = [[-1 - site, 1] for site in range(count)]
    asked = request(places_m, (0, 0, 0), [[0, 1]] * count, names, sizes_m=[CAR, CAR, TRUCK])
    free, blocked = (
        provider("umi", SIGHTS["nlos"], blockage=it).paths(*asked, EVERY_KNOT)
        for it in ("none", "vehicles")
    )
    free, blocked = (it.samples[: it.offsets[-1], 0] for it in (free, blocked))
    expected_db = []
    for toward in free["direction"][:, 1].astype(float):
        width_m = (13 * abs(toward[1]) + 2.6 * abs(toward[0])) / math.hypot(*toward[:2])
        expected_db.append(knife_edge_db(toward, (-8, 4), width_m, 3, 1.5))
    assert 20 * np.log10(free["amplitude"] / blocked["amplitude"]) == approx(expected_db, abs=0.5)
    assert 0.05 < np.mean(np.array(expected_db) > 10) < 0.5


def test_a_truck_in_the_way_makes_nlosv():
    count, places_m = 300, np.array([[0, 0, 1.6], [100, 0, 1.6], [50, 0, 3]])
    names = np.arange(2 * count).reshape(count, 2)
    asked = request(places_m, (0, 0, 0), [[0, 1]] * count, names, sizes_m=[CAR, CAR, TRUCK])
    free, blocked = (
        provider("highway", carrier_ghz=28, blockage=it).paths(*asked, EVERY_KNOT)
        for it in ("none", "vehicles")
    )
    direct = [it.samples["amplitude"][it.offsets[:-1], 0] for it in (free, blocked)]
    assert 20 * np.log10(direct[0] / direct[1]) == approx(13.0, abs=0.01)  # by hand
    assert blocked.passed[:, 0] == approx(direct[1] / direct[0])

    def taps(paths):
        return np.mean([len(np.unique(rows(paths, it)["delay_s"][:, 0])) for it in range(count)])

    def diffuse(paths):
        return np.sum(paths.samples["amplitude"][paths.kinds == CLUSTER, 0] ** 2)

    assert taps(blocked) - taps(free) > 6  # 19 clusters, and not 12
    assert diffuse(blocked) == approx(diffuse(free), rel=0.02)


def test_two_state_blockage_turns_the_direct_path_off():
    channel = provider("highway", blocked_fraction=0.3, blocked_mean_ms=20)
    clear = [channel.paths(*road(chunk), EVERY_KNOT).clear for chunk in range(50)]
    assert np.mean(clear) == approx(0.7, abs=0.06)


def test_oxygen_takes_15_db_from_each_kilometre_of_each_path():
    dry, absorbed = (
        rows(
            provider("uma", SIGHTS["los"], carrier_ghz=60, oxygen=it).paths(*street(0), EVERY_KNOT),
            2,
        )
        for it in (False, True)
    )
    there = dry["amplitude"] > 0
    losses_db = 20 * np.log10(dry["amplitude"][there] / absorbed["amplitude"][there])
    assert losses_db == approx(0.015 * LIGHT_MPS * dry["delay_s"][there], abs=0.05)


def test_twenty_rays_have_the_offsets_of_table_7_5_3():
    printed = [0.0447, 0.1413, 0.2492, 0.3715, 2.1551, 0.5129, 0.6797, 1.5195, 0.8844, 1.1481]
    parts = np.split(abs(ray_offsets()[20]), [10, 16])  # the sub-clusters of Table 7.5-5
    assert np.concatenate([np.sort(it)[::2] for it in parts]) == approx(printed, abs=1e-3)


def test_antennas_at_one_place_give_finite_paths():
    asked = request(np.array([[5, 5, 1.6]] * 2), (3, 0, 0), [[0, 1]], [[0, 1]])
    own = rows(provider("urban", blockage="vehicles").paths(*asked, EVERY_KNOT), 0)
    assert all(np.isfinite(own[name]).all() for name in own.dtype.names)


def test_a_world_takes_its_paths_from_clusters():
    world = quiet_world(overrides={"channel.paths": "clusters", "duration_s": 0.3})
    *_, chunk = chunks(world)
    assert chunk.channels.arrays.table[chunk.wanted[0]]["paths"] > 12


def test_rural_clusters_are_noted_as_out_of_range():
    world = quiet_world(overrides={"channel.paths": "clusters", "channel.path_loss": "rma"})
    assert any("0.5 to 7 GHz" in it for it in world.notes)


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [("path_loss", "free-space", "free-space"), ("ground_reflection", True, "ground_reflection")],
)
def test_what_clusters_cannot_do_is_refused(key, value, words):
    with pytest.raises(netsim.InputError, match=f"clusters.*{words}"):
        netsim.load_scenario("highway", {"channel.paths": "clusters", f"channel.{key}": value})
