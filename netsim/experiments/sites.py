"""A library of users' own sites: what is in it, and which of them are alike."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from netsim.core.defaults import WATTS
from netsim.core.errors import InputError
from netsim.transfer.clouds import as_cloud, in_frame, read_cloud
from netsim.transfer.donors import Profile, rank_donors
from netsim.transfer.library import Entry, Library
from netsim.transfer.similarity import distance_matrix, site_map
from netsim.transfer.views import NoRouteError, View

if TYPE_CHECKING:
    from netsim.core.compiled import Array
    from netsim.scenario.settings import Scenario
    from netsim.transfer.sites import TransferSite

_FARTHEST_M = 10_000


@dataclass(frozen=True, eq=False)
class SiteSource:
    """A site: a cell of a scenario, a point cloud, or a cell with a cloud of its own.

    A cloud is on the scenario's map. Without a scenario, `gnb` gives the gNB's x and y in metres
    and its boresight in degrees; by default it is at the origin, and faces +x.
    """

    scenario: "str | Path | Scenario | None" = None
    cell: str | None = None
    vehicle: str | None = None  # whose route it learns on
    cloud: ArrayLike | str | Path | None = None
    gnb: tuple[float, float, float] | None = None
    overrides: Mapping[str, Any] = field(default_factory=dict)
    streets: bool = False  # to learn on all the streets within reach, in place of a vehicle's route

    def __post_init__(self) -> None:
        if self.scenario is None and (
            self.cloud is None or self.cell or self.vehicle or self.streets or self.overrides
        ):
            raise InputError("give a scenario, or else only a cloud and its gNB")
        if self.streets and self.vehicle is not None:
            raise InputError(
                "a site learns on a vehicle's route or on the streets, and not on both"
            )
        if self.gnb is not None and (
            self.scenario is not None or not all(map(math.isfinite, self.gnb))
        ):
            raise InputError("gnb is three numbers, for a cloud alone; a scenario has its own")

    @cached_property
    def site(self) -> "TransferSite":
        """The cell, with its route."""
        return self._cell.on_streets() if self.streets else self._cell.on_route(self.vehicle)

    @property
    def view(self) -> View | None:
        """None where the cloud says more: if it is the user's own, or is one of scatterers."""
        return None if self.cloud is not None or self._cell.among_scatterers else self.site.view

    @cached_property
    def points(self) -> "Array":
        """The cloud, in the gNB's own frame."""
        if self.cloud is None:
            return self._cell.cloud
        cloud = (
            read_cloud(self.cloud) if isinstance(self.cloud, str | Path) else as_cloud(self.cloud)
        )
        x_m, y_m, boresight_deg = self.gnb or (0, 0, 0)
        frame = (complex(x_m, y_m), math.radians(boresight_deg))
        points = in_frame(cloud, *(frame if self.scenario is None else self._cell.gnb))
        if (nearest_m := np.hypot(points[:, 0], points[:, 1]).min()) > _FARTHEST_M:
            raise InputError(
                f"the cloud is {nearest_m / 1000:,.0f} km from its gNB; put both on one map, "
                "with --gnb X Y DEG for a cloud alone"
            )
        return points

    @cached_property
    def _cell(self) -> "TransferSite":
        # The simulator is slow to import, and clouds alone do not need it.
        from netsim.scenario.loading import load_scenario
        from netsim.transfer.sites import TransferSite

        if self.scenario is None:
            raise InputError("a model needs a scenario, for its cell's beams and a route")
        return TransferSite.of(load_scenario(self.scenario, self.overrides), self.cell)


def list_sites(library: str | Path, watts: float = WATTS) -> list[dict[str, Any]]:
    """Each stored site's name, score, cost and donors. Energy is its CPU time at `watts`."""
    sites = Library(library)
    return [describe(name, sites.entry(name), watts) for name in sites.names()]


def match_site(
    library: str | Path, site: SiteSource | str, count: int = 5, *, chamfer: bool = False
) -> list[dict[str, Any]]:
    """Find the stored sites that are most like a site, in the order in which they would lend.

    Args:
        library: The library's folder.
        site: A source, or the name of a stored site.
        count: How many to find.
        chamfer: Whether to rank by the paper's Chamfer distance, even where sites have views.

    Returns:
        Each one's `name`, and its Chamfer distance as `distance_m2`. One that is ranked by its view
        also has `gap_deg`, by which its view misses that of `site`.
    """
    sites = Library(library)
    require_count("the number of sites", count)
    new = sites.profile(site) if isinstance(site, str) else Profile(site.points)
    names = [name for name in sites.names() if name != site]
    stored = [sites.profile(name) for name in names]
    if chamfer:
        new = Profile(new.cloud)
    elif isinstance(site, SiteSource) and any(it.view for it in stored):
        with suppress(NoRouteError):
            new = Profile(new.cloud, site.view)
    return [
        {"name": names[it.place], "distance_m2": it.distance_m2}
        | ({} if it.gap_deg is None else {"gap_deg": it.gap_deg})
        for it in rank_donors(new, stored, count)
    ]


def map_sites(library: str | Path) -> list[dict[str, Any]]:
    """Each site's place on the map, on which lengths stand for Chamfer distances."""
    sites = Library(library)
    names = sites.names()
    places = site_map(distance_matrix([sites.cloud(name) for name in names])).tolist()
    trainings = [sites.entry(name).training for name in names]
    return [
        {"name": name, "x": x, "y": y, "donor": it.lineage[0] if it and it.lineage else None}
        for name, (x, y), it in zip(names, places, trainings, strict=True)
    ]


def describe(name: str, entry: Entry, watts: float) -> dict[str, Any]:
    require_watts(watts)
    described: dict[str, Any] = {"name": name} | entry.model_dump(
        mode="json", exclude={"format", "mirrors"}
    )
    for key in ("cost", "donor_cost"):
        if cost := (described["training"] or {}).get(key):
            cost["energy_j"] = cost["cpu_s"] * watts
    return described


def require_watts(watts: float) -> None:
    if not 0 < watts < math.inf:
        raise InputError(f"watts must be above 0, not {watts}")


def require_count(what: str, count: int) -> None:
    if not (isinstance(count, int | np.integer) and 1 <= count <= 10**9):
        raise InputError(f"{what} is a count from 1 to a billion, not {count!r}")
