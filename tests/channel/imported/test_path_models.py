"""A user's own class as the channel."""

import math

import numpy as np
import pytest
from helpers import ROOT
from pytest import approx
from reference.literal_street import WAVELENGTH_M, Asker, driving

import netsim
from netsim.channel.provider import DIRECT, GROUND, WALL

ROUTES = {"ann": driving(0, 0, 30), "bob": driving(60, 3, 10), "cyd": driving(150, -3, -20)}
EXAMPLE = ROOT / "examples" / "own_channel.py"


@pytest.fixture
def asker(tmp_path):
    def make(returned, seed=1):
        (tmp_path / "my.py").write_text(
            "import netsim, polars as pl\n"
            "from reference.literal_street import street_paths\n"
            "class Mine(netsim.PathModel):\n"
            "    def paths(self, query):\n"
            "        rows = street_paths(query.a_m, query.b_m)\n"
            f"        return {returned}\n"
        )
        return Asker(ROUTES, {"channel.paths": f"{tmp_path / 'my.py'}:Mine"}, seed)

    return make


@pytest.mark.parametrize(
    "returned",
    [
        "rows",
        "pl.DataFrame(rows).sample(fraction=1, shuffle=True, seed=round(100 * query.time_s))",
        "pl.DataFrame(rows).drop('kind', 'phase_rad').to_dict()",
    ],
)
def test_rows_a_table_or_columns_are_followed_from_knot_to_knot(asker, returned):
    run = asker(returned)
    assert np.less(run.errors(0, 1, 4), (0.001, 0.001, 0.1)).all()
    assert (run.ask([(0, 1)]).kinds == DIRECT).sum() == 1


def test_no_paths_at_all(asker):
    assert asker("[]").ask([(0, 1), (0, 2)]).offsets.tolist() == [0, 0, 0]


def test_draws_depend_on_the_seed_and_the_pair_alone(asker):
    def gains(pairs, seed=1, chunk=0):
        run = asker("[rows[0] | {'gain_db': -100 * query.random().random()}]", seed)
        return run.ask(pairs, chunk).samples["amplitude"][:, 0].tolist()

    assert gains([(0, 1)]) == gains([(0, 2), (0, 1)], chunk=3)[1:] != gains([(0, 2)])
    assert gains([(0, 1)]) != gains([(0, 1)], seed=2)


def test_a_query_has_the_other_vehicles(asker):
    paths = asker("[rows[0] | {'gain_db': -query.vehicles[:, 0].sum()}]").ask([(0, 1)])
    assert 20 * np.log10(paths.samples["amplitude"][0, [0, 10]]) == approx([-150, -148])


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        ("1 / 0", r"raised:(?s:.*)my.py\", line 6(?s:.*)ZeroDivisionError"),
        ("None", "must return a path table"),
        ("{'gain': [-90]}", "it has no gain_db"),
        ("[rows[0] | {'gain_db': 90}]", "gain_db must not be above 0"),
        ("[rows[0] | {'delay_s': float('nan')}]", "a path has no delay_s"),
    ],
)
def test_a_fault_names_the_class_the_pair_and_the_time(asker, returned, message):
    with pytest.raises(netsim.InputError, match=f"Mine, for 'ann' and 'bob' at 0.20 s.*{message}"):
        asker(returned).ask([(0, 1)], chunk=2)


def test_the_example_is_short_and_gives_the_paths_of_its_images():
    assert len(EXAMPLE.read_text().splitlines()) < 30
    paths = Asker(ROUTES, {"channel.paths": f"{EXAMPLE}:Barrier"}).ask([(0, 1)])
    assert paths.kinds.tolist() == [DIRECT, GROUND, WALL]
    images_m = np.array([(60, 3, 0), (60, 3, -3.2), (60, 37, 0)])
    lengths_m = np.linalg.norm(images_m, axis=1)
    gains = np.array([1, -0.3, -0.5]) * np.exp(-2j * math.pi * lengths_m / WAVELENGTH_M)
    first = paths.samples[:, 0]
    assert first["amplitude"] * np.exp(2j * math.pi * first["turns"]) == approx(
        gains * WAVELENGTH_M / (4 * math.pi * lengths_m), rel=1e-5
    )
    assert first["direction"][:, 0] == approx(images_m / lengths_m[:, None], abs=1e-6)
    assert first["direction"][2, 1] == approx(np.array([-60, 37, 0]) / lengths_m[2], abs=1e-6)
