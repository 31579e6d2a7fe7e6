"""Diffraction at straight edges, as functions of Fresnel's parameter v.

In the uniform theory of diffraction (UTD), a ray that stops at a boundary and the diffracted ray
that makes up for it both jump there. Here the penumbra's share of the diffracted field goes with
the first ray instead. The sum is the same, and each path's gain is continuous by itself.
"""

import math

import numpy as np
from scipy.special import fresnel

from netsim.channel.rays.grid import MARGIN_M
from netsim.core.compiled import Array, kernel

PENUMBRA = 2.5  # in v. The diffracted ray takes over between 1 and this.
OPAQUE = 100.0  # in v. What bends over a roof fades out from half of this, where it is at -47 dB.
_STEPS = 256


def _tables() -> tuple[Array, Array, Array]:
    """Each is over v from -PENUMBRA to PENUMBRA, but for the last, which is over 1 / v up to 1."""

    def shadow(v: Array) -> Array:
        sine, cosine = fresnel(v)
        return (1 + 1j) / 2 * (0.5 - cosine - 1j * (0.5 - sine))

    def kept(v: Array) -> Array:
        return (1 + np.cos(np.pi * np.clip((abs(v) - 1) / (PENUMBRA - 1), 0, 1))) / 2

    steps = np.arange(_STEPS + 2) / _STEPS
    v = PENUMBRA * (2 * steps - 1)
    beside = (v < 0) + np.where(v < 0, -1, 1) * shadow(abs(v)) * kept(v)
    far = 1 / np.maximum(steps, 1e-3)
    transition = (1 + 1j) * np.pi * far * shadow(far) * np.exp(0.5j * np.pi * far**2)
    return beside, np.where(v < 0, beside, shadow(v)), transition * (1 - kept(far))


_BESIDE, _OVER, _TRANSITION = _tables()


@kernel
def _look_up(table: Array, share: float) -> complex:
    place = min(1.0, max(0.0, share)) * _STEPS
    step = int(place)
    return table[step] + (table[step + 1] - table[step]) * (place - step)


@kernel
def v_per_m(wavelength_m: float, at_m: float, length_m: float) -> float:
    """For an edge that lies so far along a path. No penumbra is wider than the grid's margin."""
    spans_m2 = max(at_m * (length_m - at_m), 1e-4 * length_m)
    return max(math.sqrt(2 * length_m / (wavelength_m * spans_m2)), PENUMBRA / MARGIN_M)


@kernel
def beside(v: float) -> complex:
    """The factor of a ray that passes a knife edge, which reaches `v` across it."""
    return _look_up(_BESIDE, v * (0.5 / PENUMBRA) + 0.5)


@kernel
def over(v: float) -> complex:
    """The same for a roof. It has no diffracted ray, so this one goes on into the shadow."""
    tail = PENUMBRA / max(v, PENUMBRA) * min(1.0, max(0.0, 2 - v * (2 / OPAQUE)))
    return _look_up(_OVER, v * (0.5 / PENUMBRA) + 0.5) * tail


@kernel
def wedge_coefficient(
    wedge: float, angles_rad: tuple[float, float], faces: tuple[complex, complex], v_per_rad: float
) -> complex:
    """Kouyoumjian and Pathak's D, times the square root of the wavenumber, less its penumbras.

    The angles, from the first face, rise. `faces` reflect, as Luebbers has it for lossy wedges.
    """
    low, high = angles_rad
    total = 0j
    for term in range(4):
        angle_rad = high - low if term < 2 else high + low
        half_rad = (math.pi + (angle_rad if term % 2 else -angle_rad)) / (2 * wedge)
        sine = math.sin(half_rad)
        v = 2 * wedge * abs(sine) * v_per_rad
        if v > 1:
            part = math.cos(half_rad) / sine * _look_up(_TRANSITION, 1 / v)
            total += part if term < 2 else part * faces[term - 2]
    return total * (1j - 1) * (1 / (4 * math.sqrt(math.pi) * wedge))
