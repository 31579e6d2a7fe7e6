"""Users' codebooks, from the file to each command."""

import io

import numpy as np
import pytest
from helpers import ROOT, Scripted, drive, quiet_world
from pytest import approx

import netsim
from netsim.antenna.equipment import codebooks_of

SINES, RISES = np.array([-0.5, 0, 0.5, 0.25]), np.array([0, 0, 0, 0.5])
STEERED = np.exp(
    1j * np.pi * (RISES[:, None, None] * np.arange(2)[:, None] + SINES[:, None, None] * range(4))
)
TOML = """
duration_s = 0.5
links.max_pairs = 4
radio = { rows = 2, columns = 4, tx_power_dbm = 30, beams = "mine.npz" }
"""


@pytest.fixture
def scenario(tmp_path):
    def write(**arrays):
        np.savez(tmp_path / "mine.npz", **{"weights": STEERED} | arrays)
        (tmp_path / "my.toml").write_text(TOML)
        return tmp_path / "my.toml"

    return write


def read(path):
    return codebooks_of(netsim.load_scenario(path))[0]


def test_weights_go_on_every_panel_and_show_where_they_point(scenario):
    codebook = read(scenario(data_size=3))
    assert codebook.panel.tolist() == [0] * 4 + [1] * 4
    assert codebook.carries_data.tolist() == [True, True, True, False] * 2
    assert np.degrees(codebook.azimuth_rad[[0, 1, 2, 4]]) == approx([-30, 0, 30, 150], abs=0.3)
    assert np.degrees(codebook.elevation_rad[:4]) == approx([0, 0, 0, 30], abs=0.3)
    assert codebook.toward(np.radians([25, -170])).tolist() == [2, 5]


def test_a_file_may_give_each_codewords_panel(scenario):
    codebook = read(scenario(panel=[1, 0, 0, 1]))
    assert (codebook.panel.tolist(), codebook.data_size) == ([1, 0, 0, 1], 4)


def test_an_edited_file_is_read_anew(scenario):
    assert len(read(scenario())) == 8 and len(read(scenario(weights=STEERED[:2]))) == 4


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"weights": STEERED.reshape(4, 8)}, r"shape \(4, 8\).*\(codewords, 2, 4\)"),
        ({"weights": STEERED.transpose(0, 2, 1)}, "2 rows and 4 columns"),
        ({"weights": STEERED[..., :3]}, r"shape \(2, 3\).*need \(2, 4\).*set radio.columns = 3,"),
        ({"weights": STEERED * [[[1]], [[0]], [[1]], [[1]]]}, "non-zero"),
        ({"weights": STEERED * np.nan}, "finite"),
        ({"weights": np.array(["a"])}, "array of numbers"),
        ({"weights": np.array([{}])}, "numpy.savez"),
        ({"weights": np.ones((1025, 2, 4))}, "2,048"),
        ({"weights": 1.0}, "shape"),
        ({"panel": [0, 1]}, "one for each of the 4"),
        ({"panel": [0, 1, 2, 0]}, "uses panel 2"),
        ({"panel": -1}, "panels' numbers"),
        ({"panels": [0, 1, 1, 0]}, "Did you mean 'panel'"),
        ({"data_size": 5}, "from 1 to 4"),
        ({"data_size": 0}, "from 1 to 4"),
        ({"data_size": [1, 2]}, "from 1 to 4"),
    ],
)
def test_bad_files_are_refused_by_name(scenario, arrays, cause):
    with pytest.raises(netsim.InputError, match=rf"mine\.npz: .*{cause}"):
        netsim.run(scenario(**arrays), "oracle")


def test_a_missing_or_foreign_file_is_refused(scenario):
    path, one_array = scenario(), io.BytesIO()
    np.save(one_array, STEERED)
    for content in (b"", b"1, 2, 3", one_array.getvalue()):
        path.with_name("mine.npz").write_bytes(content)
        with pytest.raises(netsim.InputError, match=r"numpy\.savez"):
            read(path)
    path.with_name("mine.npz").unlink()
    with pytest.raises(netsim.InputError, match="cannot be read"):
        read(path)


def test_a_world_refuses_weights_that_do_not_fit_its_panels():
    for shape in ((8, 128), (8, 32, 4)):
        with pytest.raises(netsim.InputError, match="4 rows and 32 columns"):
            quiet_world(codebooks=[netsim.Codebook.from_weights(np.ones(shape))])


def test_a_probing_beam_carries_no_data(scenario):
    world = quiet_world(base=scenario(data_size=3))
    with pytest.raises(netsim.InputError, match="no data codeword"):
        drive(world, Scripted(lambda seen: netsim.Decision([3, 3])))


@pytest.mark.usefixtures("blank_figures")
def test_the_key_reaches_compare_sweep_train_and_the_environments(scenario, tmp_path, caplog):
    path = scenario(data_size=3)
    found = netsim.compare(path, seeds=1).summary["controllers"]
    assert "hierarchical" not in found and "Left out: 'hierarchical'" in caplog.text
    assert found["oracle"]["tracking_accuracy"]["mean"] > 0.5

    np.savez(tmp_path / "away.npz", weights=STEERED[:1])
    (tmp_path / "study.toml").write_text(
        'scenario = "my.toml"\ncontrollers = ["oracle"]\nseeds = 1\n'
        '[grid]\n"radio.beams" = ["mine.npz", "away.npz"]'
    )
    table = netsim.sweep(tmp_path / "study.toml", out=tmp_path / "swept").table
    assert table["spectral_efficiency_bps_hz"][0] > table["spectral_efficiency_bps_hz"][1] + 1

    env = netsim.BeamEnv(path)
    env.reset(seed=1)
    assert max(env.step(np.zeros(2, np.float32))[1] for _ in range(10)) > 0

    brief = {"preset": "bearing", "steps": 20, "options": {"buffer": 5}, "seeds": 1}
    netsim.train(path, "ippo", out=tmp_path / "model", **brief)
    netsim.run(path, tmp_path / "model")
    with pytest.raises(netsim.InputError, match="does not fit"):
        netsim.run(scenario(weights=STEERED[::-1], data_size=3), tmp_path / "model")


def test_the_compressive_example_beats_a_sweep_of_its_codebook():
    folder = ROOT / "examples" / "compressive"
    assert len((folder / "compressive.py").read_text().splitlines()) < 60
    results = netsim.compare(folder / "scenario.toml", overrides={"duration_s": 2}, seeds=1)
    sweep, own, oracle = results.summary["controllers"].values()
    assert own["alignment_latency_p50_ms"]["mean"] < sweep["alignment_latency_p50_ms"]["mean"] / 10
    efficiency = "spectral_efficiency_bps_hz"
    assert own[efficiency]["mean"] > 0.9 * oracle[efficiency]["mean"]
    with pytest.raises(netsim.InputError, match="complex_probes"):
        netsim.compare(folder / "scenario.toml", overrides={"protocol.complex_probes": False})
