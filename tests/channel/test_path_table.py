import math

import numpy as np
import pytest
from pytest import approx

from netsim.channel.provider import EDGE, GROUND, OTHER, WALL, Paths
from netsim.channel.table import (
    kind_of,
    kind_text,
    kinds_of,
    reversed_kinds,
    samples_of,
    table_of,
)


@pytest.mark.parametrize(
    ("kind", "text"), [(0, ""), (WALL, "wall"), (WALL + 8 * GROUND + 64 * EDGE, "wall-ground-edge")]
)
def test_a_kind_is_spelled_from_end_0_on(kind, text):
    assert (kind_text(kind), kind_of(text)) == (text, kind)


def test_kinds_as_people_write_them():
    assert [kind_of(it) for it in ("LOS", " Direct", "Wall Tree")] == [0, 0, WALL + 8 * OTHER]


def test_a_kind_from_the_other_end():
    assert reversed_kinds(np.array([0, WALL + 8 * GROUND])).tolist() == [0, GROUND + 8 * WALL]


def test_a_table_has_the_paths_and_gives_them_back():
    paths = Paths.empty(pairs=2, paths=4, knots=1)
    paths.kinds[:] = 0, GROUND, WALL, 0
    paths.samples[1, 0] = -7.25, 1e-5, 2e-7, [(0, 0.6, -0.8), (0, -0.6, -0.8)]
    paths.samples[3, 0] = 0.1, 1e-4, 1e-7, [(1, 0, 0), (-1, 0, 0)]

    table = table_of(paths.samples[[3, 1], 0], paths.kinds[[3, 1]])

    assert table["kind"].to_list() == ["", "ground"]
    down_rad, quarter_rad = math.acos(-0.8), math.pi / 2
    expected = (-100, -quarter_rad, 2e-7, quarter_rad, down_rad, -quarter_rad, down_rad)
    assert table.row(1)[:-1] == approx(expected)
    assert kinds_of(table["kind"]).tolist() == [0, GROUND]
    again = samples_of(table)
    assert again["direction"] == approx(paths.samples["direction"][[3, 1], 0], abs=1e-6)
    assert (again["amplitude"], again["turns"]) == (approx([1e-4, 1e-5]), approx([0.1, -0.25]))
    assert table_of(paths.samples[:0, 0], paths.kinds[:0]).schema == table.schema
