"""The plug-in interface: what a controller is given, and what it answers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Flag, auto

import numpy as np
from numpy.typing import ArrayLike

from netsim.controllers.observation import Observation
from netsim.controllers.procedures import Procedure
from netsim.radio.codebook import Codebook
from netsim.scenario.settings import Protocol, Radio, Sensing

KEEP = -1


class Wake(Flag):
    """Events that call a controller in their own slot, besides the frame starts."""

    NEVER = 0
    NEW = auto()
    FAILED = auto()


@dataclass(frozen=True)
class Setup:
    """What a controller knows before the run: its own equipment, and nothing of the world."""

    rows: int  # the most link ends at once
    codebooks: tuple[Codebook, ...]
    rng: np.random.Generator
    noise_dbm: float  # per subcarrier: an RSRP less this is an SNR
    radio: Radio
    protocol: Protocol
    sensing: Sensing


@dataclass(frozen=True)
class Decision:
    """Each array has a row for each of the observation's. `Decision()` changes nothing."""

    # (row,): a data codeword to use from now on, or KEEP.
    beam: ArrayLike | None = None
    # Procedures, each with a mask of the rows that ask for it. One end's asking is enough;
    # if the two ask for different ones, the lead's runs.
    start: Mapping[Procedure, ArrayLike] = field(default_factory=dict)
    # (row, any): the codewords for `Listed` steps, padded with -1. A row that lists some, on a
    # link that starts nothing else, starts TRY_LISTED.
    probes: ArrayLike | None = None


class Controller(ABC):
    """Manages the beams of every link end. Its parameters are its constructor's keywords.

    Each row stands for one vehicle's radio: decide it from that node's rows alone.
    """

    wake_on = Wake.NEVER
    needs_truth = False  # if set, `best_beam` is filled in and results are labelled as a bound
    setup: Setup  # set before `start` is called

    def begin(self, setup: Setup) -> None:
        """Get ready for a run. Subclasses override `start` instead."""
        self.setup = setup
        self.start(setup)

    def start(self, setup: Setup) -> None:  # noqa: B027
        """Called once, before the first decision. Make per-row state here."""

    @abstractmethod
    def decide(self, seen: Observation) -> Decision:
        """Called at each frame start with all rows, and in between with the rows that woke it."""
