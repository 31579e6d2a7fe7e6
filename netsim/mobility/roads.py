"""The bundled roads: their nets, and traffic drawn for them."""

import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np

from netsim.folders import bundled_folder
from netsim.mobility.trajectories import CAR_SIZE_M
from netsim.scenario.settings import Mobility
from netsim.streams import Stream, generator

TRUCK_SIZE_M = (13.0, 2.6, 3.0)  # TR 37.885 6.1.2, type 3
_LIMIT_MPS = 30  # of every lane in the net


def road_net(mobility: Mobility) -> Path:
    return bundled_folder("sumo") / f"{mobility.road}.net.xml"


def road_routes(mobility: Mobility, seed: int, end_s: float) -> bytes:
    """A SUMO route file of Poisson arrivals. A longer run keeps a shorter one's vehicles."""
    routes = ET.Element("routes")
    for name, kind, size_m in (("car", "passenger", CAR_SIZE_M), ("truck", "truck", TRUCK_SIZE_M)):
        sizes = dict(zip(("length", "width", "height"), map(str, size_m), strict=True))
        ET.SubElement(routes, "vType", sizes, id=name, vClass=kind, maxSpeed="70")
    ET.SubElement(routes, "route", id="onward", edges="approach onward")
    ET.SubElement(routes, "route", id="exit", edges="approach exit")

    rng = generator(seed, Stream.TRAFFIC)
    depart_s = 0.0
    while mobility.vehicles_per_hour and mobility.speed_mps:
        depart_s += rng.exponential(3600 / mobility.vehicles_per_hour)
        if depart_s > end_s:
            break
        kind = "truck" if rng.random() < np.float64(mobility.truck_share) else "car"
        ET.SubElement(
            routes,
            "vehicle",
            id=f"{kind}{len(routes) - 4}",
            type=kind,
            route="exit" if rng.random() < np.float64(mobility.exit_share) else "onward",
            depart=f"{depart_s:.3f}",
            departLane="free",
            departSpeed="max",
            speedFactor=f"{rng.uniform(*mobility.speed_mps) / _LIMIT_MPS:.4f}",
        )
    return ET.tostring(routes)
