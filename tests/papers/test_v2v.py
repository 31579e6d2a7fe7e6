"""The V2V paper's reproduction, at a tiny size."""

import json

import polars as pl
from pytest import approx

from netsim.papers.v2v import reproducing, training, trials


def test_the_crossover_is_where_the_lead_turns_positive_to_stay():
    def rows(name, leads):
        return [
            {
                "controller": name,
                "error_m": error_m,
                reproducing.EFFICIENCY: {"diff": {"mean": lead}},
            }
            for error_m, lead in zip((0.1, 1, 4), leads, strict=True)
        ]

    found = reproducing._crossover_m(rows("itd3", [-1, 1, -1]) + rows("ours", [1, -2, 2]))
    assert found == {"itd3": None, "ours": approx(2)}


def test_agents_are_trained_once_and_tested_by_turns(tmp_path, monkeypatch):
    name = "itd3-24GHz"
    agent = training.AGENTS[name]._replace(overrides={"duration_s": 1})
    monkeypatch.setattr(training, "AGENTS", {name: agent})
    monkeypatch.setattr(training, "SEEDS", (1, 2))
    monkeypatch.setattr("netsim.experiments.training_run.CURVE_POINTS", 2)
    training.train_agents(tmp_path, 2000, 1, False, False)
    assert training.curves_of(tmp_path)["seed"].to_list() == [1, 1, 2, 2]

    monkeypatch.setattr(training, "run_training", None)
    training.train_agents(tmp_path, 2000, 1, False, False)
    (tmp_path / f"{name}-1" / "model.json").unlink()  # test seed 2 takes the second model
    trial = trials.Trial({}, {}, {"itd3": name})
    (run,) = trials.run_trial((trial, 2, 1.0, tmp_path), lambda _: None)
    assert run.metrics["alignments"] > 40


def test_the_quick_reproduction(netsim_here, tmp_path, monkeypatch):
    monkeypatch.setitem(reproducing._BUDGETS, True, (1, 0.4))
    summary = json.loads(netsim_here("reproduce v2v --quick --json --jobs 1 --out .").stdout)
    assert summary == json.loads((tmp_path / "summary.json").read_text())
    assert {it.name[6] for it in tmp_path.glob("figure*.pdf")} == set("456789")
    assert pl.read_csv(tmp_path / "curves.csv")["seed"].n_unique() == 3

    latency_ms = {
        (it["controller"], it["beams"]): it["alignment_latency_p50_ms"]["mean"]
        for it in summary["tests"]
        if it["part"] == "beams"
    }
    # 16 x 16 pairs take four bursts, 20 ms apart; the agent waits only for its frame.
    assert latency_ms["exhaustive", 16] > 60 and latency_ms["any-beams", 16] <= 10
    for row in summary["tests"]:
        if "level6" in row:
            assert sum(row[f"level{it}"]["mean"] for it in range(3, 7)) == approx(1)
