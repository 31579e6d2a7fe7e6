"""`new scenario`, `check SCENARIO`, the schema, and any keys at all."""

import json
import tomllib

import jsonschema
import pytest
from helpers import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st

import netsim
from netsim.reports.terminal import scenario_description
from netsim.scenario.loading import bundled_scenarios
from netsim.scenario.reference import keys_page

TRACE = "timestamp_ms,track_id,x,y,length\n0,a,0,0,4\n0,b,60,4,12\n2000,a,40,0,4\n2000,b,100,4,12\n"


def test_from_a_trace_to_what_was_understood(tmp_path, netsim_here):
    def command(*words):
        done = netsim_here(*words)
        assert done.returncode == 0, done.stderr
        return done.stdout

    (tmp_path / 'my "drive".csv').write_text(TRACE)
    command("new scenario study/my.toml --from", 'my "drive".csv')
    assert 'time = "timestamp_ms"' in (tmp_path / "study" / "my.toml").read_text()
    found = json.loads(command("check study/my.toml --json --set=links.mean_life_s=inf"))
    assert (found["vehicles"], found["simulated_s"], found["extent_m"]) == (
        2,
        2,
        [[0, 0], [100, 4]],
    )
    assert [it["size_m"][0] for it in found["types"]] == [4, 12]
    assert found["pairs"]["formed"] == 1 and 0.95 <= found["pairs"]["at_once"] <= 1
    assert found["warnings"] == ["The trace ends after 2 s, so the run does too."]
    (picture,) = tmp_path.glob("runs/*/map.png")
    assert picture.read_bytes()[1:4] == b"PNG"
    assert "1 road, 12 x 2.5 x 3.4 m" in command("check", 'my "drive".csv')


def test_a_scenario_for_each_kind_of_source(tmp_path):
    sources = {
        "a.sumocfg": f'<configuration><net-file value="{ROOT}/sumo/city.net.xml"/></configuration>',
        "b.xml": "<fcd-export/>",
        "c.tcl": "$node_(0) set X_ 1",
        "d.csv": "Zeit;Wagen;Ost;Nord\n0;a;0;0\n",
    }
    for name, text in sources.items():
        (tmp_path / name).write_text(text)
        netsim.new_scenario(tmp_path / f"{name}.toml", tmp_path / name)
        mobility = netsim.load_scenario(tmp_path / f"{name}.toml").mobility
        assert (mobility.sumocfg if name == "a.sumocfg" else mobility.trace) == tmp_path / name
    assert "zeit, wagen, ost, nord" in (tmp_path / "d.csv.toml").read_text()
    netsim.new_scenario(tmp_path / "highway.toml")
    assert netsim.load_scenario(tmp_path / "highway.toml") == netsim.load_scenario("highway")
    with pytest.raises(netsim.InputError, match="exists"):
        netsim.new_scenario(tmp_path / "highway.toml")


@pytest.mark.parametrize(("name", "called"), [("roadside", "Users"), ("city", "Pairs")])
def test_the_expected_pairs_are_those_of_the_run(name, called):
    scenario = netsim.load_scenario(name, {"duration_s": 2})
    found, (run,) = netsim.check_scenario(scenario), netsim.run(scenario, "oracle").runs["oracle"]
    assert found.summary["pairs"]["formed"] == run.metrics["alignments"]
    assert found.summary["pairs"]["at_once"] == run.pair_slots / 2000
    assert f"\n{called}: {run.metrics['alignments']} " in scenario_description(found.summary).plain
    assert found.figure().axes[0].get_xlabel() == "x (m)"


def test_the_schema_takes_the_bundled_scenarios_and_no_typo():
    schema = netsim.scenario_schema()
    for path in bundled_scenarios().values():
        jsonschema.validate(tomllib.loads(path.read_text()), schema)
    for wrong in (
        {"radio": {"carier_ghz": 30}},
        {"radio": {"carrier_ghz": 5}},
        {"sites": [{"x_m": 1}]},
    ):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(wrong, schema)


def test_a_name_near_a_scenarios_is_a_typo_unless_it_is_a_controllers(netsim_here):
    assert "Did you mean 'platoon'" in netsim_here("check platoon-rl").stderr
    assert netsim_here("check platoon-rl --set controllers.platoon-rl.use=ekf").returncode == 0


def test_the_page_of_keys_is_current():
    assert (ROOT / "docs" / "keys.md").read_text("utf-8") == keys_page()


def dotted(keys, prefix=""):
    for key, value in keys.items():
        yield prefix + key
        if isinstance(value, dict):
            yield from dotted(value, f"{prefix}{key}.")


KEYS = [
    *dotted(netsim.load_scenario("highway").model_dump()),
    "mobility.columns.time",
    "controllers.a.use",
    "metrics.a",
]
scalars = st.one_of(
    st.integers(-3, 70), st.integers(), st.floats(), st.booleans(), st.text(max_size=4), st.dates()
)
values = st.recursive(
    scalars,
    lambda it: st.lists(it, max_size=3) | st.dictionaries(st.sampled_from(["x_m", "use", "a"]), it),
    max_leaves=4,
)


@settings(deadline=None, derandomize=True, max_examples=800)
@given(st.sampled_from(KEYS), values)
def test_any_value_is_taken_as_it_is_or_refused_by_its_key(key, value):
    try:
        found = netsim.load_scenario("highway", {key: value})
    except netsim.InputError as error:
        assert any(part in str(error) for part in key.split(".")), error
        return
    for part in key.split("."):
        found = found[part] if isinstance(found, dict) else getattr(found, part)
    if isinstance(value, int | float) and not key.startswith(("controllers", "format")):
        assert found == value and isinstance(found, bool) == isinstance(value, bool)
