"""Whole runs: recording their paths, and running on files and classes."""

import math

import numpy as np
import polars as pl
import pytest
from helpers import QUIET
from pytest import approx
from reference.literal_street import LIGHT_MPS, driving, street_table

import netsim
from benchmarks.models.path_files import RUNS, TOLERANCE, round_trip, worst_change

ROUTES = {"ann": driving(0, 0, 30), "bob": driving(60, 3, 10)}


@pytest.fixture
def keys(tmp_path):
    rows = [(t, name, *route(t)[:2]) for name, route in ROUTES.items() for t in (0, 1)]
    pl.DataFrame(rows, ["time_s", "id", "x_m", "y_m"], orient="row").write_csv(
        tmp_path / "cars.csv"
    )
    return QUIET | {"mobility.trace": tmp_path / "cars.csv", "channel.path_loss": "free-space"}


@pytest.mark.parametrize("label", RUNS)
def test_a_recorded_run_read_back_gives_the_same_metrics(label, tmp_path):
    scenario, keys = RUNS[label]
    keys = keys | {"duration_s": 0.45, "links.max_pairs": 8}
    (change, name), _ = round_trip(scenario, keys, tmp_path, ["exhaustive", "oracle"])
    assert change < TOLERANCE, name
    rows = pl.read_parquet(tmp_path / "paths.parquet")
    assert rows.n_unique(["a", "b"]) >= 8
    assert rows.filter(kind="").select("time_s", "a", "b", "^._antenna$").is_unique().all()


def test_it_keeps_the_two_state_blockage_of_interferers(tmp_path):
    keys = {"duration_s": 0.3, "links.max_pairs": 20, "radio.channels": 1, "packets.padding": True}
    keys |= {"channel.blockage": "two-state", "channel.blocked_fraction": 0.3}
    (change, name), _ = round_trip("highway", keys, tmp_path, ["oracle"])
    assert change < TOLERANCE, name


def test_a_recording_has_the_geometry_of_the_run(keys, tmp_path, blank_figures):
    netsim.compare("highway", "ekf,oracle", overrides=keys, seeds=1, record="paths", out=tmp_path)
    rows = netsim.read_paths(tmp_path / "paths.parquet")
    assert rows["a", "b", "kind", "seed"].unique().rows() == [("ann", "bob", "", 1)]
    assert len(rows) == 110  # once, though there are two controllers
    east_m = 60 - 20 * rows["time_s"].to_numpy()
    length_m = np.hypot(east_m, 3)
    turns = length_m * 28e9 / LIGHT_MPS
    assert rows["gain_db"].to_numpy() == approx(-20 * np.log10(4 * math.pi * turns), abs=0.01)
    assert rows["delay_s"].to_numpy() == approx(length_m / LIGHT_MPS, rel=1e-5)
    assert rows["departure_azimuth_rad"].to_numpy() == approx(np.arctan2(3, east_m), abs=1e-5)
    assert np.cos(rows["phase_rad"].to_numpy() + math.tau * turns) == approx(1, abs=1e-3)
    assert rows["doppler_hz"].to_numpy() == approx(20 * east_m * turns / length_m**2, abs=0.5)


def test_each_seed_is_recorded_once_whatever_the_jobs(keys):
    results = netsim.compare(
        "highway", "ekf,oracle", overrides=keys, seeds=3, jobs=2, record="paths"
    )
    counts = results.scan("paths").group_by("seed").len().collect()
    assert sorted(counts.rows()) == [(1, 110), (2, 110), (3, 110)]


def test_a_run_without_pairs_records_an_empty_table(keys):
    results = netsim.run("highway", "ekf", overrides=keys | {"links.max_pairs": 0}, record="paths")
    assert results.scan("paths").select("time_s", "a", "kind").collect().shape == (0, 3)


def test_a_run_follows_the_files_gains(keys, tmp_path):
    table = street_table(ROUTES, [("bob", "ann")], np.arange(11) / 10).filter(kind="")
    weaker = pl.when(pl.col("time_s") > 0.75).then(-math.inf).otherwise(pl.col("gain_db") - 12)
    table.with_columns(gain_db=weaker).write_csv(tmp_path / "paths.csv")
    own = {"channel.paths": "file", "channel.paths_file": tmp_path / "paths.csv"}
    free, filed = (
        netsim.run("highway", "oracle", overrides=keys | it, record="slots").scan("slots").collect()
        for it in ({}, own)
    )
    early = pl.col("time_ms").is_between(200, 699) & pl.col("tracking")
    loss_db = free.filter(early)["lead_sinr_db"] - filed.filter(early)["lead_sinr_db"]
    assert loss_db.to_numpy() == approx(np.full(500, 12), abs=0.02)
    assert not (filed.filter(pl.col("time_ms") > 800)["lead_sinr_db"] > -100).any()


def test_a_file_without_the_interferers_is_refused_until_they_are_turned_off(tmp_path):
    keys = {"duration_s": 0.3, "links.max_pairs": 8, "radio.channels": 1}
    alone = keys | {"radio.interference_range_m": 0}
    first = netsim.run("highway", "ekf", overrides=alone, record="paths")
    first.recordings.write(tmp_path)
    own = {"channel.paths": "file", "channel.paths_file": tmp_path / "paths.parquet"}
    with pytest.raises(netsim.InputError, match=r"paths.parquet.*radio.interference_range_m = 0"):
        netsim.run("highway", "ekf", overrides=keys | own)
    again = netsim.run("highway", "ekf", overrides=alone | own)
    assert worst_change(first, again)[0] < TOLERANCE


def test_a_recording_of_gnb_links_serves_other_controllers_and_handovers(tmp_path):
    scenario, keys = RUNS["gNBs among buildings"]
    keys = keys | {"duration_s": 0.45, "links.max_pairs": 8}
    netsim.run(scenario, "oracle", overrides=keys, record="paths").recordings.write(tmp_path)
    keys |= {"handover.hysteresis_db": 0, "handover.time_to_trigger_ms": 0}
    own = {"channel.paths": "file", "channel.paths_file": tmp_path / "paths.parquet"}
    runs = (netsim.run(scenario, "exhaustive", overrides=keys | it) for it in ({}, own))
    assert worst_change(*runs)[0] < TOLERANCE


def test_files_and_classes_are_found_from_the_scenarios_folder(keys, tmp_path):
    (tmp_path / "own.py").write_text(
        "import netsim\n"
        "class Free(netsim.PathModel):\n"
        "    def paths(self, query):\n"
        "        return [query.path()]\n"
    )
    (tmp_path / "my.toml").write_text('[channel]\npaths = "own.py:Free"')
    own, free = (netsim.run(it, "ekf", overrides=keys) for it in (tmp_path / "my.toml", "highway"))
    assert worst_change(own, free)[0] < 1e-3
    (tmp_path / "my.toml").write_text('[channel]\npaths = "file"\npaths_file = "absent.csv"')
    with pytest.raises(netsim.InputError, match=str(tmp_path / "absent.csv")):
        netsim.run(tmp_path / "my.toml", "ekf", overrides=keys)
    other = netsim.load_scenario(tmp_path / "my.toml", {"channel.paths": "random"})
    assert other.channel.paths_file is None


@pytest.mark.parametrize("keys", [{"channel.paths": "file"}, {"channel.paths_file": "my.csv"}])
def test_a_file_is_never_named_and_left_unused(keys):
    with pytest.raises(netsim.InputError, match="need each other"):
        netsim.load_scenario("highway", keys)


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ({"radio.carrier_ghz": 60}, "paths are for 28 GHz"),
        ({"radio.panels": "37.885", "radio.bumper_share": 1.0}, "radio.panels"),
    ],
)
def test_a_recording_is_refused_for_other_equipment(other, message, tmp_path):
    keys = {"duration_s": 0.3, "links.max_pairs": 2}
    recorded = netsim.run("highway", "oracle", overrides=keys, seeds=1, record=["paths"])
    recorded.scan("paths").sink_parquet(tmp_path / "p.parquet")
    keys |= {"channel.paths": "file", "channel.paths_file": tmp_path / "p.parquet"}
    with pytest.raises(netsim.InputError, match=message):
        netsim.run("highway", "oracle", overrides=keys | other, seeds=1)
