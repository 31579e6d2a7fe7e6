"""Means and 95% intervals over seeds."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import stdtrit


def estimate(values: Sequence[float | None]) -> dict[str, Any]:
    """The mean of the defined values, with Student's interval where there are two or more."""
    known = np.array([value for value in values if value is not None], float)
    if len(known) < 2:
        return {"mean": float(known[0]) if len(known) else None, "ci95": None}
    mean = float(known.mean())
    half = float(stdtrit(len(known) - 1, 0.975) * known.std(ddof=1) / np.sqrt(len(known)))
    return {"mean": mean, "ci95": [mean - half, mean + half]}


def paired_difference(
    values: Sequence[float | None], baseline: Sequence[float | None]
) -> dict[str, Any]:
    pairs = zip(values, baseline, strict=True)
    return estimate([a - b for a, b in pairs if a is not None and b is not None])


def over_seeds(
    values: Sequence[float | None], baseline: Sequence[float | None] | None
) -> dict[str, Any]:
    """One metric of one controller, as a summary has it."""
    diff = None if baseline is None else paired_difference(values, baseline)
    return estimate(values) | {"per_seed": values, "diff": diff}
