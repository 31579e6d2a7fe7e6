"""`check SCENARIO`: what netsim understands of one, without running a controller."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from netsim.antenna.equipment import Equipped, cell_codebook
from netsim.channel.walls import Buildings
from netsim.core.plugins import running_plugins
from netsim.core.timebase import CHUNK_SLOTS
from netsim.experiments.arguments import chosen_recipes
from netsim.experiments.own_metrics import OwnMetrics
from netsim.mobility.sources import load_trajectories
from netsim.mobility.trajectories import Trajectories
from netsim.scenario.loading import load_scenario
from netsim.scenario.settings import Scenario
from netsim.world.surroundings import load_buildings, load_scatterers
from netsim.world.world import World

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PAIRED_SLOTS = 60_000  # pairs are counted over at most this much of the run
_MOST_DRAWN = 5  # kinds of node


@dataclass(frozen=True, eq=False)
class Inspection:
    summary: dict[str, Any]
    scenario: Scenario
    motion: Trajectories
    buildings: Buildings | None
    nodes: list[Equipped]

    def figure(self) -> "Figure":
        from netsim.reports.maps import road_figure  # matplotlib is slow to import

        sites_m = [
            (it.x_m, it.y_m) for it in self.scenario.sites if self.scenario.links.kind == "v2i"
        ]
        around = (self.buildings, sites_m, load_scatterers(self.scenario))
        return road_figure(
            self.motion, self.summary["simulated_s"], *around, self.nodes[:_MOST_DRAWN]
        )


def _equipped(world: World) -> list[Equipped]:
    """For each codebook, the commonest vehicle or the first site that has it."""
    scenario, motion, found = world.scenario, world.trajectories, dict[object, Equipped]()
    has_radio = np.isin(motion.kinds, scenario.links.kinds)
    has_radio &= motion.size_m[:, 0] >= scenario.links.min_length_m
    numbers = world.nodes.table["codebook"][: len(motion), 0][has_radio].tolist()
    bodies = Counter(zip(numbers, map(tuple, motion.size_m[has_radio].tolist()), strict=True))
    for (number, size_m), _ in bodies.most_common():
        name = "a vehicle of {:g} x {:g} x {:g} m".format(*size_m)
        codebook = world.codebooks[number]
        found[codebook] = found.get(codebook) or Equipped(name, np.array(size_m), codebook)
    for name, site in zip(scenario.site_names, scenario.sites, strict=True):
        if world.nodes.cells:
            codebook = cell_codebook(gnb := site.equipment(scenario.gnb))
            mast_m = np.array([0, 0, gnb.height_m])
            found[codebook] = found.get(codebook) or Equipped(f"a cell of {name}", mast_m, codebook)
    return list(found.values())


@running_plugins()
def check_scenario(
    scenario: str | Path | Scenario, overrides: Mapping[str, Any] | None = None
) -> Inspection:
    """Load a scenario's keys, controllers, traffic and buildings, and form its first seed's pairs.

    Returns:
        An inspection, whose `summary` says what was found, and whose `figure()` draws the map.
    """
    scenario = load_scenario(scenario, overrides)
    recipes, _ = chosen_recipes(scenario, None, None)
    OwnMetrics(scenario.metrics)
    motion, buildings = load_trajectories(scenario), load_buildings(scenario)
    world = World(scenario, motion)
    span_s, slots = world.slots / 1000, min(world.slots, PAIRED_SLOTS)

    links, pair_slots = set(), 0
    for first_slot in range(0, slots, CHUNK_SLOTS):
        pairs = world.links_in(first_slot)[1]
        pairs = pairs[pairs["link"] >= 0]
        links |= set(pairs["link"].tolist())
        stop = np.minimum(pairs["end_slot"], first_slot + CHUNK_SLOTS)
        pair_slots += int((stop - np.maximum(pairs["start_slot"], first_slot)).sum())

    there = (motion.first_s <= span_s) & (motion.last_s >= 0)
    bodies = zip(
        motion.names[there],
        motion.kinds[there].tolist(),
        motion.size_m[there].tolist(),
        strict=True,
    )
    types = Counter((kind, *size_m) for _, kind, size_m in {it[0]: it for it in bodies}.values())
    warnings, nodes = world.notes, _equipped(world)
    if not links:
        warnings.append("No pair forms: check the traffic, mobility.warmup_s and the [links] keys.")
    summary = {
        "name": scenario.name,
        "simulated_s": span_s,
        **dict(zip(("traffic", "coordinates", "time"), motion.source.facts, strict=True)),
        "extent_m": motion.extent_m().tolist() or None,
        "vehicles": motion.present(span_s),
        "types": [
            {
                "kind": kind,
                "size_m": size_m,
                "count": count,
                "paired": kind in scenario.links.kinds and size_m[0] >= scenario.links.min_length_m,
            }
            for (kind, *size_m), count in types.most_common()
        ],
        "buildings": len(buildings.boxes) if buildings else 0,
        "cells": world.nodes.cells,
        "antennas": [
            {
                "node": it.name,
                "panels": len(it.codebook.panels),
                "codewords": len(it.codebook),
                "data_codewords": int(it.codebook.carries_data.sum()),
            }
            for it in nodes
        ],
        "pairs": {"formed": len(links), "at_once": pair_slots / slots, "within_s": slots / 1000},
        "controllers": [it.label for it in recipes],
        "warnings": warnings,
    }
    return Inspection(summary, scenario, motion, buildings, nodes)
