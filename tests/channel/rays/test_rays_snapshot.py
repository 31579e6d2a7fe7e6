"""`trace_rays` against textbook fields and Sionna RT."""

import math
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from pytest import approx
from scipy.special import fresnel

import netsim
from benchmarks.rays.accuracy import judge, our_paths, paths_of, towns_of
from benchmarks.rays.boundaries import CASES, crossing_db, largest_step_db

LIGHT_MPS = 299_792_458
WAVELENGTH_M = LIGHT_MPS / 28e9
CONCRETE = 5.24 - 17.98j * 0.0462 * 28**0.7822 / 28  # ITU-R P.2040, equation 9b and Table 3
# Every fourth link of 400 in `city`, with its 16 strongest paths by Sionna RT 2.0.1, set as in
# benchmarks/rays/sionna_reference.py.
CITY = dict(np.load(Path(__file__).with_name("rays_sionna_city.npz")))


def box(west_m, south_m, east_m, north_m):
    return np.array([(west_m, south_m), (east_m, south_m), (east_m, north_m), (west_m, north_m)])


STREET = {"footprints_m": [box(-500, 10, 500, 30), box(-500, -30, 500, -6)], "heights_m": 20}


def free_space(length_m):
    return WAVELENGTH_M / (4 * np.pi * length_m) * np.exp(-2j * np.pi * length_m / WAVELENGTH_M)


def reflected(cosine, parallel=False):
    root, near = np.sqrt(CONCRETE - 1 + cosine**2), cosine * (CONCRETE if parallel else 1)
    return (near - root) / (near + root)


def gains(table, kind):
    return paths_of(table.filter(pl.col("kind") == kind))[0]


def exactly(expected, share=1e-3):
    return approx(expected, rel=share, abs=0)


def test_open_ground_gives_two_rays():
    table = netsim.trace_rays((0, 0, 10), (30, 40, 1.5))
    lengths_m = np.hypot(50, [8.5, 11.5])
    assert table["kind"].to_list() == ["", "ground"]
    expected = free_space(lengths_m) * [1, reflected(11.5 / lengths_m[1], parallel=True)]
    assert paths_of(table)[0] == exactly(expected)
    assert table["delay_s"].to_numpy() == exactly(lengths_m / LIGHT_MPS, 1e-6)
    bearing_rad, dips_rad = math.atan2(4, 3), np.arctan([8.5 / 50, 11.5 / 50])
    assert table["departure_azimuth_rad"].to_numpy() == approx(bearing_rad)
    assert table["arrival_azimuth_rad"].to_numpy() == approx(bearing_rad - np.pi)
    assert table["departure_zenith_rad"].to_numpy() == approx(np.pi / 2 + dips_rad)
    assert table["arrival_zenith_rad"].to_numpy() == approx(np.pi / 2 + dips_rad * [-1, 1])


def test_one_antenna_may_be_above_the_other():
    table = netsim.trace_rays((5, 0, 10), (5, 0, 2), **STREET)
    assert gains(table, "") == exactly([free_space(8)])
    assert table["departure_zenith_rad"][0] == approx(np.pi, abs=1e-3)


@pytest.mark.parametrize("bounces", range(1, 7))
def test_a_street_has_two_images_of_each_order(bounces):
    table = netsim.trace_rays((0, 0, 2), (300, 0, 2), **STREET, bounces=bounces)
    for order in range(1, bounces + 1):
        across_m = 16 * order + np.array([-4, 4]) * (order % 2)
        lengths_m = np.hypot(300, across_m)
        expected = free_space(lengths_m) * reflected(across_m / lengths_m) ** order
        assert gains(table, "-".join(["wall"] * order)) == exactly(expected)
    assert max(len(it.split("-")) for it in table["kind"]) == bounces


def test_a_sloping_ray_is_partly_parallel_to_its_plane_of_incidence():
    ray = np.array([20, 20, -12]) / np.linalg.norm([20, 20, -12])
    back, across = ray * [1, -1, 1], np.cross(ray, [0, 1, 0]) / np.hypot(ray[0], ray[2])
    up, later = ((np.array([0, 0, 1]) - it[2] * it) / np.hypot(*it[:2]) for it in (ray, back))
    field = reflected(ray[1]) * (up @ across) * across
    field += reflected(ray[1], True) * (up @ np.cross(across, ray)) * np.cross(across, back)
    table = netsim.trace_rays((0, 0, 14), (20, 0, 2), 28, STREET["footprints_m"][:1], [20])
    assert gains(table, "wall") == exactly(
        [free_space(np.linalg.norm([20, 20, 12])) * (field @ later)]
    )


def test_kinds_run_from_a_to_b():
    table = netsim.trace_rays((0, 8, 3), (80, 0, 1.5), 28, STREET["footprints_m"][:1], [20])
    assert set(table["kind"]) == {"", "ground", "wall", "wall-ground"}


def test_a_trucks_side_is_a_mirror_and_its_body_casts_a_shadow():
    beside = netsim.trace_rays((-10, 0, 1.6), (10, 0, 1.6), vehicles=[(0, 5.3, 0, 13, 2.6, 3)])
    assert gains(beside, "vehicle") == exactly([-free_space(math.hypot(20, 8))])
    behind = netsim.trace_rays((-20, 0, 1.6), (20, 0, 1.6), vehicles=[(0, 0, 0, 13, 2.6, 3)])
    # ITU-R P.526, equation 31, for the edge of the roof 13.5 m from one end.
    v = 1.4 * math.sqrt(2 / WAVELENGTH_M * (1 / 13.5 + 1 / 26.5))
    loss_db = 6.9 + 20 * math.log10(math.hypot(v - 0.1, 1) + v - 0.1)
    over = behind.row(0, named=True)
    assert over["kind"] == "edge"
    assert over["gain_db"] == approx(20 * math.log10(abs(free_space(40))) - loss_db, abs=0.2)
    assert over["departure_zenith_rad"] == approx(math.atan2(13.5, 1.4))


def test_a_metal_half_plane_gives_sommerfelds_field():
    def wave(angles_rad):
        """Born and Wolf, 11.5, for time going as exp(j w t), and a source that is nearly plane."""
        length_m = abs(far_m - radius_m * np.exp(1j * angles_rad))
        v = 2 * np.sqrt(abs(far_m + radius_m - length_m) / WAVELENGTH_M)
        sine, cosine = fresnel(v * np.sign(np.cos(angles_rad / 2)))
        return (0.5 + (1 + 1j) / 2 * (cosine - 1j * sine)) * free_space(length_m)

    radius_m, far_m, source_rad = 5, 20_000, math.radians(50)
    near_boundaries = np.add.outer([130, 230], np.linspace(-7, 7, 29)).ravel()
    angles_rad = np.radians([*near_boundaries, *range(10, 300, 15)])
    screen = {"footprints_m": [[(0, 0), (3000, 0)]], "heights_m": [900], "wall_material": "metal"}
    a_m, fields = (far_m * math.cos(source_rad), far_m * math.sin(source_rad), 400), []
    for angle_rad in angles_rad:
        b_m = (radius_m * math.cos(angle_rad), radius_m * math.sin(angle_rad), 400)
        table = netsim.trace_rays(a_m, b_m, **screen)
        fields.append(paths_of(table.filter(~pl.col("kind").str.contains("ground")))[0].sum())
    expected = wave(angles_rad - source_rad) - wave(angles_rad + source_rad)
    assert abs(fields - expected).max() < 0.01 * abs(free_space(far_m))
    shadow = angles_rad > math.radians(230)
    assert np.array(fields)[shadow] == exactly(expected[shadow], 0.03)


@pytest.mark.parametrize("case", CASES)
def test_no_boundary_has_a_step(case):
    levels_db = crossing_db(case, 0.5, 201)
    assert abs(np.diff(levels_db)).max() < 0.5
    assert levels_db[100] - levels_db.max() == approx(-7.3, abs=1)  # a half, of a ripple of 1.17


def test_mean_power_has_no_step_on_the_way_round_a_blind_corner():
    blocks = [box(x, y, x + 80, y + 80) for x in (-90, 10) for y in (-90, 10)]
    town = {"footprints_m": blocks, "heights_m": 20}
    for start_m in range(8, 40, 4):
        places_m = np.linspace((2, start_m, 1.6), (2, start_m + 4, 1.6), 20)
        assert largest_step_db((-40, -2, 1.6), places_m, town) < 0.5


def test_the_chosen_beams_are_good_on_sionnas_paths():
    """The bounds allow for a sample of 70 links. benchmarks/rays/accuracy.py takes whole sets."""
    classes, losses_db, errors_db = judge(CITY, our_paths(CITY)[0])
    assert len(classes) > 65
    assert np.mean(losses_db <= 1) >= 0.88
    assert np.mean(losses_db[np.char.endswith(classes, "NLOSb")] <= 1) >= 0.85
    assert np.median(abs(errors_db)) < 0.3


def test_swapping_the_ends_and_moving_the_town_change_nothing():
    shift_m = np.array([644_000, 5_493_000, 0, 0, 0, 0])
    for a_m, b_m, town in towns_of(CITY)[::5]:
        table = netsim.trace_rays(a_m, b_m, **town)
        town["footprints_m"] = town["footprints_m"][:, ::-1] + shift_m[:2]
        town["vehicles"] = town["vehicles"] + shift_m
        back = netsim.trace_rays(b_m + shift_m[:3], a_m + shift_m[:3], **town)
        strength = np.linalg.norm(paths_of(table)[0])
        assert abs(paths_of(back)[0].sum() - paths_of(table)[0].sum()) <= 0.02 * strength


@pytest.mark.parametrize(
    "footprints_m",
    [
        [box(-50, 10, 50, 30)] * 2,
        [box(-50, 10, 50, 30)] * 3,
        [box(-50, 10, 50, 30), box(-5, 10, 5, 20)],
        [box(-5, 10, 5, 20), box(-50, 10, 50, 30)],
        [box(-50, 10, 0, 30), box(0, 10, 50, 30)],
        [[(-50, 10), (0.1, 10), (50, 10), (50, 30), (-50, 30), (-50, 10)]],
    ],
)
def test_a_front_reflects_once_however_it_is_drawn(footprints_m):
    table = netsim.trace_rays((-20, 0, 2), (20, 0, 2), 28, footprints_m, 20)
    length_m = math.hypot(40, 20)
    expected = free_space(length_m) * reflected(20 / length_m)
    assert gains(table, "wall").sum() == exactly(expected, 0.01)


@pytest.mark.parametrize(
    "footprints_m",
    [
        [box(0, 0, 40, 40)] * 2,
        [[(0, 0), (40, 0), (40, 40)], [(0, 0), (40, 40), (0, 40)]],
        [[(0, 0), (40, 0), (40, 20)], [(0, 0), (40, 20), (40, 40)], [(0, 0), (40, 40), (0, 40)]],
    ],
)
def test_a_corner_diffracts_once_however_many_houses_meet_there(footprints_m):
    ends_m = (-10, 20, 2), (20, -8, 2)
    whole = netsim.trace_rays(*ends_m, 28, [box(0, 0, 40, 40)], 20)
    assert gains(netsim.trace_rays(*ends_m, 28, footprints_m, 20), "edge") == exactly(
        gains(whole, "edge")
    )
    assert whole["kind"][0] == "edge"


def test_the_vehicles_that_carry_the_antennas_are_left_out():
    ends_m, own = ((2.5, 0, 0.75), (40, 3, 1.6)), [(0, 0, 0, 5, 2, 1.6), (40, 3, 1, 5, 2, 1.6)]
    assert netsim.trace_rays(*ends_m, vehicles=own).equals(netsim.trace_rays(*ends_m))
    under_a_mast = netsim.trace_rays((0, 0, 10), (2.6, 0, 0.2), vehicles=own[:1])
    assert "" not in under_a_mast["kind"]


def test_no_path_enters_a_closed_yard():
    walls = [box(-9, -9, 9, -8), box(-9, 8, 9, 9), box(-9, -9, -8, 9), box(8, -9, 9, 9)]
    table = netsim.trace_rays((0, 0, 1.6), (40, 7, 1.6), 28, walls, 20)
    assert table.is_empty()
    assert table.schema == netsim.trace_rays((0, 0, 1.6), (40, 7, 1.6)).schema


def test_oxygen_takes_15_db_a_kilometre_at_60_ghz():
    dry, absorbed = (
        netsim.trace_rays((0, 0, 2), (200, 0, 2), 60, oxygen=it) for it in (False, True)
    )
    assert dry["gain_db"][0] - absorbed["gain_db"][0] == approx(3, abs=1e-4)


def test_a_footprint_that_is_changed_in_place_is_read_again():
    footprints_m = [box(10, 5, 20, 15).astype(float)]
    assert "" in netsim.trace_rays((0, 0, 2), (30, 0, 2), 28, footprints_m, [9])["kind"]
    footprints_m[0][:, 1] -= 10
    assert "" not in netsim.trace_rays((0, 0, 2), (30, 0, 2), 28, footprints_m, [9])["kind"]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"a_m": (0, 0)}, "a_m must be x, y and a height"),
        ({"b_m": (9, 0, -1)}, "b_m must be x, y and a height"),
        ({"b_m": (0, 0, 2)}, "must be apart"),
        ({"b_m": (1e6, 0, 2)}, "at most 100 km"),
        ({"a_m": (0, math.nan, 2)}, "a_m must hold finite"),
        ({"carrier_ghz": 28e9}, "carrier_ghz must be from 1 to 100"),
        ({"footprints_m": box(1, 1, 2, 2), "heights_m": [9]}, "list of outlines"),
        ({"footprints_m": [[(1, 1, 0), (2, 2, 0)]], "heights_m": [9]}, "list of outlines"),
        ({"footprints_m": [box(1, 1, 2, 2)]}, "for each of the 1 footprints"),
        ({"footprints_m": [box(1, 1, 2, 2)], "heights_m": [0]}, "height above 0"),
        (
            {"footprints_m": [box(1, 1, 2, math.inf)], "heights_m": 9},
            "footprints_m must hold finite",
        ),
        ({"footprints_m": [box(1, 1, 2, 9e7)], "heights_m": 9}, "km of walls"),
        ({"vehicles": [(5, 5, 0, 5, 2)]}, "x, y, heading, length, width and height"),
        ({"vehicles": [(5, 5, 0, 5, 2, 0)]}, "sizes of vehicles"),
        ({"vehicles": "cars"}, "vehicles must hold numbers"),
        ({"bounces": 7}, "from 1 to 6"),
        ({"wall_material": "concret"}, "Did you mean 'concrete'"),
    ],
)
def test_bad_input_is_named(given, words):
    with pytest.raises(netsim.InputError, match=words):
        netsim.trace_rays(**{"a_m": (0, 0, 2), "b_m": (9, 0, 2)} | given)
