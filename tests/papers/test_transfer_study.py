"""The transfer paper's reproduction, at a tiny size."""

import json
from itertools import combinations

import pytest
from helpers import ROOT

import netsim
from netsim.papers.transfer import reproducing, room
from netsim.papers.transfer.sites import street_sites


def test_the_quick_reproduction(netsim_here, tmp_path, monkeypatch):
    monkeypatch.setattr(reproducing, "DQN_STEPS", 16_000)
    monkeypatch.setattr(room, "MOVED_COPIES", 15)
    done = netsim_here("reproduce transfer --quick --json --sites=3 --jobs 1 --out .")
    summary = json.loads(done.stdout)
    assert summary == json.loads((tmp_path / "summary.json").read_text())
    assert (
        summary["rsrp_ratio"]["A"] > 0.9 > summary["rsrp_ratio"]["C"] and summary["mac_saving"] > 1
    )
    assert summary["rank_correlation"] < -0.5
    assert list(summary["races"]["B"]) == ["scratch", "A", "random", "farthest"]
    assert len(list(tmp_path.glob("*.png"))) == 5


def test_the_study_of_a_city(tmp_path, monkeypatch):
    monkeypatch.setattr(reproducing, "DQN_STEPS", 16_000)
    (config := tmp_path / "c.sumocfg").write_text(
        f'<configuration><net-file value="{ROOT}/sumo/city.net.xml"/>'
        f'<additional-files value="{ROOT}/sumo/city.poly.xml"/></configuration>'
    )
    sites = street_sites(config, 30, 1, fewest=3)
    assert min(abs(a.gnb[0] - b.gnb[0]) for a, b in combinations(sites, 2)) >= 120
    assert [it.gnb for it in street_sites(config, 3, 1)] == [it.gnb for it in sites[:3]]
    assert sites[0].test.rsrp.shape == (100, 16) and abs(sites[0].test.places_m).max() <= 60
    with pytest.raises(netsim.InputError, match=f"room for only {len(sites)} sites"):
        street_sites(config, 30, 1)

    found = netsim.reproduce_transfer(city=config, sites=3, quick=True)
    scores, by_direction = found.summary["rsrp_ratio"], found.summary["rsrp_ratio_by_direction"]
    assert scores["own"] > found.summary["fixed_beam_ratio"]["own"] + 0.3
    assert scores["nearest"] > scores["plain_random"]
    assert by_direction["known"] > by_direction["unknown"] + 0.3
    found.save(tmp_path)
    assert (tmp_path / "map.png").exists() and (tmp_path / "figure5.png").exists()
