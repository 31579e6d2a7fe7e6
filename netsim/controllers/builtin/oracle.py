from netsim.controllers.interface import Controller, Decision, Wake
from netsim.controllers.observation import Observation


class Oracle(Controller):
    """Is handed the strongest codeword pair. It bounds the wanted signal, not the SINR."""

    wake_on = Wake.NEW | Wake.FAILED
    needs_truth = True

    def decide(self, seen: Observation) -> Decision:
        return Decision(beam=seen.best_beam)
