"""Grids, steep beams, and how codebooks fit their arrays."""

import numpy as np
import pytest
from helpers import db
from pytest import approx

import netsim
from netsim import Children, Level
from netsim.antenna.equipment import codebooks_of


def book_for(base="highway", node=0, **keys):
    overrides = {f"{'gnb' if node else 'radio'}.{key}": it for key, it in keys.items()}
    return codebooks_of(netsim.load_scenario(base, overrides))[node]


def grid(azimuths, elevations, **more):
    return {"azimuths": azimuths, "elevations": elevations, **more}


GRID = book_for(columns=8, rows=4, beams=grid(8, 4))  # beam = 32 panel + 8 row + place


def test_a_grid_has_its_beams_first_and_halves_each_way_by_level():
    assert GRID.at_level(None).tolist() == list(range(64))
    assert [len(GRID.at_level(it)) for it in (1, 2, 3, 6)] == [4, 16, 64, 64]
    assert GRID.panel[:64].tolist() == [0] * 32 + [1] * 32
    # Rises of 0, 2/7, 4/7 and 6/7; on the horizon, sines of 7/8, 5/8 and so on.
    assert np.sin(GRID.elevation_rad[:32:8]) == approx(np.arange(4) * 2 / 7)
    assert np.sin(GRID.azimuth_rad[:8]) == approx(np.arange(7, -8, -2) / 8)


def test_a_gnbs_grid_looks_down_and_takes_a_span():
    usual = book_for("roadside", 1, beams=grid(4, 3))
    # For a panel 6 degrees down the horizon rises 0.105, and rows are 1.105 / 2.5 apart.
    expected_deg = np.degrees(np.arcsin([0.105, -0.337, -0.779])) - 6
    assert np.degrees(usual.elevation_rad[[1, 5, 9]]) == approx(expected_deg, abs=0.5)
    one = book_for(
        "roadside", 1, tilt_deg=0, beams=grid(2, 2, width_deg=60, elevations_deg=[-90, 0])
    )
    assert np.sin(one.elevation_rad[:4]) == approx([-0.25, -0.25, -0.75, -0.75])
    assert np.sin(one.azimuth_rad[:4]) == approx([0.25, -0.25] * 2)


def test_relatives_on_a_grid():
    assert GRID.neighbours(11).tolist() == [3, 10, 11, 12, 19]
    assert GRID.neighbours(3, 2).tolist() == [1, 2, 3, 4, 5, 11, 19]
    assert 39 in GRID.neighbours(0)  # round the side, on to the rear panel
    assert GRID.children(GRID.parent(11)).tolist() == [2, 3, 10, 11]
    assert len(GRID.children(GRID.at_level(1)[0], 2)) == 16
    assert GRID.parent(GRID.at_level(1)[0]) == -1


def test_toward_takes_an_elevation():
    found = GRID.toward(GRID.azimuth_rad[:64], elevation_rad=GRID.elevation_rad[:64])
    assert found.tolist() == list(range(64))
    assert GRID.toward([0.1, np.nan]).tolist() == [3, -1]
    assert GRID.toward(0.1, 2, np.nan) == GRID.parent(3)


@pytest.mark.parametrize(
    "codebook",
    [
        GRID,
        book_for(panels="37.885", beams=grid(4, 2)),
        book_for(panels="37.885"),
        book_for("roadside"),
        book_for("roadside", 1),
        book_for("roadside", 1, beams=grid(16, 4)),
    ],
)
def test_climbing_by_neighbours_follows_a_path_that_moves(codebook):
    turn_rad = np.pi if len(codebook.panels) > 1 else 1.0
    azimuths_rad = turn_rad * np.sin(np.linspace(0, 2 * np.pi, 1500))
    elevations_rad = (0.6 if len(codebook.panels) > 1 else -0.6) * (
        1 - np.cos(np.linspace(0, 20, 1500))
    )
    powers = abs(codebook.gains(azimuths_rad, elevations_rad)) ** 2
    beam, losses_db = int(codebook.toward(0.0, codebook.finest_level)), []
    for now in powers.T:
        nearby = codebook.neighbours(beam)
        beam = int(nearby[now[nearby].argmax()])
        losses_db.append(db(now[codebook.carries_data].max() / now[beam]))
    assert np.percentile(losses_db, 90) < 1


def test_a_coarse_grid_on_a_large_array_leaves_no_gaps():
    codebook = book_for(beams=grid(4, 2), element="isotropic")
    gains = abs(codebook.gains(np.radians(np.arange(-80, 81)))[codebook.at_level(None)]).max(axis=0)
    assert db((gains.min() / gains.max()) ** 2) > -3.1


def test_gnb_links_append_steep_beams_and_keep_every_number():
    plain, car, cell = netsim.multilevel_codebook(32), book_for("roadside"), book_for("roadside", 1)
    assert (car.data_size, cell.data_size, len(book_for())) == (240, 120, 252)
    assert car.weights[:252].sum(axis=1) / 2 == approx(plain.weights)
    assert car.carries_data[252:].all() and not car.carries_data[240:252].any()
    assert (car.elevation_rad[252:] > 0.4).all() and (cell.elevation_rad[126:] < -0.4).all()
    azimuths_rad = np.linspace(-4, 4, 999)
    for level in (None, 1, 3, 6):
        assert car.at_level(level).tolist() == plain.at_level(level).tolist()
        assert (
            car.toward(azimuths_rad, level).tolist() == plain.toward(azimuths_rad, level).tolist()
        )
    assert car.toward(0.0, None, np.radians(30)) >= 252


@pytest.mark.parametrize("count", [2, 3, 4, 7, 8, 12, 64])
def test_a_counted_codebook_has_beams_along_the_road(count):
    codebook = book_for(beams=count)
    along_dbi = db(abs(codebook.gains([0, np.pi])).max(axis=0) ** 2)
    assert len(codebook) == count and along_dbi == approx([8 + db(128)] * 2, abs=1e-4)


@pytest.mark.parametrize(
    ("keys", "swept", "narrowest"),
    [
        ({}, 16, 128),
        ({"columns": 16}, 16, 128),
        ({"columns": 8}, 16, 64),
        ({"columns": 4}, 8, 32),  # four columns tell four beams apart
        ({"panels": "37.885"}, 8, 32),
    ],
)
def test_sweeps_and_refinement_fit_the_array(keys, swept, narrowest):
    codebook = book_for(**keys)
    wide = Level(3).among(codebook, -1)
    assert len(wide) == swept and codebook.carries_data[wide].all()
    refined = np.concatenate([Children(9).among(codebook, it) for it in wide])
    assert len(refined) == len(Level(6).among(codebook, -1)) == narrowest
    assert not len(Children().among(codebook, refined[0]))


def test_codebooks_past_the_limits_are_refused():
    with pytest.raises(netsim.InputError, match="up to 2,048 beams"):
        book_for(beams=grid(256, 64))
    with pytest.raises(netsim.InputError, match="weights"):
        book_for(columns=256, rows=64, beams=grid(64, 16))


@pytest.mark.parametrize("elevation_deg", [-40, 15, 60])
def test_off_the_horizon_a_single_row_still_gets_its_strongest_beam(elevation_deg):
    codebook, elevation_rad = netsim.multilevel_codebook(32), np.radians(elevation_deg)
    azimuths_rad = np.radians(np.arange(-179.5, 180))
    gains_db = 20 * np.log10(abs(codebook.gains(azimuths_rad, elevation_rad)) + 1e-9)
    found = codebook.toward(azimuths_rad, None, elevation_rad)
    assert (gains_db[codebook.at_level(None)].max(axis=0) - gains_db[found, range(360)]).max() < 0.2
