"""How much of a path gets past what stands beside it.

Seen along the unfolded path, the faces that reflect it leave a window, and every other face is a
screen. In units of Fresnel's v, they all lie in one plane. The field is Kirchhoff's integral over
what stays open, so it changes smoothly as any of them moves.
"""

import math

import numpy as np

from netsim.channel.rays.diffraction import OPAQUE, PENUMBRA, beside, over, v_per_m
from netsim.channel.rays.grid import BUILDING, Grid, list_beside, outside_m
from netsim.core.compiled import Array, Record, kernel

_FLUSH_M = 0.002  # faces that are closer than this lie in one plane
_JOINED_M = 0.03  # and corners that are closer than this are one

# A straight part of a section, seen from above. It lies on the line from an image of the start.
LEG = np.dtype(
    [(name, "f8") for name in ("x_m", "y_m", "east", "north", "from_m", "to_m")]
    + [("cosine", "f8")]  # of the incidence at its end
    + [("faces", "i8", (2,))]  # that reflect it at its start and at its end, or -1
)
# A route from an antenna to the other, or to the corner that diffracts it.
SECTION = np.dtype(
    [(name, "f8") for name in ("length_m", "low", "high")]  # the window, in v to the left
    + [("legs", "i8"), ("end", "i8")]  # the antenna that it starts from
)
# A whole route, seen from the side. Index 0 is its path above the ground, and 1 that by way of it.
PROFILE = np.dtype(
    [
        ("length_m", "f8"),  # along the ground
        ("level", "f8"),  # the cosine of its elevation
        ("wavelength_m", "f8"),  # along the ground
        ("heights_m", "f8", (2,)),  # of the antennas
        ("bodies", "i8", (2,)),  # the antennas' own
        ("corner", "i8"),  # its face, or -1
        ("shares", "c16", (2,)),  # of its amplitude, that get through
        ("lifts", "f8", (2,)),  # the slope that roofs add at each antenna
    ]
)
SCREEN = np.dtype([("low", "f8"), ("high", "f8"), ("tops", "f8", (2,)), ("lifts", "f8", (2,))])


@kernel
def _above(profile: Record, end: int, at_m: float, top_m: float) -> tuple[float, float, float]:
    """How far a top is above each of the two paths, and the v of a metre there."""
    share = min(1.0, max(0.0, at_m / profile.length_m))
    near_m, far_m = profile.heights_m[end] * (1 - share), profile.heights_m[1 - end] * share
    scale = v_per_m(profile.wavelength_m, at_m, profile.length_m) * profile.level
    return top_m - near_m - far_m, top_m - abs(near_m - far_m), scale


@kernel
def need_top(profile: Record, end: int, at_m: float, top_m: float) -> None:
    """A face or a corner acts on a path only up to its top."""
    straight_m, grounded_m, scale = _above(profile, end, at_m, top_m)
    if straight_m * scale < PENUMBRA:
        profile.shares[0] *= beside(-straight_m * scale)
        profile.shares[1] *= beside(-grounded_m * scale)


@kernel
def _seen_from(leg: Record, face: Record) -> tuple[float, float, float, float]:
    """A face's start along a leg and to its left, and how each changes up to its end."""
    x_m, y_m = face.x_m - leg.x_m, face.y_m - leg.y_m
    return (
        x_m * leg.east + y_m * leg.north,
        y_m * leg.east - x_m * leg.north,
        face.length_m * (face.east * leg.east + face.north * leg.north),
        face.length_m * (face.north * leg.east - face.east * leg.north),
    )


@kernel
def frame_window(grid: Grid, profile: Record, section: Record, legs: Array) -> bool:
    """Narrows a section's window to its reflecting faces, and says whether any is left."""
    low, high = -PENUMBRA, PENUMBRA
    for index in range(section.legs - 1):
        leg = legs[index]
        face = grid.faces[leg.faces[1]]
        along_m, left_m, further_m, wider_m = _seen_from(leg, face)
        start = left_m * v_per_m(profile.wavelength_m, along_m, section.length_m)
        stop = v_per_m(profile.wavelength_m, along_m + further_m, section.length_m)
        stop *= left_m + wider_m
        # The face's start is on the left. Each reflection swaps left and right.
        low = max(low, -start if index % 2 else stop)
        high = min(high, -stop if index % 2 else start)
        need_top(profile, section.end, leg.to_m, face.height_m)
    section.low, section.high = low, high
    return low < high


@kernel
def find_screens(grid: Grid, profile: Record, section: Record, legs: Array, screens: Array) -> int:
    """Counts them. One that is too tall to bend over narrows the window instead, if it can."""
    count, length_m = 0, section.length_m
    for turn in range(section.legs):
        # The fan that found the route has not tried its last leg, which is an outer one.
        index = section.legs - 1 if turn == 0 else turn - 1
        leg, widest = legs[index], max(-section.low, section.high)
        aside_m = widest / v_per_m(profile.wavelength_m, length_m / 2, length_m)
        for which in grid.listed[: list_beside(grid, leg, aside_m)]:
            screen = screens[count]
            if not _project(grid, profile, section, leg, index, which, screen):
                continue
            if screen.tops[0] >= OPAQUE and screen.low <= section.low:
                section.low = screen.high
            elif screen.tops[0] >= OPAQUE and screen.high >= section.high:
                section.high = screen.low
            else:
                count += count < len(screens) - 1
            if section.low >= section.high:
                return 0
    return count


@kernel
def _clip(part: tuple[float, float], start: float, change: float) -> tuple[float, float]:
    """The part of a face, in shares of its length, where a linear function is above 0."""
    if min(start, start + change) > 0:
        return part
    if max(start, start + change) <= 0:
        return 1.0, 0.0
    cut = -start / change
    return (max(part[0], cut), part[1]) if change > 0 else (part[0], min(part[1], cut))


@kernel
def _project(
    grid: Grid, profile: Record, section: Record, leg: Record, index: int, which: int, out: Record
) -> bool:
    """Makes a screen of a face, and says whether it covers any of the window."""
    face, length_m = grid.faces[which], section.length_m
    if face.body == profile.bodies[0] or face.body == profile.bodies[1]:
        return False
    along_m, left_m, further_m, wider_m = _seen_from(leg, face)
    from_end_m = min(
        abs(along_m - length_m) + abs(left_m),
        abs(along_m + further_m - length_m) + abs(left_m + wider_m),
    )
    if profile.corner >= 0 and from_end_m < _JOINED_M:  # the wedge's coefficient has its faces
        return False
    part = _clip((0.0, 1.0), along_m - _FLUSH_M, further_m)
    part = _clip(part, length_m - along_m - _FLUSH_M, -further_m)
    for side in range(2):
        if leg.faces[side] >= 0:
            mirror = grid.faces[leg.faces[side]]
            # Of faces that overlap in one plane, the first hides the others.
            hides = (
                which < leg.faces[side] and face.east * mirror.east + face.north * mirror.north > 0
            )
            out_m = outside_m(mirror, face.x_m, face.y_m) + (_FLUSH_M if hides else -_FLUSH_M)
            change_m = face.length_m * (face.east * mirror.north - face.north * mirror.east)
            part = _clip(part, out_m, change_m)
    if part[0] >= part[1]:
        return False
    sign = -1 if index % 2 else 1
    one_m, other_m = along_m + part[0] * further_m, along_m + part[1] * further_m
    one = sign * (left_m + part[0] * wider_m) * v_per_m(profile.wavelength_m, one_m, length_m)
    other = sign * (left_m + part[1] * wider_m) * v_per_m(profile.wavelength_m, other_m, length_m)
    out.low, out.high = min(one, other), max(one, other)
    if out.low >= section.high or out.high <= section.low:
        return False

    at_m = one_m if abs(one) < abs(other) else other_m
    if one * other < 0:
        at_m = along_m - further_m * left_m / wider_m
    straight_m, grounded_m, scale = _above(profile, section.end, at_m, face.height_m)
    # A building above both antennas bends a path twice, at each side of its roof.
    above = (face.height_m - max(profile.heights_m[0], profile.heights_m[1])) * scale - PENUMBRA
    twice = 4 * above * above if above > 0 and face.body == BUILDING else 0.0
    out.tops[0], out.tops[1] = straight_m * scale + twice, grounded_m * scale + twice
    out.lifts[section.end] = straight_m / at_m
    out.lifts[1 - section.end] = straight_m / (profile.length_m - at_m)
    return out.tops[1] > -PENUMBRA


@kernel
def integrate(profile: Record, section: Record, screens: Array, count: int) -> None:
    """Multiplies the shares by the integral over the window, one strip of even height at a time."""
    straight, grounded, weights, lifts = 0j, 0j, 1e-30, (0.0, 0.0)
    low, before = section.low, beside(-section.low)
    while low < section.high:
        high, tops, lift = section.high, (-PENUMBRA, -PENUMBRA), (0.0, 0.0)
        for index in range(count):
            screen = screens[index]
            if screen.low > low:
                high = min(high, screen.low)
            elif screen.high > low:
                high = min(high, screen.high)
                tops = max(tops[0], screen.tops[0]), max(tops[1], screen.tops[1])
                lift = max(lift[0], screen.lifts[0]), max(lift[1], screen.lifts[1])
        after = beside(-high)
        strip = (after - before) * over(tops[0])
        straight, grounded = straight + strip, grounded + (after - before) * over(tops[1])
        weight = math.sqrt(strip.real**2 + strip.imag**2)
        weights, lifts = (
            weights + weight,
            (lifts[0] + weight * lift[0], lifts[1] + weight * lift[1]),
        )
        low, before = high, after
    profile.shares[0] *= straight
    profile.shares[1] *= grounded
    for end in range(2):
        profile.lifts[end] = max(profile.lifts[end], lifts[end] / weights)
