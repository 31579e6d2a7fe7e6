"""The commands for studies, the benchmark, reports and the two papers."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from netsim.cli.common import (
    RUNS,
    Anew,
    Jobs,
    Json,
    Out,
    Overwrite,
    Preset,
    Watts,
    command_group,
    job_count,
    show,
    tell,
)
from netsim.core.defaults import WATTS

app = command_group("")
reproduce = command_group("Redraw a paper's figures, and set its numbers beside ours.")

Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")]

_SHOWN_FAILURES = 3


@app.command()
def sweep(
    study: Annotated[Path, typer.Argument(help="See: netsim new study", metavar="STUDY.toml")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="For results; runs/STUDY by default.")
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    overwrite: Anew = False,
    as_json: Json = False,
) -> None:
    """Run a grid of scenarios, controllers and seeds. The same command again takes it up."""
    from netsim.experiments.sweeps import sweeping
    from netsim.reports.terminal import study_table

    out = out or RUNS / study.stem
    with redirect_stdout(sys.stderr):  # controllers may print
        results = sweeping.sweep(
            study,
            out,
            jobs=job_count(jobs),
            scheduler=scheduler,
            overwrite=overwrite,
            progress=True,
        )
    show(results.summary, study_table(results), as_json)
    tell(f"Results are in {out}", as_json)
    _exit_on(results.failures, results.swept)


@app.command()
def bench(
    controllers: Annotated[
        str | None,
        typer.Option(metavar="A,B,...", help="Run only these; the others' figures are stored."),
    ] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Three seeds, and not ten.")] = False,
    out: Annotated[Path, typer.Option(metavar="DIR", help="For results.")] = RUNS / "bench",
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    overwrite: Anew = False,
    as_json: Json = False,
) -> None:
    """Score controllers on the benchmark's six scenarios. The same command again takes it up."""
    from netsim.experiments import benchmark
    from netsim.reports.benchmark import bench_table

    with redirect_stdout(sys.stderr):
        results = benchmark.bench(
            controllers,
            quick=quick,
            out=out,
            jobs=job_count(jobs),
            scheduler=scheduler,
            overwrite=overwrite,
            progress=True,
        )
    show(results.summary, bench_table(results.summary), as_json)
    tell(f"Results are in {out}", as_json)
    _exit_on(results.failures, ["scenario"])


def _exit_on(failures: Sequence[dict[str, Any]], swept: list[str]) -> None:
    for it in failures[:_SHOWN_FAILURES]:
        where = ", ".join(f"{key} = {it[key]}" for key in (*swept, "controller", "seed"))
        print(f"{where}: {it['error']}", file=sys.stderr)
    if failures:
        print(f"netsim: {len(failures)} runs failed; results.csv has each error.", file=sys.stderr)
        raise typer.Exit(1)


@app.command()
def report(
    folder: Annotated[Path, typer.Argument(help="Of a run, comparison or sweep.", metavar="DIR")],
    at: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help="Show this point of a study.")
    ] = None,
) -> None:
    """Make a folder's HTML page, figures and tables anew."""
    from netsim.experiments import saving
    from netsim.scenario.loading import parse_overrides

    print(f"The report is in {saving.report(folder, parse_overrides(at or []))}")


@reproduce.command()
def v2v(
    quick: Annotated[bool, typer.Option("--quick", help="The shipped models, briefly.")] = False,
    jobs: Jobs = None,
    out: Out = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Deep RL for V2V beam management: figures 4 to 9. With --out, it can be taken up again."""
    from netsim.experiments import saving
    from netsim.papers.v2v.reproducing import FILES, reproduce_v2v
    from netsim.papers.v2v.tables import v2v_report

    with saving.output_folder(out, overwrite, RUNS, "v2v", FILES) as output:
        study = reproduce_v2v(
            output.folder, quick=quick, jobs=job_count(jobs), overwrite=overwrite, progress=True
        )
    show(study.summary, v2v_report(study.summary), as_json)
    tell(f"Results are in {output.folder}", as_json)


@reproduce.command()
def transfer(
    quick: Annotated[bool, typer.Option("--quick", help="Fewer sites, and less training.")] = False,
    city: Annotated[
        Path | None, typer.Option(metavar="SUMOCFG", help="Draw sites among its buildings.")
    ] = None,
    sites: Annotated[
        int | None, typer.Option(metavar="N", help="100 rooms, or up to 60 cells; 4 if quick.")
    ] = None,
    preset: Preset = "default",
    seed: Annotated[int, typer.Option(metavar="N", help="Of the first site.")] = 1,
    jobs: Jobs = None,
    watts: Watts = WATTS,
    out: Out = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Beam selection by transfer between similar sites: figures 4 to 6, and the map."""
    from netsim.experiments import saving
    from netsim.papers.transfer import reproducing
    from netsim.reports.transfer_tables import study_report

    with saving.output_folder(out, overwrite, RUNS, "transfer", reproducing.FILES) as output:
        study = reproducing.reproduce_transfer(
            quick=quick,
            city=city,
            sites=sites,
            preset=preset,
            seed=seed,
            jobs=job_count(jobs),
            watts=watts,
            progress=True,
        )
        try:
            show(study.summary, study_report(study.summary), as_json)
        finally:
            study.save(output.folder)
    tell(f"Results are in {output.folder}", as_json)
