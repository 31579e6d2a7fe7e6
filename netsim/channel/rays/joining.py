"""Joins the paths that were found at a chunk's two ends into rows that run through its knots."""

import numpy as np

from netsim.channel.provider import DIRECT, Paths
from netsim.channel.rays.fields import Solved
from netsim.channel.rays.routes import MOST_BOUNCES
from netsim.channel.rays.tracer import Found
from netsim.channel.sight import GONE
from netsim.core.compiled import Array, kernel, pinned

# A path is named by a row of integers: its route, 1 if it goes by way of the ground, and its kind.
_GROUNDED, _KIND, _NAME_SIZE = range(MOST_BOUNCES, MOST_BOUNCES + 3)
_ROW = np.dtype(
    [
        *((name, "i8") for name in ("pair", "route", "grounded", "kind")),
        ("found", "u1", (2,)),  # at the chunk's start, and at its end
    ],
    align=True,
)


def name_paths(found: Found) -> Array:
    """The direct path, whether or not it was found, and then the others."""
    names = np.empty((len(found.paths) + 1, _NAME_SIZE), "i4")
    return names[: _name_paths(names, found.routes, found.solved.kinds, found.paths)]


def merge_searches(early: list[Array], late: list[Array]) -> tuple[Array, Array, Array]:
    """From each pair's names at both ends: the paths, their routes and each route's pair."""
    found = [it for both in zip(early, late, strict=True) for it in both]
    names, counts = np.concatenate(found), np.array([*map(len, found)])
    rows, owners = np.zeros(len(names), _ROW), np.empty(len(names), int)
    routes = np.empty((len(names), MOST_BOUNCES), "i4")
    listed, followed = _list_rows(rows, routes, owners, names, counts)
    return rows[:listed], routes[:followed], owners[:followed]


def join_knots(rows: Array, solved: Solved, pairs: int, knots: int) -> Paths:
    """`solved` has all the routes at the first knot, then at the next, and so on."""
    out = Paths.empty(pairs, len(rows), knots)
    _join_knots(out, rows, solved)
    return out._replace(samples=out.samples[: out.offsets[-1]], kinds=out.kinds[: out.offsets[-1]])


@pinned
@kernel
def _name_paths(names: Array, routes: Array, kinds: Array, paths: Array) -> int:
    count = 0
    for place in range(-1, len(paths)):
        route, grounded = divmod(paths[place] if place >= 0 else 0, 2)
        if place < 0 or paths[place]:
            for step in range(MOST_BOUNCES):
                names[count, step] = routes[route, step]
            names[count, _GROUNDED] = grounded
            names[count, _KIND] = kinds[route, grounded] if count else DIRECT
            count += 1
    return count


@pinned
@kernel
def _list_rows(
    rows: Array, routes: Array, owners: Array, names: Array, counts: Array
) -> tuple[int, int]:
    """`names` has `counts` paths in turn: a pair's at the start, its own at the end, and so on."""
    listed = followed = first = 0
    for pair in range(len(counts) // 2):
        first_row, first_route = listed, followed
        for index in range(first, first + counts[2 * pair] + counts[2 * pair + 1]):
            name, route, place = names[index], first_route, first_row
            while route < followed and _differs(routes[route], name):
                route += 1
            for step in range(MOST_BOUNCES):
                routes[route, step] = name[step]
            owners[route], followed = pair, max(followed, route + 1)

            while place < listed and (
                rows[place].route != route or rows[place].grounded != name[_GROUNDED]
            ):
                place += 1
            row = rows[place]
            row.pair, row.route, row.grounded, row.kind = pair, route, name[_GROUNDED], name[_KIND]
            row.found[int(index >= first + counts[2 * pair])] = 1
            listed = max(listed, place + 1)
        first += counts[2 * pair] + counts[2 * pair + 1]
    return listed, followed


@kernel
def _differs(route: Array, name: Array) -> bool:
    differs = False
    for step in range(MOST_BOUNCES):
        differs |= route[step] != name[step]
    return differs


@pinned
@kernel
def _join_knots(out: Paths, rows: Array, solved: Solved) -> None:
    """A path that one search left out fades within the frame beside it, so that chunks join up."""
    count, routes = 0, len(solved.kinds) // out.passed.shape[1]
    for row in rows:
        path, own = out.samples[count], (slice(row.route, None, routes), row.grounded)
        _follow(path, solved.samples[own], solved.phases[own])
        path[0].amplitude *= row.found[0]
        path[-1].amplitude *= row.found[1]
        there = False
        for knot, share in enumerate(solved.shares[own]):
            there |= path[knot].amplitude > 0
            if row.kind == DIRECT:
                out.passed[row.pair, knot] = min(max(share, GONE), 1.0)
        out.kinds[count], count = row.kind, count + there
        out.offsets[row.pair + 1] = count


@kernel
def _follow(path: Array, solved: Array, phases: Array) -> None:
    """Unwraps a path's turns. Where it had no shape, it takes that of a knot beside."""
    known, wraps = -1, 0
    for knot in range(len(path)):
        path[knot] = solved[knot]
        if path[knot].delay_s:
            if known >= 0:
                wraps += round(phases[known] - phases[knot])
            path[knot].turns += wraps
            for blank in range(known + 1, knot):
                path[blank] = path[known if known >= 0 and 2 * blank <= known + knot else knot]
                path[blank].amplitude = 0.0
            known = knot
    for blank in range(known + 1 if known >= 0 else len(path), len(path)):
        path[blank] = path[known]
        path[blank].amplitude = 0.0
