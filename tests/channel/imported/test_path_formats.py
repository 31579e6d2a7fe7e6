"""Reading our own table, Q-D's output and DeepMIMO's grids."""

import json
import math

import numpy as np
import polars as pl
import pytest
from helpers import SHARED
from polars.testing import assert_frame_equal
from pytest import approx
from reference.literal_street import LIGHT_MPS, Asker, driving, street_paths, street_table
from scipy.io import savemat

import netsim
from netsim.channel.provider import DIRECT
from netsim.experiments.inputs import Inputs

MAST_M = (40, 8, 10)
CAR = {"car": driving(0, 0.4, 30)}
ROUTES = CAR | {"mast": driving(40, 8, height_m=10)}
TABLE = street_table(ROUTES, [("mast", "car")], np.arange(11) / 10, places=True)
BETWEEN_STEPS = (0.03, 0.05, 5)  # in dB, degrees and Hz, of a Doppler shift of 2.6 kHz
ANGLES = [f"{end}_{it}_rad" for end in ("departure", "arrival") for it in ("azimuth", "zenith")]


def asker(path, routes=CAR, site_m=MAST_M, **keys):
    site = dict(zip(("x_m", "y_m", "height_m"), site_m, strict=True))
    keys = {"links.kind": "v2i", "sites": [site]} | keys
    return Asker(routes, {"channel.paths": "file", "channel.paths_file": path} | keys)


def bare_phase_rad(rows):
    return (rows["phase_rad"] + math.tau * 28e9 * rows["delay_s"]).to_numpy() % math.tau


def test_a_table_as_a_spreadsheet_saves_it(tmp_path):
    table = TABLE.with_columns(b=pl.lit("007"))
    text = table.rename(str.title).write_csv(separator=";", decimal_comma=True, quote_style="never")
    (tmp_path / "my.csv").write_text(f"My paths\n\n{text}\n", "utf-8-sig", newline="\r\n")
    assert_frame_equal(netsim.read_paths(tmp_path / "my.csv"), table, check_column_order=False)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (TABLE.drop("delay_s"), "no column named delay_s"),
        (TABLE.drop("b_z_m"), "no column named b_z_m"),
        (TABLE.rename({"time_s": "time_ms"}), "name the times time_s, in seconds, and not time_ms"),
        (TABLE.with_columns(-pl.col("gain_db")), "line 2: gain_db must not be above 0"),
        (TABLE.with_columns(pl.col("delay_s") * 1e9), "line 2: delay_s is in seconds"),
        (TABLE.with_columns(pl.col(ANGLES).degrees()), "line 2: departure_azimuth_rad is in rad"),
        (TABLE.with_columns(pl.col(ANGLES[1]) - math.pi), r"from 0 \(straight up\) to pi"),
        (TABLE.with_columns(gain_db=None), "line 2: a path has no gain_db"),
        (pl.concat([TABLE, TABLE[3]]), "line 68: the row repeats an earlier one"),
    ],
)
def test_a_bad_table_is_refused_by_line(tmp_path, table, message):
    table.write_csv(tmp_path / "my.csv")
    with pytest.raises(netsim.InputError, match=f"my.csv.*{message}"):
        netsim.read_paths(tmp_path / "my.csv")


def write_qd(folder, rotation="0,0,0"):
    """As Q-D does: ten steps of 0.1 s, with the mast as node 1."""
    steps = TABLE.filter(pl.col("time_s") < 0.95).partition_by("time_s")
    link = {"TX": 1, "RX": 0, "PAA_TX": 0, "PAA_RX": 0}
    link["Phase"] = [bare_phase_rad(it).tolist() for it in steps]
    for key, name in (("Delay", "delay_s"), ("Gain", "gain_db")):
        link[key] = [it[name].to_list() for it in steps]
    for key, name in zip(("AODAZ", "AODEL", "AOAAZ", "AOAEL"), ANGLES, strict=True):
        link[key] = [(np.degrees(it[name].to_numpy()) % 360).tolist() for it in steps]
    files = {
        "Output/Ns3/QdFiles/qdOutput.json": json.dumps(link) + "\n",
        "Input/paraCfgCurrent.txt": "ParameterName\tParameterValue\nnumberOfTimeDivisions\t10\n"
        "totalTimeDuration\t1\ncarrierFrequency\t28e9",
        "Input/NodePosition0.dat": "".join(f"{3 * it},\t0.4,\t1.6\n" for it in range(10)),
        "Input/NodePosition1.dat": "40,8,10\n",
        "Input/NodeRotation0.dat": rotation,
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder / next(iter(files))


def test_qd_gives_the_same_table(tmp_path):
    found = netsim.read_paths(write_qd(tmp_path))
    assert_frame_equal(found, netsim.read_paths(tmp_path))
    true = TABLE[: len(found)]
    assert found["a", "b"].unique().rows() == [("1", "0")]
    assert ((found["kind"] == "") == (true["kind"] == "")).all()
    for name in set(TABLE.columns) - {"a", "b", "kind"}:
        apart = (found[name] - true[name]).to_numpy()
        assert (np.sin(apart / 2) if name.endswith("_rad") else apart) == approx(0, abs=1e-9)


def test_qds_nodes_are_the_vehicles_and_sites_at_their_places(tmp_path):
    assert np.less(asker(write_qd(tmp_path)).errors(-1, 0, 4), BETWEEN_STEPS).all()
    with pytest.raises(netsim.InputError, match=r"site 'site0' is at \(40.0, 8.0, 25.0\)"):
        asker(tmp_path, site_m=(40, 8, 25)).ask([(-1, 0)])
    with pytest.raises(netsim.InputError, match=r"for 28 GHz, but radio.carrier_ghz is 60"):
        asker(tmp_path, **{"radio.carrier_ghz": 60})


def test_a_lone_qd_file_needs_a_step_and_goes_by_numbers(tmp_path, caplog):
    path = write_qd(tmp_path / "whole").rename(tmp_path / "qdOutput.json")
    assert netsim.read_paths(path)["time_s", "phase_rad"].null_count().row(0) == (60, 60)
    assert "step_s" in caplog.text
    assert netsim.read_paths(path, step_s=2, carrier_ghz=28)["time_s"].max() == 18
    with pytest.raises(netsim.InputError, match=r"set channel.paths_step_s"):
        asker(path)
    site = {"name": "1", "x_m": 40, "y_m": 8, "height_m": 10}
    run = asker(path, {"0": CAR["car"]}, sites=[site], **{"channel.paths_step_s": 0.1})
    assert np.less(run.errors(-1, 0, 4), BETWEEN_STEPS).all()


def test_the_files_beside_a_qd_output_count_as_inputs(tmp_path):
    scenario = asker(write_qd(tmp_path)).scenario
    before = Inputs().of_scenario(scenario)
    (tmp_path / "Input" / "NodePosition1.dat").write_text("41,8,10")
    assert Inputs().of_scenario(scenario) != before


def test_qd_steps_of_one_path_or_none(tmp_path):
    values = {"Delay": 1e-7, "Gain": -90, "Phase": 0, "AODAZ": 0, "AOAAZ": 180}
    link = {key: [it, [], [it, None]] for key, it in (values | {"AODEL": 90, "AOAEL": 90}).items()}
    (tmp_path / "qd.json").write_text(json.dumps([link | {"TX": 0, "RX": 1}], indent=2))
    found = netsim.read_paths(tmp_path / "qd.json", step_s=1, carrier_ghz=28)
    assert found["gain_db", "kind"].rows() == [(-90, ""), (-math.inf, "none"), (-90, "")]


def test_bad_qd_is_refused(tmp_path):
    with pytest.raises(netsim.InputError, match="rotated"):
        netsim.read_paths(write_qd(tmp_path, rotation="1.57,0,0"))
    path = write_qd(tmp_path)
    whole = path.read_text()
    for text, message in (
        (whole[:-99], "Expecting"),
        (whole.replace("Gain", "Loss"), "found no 'Gain'"),
        (whole.replace('"Gain": [[', '"Gain": [[-90, '), "differ in length"),
    ):
        path.write_text(text)
        with pytest.raises(netsim.InputError, match=f"qdOutput.json.*{message}"):
            netsim.read_paths(path)


def write_deepmimo(folder, tracer="Sionna Ray Tracing", ending="npz", gain_db=0):
    """Two rows of points, 2 m apart. Nothing reaches the last point."""
    points_m = np.array([(x_m, y_m, 2.0) for y_m in (0, 2) for x_m in range(-2, 34, 2)])
    rows = pl.DataFrame([it for point_m in points_m for it in street_paths(MAST_M, point_m)])
    digits = {"": 0, "ground": 1, "wall": 1, "wall-wall": 11, "wall-ground": 11}
    values = {
        "power": rows["gain_db"] + gain_db,
        "phase": np.degrees(bare_phase_rad(rows) if "Sionna" in tracer else rows["phase_rad"]),
        "delay": rows["delay_s"],
        "inter": rows["kind"].replace_strict(digits),
    } | dict(zip(("aod_az", "aod_el", "aoa_az", "aoa_el"), np.degrees(rows[ANGLES]).T, strict=True))
    matrices = {key: np.array(it, "f4").reshape(-1, 6) for key, it in values.items()}
    for matrix in matrices.values():
        matrix[-1] = np.nan
    folder.mkdir(exist_ok=True)
    for key, matrix in (matrices | {"rx_pos": points_m, "tx_pos": np.array([MAST_M])}).items():
        path = folder / f"{key}_t001_tx000_r000.{ending}"
        savemat(path, {key: matrix}) if ending == "mat" else np.savez(path, **{key: matrix})
    settings = {"rt_params": {"raytracer_name": tracer, "frequency": 28e9}}
    (folder / "params.json").write_text(json.dumps(settings))
    return folder


@pytest.mark.parametrize("made_by", [("Sionna Ray Tracing", "npz"), ("Remcom Insite", "mat")])
def test_deepmimo_gives_the_same_table(tmp_path, made_by):
    found = netsim.read_paths(write_deepmimo(tmp_path, *made_by))
    assert len(found) == 35 * 6
    found, true = found.filter(b="rx0-3"), pl.DataFrame(street_paths(MAST_M, (4, 0, 2)))
    assert found.row(0, named=True).items() >= {"a": "tx1-0", "b_x_m": 4, "a_z_m": 10}.items()
    assert found["kind"].to_list() == ["", "ground", "wall", "wall", "wall-wall", "wall-wall"]
    assert_frame_equal(found[true.columns[:-1]], true[:, :-1], abs_tol=0.003)


def test_a_vehicle_drives_between_the_points_of_a_grid(tmp_path):
    run = asker(write_deepmimo(tmp_path))
    worst = np.max([run.errors(-1, 0, chunk) for chunk in range(10)], axis=0)
    assert np.less(worst, (0.001, 0.001, 0.1)).all()


def test_a_point_that_nothing_reaches_has_no_paths(tmp_path):
    run = asker(write_deepmimo(tmp_path), {"car": driving(32, 2)})
    assert run.ask([(-1, 0)]).offsets.tolist() == [0, 0]


def test_places_off_the_grid_are_refused_by_name(tmp_path):
    write_deepmimo(tmp_path)
    with pytest.raises(netsim.InputError, match=r"vehicle 'car' is at \(34.2, .*grid, which spans"):
        asker(tmp_path, duration_s=2).ask([(-1, 0)], chunk=11)
    with pytest.raises(netsim.InputError, match=r"site 'site0'.* transmitter is at \(40.0, 8.0"):
        asker(tmp_path, site_m=(0, 8, 10)).ask([(-1, 0)])


def test_the_scenes_of_a_dynamic_scenario_follow_each_other(tmp_path):
    for scene in range(2):
        write_deepmimo(tmp_path / f"scene_{scene}", gain_db=-10 * scene)
    assert netsim.read_paths(tmp_path, step_s=0.4)["time_s"].unique().to_list() == [0, 0.4]
    run = asker(tmp_path, **{"channel.paths_step_s": 0.4})
    assert [run.errors(-1, 0, it)[0] for it in (0, 7)] == approx([0, 10], abs=0.01)
    with pytest.raises(netsim.InputError, match=r"its 2 scenes end after 0.8 s"):
        run.ask([(-1, 0)], chunk=8)


def test_a_broken_deepmimo_folder_is_refused(tmp_path):
    with pytest.raises(netsim.InputError, match="none of DeepMIMO 4's files"):
        netsim.read_paths(tmp_path)
    path = write_deepmimo(tmp_path) / "delay_t001_tx000_r000.npz"
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(netsim.InputError, match=f"{path.name}: cannot be read"):
        netsim.read_paths(tmp_path)


def shared(name):
    if not (SHARED / "data" / name).exists():
        pytest.skip("the real files are absent")
    return SHARED / "data" / name


@pytest.mark.parametrize(("name", "count"), [("qd-parking-lot", 122), ("deepmimo-canyon", 40)])
def test_real_direct_paths_match_their_geometry(name, count):
    direct = netsim.read_paths(shared(f"paths-{name}")).filter(kind="")
    assert len(direct) == count
    for row in direct.rows(named=True):
        true = street_paths(*([row[f"{end}_{it}_m"] for it in "xyz"] for end in "ab"))[0]
        assert row["gain_db"] == approx(true["gain_db"], abs=0.01)
        assert row["delay_s"] == approx(true["delay_s"], rel=1e-3)  # Q-D's light is a little fast
        assert [math.remainder(row[it] - true[it], math.tau) for it in ANGLES] == approx(
            [0] * 4, abs=1e-5
        )


def test_a_drive_through_a_real_grid_has_a_smooth_direct_path():
    run = asker(shared("paths-deepmimo-canyon"), {"car": driving(-19, 0.5, 35)}, (-30, 8, 10))
    for chunk in range(10):
        paths = run.ask([(-1, 0)], chunk)
        (direct,) = paths.samples[paths.kinds == DIRECT]
        length_m = np.hypot(11 + 3.5 * chunk + 0.35 * np.arange(11), math.hypot(7.5, 8.4))
        assert np.diff(direct["turns"]) == approx(-np.diff(length_m) * 28e9 / LIGHT_MPS, abs=0.01)
