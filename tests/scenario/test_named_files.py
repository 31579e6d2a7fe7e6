"""Files and plug-ins are found by their form, under any key, and anchored where they were named."""

from pathlib import Path

import pytest
from pydantic import Field

import netsim
from netsim.experiments.inputs import Inputs, files_read
from netsim.scenario import loading
from netsim.scenario.files import named_files
from netsim.scenario.section import File, Section


class Mast(Section):
    pattern: int | File


class Later(netsim.Scenario):
    """With keys that no code knows."""

    rule: str = "plain"
    masts: list[Mast] = Field(default_factory=list)


@pytest.fixture
def later(tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "Scenario", Later)
    monkeypatch.chdir(tmp_path)
    Path("a/b").mkdir(parents=True)
    Path("a/base.toml").write_text('masts = [{ pattern = 3 }, { pattern = "mine.npz" }]')
    Path("a/b/s.toml").write_text('extends = "../base.toml"\nrule = "r.py:R"\nname = "n.py:N"')
    Path("a/mine.npz").write_text("weights")
    Path("a/b/r.py").write_text("import rule_helper\nclass R: ...")
    Path("a/b/rule_helper.py").touch()
    return netsim.load_scenario("a/b/s.toml")


def test_each_path_starts_from_the_file_that_gives_it(later, tmp_path):
    assert [(it.key, it.path, it.class_name) for it in named_files(later)] == [
        ("rule", tmp_path / "a/b/r.py", "R"),
        ("masts.1.pattern", tmp_path / "a/mine.npz", None),
    ]
    assert later.name == "n.py:N"
    assert netsim.load_scenario("a/b/s.toml", {"rule": "x.py:X"}).rule == f"{tmp_path}/x.py:X"


@pytest.mark.parametrize(
    ("file", "key"), [("a/mine.npz", "masts.1.pattern"), ("a/b/rule_helper.py", "rule")]
)
def test_they_count_among_a_runs_inputs(later, tmp_path, file, key):
    before = (inputs := Inputs()).of_scenario(later)
    assert tmp_path / file in {*inputs.data, *inputs.code}
    assert tmp_path / "a/mine.npz" in files_read(later)
    Path(file).write_text("EDITED = 1")
    assert [it for it, now in Inputs().of_scenario(later).items() if now != before[it]] == [key]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (".3", 0.3),
        ("-.5e1", -5),
        ("2.", 2),
        ("[.1, 2., 3.25]", [0.1, 2, 3.25]),
        ("'.3'", ".3"),
        ("run1.csv", "run1.csv"),
        ("../.3", "../.3"),
    ],
)
def test_numbers_as_people_type_them(text, value):
    assert loading.parse_overrides([f"key={text}"]) == {"key": value}
