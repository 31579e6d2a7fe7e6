"""What netsim 0.1.0 stored opens whole. Expected values are read from those files directly."""

import json
import shutil
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from pytest import approx
from safetensors.numpy import load

import netsim
from netsim.learning.policies.models import StoredModel
from netsim.learning.policies.q_network import QNetwork
from netsim.records.files import run_of
from netsim.scenario.loading import stored_scenario
from netsim.scenario.section import dotted_keys
from netsim.transfer.adapting import score

STORED = Path(__file__).parent / "format-1"
TRAINING = {"options": {"widths": [16, 16], "memory": 8}, "out": "model", "seeds": 1}


@pytest.fixture(autouse=True)
def copy(tmp_path, monkeypatch):
    shutil.copytree(STORED, tmp_path / "copy")
    monkeypatch.chdir(tmp_path / "copy")


def stored_json(name):
    return json.loads((STORED / name).read_text())


def assert_holds(now, then):
    """Later releases may add keys."""
    now, then = dotted_keys(now), dotted_keys(then)
    for key, value in then.items():
        assert now[key] == (value if key == "sites" else approx(value)), key


def test_results_and_their_recordings(blank_figures):
    results, then = netsim.load_results("results").at(), stored_json("results/summary.json")
    for part in ("controllers", "timing", "versions", "scenario"):
        assert_holds(results.summary[part], then[part])
    assert len(results.alignments) == len(pl.read_csv("results/alignments.csv")) > 0
    assert results.scan("beams").collect().shape == (1056, 44)
    assert results.scan("slots").collect().shape == (5350, 12)

    netsim.save(results, "again")
    again = netsim.load_results("again").at()
    assert again.summary == results.summary
    assert again.scan("slots").collect().equals(pl.read_parquet("results/slots.parquet"))


@pytest.mark.parametrize(("folder", "controller"), [("results", "fusion"), ("study", "ekf")])
def test_a_report(folder, controller):
    assert controller in netsim.report(folder).read_text("utf-8")
    assert Path(folder, "figures/latency.png").read_bytes()[1:4] == b"PNG"


def test_a_study_is_read_and_taken_up(blank_figures):
    study, then = netsim.load_results("study"), stored_json("study/summary.json")
    for point, old in zip(study.summary["points"], then["points"], strict=True):
        assert point["keys"] == old["keys"]
        assert_holds(point["controllers"], old["controllers"])
    finished = list(Path("study/finished").glob("*.parquet"))
    runs = [run_of(pl.read_parquet(it).row(0, named=True)) for it in finished]
    assert sorted(it.metrics["spectral_efficiency_bps_hz"] for it in runs) == sorted(
        pl.read_parquet("study/results.parquet")["spectral_efficiency_bps_hz"]
    )

    again = netsim.sweep("study.toml", "study")  # whose runs are stale, since the code is new
    assert (len(again.table), again.failures) == (8, [])
    assert all(it.exists() for it in finished)


def test_a_model_runs_on_its_scenario_and_tells_of_its_older_protocol(caplog):
    (run,) = netsim.run("highway", "model", overrides={"duration_s": 2}).runs["model"]
    assert run.metrics["tracking_accuracy"] > 0.9  # its curve ends at 0.966
    assert (
        "trained with protocol.data_db = threshold (here lowest-mcs), "
        "protocol.failure_db = threshold (here -8.0)."
    ) in caplog.text


def test_a_training_resumes(caplog, blank_figures):
    with pytest.raises(netsim.InputError, match=r"another duration_s"):
        netsim.train("highway", "itd3", steps=20_500, overrides={"duration_s": 3}, **TRAINING)
    results = netsim.train("highway", "itd3", steps=20_500, overrides={"duration_s": 2}, **TRAINING)
    assert "Resuming from step 20,012" in caplog.text
    then, now = (pl.read_csv(it / "model/curve.csv") for it in (STORED, Path()))
    assert now.head(len(then)).equals(then) and now["steps"][-1] >= 20_500
    assert results.runs["model"][0].metrics["tracking_accuracy"] > 0.9


def test_a_library_is_listed_matched_and_drawn_on():
    for site in (sites := netsim.list_sites("library")):
        assert_holds(
            site, {"training": stored_json(f"library/{site['name']}/site.json")["training"]}
        )
    assert [it["name"] for it in sites] == ["annexe", "hall"]
    assert netsim.match_site("library", "annexe") == [
        {"name": "hall", "distance_m2": approx(sites[0]["training"]["donor_distance_m2"])}
    ]
    assert [it["donor"] for it in netsim.map_sites("library")] == ["hall", None]
    assert (
        StoredModel.read(Path("library/hall")).differences(netsim.load_scenario("paper-transfer"))
        == []
    )
    new = netsim.adapt_site("library", "new", netsim.SiteSource("paper-transfer"), steps=200)
    assert new["training"]["lineage"] == ["hall"] and new["training"]["rsrp_ratio"] > 0.9


def test_a_sites_model_chooses_the_beams_that_it_did():
    model, site = StoredModel.read(Path("library/hall")), netsim.SiteSource("paper-transfer").site
    network = model.load(partial(QNetwork.of, model.card.settings))
    stored = stored_json("library/hall/site.json")["training"]["rsrp_ratio"]
    assert score(network, site) == approx(stored, abs=1e-4)


def test_a_scenario_file():
    assert netsim.load_scenario("scenario.toml") == netsim.load_scenario(
        overrides={"name": "scenario"}
    )


def test_keys_that_a_stored_scenario_lacks_take_their_defaults():
    own = {"mobility.trace": "t.csv", "radio.carrier_ghz": 60, "controllers.a": {"b.c": 1}}
    scenario = netsim.load_scenario("highway", own)
    keys = scenario.resolved()
    del keys["handover"], keys["radio"]["columns"], keys["seed"]
    assert stored_scenario(keys, "results") == scenario


def test_a_model_and_a_checkpoint_that_lack_a_key_were_trained_with_its_default():
    card, checkpoint = Path("model/model.json"), Path("model/checkpoint.safetensors")
    card.write_text(card.read_text().replace('"tx_power_dbm": 14.0,', ""))
    key = b'\\"radio.tx_power_dbm\\": 14.0,'
    assert key in checkpoint.read_bytes()
    checkpoint.write_bytes(checkpoint.read_bytes().replace(key, b" " * len(key)))

    other = netsim.load_scenario("highway", {"duration_s": 2, "radio.tx_power_dbm": 3})
    assert StoredModel.read(card.parent).differences(other)[:-2] == [
        "radio.tx_power_dbm = 14.0 (here 3.0)"
    ]
    with pytest.raises(netsim.InputError, match=r"another radio\.tx_power_dbm"):
        netsim.train(other, "itd3", steps=20_500, **TRAINING)


@pytest.mark.parametrize("kind", ["weight", "exp_avg_sq"])
def test_a_checkpoint_without_a_checksum_is_still_refused_with_zeroed_bytes(kind):
    content = (file := Path("model/checkpoint.safetensors")).read_bytes()
    values = max((it for name, it in load(content).items() if name.endswith(kind)), key=np.size)
    start = content.index(values.tobytes())
    file.write_bytes(content[:start] + bytes(512) + content[start + 512 :])
    with pytest.raises(netsim.InputError, match="damaged"):
        netsim.train("highway", "itd3", steps=20_000, overrides={"duration_s": 2}, **TRAINING)


@pytest.mark.parametrize("folder", ["results", "study"])
def test_overwriting_replaces_them_and_nothing_else(folder, blank_figures):
    Path(folder, "notes.csv").write_text("mine")
    netsim.run("highway", "ekf", overrides={"duration_s": 0.1}, out=folder, overwrite=True)
    assert list(netsim.load_results(folder).at().runs) == ["ekf"]
    assert not Path(folder, "beams.parquet").exists() and not list(Path(folder).glob("kept*"))
    assert Path(folder, "notes.csv").read_text() == "mine"


def test_an_old_model_on_the_papers_scenario_gets_no_warning(caplog):
    netsim.run("paper-v2v", "itd3", overrides={"duration_s": 0.1}, seeds=1)
    assert "was trained with" not in caplog.text
