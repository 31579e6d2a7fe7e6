"""The road from above."""

from collections.abc import Sequence

import numpy as np
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure

from netsim.antenna.equipment import Equipped
from netsim.channel.walls import Buildings
from netsim.core.compiled import Array
from netsim.mobility.trajectories import TIME, Trajectories, X, Y
from netsim.reports.antennas import ROW_INCHES, draw_antennas

_MOST_TRACKS = 2000


def road_figure(
    motion: Trajectories,
    span_s: float,
    buildings: Buildings | None,
    sites_m: Sequence[tuple[float, float]],
    scatterers_m: Array,
    nodes: Sequence[Equipped],
) -> Figure:
    """Each vehicle's way during the run, from a dot; and below that, some nodes' antennas."""
    tracks: list[Array] = []
    for track in np.split(motion.samples, motion.offsets[1:])[:-1]:
        first_s, last_s = max(track[0, TIME], 0), min(track[-1, TIME], span_s)
        if first_s <= last_s and len(tracks) < _MOST_TRACKS:
            times_s = np.unique(track[:, TIME].clip(first_s, last_s))
            tracks.append(
                np.column_stack([np.interp(times_s, track[:, TIME], track[:, it]) for it in (X, Y)])
            )
    shown_m = np.vstack([*tracks, np.reshape(sites_m, (-1, 2)), scatterers_m[:, :2]])
    width_m, height_m = np.ptp(shown_m, axis=0) + 40 if len(shown_m) else (1, 1)

    heights = (2 + 6 * np.clip(height_m / width_m, 0.15, 1), ROW_INCHES * len(nodes) + 0.01)
    figure = Figure(figsize=(9, sum(heights)), layout="constrained")
    road, antennas = figure.subfigures(2, squeeze=False, height_ratios=heights)[:, 0]
    axes = road.subplots()
    if buildings:
        shapes = PolyCollection(buildings.outlines_m, color="0.8", label="Buildings")
        axes.add_collection(shapes, autolim=False)
    axes.add_collection(LineCollection(tracks, linewidths=0.6, alpha=0.6))
    starts_m = np.reshape([it[0] for it in tracks], (-1, 2))
    marks = (
        ("Vehicles", starts_m, "."),
        ("Sites", np.reshape(sites_m, (-1, 2)), "^"),
        ("Scatterers", scatterers_m, "x"),
    )
    for index, (label, points_m, marker) in enumerate(marks):
        if len(points_m) or not index:
            axes.plot(points_m[:, 0], points_m[:, 1], marker, color=f"C{index}", label=label)
    axes.set(xlabel="x (m)", ylabel="y (m)")
    axes.set_aspect("equal", adjustable="datalim")
    axes.ticklabel_format(useOffset=False, style="plain")
    road.legend(loc="outside lower center", ncols=4, frameon=False)
    if nodes:
        draw_antennas(antennas, nodes)
    return figure
