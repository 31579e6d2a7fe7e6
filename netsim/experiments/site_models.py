"""Gives a library's sites their models: from scratch, by transfer, or over a simulated backhaul."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, cast

from netsim.core.defaults import DQN_STEPS, WATTS
from netsim.core.errors import InputError
from netsim.core.folders import MODEL_CARD
from netsim.core.plugins import running_plugins
from netsim.experiments.sites import SiteSource, describe, require_count, require_watts
from netsim.io.stored import checked
from netsim.learning.policies.dqn_settings import DqnSettings, dqn_options
from netsim.learning.policies.models import StoredModel
from netsim.learning.policies.purpose import Purpose
from netsim.learning.policies.q_network import QNetwork
from netsim.transfer.adapting import SiteModel, adapt, known_view, train_fully
from netsim.transfer.donors import Profile, rank_donors
from netsim.transfer.library import Entry, Library
from netsim.transfer.sharing import Backhaul, Peer, Work, share
from netsim.transfer.sites import TransferSite


@running_plugins()
def add_site(
    library: str | Path,
    name: str,
    source: SiteSource,
    *,
    steps: int = DQN_STEPS,
    preset: str = "default",
    options: Mapping[str, Any] | None = None,
    watts: float = WATTS,
) -> dict[str, Any]:
    """Store a site in a library. One with a scenario gets a model, trained from scratch.

    Args:
        library: The library's folder, which may be new.
        name: The site's name, which must be free.
        source: Its cell, its point cloud, or both.
        steps: How many steps to train for.
        preset: A set of the DQN's settings, such as "paper".
        options: Single settings to change.
        watts: The power at which CPU time is turned into an estimate of energy.

    Returns:
        The site's entry, as in `list_sites`.
    """
    sites = Library(library, may_be_new=True)
    sites.require_free(name)
    require_count("steps", steps)
    require_watts(watts)
    cloud, options = source.points, dqn_options(preset, options)
    if source.scenario is None:
        return describe(name, sites.store(name, cloud), watts)
    trained = train_fully(source.site, options, steps)
    return describe(name, _store(sites, name, source, trained, "netsim site add"), watts)


@running_plugins()
def adapt_site(
    library: str | Path,
    name: str,
    source: SiteSource,
    *,
    donors: int = 1,
    steps: int = DQN_STEPS,
    chamfer: bool = False,
    watts: float = WATTS,
) -> dict[str, Any]:
    """Store a site, with a model that is borrowed from a similar site with the same beams.

    Args:
        library: The library's folder.
        name: The site's name, which must be free.
        source: Its cell, and perhaps a point cloud.
        donors: How many of the nearest sites to try. The best is used.
        steps: The limit on the steps of training.
        chamfer: Whether to choose donors by the paper's Chamfer distance, and not by their views.
        watts: The power at which CPU time is turned into an estimate of energy.

    Returns:
        The site's entry, as in `list_sites`.
    """
    sites = Library(library)
    sites.require_free(name)
    require_count("donors", donors)
    require_count("steps", steps)
    require_watts(watts)
    models = _fitting_models(sites, source.site)
    trained = _borrow(sites, models, source.site, _profile(source, chamfer), donors, steps)
    return describe(name, _store(sites, name, source, trained, "netsim site adapt"), watts)


@running_plugins()
def share_site(
    library: str | Path,
    source: SiteSource,
    *,
    name: str = "new gNB",
    backhaul: Mapping[str, Any] | None = None,
    chamfer: bool = False,
    watts: float = WATTS,
) -> dict[str, Any]:
    """Simulate a new gNB that fetches a model from the library's sites. Nothing is stored.

    Args:
        library: The library's folder.
        source: The new gNB's cell.
        name: Its name in the messages.
        backhaul: Settings to change, such as `{"delay_ms": 20, "loss": 0.1}`.
        chamfer: Whether to choose donors by the paper's Chamfer distance, and not by their views.
        watts: The power at which CPU time is turned into an estimate of energy.

    Returns:
        Its entry, with the time to service, the bytes sent and every message.
    """
    sites, rules = Library(library), checked(Backhaul, backhaul or {}, "backhaul")
    require_watts(watts)
    models, trained = _fitting_models(sites, source.site), []
    new, peers = _profile(source, chamfer), []
    for it in sites.names():
        cloud, view = sites.profile(it)
        peers.append(Peer(it, cloud, len(models[it].weights) if it in models else 0, view))

    def work(donor: str | None) -> Work:
        lent = {donor: models[donor]} if donor else {}
        trained.append(_borrow(sites, lent, source.site, new, 1, DQN_STEPS))
        return work_of(trained[0])

    exchange = share(Peer(name, new.cloud, 0, new.view), peers, work, rules, source.site.seed)
    entry = Entry(format=1, points=len(source.points), training=trained[0].training)
    return describe(name, entry, watts) | exchange.summary()


def work_of(trained: SiteModel) -> Work:
    size_bytes = trained.network.parameters.nbytes
    return Work(trained.training.how.partition(",")[0], trained.training.cost.macs, size_bytes)


def write_model(trained: SiteModel, site: TransferSite, command: str, folder: Path) -> None:
    network = trained.network
    StoredModel.write(
        folder,
        network.weights,
        command=command,
        steps=trained.training.cost.steps,
        settings=network.settings,
        trained_for=Purpose.of(site.scenario, network.settings),
    )


def _store(
    sites: Library, name: str, source: SiteSource, trained: SiteModel, command: str
) -> Entry:
    write = partial(write_model, trained, source.site, command)
    view = known_view(trained.network, source.site) if source.view else None
    return sites.store(name, source.points, trained.training, write, view)


def _profile(source: SiteSource, chamfer: bool) -> Profile:
    return Profile(source.points, None if chamfer else source.view)


def _borrow(
    sites: Library,
    models: Mapping[str, StoredModel],
    site: TransferSite,
    profile: Profile,
    donors: int,
    steps: int,
) -> SiteModel:
    """Adapt the best of the nearest `donors` models, and record where it came from."""
    names = list(models)
    ranked = rank_donors(profile, [sites.profile(it) for it in names], donors)
    matches = {names[it.place]: it for it in ranked}
    network, training = adapt(site, {it: _network(models[it]) for it in matches}, steps)
    for donor in training.lineage:
        theirs, match = sites.entry(donor).training, matches[donor]
        training = training.model_copy(
            update={
                "lineage": (donor, *(theirs.lineage if theirs else ())),
                "donor_distance_m2": match.distance_m2,
                "donor_gap_deg": match.gap_deg,
                "donor_cost": theirs and theirs.cost,
            }
        )
    return SiteModel(network, training)


def _fitting_models(sites: Library, site: TransferSite) -> dict[str, StoredModel]:
    folders = {name: sites.folder / name for name in sites.names()}
    models = {
        name: StoredModel.read(it) for name, it in folders.items() if (it / MODEL_CARD).exists()
    }
    return {
        name: it for name, it in models.items() if it.misfit(site.scenario, inputs=False) is None
    }


def _network(model: StoredModel) -> QNetwork:
    if not isinstance(model.card.settings, DqnSettings):
        raise InputError(f"{model.folder}: a site's model must be a dqn")
    return model.load(lambda weights: QNetwork.of(cast(DqnSettings, model.card.settings), weights))
