"""`fusion` on measured beams, where recorded drives take the place of the beams' patterns."""

import numpy as np

from netsim.controllers.builtin.fusion.belief import BELIEF, correct, predict, restart
from netsim.controllers.builtin.fusion.fingerprints import DEPTH_DB, Fingerprints
from netsim.controllers.interface import Controller, Decision, Setup
from netsim.controllers.measurements import Measurements
from netsim.controllers.observation import Observation
from netsim.core.compiled import Array, kernel

# The belief's radians are beams here, and a sample is a tenth of its second.
_STEP, _RATE = 0.1, 1.5
_WANDER, _WANDER_PER_MOVE = 0.07, 0.05  # a sample, and for each beam that the map moves, squared
_SHAPE_DB, _LEVEL_DB = 0.25, 1.5  # how far probes may lie from an example that matches
_TAIL = 6


class MeasuredFusion(Controller):
    """Tracks the strongest beam's offset from a learnt map, and probes the likeliest beams."""

    def fit(self, measured: Measurements) -> None:
        self._fingerprints = Fingerprints(measured)

    def start(self, setup: Setup) -> None:
        self._beliefs = np.zeros(setup.rows, BELIEF)
        self._placed = np.zeros(setup.rows, bool)  # whether the last sample had a position

    def decide(self, seen: Observation) -> Decision:
        fingerprints, beliefs = self._fingerprints, self._beliefs
        if seen.at_frame_start:
            lobe, variance = fingerprints.map(seen.partner.position_m)
            reference = beliefs["reference_rad"][seen.row]
            moved = fingerprints.apart(lobe, reference)
            mapped = (lobe, moved, variance)
            _advance(
                beliefs, seen.table, self._placed, mapped, fingerprints.span, fingerprints.period
            )
        elif not seen.finished.any():
            return Decision()
        held = beliefs[seen.row]
        errors = fingerprints.apart(
            fingerprints.lobe, (held["reference_rad"] + held["offset_rad"])[:, None]
        )
        tails = 1 + errors**2 / (_TAIL * held["variance_rad2"][:, None])
        weights = fingerprints.rarity / tails**3.5  # (row, example)
        if seen.at_frame_start:
            likeliest = np.argsort(-weights @ fingerprints.votes, axis=1)
            return Decision(likeliest[:, 0], probes=likeliest[:, : self.probe_limit])

        probed = ~np.isnan(seen.rsrp_dbm)
        beams = np.nonzero(probed)[1].reshape(len(seen), -1)
        heard_dbm = np.take_along_axis(seen.rsrp_dbm, beams, axis=1)
        weights *= self._likelihood(beams, heard_dbm)
        weights /= weights.sum(axis=1, keepdims=True)
        error = (weights * errors).sum(axis=1)
        _correct(beliefs, seen.row, error, (weights * errors**2).sum(axis=1) - error**2)

        # The strongest probe wins if any probe does. A beam left out may yet be likelier.
        chances = weights @ fingerprints.votes
        among_probes = (chances * probed).sum(axis=1)
        chances[probed] = 0
        chances[np.arange(len(seen)), np.nanargmax(seen.rsrp_dbm, axis=1)] = among_probes
        return Decision(chances.argmax(axis=1))

    def _likelihood(self, beams: Array, heard_dbm: Array) -> Array:
        examples_dbm = self._fingerprints.rsrp_dbm
        floor_dbm = np.maximum(heard_dbm.max(axis=1, keepdims=True) - DEPTH_DB, examples_dbm.min())
        gaps_db = np.maximum(heard_dbm, floor_dbm)[..., None] - examples_dbm[beams]
        misfit = gaps_db.var(axis=1) * (4 / _SHAPE_DB**2) + (gaps_db.mean(axis=1) / _LEVEL_DB) ** 2
        return (1 + misfit.astype(float) / 4) ** -4


@kernel
def _advance(
    beliefs: Array,
    status: Array,
    was_placed: Array,
    mapped: tuple[Array, ...],
    span: Array,
    period: float,
) -> None:
    """Without a position the reference stays, and the offset does all the moving."""
    (lobe, move, variance), low, high = mapped, span[0], span[1]
    for index in range(len(status)):
        row, placed = status[index].row, not np.isnan(lobe[index])
        belief, found = beliefs[row], placed and not was_placed[row]
        was_placed[row] = placed
        if status[index].new or (found and belief.variance_rad2 > 1 + variance[index]):
            belief.reference_rad = lobe[index] if placed else (low + high) / 2
            restart(belief, 0.0, 1 + (variance[index] if placed else (high - low) ** 2), _RATE)
        elif placed and not found:
            moved, belief.reference_rad = move[index], lobe[index]
            wander = _WANDER + _WANDER_PER_MOVE * moved**2
            predict(belief, _STEP, wander, _RATE * np.sqrt(1 + moved**2))
        else:
            if found:  # the offset has already made the move
                belief.reference_rad = lobe[index]
                belief.offset_rad -= move[index]
            predict(belief, _STEP, 1.0, 10 * _RATE)
        if period == np.inf:
            expected = belief.reference_rad + belief.offset_rad
            belief.offset_rad += min(max(expected, low), high) - expected


@kernel
def _correct(beliefs: Array, rows: Array, error: Array, variance: Array) -> None:
    for index in range(len(rows)):
        belief = beliefs[rows[index]]
        correct(belief, error[index], min(variance[index] + 0.01, 4 * belief.variance_rad2))
