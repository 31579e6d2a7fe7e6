"""Choices of beams that need no learning. Each gives a beam for each of a site's test points."""

import numpy as np

from netsim.core.compiled import Array
from netsim.transfer.sites import TransferSite


def fixed_beam(site: TransferSite) -> Array:
    """The one that is best on the training points."""
    return np.full(len(site.test.rsrp), site.training.best_fixed_beam)


def by_geometry(site: TransferSite) -> Array:
    """The beam with the most gain along the straight line to the user, even through a wall."""
    places_m, codebook = site.from_gnb_m(site.test), site.codebook
    gains = codebook.gains(np.angle(places_m), np.arctan2(-site.below_m, abs(places_m)))
    return abs(gains[codebook.at_level(None)]).argmax(axis=0)


def by_map(site: TransferSite) -> Array:
    """The best beam of the nearest training point: a look-up in a channel knowledge map."""
    nearest = abs(site.test.places_m[:, None] - site.training.places_m).argmin(axis=1)
    return site.training.rsrp[nearest].argmax(axis=1)
