"""`ProbingTask`: each end chooses how to steer, and what to probe."""

import numpy as np
from gymnasium import spaces

from netsim.controllers.interface import Decision, Setup, Wake
from netsim.controllers.observation import Observation
from netsim.controllers.procedures import TRY_LISTED, Level, Procedure, Step, own_lists
from netsim.core.compiled import Array
from netsim.core.errors import InputError
from netsim.learning.policies.layout import PROBING, PROBING_FEATURES, STEERING
from netsim.learning.policies.probing import steering
from netsim.learning.policies.probing.aim import AIM
from netsim.learning.policies.probing.features import describe
from netsim.learning.policies.probing.geometry import (
    AROUND_LIST,
    MOST_PROBES,
    SECTOR_LIST,
    BeamGeometry,
    Nearby,
)
from netsim.learning.policies.task import Task
from netsim.records.slots import TRACKING, SlotLog

_GAP = 4.0  # 6 dB, from Shannon's limit to what link adaptation uses


class ProbingTask(Task):
    """The task in which each end chooses, in each frame, how to steer and what to probe.

    Its 32 features and its options are relative to the present beam, in beam widths and dB, so one
    policy runs on any codebook. docs/environments.md lists them. The reward is the share that the
    link got of the rate that its best pair of beams would have given without probes.
    """

    wake_on = Wake.NEW

    def __init__(self) -> None:
        self.observation_space = spaces.Box(-5, 5, (PROBING_FEATURES,))
        self.action_space = spaces.MultiDiscrete([len(STEERING), len(PROBING)])

    def start(self, setup: Setup) -> None:
        level, radio = setup.protocol.sweep_level, setup.radio
        self._geometry = BeamGeometry.stacked(setup.codebooks, level)
        self._aims = np.zeros(setup.rows, AIM)
        self._probed = np.empty(self._geometry.place.shape[1], int)
        self._most_probes = min(MOST_PROBES, len(self._probed))
        faintest_dbm = setup.noise_dbm + radio.detection_db
        self._radio = (setup.noise_dbm, faintest_dbm, float(setup.sensing.position_error_m))
        self._cap_lin = 10 ** (radio.max_sinr_db / 10)
        self._measure = Procedure(*own_lists(use_strongest=False))
        self._acquire = Procedure(*own_lists(use_strongest=True))
        sector, around = Nearby(SECTOR_LIST, level), Nearby(AROUND_LIST, level)
        self._sector = Procedure(Step(sector, sector))
        self._around = Procedure(Step(around, around))
        self._sweep = Procedure(Step(Level(level), Level(level), ssb=bool(setup.cells)))

    def observe(self, seen: Observation) -> Array:
        features = np.empty((len(seen), PROBING_FEATURES), np.float32)
        sighting = (seen.bearing_rad, seen.elevation_rad, seen.distance_m)
        known = (seen.table, seen.rsrp_dbm, *sighting)
        describe(features, self._aims, known, self._geometry, self._radio, self._probed)
        return features

    def act(self, seen: Observation, actions: Array) -> Decision:
        if not ((actions >= 0) & (actions < (len(STEERING), len(PROBING)))).all():
            raise InputError("an action is a steering from 0 to 4, and a probing from 0 to 7")
        beam, probing = np.empty((2, len(seen)), int)
        listed = np.empty((len(seen), self._most_probes), int)
        chosen = np.array(actions, int, order="C")
        steering.steer((beam, probing, listed), self._aims, seen.table, chosen, self._geometry)
        own = (probing > steering.NONE) & (probing <= steering.AROUND)
        start = {
            self._measure: own & seen.tracking,
            self._acquire: own & ~seen.tracking,
            self._sector: probing == steering.SECTOR_PAIRS,
            self._around: (probing == steering.ALL_PAIRS) & seen.tracking,
            self._sweep: (probing == steering.ALL_PAIRS) & ~seen.tracking,
            TRY_LISTED: probing == steering.DIRECT_PAIRS,
        }
        return Decision(beam, start, listed)

    def react(self, seen: Observation) -> Decision:
        """A link that forms within a frame points at its partner until the policy's first turn."""
        beam = np.empty(len(seen), int)
        steering.point_new(beam, seen.table, seen.bearing_rad, seen.elevation_rad, self._geometry)
        return Decision(beam)

    def reward(self, seen: Observation, frame: SlotLog) -> Array:
        sinr_lin = frame.sinr_lin
        best_lin = np.minimum(sinr_lin * 10 ** (frame.beam_loss_db / 10)[:, None], self._cap_lin)
        share = np.log1p(sinr_lin / _GAP) / np.log1p(best_lin / _GAP + 1e-9)
        return (share.mean(axis=1) * (frame.phase == TRACKING) * (1 - frame.overhead)).mean(axis=1)
