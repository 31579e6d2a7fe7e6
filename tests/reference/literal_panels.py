"""A panel as TR 38.901 words it: rotation matrices (7.1.3), and each element at its own place."""

import math

import numpy as np

# Peak in dBi, half-power width in degrees, and depth in dB.
PATTERNS = {"3gpp": (8, 65, 30), "37.885": (5, 90, 25)}


def rotation(bearing_deg, tilt_deg):
    a, b = math.radians(bearing_deg), math.radians(tilt_deg)
    about_z = [[math.cos(a), -math.sin(a), 0], [math.sin(a), math.cos(a), 0], [0, 0, 1]]
    about_y = [[math.cos(b), 0, math.sin(b)], [0, 1, 0], [-math.sin(b), 0, math.cos(b)]]
    return np.array(about_z) @ about_y


def direction(azimuth_rad, elevation_rad):
    level = math.cos(elevation_rad)
    return np.array(
        [level * math.cos(azimuth_rad), level * math.sin(azimuth_rad), math.sin(elevation_rad)]
    )


def element_amplitude(name, local):
    azimuth_deg = math.degrees(math.atan2(local[1], local[0]))
    zenith_deg = math.degrees(math.acos(min(max(local[2], -1), 1)))
    if name == "isotropic":
        return float(abs(azimuth_deg) < 90)
    peak_dbi, width_deg, depth_db = PATTERNS[name]
    vertical = min(12 * ((zenith_deg - 90) / width_deg) ** 2, depth_db)
    horizontal = min(12 * (azimuth_deg / width_deg) ** 2, depth_db)
    return 10 ** ((peak_dbi - min(vertical + horizontal, depth_db)) / 20)


def response(panel, toward, heading_rad=0):
    """(row, column): what each element receives from a unit vector in the world's axes."""
    turn = rotation(panel.bearing_deg + math.degrees(heading_rad), panel.tilt_deg)
    rows, columns = (np.arange(it) - (it - 1) / 2 for it in (panel.rows, panel.columns))
    wavelengths = (columns[:, None] * turn[:, 1] + rows[:, None, None] * turn[:, 2]) / 2
    phases = np.exp(2j * np.pi * wavelengths @ toward)
    return element_amplitude(panel.element, turn.T @ toward) * phases


def gain(codebook, beam, toward):
    return np.vdot(
        codebook.weights_of(beam), response(codebook.panels[codebook.panel[beam]], toward)
    )
