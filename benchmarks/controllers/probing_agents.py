"""What the agents that probe have learnt, on seeds 1 to 10, which no training or tuning has used.

python -m benchmarks.controllers.probing_agents [SCENARIO ...]
"""

import sys
from itertools import product

import numpy as np

import netsim
from benchmarks.controllers.agents import Untrained
from benchmarks.controllers.printing import interval
from netsim.learning.policies.layout import PROBING, STEERING
from netsim.records.benchmark import SCORE
from netsim.records.statistics import paired_difference

SCENARIOS = ("bench-highway", "bench-junction", "bench-platoon")
UNTRAINED = {"controllers.Untrained.preset": "probing"}
FINALISTS = 3  # of the constant actions, by their scores in two short runs on tuning seeds


class Random(netsim.TaskController):
    def __init__(self):
        super().__init__(netsim.ProbingTask())

    def choose(self, seen, observations):
        return self.setup.rng.integers(self.task.action_space.nvec, size=(len(seen), 2))


def constant(action):
    name = f"{STEERING[action[0]]}, {PROBING[action[1]]}"
    return netsim.ProbingTask().controller(lambda it: np.tile(action, (len(it), 1)), name)


def scores(scenario, controllers, **options):
    return netsim.compare(scenario, controllers, jobs=1, **options).summary["controllers"]


def table(scenario):
    constants = [constant(it) for it in product(range(len(STEERING)), range(len(PROBING)))]
    tuned = scores(scenario, constants, seeds=2, overrides={"seed": 1_000_000, "duration_s": 1.5})
    finalists = sorted(constants, key=lambda it: -tuned[it.__name__][SCORE]["mean"])[:FINALISTS]
    names = ["itd3", "ippo", "ekf", "climber", Untrained, Random]
    found = scores(scenario, names + finalists, seeds=10, overrides=UNTRAINED)
    for it in sorted(finalists, key=lambda it: found[it.__name__][SCORE]["mean"])[:-1]:
        del found[it.__name__]  # the best is chosen on the test seeds, which favours it

    print(f"\n{scenario}: score, % | itd3's lead | ippo's lead | beam loss, dB | overhead, %")
    for name, metrics in found.items():
        leads = (
            paired_difference(found[agent][SCORE]["per_seed"], metrics[SCORE]["per_seed"])
            for agent in names[:2]
        )
        cells = [interval(metrics[SCORE], 100), *(interval(it, 100, sign="+") for it in leads)]
        cells += [f"{metrics['beam_loss_db']['mean']:.2f}"]
        cells += [f"{100 * metrics['overhead_fraction']['mean']:.2f}"]
        print(f"{name:<22}", *cells, sep=" | ", flush=True)


if __name__ == "__main__":
    for scenario in sys.argv[1:] or SCENARIOS:
        table(scenario)
