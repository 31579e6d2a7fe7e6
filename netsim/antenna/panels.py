"""Planar arrays on a body, with elements half a wavelength apart, and how a path meets one."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from netsim.antenna.elements import ELEMENT, ELEMENTS, element_amplitude
from netsim.core.compiled import Array, Record, kernel, pinned
from netsim.core.lanes import LANES, Lanes, load, store
from netsim.core.maths import cos_sin
from netsim.scenario.antennas import Place

FRONT = 0

# The part of a body that shadows a panel: a box on the ground, with its centre from the panel's.
SHADOW = np.dtype(
    [(name, "f8") for name in ("x_m", "y_m", "length_m", "width_m", "height_m", "wavelength_m")]
)

# In the body's axes: forwards, leftwards and upwards.
PANEL = np.dtype(
    [
        ("at_m", "f8", (3,)),  # from the ground under the body's centre
        ("axes", "f8", (3, 3)),  # its own three, with the boresight first
        ("element", ELEMENT),
        ("rows", "i8"),
        ("columns", "i8"),
        ("antenna", "i8"),  # panels in one place share a number, and their paths; -1 for no panel
        ("shadow", SHADOW),  # of no height, where nothing shadows it
    ]
)

# The fields of an arrival, which is how a path meets one panel.
SINE = 0  # cos(elevation) sin(azimuth): the phase step between columns, over pi
RISE = 1  # sin(elevation): the phase step between rows, over pi
ELEMENT_GAIN = 2  # an element's amplitude gain; 0 where the path misses the panel
COLUMN_GAIN = 3  # that of a column whose elements are fixed on the boresight
ARRIVAL_FIELDS = 4


@dataclass(frozen=True)
class Panel:
    """A planar array of `rows` by `columns` elements, half a wavelength apart.

    It turns anticlockwise by its bearing, and then leans down by its tilt (TR 38.901 7.1).
    """

    columns: int
    rows: int
    element: str = "3gpp"
    bearing_deg: float = 0
    tilt_deg: float = 0
    at_m: Place = (0, 0, "roof")  # forwards, leftwards and above the ground; a word is that side
    shadowed: bool = True  # by its vehicle's body, if it is below the roof

    @property
    def axes(self) -> Array:
        """Its boresight, its left and its top, as rows in the body's axes."""
        (cos, cos_tilt), (sin, sin_tilt) = (
            it(np.radians([self.bearing_deg, self.tilt_deg])).round(15) for it in (np.cos, np.sin)
        )
        return np.array(
            [
                (cos * cos_tilt, sin * cos_tilt, -sin_tilt),
                (-sin, cos, 0),
                (cos * sin_tilt, sin * sin_tilt, cos_tilt),
            ]
        )

    def place_m(self, size_m: ArrayLike) -> tuple[float, ...]:
        """On a body of this length, width and height."""
        length_m, width_m, height_m = np.asarray(size_m, float).tolist()
        sides = {"front": length_m / 2, "rear": -length_m / 2, "roof": height_m}
        sides |= {"left": width_m / 2, "right": -width_m / 2}
        return tuple(sides[it] if isinstance(it, str) else float(it) for it in self.at_m)

    def record(self, size_m: ArrayLike = (0, 0, 0)) -> Array:
        """As a PANEL that nothing shadows."""
        record = np.zeros((), PANEL)
        record["at_m"], record["axes"] = self.place_m(size_m), self.axes
        record["rows"], record["columns"] = self.rows, self.columns
        record["element"] = ELEMENTS[self.element]
        return record

    def angles_rad(self, sine: ArrayLike, rise: ArrayLike) -> tuple[Array, Array]:
        """The azimuth and elevation, in the body's axes, of an arrival from the panel's front."""
        sine, rise = np.broadcast_arrays(sine, rise)
        ahead = np.sqrt(np.maximum(1 - sine**2 - rise**2, 0))
        x, y, z = np.moveaxis(np.stack([ahead, sine, rise], axis=-1) @ self.axes, -1, 0)
        return np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))


def arrivals_at(panels: Array, azimuth_rad: ArrayLike, elevation_rad: ArrayLike) -> Array:
    """(panel, field, direction) for PANELs, from angles in the body's axes.

    The angles broadcast together, and are flattened. One that is not finite counts as 0. Spare
    directions follow them, for lanes.
    """
    given = np.broadcast(azimuth_rad, elevation_rad)
    angles_rad = np.zeros((2, given.size + LANES))
    own = angles_rad[:, : given.size].reshape(2, *given.shape)
    own[0], own[1] = azimuth_rad, elevation_rad
    arrivals = np.zeros((len(panels), ARRIVAL_FIELDS, angles_rad.shape[1]), np.float32)
    _meet_all(arrivals, panels, angles_rad)
    return arrivals


def unit_vectors(azimuth_rad: ArrayLike, elevation_rad: ArrayLike) -> Array:
    """(..., 3), for angles that broadcast together."""
    azimuth_rad, elevation_rad = np.broadcast_arrays(azimuth_rad, elevation_rad)
    level = np.cos(elevation_rad)
    parts = (level * np.cos(azimuth_rad), level * np.sin(azimuth_rad), np.sin(elevation_rad))
    return np.stack(parts, axis=-1)


def steering(columns: int, sine: Array) -> Array:
    """Steering vectors of a row of elements, in phase at its centre.  # (..., column)"""
    return np.exp(1j * np.pi * np.multiply.outer(sine, np.arange(columns) - (columns - 1) / 2))


def array_power(weights: Array, sine: Array, rise: Array) -> Array:
    """(rise, sine): the power gain of (row, column) weights, on isotropic elements."""
    rows, columns = weights.shape
    return abs(steering(rows, rise) @ weights.conj() @ steering(columns, sine).T) ** 2


@kernel
def array_factor(elements: int, cos: Lanes) -> Lanes:
    """The sum of a steering vector, sin(elements x) / sin(x), from the cosine of x.

    x is half its phase step. The multiple of x is built up bit by bit, so nothing is divided.
    """
    total, far_cos, bit = 1.0, cos, 1
    while 2 * bit <= elements:
        bit *= 2
    while bit > 1:
        bit //= 2
        total, far_cos = 2 * total * far_cos, 2 * far_cos * far_cos - 1
        if elements & bit:
            total, far_cos = total * cos + far_cos, far_cos * cos - (1 - cos * cos) * total
    return total


@kernel
def meet(
    arrivals: Array, start: int, panel: Record, toward: tuple[Lanes, Lanes, Lanes], share: Lanes
) -> None:
    """Fill in (field, sample) from `start` on, for unit vectors in the body's axes.

    `share` is what reaches the panel of their amplitudes.
    """
    axes, (x, y, z) = panel.axes, toward
    ahead = axes[0, 0] * x + axes[0, 1] * y + axes[0, 2] * z
    left = axes[1, 0] * x + axes[1, 1] * y + axes[1, 2] * z
    up = axes[2, 0] * x + axes[2, 1] * y + axes[2, 2] * z
    rows = array_factor(panel.rows, cos_sin(up * 0.25)[0]) * (1 / math.sqrt(panel.rows))
    element = share * element_amplitude(panel.element, ahead, left, up)
    store(arrivals[SINE], start, min(max(left, -1), 1))
    store(arrivals[RISE], start, min(max(up, -1), 1))
    store(arrivals[ELEMENT_GAIN], start, element)
    store(arrivals[COLUMN_GAIN], start, element * rows)


@pinned
@kernel
def _meet_all(arrivals: Array, panels: Array, angles_rad: Array) -> None:
    """The first panel's fields hold the angles until they are filled in."""
    turns = arrivals[0]
    for sample in range(angles_rad.shape[1]):
        for angle in range(2):
            whole = angles_rad[angle, sample] / math.tau
            turns[angle, sample] = whole - np.rint(whole) if math.isfinite(whole) else 0.0
    for start in range(0, angles_rad.shape[1] - LANES, LANES):
        (cos, sin), (level, up) = cos_sin(load(turns[0], start)), cos_sin(load(turns[1], start))
        for panel in range(len(panels)):
            meet(arrivals[panel], start, panels[panel], (level * cos, level * sin, up), 1.0)
