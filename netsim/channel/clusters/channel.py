"""The provider of `channel.paths = "clusters"`."""

import numpy as np

from netsim.channel.clusters.blockage import RAYS_SHAPE, block_rays
from netsim.channel.clusters.draws import CLUSTER, draw_clusters
from netsim.channel.clusters.drops import DROP, MOST_DROPS, list_drops
from netsim.channel.clusters.links import LINK, Model, follow_links
from netsim.channel.clusters.rays import Rays, point_rays, ray_offsets, spread_rays, turn_rays
from netsim.channel.clusters.tables import MOST_CLUSTERS, tables_of
from netsim.channel.provider import AntennaPairs, PathProvider, Paths, Surroundings
from netsim.channel.scene import Scene
from netsim.channel.sight import Sight
from netsim.core.compiled import Array
from netsim.core.streams import Stream, stream_key
from netsim.core.timebase import CHUNK_KNOTS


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
        self._offsets, self._scratch = ray_offsets(), np.empty((2, MOST_CLUSTERS))
        self._rays, self._kept = np.zeros(RAYS_SHAPE, np.float32), dict[np.dtype, Array]()

    def paths(self, scene: Scene, pairs: AntennaPairs, knots: Array) -> Paths:
        model, count, fine = self._model, len(pairs.nodes), len(knots) == CHUNK_KNOTS
        links, out = np.empty((count, len(knots)), LINK), Paths.empty(count, 0, len(knots))
        follow_links(links, out, model, self.surroundings.buildings, scene, (pairs, knots))
        drops = self._room(count * MOST_DROPS, DROP)
        drops = drops[: list_drops(drops, links, model, self._scratch[0])]
        clusters = self._room(len(drops) * MOST_CLUSTERS + 1, CLUSTER)
        clusters = clusters[: draw_clusters(clusters, drops, model.tables, not fine, self._scratch)]
        order = np.lexsort((-clusters["rank"], drops["pair"][clusters["drop"]]))

        rows, loss = count + int(clusters["rows"].sum()), model.sight.loss
        out = Paths.empty(count, rows, len(knots))._replace(passed=out.passed, clear=out.clear)
        rays = Rays.empty(rows, len(knots))
        spread_rays(out, rays, (links, drops, clusters, order), self._offsets, loss)
        angles_rad = rays.angles_rad[: out.offsets[-1]]
        point_rays(out.samples, np.cos(angles_rad), np.sin(angles_rad))
        if fine:
            turn_rays(out, rays.keys, pairs, loss.wavelength_m)
        if model.sight.vehicles_block:
            scratch = (np.empty(len(scene.tracks) + 1, int), self._rays)
            block_rays(out, scene, (pairs, knots), loss.wavelength_m, scratch)
        return out

    def _room(self, size: int, dtype: np.dtype) -> Array:
        """At least so many records. They are used again, since fresh pages are slow."""
        if len(self._kept.get(dtype, ())) <= size:
            self._kept[dtype] = np.empty(2 * size + 1, dtype)
        return self._kept[dtype]
