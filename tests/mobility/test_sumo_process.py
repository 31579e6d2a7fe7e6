"""Starting SUMO on a user's configuration, following its vehicles, and caching them."""

import gzip
import math
import os
import shutil
import subprocess
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import netsim
from netsim.core.folders import bundled_folder
from netsim.mobility import cache, sources, sumo
from netsim.mobility.trajectories import locate

ROUTES = """<routes>
  <vType id="bus" length="12" width="2.5" height="3.4" sigma="0"/>
  <vehicle id="b" type="bus" depart="0" departPos="100" departSpeed="20">
    <route edges="approach exit"/></vehicle>
  <vehicle id="c" depart="1" departLane="2"><route edges="approach onward"/></vehicle>
</routes>"""


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.setenv("NETSIM_CACHE_DIR", str(tmp_path / "cache"))
    folder = tmp_path / "my roads"
    folder.mkdir()
    net = (bundled_folder("sumo") / "highway.net.xml").read_bytes()
    (folder / "a.net.xml.gz").write_bytes(gzip.compress(net))
    (folder / "cars.xml").write_text(ROUTES)
    (folder / "a.rou.xml").write_text('<routes><include href="cars.xml"/></routes>')
    (folder / "a.add.xml").write_text(
        '<additional><inductionLoop id="d" lane="approach_0" pos="9" file="loop.xml"/></additional>'
    )
    (folder / "a.sumocfg").write_text(
        """<configuration><input><net-file value="a.net.xml.gz"/><route-files value="a.rou.xml"/>
        <additional-files value="a.add.xml"/></input><fcd-output value="fcd.xml"/>
        <log value="log.txt"/></configuration>"""
    )
    return folder / "a.sumocfg"


@pytest.fixture
def started(monkeypatch):
    """Every SUMO process that is started."""
    processes, popen = [], subprocess.Popen

    def spy(*arguments, **options):
        processes.append(popen(*arguments, **options))
        return processes[-1]

    monkeypatch.setattr(subprocess, "Popen", spy)
    return processes


def load(config, seed=1, **overrides):
    scenario = netsim.load_scenario("highway", {"mobility.sumocfg": config, "duration_s": 5})
    return netsim.load_trajectories(netsim.load_scenario(scenario, overrides), seed)


def test_traci_gives_what_sumo_itself_writes(config, tmp_path):
    motion = load(config, **{"mobility.warmup_s": 2})
    options = {"configuration-file": config}
    with sumo._process(options | {"seed": 1, "end": 8, "precision": 5}, tmp_path) as process:
        process.wait()
    steps = {step.get("time"): step for step in ET.parse(config.parent / "fcd.xml").getroot()}
    assert motion.names.tolist() == ["b", "c"]
    assert motion.size_m[0].tolist() == [12, 2.5, 3.4]
    for track, length_m in enumerate((12, 5)):
        written = steps["5.000"][track].attrib
        x_m, y_m, heading_rad, _ = locate(motion.offsets, motion.samples, track, 3.0)
        assert heading_rad == approx(math.radians(90 - float(written["angle"])), abs=1e-5)
        bumper = complex(x_m, y_m) + length_m / 2 * np.exp(1j * heading_rad)
        assert bumper == approx(complex(float(written["x"]), float(written["y"])), abs=1e-4)


def test_nothing_is_written_beside_the_users_files(config, monkeypatch, started):
    monkeypatch.delenv("SUMO_HOME", raising=False)
    (config.parent / "fcd.xml").write_text("precious")
    before = {path: path.read_bytes() for path in config.parent.iterdir()}
    load(config)
    assert {path: path.read_bytes() for path in config.parent.iterdir()} == before
    assert started and all(process.poll() is not None for process in started)


def test_a_folder_may_have_a_comma_in_its_name(config, tmp_path, monkeypatch):
    plain = load(config)
    copy = shutil.copytree(config.parent, tmp_path / "Roads, old" / "first")
    monkeypatch.setenv("NETSIM_CACHE_DIR", str(tmp_path / "another cache"))
    assert np.array_equal(load(copy / config.name).samples, plain.samples)
    assert {it.name for it in copy.iterdir()} == {it.name for it in config.parent.iterdir()}


def test_the_cache_goes_by_content(config, started, tmp_path):
    def runs_sumo(*arguments, **overrides):
        started.clear()
        load(*arguments, **overrides)
        return bool(started)

    first = load(config)
    assert not runs_sumo(config, **{"radio.carrier_ghz": 60})
    assert not runs_sumo(shutil.copytree(config.parent, tmp_path / "copy") / config.name)
    assert np.array_equal(load(config).samples, first.samples)
    assert runs_sumo(config, seed=2)
    assert runs_sumo(config, duration_s=4)
    (config.parent / "cars.xml").write_text(ROUTES.replace('length="12"', 'length="11"'))
    assert load(config).size_m[0, 0] == 11

    for entry in (tmp_path / "cache" / "trajectories").iterdir():
        entry.write_bytes(entry.read_bytes()[:200])
    assert runs_sumo(config)
    assert not runs_sumo(config)
    samples = load(config).samples
    for entry in (tmp_path / "cache" / "trajectories").iterdir():
        entry.write_bytes(entry.read_bytes().replace(samples[-1].tobytes(), bytes(32)))
    assert runs_sumo(config)


def test_the_cache_drops_what_was_used_longest_ago(config, tmp_path, monkeypatch):
    folder = tmp_path / "cache" / "trajectories"
    load(config)
    (oldest,) = folder.iterdir()
    os.utime(oldest, (0, 0))
    monkeypatch.setattr(cache, "MAX_BYTES", 2.5 * oldest.stat().st_size)
    load(config, seed=2), load(config, seed=3)
    assert len(list(folder.iterdir())) == 2
    assert not oldest.exists()


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("cars.xml", ROUTES.replace("approach exit", "nowhere"), "nowhere"),
        ("a.add.xml", None, "a.add.xml"),
        ("a.sumocfg", "<configuration><no-such-option value='1'/></configuration>", "no-such"),
        ("a.sumocfg", "<configuration>", "line 1"),
        ("a.sumocfg", "<net/>", "name the .sumocfg"),
    ],
)
def test_sumos_own_error_is_shown(config, started, file, text, message):
    path = config.parent / file
    path.unlink() if text is None else path.write_text(text)
    with pytest.raises(netsim.InputError, match=rf"(?s)a\.sumocfg.*{message}"):
        load(config)
    assert all(process.poll() is not None for process in started)


def test_sumo_is_shut_down_on_an_interrupt(config, started, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(sumo, "follow", interrupted)
    with pytest.raises(KeyboardInterrupt):
        load(config)
    assert len(started) == 2 and all(process.poll() is not None for process in started)


def test_a_teleport_starts_a_new_track(config):
    (config.parent / "cars.xml").write_text(
        """<routes><vehicle id="stopped" depart="0" departPos="1490"><route edges="approach"/>
        <stop lane="approach_0" endPos="1490" duration="100"/></vehicle>
        <vType id="stubborn" lcStrategic="-1" lcSpeedGain="0" lcCooperative="-1"/>
        <vehicle id="stuck" type="stubborn" depart="0" departPos="1480">
        <route edges="approach onward"/></vehicle></routes>"""
    )
    config.write_text(config.read_text().replace("<log", '<time-to-teleport value="1"/><log'))
    motion = load(config, duration_s=10)
    assert motion.names.tolist().count("stuck") == 2


def test_a_name_may_be_used_again(config):
    (config.parent / "a.rou.xml").write_text(
        """<routes><vType id="bus" length="12"/><route id="r" edges="approach"/>
        <vehicle id="a" depart="0" departPos="1450" departSpeed="20" route="r"/>
        <vehicle id="b" depart="10" route="r"/><vehicle id="c" depart="20" route="r"/>
        <vehicle id="a" depart="30" type="bus" route="r"/></routes>"""
    )
    config.write_text(config.read_text().replace("<log", '<route-steps value="1"/><log'))
    motion = load(config, duration_s=32)
    assert motion.size_m[motion.names == "a", 0].tolist() == [5, 12]


@pytest.mark.parametrize("key", ["trace", "sumocfg"])
def test_a_missing_file(key):
    scenario = netsim.load_scenario("highway", {f"mobility.{key}": "gone.file"})
    with pytest.raises(netsim.InputError, match=rf"{Path('gone.file').resolve()}.*mobility\.{key}"):
        sources.load_trajectories(scenario)
