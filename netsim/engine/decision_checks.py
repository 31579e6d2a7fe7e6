"""Checks a Decision's types, shapes and numbers."""

import numpy as np
from numpy.typing import ArrayLike

from netsim.controllers.interface import KEEP, Decision
from netsim.controllers.procedures import Procedure
from netsim.core.compiled import Array, kernel
from netsim.core.errors import DecisionError

Requests = list[tuple[Procedure, Array]]  # each with a mask of the rows that ask
_NO_PROBES = np.empty((0, 0), int)


def read_decision(
    decision: Decision, sizes: Array, data_sizes: Array
) -> tuple[Array | None, Array, Requests]:
    """Its beams, probes and requests, checked against each row's codebook."""
    if not isinstance(decision, Decision):
        raise DecisionError(f"it must return a Decision, not {type(decision).__name__}")
    beam, probes = None, _NO_PROBES
    if decision.beam is not None:
        beam = checked_numbers("beam", decision.beam, 1, data_sizes).ravel()
    if not hasattr(decision.start, "items"):
        raise DecisionError("start must be a dict of {procedure: mask of rows}")
    for procedure in decision.start:
        if not isinstance(procedure, Procedure):
            raise DecisionError(f"the keys of `start` must be Procedures, not {procedure!r}")
    if decision.probes is not None:
        probes = checked_numbers("probes", decision.probes, 2, sizes)
        if len(sizes) and probes.shape[1] > sizes.max():
            raise DecisionError(f"probes lists more than {sizes.max()} codewords a row")
    return beam, probes, [(it, _mask(mask, len(sizes))) for it, mask in decision.start.items()]


def checked_numbers(name: str, values: ArrayLike, axes: int, sizes: Array) -> Array:
    """A checked (row, any) array of integers, each below its row's size."""
    rows, kind = len(sizes), "cell" if name == "cell" else "codeword"
    try:
        given = np.asarray(values)
    except ValueError:
        raise DecisionError(f"{name} has rows of unequal length; pad them with -1") from None
    if given.ndim != axes or len(given) != rows:
        wanted = f"({rows},)" if axes == 1 else f"({rows}, any)"
        raise DecisionError(f"{name} has shape {given.shape}; this observation needs {wanted}")
    if given.dtype.kind not in "iu":
        if given.dtype.kind != "f":
            raise DecisionError(f"{name} must hold {kind} numbers, not {given.dtype}")
        if not (whole := (given == given.round()) & (abs(given) < 2**31)).all():
            raise DecisionError(f"{name} must hold {kind} numbers, not {given[~whole][0]}")
    table = np.array(given if axes == 2 else given[:, None], int, order="C")
    row, value = _first_outside(table, sizes)
    if row >= 0:
        kind = "data codeword" if name == "beam" else kind
        raise DecisionError(
            f"{name}[{row}] has {value}, which is no {kind}: "
            f"use 0 to {sizes[row] - 1}, or -1 for none"
        )
    return table


def _mask(values: ArrayLike, rows: int) -> Array:
    mask = np.asarray(values)
    if mask.shape != (rows,) or (rows and mask.dtype != bool):
        raise DecisionError(
            f"a procedure's mask must be {rows} booleans, not {mask.dtype} of shape {mask.shape}"
        )
    return mask.astype(bool, copy=False)


@kernel
def _first_outside(table: Array, sizes: Array) -> tuple[int, int]:
    for row in range(len(table)):
        for value in table[row]:
            if not KEEP <= value < sizes[row]:
                return row, value
    return -1, 0
