"""The paper's own experiment: a model of a room A, on two altered copies B and C."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from netsim.experiments.site_models import work_of
from netsim.learning.policies.q_network import QNetwork
from netsim.learning.training.dqn import EPISODE_STEPS
from netsim.papers.transfer.races import SCRATCH, RaceSetup
from netsim.papers.transfer.sites import NOISE_M, paper_site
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
from netsim.transfer.adapting import SiteModel, adapt, fixed_beam_score, score
from netsim.transfer.sharing import Backhaul, Peer, share
from netsim.transfer.similarity import chamfer_distance
from netsim.transfer.sites import TransferSite

PUBLISHED = {
    "rsrp_ratio": {"A": 0.949, "B": 0.943, "C": 0.887},
    "chamfer_m2": {"A": 0, "B": 0.5, "C": 2.5},
    "mac_saving": 16,
    "episodes": {SCRATCH: 160, "A": 10},
    "macs": {SCRATCH: 4251e6, "A": 265e6},
    "cpu_s": {SCRATCH: 1200, "A": 72},
}
MOVED_COPIES = 50  # for each site A, with noise from 5 cm to 3 m


def room_study(
    drawn: Sequence[TransferSite], train: Train, run: Run, seed: int
) -> tuple[Summary, Figures]:
    donors = train({})
    networks, rng, count = [it.network for it in donors], np.random.default_rng(seed), len(drawn)
    versions = {
        name: [paper_site(seed + index, noise_m) for index in range(count)]
        for name, noise_m in NOISE_M.items()
    }
    setups = []
    for index, site in enumerate(versions["B"]):
        farthest = int(np.argmax([chamfer_distance(site.cloud, it.cloud) for it in drawn]))
        other = (index + int(rng.integers(1, count))) % count
        choices = {"A": index, "random": other, "farthest": farthest}
        setups.append(RaceSetup(site, None, {key: networks[it] for key, it in choices.items()}))
    setups += [
        RaceSetup(site, None, {"A": it}) for site, it in zip(versions["C"], networks, strict=True)
    ]
    bests, results = zip(*run(setups), strict=True)

    by_site = {
        name: [
            (score(network, site), fixed_beam_score(site), chamfer_distance(site.cloud, a.cloud))
            for network, site, a in zip(networks, sites, drawn, strict=True)
        ]
        for name, sites in versions.items()
    }
    moved = np.array([_on_moved_copies(seed + index, it) for index, it in enumerate(networks)])
    found: Summary = {
        key: {name: median(row[column] for row in rows) for name, rows in by_site.items()}
        for column, key in enumerate(("rsrp_ratio", "fixed_beam_ratio", "chamfer_m2"))
    }
    found["gap_closed"] = gap_closed(by_site["A"])
    found["rank_correlation"] = median(spearman(*it.T) for it in moved)
    found["races"] = {"B": tally(results[:count]), "C": tally(results[count:])}
    found["mac_saving"] = found["races"]["B"]["A"]["saving"]
    found["paper"] = PUBLISHED

    def curves() -> Any:
        """Of the site whose saving is the median."""
        index = int(
            np.argsort([it[SCRATCH].macs / it["A"].macs for it in results[:count]])[count // 2]
        )
        ((_, whole),) = run(
            [RaceSetup(versions["B"][index], bests[index], {"A": networks[index]}, True)]
        )
        by_name = {
            name: [(it.steps / EPISODE_STEPS, it.reward) for it in race.checks]
            for name, race in whole.items()
        }
        return transfer_figures.curves_figure(by_name[SCRATCH], by_name["A"], bests[index])

    named = {
        f"{name}{seed + index}": sites[index]
        for index in range(min(count, 6))
        for name, sites in versions.items()
    }
    return found, {
        "figure4": lambda: transfer_figures.sites_figure(
            {name: it[0].cloud[:, :2] + 5 for name, it in versions.items()}
        ),
        "figure5": lambda: transfer_figures.scores_figure(found, moved.reshape(-1, 2)),
        "figure6": curves,
        "map": lambda: map_figure(named),
        "sequence": lambda: _sequence(versions["B"][0], drawn[:3], donors[:3], seed),
    }


def _on_moved_copies(seed: int, network: QNetwork) -> list[tuple[float, float]]:
    """The Chamfer distance of other versions of a site, and its model's score on each."""
    cloud = paper_site(seed).cloud
    sites = [paper_site(seed, it, 1) for it in np.geomspace(0.05, 3, MOVED_COPIES)]
    return [(chamfer_distance(cloud, it.cloud), score(network, it)) for it in sites]


def _sequence(
    new: TransferSite, sites: Sequence[TransferSite], donors: Sequence[SiteModel], seed: int
) -> Any:
    lenders = {f"A{seed + index}": it for index, it in enumerate(donors)}
    peers = [
        Peer(name, site.cloud, work_of(it).model_bytes)
        for (name, it), site in zip(lenders.items(), sites, strict=True)
    ]
    exchange = share(
        Peer(f"B{seed}", new.cloud, 0),
        peers,
        lambda name: work_of(adapt(new, {name: lenders[name].network} if name else {})),
        Backhaul(),
        seed,
    )
    return transfer_figures.sequence_figure(exchange.summary())
