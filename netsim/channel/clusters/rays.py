"""Chooses the clusters and the rays that a pair is given in one chunk, the strongest first."""

import math

import numpy as np

from netsim.channel.clusters.draws import MOST_RAYS, drawn_cluster, subcluster
from netsim.channel.clusters.drops import MOST_DROPS
from netsim.channel.clusters.links import Model
from netsim.channel.clusters.tables import MOST_CLUSTERS, NLOS
from netsim.channel.path_loss import LIGHT_MPS
from netsim.core.compiled import Array, Record, kernel
from netsim.core.lanes import LANES
from netsim.core.maths import amplitude_of
from netsim.core.streams import subkey
from netsim.core.timebase import CHUNK_KNOTS

_WEAKEST = 10 ** (-25 / 10)  # of the strongest cluster's power
_FAINTEST = 5e-4  # of a state's power: a cluster with less throughout a chunk is left out
# Where mean power alone counts, a share of the strong clusters' rays carries all of it.
_COARSE_FAINTEST, _COARSE_SHARE = 0.04, 0.2
# Tables 7.5-3 and 7.5-5: the offsets of ten pairs of rays, and the sub-cluster of each.
_OFFSETS = (0.0447, 0.1413, 0.2492, 0.3715, 0.5129, 0.6797, 0.8844, 1.1481, 1.5195, 2.1551)
_SUBCLUSTERS = (0, 0, 0, 0, 1, 1, 2, 2, 1, 0)


def ray_offsets() -> Array:
    """(rays, ray): for a cluster of so many rays, offsets with an rms of 1, by sub-cluster."""
    printed, table = np.r_[-np.flip(_OFFSETS), _OFFSETS], np.zeros((MOST_RAYS + 1, MOST_RAYS))
    table[1, 0] = 1
    for rays in range(2, MOST_RAYS + 1):
        places = (np.arange(rays) + 0.5) * MOST_RAYS / rays - 0.5
        offsets = np.interp(places, np.arange(MOST_RAYS), printed)
        parts = np.r_[np.flip(_SUBCLUSTERS), _SUBCLUSTERS][places.round().astype(int)]
        table[rays, :rays] = offsets[parts.argsort(kind="stable")] / offsets.std()
    return table


_RAY_OFFSETS = ray_offsets()

MOST_CHOICES = MOST_DROPS * MOST_CLUSTERS
MOST_BUNDLES = math.ceil(MOST_CHOICES * MOST_RAYS / LANES)
# A cluster of one of a pair's drops. Rank rises with power, and is highest on the direct delay.
CHOICE = np.dtype([("rank", "f8"), ("drop", "u4"), ("place", "u4")])
# Sixteen of a pair's rays, which lie along each field's last axis.
BUNDLE = np.dtype(
    [
        ("key", "i8", (LANES,)),
        ("drop", "f4", (LANES,)),
        ("share", "f4", (LANES,)),  # of its drop's amplitude
        ("excess_s", "f4", (LANES,)),  # its delay after the straight line's
        ("cluster_offsets", "f4", (4, 4, LANES)),  # as in its CLUSTER
        ("own_offsets", "f4", (4, LANES)),  # from that cluster, in its spreads
        # The rest is by knot, and as in PATH, but that turns count from the first knot.
        *((name, "f4", (CHUNK_KNOTS, LANES)) for name in ("amplitude", "delay_s", "turns")),
        ("direction", "f4", (CHUNK_KNOTS, 2, 3, LANES)),
    ]
)


@kernel
def choose_clusters(choices: Array, drops: Array, draws: Array, model: Model, coarse: bool) -> int:
    """Fill in CHOICEs by falling rank, and the drops' `chosen`. Returns their count."""
    count, faintest = 0, _COARSE_FAINTEST if coarse else _FAINTEST
    for index in range(len(drops)):
        drop = drops[index]
        draw, drop.chosen = draws[drop.draw], 0.0
        if not drop.prominence:
            continue
        least = min(max(_WEAKEST * draw.highest[0], faintest / drop.prominence), draw.highest[0])
        for place in range(model.tables[draw.state].clusters):
            if draw.powers[place] < least:
                continue
            leads = place == 0 and draw.state != NLOS
            rank, at = math.inf if leads else draw.powers[place] * drop.power[0], count
            while at > 0 and choices[at - 1].rank < rank:
                choices[at], at = choices[at - 1], at - 1
            choices[at].rank, choices[at].drop, choices[at].place = rank, index, place
            count, drop.chosen = count + 1, drop.chosen + draw.powers[place]
    return count


@kernel
def list_rays(
    bundles: Array, choices: Array, drops: Array, draws: Array, model: Model, coarse: bool
) -> int:
    """Fill in what BUNDLEs have at all knots, and count the rays."""
    count, oxygen_db_per_m = 0, model.sight.loss.oxygen_db_per_m
    for choice in choices:
        drop = drops[choice.drop]
        cluster = drawn_cluster(draws[drop.draw], choice.place)
        given, power = int(cluster.rays), draws[drop.draw].powers[choice.place]
        if coarse:
            given = max(int(cluster.due_rays * _COARSE_SHARE * drop.prominence + 0.5), 1)
            power /= drop.chosen
        share = math.sqrt(power / given)
        if oxygen_db_per_m:
            share *= amplitude_of(-oxygen_db_per_m * LIGHT_MPS * cluster.delay_s)
        for place in range(given):
            ray = int((place + 0.5) * cluster.rays / given)
            bundle, lane = bundles[count // LANES], count % LANES
            bundle.drop[lane], bundle.share[lane] = choice.drop, share
            _copy_ray(bundle, lane, cluster, ray, _RAY_OFFSETS[cluster.rays])
            count += 1
    return count


@kernel
def _copy_ray(bundle: Record, lane: int, cluster: Record, ray: int, offsets: Array) -> None:
    bundle.key[lane] = subkey(cluster.key, -2 - ray)
    bundle.excess_s[lane] = cluster.delay_s + cluster.step_s * subcluster(cluster, ray)[0]
    for angle in range(4):
        offset = offsets[cluster.coupling[ray, angle]]
        bundle.own_offsets[angle, lane] = cluster.signs[angle] * offset
        for term in range(4):
            bundle.cluster_offsets[angle, term, lane] = cluster.offsets[angle, term]
