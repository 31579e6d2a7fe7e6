"""What the commands print, write and exit with."""

import csv
import json
import os
import signal
import subprocess
import sys
import time
from importlib.metadata import version

import pytest

from netsim.controllers.registry import DEFAULT_COMPARISON

TRACE = "time_s,id,x_m,y_m\n0,=1+1,0,0\n0,b,60,4\n1.5,=1+1,30,0\n1.5,b,90,4\n"
PLUGIN = """
import netsim

class Fixed(netsim.Controller):
    def __init__(self, ahead=3):
        self.ahead = ahead

    def decide(self, seen):
        print("thinking")
        return netsim.Decision(beam=[self.ahead + 120 * node for node in seen.node])
"""


@pytest.fixture
def my_files(tmp_path):
    (tmp_path / "t.csv").write_text(TRACE)
    (tmp_path / "my.py").write_text(PLUGIN)
    (tmp_path / "my.toml").write_text(
        'mobility.trace = "t.csv"\n[controllers."[b]$a_$"]\nuse = "my.py:Fixed"\nahead = 0\n'
    )


def test_compare_prints_a_table_and_writes_its_files(my_files, netsim_here, tmp_path, caplog):
    done = netsim_here("compare my.toml --jobs 1")
    assert done.returncode == 0, done.stderr
    assert "paired difference from exhaustive" in done.stdout
    assert "[b]$a_$" in done.stdout
    assert "The trace ends after 1.5 s" in caplog.text
    (folder,) = (tmp_path / "runs").iterdir()
    summary = json.loads((folder / "summary.json").read_text())
    assert (summary["format"], summary["seeds"], summary["simulated_s"]) == (1, [1, 2, 3], 1.5)
    assert list(summary["controllers"]) == [*DEFAULT_COMPARISON, "[b]$a_$"]
    assert set(summary["timing"]["ekf"]) == {"pair_slots", "simulate_s", "decide_s", "decisions"}
    rows = list(csv.DictReader((folder / "alignments.csv").read_text().splitlines()))
    assert {row["lead"] for row in rows} | {row["follower"] for row in rows} == {"'=1+1", "b"}
    assert all(
        (folder / "figures" / it).read_bytes()[1:4] == b"PNG" for it in ("latency.png", "link.png")
    )


@pytest.mark.parametrize("jobs", [1, 2])
def test_json_is_all_that_is_printed_and_results_are_not_overwritten(
    my_files, netsim_here, tmp_path, jobs, blank_figures
):
    line = f"run my.toml --controller my.py:Fixed --json --out out --seeds 2 --jobs {jobs}"
    done = subprocess.run(
        [sys.executable, "-m", "netsim", *line.split()], capture_output=True, text=True, check=True
    )
    summary = json.loads(done.stdout)
    assert summary == json.loads((tmp_path / "out" / "summary.json").read_text())
    assert summary["controllers"]["my.py:Fixed"]["tracking_accuracy"]["mean"] > 0.9
    assert "thinking" in done.stderr and "The trace ends after 1.5 s" in done.stderr
    refused = netsim_here(line)
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "--overwrite" in refused.stderr
    assert jobs > 1 or netsim_here(line + " --overwrite").returncode == 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("compare gone.toml", "gone.toml: no such scenario file"),
        ("compare highway --set mobility.trace=gone.csv", "gone.csv: no such file"),
        ("compare highway --set radio.colums=3", "Did you mean 'columns'"),
        ("compare highway --controllers ekf,orcale", "Did you mean 'oracle'"),
        ("compare highway --seeds 0", "seeds is a count"),
        ("compare highway --out t.csv/results", "cannot write there"),
        ("compare highway --set controllers.ekf.patience=1", "Did you mean 'patience_frames'"),
        ("compare highway --set controllers.exhaustve.margin=1", "Did you mean 'exhaustive'"),
        ("run highway --controller my.py:Fixed --set controllers.Fixd.ahead=1", "mean 'Fixed'"),
        ("run highway --controller my.py:Fixed --set controllers.Fixed.x=1", "no parameter 'x'"),
        ("compare my.toml --set controllers.b.use=[b]$a_$", "names a label"),
        ("compare highway --set extends=paper-v2v", "only in a scenario file"),
        ("compare highway --set mobility.trace=~nobody-here/t.csv", "no such file"),
        ("run highway --controller my.py:Fixd", "Did you mean 'Fixed'"),
        ("run highway --controller gone.py:Fixed", "no such Python file"),
        ("compare my.toml --set controllers.[b]$a_$.ahead=999 --jobs 1", "no data codeword"),
    ],
)
def test_bad_input_exits_2_with_one_message(my_files, netsim_here, tmp_path, line, message):
    done = netsim_here(line)
    assert done.returncode == 2
    assert message in done.stderr
    assert "Traceback" not in done.stderr
    assert not (tmp_path / "runs").exists()


def test_list_and_help_stay_light(netsim_here):
    assert {"highway", "paper-v2v"} <= set(
        json.loads(netsim_here("list --json").stdout)["scenarios"]
    )
    assert "exhaustive-5ms" in netsim_here("list").stdout
    probe = "import sys, netsim.cli; print({'numpy', 'pydantic', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == "set()\n"


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_takes_sumo_and_its_workers_with_it(tmp_path, jobs, stop):
    # A day's warm-up: the test ends only if that is cut short.
    line = f"-m netsim run highway --controller ekf --set mobility.warmup_s=86400 --jobs {jobs}"
    with subprocess.Popen(
        [sys.executable, *line.split(), "--seeds=3"],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        while len(list(tmp_path.glob("netsim-*/sumo.log"))) < jobs and process.poll() is None:
            time.sleep(0.1)
        time.sleep(0.5)
        process.send_signal(stop)
        errors = process.communicate()[1]  # which waits for every process that holds the pipe
    assert (process.returncode, "Traceback" in errors) == (128 + stop, False)
    assert list(tmp_path.iterdir()) == []


def test_the_version(netsim_here):
    done = netsim_here("--version")
    assert (done.returncode, done.stdout) == (0, f"netsim {version('netsim-beam')}\n")
