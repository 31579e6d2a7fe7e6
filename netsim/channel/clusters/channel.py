"""The provider of `channel.paths = "clusters"`."""

from typing import NamedTuple

import numpy as np

from netsim.channel.clusters.blockage import BLOCKER, CROSSINGS, block_rays
from netsim.channel.clusters.draws import Draws
from netsim.channel.clusters.drops import DROP, MOST_DROPS, list_drops
from netsim.channel.clusters.links import LINK, Model, follow_link
from netsim.channel.clusters.rays import (
    BUNDLE,
    CHOICE,
    MOST_BUNDLES,
    MOST_CHOICES,
    choose_clusters,
    list_rays,
)
from netsim.channel.clusters.samples import spread_rays, turn_rays, write_direct, write_rays
from netsim.channel.clusters.tables import tables_of
from netsim.channel.provider import (
    CLUSTER,
    DIRECT,
    PATH,
    AntennaPairs,
    PathProvider,
    Paths,
    Surroundings,
)
from netsim.channel.scene import Scene
from netsim.channel.sight import Sight
from netsim.channel.walls import Buildings
from netsim.core.compiled import Array, kernel
from netsim.core.lanes import LANES
from netsim.core.streams import Stream, stream_key
from netsim.core.timebase import CHUNK_KNOTS

_SPARE_PAIRS = 8  # room for these too, since a few pairs may have far more rows than is usual


class _Scratch(NamedTuple):
    """For one pair at a time."""

    links: Array
    drops: Array
    choices: Array
    bundles: Array
    crossings: Array


class ClusterChannel(PathProvider):
    def __init__(self, surroundings: Surroundings) -> None:
        super().__init__(surroundings)
        scenario = surroundings.scenario
        self._model = Model(
            Sight.of(surroundings),
            tables_of(scenario.channel.path_loss, scenario.radio.carrier_ghz),
            stream_key(surroundings.seed, Stream.PATHS),
            scenario.channel.shadowing_db > 0,
        )
        self._scratch = _Scratch(
            np.zeros(CHUNK_KNOTS, LINK),
            np.zeros(MOST_DROPS, DROP),
            np.zeros(MOST_CHOICES, CHOICE),
            np.zeros(MOST_BUNDLES, BUNDLE),
            np.zeros(1, CROSSINGS),
        )
        self._draws = Draws.empty()
        self._rows_per_knot = 12  # the room for a pair. With fewer knots it has fewer rays too

    def paths(self, scene: Scene, pairs: AntennaPairs, knots: Array) -> Paths:
        count, blockers = len(pairs.nodes), np.empty(len(scene.tracks), BLOCKER)
        around = (self.surroundings.buildings, scene, (pairs, knots))
        offsets, _, _, passed, clear = Paths.empty(count, 0, len(knots))
        while True:
            room = (count + _SPARE_PAIRS) * self._rows_per_knot * len(knots)
            samples, kinds = np.empty((room, len(knots)), PATH), np.empty(room, int)
            out = Paths(offsets, samples, kinds, passed, clear)
            if _fill(out, self._model, *around, (self._draws, self._scratch, blockers)):
                return Paths(offsets, samples[: offsets[-1]], kinds[: offsets[-1]], passed, clear)
            self._rows_per_knot *= 2


@kernel
def _fill(
    out: Paths,
    model: Model,
    buildings: Buildings | None,
    scene: Scene,
    asked: tuple[AntennaPairs, Array],
    work: tuple[Draws, _Scratch, Array],
) -> bool:
    """Gives false if `out` has too few rows. A pair's direct path, if it has one, comes first."""
    (pairs, knots), (draws, scratch, blockers) = asked, work
    links, bundles, coarse = scratch.links[: len(knots)], scratch.bundles, len(knots) < CHUNK_KNOTS
    wavelength_m = model.sight.loss.wavelength_m
    for pair in range(len(pairs.nodes)):
        request, places_m, row = (pairs, pair, knots), pairs.places_m[pair], out.offsets[pair]
        follow_link(links, out, model, buildings, scene, request)
        drops = scratch.drops[: list_drops(scratch.drops, links, model, draws)]
        chosen = choose_clusters(scratch.choices, drops, draws.kept, model, coarse)
        rays = list_rays(bundles, scratch.choices[:chosen], drops, draws.kept, model, coarse)
        if row + 1 + rays > len(out.kinds):
            return False

        for bundle in bundles[: (rays + LANES - 1) // LANES]:
            spread_rays(bundle, drops, links)
            if not coarse:
                turn_rays(bundle, places_m, wavelength_m)
        if model.sight.vehicles_block:
            screens = blockers, scratch.crossings[0]
            block_rays(bundles, rays, scene, request, wavelength_m, screens)

        direct = 0.0
        for link in links:
            direct += link.direct
        if direct:
            write_direct(out.samples[row], links, request, wavelength_m)
            out.kinds[row], row = DIRECT, row + 1
        write_rays(out.samples[row : row + rays], bundles, places_m, wavelength_m)
        out.kinds[row : row + rays], out.offsets[pair + 1] = CLUSTER, row + rays
    return True
