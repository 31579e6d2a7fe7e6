"""A path table as a run's channel."""

import math

import numpy as np
import polars as pl
import pytest
from pytest import approx
from reference.literal_street import WAVELENGTH_M, Asker, driving, street_table

import netsim
from netsim.channel.provider import DIRECT, END_KNOTS, GROUND, WALL

ROUTES = {"ann": driving(0, 0, 30), "bob": driving(60, 3, 10), "cyd": driving(150, -3, -20)}
TENTHS_S = np.arange(11) / 10
TABLE = street_table(ROUTES, [("ann", "bob")], TENTHS_S)
TURNED = {"a": "b", "b": "a"} | {
    f"{one}_{angle}_rad": f"{other}_{angle}_rad"
    for one, other in (("departure", "arrival"), ("arrival", "departure"))
    for angle in ("azimuth", "zenith")
}


@pytest.fixture
def asker(tmp_path):
    def make(table, routes=ROUTES, seed=1, **keys):
        table.write_parquet(tmp_path / "paths.parquet")
        keys |= {"channel.paths": "file", "channel.paths_file": tmp_path / "paths.parquet"}
        return Asker(routes, keys, seed)

    return make


def turned(table):
    kind = pl.col("kind").str.split("-").list.reverse().list.join("-")
    return table.rename(TURNED).with_columns(kind).select(table.columns)


def doppler_hz(paths):
    return np.diff(paths.samples["turns"][paths.kinds == DIRECT][0]) * 100


@pytest.mark.parametrize(
    "change",
    [
        lambda table: table,
        lambda table: table.drop("kind"),
        lambda table: table.with_columns(kind=pl.lit("")),
        lambda table: table.reverse(),
        turned,
        lambda table: pl.concat([table, turned(table)]),
        lambda table: table.with_columns(pl.col("time_s").cast(pl.Float32)),
        lambda table: table.with_columns(pl.col("delay_s").round_sig_figs(3)),
        lambda table: table.with_columns(
            pl.col("delay_s") - pl.col("delay_s").min().over("time_s")
        ),
    ],
    ids=[
        *("as it is", "no kinds", "empty kinds", "unsorted", "turned", "both ways"),
        *("single precision", "rounded delays", "delays from the first"),
    ],
)
def test_paths_without_identities_are_followed_between_snapshots(asker, change):
    # The cars close at 20 m/s: 1.9 kHz, of which snapshots every 100 ms could show only 5 Hz.
    run = asker(change(TABLE))
    gain_db, angle_deg, shift_hz = np.max([run.errors(0, 1, chunk) for chunk in range(10)], axis=0)
    assert (gain_db < 0.01, angle_deg < 0.05, shift_hz < 1) == (True, True, True)
    assert (run.ask([(0, 1)]).kinds == DIRECT).sum() == 1


def test_the_files_own_values_hold_at_its_times(asker):
    paths = asker(TABLE).ask([(0, 1)], chunk=3)
    for knot, time_s in ((0, 0.3), (10, 0.4)):
        rows = TABLE.filter(time_s=time_s).sort("delay_s")
        found = np.sort(paths.samples[:, knot], order="delay_s")
        gains = 10 ** (rows["gain_db"].to_numpy() / 20) * np.exp(1j * rows["phase_rad"].to_numpy())
        assert found["amplitude"] * np.exp(2j * math.pi * found["turns"]) == approx(gains, rel=1e-5)
    assert WALL + 8 * GROUND in paths.kinds


def test_a_pair_asked_the_other_way_round_is_reversed(asker):
    forth, back = (asker(TABLE).ask([it]) for it in ((0, 1), (1, 0)))
    assert back.kinds[forth.kinds == WALL + 8 * GROUND] == GROUND + 8 * WALL
    assert (back.samples["direction"] == forth.samples["direction"][:, :, ::-1]).all()


def test_steps_that_are_not_whole_frames(asker):
    run = asker(street_table(ROUTES, [("ann", "bob")], np.arange(0, 1.1, 0.037)))
    assert np.less(run.errors(0, 1, 4), (0.01, 0.05, 1)).all()


def test_a_pairs_paths_do_not_depend_on_what_else_is_asked(asker):
    run = asker(street_table(ROUTES, [("ann", "bob"), ("bob", "cyd")], TENTHS_S))
    alone, both = run.ask([(0, 1)], 2), run.ask([(1, 2), (0, 1)], 2)
    assert (both.samples[both.offsets[1] :] == alone.samples).all()
    assert (run.ask([(0, 1)], 2, END_KNOTS).samples == alone.samples[:, END_KNOTS]).all()


def test_a_path_that_ends_fades_evenly_in_power(asker):
    table = TABLE.filter((pl.col("kind") != "") | (pl.col("time_s") < 0.05))
    run = asker(table)
    paths = run.ask([(0, 1)])
    amplitude = paths.samples["amplitude"][paths.kinds == DIRECT][0]
    assert (amplitude / amplitude[0]) ** 2 == approx(np.linspace(1, 0, 11), abs=1e-6)
    assert doppler_hz(paths) == approx(20 * 60 / math.hypot(60, 3) / WAVELENGTH_M, rel=1e-3)
    assert paths.passed[0, [0, -1]].tolist() == [1, 0]
    assert DIRECT not in run.ask([(0, 1)], 1).kinds


def test_a_stated_doppler_shift_serves_where_the_delays_stand_still(asker):
    table = TABLE.filter(kind="").with_columns(
        delay_s=2e-7, doppler_hz=-333.0, phase_rad=-333 * math.tau * pl.col("time_s") % math.tau
    )
    assert doppler_hz(asker(table).ask([(0, 1)], 5)) == approx(-333)


def test_stated_identities_are_believed(asker):
    swapped = (pl.col("kind") == "wall") & (pl.col("time_s") > 0.05)
    left = pl.col("departure_azimuth_rad") > 0
    table = TABLE.filter(kind="wall").with_columns(path_id=left ^ swapped)
    sides = asker(table).ask([(0, 1)]).samples["direction"][:, [0, -1], 0, 1]
    assert (sides.prod(axis=1) < 0).all()


def test_a_row_of_minus_infinity_says_that_nothing_arrives(asker):
    gain_db = pl.when(pl.col("time_s").is_between(0.25, 0.65)).then(-math.inf).otherwise("gain_db")
    run = asker(TABLE.with_columns(gain_db.alias("gain_db")))
    assert [run.ask([(0, 1)], chunk).offsets[-1] for chunk in (2, 3, 5, 6)] == [6, 0, 0, 6]
    assert asker(TABLE.with_columns(gain_db=-math.inf)).ask([(0, 1)]).offsets.tolist() == [0, 0]


def test_a_table_without_times_holds_at_every_time(asker):
    parked = {"ann": driving(0, 0), "bob": driving(60, 3)}
    run = asker(TABLE.filter(time_s=0).drop("time_s"), parked)
    assert run.errors(0, 1, 9) == approx((0, 0, 0), abs=1e-3)


def test_a_site_goes_by_its_name(asker):
    routes = ROUTES | {"mast": driving(40, 8, height_m=10)}
    table = street_table(routes, [("mast", "bob")], TENTHS_S, places=True)
    site = {"name": "mast", "x_m": 40, "y_m": 8, "height_m": 10}
    run = asker(table, **{"links.kind": "v2i", "sites": [site]})
    assert np.less(run.errors(-1, 1, 4), (0.01, 0.05, 1)).all()


def test_each_seed_has_its_own_rows(asker):
    louder = TABLE.with_columns(pl.col("gain_db") + 20, seed=2)
    table = pl.concat([TABLE.with_columns(seed=1), louder])
    assert [asker(table, seed=it).errors(0, 1, 0)[0] for it in (1, 2)] == approx([0, 20], abs=0.01)
    with pytest.raises(netsim.InputError, match="no paths for seed 3, but for 1, 2"):
        asker(table, seed=3)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (TABLE.filter(pl.col("time_s") < 0.35), "after 0.5 s.* from 0 to 0.3 s.*lower duration_s"),
        (TABLE.with_columns(pl.col("time_s") + 1.7e9), r"from 1.7e\+09"),
        (TABLE.filter(~pl.col("time_s").is_between(0.25, 0.85)), "holes.* -inf"),
        (TABLE.with_columns(b=pl.lit("Bob")), "no node named 'bob', but has 'Bob'"),
        (street_table(ROUTES, [("ann", "cyd"), ("cyd", "bob")], TENTHS_S), "never has that pair"),
        (TABLE.with_columns(mean_only=True), "only their mean power"),
    ],
)
def test_a_link_that_the_file_lacks_is_refused_by_name(asker, table, message):
    with pytest.raises(netsim.InputError, match=f"paths.parquet.*'ann' and .*'bob'.*{message}"):
        asker(table).ask([(0, 1)], chunk=5)


def test_a_missing_interferer_is_refused_with_its_cure(asker):
    with pytest.raises(netsim.InputError, match=r"'cyd'.*radio.interference_range_m = 0"):
        asker(TABLE).ask([(0, 1), (0, 2)], knots=END_KNOTS)


def test_other_traffic_is_refused_by_its_places(asker):
    table = street_table(ROUTES, [("ann", "bob")], TENTHS_S, places=True)
    run = asker(table, ROUTES | {"bob": driving(60, 3, 20)})
    assert run.ask([(0, 1)]).offsets[-1] == 6
    with pytest.raises(netsim.InputError, match=r"0.500 s vehicle 'bob' is at \(70.0.* at \(65.0"):
        run.ask([(0, 1)], chunk=5)
