"""What the shipped agents have learnt, on seeds 1 to 10, which no training or tuning has used.

python -m benchmarks.controllers.agents
"""

import numpy as np
import torch

import netsim
from benchmarks.controllers.printing import interval
from netsim.learning.policies.settings import agent_settings
from netsim.learning.policies.trained import Trained
from netsim.learning.training.loop import new_learner
from netsim.records.statistics import paired_difference

EFFICIENCY, ACCURACY = "spectral_efficiency_bps_hz", "tracking_accuracy"
LEVELS = (3, 4, 5, 6)


class Untrained(Trained):
    """The network that `itd3`'s training starts from."""

    def __init__(self, preset="bearing"):
        learner = new_learner(agent_settings("itd3", preset), 1, torch.device("cpu"))
        super().__init__(learner.policy.acting())


class FixedLevel(netsim.TaskController):
    """`itd3`'s task, always at one level and at zero offset."""

    def __init__(self, level):
        super().__init__(netsim.BeamTask())
        self.action = [(level - 4.5) / 2, 0]

    def choose(self, seen, observations):
        return np.tile(self.action, (len(seen), 1))


FIXED = {
    f"controllers.level-{level}": {"use": f"{__file__}:FixedLevel", "level": level}
    for level in LEVELS
}


def table(title, scenario, controllers, overrides):
    results = netsim.compare(scenario, controllers, overrides=overrides, seeds=10, jobs=2)
    found = results.summary["controllers"]
    print(f"\n{title}: bit/s/Hz | share of ekf's | itd3 less this one | accuracy, %")
    for name, metrics in found.items():
        efficiency = metrics[EFFICIENCY]
        share = efficiency["mean"] / found["ekf"][EFFICIENCY]["mean"]
        lead = paired_difference(found["itd3"][EFFICIENCY]["per_seed"], efficiency["per_seed"])
        cells = (interval(efficiency), f"{share:.1%}", interval(lead, sign="+"))
        print(f"{name:<14}", *cells, interval(metrics[ACCURACY], 100), sep=" | ", flush=True)


def main():
    for carrier_ghz in (24, 52, 71):
        names = ["ekf", "itd3", "itd3-absolute", "ippo", "level-6"]
        overrides = FIXED | {"radio.carrier_ghz": carrier_ghz}
        table(f"paper-v2v at {carrier_ghz} GHz", "paper-v2v", names, overrides)
    names = ["ekf", "itd3", "ippo", Untrained, *(f"level-{level}" for level in LEVELS)]
    table("highway", "highway", names, FIXED)


if __name__ == "__main__":
    main()
