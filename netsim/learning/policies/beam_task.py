"""The V2V paper's observations, actions and rewards, and our variations on them."""

import math
from typing import get_args

import numpy as np
from gymnasium import spaces

from netsim.antenna.codebook import DATA_LEVELS, STEEP
from netsim.antenna.designs import multilevel_codebook
from netsim.controllers.interface import KEEP, Decision, Setup
from netsim.controllers.observation import Observation
from netsim.core.compiled import Array, kernel
from netsim.core.errors import InputError
from netsim.core.maths import wrapped
from netsim.core.motion import ECHO, OWN, PARTNER, SENSED
from netsim.learning.policies.layout import (
    FEATURES,
    PANEL_CODEWORDS,
    Does,
    Earns,
    Sees,
    missing_input,
)
from netsim.learning.policies.task import Task
from netsim.records.slots import IDLE, SlotLog

MAX_OFFSET_RAD = np.radians(6)
_LIMIT = 10.0


class BeamTask(Task):
    """The task in which each end chooses one codeword in each frame.

    docs/environments.md describes each choice. The equations are those of the V2V paper.

    Args:
        observation: "bearing", "eq14" or "eq16". Each is 12 numbers for a row.
        action: "offset" or "absolute", which are 2 numbers in [-1, 1], or "codeword".
        reward: "eq15", the spectral efficiency, or "eq17", which also penalises failures.
    """

    def __init__(
        self, observation: Sees = "bearing", action: Does = "offset", reward: Earns = "eq15"
    ) -> None:
        for value, options in ((observation, Sees), (action, Does), (reward, Earns)):
            if value not in get_args(options):
                raise InputError(f"'{value}' is not one of {', '.join(get_args(options))}")
        self._sees, self._does, self._earns = observation, action, reward
        self.observation_space = spaces.Box(-_LIMIT, _LIMIT, (FEATURES,))
        self.action_space = (
            spaces.Discrete(PANEL_CODEWORDS) if action == "codeword" else spaces.Box(-1, 1, (2,))
        )

    def start(self, setup: Setup) -> None:
        if reason := missing_input(self._sees, setup.sensing.source):
            raise InputError(reason)
        if any(codebook.azimuth_rad is None for codebook in setup.codebooks):
            raise InputError("BeamTask needs a codebook with angles; for others, write a Task")
        # By codebook and codeword, with a last entry for no beam.
        shape = (len(setup.codebooks), 1 + max(map(len, setup.codebooks)))
        self._azimuth_rad, self._level = np.full((2, *shape), np.nan)
        for index, codebook in enumerate(setup.codebooks):
            self._azimuth_rad[index, : len(codebook)] = codebook.azimuth_rad
            level = 0 if codebook.level is None else codebook.level
            self._level[index, : len(codebook)] = np.where(level, level, DATA_LEVELS[-1])
        self._codebooks, self._papers = setup.codebooks, multilevel_codebook(setup.radio.columns)
        self._has_rear = np.nanmin(np.cos(self._azimuth_rad), axis=1) < 0
        # Where beams differ in azimuth alone, an action names that azimuth itself. Nor is a
        # codeword that is chosen by its number swapped for a steep one.
        self._ignores_elevation = [
            it.elevation_rad is None
            or (self._does == "codeword" and it.level is not None and STEEP in it.level)
            for it in setup.codebooks
        ]
        self._earned = np.zeros((setup.rows, 2))  # since the link formed: bits, and slots

    def observe(self, seen: Observation) -> Array:
        if self._sees == "bearing":
            features = np.empty((len(seen), FEATURES), np.float32)
            known = (seen.table, seen.fixes, seen.bearing_rad, seen.distance_m)
            _describe_bearings(features, known, self._azimuth_rad, self._level)
        else:
            features = np.array(self._positions(seen), np.float32).T
        return np.where(np.isnan(features), np.float32(0), features.clip(-_LIMIT, _LIMIT))

    def act(self, seen: Observation, actions: Array) -> Decision:
        # The paper has one panel. Ours is the one that faces the partner.
        has_rear, bearing_rad = self._has_rear[seen.codebook], seen.bearing_rad
        rear = (abs(bearing_rad) > np.pi / 2) & has_rear
        if self._does == "codeword":
            if actions.min(initial=0) < 0 or actions.max(initial=0) >= PANEL_CODEWORDS:
                raise InputError(f"an action must be from 0 to {PANEL_CODEWORDS - 1}")
            # On another codebook, the paper's codeword stands for its direction and its level.
            chosen = actions + PANEL_CODEWORDS * rear
            azimuth_rad = np.asarray(self._papers.azimuth_rad)[chosen]
            place = np.asarray(self._papers.level)[chosen] - DATA_LEVELS[0]
        else:
            width, direction = actions.clip(-1, 1).T
            if self._does == "offset":
                azimuth_rad = bearing_rad + MAX_OFFSET_RAD * direction
            else:
                azimuth_rad = np.pi * rear + np.pi / 2 * 0.9999 * direction
            if not has_rear.all():
                azimuth_rad = np.where(has_rear, azimuth_rad, azimuth_rad.clip(-1.57, 1.57))
            place = np.minimum((width + 1) * len(DATA_LEVELS) / 2, len(DATA_LEVELS) - 1).astype(int)
        return Decision(
            np.where(np.isnan(bearing_rad), KEEP, self._beams(seen, azimuth_rad, place))
        )

    def reward(self, seen: Observation, frame: SlotLog) -> Array:
        bits = np.asarray(super().reward(seen, frame))
        if self._earns == "eq15":
            return bits
        # Eq. 17: each direction that fails in a slot costs the link's mean so far.
        alive = frame.phase != IDLE
        earned = np.where(seen.new[:, None], 0, self._earned[seen.row])
        failures = (~frame.passes & alive[:, None]).sum(axis=1).mean(axis=1)
        self._earned[seen.row] = earned + np.column_stack([bits, alive.mean(axis=1)])
        return bits - earned[:, 0] / np.maximum(earned[:, 1], 1e-9) * failures

    def _beams(self, seen: Observation, azimuth_rad: Array, place: Array) -> Array:
        """Each row's codeword toward an azimuth, at a place in DATA_LEVELS."""
        groups = seen.codebook * len(DATA_LEVELS) + place
        order = groups.argsort()
        azimuth_rad, elevation_rad = azimuth_rad[order], seen.elevation_rad[order]
        beam, start = np.empty(len(seen), int), 0
        for group, count in enumerate(np.bincount(groups).tolist()):
            if count:
                (index, own), rows = divmod(group, len(DATA_LEVELS)), slice(start, start + count)
                up_rad = None if self._ignores_elevation[index] else elevation_rad[rows]
                found = self._codebooks[index].toward(azimuth_rad[rows], DATA_LEVELS[own], up_rad)
                beam[order[rows]], start = found, rows.stop
        return beam

    def _positions(self, seen: Observation) -> list[Array]:
        """Eq. 14 or eq. 16: four positions, or differences of them, each with a speed."""
        fixes = seen.fixes[:, [OWN, SENSED, PARTNER, ECHO]].T
        place_m = fixes["position_m"] @ np.array([1, 1j])
        if self._sees == "eq14":
            x, y = place_m.real / 1000, place_m.imag / 20
        else:
            own_m, sensed_m, partner_m, echo_m = place_m
            gaps_m = np.array([own_m - sensed_m, sensed_m - echo_m, partner_m - echo_m])
            gaps_m = np.vstack([gaps_m, -gaps_m[1]])
            # In the frame of the panel, which turns with the vehicle, and on a compressed scale.
            rear = abs(seen.bearing_rad) > np.pi / 2
            gaps_m *= np.exp(-1j * (seen.own.heading_rad + np.pi * rear))
            x, y = np.arcsinh(gaps_m.real / 20) / 2, np.arcsinh(gaps_m.imag / 4)
        speed = (fixes["speed_mps"] - 25) / 5
        return [part[source] for source in range(4) for part in (x, y, speed)]


@kernel
def _describe_bearings(
    features: Array, known: tuple[Array, ...], azimuths_rad: Array, levels: Array
) -> None:
    """Where the partner seems to be, and how the last beam fared."""
    table, fixes, bearings_rad, distances_m = known
    for row in range(len(table)):
        seen, own, partner, feature = (
            table[row],
            fixes[row, OWN],
            fixes[row, PARTNER],
            features[row],
        )
        bearing_rad, distance_m = bearings_rad[row], distances_m[row]
        azimuth_rad = wrapped(2 * bearing_rad) / 2  # on the panel that faces the partner
        off_beam_rad = azimuths_rad[seen.codebook, seen.beam] - bearing_rad
        feature[0] = math.log(np.maximum(distance_m, 1) / 100)
        feature[1] = azimuth_rad * (2 / math.pi)
        feature[2] = math.asinh(azimuth_rad * 30) / 2
        feature[3] = distance_m * math.sin(bearing_rad) / 10
        feature[4] = np.sign(math.cos(bearing_rad))
        feature[5] = math.asinh(wrapped(partner.heading_rad - own.heading_rad) * 30)
        feature[6] = (partner.speed_mps - own.speed_mps) / 5
        feature[7] = seen.tracking
        feature[8] = seen.sinr_db / 20
        feature[9] = seen.partner_sinr_db / 20
        feature[10] = (levels[seen.codebook, seen.beam] - 4.5) / 1.5
        feature[11] = math.asinh(wrapped(off_beam_rad) * 30)
