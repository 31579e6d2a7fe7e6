"""What a figure shows, as data. `drawing.py` draws it for print, and `charts.js` for the page."""

from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

_MOST_POINTS = 1000  # of a line on the page


class Style(NamedTuple):
    colour: int
    dash: int  # and its marker, so that lines differ in grey too


@dataclass(frozen=True)
class Axis:
    label: str
    low: float | None = None
    high: float | None = None
    log: bool = False
    ticks: list[tuple[float, str]] = field(default_factory=list)


@dataclass(frozen=True)
class Series:
    """A NaN in `y` is a gap. A bar in row `y` runs from `start` to `x`."""

    kind: Literal["line", "steps", "points", "bars"]
    style: Style
    x: NDArray[Any]
    y: NDArray[Any]
    errors: NDArray[Any] | None = None  # of points: half of each interval
    start: NDArray[Any] | None = None
    texts: list[str] = field(default_factory=list)  # at the bars' ends


@dataclass(frozen=True)
class Subplot:
    x: Axis
    y: Axis  # with bars, its ticks name the rows, from the top
    series: list[Series]
    title: str = ""
    note: str = ""  # in its middle, where there is nothing to show
    x_rule: float | None = None
    y_rule: float | None = None
    shaded: list[list[float]] = field(default_factory=list)  # spans of x


@dataclass(frozen=True)
class Chart:
    name: str  # of its files
    title: str
    caption: str
    panels: list[Subplot]
    legend: list[tuple[str, Style]]
    columns: int
    panel_height: float = 3.2  # in inches, of a figure 9 wide
    footnote: str = ""  # which the figure must not be read without


def controller_label(name: str, sees_truth: bool) -> str:
    return name + " (sees the truth)" * sees_truth


def for_the_page(it: Any) -> Any:
    """A chart or a part of one, as JSON takes it. A long line keeps the lowest of each stretch."""
    if isinstance(it, Series) and it.kind == "line" and len(it.x) > _MOST_POINTS:
        starts = np.arange(0, len(it.x), -(-len(it.x) // _MOST_POINTS))
        it = replace(it, x=it.x[starts], y=np.minimum.reduceat(it.y, starts).round(1))
    if is_dataclass(it):
        return {each.name: for_the_page(getattr(it, each.name)) for each in fields(it)}
    if isinstance(it, list | tuple | np.ndarray):
        return [for_the_page(each) for each in it]
    if isinstance(it, float | np.number):
        return float(f"{it:.6g}") if np.isfinite(it) else None
    return it
