"""The baselines for measured data."""

import numpy as np
import scipy  # which imports its parts only when they are used

from netsim.controllers.interface import KEEP, Controller, Decision
from netsim.controllers.measurements import Measurements, search_coordinates
from netsim.controllers.observation import Observation
from netsim.core.errors import InputError


class EveryBeam(Controller):
    """Measures all the beams, whatever the limit on probes, and takes the strongest."""

    def decide(self, seen: Observation) -> Decision:
        beams = np.arange(self.setup.codebooks[0].data_size)
        return Decision(probes=np.tile(beams, (len(seen), 1)) if seen.at_frame_start else None)


class Knn(Controller):
    """From position alone: the beam that was most often best at the nearest samples."""

    def __init__(self, neighbours: int = 15) -> None:
        if not (isinstance(neighbours, int) and 1 <= neighbours <= 10_000):
            raise InputError("neighbours must be a whole number from 1 to 10,000")
        self._neighbours = neighbours

    def fit(self, measured: Measurements) -> None:
        measured = measured.select(np.isfinite(measured.position_m.sum(axis=1)))
        if not len(measured):
            raise InputError("it needs positions to learn from")
        self._moving = measured.moving
        self._tree = scipy.spatial.KDTree(search_coordinates(measured.position_m, self._moving))
        shares = 10 ** ((measured.rsrp_dbm - measured.rsrp_dbm.max(axis=1, keepdims=True)) / 10)
        # A vote for the best beam. Power only breaks ties.
        self._votes = (shares == 1) + shares / (2 * self._neighbours)

    def decide(self, seen: Observation) -> Decision:
        beam, known = np.full(len(seen), KEEP), seen.partner.has_position
        ranks = np.arange(min(self._neighbours, self._tree.n)) + 1
        _, nearest = self._tree.query(
            search_coordinates(seen.partner.position_m[known], self._moving), ranks
        )
        beam[known] = self._votes[nearest].sum(axis=1).argmax(axis=1)
        return Decision(beam)
