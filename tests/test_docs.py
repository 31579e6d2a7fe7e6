"""Every example in the manual runs."""

import re
from pathlib import Path

import pytest

import netsim

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    return [
        pytest.param(code, id=f"{page.name}-{index}")
        for page in PAGES
        for index, code in enumerate(
            re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
        )
    ]


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    exec(code, names)
    for value in names.values():
        if isinstance(value, netsim.Results):
            metrics = value.summary["controllers"].values()
            assert all(it["tracking_accuracy"]["mean"] > 0.8 for it in metrics)


@pytest.mark.parametrize("text", blocks("toml"))
@pytest.mark.parametrize("trace", blocks("csv"))
def test_scenario_and_trace_examples(text, trace, tmp_path):
    (tmp_path / "my.toml").write_text(text)
    (tmp_path / "my.csv").write_text(trace)
    overrides = {"mobility.trace": tmp_path / "my.csv"}
    results = netsim.compare(tmp_path / "my.toml", overrides=overrides, seeds=1)
    assert all(runs[0].metrics["tracking_accuracy"] > 0.8 for runs in results.runs.values())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
