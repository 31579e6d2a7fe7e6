"""How paths meet the panels of a body."""

from netsim.antenna.panels import ARRIVAL_FIELDS, meet
from netsim.core.compiled import Array, kernel
from netsim.core.lanes import LANES, lane_numbers, lanes_with, load, store, where
from netsim.world.own_body import passing_share

_ANTENNA = 3


@kernel
def present_knot(path: Array, knot: int) -> int:
    """This knot, or one beside it if the path is absent here, and so has no direction."""
    if path[knot].amplitude:
        return knot
    if knot + 1 < len(path) and path[knot + 1].amplitude:
        return knot + 1
    return max(knot - 1, 0)


@kernel
def list_directions(
    arrivals: Array,
    samples: tuple[int, int],
    leaving: tuple[Array, int, int],
    body: tuple[Array, Array],
) -> None:
    """Note paths' directions in the body's axes, and their antenna, in the first panel's fields.

    `samples` are the first path's first one and the stride of knots. `leaving` is (path, knot) of
    PATH, which end, and its antenna. `body` is its poses and the knots among them.
    """
    (first, stride), (paths, end, antenna), (poses, knots) = samples, leaving, body
    for knot in range(len(knots)):
        pose, own = poses[knots[knot]], arrivals[0, :, first + knot * stride :]
        for row in range(len(paths)):
            world = paths[row, present_knot(paths[row], knot)].direction[end]
            own[0, row] = world[0] * pose.cos + world[1] * pose.sin
            own[1, row] = world[1] * pose.cos - world[0] * pose.sin
            own[2, row], own[_ANTENNA, row] = world[2], antenna


@kernel
def fill_arrivals(arrivals: Array, first: int, stop: int, panels: Array) -> None:
    """Turn listed directions into (panel, field, sample). Paths miss other antennas' panels."""
    listed = arrivals[0]
    for start in range(first, stop, LANES):
        toward = (load(listed[0], start), load(listed[1], start), load(listed[2], start))
        antennas, used = load(listed[_ANTENNA], start), lane_numbers() < stop - start
        for index in range(len(panels)):
            panel = panels[index]
            own = used & (abs(antennas - panel.antenna) < 0.5)
            if lanes_with(own):
                share = passing_share(panel, toward) if panel.shadow.height_m else 1.0
                meet(arrivals[index], start, panel, toward, where(own, share, 0))
                continue
            for field in range(ARRIVAL_FIELDS):
                store(arrivals[index, field], start, 0.0)
