"""The commands that run and train controllers."""

import json
import sys
from contextlib import nullcontext, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from netsim.cli.common import (
    RUNS,
    Anew,
    Jobs,
    Json,
    Options,
    Out,
    Overwrite,
    Set,
    command_group,
    job_count,
    show,
    tell,
)
from netsim.core.garbage import collector_paused

if TYPE_CHECKING:
    from netsim.records.results import Results

app = command_group("")

Source = Annotated[str, typer.Argument(help="A TOML file, or a bundled name.", metavar="SCENARIO")]
Seeds = Annotated[int, typer.Option(metavar="N", help="Run seed, seed + 1, ...")]
Record = Annotated[
    str, typer.Option(metavar="KINDS", help="Write Parquet: any of beams,slots,log,paths.")
]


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
    record: Record = "",
    as_json: Json = False,
) -> None:
    """Run one controller, and show all of its metrics."""
    options = {"controllers": [controller], "seeds": seeds, "record": record}
    _simulate(scenario, assignments, jobs, out, overwrite, as_json, options)


@app.command()
def compare(
    scenario: Source,
    controllers: Annotated[
        str | None, typer.Option(metavar="A,B,...", help="The scenario's, by default.")
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="NAME", help="For differences; exhaustive, or full-sweep.")
    ] = None,
    assignments: Set = None,
    seeds: Seeds = 3,
    jobs: Jobs = None,
    out: Out = None,
    overwrite: Overwrite = False,
    record: Record = "",
    as_json: Json = False,
) -> None:
    """Run controllers on the same traffic, and compare them."""
    options = {"controllers": controllers, "baseline": baseline, "seeds": seeds, "record": record}
    _simulate(scenario, assignments, jobs, out, overwrite, as_json, options)


@app.command()
def train(
    scenario: Source,
    agent: Annotated[str, typer.Option(metavar="NAME", help="ippo, itd3, dqn or predictor.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The model's folder.")],
    steps: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="6,000,000; probing 2,000,000; dqn 32,000; predictor 10,000."
        ),
    ] = None,
    preset: Annotated[
        str, typer.Option(metavar="NAME", help="bearing, probing, paper or, for itd3, absolute.")
    ] = "default",
    options: Options = None,
    assignments: Set = None,
    device: Annotated[str, typer.Option(metavar="NAME", help="cpu, cuda or cuda:N.")] = "cpu",
    seeds: Annotated[int, typer.Option(metavar="N", help="Unseen seeds to evaluate on.")] = 3,
    overwrite: Anew = False,
    as_json: Json = False,
) -> None:
    """Train an agent. For ippo and itd3, the same command again resumes it."""
    from netsim.experiments import training
    from netsim.scenario.loading import parse_overrides

    results = training.train(
        scenario,
        agent,
        out=out,
        steps=steps,
        preset=preset,
        options=parse_overrides(options or []),
        overrides=parse_overrides(assignments or []),
        device=device,
        seeds=seeds,
        overwrite=overwrite,
        progress=True,
    )
    _show(results, as_json)
    tell(f"The model is in {out}", as_json)


@app.command()
def dataset(
    scenario: Source,
    assignments: Set = None,
    seeds: Annotated[int, typer.Option(metavar="N", help="To deal among the three splits.")] = 20,
    jobs: Jobs = None,
    out: Out = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Write inputs and labels for beam prediction, split by seed."""
    from netsim.experiments import datasets, saving
    from netsim.reports.terminal import dataset_table
    from netsim.scenario.loading import load_scenario, parse_overrides

    loaded = load_scenario(scenario, parse_overrides(assignments or []))
    name = f"{loaded.name}-dataset"
    with saving.output_folder(out, overwrite, RUNS, name, datasets.FILES) as output:
        made = datasets.dataset(
            loaded, out=output.folder, seeds=seeds, jobs=job_count(jobs), progress=True
        )
    show(made.summary, dataset_table(made.summary), as_json)
    tell(f"The dataset is in {output.folder}", as_json)


@app.command()
def replay(
    source: Annotated[
        Path, typer.Argument(help="A DeepSense folder, or a table.", metavar="FOLDER")
    ],
    controllers: Annotated[
        str | None,
        typer.Option(metavar="A,B,...", help="The built-in ones for measured data, by default."),
    ] = None,
    probes: Annotated[int, typer.Option(metavar="K", help="The most for each sample.")] = 4,
    baseline: Annotated[str | None, typer.Option(metavar="NAME", help="For differences.")] = None,
    assignments: Set = None,
    seeds: Annotated[int, typer.Option(metavar="N", help="Ways of dealing drives into folds.")] = 3,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write summary.json there.")
    ] = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Run controllers on measured beam powers."""
    from netsim.controllers.registry import MEASURED
    from netsim.experiments import replaying, saving
    from netsim.io.output import claimed
    from netsim.reports.terminal import replay_table
    from netsim.scenario.loading import parse_overrides

    with claimed(out, saving.FILES, overwrite) if out else nullcontext() as output:
        with redirect_stdout(sys.stderr):  # controllers may print
            summary = replaying.replay(
                source,
                controllers or list(MEASURED),
                probes=probes,
                seeds=seeds,
                baseline=baseline,
                overrides=parse_overrides(assignments or []),
            )
        try:
            show(summary, replay_table(summary), as_json)
        finally:
            if output:
                saving.save_summary(summary, output)


@app.command("list")
def list_(as_json: Json = False) -> None:
    """Show the bundled scenarios and the controllers."""
    from netsim.experiments.catalogue import available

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
    with collector_paused():  # for the imports
        from netsim.scenario.loading import load_scenario, parse_overrides

        scenario = load_scenario(source, parse_overrides(assignments or []))

        from netsim.experiments import comparing, saving

    with saving.output_folder(out, overwrite, RUNS, scenario.name) as output:
        with redirect_stdout(sys.stderr if as_json else sys.stdout):  # controllers may print
            results = comparing.compare(scenario, jobs=job_count(jobs), progress=True, **options)
        try:
            _show(results, as_json)
        finally:  # a closed pipe must not lose the run
            saving.save(results, output.folder, jobs=min(job_count(jobs), options["seeds"]))
    tell(f"Results are in {output.folder}", as_json)


def _show(results: "Results", as_json: bool) -> None:
    from netsim.reports.terminal import summary_table

    show(results.summary, summary_table(results), as_json)
