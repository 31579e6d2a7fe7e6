"""Tables of codewords' responses.

Any (row, column) weights are a sum of terms, each a row's weights times a column's, so a gain is a
sum of products of two table look-ups. Rows that are fixed on the boresight need just one.

Each response is kept twice: alone, for a beam in use, and side by side with those of a block of
codewords on its panel, for sweeps and searches.
"""

import math
from functools import lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from netsim.antenna.panels import steering
from netsim.core.compiled import Array
from netsim.core.errors import InputError
from netsim.core.lanes import LANES

if TYPE_CHECKING:
    from netsim.antenna.codebook import Codebook

_POINTS, _POINTS_IN_2D = (32, 256), (64, 1024)  # for each element of a line, and the fewest
_MOST_RESPONSE_BYTES = 2**29
_SEARCH_POINTS_PER_ELEMENT, _MOST_SEARCH_POINTS = 16, (128, 1024)  # of rises, and of sines

_LINES = [
    ("panel", "i1"),
    ("terms", "i2"),  # 0 where its rows are fixed
    ("first", "i4"),  # in its table: each term's columns, and then its rows; 0 for no codeword
]
BLOCK = np.dtype(_LINES, align=True)  # a codebook's unused ones are on panel -1
CODEWORD = np.dtype(
    [
        *_LINES,
        ("lane", "i4"),  # its place among those of its codebook's blocks
        ("most", "i2"),  # its codebook's most columns; or minus the most elements, if rows steer
        ("carries_data", "?"),
    ],
    align=True,
)


class BeamTables(NamedTuple):
    """Axes of sines and rises sample an arrival's from -1 to 1."""

    response: Array  # (line, real and imaginary parts by sine or rise): a line of elements' gain
    codewords: Array  # (codebook, codeword) of CODEWORD
    side_by_side: Array  # (line, sine or rise, the lanes' real and then imaginary parts)
    blocks: Array  # (codebook, block) of BLOCK
    strongest: Array  # (codebook, panel, rise, sine): the best data codeword, or -1

    def by_lane(self, *shape: int) -> Array:
        """Room for a value for each lane of a codebook's blocks."""
        return np.empty((*shape, self.blocks.shape[1] * LANES), np.float32)


def _terms(weights: Array) -> list[Array]:
    """The columns' and the rows' weights of each term; or the columns' alone, for fixed rows."""
    if abs(weights - weights[0]).max() < 1e-12:
        return [weights[0] * math.sqrt(len(weights))]
    rows, sizes, columns = np.linalg.svd(weights, full_matrices=False)
    terms = range(np.count_nonzero(sizes > 1e-6))
    return [it for term in terms for it in (columns[term], rows[:, term] * sizes[term])]


@lru_cache(maxsize=4)
def beam_tables(codebooks: tuple["Codebook", ...]) -> BeamTables:
    """For codebooks that are on panels. Codewords and blocks that are alike share their lines."""
    codewords = np.zeros((len(codebooks), max(map(len, codebooks))), CODEWORD)
    vectors: list[Array] = [np.zeros(1)]  # for the codewords that a shorter codebook lacks
    known: dict[object, tuple[int, int]] = {}
    for own, codebook in zip(codewords, codebooks, strict=True):
        for beam, carries in enumerate(codebook.carries_data):
            weights = codebook.weights_of(beam)
            if (key := (weights.shape, weights.tobytes())) not in known:
                terms = _terms(weights)
                known[key] = len(terms) // 2, len(vectors)
                vectors += terms
            own[beam] = (codebook.panel[beam], *known[key], 0, 0, carries)
        elements, columns = np.max(
            [(it.rows * it.columns, it.columns) for it in codebook.panels], 0
        )
        own["most"] = -elements if own["terms"].any() else columns
    blocks, lines = _blocks(codebooks, codewords)

    per_element, fewest = _POINTS_IN_2D if codewords["terms"].any() else _POINTS
    points = np.linspace(-1, 1, max(fewest, per_element * max(map(len, vectors))) + 1)
    if 8 * (len(vectors) + lines.size) * len(points) > _MOST_RESPONSE_BYTES:
        raise InputError("these codebooks need over 512 MB of tables; use fewer or smaller beams")
    response = np.empty((len(vectors), len(points)), np.complex64)
    sizes = np.array([len(it) for it in vectors])
    for size in np.unique(sizes):
        alike = np.flatnonzero(sizes == size)
        response[alike] = np.conj([vectors[it] for it in alike]) @ steering(size, points).T
    side_by_side = np.empty((len(lines), len(points), 2 * LANES), np.float32)
    for table, line in zip(side_by_side, lines, strict=True):
        table[:, :LANES], table[:, LANES:] = response[line].real.T, response[line].imag.T
    strongest = _strongest(codebooks, codewords, response)
    return BeamTables(response.view(np.float32), codewords, side_by_side, blocks, strongest)


def _blocks(codebooks: tuple["Codebook", ...], codewords: Array) -> tuple[Array, Array]:
    """Gives each codeword its lane. Returns the BLOCKs, and (line, lane) places in `response`."""
    found: list[list[tuple[int, int, int]]] = [[] for _ in codebooks]
    lines: list[Array] = []
    known: dict[bytes, int] = {}
    for blocks, own, codebook in zip(found, codewords, codebooks, strict=True):
        kinds = (2 * own["panel"].astype(int) + (own["terms"] > 0))[: len(codebook)]
        levels = np.zeros(len(codebook)) if codebook.level is None else codebook.level
        # With the narrowest first, a level fills whole blocks, or lies within one.
        for kind, alike in groupby(np.lexsort((-levels, kinds)), kinds.__getitem__):
            listed = list(alike)
            for beams in np.split(listed, range(LANES, len(listed), LANES)):
                own["lane"][beams] = len(blocks) * LANES + np.arange(len(beams))
                terms, first = own["terms"][beams], own["first"][beams]
                places = np.zeros((max(2 * terms.max(), 1), LANES), int)
                line = np.arange(len(places))[:, None]
                places[:, : len(beams)] = (first + line) * (line < np.maximum(2 * terms, 1))
                if known.setdefault(places.tobytes(), len(lines)) == len(lines):
                    lines += list(places)
                blocks.append((kind // 2, terms.max(), known[places.tobytes()]))
    most = max(map(len, found))
    return np.array([it + [(-1, 0, 0)] * (most - len(it)) for it in found], BLOCK), np.array(lines)


def _strongest(codebooks: tuple["Codebook", ...], codewords: Array, response: Array) -> Array:
    panels, steps = [it for codebook in codebooks for it in codebook.panels], response.shape[1] - 1
    rises, sines = np.array([steps // 2]), np.arange(steps + 1)
    if codewords["terms"].any():
        sizes = np.max([(it.rows, it.columns) for it in panels], axis=0)
        counts = np.minimum(_SEARCH_POINTS_PER_ELEMENT * sizes, _MOST_SEARCH_POINTS)
        rises, sines = (np.linspace(0, steps, it + 1).round().astype(int) for it in counts)

    shape = (len(codebooks), max(len(it.panels) for it in codebooks), len(rises), len(sines))
    strongest, best = np.full(shape, -1, np.int32), np.full(shape, -1, np.float32)
    for index, codebook in enumerate(codebooks):
        fixed = [
            steering(it.rows, 2 * rises / steps - 1).sum(axis=1).real / math.sqrt(it.rows)
            for it in codebook.panels
        ]
        for beam in np.flatnonzero(codebook.carries_data):
            panel, terms, first = codewords[["panel", "terms", "first"]][index, beam].tolist()
            lines = response[first : first + max(2 * terms, 1)]
            if terms:
                gains = abs(lines[1::2, rises].T @ lines[::2, sines])
            else:  # a null of the rows must not make all codewords equal
                gains = np.outer(np.maximum(abs(fixed[panel]), 1e-6), abs(lines[0, sines]))
            gains = gains.astype(np.float32)
            strongest[index, panel][gains > best[index, panel]] = beam
            np.maximum(best[index, panel], gains, out=best[index, panel])
    return strongest
