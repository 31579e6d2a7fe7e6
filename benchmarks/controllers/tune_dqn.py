"""Tunes the DQN on sites of seeds from 1,000,000, for the least work to 95% of the best reward.

python -m benchmarks.controllers.tune_dqn scratch|fine-tune [SUMOCFG]

Both get the same search: from the present defaults, each setting in turn takes its best value.
The network's shape is tuned from scratch on the paper's sites, and the rest inherit it.
"""

import sys
from pathlib import Path

import numpy as np

from netsim.core.defaults import DQN_STEPS
from netsim.learning.policies.dqn_settings import DqnSettings, frugal_schedules
from netsim.learning.training.dqn import check_macs, learn
from netsim.papers.transfer.sites import paper_site, street_sites
from netsim.transfer import adapting
from netsim.transfer.views import mirrored_beams

SEED = 1_000_000
SHAPE = {"harmonics": (2, 4, 8), "width": (8, 12, 16, 32), "discount": (0.3, 0.6, 0.9)}
SCHEDULE = {
    "learning_rate": (0.001, 0.003, 0.01, 0.02, 0.04),
    "batch": (4, 8, 16, 32),
    "steps_per_update": (2, 4, 8, 16, 32),
    "exploration": (0.5, 1),
}


def work(network, site):
    """One that never gets there counts with ten times what it spent."""
    route = site.training
    enough = adapting.GOOD_ENOUGH * route.best_reward
    last = learn(network, route, DQN_STEPS, site.seed, enough)[-1]
    return (last.macs + check_macs(network, route)) * (1 if last.reward >= enough else 10)


def search(sites, best, choices, make):
    known = {}

    def cost(options):
        if (key := tuple(sorted(options.items()))) not in known:
            works = [work(make(index, options), site) for index, site in enumerate(sites)]
            known[key] = np.exp(np.mean(np.log(works)))
            print(options, f"{known[key] / 1e6:.3f} M", flush=True)
        return known[key]

    for name, values in choices.items():
        best = min((best | {name: value} for value in values), key=cost)
    print("Best:", best)


def main(learner, city=None):
    if city:
        sites = street_sites(Path(city).absolute(), 30, SEED)
        mirrors = tuple(mirrored_beams(sites[0].codebook))
        views = {it: it.view._replace(mirrors=mirrors) for it in sites}
        lenders = [
            min((it for it in sites if it is not new), key=lambda it: views[it].gap_deg(new.view))
            for new in sites
        ]
    else:
        sites, lenders = (
            [paper_site(SEED + it, noise_m) for it in range(40)] for noise_m in (0.25, 0)
        )
    scratch, fine_tuning = frugal_schedules(len(sites[0].codebook))
    if learner == "scratch":
        shape = {} if city else SHAPE
        start = DqnSettings().model_dump(include=set(shape)) | scratch
        search(sites, start, shape | SCHEDULE, lambda at, it: adapting.blank_network(sites[at], it))
    else:
        models = {it: adapting.train_fully(it, {}).network for it in dict.fromkeys(lenders)}
        donors = [models[it] for it in lenders]
        search(
            sites, fine_tuning, SCHEDULE, lambda at, it: adapting.borrowed_network(donors[at], it)
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
