"""The transfer study among a city's buildings, where each cell borrows from all the others."""

from collections.abc import Mapping, Sequence
from time import process_time
from typing import NamedTuple, Self

import numpy as np
from scipy import stats

from netsim.core.compiled import Array
from netsim.learning.policies.q_network import QNetwork
from netsim.learning.training.dqn import greedy_lap
from netsim.papers.transfer.races import RaceSetup
from netsim.papers.transfer.summaries import (
    Figures,
    Run,
    Summary,
    Train,
    gap_closed,
    map_figure,
    median,
    spearman,
    tally,
)
from netsim.reports import transfer_figures
from netsim.transfer.adapting import fitted_network, fixed_beam_score, known_view
from netsim.transfer.baselines import by_geometry, by_map
from netsim.transfer.donors import Profile, rank_donors
from netsim.transfer.similarity import chamfer_distance
from netsim.transfer.sites import TransferSite
from netsim.transfer.views import View, directions_to

# A plain model sees bearings, and learns its own route alone, as the paper's does.
PLAIN = {"mirrors": False, "below_m": None}
_KNOWN_DEG, _UNKNOWN_DEG = 2, 10  # from a direction to the nearest of a donor's view
_Models = Mapping[TransferSite, QNetwork]


class _Loans(NamedTuple):
    """How the other cells' models fare on one, untouched. Each field goes by the donor."""

    networks: list[QNetwork]
    views: list[View]
    gaps_deg: Array
    laps: Array  # (donor, test point): the beams chosen
    scores: Array

    @classmethod
    def to(cls, site: TransferSite, models: _Models) -> Self:
        others = {other: it for other, it in models.items() if other is not site}
        networks = [fitted_network(it, site) for it in others.values()]
        views = [known_view(it, other) for other, it in others.items()]
        laps = np.array([greedy_lap(it, site.test) for it in networks])
        gaps_deg = np.array([it.gap_deg(site.view) for it in views])
        return cls(networks, views, gaps_deg, laps, np.array([*map(site.test.rsrp_ratio, laps)]))


class _Cell(NamedTuple):
    setup: RaceSetup
    scores: dict[str, float]  # by the way of choosing beams
    loans: Array  # (donor, 3), of plain models: the Chamfer distance, the gap in view, the score
    by_direction: Array  # (known or unknown, 2): the RSRP that those get there, and the best
    hidden: dict[str, Array]  # the share of the best RSRP at each test point out of sight
    search_cpu_s: float


def city_study(
    drawn: Sequence[TransferSite], train: Train, run: Run, seed: int
) -> tuple[Summary, Figures]:
    ours, plain = (
        {site: it.network for site, it in zip(drawn, train(options), strict=True)}
        for options in ({}, PLAIN)
    )
    rng = np.random.default_rng(seed)
    cells = [_borrow_all(site, ours, plain, rng) for site in drawn]
    results = [it for _, it in run([it.setup for it in cells])]

    scores = {name: np.array([it.scores[name] for it in cells]) for name in cells[0].scores}
    fixed = scores.pop("fixed_beam")
    work = np.log([it["nearest"].macs / it["random"].macs for it in results])
    got, best = np.sum([it.by_direction for it in cells], axis=0).T
    hidden = {name: np.concatenate([it.hidden[name] for it in cells]) for name in cells[0].hidden}
    found: Summary = {
        "beams": ours[drawn[0]].settings.beams,
        "rsrp_ratio": {name: median(it) for name, it in scores.items()},
        "mean_rsrp_ratio": {name: float(it.mean()) for name, it in scores.items()},
        "fixed_beam_ratio": {"own": median(fixed)},
        "gap_closed": gap_closed(list(zip(scores["own"], fixed, strict=True))),
        "rank_correlation": median(spearman(*it.loans.T[[0, 2]]) for it in cells),
        "view_rank_correlation": median(spearman(*it.loans.T[[1, 2]]) for it in cells),
        "rsrp_ratio_by_direction": {
            name: float(got[place] / best[place])
            for place, name in enumerate(("known", "unknown"))
            if best[place]
        },
        "out_of_sight": {
            "points": len(hidden["own"]),
            "rsrp_ratio": {name: float(it.mean()) for name, it in hidden.items() if len(it)},
        },
        "nearest_against_random": {
            "rsrp_ratio": _paired(scores["nearest"] - scores["random"]),
            "log_macs": _paired(work),
        },
        "paired": {
            f"{one} less {other}": _paired(scores[one] - scores[other])
            for one, other in (
                ("plain_chamfer", "plain_random"),
                ("plain_nearest", "plain_random"),
                ("chamfer", "random"),
                ("nearest", "chamfer"),
                ("nearest", "geometry"),
            )
        },
        "search_cpu_s": median(it.search_cpu_s for it in cells),
        "races": {"city": tally(results)},
    }
    found["mac_saving"] = found["races"]["city"]["nearest"]["saving"]
    loans = np.concatenate([it.loans for it in cells])
    return found, {
        "figure5": lambda: transfer_figures.city_figure(found, scores, loans),
        "map": lambda: map_figure({str(index): site for index, site in enumerate(drawn)}),
    }


def _borrow_all(
    site: TransferSite, ours: _Models, plain: _Models, rng: np.random.Generator
) -> _Cell:
    lent, plainly_lent = _Loans.to(site, ours), _Loans.to(site, plain)
    clouds, test = [it.cloud for it in ours if it is not site], site.test
    distances_m2 = np.array([chamfer_distance(site.cloud, it) for it in clouds])
    started_s = process_time()
    (match,) = rank_donors(Profile(site.cloud, site.view), [*map(Profile, clouds, lent.views)], 1)
    search_cpu_s, by_cloud = process_time() - started_s, distances_m2.argmin()

    donors = {
        "nearest": lent.networks[match.place],
        "chamfer": lent.networks[by_cloud],
        "random": lent.networks[rng.integers(len(clouds))],
        "farthest": lent.networks[lent.gaps_deg.argmax()],
        "plain_chamfer": plainly_lent.networks[by_cloud],
    }
    beams = {
        "own": greedy_lap(ours[site], test),
        "map": by_map(site),
        "geometry": by_geometry(site),
        "nearest": lent.laps[match.place],
    }
    scores = {name: test.rsrp_ratio(it) for name, it in beams.items()} | {
        "chamfer": lent.scores[by_cloud],
        "random": lent.scores.mean(),
        "plain_nearest": plainly_lent.scores[plainly_lent.gaps_deg.argmin()],
        "plain_chamfer": plainly_lent.scores[by_cloud],
        "plain_random": plainly_lent.scores.mean(),
        "fixed_beam": fixed_beam_score(site),
    }

    points, best = np.arange(len(test.rsrp)), test.rsrp.max(axis=1)
    directions = directions_to(test.places_m, site.below_m, site.codebook)
    apart_deg = np.array([it.gaps_deg(directions) for it in plainly_lent.views])  # (donor, point)
    by_direction = [
        [(test.rsrp[points, plainly_lent.laps] * it).sum(), (best * it).sum()]
        for it in (apart_deg <= _KNOWN_DEG, apart_deg > _UNKNOWN_DEG)
    ]
    unseen = ~site.in_sight(test.places_m) & (best > 0)
    hidden = {name: test.rsrp[points, it][unseen] / best[unseen] for name, it in beams.items()}
    loans = np.column_stack([distances_m2, plainly_lent.gaps_deg, plainly_lent.scores])
    setup = RaceSetup(site, None, donors)
    return _Cell(setup, scores, loans, np.array(by_direction), hidden, search_cpu_s)


def _paired(differences: Array) -> Summary:
    p_value = float(stats.wilcoxon(differences).pvalue) if differences.any() else 1.0
    return {"median_difference": median(differences), "wilcoxon_p": p_value}
