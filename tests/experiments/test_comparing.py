"""`run` and `compare`, from Python."""

import json

import polars as pl
import pytest
from pytest import approx

import netsim

SHORT = {"duration_s": 2}
BRIEF = {"duration_s": 0.3, "links.max_pairs": 3}
TRACE = "time_s,id,x_m,y_m\n0,a,0,0\n0,b,60,4\n1.5,a,30,0\n1.5,b,90,4\n"


def per_seed(results, name):
    return {key: it["per_seed"] for key, it in results.summary["controllers"][name].items()}


def test_results_do_not_depend_on_jobs_or_company():
    keys = SHORT | {"links.max_pairs": 20}
    together = netsim.compare("highway", overrides=keys, seeds=3)
    parallel = netsim.compare("highway", list(together.runs)[::-1], overrides=keys, seeds=3, jobs=2)
    for name in together.runs:
        alone = netsim.run("highway", name, overrides=keys | {"seed": 2})
        assert per_seed(parallel, name) == per_seed(together, name)
        assert per_seed(alone, name) == {k: v[1:2] for k, v in per_seed(together, name).items()}
    assert len(set(per_seed(together, "ekf")["spectral_efficiency_bps_hz"])) == 3


def test_every_controller_meets_the_same_pairs_and_the_sweep_is_slowest():
    results = netsim.compare("highway", overrides=SHORT, seeds=1)
    formed = results.alignments.filter(cause="new").partition_by("controller")
    assert all(it["lead", "start_ms"].equals(formed[0]["lead", "start_ms"]) for it in formed)
    median_ms = {
        name: per_seed(results, name)["alignment_latency_p50_ms"][0] for name in results.runs
    }
    assert median_ms["oracle"] <= median_ms["ekf"] < 16 <= median_ms["hierarchical"] <= 35
    assert 25 <= median_ms["exhaustive-5ms"] <= 29 and 70 <= median_ms["exhaustive"] <= 89


@pytest.mark.parametrize("case", ["no traffic", "one vehicle", "no pairs allowed", "too far"])
def test_without_pairs_metrics_are_null_and_counts_zero(case, tmp_path, caplog):
    (tmp_path / "one.csv").write_text("time_s,id,x_m,y_m\n0,a,0,0\n9,a,90,0\n")
    (tmp_path / "far.csv").write_text(TRACE.replace(",4\n", ",400\n"))
    overrides = {
        "no traffic": {"mobility.vehicles_per_hour": 0},
        "one vehicle": {"mobility.trace": tmp_path / "one.csv"},
        "no pairs allowed": {"links.max_pairs": 0},
        "too far": {"mobility.trace": tmp_path / "far.csv"},
    }[case]
    results = netsim.compare("highway", overrides=SHORT | overrides, seeds=2)
    summary = results.summary
    if case == "no traffic":
        netsim.save(results, tmp_path / "out")
        assert summary == json.loads((tmp_path / "out" / "summary.json").read_text())
    for name, metrics in summary["controllers"].items():
        counts = {key for key, value in metrics.items() if value["mean"] is not None}
        assert all(
            key.endswith(("alignments", "acquisitions", "failures", "handovers"))
            or key.startswith(("packets_", "outages", "ping_pongs"))
            for key in counts
        )
        assert all(metrics[key]["mean"] == 0 for key in counts)
        assert metrics["alignments"]["mean"] == summary["timing"][name]["pair_slots"] == 0
    assert "No pair formed" in caplog.text


def test_users_processes_run_beside_each_controller(tmp_path):
    (tmp_path / "t.csv").write_text(TRACE)

    def wall(simulator):
        yield simulator.env.timeout(500_000_000)
        simulator.block(0)

    overrides = {"mobility.trace": tmp_path / "t.csv", "channel.nlos_paths": [0, 0]}
    overrides["links.mean_life_s"] = float("inf")
    results = netsim.compare("highway", overrides=overrides, seeds=1, processes=[wall])
    assert results.alignments.filter(cause="failure")["start_ms"].to_list() == [506] * 9


def test_the_baseline_is_added_if_named_and_absent_if_not(tmp_path):
    (tmp_path / "t.csv").write_text(TRACE)
    options = {"overrides": {"mobility.trace": tmp_path / "t.csv"}, "seeds": 1}
    summary = netsim.compare("highway", ["ekf"], **options).summary
    assert summary["baseline"] is summary["controllers"]["ekf"]["alignments"]["diff"] is None
    summary = netsim.compare("highway", ["ekf"], baseline="hierarchical", **options).summary
    ekf, base = (summary["controllers"][it]["tracking_accuracy"] for it in ("ekf", "hierarchical"))
    assert ekf["diff"] == {"mean": approx(ekf["mean"] - base["mean"]), "ci95": None}


def test_overwriting_spares_a_users_file_with_a_recordings_name(tmp_path):
    pl.DataFrame({"time_s": [0]}).write_parquet(tmp_path / "log.parquet")
    with pytest.raises(netsim.InputError, match="netsim did not write"):
        netsim.run("highway", "ekf", overrides=BRIEF, out=tmp_path, overwrite=True)
    assert [it.name for it in tmp_path.iterdir()] == ["log.parquet"]


def test_loaded_results_keep_their_recordings(tmp_path, blank_figures):
    first = netsim.run("highway", "ekf", overrides=BRIEF, record=["slots"], out=tmp_path)
    netsim.save(netsim.load_results(tmp_path).at(), tmp_path, overwrite=True)
    again = netsim.load_results(tmp_path).at().scan("slots").collect()
    assert len(again) and again.equals(first.scan("slots").collect())


@pytest.mark.parametrize("file", ["my.py", "./my.py", "sub/../my.py", "sub/my.py"])
def test_a_compared_file_keeps_its_name_and_its_table(tmp_path, file):
    (tmp_path / "sub").mkdir()
    netsim.new_controller(tmp_path / file)
    name, scenario = f"{file}:MyController", tmp_path / "s.toml"
    text = f'compare = ["{name}"]\n[controllers."{name}"]\n'
    scenario.write_text(text + "level = 3")
    assert list(netsim.compare(scenario, overrides=BRIEF, seeds=1).runs) == [name]
    scenario.write_text(text + "nonsense = 3")
    with pytest.raises(netsim.InputError, match="no parameter 'nonsense'"):
        netsim.compare(scenario, overrides=BRIEF, seeds=1)


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("EKF.margin", 1, "Did you mean 'ekf'"),
        ("ekf.uplink", "False", "must be true or false"),
        ("ekf.ssb_period_ms", 0, "must be one of"),
        ("ekf.margin", -1, "margin"),
    ],
)
def test_a_built_ins_bad_parameters_are_refused_plainly(key, value, message):
    with pytest.raises(netsim.InputError, match=message) as refusal:
        netsim.run("highway", "ekf", overrides={f"controllers.{key}": value})
    assert "Traceback" not in str(refusal.value)


def test_a_label_may_have_a_slash(road_folder, blank_figures):
    keys = {"compare": ["ekf/patient", "a/patient"]}
    keys["controllers"] = {name: {"use": "ekf"} for name in keys["compare"]}
    assert list(netsim.compare("road.toml", overrides=keys, seeds=1).runs) == keys["compare"]
    study = {
        "scenario": "road.toml",
        "controllers": ["a/b"],
        "grid": {"controllers.a/b.use": "ekf"},
    }
    assert netsim.sweep(study, "out").table["controller"].to_list() == ["a/b"] * 3
