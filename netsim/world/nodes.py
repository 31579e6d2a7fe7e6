"""The radios: one on each vehicle, and one for each sector of each site."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from netsim.antenna.codebook import Codebook
from netsim.antenna.equipment import (
    cell_codebook,
    cell_panels,
    vehicle_codebooks,
    vehicle_panels,
    vehicle_types,
)
from netsim.antenna.panels import PANEL, Panel
from netsim.channel.path_loss import LIGHT_MPS
from netsim.core.compiled import Array
from netsim.core.errors import InputError
from netsim.io import paged
from netsim.mobility.trajectories import Trajectories
from netsim.scenario.cells import Gnb
from netsim.scenario.radio import Radio
from netsim.scenario.settings import Scenario
from netsim.world.own_body import shadow_of

NODE = np.dtype(
    [
        ("site", "i8"),  # -1 on a vehicle
        ("layout", "i8"),  # its row of `Nodes.panels`
        ("antennas", "i8"),  # places that have panels
        ("codebook", "i8", (2,)),  # by its role on a link
        ("power", "f8"),  # over a vehicle's
        ("sensitivity", "f8"),  # a vehicle's noise, over its own
    ]
)
_FOREVER_S = 1e6


class Nodes:
    """`table` and `motion` have a row and a track for each vehicle, and then for each cell.

    `panels` is (layout, panel) of PANEL. Nodes with the same equipment and size share a layout.
    """

    def __init__(
        self, scenario: Scenario, vehicles: Trajectories, codebooks: Sequence[Codebook] | None
    ) -> None:
        if codebooks and len(codebooks) > 2:
            raise InputError("give one codebook for both ends of a link, or one for each")
        self._given, self._radio = list(codebooks or ()), scenario.radio
        self._codebooks, self._layouts = list[Codebook](), list[Array]()
        self._given_on = dict[tuple[int, tuple[Panel, ...]], Codebook]()
        self.vehicles, self.motion = len(vehicles), vehicles

        by_type = self._vehicle_codebooks(scenario)
        self._own_codebook = by_type[0]
        types = vehicle_types(scenario.radio, vehicles.names, vehicles.size_m)
        bodies, kinds = np.unique(np.c_[types, vehicles.size_m], axis=0, return_inverse=True)
        rows = [self._node(by_type[int(it[0])], it[1:]) for it in bodies]
        self.table = np.array([(-1, *it, 1, 1) for it in rows], NODE)[kinds]
        if scenario.links.kind == "v2i":
            self._add_cells(scenario)
        self.cells = len(self.motion) - self.vehicles
        self.codebooks = tuple(self._codebooks)
        self.panels = np.zeros((len(self._layouts), max(map(len, self._layouts), default=1)), PANEL)
        self.panels["antenna"] = -1
        for row, layout in zip(self.panels, self._layouts, strict=True):
            row[: len(layout)] = layout

    @property
    def codebooks_by_role(self) -> tuple[list[int], list[int]]:
        """Those that leads may have, and those that followers may."""
        leads = self.table[self.vehicles :] if self.cells else self.table
        used = (leads["codebook"][:, 0], self.table["codebook"][: self.vehicles, 1])
        lead, follower = (np.unique(it).tolist() for it in used)
        return lead or [self._own_codebook[0]], follower or [self._own_codebook[1]]

    def codebooks_of(self, tracks: Array) -> Array:
        """For (link, role) tracks."""
        return self.table["codebook"][tracks, (0, 1)]

    def heights_m(self, tracks: Array) -> Array:
        """Of each node's first panel."""
        return self.panels["at_m"][self.table["layout"][tracks], 0, 2]

    @cached_property
    def mounts_m(self) -> Array:
        """(track, 2): its first panel's height, and how far ahead or behind its farthest one is."""
        places_m = self.panels["at_m"][self.table["layout"]]
        return np.column_stack([places_m[:, 0, 2], abs(places_m[..., 0]).max(axis=1)])

    @cached_property
    def array_gains(self) -> Array:
        """(node,): the most power gain that any of its panels can have."""
        panels = self.panels
        gains = (panels["element"]["peak"] ** 2 * panels["rows"] * panels["columns"]).max(axis=1)
        return gains[self.table["layout"]]

    @cached_property
    def peak_gain(self) -> float:
        """No end gains more in SNR, from its array and by sending or hearing better."""
        best = np.maximum(self.table["power"], self.table["sensitivity"]) * self.array_gains
        return float(best.max(initial=1))

    def _number(self, codebook: Codebook) -> int:
        self._codebooks += [codebook] * (codebook not in self._codebooks)
        return self._codebooks.index(codebook)

    def _given_for(self, role: int, panels: tuple[Panel, ...]) -> int:
        """The World's own codebook. Fixed rows of fewer columns use that much of each panel."""
        key = (role % len(self._given), panels)
        if key not in self._given_on:
            codebook = self._given[key[0]]
            if codebook.weights.ndim == 2:
                most = codebook.weights.shape[1]
                panels = tuple(replace(it, columns=min(it.columns, most)) for it in panels)
            self._given_on[key] = codebook.on(panels)
        return self._number(self._given_on[key])

    def _vehicle_codebooks(self, scenario: Scenario) -> list[tuple[int, int]]:
        """Numbers by type of vehicle, and by role."""
        if not self._given:
            return [(self._number(it),) * 2 for it in vehicle_codebooks(scenario)]
        roles = (1, 1) if scenario.links.kind == "v2i" else (0, 1)
        if scenario.links.kind == "v2i":  # the lead's comes first
            self._cell_codebook(scenario.sites[0].equipment(scenario.gnb))
        return [
            (self._given_for(roles[0], panels), self._given_for(roles[1], panels))
            for panels in vehicle_panels(scenario.radio).values()
        ]

    def _cell_codebook(self, gnb: Gnb) -> int:
        if self._given:
            return self._given_for(0, cell_panels(gnb, bool(self._given[0].panel.any())))
        return self._number(cell_codebook(gnb))

    def _node(self, codebooks: tuple[int, int], size_m: Array) -> tuple[object, ...]:
        """A NODE's layout, antennas and codebooks."""
        panels = max((self._codebooks[it].panels for it in codebooks), key=lambda it: it[0].columns)
        layout = np.array([it.record(size_m) for it in panels], PANEL)
        if size_m[0]:
            wavelength_m = LIGHT_MPS / (self._radio.carrier_ghz * 1e9)
            layout["shadow"] = [shadow_of(it, size_m, wavelength_m) for it in panels]
        places = list(dict.fromkeys(map(tuple, layout["at_m"].tolist())))
        layout["antenna"] = [places.index(tuple(it)) for it in layout["at_m"].tolist()]
        self._layouts.append(layout)
        return len(self._layouts) - 1, len(places), codebooks

    def _cell(self, gnb: Gnb, radio: Radio) -> tuple[object, ...]:
        """All of a NODE but its site."""
        power = 10 ** ((gnb.tx_power_dbm - radio.tx_power_dbm) / 10)
        sensitivity = 10 ** ((radio.noise_figure_db - gnb.noise_figure_db) / 10)
        mast_m = np.array([0, 0, gnb.height_m])
        return *self._node((self._cell_codebook(gnb),) * 2, mast_m), power, sensitivity

    def _add_cells(self, scenario: Scenario) -> None:
        motion, site_names = self.motion, scenario.site_names
        names, samples, rows = [], [], []
        for index, site in enumerate(scenario.sites):
            gnb = site.equipment(scenario.gnb)
            row = (index, *self._cell(gnb, scenario.radio))
            for sector, azimuth_deg in enumerate(gnb.sectors_deg):
                names.append(f"{site_names[index]}/{sector}")
                pose = (site.x_m, site.y_m, math.radians(azimuth_deg))
                samples += [(-_FOREVER_S, *pose), (_FOREVER_S, *pose)]
                rows.append(row)
        self.table = np.append(self.table, np.array(rows, NODE))
        self.motion = replace(
            motion,
            names=np.append(motion.names, names),
            kinds=np.append(motion.kinds, ["cell"] * len(names)),
            size_m=np.vstack([motion.size_m, np.zeros((len(names), 3))]),
            offsets=np.append(motion.offsets, len(motion.samples) + 2 + 2 * np.arange(len(names))),
            samples=paged.joined([motion.samples, np.array(samples)], 4),
        )
