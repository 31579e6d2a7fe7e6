"""What reproducing a paper gives, and its files."""

import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from netsim.core.folders import expand_home
from netsim.io.output import claimed
from netsim.reports.figure_files import write_figure


def files_of(figures: Iterable[str], tables: Iterable[str] = ()) -> list[str]:
    drawn = [f"{name}.{kind}" for name in figures for kind in ("png", "pdf")]
    return ["summary.json", *drawn, *(f"{name}.csv" for name in tables)]


class Reproduction(NamedTuple):
    summary: dict[str, Any]
    figures: Mapping[str, Callable[[], Any]]  # each makes a matplotlib Figure
    tables: Mapping[str, pl.DataFrame] = {}

    def save(self, folder: str | Path, *, overwrite: bool = False) -> None:
        def write(draft: Path) -> None:
            (draft / "summary.json").write_text(json.dumps(self.summary, indent=1) + "\n", "utf-8")
            for name, draw in self.figures.items():
                write_figure(draft, name, draw())
            for name, table in self.tables.items():
                table.write_csv(draft / f"{name}.csv", float_precision=4)

        with claimed(expand_home(folder), files_of(self.figures, self.tables), overwrite) as output:
            output.write(write)
