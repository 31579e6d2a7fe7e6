"""A body shadows its own low panels as any other vehicle would (TR 38.901 7.6.4.2)."""

import math

import numpy as np

from netsim.antenna.panels import Panel
from netsim.channel.knife_edge import as_screen, screen_transmission
from netsim.core.compiled import Array, Record, kernel
from netsim.core.lanes import Lanes, in_every_lane, lanes_with, where

_FAR_M = 1000.0  # stands for the path's other end


def shadow_of(panel: Panel, size_m: Array, wavelength_m: float) -> tuple[float, ...]:
    """A SHADOW. For a panel within the outline, what lies before it is taken to be cut away."""
    *place_m, height_m = panel.place_m(size_m)
    if not panel.shadowed or height_m >= size_m[2]:
        return (0.0,) * 6
    low_m, high_m = -size_m[:2] / 2 - place_m, size_m[:2] / 2 - place_m
    if (low_m < 0).all() and (high_m > 0).all():
        facing = panel.axes[0, :2]
        axis = int(abs(facing).argmax())
        (high_m if facing[axis] > 0 else low_m)[axis] = 0
    return (*np.append((low_m + high_m) / 2, high_m - low_m), size_m[2], wavelength_m)


@kernel
def passing_share(panel: Record, toward: tuple[Lanes, Lanes, Lanes]) -> Lanes:
    """Of paths' amplitudes, along unit vectors in the body's axes."""
    body, (x, y, z) = panel.shadow, toward
    scale = 1 / math.sqrt(max(x * x + y * y, 1e-12))
    before_m, aside_m, width_m = as_screen(
        (body.x_m, body.y_m), (body.length_m, body.width_m), (1.0, 0.0), (x * scale, y * scale)
    )
    behind = before_m > 1e-6
    if not lanes_with(behind):
        return in_every_lane(1.0)
    heights_m = (panel.at_m[2], panel.at_m[2] + (before_m + _FAR_M) * z * scale)
    size_m = (width_m, body.height_m)
    share = screen_transmission(body.wavelength_m, before_m, _FAR_M, heights_m, aside_m, size_m)
    return where(behind, share, 1)
