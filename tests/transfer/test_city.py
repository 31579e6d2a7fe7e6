"""Transfer among buildings: traced maps, views and mirror images."""

import json
import math
import shutil

import numpy as np
import pytest
from pytest import approx

import netsim
from netsim import SiteSource
from netsim.antenna.equipment import cell_codebook, vehicle_codebooks
from netsim.learning.policies.q_network import steering_rad
from netsim.transfer.baselines import by_geometry, by_map
from netsim.transfer.beam_map import beam_map
from netsim.transfer.donors import Profile, rank_donors
from netsim.transfer.views import View, directions_to, mirrored_beams
from netsim.world.surroundings import load_buildings

# An avenue along the x axis, and 300 m on, a street that crosses it.
STREETS = {"avenue": "-200,0 900,0", "crossing": "300,-200 300,200"}
SCENARIO = """
[mobility]
sumocfg = "town.sumocfg"
[links]
kind = "v2i"
max_distance_m = 60
[channel]
paths = "rays"
ray_paths = 64
oxygen = false
[radio]
beams = [135, 45, -45, -135]
columns = 2
rows = 1
element = "isotropic"
[gnb]
height_m = 10
tilt_deg = 0
sectors_deg = [0]
columns = 4
rows = 1
element = "isotropic"
beams = [165, 135, 45, 15, -15, -45, -135, -165]
"""
SITES = {"south": (0, -5), "north": (600, 5), "corner": (288, -12), "behind": (800, -30)}
WALLED = "780,-20 800,-20 800,-10 780,-10"  # hides part of the avenue from the last site


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    folder = tmp_path_factory.mktemp("town")
    edges = (
        f'<edge id="{name}" from="{name}0" to="{name}1"><lane id="{name}_0" shape="{it}"/></edge>'
        for name, it in STREETS.items()
    )
    (folder / "town.net.xml").write_text(f"<net>{''.join(edges)}</net>")
    blocks = (WALLED, "740,10 860,10 860,20 740,20")
    polygons = (f'<poly id="{at}" type="building" shape="{it}"/>' for at, it in enumerate(blocks))
    (folder / "town.poly.xml").write_text(f"<additional>{''.join(polygons)}</additional>")
    (folder / "town.sumocfg").write_text(
        '<configuration><net-file value="town.net.xml"/>'
        '<additional-files value="town.poly.xml"/></configuration>'
    )
    sites = (
        f'[[sites]]\nname = "{name}"\nx_m = {x}\ny_m = {y}\n' for name, (x, y) in SITES.items()
    )
    (folder / "town.toml").write_text(SCENARIO + "".join(sites))
    return folder / "town.toml"


def cell(town, name, **overrides):
    return SiteSource(town, name, streets=True, overrides=overrides)


def level(*angles_deg):
    angles_rad = np.radians(angles_deg)
    return np.column_stack([np.cos(angles_rad), np.sin(angles_rad), 0 * angles_rad])


@pytest.mark.parametrize("user_m", [(830, 0), (760, 0)], ids=["in sight", "hidden"])
def test_a_traced_map_equals_a_sum_over_the_tracers_paths(town, user_m):
    scenario = cell(town, "behind").site.scenario
    a_m, b_m = (*SITES["behind"], 10), (*user_m, 1.6)
    paths = netsim.trace_rays(a_m, b_m, 28, load_buildings(scenario).outlines_m, 20)
    free_space = (3e8 / 28e9 / (4 * math.pi * math.dist(a_m, b_m))) ** 2

    def gains(codebook, end):
        azimuth, zenith = (paths[f"{end}_{it}_rad"].to_numpy() for it in ("azimuth", "zenith"))
        return abs(codebook.gains(azimuth, np.pi / 2 - zenith)) ** 2

    sent = gains(cell_codebook(scenario.gnb), "departure") * 10 ** (
        paths["gain_db"].to_numpy() / 10
    )
    expected = sent @ gains(vehicle_codebooks(scenario)[0], "arrival").T / free_space
    found = beam_map(scenario, np.array([[*user_m, 0]]))[0]
    assert found == approx(expected, abs=0.02 * expected.max())


def test_the_steering_angle_is_that_of_the_cone_about_the_row():
    # 3, 4 and 12 make 13. Behind the mast it is the same, from the opposite of the boresight.
    ahead_rad = math.asin(4 / 13)
    found = steering_rad(np.array([3 + 4j, -3 + 4j, 3 - 4j]), 12)
    assert found == approx([ahead_rad, math.pi - ahead_rad, -ahead_rad])
    assert steering_rad(np.array([-3 - 4j]), 0) == approx(np.angle(-3 - 4j))


def test_a_gap_is_one_way_and_counts_the_mirrors_that_a_model_has_learnt():
    few, many = View(level(10, 40)), View(level(10, 40, -13, 136))
    assert many.gap_deg(few) == approx(0)
    assert few.gap_deg(many) == approx(math.sqrt((23**2 + 96**2) / 4))
    mirrored = few._replace(mirrors=("none", "left-right", "front-back"))
    assert mirrored.gap_deg(many) == approx(math.sqrt((3**2 + 4**2) / 4))


def test_donors_with_views_come_first_and_the_rest_by_their_clouds():
    def site(at_m, *view_deg):
        return Profile(np.array([[at_m, 0, 0]]), View(level(*view_deg)) if view_deg else None)

    stored = [site(3), site(2, 50), site(1), site(9, 20)]
    found = rank_donors(site(0, 0), stored, 3)
    assert found == [(3, 162, approx(20)), (1, 8, approx(50)), (2, 2, None)]
    assert [it.place for it in rank_donors(site(0), stored, 9)] == [2, 1, 0, 3]


@pytest.mark.parametrize(
    ("beams", "expected"),
    [
        ([40, 0, -40], {"left-right": [2, 1, 0]}),
        ([40, 10, -40], {}),
        ([150, 30], {"front-back": [1, 0]}),
        ({"azimuths": 2, "elevations": 1}, {"left-right": [1, 0]}),
    ],
)
def test_only_symmetric_beams_have_mirrors(beams, expected):
    found = mirrored_beams(
        cell_codebook(netsim.load_scenario("roadside", {"gnb.beams": beams, "gnb.tilt_deg": 0}).gnb)
    )
    assert {name: it.tolist() for name, it in found.items() if name != "none"} == expected


def test_mirror_images_are_what_the_tracer_finds_there_in_the_open(town):
    site = cell(town, "south", **{"protocol.measurement_error_db": 0}).site
    images = site.mirrored_training
    assert (site.training.places_m.imag > 0).all() and (images.places_m[200:].imag < 0).all()
    places_m = images.places_m[200:] + complex(*SITES["south"])
    poses = np.column_stack([places_m.real, places_m.imag, np.zeros(len(places_m))])
    traced = beam_map(site.scenario, poses).mean(axis=2)
    assert len(poses) > 20 and (images.rsrp[200:].argmax(axis=1) == traced.argmax(axis=1)).all()


def test_hidden_road_is_no_part_of_a_view_and_defeats_geometry(town):
    site = cell(town, "behind").site
    # The block's corners at (0, 10) and (-20, 10) from the gNB hide the avenue from 0 to -60.
    hidden = site.training.places_m.real < 0
    assert site.view.directions == approx(
        directions_to(site.training.places_m[~hidden], 8.4, site.codebook)
    )
    rsrp, hidden = site.test.rsrp, site.test.places_m.real < -2
    geometry, looked_up = (
        rsrp[range(100), it(site)] / rsrp.max(axis=1) for it in (by_geometry, by_map)
    )
    assert geometry[~hidden].mean() > 0.95 and geometry[hidden].mean() < 0.7
    assert looked_up[hidden].mean() > 0.9


@pytest.fixture(scope="module")
def stocked(town, tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    for name in ("south", "corner"):
        netsim.add_site(folder, name, cell(town, name), steps=8000)
    return folder


def test_a_donor_serves_the_other_side_of_its_street_only_if_it_learnt_mirrors(
    town, stocked, tmp_path
):
    library, north = shutil.copytree(stocked, tmp_path / "lib"), cell(town, "north")
    taller = cell(town, "north", **{"gnb.height_m": 13})
    for name, source in (("north", north), ("taller", taller)):
        found = netsim.adapt_site(library, name, source)["training"]
        assert (found["how"], found["lineage"][-1]) == ("good enough untouched", "south")
        assert found["rsrp_ratio"] > 0.95 and found["donor_gap_deg"] < 1

    plain = {"steps": 8000, "options": {"mirrors": False}}
    netsim.add_site(tmp_path / "plain", "south", cell(town, "south"), **plain)
    assert netsim.match_site(tmp_path / "plain", north)[0]["gap_deg"] > 15
    assert netsim.adapt_site(tmp_path / "plain", "north", north)["training"]["cost"]["steps"] > 0


def test_the_commands_on_a_users_own_net(town, stocked, netsim_here, tmp_path):
    def site(line, status=0):
        done = netsim_here(f"site {line}")
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr * (status > 0)

    shutil.copytree(stocked, tmp_path / "lib")
    north = f"{town} --cell north --streets"
    assert "Gap in view" in site(f"match lib {north}")
    by_cloud = json.loads(site(f"match lib {north} --chamfer --json"))
    assert [list(it) for it in by_cloud] == [["name", "distance_m2"]] * 2
    shared = json.loads(site(f"share lib {north} --json"))
    assert (shared["donor"], shared["training"]["how"]) == ("south", "good enough untouched")
    assert "Pointing by geometry gets" in site(f"adapt lib north {north}")
    assert json.loads(site("match lib north --json"))[0]["gap_deg"] < 1
    paper = json.loads(site(f"adapt lib paper {north} --chamfer --steps 200 --json"))
    assert paper["training"]["donor_gap_deg"] is None
    assert "not on both" in site(f"add lib x {north} --vehicle car", 2)
    assert "has no streets" in site("add lib x paper-transfer --streets", 2)
    assert "no street is within" in site(
        f"add lib x {town} --streets --set sites=[{{x_m=0,y_m=99}}]", 2
    )
