"""The pattern of one antenna element."""

import math

import numpy as np

from netsim.core.compiled import Record, kernel
from netsim.core.lanes import Lanes, where
from netsim.core.maths import decay, upper_angle

# Amplitudes. A pattern falls from `peak` by `falloff` nepers a square radian, down to `floor`.
ELEMENT = np.dtype([(name, "f8") for name in ("peak", "falloff", "floor")])


def _parabolic(peak_dbi: float, beamwidth_deg: float, depth_db: float) -> tuple[float, ...]:
    """TR 38.901 Table 7.3-1. Its limits on each plane never bind before the one on their sum."""
    db_per_rad2 = 12 / math.radians(beamwidth_deg) ** 2
    peak, floor = 10 ** (peak_dbi / 20), 10 ** ((peak_dbi - depth_db) / 20)
    return peak, db_per_rad2 * math.log(10) / 20, floor


ELEMENTS = {
    "3gpp": _parabolic(8, 65, 30),
    "37.885": _parabolic(5, 90, 25),  # TR 37.885 V15.3.0, Table 6.1.4-8
    "isotropic": (1.0, 0.0, 0.0),  # over the panel's front
}


@kernel
def element_amplitude(element: Record, ahead: Lanes, left: Lanes, up: Lanes) -> Lanes:
    """Along a unit vector in the panel's axes."""
    if not element.falloff:
        return where(ahead < 0, element.floor, element.peak)
    across_rad = upper_angle(abs(left), ahead)
    above_rad = upper_angle(abs(up), math.sqrt(ahead * ahead + left * left))
    off_rad2 = across_rad * across_rad + above_rad * above_rad
    return max(element.peak * decay(element.falloff * off_rad2), element.floor)
