"""Gets a site its model: from scratch, or from a donor's."""

import math
from collections.abc import Mapping
from time import process_time
from typing import Any, NamedTuple

import numpy as np

from netsim.core.defaults import DQN_STEPS
from netsim.learning.policies.dqn_settings import DqnSettings, frugal_schedules, usual_learning_rate
from netsim.learning.policies.q_network import QNetwork
from netsim.learning.training.dqn import check_macs, greedy_lap, learn
from netsim.learning.training.route import RSRP_WEIGHT
from netsim.transfer.baselines import by_geometry, fixed_beam
from netsim.transfer.library import Cost, Training
from netsim.transfer.sites import TransferSite
from netsim.transfer.views import View, mirrored_beams

GOOD_ENOUGH = 0.95  # of the best reward
# Of the way from a beam chosen blind to the best. Below this, fine-tuning costs more than it saves.
_WORTH_TUNING = 0.4


class SiteModel(NamedTuple):
    network: QNetwork
    training: Training  # its lineage and the donor's cost are left for the library to fill in


def blank_network(site: TransferSite, options: Mapping[str, Any]) -> QNetwork:
    route, beams = site.training, site.training.rsrp.shape[1]
    fitted = {
        "width": min(max(3 * beams, 12), 128),
        "harmonics": min(beams, 32),
        "learning_rate": usual_learning_rate(beams),
        "beams": beams,
        "scale_m": float(np.sqrt(np.mean(abs(route.places_m) ** 2))) or 1.0,
        "below_m": site.below_m,
    }
    return QNetwork.new(DqnSettings.model_validate({**fitted, **options}), site.seed)


def fitted_network(donor: QNetwork, site: TransferSite) -> QNetwork:
    """A donor's network on a site's mast. One that has learnt plain bearings stays as it is."""
    if donor.settings.below_m is None:
        return donor
    return borrowed_network(donor, {"below_m": site.below_m})


def known_view(network: QNetwork, site: TransferSite) -> View:
    """A site's view, in the mirrors that its model has learnt."""
    if not network.settings.mirrors:
        return site.view
    return View(site.view.directions, tuple(mirrored_beams(site.codebook)))


def borrowed_network(donor: QNetwork, options: Mapping[str, Any]) -> QNetwork:
    return QNetwork(donor.settings.model_copy(update=options), donor.parameters.copy())


def score(network: QNetwork, site: TransferSite) -> float:
    """The share of the best RSRP that it gets on the test points."""
    return site.test.rsrp_ratio(greedy_lap(network, site.test))


def fixed_beam_score(site: TransferSite) -> float:
    """The same for the beam that is best on the training points."""
    return site.test.rsrp_ratio(fixed_beam(site))


def train_fully(
    site: TransferSite, options: Mapping[str, Any], steps: int = DQN_STEPS
) -> SiteModel:
    meter, network = _CostMeter(site), blank_network(site, {"mirrors": True, **options})
    meter.learn(network, steps, math.inf)
    return meter.close(network, None, "trained from scratch")


def adapt(site: TransferSite, donors: Mapping[str, QNetwork], steps: int = DQN_STEPS) -> SiteModel:
    """Check each donor's model, and fine-tune the best, unless that would hurt.

    Learning stops at 95% of the most that any choice of beams earns on the training points.
    """
    meter, route = _CostMeter(site), site.training
    enough = GOOD_ENOUGH * route.best_reward
    from_scratch, fine_tuning = frugal_schedules(route.rsrp.shape[1])
    donors = {name: fitted_network(it, site) for name, it in donors.items()}
    rewards = {name: meter.learn(network, 0, enough) for name, network in donors.items()}
    donor = max(rewards, key=rewards.__getitem__, default=None)
    tuned, tuned_reward, why = None, -math.inf, "there was no donor"
    if donor is not None:
        if rewards[donor] >= enough:
            return meter.close(donors[donor], donor, "good enough untouched")
        why, blind = f"{donor}'s model was too poor here", RSRP_WEIGHT * route.rsrp.mean()
        if rewards[donor] > blind + _WORTH_TUNING * (route.best_reward - blind):
            tuned = borrowed_network(donors[donor], fine_tuning)
            tuned_reward = meter.learn(tuned, steps, enough)
            why = f"fine-tuning {donor}'s model fell short"
    if tuned_reward < enough:
        fresh = blank_network(site, from_scratch)
        if meter.learn(fresh, steps, enough) > tuned_reward:
            return meter.close(fresh, None, f"trained from scratch, as {why}")
    assert tuned is not None
    return meter.close(tuned, donor, "fine-tuned")


class _CostMeter:
    """Adds up all the learning and checking that is done for one site."""

    def __init__(self, site: TransferSite) -> None:
        self._site = site
        self._steps = self._macs = 0
        self._cpu_s = 0.0

    def learn(self, network: QNetwork, steps: int, enough: float) -> float:
        site = self._site
        route = site.mirrored_training if steps and network.settings.mirrors else site.training
        started_s = process_time()
        checks = learn(network, route, steps, site.seed, enough)
        self._cpu_s += process_time() - started_s
        self._steps += checks[-1].steps
        self._macs += checks[-1].macs + len(checks) * check_macs(network, route)
        return max(it.reward for it in checks)

    def close(self, network: QNetwork, donor: str | None, how: str) -> SiteModel:
        training = Training(
            how=how,
            lineage=(donor,) if donor else (),
            rsrp_ratio=score(network, self._site),
            fixed_beam_ratio=fixed_beam_score(self._site),
            geometry_ratio=self._site.test.rsrp_ratio(by_geometry(self._site)),
            cost=Cost(steps=self._steps, macs=self._macs, cpu_s=self._cpu_s),
        )
        return SiteModel(network, training)
