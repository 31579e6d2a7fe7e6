"""Controllers written for one link end, in plain Python."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from netsim.antenna.codebook import Codebook
from netsim.controllers.interface import KEEP, Controller, Decision, Plugin, Setup
from netsim.controllers.measurements import Measurements
from netsim.controllers.observation import Motion, Observation
from netsim.controllers.procedures import Procedure
from netsim.core.compiled import Array
from netsim.core.errors import DecisionError


class Choice(NamedTuple):
    """What an `EndController` decides for its end. What is left out does not change.

    Attributes:
        beam: The data codeword to use from now on.
        start: A procedure to start.
        probes: The codewords to try in `Listed` steps.
        cell: The index of a cell to hand over to.
    """

    beam: int | None = None
    start: Procedure | None = None
    probes: Sequence[int] | Array | None = None
    cell: int | None = None


class _Columns(dict[str, Any]):
    """An observation's fields, each turned into a list when some end first reads it."""

    def __init__(self, source: Observation | Motion, rows: int) -> None:
        self._source, self._rows = source, rows

    def __missing__(self, name: str) -> Any:
        value = getattr(self._source, name)
        if isinstance(value, Motion):
            columns = _Columns(value, self._rows)
            value = [End(columns, row) for row in range(self._rows)]
        elif not isinstance(value, np.ndarray):
            value = [value] * self._rows
        elif name not in ("rsrp_dbm", "response", "cell_rsrp_dbm"):
            value = value.tolist()
        self[name] = value
        return value


class End:
    """One row of an Observation, with the same fields as plain values. `codebook` is the object."""

    __slots__ = ("_columns", "_row")

    def __init__(self, columns: _Columns, row: int) -> None:
        self._columns, self._row = columns, row

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._columns[name][self._row]


class EndController(Plugin, ABC):
    """Manages one end of one link. Each has its own instance, made when the link forms."""

    # Shared by all the ends that this node ever has, and set before `start` is called.
    node_state: dict[str, Any]

    @abstractmethod
    def decide(self, end: End) -> Choice | Procedure | int | None:
        """A codeword to use, a procedure to start, a Choice of several things, or None."""


class EveryEnd(Controller):
    """Runs an EndController on each row."""

    def __init__(self, make: Callable[[], EndController]) -> None:
        self._make = make
        self.declare_as(make())

    def fit(self, measured: Measurements) -> None:
        """One instance learns, and each end gets a copy of it."""
        fitted = self._make()
        fitted.setup, fitted.probe_limit = self.setup, self.probe_limit
        fitted.fit(measured)
        self._make = partial(deepcopy, fitted)

    def start(self, setup: Setup) -> None:
        self._ends: dict[int, EndController] = {}
        self._node_states: dict[int, dict[str, Any]] = {}
        self._entropy = int(setup.rng.integers(2**63))
        self._notes: dict[str, Array] = {}
        self._place = self._rows = 0

    def decide(self, seen: Observation) -> Decision:
        rows = self._rows = len(seen)
        columns = _Columns(seen, rows)
        codebooks: list[Codebook] = [self.setup.codebooks[it] for it in seen.codebook.tolist()]
        columns["codebook"] = codebooks
        for place in np.flatnonzero(seen.new).tolist():
            self._place = place
            self._ends[columns["row"][place]] = self._begin(End(columns, place))

        beams: list[Any] = [KEEP] * rows
        cells: dict[int, int] = {}
        start: dict[Procedure, Array] = {}
        probes: dict[int, Any] = {}
        for place, row in enumerate(columns["row"]):
            self._place = place
            answer = self._ends[row].decide(End(columns, place))
            if answer is None:
                continue
            if isinstance(answer, Choice):
                beam, procedure, listed, cell = answer
                if cell is not None:
                    cells[place] = cell
                if listed is not None:
                    probes[place] = listed if hasattr(listed, "__len__") else [listed]
            elif isinstance(answer, Procedure):
                beam, procedure = None, answer
            else:
                beam, procedure = answer, None
            if beam is not None:
                if isinstance(beam, bool) or not isinstance(beam, _NUMBERS):
                    raise DecisionError(f"a beam must be one codeword's number, not {beam!r}")
                beams[place] = beam
            if procedure is not None:
                if procedure not in start:
                    start[procedure] = np.zeros(rows, bool)
                start[procedure][place] = True

        if self._notes:
            self.log(**self._notes)
            self._notes = {}
        targets = [cells.get(it, KEEP) for it in range(rows)] if cells else None
        return Decision(beams, start, _padded(probes, rows) if probes else None, targets)

    def _begin(self, end: End) -> EndController:
        controller = self._make()
        controller.node_state = self._node_states.setdefault(end.node, {})
        controller.logger = self.logger and self._note
        rng = np.random.default_rng([self._entropy, end.link, end.role])
        controller.begin(replace(self.setup, rng=rng))
        return controller

    def _note(self, values: dict[str, Any]) -> None:
        for name, value in values.items():
            if name not in self._notes:
                self._notes[name] = np.full(self._rows, np.nan)
            self._notes[name][self._place] = value


_NUMBERS = (int, float, np.integer, np.floating)


def _padded(probes: dict[int, Any], rows: int) -> Array:
    table = np.full((rows, max(map(len, probes.values()))), float(KEEP))
    for place, listed in probes.items():
        table[place, : len(listed)] = listed
    return table
