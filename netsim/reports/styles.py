"""What the figures share."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

_DASHES = ("-", "--", "-.", ":")
_LONGEST = 48


def style(index: int) -> dict[str, Any]:
    """Lines differ in grey too."""
    return {"color": f"C{index}", "linestyle": _DASHES[index % len(_DASHES)]}


def label(text: str, sees_truth: bool = False) -> str:
    """A user's words, kept from being read as mathematics, and from filling the figure."""
    text = text if len(text) <= _LONGEST else f"…{text[1 - _LONGEST :]}"
    return " ".join(text.split()).replace("$", r"\$") + " (sees the truth)" * sees_truth


def add_legend(figure: Figure, labels: Sequence[str]) -> None:
    lines = [Line2D([], [], **style(index)) for index in range(len(labels))]
    columns = max(1, min(4, int(13 * figure.get_figwidth()) // (8 + max(map(len, labels)))))
    figure.set_figheight(figure.get_figheight() + 0.22 * max(len(labels) // columns - 2, 0))
    figure.legend(lines, labels, loc="outside lower center", ncols=columns, frameon=False)


def say(axes: Axes, text: str) -> None:
    axes.text(0.5, 0.5, text, transform=axes.transAxes, ha="center", va="center")
