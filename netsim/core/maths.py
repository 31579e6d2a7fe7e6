"""Small functions that kernels share."""

import math

import numpy as np

from netsim.core.compiled import kernel
from netsim.core.lanes import Lanes, where

_NEPERS_PER_DB = math.log(10) / 20
# The classic fit to atan(x) / x in falling powers of x^2, for |x| <= 1.
_ATAN_SERIES = (
    0.0028662257,
    -0.0161657367,
    0.0429096138,
    -0.0752896400,
    0.1065626393,
    -0.1420889944,
    0.1999355085,
    -0.3333314528,
    1.0,
)


@kernel
def amplitude_of(gain_db: float) -> float:
    return math.exp(gain_db * _NEPERS_PER_DB)


@kernel
def decibels(ratio: float) -> float:
    return 10 * math.log10(ratio)


@kernel
def wrapped(angle_rad: float) -> float:
    """The same angle, from -pi up to pi."""
    return (angle_rad + math.pi) % math.tau - math.pi


@kernel
def power(amplitude: complex) -> float:
    return amplitude.real * amplitude.real + amplitude.imag * amplitude.imag


@kernel
def scaled(value: complex, factor: float) -> complex:
    """Half the work of `value * factor`, which numba does as a complex product."""
    return complex(value.real * factor, value.imag * factor)


@kernel
def upper_angle(up: Lanes, along: Lanes) -> Lanes:
    """atan2(up, along) for up >= 0, within 2e-8. It vectorises, and the library's does not."""
    up = max(up, 1e-30)
    steep = up > abs(along)
    tangent = where(steep, along, up) / where(steep, up, along)
    series = 0.0
    for factor in _ATAN_SERIES:
        series = series * (tangent * tangent) + factor
    flat_rad = tangent * series + where(along < 0, math.pi, 0)
    return where(steep, math.pi / 2 - tangent * series, flat_rad)


@kernel
def decay(nepers: Lanes) -> Lanes:
    """exp(-nepers), within 1e-7 of itself from 0 to 4. It falls less fast from there."""
    series = 1.0
    for order in (10, 9, 8, 7, 6, 5, 4, 3, 2, 1):
        series = 1 + series * (nepers * (0.25 / order))
    series *= series
    return 1 / (series * series)


@kernel
def cos_sin(turns: Lanes) -> tuple[Lanes, Lanes]:
    """Within 2e-7, from the series of half the angle. It is the faster way."""
    angle_rad = math.pi * (turns - np.rint(turns))
    square, cos, sin = angle_rad * angle_rad, 1.0, 1.0
    for order in (12, 10, 8, 6, 4, 2):
        cos = 1 - cos * (square * (1 / (order * (order - 1))))
        sin = 1 - sin * (square * (1 / (order * (order + 1))))
    sin *= angle_rad
    return cos * cos - sin * sin, 2 * sin * cos


@kernel
def turned(turns: float) -> complex:
    """exp(2j pi turns)."""
    cos, sin = cos_sin(turns)
    return complex(cos, sin)


@kernel
def squared(amplitude: tuple[Lanes, Lanes]) -> Lanes:
    """`power`, from real and imaginary parts."""
    return amplitude[0] * amplitude[0] + amplitude[1] * amplitude[1]


@kernel
def product(a: tuple[Lanes, Lanes], b: tuple[Lanes, Lanes]) -> tuple[Lanes, Lanes]:
    """Of complex numbers, as their real and imaginary parts."""
    return a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]
