"""The upright faces of buildings and vehicles, in a grid of cells that a ray walks through."""

import math
from typing import NamedTuple, Self

import numpy as np

from netsim.channel.walls import Buildings
from netsim.core.compiled import Array, Record, kernel, pinned
from netsim.core.errors import InputError

CELL_M = 12.0
MARGIN_M = 2.0  # a cell also lists the faces within this of it
BUILDING = -1  # in place of a vehicle's number
_MOST_WALLS_M = 5e7
_HOUSE_M = 5.0  # many paths pass above a lower building, and meet its neighbour's own corner

# It runs from its corner along (east, north), and its outside is on the right.
FACE = np.dtype(
    [(name, "f8") for name in ("x_m", "y_m", "east", "north", "length_m", "height_m")]
    + [("wedge", "f4")]  # the angle outside its corner, over pi
    + [(name, "i4") for name in ("body", "before", "after")]  # and the body's adjoining faces
    + [("listed", "?")],  # only while `list_beside` runs
    align=True,
)
# Unsigned, since numba checks each signed index for counting from the end. Entry 0 ends a list.
_ENTRY = np.dtype([(name, "u4") for name in ("face", "next")])
_EXTENT = np.dtype(
    [(name, "f8") for name in ("west_m", "south_m", "east_m", "north_m")] + [("entries", "i8")]
)
Walk = tuple[int, int, float, float]  # a column and a row, and how far along the ray each ends


class Grid(NamedTuple):
    """Cells share a table of lists, so that its size does not depend on the map's."""

    faces: Array  # the walls, and then four for each vehicle's number. Absent ones have no height.
    heads: Array  # (cell,): the first entry of its list
    entries: Array
    cells: Array  # (entry,): whose list it is in
    extents: Array  # of the walls, and of the walls with the vehicles
    walls: int
    listed: Array  # scratch: (face + 1,)

    @classmethod
    def of(cls, buildings: Buildings) -> Self:
        faces = _faces_of(buildings)
        if faces["length_m"].sum() > _MOST_WALLS_M:
            raise InputError(
                f"rays cannot be traced among over {_MOST_WALLS_M / 1e3:,.0f} km of walls"
            )
        entries = np.empty(_most_entries(faces["length_m"].sum(), len(faces)), _ENTRY)
        heads = np.zeros(2 ** max(16, len(entries).bit_length() - 1), "u4")
        extents = np.array([(math.inf, math.inf, -math.inf, -math.inf, 1)] * 2, _EXTENT)
        cells, listed = np.empty(len(entries), int), np.empty(len(faces) + 1, "u4")
        grid = cls(faces, heads, entries, cells, extents, len(faces), listed)
        _enter_faces(grid, np.arange(len(faces)), 0)
        extents[1] = extents[0]
        return grid

    def with_vehicles(self, rows: Array, numbers: Array) -> Self:
        """Replaces the vehicles. A row is x, y, the heading's cosine and sine, and three sizes."""
        faces = self.walls + 4 * (int(numbers[-1]) + 1 if len(numbers) else 0)  # numbers rise
        entries = self.extents[0]["entries"] + _most_entries(2 * rows[:, 4:6].sum(), 4 * len(rows))
        grid = self
        if faces > len(self.faces) or entries > len(self.entries):
            grown = _grown(self.faces, faces)
            grid = self._replace(
                faces=grown,
                listed=np.empty(len(grown) + 1, "u4"),
                entries=_grown(self.entries, entries),
                cells=_grown(self.cells, entries),
            )
        sides = np.empty(4 * len(rows), int)
        _replace_vehicles(grid, rows, numbers, sides)
        _enter_faces(grid, sides, 1)
        return grid


def _faces_of(buildings: Buildings) -> Array:
    walls, boxes = buildings.walls, buildings.boxes
    faces, boxes = np.zeros(len(walls), FACE), boxes[boxes["stop"] > boxes["first"]]
    sides_m = walls["east_m"] + 1j * walls["north_m"]
    along = sides_m / abs(sides_m)
    for name in ("x_m", "y_m", "height_m"):
        faces[name] = walls[name]
    faces["east"], faces["north"], faces["length_m"] = along.real, along.imag, abs(sides_m)
    faces["body"], faces["before"] = BUILDING, np.arange(len(walls)) - 1
    faces["before"][boxes["first"]] = boxes["stop"] - 1
    faces["after"][faces["before"]] = np.arange(len(walls))
    hidden = _join_houses(faces)
    turns = np.angle(along / along[faces["before"]]) / math.pi
    faces["wedge"] = np.where(turns < 1e-9 - 1, 2, 1 + turns)  # a wall of no thickness turns back
    faces["wedge"][hidden] = 1
    return faces


def _join_houses(faces: Array) -> Array:
    """Leads each front on to the next house's, past the wall that they share.

    Returns the faces whose corners are then no edges: those walls, and any that are drawn twice.
    """
    corners_cm = np.round(100 * (faces["x_m"] + 1j * faces["y_m"]))
    starts = np.unique(corners_cm, return_inverse=True)[1]
    stops, count = starts[faces["after"]], len(faces)
    sides, firsts = np.unique(starts * count + stops, return_index=True)
    backs = firsts[np.searchsorted(sides, stops * count + starts) % max(len(sides), 1)]
    shared = (starts[backs] == stops) & (stops[backs] == starts) & (backs != faces["before"])
    shared &= np.minimum(faces["height_m"], faces["height_m"][backs]) >= _HOUSE_M
    fronts, before = np.flatnonzero(~shared), faces["before"].copy()
    for _ in range(4):  # houses that meet at one corner
        joined = fronts[shared[faces["before"][fronts]]]
        faces["before"][joined] = before[backs[faces["before"][joined]]]
    faces["after"][faces["before"][fronts]] = fronts
    return shared | ~np.isin(np.arange(count), firsts)


def _most_entries(length_m: float, faces: int) -> int:
    return math.ceil(5 * length_m / CELL_M) + 7 * faces + 1


def _grown(array: Array, size: int) -> Array:
    spare = np.zeros(max(0, 2 * (size - len(array))), array.dtype)
    return np.concatenate([array, spare])


@pinned
@kernel
def _replace_vehicles(grid: Grid, rows: Array, numbers: Array, sides: Array) -> None:
    for index in range(grid.extents[1].entries - 1, grid.extents[0].entries - 1, -1):
        entry = grid.entries[index]
        grid.heads[grid.cells[index]], grid.faces[entry.face].height_m = entry.next, 0.0
    grid.extents[1] = grid.extents[0]
    for index in range(len(rows)):
        row, first = rows[index], grid.walls + 4 * numbers[index]
        east, north, length_m, width_m = row[2], row[3], row[4], row[5]
        for side in range(4):
            face = grid.faces[first + side]
            face.x_m = row[0] + (north * width_m - east * length_m) / 2
            face.y_m = row[1] - (east * width_m + north * length_m) / 2
            face.east, face.north, face.length_m, face.height_m = east, north, length_m, row[6]
            face.wedge, face.body = 1.5, numbers[index]
            face.before, face.after = first + (side + 3) % 4, first + (side + 1) % 4
            sides[4 * index + side] = first + side
            east, north, length_m, width_m = -north, east, width_m, length_m


@pinned
@kernel
def _enter_faces(grid: Grid, faces: Array, layer: int) -> None:
    extent = grid.extents[layer]
    for index in faces:
        face = grid.faces[index]
        x_m, y_m = face.x_m + face.east * face.length_m, face.y_m + face.north * face.length_m
        west_m, east_m = min(face.x_m, x_m), max(face.x_m, x_m)
        extent.west_m, extent.east_m = min(extent.west_m, west_m), max(extent.east_m, east_m)
        extent.south_m = min(extent.south_m, face.y_m, y_m)
        extent.north_m = max(extent.north_m, face.y_m, y_m)
        for column in range(_index(west_m - MARGIN_M), _index(east_m + MARGIN_M) + 1):
            one_m, other_m = face.y_m, y_m
            if east_m - west_m > 1e-3:
                slope = face.north / face.east
                one_m = face.y_m + slope * (max(west_m, column * CELL_M - MARGIN_M) - face.x_m)
                until_m = min(east_m, (column + 1) * CELL_M + MARGIN_M)
                other_m = face.y_m + slope * (until_m - face.x_m)
            south_m, north_m = min(one_m, other_m) - MARGIN_M, max(one_m, other_m) + MARGIN_M
            for row in range(_index(south_m), _index(north_m) + 1):
                entry, cell = grid.entries[extent.entries], _cell(grid, column, row)
                entry.face, entry.next, grid.cells[extent.entries] = index, grid.heads[cell], cell
                grid.heads[cell] = extent.entries
                extent.entries += 1


@kernel
def _index(place_m: float) -> int:
    return math.floor(place_m * (1 / CELL_M))


@kernel
def _cell(grid: Grid, column: int, row: int) -> int:
    return (column + 40_503 * row) & (len(grid.heads) - 1)


@kernel
def start_walk(x_m: float, y_m: float, east: float, north: float, from_m: float) -> Walk:
    """In the cell that a ray from (x_m, y_m) is in, after `from_m`."""
    column, row = _index(x_m + east * from_m), _index(y_m + north * from_m)
    column_m = ((column + (east > 0)) * CELL_M - x_m) / east if east else math.inf
    row_m = ((row + (north > 0)) * CELL_M - y_m) / north if north else math.inf
    return column, row, column_m, row_m


@kernel
def walk_on(walk: Walk, east: float, north: float) -> Walk:
    column, row, column_m, row_m = walk
    if column_m < row_m:
        return column + (1 if east > 0 else -1), row, column_m + CELL_M / abs(east), row_m
    return column, row + (1 if north > 0 else -1), column_m, row_m + CELL_M / abs(north)


@kernel
def first_entry(grid: Grid, walk: Walk) -> int:
    return grid.heads[_cell(grid, walk[0], walk[1])]


@kernel
def list_beside(grid: Grid, line: Record, aside_m: float) -> int:
    """Puts in `listed` the faces of a line's cells that come within `aside_m`, and counts them.

    That is at most MARGIN_M. The line runs from `from_m` to `to_m`, as a LEG does.
    """
    x_m, y_m, east, north = line.x_m, line.y_m, line.east, line.north
    from_m, to_m, count = min(line.from_m, line.to_m), max(line.from_m, line.to_m), 0
    walk = start_walk(x_m, y_m, east, north, from_m)
    while from_m <= to_m:
        entry = first_entry(grid, walk)
        while entry:  # without an `if`, which the processor would often guess wrong
            which, entry = grid.entries[entry].face, grid.entries[entry].next
            face = grid.faces[which]
            left_m = (face.y_m - y_m) * east - (face.x_m - x_m) * north
            wider_m = face.length_m * (face.north * east - face.east * north)
            is_near = abs(2 * left_m + wider_m) <= 2 * aside_m + abs(wider_m)
            grid.listed[np.uint32(count)] = which
            count, face.listed = count + (is_near & ~face.listed), is_near
        from_m, walk = min(walk[2], walk[3]), walk_on(walk, east, north)
    for which in grid.listed[:count]:
        grid.faces[which].listed = False
    return count


@kernel
def outside_m(face: Record, x_m: float, y_m: float) -> float:
    """How far a point is in front of a face's plane."""
    return (x_m - face.x_m) * face.north - (y_m - face.y_m) * face.east


@kernel
def mirrored(face: Record, x_m: float, y_m: float) -> tuple[float, float]:
    twice_m = 2 * outside_m(face, x_m, y_m)
    return x_m - twice_m * face.north, y_m + twice_m * face.east
