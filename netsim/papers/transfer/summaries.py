"""What the transfer studies of the room and of a city share: their statistics, and their map."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from scipy import stats

from netsim.learning.training.dqn import EPISODE_STEPS
from netsim.papers.transfer.races import SCRATCH, Race, RaceSetup
from netsim.reports import transfer_figures
from netsim.transfer.adapting import SiteModel
from netsim.transfer.similarity import distance_matrix, site_map
from netsim.transfer.sites import TransferSite

Summary = dict[str, Any]
Figures = dict[str, Callable[[], Any]]
Train = Callable[[Mapping[str, Any]], list[SiteModel]]  # each site's model, with some options more
Run = Callable[[list[RaceSetup]], list[tuple[float, dict[str, Race]]]]


def tally(results: Sequence[dict[str, Race]]) -> Summary:
    return {
        name: {
            "macs": median(it[name].macs for it in results),
            "episodes": median(it[name].steps / EPISODE_STEPS for it in results),
            "cpu_s": median(it[name].cpu_s for it in results),
            "saving": median(savings := [it[SCRATCH].macs / it[name].macs for it in results]),
            "saving_quartiles": np.percentile(savings, [25, 75]).tolist(),
            "good_untouched": sum(it[name].steps == 0 for it in results),
            "never_reached": sum(not it[name].reached for it in results),
        }
        for name in results[0]
    }


def gap_closed(rows: Sequence[Sequence[float]]) -> float:
    """From the fixed beam's score to 1. Each row starts with the model's score and that one."""
    return median((row[0] - row[1]) / (1 - row[1]) if row[1] < 1 else 1 for row in rows)


def spearman(one: Any, other: Any) -> float:
    return float(stats.spearmanr(one, other).statistic) if np.ptp(one) and np.ptp(other) else 0.0


def median(values: Any) -> float:
    return float(np.median(list(values)))


def map_figure(sites: dict[str, TransferSite]) -> Any:
    places = site_map(distance_matrix([it.cloud for it in sites.values()])).tolist()
    rows = [
        {"name": name, "x": x, "y": y, "donor": None}
        for name, (x, y) in zip(sites, places, strict=True)
    ]
    return transfer_figures.map_figure(rows)
