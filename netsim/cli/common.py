"""The options and the printing that commands share."""

import json
import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

RUNS = Path("runs")

Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Override a key, as in radio.carrier_ghz=60."),
]
Options = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="KEY=VALUE", help="A setting, as in learning_rate=0.01."),
]
Jobs = Annotated[
    int | None,
    typer.Option(metavar="N", help="Processes, one a core by default. With 1, this one."),
]
Out = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="The folder for results; a new one in runs/ by default."),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace results in that folder.")]
Anew = Annotated[bool, typer.Option("--overwrite", help="Start anew in DIR.")]
Watts = Annotated[float, typer.Option(metavar="W", help="Of one core, to estimate energy.")]
Preset = Annotated[str, typer.Option(metavar="NAME", help="default, or paper.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else.")]


def command_group(help_: str) -> typer.Typer:
    return typer.Typer(
        help=help_,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )


def show(summary: Any, table: Any, as_json: bool) -> None:
    from rich.console import Console

    if as_json:
        print(json.dumps(summary, indent=2, allow_nan=False))
    else:
        Console().print(table)


def tell(text: str, as_json: bool) -> None:
    print(text, file=sys.stderr if as_json else sys.stdout)


def job_count(jobs: int | None) -> int:
    """By default the cores that this process may use, which on a cluster are not all of them."""
    if jobs is not None:
        return jobs
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
