"""Blockage by one upright screen: TR 38.901 V19.4.0, 7.6.4.2 (model B), for a direct path.

These take numbers or lanes.
"""

import math

from netsim.core.compiled import kernel
from netsim.core.lanes import Lanes
from netsim.core.maths import upper_angle

Plane = tuple[Lanes, Lanes]  # east and north, or a body's own two axes


@kernel
def as_screen(
    centre_m: Plane, size_m: Plane, heading: Plane, toward: Plane
) -> tuple[Lanes, Lanes, Lanes]:
    """How far a box is along a path from the origin, how far aside, and how wide it looks.

    `size_m` is its length and width. `heading` and `toward` are unit vectors.
    """
    (x_m, y_m), (cos, sin), (east, north) = centre_m, heading, toward
    width_m = size_m[0] * abs(sin * east - cos * north) + size_m[1] * abs(cos * east + sin * north)
    return x_m * east + y_m * north, y_m * east - x_m * north, width_m


@kernel
def screen_transmission(
    wavelength_m: float,
    before_m: Lanes,
    after_m: Lanes,
    heights_m: tuple[Lanes, Lanes],
    aside_m: Lanes,
    size_m: tuple[Lanes, Lanes],
) -> Lanes:
    """The share of a path's amplitude that passes a screen standing on the ground.

    The screen, of `size_m` (width, height), is `before_m` along the path and `after_m` from its
    far end, with its centre `aside_m` off it. `heights_m` are the two antennas'.
    """
    (width_m, height_m), (near_m, far_m) = size_m, heights_m
    scale, length_m, legs_m = (
        math.pi**3 / (2 * wavelength_m),
        before_m + after_m,
        (before_m, after_m),
    )

    left_m, right_m = 0.5 * width_m + aside_m, 0.5 * width_m - aside_m
    left = _edge(scale, legs_m, left_m, left_m, length_m)
    right = _edge(scale, legs_m, right_m, right_m, length_m)

    slant_m = math.sqrt(length_m * length_m + (far_m - near_m) * (far_m - near_m))
    top = _edge(scale, legs_m, height_m - near_m, height_m - far_m, slant_m)
    bottom = _edge(scale, legs_m, near_m, far_m, slant_m)
    return 1 - _atan_sum(left, right) * _atan_sum(top, bottom) * (1 / math.pi**2)


@kernel
def _edge(scale: float, legs_m: Plane, y1_m: Lanes, y2_m: Lanes, direct_m: Lanes) -> Lanes:
    """The argument of an edge's arctangent: positive where the edge is past the path.

    The edge is `y1_m` and `y2_m` to one side of the two ends. The detour round it is worked out
    from the area of their triangle, since the lengths differ by less than a float32 can tell.
    """
    x1_m, x2_m = legs_m
    r1_m, r2_m = math.sqrt(x1_m * x1_m + y1_m * y1_m), math.sqrt(x2_m * x2_m + y2_m * y2_m)
    straight_m2 = max(r1_m * r2_m + x1_m * x2_m - y1_m * y2_m, 1e-9)
    return (x1_m * y2_m + x2_m * y1_m) * math.sqrt(scale / (straight_m2 * (r1_m + r2_m + direct_m)))


@kernel
def _atan_sum(a: Lanes, b: Lanes) -> Lanes:
    """atan(a) + atan(b), for a + b >= 0."""
    return upper_angle(a + b, 1 - a * b)
