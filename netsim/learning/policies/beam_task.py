"""The V2V paper's observations, actions and rewards, and our variations on them."""

from typing import get_args

import numpy as np
from gymnasium import spaces

from netsim.antenna.codebook import DATA_LEVELS, STEEP
from netsim.antenna.designs import multilevel_codebook
from netsim.controllers.interface import KEEP, Decision, Setup
from netsim.controllers.observation import Observation
from netsim.core.compiled import Array
from netsim.core.errors import InputError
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
        self._earned = np.zeros((setup.rows, 2))  # since the link formed: bits, and slots

    def observe(self, seen: Observation) -> Array:
        columns = self._bearing(seen) if self._sees == "bearing" else self._positions(seen)
        features = np.array(columns, np.float32).T
        return np.where(np.isnan(features), np.float32(0), features.clip(-_LIMIT, _LIMIT))

    def act(self, seen: Observation, actions: Array) -> Decision:
        # The paper has one panel. Ours is the one that faces the partner.
        has_rear = self._has_rear[seen.codebook]
        rear = (abs(seen.bearing_rad) > np.pi / 2) & has_rear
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
                azimuth_rad = seen.bearing_rad + MAX_OFFSET_RAD * direction
            else:
                azimuth_rad = np.pi * rear + np.pi / 2 * 0.9999 * direction
            if not has_rear.all():
                azimuth_rad = np.where(has_rear, azimuth_rad, azimuth_rad.clip(-1.57, 1.57))
            place = np.minimum((width + 1) * len(DATA_LEVELS) / 2, len(DATA_LEVELS) - 1).astype(int)
        beam = np.empty(len(seen), int)
        for index, codebook in enumerate(self._codebooks):
            rows = seen.codebook == index
            by_number = (
                self._does == "codeword" and codebook.level is not None and STEEP in codebook.level
            )
            elevation_rad = None if by_number else seen.elevation_rad[rows]
            beams = [codebook.toward(azimuth_rad[rows], it, elevation_rad) for it in DATA_LEVELS]
            beam[rows] = place[rows].choose(beams)
        return Decision(np.where(np.isnan(seen.bearing_rad), KEEP, beam))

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

    def _bearing(self, seen: Observation) -> list[Array]:
        """Where the partner seems to be, and how the last beam fared."""
        bearing_rad, distance_m = seen.bearing_rad, seen.distance_m
        own, partner = seen.own, seen.partner
        azimuth_rad = _wrapped(bearing_rad, np.pi)  # on the panel that faces the partner
        return [
            np.log(np.maximum(distance_m, 1) / 100),
            azimuth_rad * (2 / np.pi),
            np.arcsinh(azimuth_rad * 30) / 2,
            distance_m * np.sin(bearing_rad) / 10,
            np.sign(np.cos(bearing_rad)),
            np.arcsinh(_wrapped(partner.heading_rad - own.heading_rad) * 30),
            (partner.speed_mps - own.speed_mps) / 5,
            seen.tracking,
            seen.sinr_db / 20,
            seen.partner_sinr_db / 20,
            (self._level[seen.codebook, seen.beam] - 4.5) / 1.5,
            np.arcsinh(_wrapped(self._azimuth_rad[seen.codebook, seen.beam] - bearing_rad) * 30),
        ]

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


def _wrapped(angle_rad: Array, period_rad: float = 2 * np.pi) -> Array:
    return (angle_rad + period_rad / 2) % period_rad - period_rad / 2
