"""Races to a good reward, between learning from scratch and learning from each donor's model."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from netsim.learning.policies.dqn_settings import PRESETS, frugal_schedules
from netsim.learning.policies.q_network import QNetwork
from netsim.learning.training.dqn import Check, check_macs, greedy_lap, learn
from netsim.transfer.adapting import GOOD_ENOUGH, blank_network, borrowed_network, train_fully
from netsim.transfer.sites import TransferSite

SCRATCH = "scratch"


class Learners(NamedTuple):
    """The options of a donor's own training, of learning from scratch, and of fine-tuning."""

    donor: Mapping[str, Any]
    scratch: Mapping[str, Any]
    fine_tuning: Mapping[str, Any]
    steps: int


def learners_of(preset: str, beams: int, steps: int) -> Learners:
    if preset == "default":
        return Learners({}, *frugal_schedules(beams), steps)
    # The paper does not say how it fine-tunes. Ours goes on from where the donor's epsilon ended.
    return Learners(PRESETS[preset], PRESETS[preset], {"exploration": 0.04}, steps)


class Race(NamedTuple):
    """What it took to reach 95% of the best reward, or all that was spent in failing to."""

    macs: int
    steps: int
    cpu_s: float
    reached: bool
    checks: list[Check]


def best_reward(site: TransferSite, steps: int) -> float:
    """What the most thorough learner gets on a site, whoever races there."""
    network = train_fully(site, {"mirrors": False}, steps).network
    return site.training.lap_reward(greedy_lap(network, site.training))


def races(
    site: TransferSite,
    best: float,
    donors: Mapping[str, QNetwork],
    learners: Learners,
    whole: bool = False,
) -> dict[str, Race]:
    """From scratch, and from each donor. With `whole`, they go on to the end, for their curves.

    Checks along the way only measure, and are free. Each learner pays for the one that it passes,
    and a borrowed model for its first.
    """
    networks = {SCRATCH: blank_network(site, learners.scratch)}
    networks |= {name: borrowed_network(it, learners.fine_tuning) for name, it in donors.items()}
    enough, found = GOOD_ENOUGH * best, {}
    for name, network in networks.items():
        checks = learn(
            network, site.training, learners.steps, site.seed, math.inf if whole else enough
        )
        last = next((it for it in checks if it.reward >= enough), checks[-1])
        paid = 2 if name != SCRATCH and last.steps else 1
        macs = last.macs + paid * check_macs(network, site.training)
        found[name] = Race(macs, last.steps, last.cpu_s, last.reward >= enough, checks)
    return found


class RaceSetup(NamedTuple):
    site: TransferSite
    best: float | None  # the reward to aim at, if it is known already
    donors: dict[str, QNetwork]
    whole: bool = False


def run_races(
    learners: Learners, setup: RaceSetup, advance: Callable[[float], None]
) -> tuple[float, dict[str, Race]]:
    best = best_reward(setup.site, learners.steps) if setup.best is None else setup.best
    found = races(setup.site, best, setup.donors, learners, setup.whole)
    advance(1)
    return best, found
