"""One command writes to a folder at a time, and none destroys what netsim did not write."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

import polars as pl
import pytest
from helpers import Scripted

import netsim
from netsim.experiments.saving import output_folder
from netsim.reports.writing import write_report

pytestmark = pytest.mark.usefixtures("road_folder", "blank_figures")

WAITS = """
import pathlib, time, netsim

class Waits(netsim.Controller):
    def decide(self, seen):
        pathlib.Path("started").touch()
        while not pathlib.Path("go").exists():
            time.sleep(0.02)
        return netsim.Decision()
"""
STUDY = 'scenario = "road.toml"\ncontrollers = ["ekf"]\nseeds = 1\n'
WRITERS = {
    "run": "run road.toml --controller ekf",
    "compare": "compare road.toml --controllers ekf --seeds 1",
    "sweep": "sweep study.toml --jobs 1",
    "train": "train road.toml --agent itd3 --steps 40 --seeds 1",
    "dqn": "train paper-transfer --agent dqn --steps 40 --seeds 1",
    "replay": "replay beams.csv",
    "v2v": "reproduce v2v --quick",
    "transfer": "reproduce transfer --quick",
}


@pytest.fixture(autouse=True)
def study(road_folder):
    Path("study.toml").write_text(STUDY)


def contents(folder="out"):
    return {it: it.read_bytes() for it in Path(folder).rglob("*") if it.is_file()}


def run(**options):
    return netsim.run("road.toml", "ekf", out="out", **options)


@pytest.mark.parametrize("end", ["finishes", "is killed"])
def test_a_folder_is_held_until_its_command_ends(netsim_here, end):
    Path("waits.py").write_text(WAITS)
    line = "-m netsim run road.toml --controller waits.py:Waits --out out --overwrite"
    with subprocess.Popen([sys.executable, *line.split()], stdout=subprocess.DEVNULL) as first:
        try:
            while not Path("started").exists():
                assert first.poll() is None
                time.sleep(0.02)
            for line in [*(f"{it} --out out --overwrite" for it in WRITERS.values()), "report out"]:
                second = netsim_here(line)
                assert second.returncode == 2 and "another netsim command" in second.stderr, line
            if end == "is killed":
                first.kill()
        finally:
            Path("go").touch()
    if end == "finishes":
        assert list(netsim.load_results("out").at().runs) == ["waits.py:Waits"]
    run(overwrite=end == "finishes")
    assert list(netsim.load_results("out").at().runs) == ["ekf"]


def test_commands_that_start_together_each_get_a_new_folder():
    with (
        output_folder(None, True, Path("runs"), "a") as one,
        output_folder(None, True, Path("runs"), "a") as other,
    ):
        assert one.folder != other.folder


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("run", "results.csv"),
        ("run", "figures/latency.png"),
        ("compare", "summary.json"),
        ("sweep", "tables/results.tex"),
        ("train", "model.json"),
        ("train", "evaluation/results.csv"),
        ("dqn", "curve.csv"),
        ("replay", "alignments.csv"),
        ("v2v", "curves.csv"),
        ("transfer", "map.png"),
    ],
)
def test_overwriting_spares_a_users_file(netsim_here, command, name):
    Path("out", name).parent.mkdir(parents=True)
    Path("out", name).write_text("{}")
    done = netsim_here(f"{WRITERS[command]} --out out --overwrite")
    assert done.returncode == 2 and "that netsim did not write" in done.stderr
    assert contents() == {Path("out", name): b"{}"}


def test_overwriting_spares_a_trace_that_was_put_among_earlier_results():
    run()
    shutil.copy("road.csv", "out/reception.csv")
    before = contents()
    with pytest.raises(netsim.InputError, match=r"reception\.csv that has been changed"):
        run(overrides={"mobility.trace": "out/reception.csv"}, overwrite=True)
    assert contents() == before


def test_overwriting_spares_a_recording_that_the_run_reads():
    class Imitates(Scripted):
        def __init__(self, labels):
            super().__init__()
            self.labels = pl.read_parquet(labels)

    run(record=["beams"])
    before, keys = contents(), {"controllers.Imitates.labels": "out/beams.parquet"}
    with pytest.raises(netsim.InputError, match=r"beams\.parquet is an input"):
        netsim.run("road.toml", Imitates, overrides=keys, out="out", overwrite=True)
    assert contents() == before


def test_overwriting_spares_the_paths_that_the_run_imports():
    run(record=["paths"])
    before, keys = contents(), {"channel.paths": "file", "channel.paths_file": "out/paths.parquet"}
    with pytest.raises(netsim.InputError, match=r"paths\.parquet is an input"):
        run(overrides=keys, overwrite=True)
    assert contents() == before


def test_a_file_that_appears_during_the_run_is_kept_and_so_are_the_results():
    def user(simulator):
        yield simulator.env.timeout(1)
        Path("out").mkdir(exist_ok=True)
        Path("out/results.csv").write_text("mine")

    run(processes=[user], overwrite=True)
    assert Path("out/kept-1-results.csv").read_text() == "mine"
    assert pl.read_csv("out/results.csv")["controller"].to_list() == ["ekf"]


def test_a_new_report_and_a_resumed_sweep_keep_an_edited_table():
    netsim.sweep("study.toml", "out")
    table = Path("out/tables/results.tex")
    plain = table.read_text()
    for count, remake in (
        (1, lambda: netsim.report("out")),
        (2, lambda: netsim.sweep("study.toml", "out")),
    ):
        table.write_text(f"edit {count}")
        remake()
        assert table.read_text() == plain
        assert Path(f"out/tables/kept-{count}-results.tex").read_text() == f"edit {count}"


def test_a_write_that_fails_leaves_the_earlier_results_whole(monkeypatch):
    def full(*_, **__):
        raise pl.exceptions.ComputeError("No space left on device (os error 28)")

    run()
    before = contents()
    monkeypatch.setattr("netsim.records.recordings.Recordings.write", full)
    with pytest.raises(netsim.InputError, match="No space left"):
        run(record=["slots"], overwrite=True)
    assert contents() == before


@pytest.mark.parametrize("cause", [OSError("No space left"), KeyboardInterrupt()])
def test_the_results_outlast_a_report_that_fails(monkeypatch, cause):
    def fail(*_, **__):
        raise cause

    monkeypatch.setattr("netsim.experiments.saving.write_report", fail)
    with pytest.raises((netsim.InputError, KeyboardInterrupt)):
        run()
    monkeypatch.setattr("netsim.experiments.saving.write_report", write_report)
    assert Path(netsim.report("out")).is_file()


def test_damaged_results_are_refused():
    run()
    details = Path("out/details.parquet")
    content = details.read_bytes()
    details.write_bytes(content.replace(b"exhaustive", b"\0" * 10).replace(b"ekf", b"\0\0\0", 1))
    with pytest.raises(netsim.InputError, match="damaged"):
        netsim.load_results("out")
