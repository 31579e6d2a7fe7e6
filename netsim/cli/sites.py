"""The commands of a site library."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from netsim.cli.common import (
    Json,
    Options,
    Overwrite,
    Preset,
    Set,
    Watts,
    command_group,
    show,
)
from netsim.core.defaults import DQN_STEPS, WATTS

if TYPE_CHECKING:
    from netsim.experiments.sites import SiteSource

app = command_group("Keep a library of sites, and transfer models between them.")

LibraryFolder = Annotated[Path, typer.Argument(help="The library's folder.", metavar="LIBRARY")]
Name = Annotated[str, typer.Argument(help="The new site's.", metavar="NAME")]
Source = Annotated[
    str, typer.Argument(help="A scenario, or a point cloud's file.", metavar="SOURCE")
]
Cell = Annotated[str | None, typer.Option(metavar="NAME", help="One of the scenario's cells.")]
Vehicle = Annotated[str | None, typer.Option(metavar="ID", help="Whose route to learn on.")]
Streets = Annotated[bool, typer.Option("--streets", help="Learn on all streets within reach.")]
Chamfer = Annotated[
    bool, typer.Option("--chamfer", help="Compare point clouds, as the paper does, and not views.")
]
Cloud = Annotated[Path | None, typer.Option(metavar="FILE", help="In place of the scenario's.")]
Gnb = Annotated[
    tuple[float, float, float] | None,
    typer.Option(metavar="X Y DEG", help="The gNB's place and boresight, for a cloud alone."),
]
Steps = Annotated[int, typer.Option(metavar="N", help="200 make an episode.")]
Figure = Annotated[Path | None, typer.Option(metavar="FILE", help="Draw it, as .png or .pdf.")]


@app.command()
def add(
    library: LibraryFolder,
    name: Name,
    source: Source,
    cell: Cell = None,
    vehicle: Vehicle = None,
    streets: Streets = False,
    cloud: Cloud = None,
    gnb: Gnb = None,
    assignments: Set = None,
    steps: Steps = DQN_STEPS,
    preset: Preset = "default",
    options: Options = None,
    watts: Watts = WATTS,
    as_json: Json = False,
) -> None:
    """Store a site, and train its model from scratch if it has a scenario."""
    from netsim.experiments.site_models import add_site
    from netsim.scenario.loading import parse_overrides

    site, settings = (
        _source(source, cell, vehicle, streets, cloud, gnb, assignments),
        parse_overrides(options or []),
    )
    _report(
        add_site(library, name, site, steps=steps, preset=preset, options=settings, watts=watts),
        as_json,
    )


@app.command()
def adapt(
    library: LibraryFolder,
    name: Name,
    source: Source,
    cell: Cell = None,
    vehicle: Vehicle = None,
    streets: Streets = False,
    cloud: Cloud = None,
    assignments: Set = None,
    donors: Annotated[
        int, typer.Option("--donors", "-k", metavar="K", help="Try the K nearest.")
    ] = 1,
    chamfer: Chamfer = False,
    steps: Steps = DQN_STEPS,
    watts: Watts = WATTS,
    as_json: Json = False,
) -> None:
    """Store a site, with a model fine-tuned from the nearest one that has the same beams."""
    from netsim.experiments.site_models import adapt_site

    site = _source(source, cell, vehicle, streets, cloud, None, assignments)
    entry = adapt_site(
        library, name, site, donors=donors, steps=steps, chamfer=chamfer, watts=watts
    )
    _report(entry, as_json)


@app.command("list")
def list_(library: LibraryFolder, watts: Watts = WATTS, as_json: Json = False) -> None:
    """Show the sites, with their scores, costs and lineage."""
    from netsim.experiments.sites import list_sites
    from netsim.reports.transfer_tables import sites_table

    sites = list_sites(library, watts)
    show(sites, sites_table(sites), as_json)


@app.command()
def match(
    library: LibraryFolder,
    source: Source,
    cell: Cell = None,
    vehicle: Vehicle = None,
    streets: Streets = False,
    gnb: Gnb = None,
    assignments: Set = None,
    count: Annotated[int, typer.Option("--count", "-k", metavar="K", help="How many.")] = 5,
    chamfer: Chamfer = False,
    as_json: Json = False,
) -> None:
    """Show the sites that are nearest to a scenario's cell, a cloud, or a stored site."""
    from netsim.experiments.sites import match_site
    from netsim.reports.transfer_tables import matches_table

    described = cell or vehicle or streets or gnb or assignments
    stored = (library / source / "site.json").is_file() and not described
    site = source if stored else _source(source, cell, vehicle, streets, None, gnb, assignments)
    found = match_site(library, site, count, chamfer=chamfer)
    show(found, matches_table(found), as_json)


@app.command("map")
def map_(
    library: LibraryFolder,
    figure: Figure = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Lay the sites out so that similar ones are near each other."""
    from netsim.experiments.saving import save_figure
    from netsim.experiments.sites import map_sites
    from netsim.reports.terminal import plain_table
    from netsim.reports.transfer_figures import map_figure

    places = map_sites(library)
    rows = ([it["name"], f"{it['x']:.4g}", f"{it['y']:.4g}"] for it in places)
    show(places, plain_table(("Site", "x", "y"), rows), as_json)
    if figure:
        save_figure(map_figure(places), figure, overwrite)


@app.command()
def share(
    library: LibraryFolder,
    source: Source,
    cell: Cell = None,
    vehicle: Vehicle = None,
    streets: Streets = False,
    cloud: Cloud = None,
    assignments: Set = None,
    backhaul: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help="As in loss=0.2.")
    ] = None,
    silent: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A site, or central, that never answers."),
    ] = None,
    chamfer: Chamfer = False,
    figure: Figure = None,
    overwrite: Overwrite = False,
    watts: Watts = WATTS,
    as_json: Json = False,
) -> None:
    """Simulate how a new gNB gets a model from the library's sites over a backhaul."""
    from netsim.experiments.saving import save_figure
    from netsim.experiments.site_models import share_site
    from netsim.reports.transfer_figures import sequence_figure
    from netsim.scenario.loading import parse_overrides

    site = _source(source, cell, vehicle, streets, cloud, None, assignments)
    rules = {"silent": silent or ()} | parse_overrides(backhaul or [])
    exchange = share_site(library, site, backhaul=rules, chamfer=chamfer, watts=watts)
    _report(exchange, as_json)
    if figure:
        save_figure(sequence_figure(exchange), figure, overwrite)


def _source(
    source: str,
    cell: str | None,
    vehicle: str | None,
    streets: bool,
    cloud: Path | None,
    gnb: tuple[float, float, float] | None,
    assignments: list[str] | None,
) -> "SiteSource":
    from netsim.experiments.sites import SiteSource
    from netsim.scenario.loading import parse_overrides

    is_cloud = cloud is None and Path(source).suffix.lower() not in ("", ".toml")
    scenario, points = (None, source) if is_cloud else (source, cloud)
    overrides = parse_overrides(assignments or [])
    return SiteSource(scenario, cell, vehicle, points, gnb, overrides, streets)


def _report(site: dict[str, Any], as_json: bool) -> None:
    from netsim.reports.transfer_tables import site_report

    show(site, site_report(site), as_json)
