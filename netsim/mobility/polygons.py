"""Reads buildings from SUMO's polygon files, and streets from its nets."""

import gzip
import re
import xml.etree.ElementTree as ET
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from netsim.compiled import Array
from netsim.errors import InputError

STOREY_M = 3.0
_LENGTH = re.compile(r"\s*(\d+(?:[.,]\d+)?)\s*(m|ft|')?\s*")


def read_buildings(
    files: Sequence[Path], height_m: float, net: Path | None = None
) -> list[tuple[Array, float]]:
    """Outlines and heights of the polygons whose type starts with `building`, or that have none.

    `net` has the projection for outlines in longitude and latitude.
    """
    outlines, project = [], None
    for path in files:
        for polygon in _elements(path, "poly"):
            if polygon.get("type", "building").lower().startswith("building"):
                place = f"{path}: polygon '{polygon.get('id')}'"
                corners = _corners(polygon, place)
                if polygon.get("geo", "").lower() in ("1", "true", "yes", "on", "x"):
                    project = project or _projection(net, place)
                    corners = project(corners)
                outlines.append((corners, _height_m(polygon, place, height_m)))
    return outlines


def read_streets(net: Path) -> list[Array]:
    """The first lane of each street, as complex points. A two-way street counts once."""
    streets: dict[frozenset[str | None], Array] = {}
    for edge in _elements(net, "edge"):
        if edge.get("function", "normal") == "normal" and (lane := edge.find("lane")) is not None:
            points_m = _corners(lane, f"{net}: lane '{lane.get('id')}'") @ np.array([1, 1j])
            ends = frozenset((edge.get("from"), edge.get("to")))
            streets.setdefault(ends, points_m[np.append(True, np.diff(points_m) != 0)])
    return [it for it in streets.values() if len(it) > 1]


def _elements(path: Path, tag: str) -> Iterator[ET.Element]:
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
            for _, element in ET.iterparse(file):
                if element.tag == tag:
                    yield element
                    element.clear()
    except (OSError, EOFError, ET.ParseError, ValueError) as error:
        raise InputError(f"{path}: cannot be read as SUMO's XML: {error}") from None


def _corners(polygon: ET.Element, place: str) -> Array:
    points = [point.split(",") for point in polygon.get("shape", "").split()]
    try:
        corners = np.array([point[:2] for point in points], float)
        if len(points) > 1 and {*map(len, points)} <= {2, 3} and (abs(corners) <= 1e9).all():
            return corners
    except ValueError:
        pass
    raise InputError(f'{place}: its shape must be two or more points, as in "0,0 9,0 9,5"')


def _height_m(polygon: ET.Element, place: str, default_m: float) -> float:
    given = {it.get("key"): it.get("value", "") for it in polygon.iter("param")} | polygon.attrib
    for key, unit_m in (("height", 1.0), ("building:levels", STOREY_M)):
        if given.get(key):
            if not (found := _LENGTH.fullmatch(given[key])):
                raise InputError(f"{place}: {key} must be a number, not '{given[key]}'")
            return float(found[1].replace(",", ".")) * (
                0.3048 if found[2] in ("ft", "'") else unit_m
            )
    return default_m


def _projection(net: Path | None, place: str) -> Callable[[Array], Array]:
    from pyproj import Proj

    location = next((dict(it.attrib) for it in _elements(net, "location")), {}) if net else {}
    if not location.get("projParameter", "!").startswith("+"):
        raise InputError(f"{place} is in degrees, which needs a sumocfg whose net has a projection")
    project = Proj(location["projParameter"])
    offset_m = np.array(location["netOffset"].split(","), float)[:2]
    return lambda corners_deg: np.column_stack(project(*corners_deg.T)) + offset_m
