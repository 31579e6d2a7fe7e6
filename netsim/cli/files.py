"""The commands that write a user's files, and check them."""

import json
import shlex
import sys
from contextlib import ExitStack, redirect_stdout
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

import typer

from netsim.cli.common import RUNS, Json, Overwrite, Set, command_group, show, tell
from netsim.core.errors import InputError

app = command_group("")
new = command_group("Write a file to start from.")

_TRAFFIC = (".sumocfg", ".cfg", ".xml", ".gz", ".csv", ".parquet", ".ns_movements", ".tcl")


@app.command()
def check(
    name: Annotated[
        str,
        typer.Argument(help="A scenario, study, trace, .sumocfg or controller.", metavar="PATH"),
    ],
    scenario: Annotated[
        str, typer.Option(metavar="FILE", help="For a controller: where to check it.")
    ] = "highway",
    figure: Annotated[
        Path | None, typer.Option(metavar="FILE", help="For the map; in runs/ by default.")
    ] = None,
    overwrite: Overwrite = False,
    assignments: Set = None,
    as_json: Json = False,
) -> None:
    """Show what a scenario amounts to, or test that a controller keeps the contract."""
    from netsim.scenario.loading import bundled_scenarios, parse_overrides, read_toml

    overrides, path = parse_overrides(assignments or []), Path(name)
    if path.suffix.lower() == ".toml" and path.is_file() and "scenario" in read_toml(path):
        from netsim.experiments.sweeps.plans import read_plan

        if overrides:
            raise InputError("a study takes no --set; give the key one value under [grid]")
        size = read_plan(path).size
        show(size, "{points} points, {runs} runs".format(**size), as_json)
    elif path.suffix.lower() == ".toml" or name in bundled_scenarios():
        _check_scenario(name, overrides, figure, overwrite, as_json)
    elif path.suffix.lower() in _TRAFFIC or (path.is_file() and path.suffix != ".py"):
        from netsim.experiments.scaffolding import traffic_key

        keys = {"name": path.stem, f"mobility.{traffic_key(path)}": path}
        _check_scenario(scenario, keys | overrides, figure, overwrite, as_json)
    else:
        _check_controller(name, scenario, overrides, as_json)


def _check_scenario(
    name: str, overrides: dict[str, Any], figure: Path | None, overwrite: bool, as_json: bool
) -> None:
    from netsim.experiments import inspecting, saving
    from netsim.reports.terminal import scenario_description

    with ExitStack() as stack:
        if figure is None:
            label = str(overrides.get("name", Path(name).stem))
            figure = (
                stack.enter_context(saving.output_folder(None, False, RUNS, label)).folder
                / "map.png"
            )
        draw = stack.enter_context(saving.figure_file(figure, overwrite))
        with redirect_stdout(sys.stderr):
            found = inspecting.check_scenario(name, overrides)
        show(found.summary, scenario_description(found.summary), as_json)
        draw(found.figure())
    tell(f"The map is in {figure}", as_json)


def _check_controller(name: str, scenario: str, overrides: dict[str, Any], as_json: bool) -> None:
    from netsim.controllers.registry import controller_names
    from netsim.experiments import checking
    from netsim.scenario.loading import bundled_scenarios, load_scenario

    if (near := get_close_matches(name, bundled_scenarios(), 1, 0.8)) and not Path(name).exists():
        known = [*controller_names(), *load_scenario(scenario, overrides).controllers]
        if name not in known:
            raise InputError(f"no scenario '{name}'. Did you mean '{near[0]}'?")
    with redirect_stdout(sys.stderr):
        findings = checking.check(name, scenario, overrides)
    if as_json:
        print(json.dumps([finding._asdict() for finding in findings], indent=2))
    else:
        for title, outcome, detail in findings:
            print(f"{outcome:<8} {title}{detail and ': '}{detail}")
    raise typer.Exit(int(any(finding.outcome == "failed" for finding in findings)))


@new.command()
def controller(path: Annotated[Path, typer.Argument(help="As in my.py.")]) -> None:
    """Write a short, working controller named MyController."""
    from netsim.experiments import scaffolding

    scaffolding.new_controller(path)
    name = shlex.quote(f"{path}:MyController")
    print(f"Wrote {path}. Try: netsim compare highway --controllers exhaustive,{name}")


@new.command()
def scenario(
    path: Annotated[Path, typer.Argument(help="As in my.toml.")],
    source: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="A SUMO configuration or a trace.")
    ] = None,
) -> None:
    """Write a commented scenario."""
    from netsim.experiments import scaffolding

    scaffolding.new_scenario(path, source)
    print(f"Wrote {path}. Try: netsim check {shlex.quote(str(path))}")


@new.command()
def study(path: Annotated[Path, typer.Argument(help="As in study.toml.")]) -> None:
    """Write a commented study."""
    from netsim.experiments import scaffolding

    scaffolding.new_study(path)
    print(f"Wrote {path}. Try: netsim sweep {shlex.quote(str(path))}")


@new.command()
def schema(path: Annotated[Path, typer.Argument(help="As in netsim.schema.json.")]) -> None:
    """Write the JSON Schema of scenario files, for an editor."""
    from netsim.experiments import scaffolding

    scaffolding.new_schema(path)
    print(f"Wrote {path}. For Taplo or Even Better TOML, start a scenario with: #:schema {path}")
