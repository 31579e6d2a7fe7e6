"""The controller that runs the transfer paper's Q network."""

import numpy as np

from netsim.antenna.codebook import DATA_LEVELS
from netsim.controllers.builtin.sweeps import Exhaustive
from netsim.controllers.interface import KEEP, Decision, Setup
from netsim.controllers.observation import LEAD, Observation
from netsim.controllers.procedures import Level, Procedure, p3
from netsim.core.compiled import Array
from netsim.learning.policies.q_network import QNetwork

PATIENCE_MS = 50  # for pointing and random access, before it sweeps
_USER_SWEEP = Procedure(p3(Level(DATA_LEVELS[-1])))


class Dqn(Exhaustive):
    """The gNB picks its beam by a Q network. The user points at the site, then tries its own beams.

    A link that has not aligned in time sweeps as `exhaustive` does.
    """

    def __init__(self, network: QNetwork) -> None:
        super().__init__()
        self._network, self._track = network, _USER_SWEEP

    def start(self, setup: Setup) -> None:
        super().start(setup)
        self._since_ns = np.zeros(setup.rows, int)

    def decide(self, seen: Observation) -> Decision:
        self._since_ns[seen.row[seen.new | seen.failed]] = seen.time_ns
        lost = np.isnan(seen.bearing_rad)
        late = lost | (seen.time_ns - self._since_ns[seen.row] >= PATIENCE_MS * 1e6)
        align, beam = late & ~seen.tracking, np.full(len(seen), KEEP)
        for index in np.unique(seen.codebook[~lost & ~align]).tolist():
            codebook, rows = self.setup.codebooks[index], (seen.codebook == index) & ~lost & ~align
            if (users := rows & (seen.role != LEAD) & ~seen.tracking).any():
                beam[users] = codebook.toward(seen.bearing_rad[users])
            if (cells := rows & (seen.role == LEAD)).any():
                beam[cells] = self._chosen(seen, cells, codebook.at_level(None))
        return Decision(beam, self.procedures(seen, align, seen.tracking))

    def _chosen(self, seen: Observation, rows: Array, beams: Array) -> Array:
        places_m = seen.distance_m[rows] * np.exp(1j * seen.bearing_rad[rows])
        present = seen.beam[rows] - beams[0]  # the narrowest codewords are numbered in a run
        return beams[self._network.best(self._network.inputs(places_m, present))]
