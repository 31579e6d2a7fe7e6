"""Sites and the transfer study, for a terminal."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from netsim.reports.terminal import plain_table

Row = Mapping[str, Any]
# The ways in which a city's cell may choose its beams.
CHOICES = {
    "own": "The cell's own model",
    "map": "Look-up in the cell's map",
    "geometry": "Pointing by geometry",
    "nearest": "Our models: nearest by view",
    "chamfer": "Our models: nearest by eq. 1",
    "random": "Our models: at random",
    "plain_nearest": "Plain models: nearest by view",
    "plain_chamfer": "Plain models: nearest by eq. 1",
    "plain_random": "Plain models: at random",
}


def sites_table(sites: Sequence[Row]) -> Table:
    def cells(it: Row | None) -> list[str]:
        if it is None:
            return [""] * 5
        shares = (it[key] for key in ("rsrp_ratio", "fixed_beam_ratio", "geometry_ratio"))
        scores = ("" if share is None else f"{100 * share:.1f}" for share in shares)
        return [*scores, f"{it['cost']['macs'] / 1e6:,.2f}", " < ".join(it["lineage"])]

    headings = ("Site", "Points", "RSRP %", "Fixed beam %", "Geometry %", "Million MACs", "Lineage")
    return plain_table(
        headings, ([it["name"], f"{it['points']:,}", *cells(it["training"])] for it in sites)
    )


def matches_table(matches: Sequence[Row]) -> Table:
    forms = {"distance_m2": ("Chamfer distance, m²", ".4g")}
    if any("gap_deg" in it for it in matches):
        forms["gap_deg"] = ("Gap in view, degrees", ".2f")
    rows = (
        [
            it["name"],
            *(f"{it[key]:{form}}" if key in it else "" for key, (_, form) in forms.items()),
        ]
        for it in matches
    )
    return plain_table(("Site", *(heading for heading, _ in forms.values())), rows)


def site_report(site: Row) -> Text:
    if (it := site["training"]) is None:
        return Text(f"{site['name']}: {site['points']:,} points, and no model")
    donor = f" (donor: {it['lineage'][0]})" if it["lineage"] else ""
    lines = [
        f"{site['name']}: {it['how']}{donor}",
        f"It gets {it['rsrp_ratio']:.1%} of the best RSRP; "
        f"the best fixed beam gets {it['fixed_beam_ratio']:.1%}",
        f"Pointing by geometry gets {it['geometry_ratio']:.1%}",
        f"Cost: {_cost(it['cost'])}",
    ]
    if it["donor_cost"]:
        lines.append(f"The donor's own: {_cost(it['donor_cost'])}")
    if "messages" in site:
        lines.append(
            f"In service after {site['time_to_service_ms']:,.1f} ms; {site['joining_bytes']:,} "
            f"bytes sent for it, and {site['report_bytes']:,} in periodic reports"
        )
    return Text("\n".join(lines))


def _cost(cost: Row) -> str:
    macs, cpu_s, energy_j = cost["macs"], cost["cpu_s"], cost["energy_j"]
    return f"{macs / 1e6:,.2f} million MACs, {cpu_s:.2f} s of CPU, about {energy_j:.1f} J"


def study_report(summary: Row) -> RenderableType:
    paper, rows = summary.get("paper", {}), []

    def add(label: str, ours: float, theirs: float | None, form: str, scale: float = 1) -> None:
        rows.append(
            [label, *("" if it is None else f"{it * scale:{form}}" for it in (ours, theirs))]
        )

    labels = {"rsrp_ratio": "RSRP, % of best", "fixed_beam_ratio": "Best fixed beam, %"}
    for key, label in (labels | {"chamfer_m2": "Chamfer distance"}).items():
        for name, value in summary.get(key, {}).items():
            scale = 100 if key in labels else 1
            add(
                f"{label}: {CHOICES.get(name, name)}",
                value,
                paper.get(key, {}).get(name),
                ".2f" if scale == 1 else ".1f",
                scale,
            )
    add("Gap closed from the fixed beam, %", summary["gap_closed"], None, ".0f", 100)
    add("Rank correlation, distance and RSRP", summary["rank_correlation"], None, ".2f")
    if not paper:
        add("Rank correlation, gap in view and RSRP", summary["view_rank_correlation"], None, ".2f")
        for name, value in summary["out_of_sight"]["rsrp_ratio"].items():
            add(f"Out of sight, % of best: {CHOICES[name]}", value, None, ".1f", 100)
    for name in ("scratch", "A") if paper else ():
        race = summary["races"]["B"][name]
        add(f"Episodes on B, from {name}", race["episodes"], paper["episodes"][name], ".1f")
        add(f"Million MACs on B, from {name}", race["macs"], paper["macs"][name], ",.2f", 1e-6)
        add(f"CPU seconds on B, from {name}", race["cpu_s"], paper["cpu_s"][name], ",.4g")
    add("Times fewer MACs by transfer", summary["mac_saving"], paper.get("mac_saving"), ".1f")
    for key, it in summary.get("nearest_against_random", {}).items():
        add(f"Nearest less random donor: {key}", it["median_difference"], None, "+.3f")
        add("  Wilcoxon's p", it["wilcoxon_p"], None, ".2g")

    races = (
        [
            f"{site} from {name}",
            *(f"{it['macs'] / 1e6:,.2f}", f"{it['energy_j']:.2f}", f"{it['saving']:.1f}"),
            "{:.1f} to {:.1f}".format(*it["saving_quartiles"]),
            *(str(it["good_untouched"]), str(it["never_reached"])),
        ]
        for site, by_start in summary["races"].items()
        for name, it in by_start.items()
    )
    headings = ("To 95% of the best", "Million\nMACs", "Joules", "Saving", "Its\nquartiles")
    return Group(
        Text(f"Medians over {summary['sites']} sites", "bold"),
        plain_table(("", "Ours", "The paper" if paper else ""), rows),
        plain_table((*headings, "Good\nuntouched", "Never\nreached"), races),
        Text(
            f"A donor's own training: {_cost(summary['donor_training'])} at {summary['watts']:g} W"
        ),
    )
