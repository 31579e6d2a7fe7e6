"""Stored and shipped models: where they fit, and what they have learnt."""

import shutil

import pytest

import netsim
from netsim.core.folders import SHIPPED_MODELS
from netsim.learning.policies.models import StoredModel

SMALL = {"duration_s": 1, "links.max_pairs": 6}
ITD3 = SHIPPED_MODELS / "itd3" / "highway"


@pytest.fixture
def model(tmp_path):
    return shutil.copytree(ITD3, tmp_path / "mine")


def edit_card(model, old, new):
    text = (model / "model.json").read_text()
    assert old in text
    (model / "model.json").write_text(text.replace(old, new, 1))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("multi-level, 32", "multi-level, 16", "codebook is 'multi-level, 16 columns'"),
        ('"link_kind": "v2v"', '"link_kind": "v2i"', "link kind is 'v2i'"),
        ("bearing, version 1", "bearing, version 0", "observation layout is 'bearing, version 0'"),
        ('"format": 1', '"format": 2', r"model\.json: format"),
        ('"memory": 32', '"memory": 31', "not the weights that its settings describe"),
        ("{", "", r"model\.json: Invalid JSON"),
    ],
)
def test_a_model_that_does_not_fit_is_refused_by_name(model, old, new, message):
    edit_card(model, old, new)
    with pytest.raises(netsim.InputError, match=message):
        netsim.run("highway", model, overrides=SMALL)


def test_damaged_weights_are_refused(model):
    (model / "model.safetensors").write_bytes(b"\x80\x04cos\nsystem\n.")
    with pytest.raises(netsim.InputError, match="damaged"):
        netsim.run("highway", model, overrides=SMALL)


def test_other_differences_run_with_a_note(model, caplog):
    results = netsim.run("highway", model, overrides={"duration_s": 1})
    assert caplog.text == ""
    shipped = netsim.run("highway", "itd3", overrides={"duration_s": 1})
    assert results.runs[str(model)][0].metrics == shipped.runs["itd3"][0].metrics
    netsim.run("highway", model, overrides={"duration_s": 1, "radio.carrier_ghz": 60})
    assert "trained with radio.carrier_ghz = 28.0 (here 60.0)" in caplog.text
    other = netsim.load_scenario("highway", {"protocol.failure_db": -5})
    assert StoredModel.read(model).differences(other) == ["protocol.failure_db = -8.0 (here -5.0)"]
    on_trucks = StoredModel.read(model).differences(netsim.load_scenario("platoon"))
    assert "another value of radio.panels" in on_trucks


def test_compare_leaves_out_itd3_where_it_does_not_fit(caplog):
    assert "itd3" not in netsim.compare("roadside", overrides=SMALL, seeds=1).runs
    assert "Left out: 'itd3' does not fit" in caplog.text


def test_the_shipped_models_have_learnt():
    names = ["ekf", "itd3", "itd3-absolute", "ippo"]
    results = netsim.compare("paper-v2v", names, overrides={"duration_s": 4}, seeds=1)
    ekf, *agents = (results.runs[name][0].metrics for name in names)
    for metrics, share in zip(agents, (0.95, 0.9, 0.8), strict=True):
        assert metrics["tracking_accuracy"] > 0.9
        assert metrics["spectral_efficiency_bps_hz"] > share * ekf["spectral_efficiency_bps_hz"]
