"""The commands. They import the simulator only when they run, so that `--help` is quick."""

import json
import os
import signal
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from netsim.errors import InputError

RUNS = Path("runs")

app = typer.Typer(
    help="Simulate 5G millimetre-wave beam management. Try: netsim compare highway",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Source = Annotated[str, typer.Argument(help="A TOML file, or a bundled name.", metavar="SCENARIO")]
Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Override a key, as in radio.carrier_ghz=60."),
]
Seeds = Annotated[int, typer.Option(metavar="N", help="Run seed, seed + 1, ...")]
Jobs = Annotated[
    int | None,
    typer.Option(metavar="N", help="Processes, one a core by default. With 1, this one."),
]
Out = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="The folder for results; a new one in runs/ by default."),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace results in that folder.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else.")]


@app.command()
def run(
    scenario: Source,
    controller: Annotated[
        str, typer.Option(metavar="NAME", help="A built-in, a label, or file.py:Class.")
    ],
    assignments: Set = None,
    seeds: Seeds = 1,
    jobs: Jobs = None,
    out: Out = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Run one controller, and show all of its metrics."""
    options = {"controllers": [controller], "seeds": seeds}
    _simulate(scenario, assignments, jobs, out, overwrite, as_json, options)


@app.command()
def compare(
    scenario: Source,
    controllers: Annotated[
        str | None, typer.Option(metavar="A,B,...", help="The scenario's, by default.")
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="NAME", help="For differences; exhaustive by default.")
    ] = None,
    assignments: Set = None,
    seeds: Seeds = 3,
    jobs: Jobs = None,
    out: Out = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Run controllers on the same traffic, and compare them."""
    options = {"controllers": controllers, "baseline": baseline, "seeds": seeds}
    _simulate(scenario, assignments, jobs, out, overwrite, as_json, options)


@app.command("list")
def list_(as_json: Json = False) -> None:
    """Show the bundled scenarios and the controllers."""
    from netsim.studies.catalogue import available

    if as_json:
        print(json.dumps(available(), indent=2))
        return
    for kind, entries in available().items():
        print(f"{kind.capitalize()}:")
        for name, description in entries.items():
            print(f"  {name:<15} {description}")


def _simulate(
    source: str,
    assignments: list[str] | None,
    jobs: int | None,
    out: Path | None,
    overwrite: bool,
    as_json: bool,
    options: dict[str, Any],
) -> None:
    from netsim.scenario.loading import load_scenario, parse_overrides

    scenario = load_scenario(source, parse_overrides(assignments or []))

    from rich.console import Console

    from netsim.reports.tables import summary_table
    from netsim.studies import comparing, saving

    if out is None:
        saving.check_folder(RUNS, overwrite=True)
    else:
        saving.check_folder(out, overwrite)
    with redirect_stdout(sys.stderr if as_json else sys.stdout):  # controllers may print
        jobs = _cores() if jobs is None else jobs
        results = comparing.compare(scenario, jobs=jobs, progress=True, **options)
    if as_json:
        print(results.to_json())
    else:
        Console().print(summary_table(results))
    folder = out or saving.new_folder(RUNS, scenario.name)
    saving.save(results, folder, overwrite=overwrite)
    print(f"Results are in {folder}", file=sys.stderr if as_json else sys.stdout)


def _cores() -> int:
    """Those that this process may use, which on a cluster are fewer than the machine's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def main() -> None:
    # Unwind on a kill, as on Ctrl-C, so that SUMO and the workers are shut down.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="netsim")
    except InputError as error:
        print(f"netsim: {error}", file=sys.stderr)
        sys.exit(2)
