"""`--record paths`: all that a run asks of its provider, as a path table that reads back alike."""

from collections.abc import Callable

import numpy as np
import polars as pl

from netsim.channel.imported.columns import ANTENNAS, NO_PATH, PLACES
from netsim.channel.imported.nodes import NodeList
from netsim.channel.provider import EVERY_KNOT, AntennaPairs, PathProvider, Paths
from netsim.channel.scene import Scene
from netsim.channel.table import table_of
from netsim.core.compiled import Array
from netsim.core.timebase import CHUNK_FRAMES, CHUNK_KNOTS, FRAME_S

_OPEN_CHUNKS = 3  # that may still be asked about
_RIVAL = 10 ** (-30 / 10)  # of the power from a vehicle's strongest site
_KEY = ("a", "b", *ANTENNAS)


class ExportedPaths(PathProvider):
    """Wraps a provider. Each chunk goes to `sink` once, however often its pairs were asked for."""

    def __init__(self, provider: PathProvider, sink: Callable[[pl.DataFrame], None]) -> None:
        super().__init__(provider.surroundings)
        self._provider, self._sink = provider, sink
        self._names = NodeList(provider.surroundings).unique_names
        self._chunks: dict[int, tuple[set[tuple[int, ...]], list[pl.DataFrame]]] = {}
        self._ids = 0

    def paths(self, scene: Scene, pairs: AntennaPairs, knots: Array) -> Paths:
        paths = self._provider.paths(scene, pairs, knots)
        seen, tables = self._chunks.setdefault(scene.first_frame, (set(), []))
        asked = np.hstack([pairs.nodes, pairs.antennas]).tolist()
        new = {key: pair for pair, it in enumerate(asked) if (key := (len(knots), *it)) not in seen}
        if new:
            seen.update(new)
            tables.append(self._table(pairs, knots, paths, np.array([*new.values()])))
        if len(knots) < CHUNK_KNOTS and len(rivals := _may_serve(pairs, paths)):
            self.paths(scene, AntennaPairs(*(it[rivals] for it in pairs)), EVERY_KNOT)
        if len(self._chunks) > _OPEN_CHUNKS:
            self._write(min(self._chunks))
        return paths

    def close(self) -> None:
        if not (self._chunks or self._ids):  # nothing was asked, which leaves the columns
            ends, none = np.empty((0, 2), int), np.empty(0, int)
            nobody = AntennaPairs(ends, ends, ends, np.empty((0, CHUNK_KNOTS, 2, 3)))
            self._chunks[0] = set(), [self._table(nobody, none, Paths.empty(0, 0, 0), none)]
        for first_frame in sorted(self._chunks):
            self._write(first_frame)

    def _table(self, pairs: AntennaPairs, knots: Array, paths: Paths, new: Array) -> pl.DataFrame:
        samples, count = paths.samples[: paths.offsets[-1]], len(pairs.nodes)
        pair_of = np.arange(count).repeat(np.diff(paths.offsets))
        row, step = np.nonzero((samples["amplitude"] > 0) & np.isin(pair_of, new)[:, None])
        # A snapshot without paths gets one row, which says so.
        empty = np.zeros((count, len(knots)), bool)
        empty[new] = True
        empty[pair_of[row], step] = False
        lone_pair, lone_step = empty.nonzero()

        def padded(values: Array) -> Array:
            return np.append(values, np.zeros(len(lone_pair), values.dtype))

        rates = [padded(_rates(samples, it, knots)[row, step]) for it in ("turns", "delay_s")]
        found = padded(samples[row, step])
        pair, step = np.append(pair_of[row], lone_pair), np.append(step, lone_step)
        ids, knot = padded(self._ids + row), knots[step]
        self._ids += len(samples)
        return table_of(found, padded(paths.kinds[row])).select(
            pl.Series("knot", knot),
            *(self._names.gather(pairs.nodes[pair, end]).alias(it) for end, it in enumerate("ab")),
            pl.exclude("kind"),
            pl.when(pl.col("gain_db").is_finite()).then("kind").otherwise(pl.lit(NO_PATH)),
            *map(pl.Series, PLACES, pairs.places_m[pair, knot].reshape(-1, 6).T),
            *map(pl.Series, ANTENNAS, pairs.antennas[pair].T),
            carrier_ghz=np.full(len(pair), float(self.surroundings.scenario.radio.carrier_ghz)),
            path_id=ids,
            doppler_hz=rates[0],
            delay_rate=rates[1],
            turns=found["turns"].copy(),
            direct_share=paths.passed[pair, step],
            blocked_frames=(~paths.clear @ 2 ** np.arange(CHUNK_FRAMES))[pair] >> knot,
            mean_only=np.full(len(pair), len(knots) < CHUNK_KNOTS),
        )

    def _write(self, first_frame: int) -> None:
        """No two snapshots of a pair share a time, so a chunk's last one is a microsecond early.

        Where a pair was asked for in both ways, its mean_only rows lie a microsecond further in.
        """
        tables, mean_only = self._chunks.pop(first_frame)[1], pl.col("mean_only")
        if not tables:
            return
        inward = (mean_only & ~mean_only.all().over(_KEY)).cast(pl.Int64)
        shift_us = pl.when(pl.col("knot") == CHUNK_FRAMES).then(-1 - inward).otherwise(inward)
        time_us = (first_frame + pl.col("knot")) * round(FRAME_S * 1e6) + shift_us
        table = pl.concat(tables).select(
            (time_us / 1e6).round(6).alias("time_s"), pl.exclude("knot")
        )
        self._sink(table.sort("time_s", *_KEY, maintain_order=True))


def _may_serve(pairs: AntennaPairs, paths: Paths) -> Array:
    """The pairs of a site and a vehicle that another controller's run might need as links."""
    count = len(pairs.nodes)
    pair_of = np.arange(count).repeat(np.diff(paths.offsets))
    amplitudes = paths.samples["amplitude"][: len(pair_of)].max(axis=1).astype(float)
    powers = np.bincount(pair_of, amplitudes**2, count)
    users, user = np.unique(pairs.nodes[:, 1], return_inverse=True)
    strongest = np.zeros(len(users))
    np.maximum.at(strongest, user, powers)
    return np.flatnonzero((pairs.nodes[:, 0] < 0) & (powers >= _RIVAL * strongest[user]))


def _rates(samples: Array, name: str, knots: Array) -> Array:
    """(path, knot): the mean slope of a field on both sides, where the provider has one.

    Where a path fades in or out, it is the slope on that side, which no other row can show.
    """
    there = samples["amplitude"] > 0
    known = there | (samples["delay_s"] > 0)
    counted = np.zeros((len(samples), len(knots) + 1))
    counted[:, 1:-1] = (known[:, :-1] & known[:, 1:]) * np.where(np.diff(there), 1e9, 1)
    slopes = counted.copy()
    slopes[:, 1:-1] *= np.diff(samples[name].astype(float)) / (np.diff(knots) * FRAME_S)
    return (slopes[:, :-1] + slopes[:, 1:]) / (counted[:, :-1] + counted[:, 1:]).clip(1)
