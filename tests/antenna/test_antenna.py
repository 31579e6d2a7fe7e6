import math

import numpy as np
import pytest
from helpers import db
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from reference.literal_radio import knife_edge_db, panel_response, weights

import netsim
from netsim.channel import budget as propagation
from netsim.channel.knife_edge import screen_transmission

WAVELENGTH_M = 299_792_458 / 28e9
BOOK = netsim.multilevel_codebook(32)


def screen_db(*geometry):
    return -20 * math.log10(screen_transmission(WAVELENGTH_M, *geometry))


@pytest.mark.parametrize(
    ("length_m", "antenna_m", "aside_m", "size_m", "expected_db"),
    [
        (50.0, 1.6, 0.0, (2.6, 3.0), 15.80),
        (100.0, 1.6, 0.0, (2.6, 3.0), 13.00),
        (50.0, 1.6, 4.0, (2.6, 3.0), 0.09),
        (50.0, 0.75, 0.0, (2.0, 1.6), 12.19),
        (50.0, 1.6, 0.0, (2.0, 1.6), 4.57),
    ],
)
def test_knife_edge_values(length_m, antenna_m, aside_m, size_m, expected_db):
    loss_db = screen_db(length_m / 2, length_m / 2, (antenna_m, antenna_m), aside_m, size_m)
    assert loss_db == approx(expected_db, abs=0.01)


@settings(deadline=None, derandomize=True)
@given(*[st.floats(1, 500)] * 2, *[st.floats(0.5, 5)] * 4, st.floats(-20, 20))
def test_knife_edge_equals_the_standards_wording(before, after, near, far, width, height, aside):
    expected_db = knife_edge_db(WAVELENGTH_M, before, after, (near, far), aside, width, height)
    loss_db = screen_db(before, after, (near, far), aside, (width, height))
    assert loss_db == approx(expected_db, abs=1e-3)


@pytest.mark.parametrize(
    ("carrier_ghz", "expected_db"), [(5, 86.3794), (28, 101.34), (30, 101.94), (63, 108.39)]
)
def test_highway_path_loss_at_100_m(carrier_ghz, expected_db):
    assert netsim.path_loss_db("highway", 100, carrier_ghz) == approx(expected_db, abs=0.005)


def test_free_space_is_a_little_above_the_highway_model():
    assert netsim.path_loss_db("free-space", 100, 28) == approx(101.343 + 0.048, abs=0.002)


@pytest.mark.parametrize(
    ("carrier_ghz", "expected"), [(24, 0), (52, 0), (56.5, 8.15), (60, 15), (63, 10.5), (71, 0)]
)
def test_oxygen(carrier_ghz, expected):
    assert propagation.oxygen_db_per_km(carrier_ghz) == approx(expected)


def test_the_codebook_has_the_papers_numbering():
    assert (len(BOOK), BOOK.data_size) == (252, 240)
    for panel in (0, 1):
        for level, width_deg in ((3, 22.5), (4, 11.25), (5, 5.625), (6, 2.8125)):
            for sector in range(2**level):
                beam = 120 * panel + 2**level - 8 + sector
                expected_deg = math.remainder(180 * panel + 90 - (sector + 0.5) * width_deg, 360)
                assert math.degrees(BOOK.azimuth_rad[beam]) == approx(expected_deg)
                assert (BOOK.level[beam], BOOK.panel[beam]) == (level, panel)


def test_wide_codewords_use_centred_sub_arrays():
    # 1.77 over the sectors' widths in sine, 0.076, 0.217, 0.324 and 0.383.
    used = [np.flatnonzero(BOOK.weights[beam]) for beam in range(4)]
    assert [len(columns) for columns in used] == [23, 8, 5, 4]
    assert all(abs(columns.mean() - 15.5) <= 0.5 for columns in used)


@pytest.mark.parametrize("columns", [8, 32, 64])
def test_each_codewords_gain_and_coverage(columns):
    codebook = netsim.multilevel_codebook(columns)
    radio = netsim.load_scenario("paper-v2v", {"radio.columns": columns}).radio
    for beam in range(len(codebook)):
        vector, half_rad = weights(radio, codebook, beam), math.pi / 2 ** (codebook.level[beam] + 1)
        sector_rad = codebook.azimuth_rad[beam] + 0.9999 * half_rad * np.linspace(-1, 1, 101)
        responses = np.array(
            [panel_response(radio, codebook.panel[beam], a, 0) for a in sector_rad]
        )
        gains_db = db(abs(responses @ vector.conj()) ** 2)
        assert np.linalg.norm(vector) == approx(1)
        assert gains_db.max() == approx(db(np.count_nonzero(vector)), abs=0.01)
        assert gains_db.min() > gains_db.max() - 3.02


def test_finding_codewords():
    azimuths_rad = np.radians([1, -1, 179, -179, 361, np.nan])
    assert BOOK.toward(azimuths_rad).tolist() == [87, 88, 208, 207, 87, -1]
    assert BOOK.toward(math.radians(80), level=3) == 0
    assert sorted(BOOK.neighbours(0)) == [0, 1, 127]  # round the side, on to the rear panel
    assert BOOK.children(3).tolist() == [14, 15]
    assert BOOK.children(3, depth=9).tolist() == list(range(80, 88))
    assert BOOK.children(87).tolist() == []
    assert (BOOK.parent(87), BOOK.parent(15), BOOK.parent(240)) == (39, 3, -1)


def test_a_codebook_may_lack_angles_and_levels():
    codebook = netsim.Codebook.from_weights(np.fft.fft(np.eye(4)))
    assert codebook.at_level(3).tolist() == [0, 1, 2, 3]
    assert codebook.neighbours(0).tolist() == [0, 1]
    assert (codebook.children(1).tolist(), codebook.parent(1)) == ([], -1)
    with pytest.raises(netsim.InputError, match="no angles"):
        codebook.toward(0.0)
    with pytest.raises(netsim.InputError, match="non-zero"):
        netsim.Codebook.from_weights(np.zeros((2, 4)))
