"""Whole trainings: their settings, their repeatability, and resuming them."""

import json
import shutil
import subprocess
import sys
import time

import polars as pl
import pytest
from safetensors.numpy import load_file

import netsim
from netsim.core.folders import SHIPPED_MODELS
from netsim.learning.policies.models import StoredModel

SMALL = {"duration_s": 1, "links.max_pairs": 6}
ITD3 = SHIPPED_MODELS / "itd3" / "highway"


@pytest.mark.parametrize("agent", ["ippo", "itd3"])
def test_the_papers_settings_train(agent, tmp_path):
    options = {"buffer": 5} if agent == "ippo" else {}
    netsim.train(
        "paper-v2v",
        agent,
        out=tmp_path,
        steps=12,
        preset="paper",
        options=options,
        overrides={"duration_s": 0.2},
        seeds=1,
    )
    settings = StoredModel.read(tmp_path).card.settings
    assert (settings.widths, settings.learning_rate, settings.batch) == ((300,) * 3, 1e-4, 256)
    weights = load_file(tmp_path / "model.safetensors")
    assert weights["lead.head.6.weight"].shape == (120 if agent == "ippo" else 2, 300)
    assert (weights["lead.head.0.weight"] != weights["follower.head.0.weight"]).any()


def test_training_repeats_for_a_seed_and_is_evaluated_on_unseen_ones(tmp_path, blank_figures):
    def weights(name, seed):
        overrides = SMALL | {"seed": seed}
        results = netsim.train(
            "highway", "itd3", out=tmp_path / name, steps=900, overrides=overrides
        )
        assert results.seeds == [2_000_001, 2_000_002, 2_000_003]
        return (tmp_path / name / "model.safetensors").read_bytes()

    assert weights("a", 1) == weights("b", 1) != weights("c", 2)
    assert len(pl.read_csv(tmp_path / "a" / "curve.csv")) == 20
    assert (tmp_path / "a" / "curve.png").read_bytes()[1:4] == b"PNG"
    with pytest.raises(netsim.InputError, match=r"another agent.*--overwrite"):
        netsim.train("highway", "ippo", out=tmp_path / "a", overrides=SMALL)
    with pytest.raises(netsim.InputError, match=r"another links\.max_pairs"):
        netsim.train("highway", "itd3", out=tmp_path / "a", overrides={"duration_s": 1})


def test_training_resumes_after_a_kill(tmp_path):
    line = "-m netsim train highway --agent itd3 --out m --set duration_s=1 --set links.max_pairs=6"
    words = [sys.executable, *line.split(), "--seeds=1", "--json", "--steps=12000"]
    curve = tmp_path / "m" / "curve.csv"
    shutil.copytree(ITD3, tmp_path / "m")
    with subprocess.Popen(
        [*words, "--overwrite"], cwd=tmp_path, stderr=subprocess.DEVNULL
    ) as process:
        while not curve.exists() and process.poll() is None:
            time.sleep(0.02)
        process.kill()
    before = pl.read_csv(curve)
    assert not (tmp_path / "m" / "model.json").exists()

    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "Resuming from step" in done.stderr
    assert list(json.loads(done.stdout)["controllers"]) == ["ekf", "m"]
    after = pl.read_csv(curve)
    assert after.head(len(before)).equals(before) and len(after) == 20


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"agent": "td3"}, "Did you mean 'itd3'"),
        ({"preset": "papr"}, "Did you mean 'paper'"),
        ({"options": {"rewrd": "eq17"}}, "Did you mean 'reward'"),
        ({"options": {"reward": "eq18"}}, "reward.*eq17"),
        ({"options": {"action": "codeword"}}, "offset or absolute"),
        ({"preset": "paper"}, r"needs sensing\.source = sensors"),
        ({"options": {"clip": 0.1}}, "itd3 has no option 'clip'"),
        ({"agent": "ippo", "steps": 8000}, "updates every 10,000"),
        ({"overrides": {"controllers.ekff.margin": 1}}, "Did you mean 'ekf'"),
        ({"steps": 0}, "steps is a count"),
        ({"device": "gpu"}, "cpu, cuda"),
        ({"device": "cuda:99"}, "no device"),
    ],
)
def test_bad_training_is_refused_before_it_starts(options, message, tmp_path):
    with pytest.raises(netsim.InputError, match=message):
        netsim.train("highway", **{"agent": "itd3", "out": tmp_path / "m"} | options)
    assert not (tmp_path / "m").exists()
