"""Sorts a path table's rows into a series of snapshots for each pair of antennas."""

from typing import NamedTuple

import numpy as np
import polars as pl

from netsim.channel.imported.columns import ANTENNAS, FAINTEST_DB, PLACES, UNKNOWN, completed_kinds
from netsim.channel.imported.following import Snapshots
from netsim.channel.provider import DIRECT
from netsim.channel.table import kinds_of, reversed_kinds, samples_of
from netsim.core.compiled import Array

_KEY = ("a", "a_antenna", "b", "b_antenna", "mean_only")


class PairSeries(NamedTuple):
    """A node is a place in `names`. End 0 of a series is the node that comes first there."""

    names: list[str]
    keys: dict[tuple[int, ...], int]  # as _KEY
    nodes: Array  # (snapshot, end)
    snapshots: Snapshots  # with places of NaN if the table has none


def series_of(table: pl.DataFrame) -> PairSeries:
    names = pl.concat([table["a"].unique(), table["b"].unique()]).unique().sort()
    index = _index(table, names)
    heads = index.filter(pl.col("snapshot").is_first_distinct())
    keys = heads.filter(pl.col("series").is_first_distinct()).select(_KEY).rows()
    rows = index.filter("there").select("row", "snapshot", "backwards")
    del index
    return PairSeries(
        names.to_list(),
        {key: series for series, key in enumerate(keys)},
        heads["a", "b"].to_numpy().astype(int),
        _snapshots(table, heads, rows),
    )


def _index(table: pl.DataFrame, names: pl.Series) -> pl.DataFrame:
    """The table's rows in order, each with its key, series and snapshot. The table may be large."""
    defaults = {"time_s": 0.0, "mean_only": False} | dict.fromkeys(ANTENNAS, 0)
    index = table.select(
        pl.col("a", "b").cast(pl.Enum(names)).to_physical(),
        *(pl.col(it) if it in table.columns else pl.lit(defaults[it]).alias(it) for it in defaults),
        there=pl.col("gain_db") > FAINTEST_DB,
    ).with_row_index("row")
    backwards = pl.col("backwards")
    index = index.with_columns(backwards=pl.col("a") > pl.col("b")).with_columns(
        pl.when(backwards).then(pl.col(other)).otherwise(pl.col(own)).alias(own)
        for both in (("a", "b"), ANTENNAS)
        for own, other in (both, both[::-1])
    )
    index = index.sort(*_KEY, "time_s", "backwards", "row")

    def numbered(*names: str) -> pl.Expr:
        return pl.any_horizontal(
            pl.col(it).ne_missing(pl.col(it).shift()) for it in names
        ).cum_sum()

    index = index.with_columns(
        series=numbered(*_KEY).cast(pl.Int64) - 1,
        snapshot=numbered(*_KEY, "time_s").cast(pl.Int64) - 1,
    )
    # The channel is reciprocal: where a snapshot is stored both ways round, one way is enough.
    return index.filter(backwards == backwards.all().over("snapshot"))


def _snapshots(table: pl.DataFrame, heads: pl.DataFrame, rows: pl.DataFrame) -> Snapshots:
    """`heads` has a row for each snapshot, and `rows` one for each path."""
    places_m = np.full((len(heads), 2, 3), np.nan)
    if PLACES[0] in table.columns:
        places_m[:] = table[PLACES][heads["row"]].to_numpy().reshape(-1, 2, 3)
        turned = heads["backwards"].to_numpy()
        places_m[turned] = places_m[turned, ::-1]
    order, snapshot, backwards = (rows[it].to_numpy() for it in ("row", "snapshot", "backwards"))
    samples = np.concatenate([samples_of(it) for it in table.iter_slices(100_000)])[order]
    samples["direction"][backwards] = samples["direction"][backwards, ::-1]
    kinds = (
        kinds_of(table["kind"])[order] if "kind" in table.columns else np.full(len(order), UNKNOWN)
    )
    kinds[backwards & (kinds > 0)] = reversed_kinds(kinds[backwards & (kinds > 0)])
    if "path_id" not in table.columns:  # several empty kinds say only that nobody filled them in
        direct = kinds == DIRECT
        kinds[direct & (np.bincount(snapshot, direct)[snapshot] > 1)] = UNKNOWN

    def optional(name: str, index: pl.DataFrame) -> Array | None:
        return table[name][index["row"]].to_numpy() if name in table.columns else None

    return Snapshots(
        *(heads["series"].to_numpy(), heads["time_s"].to_numpy(), places_m),
        *(snapshot, samples, completed_kinds(kinds, samples, snapshot, places_m)),
        ids=_identities(table["path_id"])[order] if "path_id" in table.columns else None,
        doppler_hz=optional("doppler_hz", rows),
        delay_rate=optional("delay_rate", rows),
        turns=optional("turns", rows),
        passed=optional("direct_share", heads),
        blocked_frames=optional("blocked_frames", heads),
        delay_error=_rounding(table["delay_s"]),
    )


def _identities(texts: pl.Series) -> Array:
    """Whole numbers keep their order, which is then that of the paths."""
    hashes = texts.hash().reinterpret(signed=True)
    return texts.cast(pl.Int64, strict=False).fill_null(hashes).to_numpy()


def _rounding(values: pl.Series) -> float:
    """The relative error of numbers that were saved with few digits, as spreadsheets do."""
    for digits in range(1, 7):
        if np.allclose(values.round_sig_figs(digits), values, rtol=1e-9, atol=0):
            return 10.0 ** (1 - digits)
    return 0.0
