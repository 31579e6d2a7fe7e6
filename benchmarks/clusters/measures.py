"""What is compared between clustered channels, in numpy alone, so that Sionna's side can use it."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

CARRIER_GHZ, USER_M = 30.0, 1.5
# The gNB's height, and the least and most distance over the ground: TR 38.901 7.2.
CELLS = {"umi": (10.0, 10.0, 115.0), "uma": (25.0, 35.0, 289.0), "rma": (35.0, 35.0, 1000.0)}
CASES = [(model, sight) for model in CELLS for sight in ("los", "nlos")]
# Rows and columns at the gNB and at the user. Both panels face +x; the user's is isotropic.
SMALL, LARGE = ((4, 8), (2, 2)), ((4, 16), (4, 32))
REFERENCE = Path(__file__).parents[2] / "tests/channel/clusters/clusters_sionna.json"


class Link(NamedTuple):
    """Its rays."""

    gains: np.ndarray  # complex
    delays_s: np.ndarray
    azimuths_rad: np.ndarray  # (end, ray)
    zeniths_rad: np.ndarray


def users_m(model, count, rng):
    """(user, 3): evenly over a sector of a gNB at the origin."""
    _, near_m, far_m = CELLS[model]
    ground_m = np.sqrt(rng.uniform(near_m**2, far_m**2, count))
    places_m = ground_m * np.exp(1j * np.radians(rng.uniform(-60, 60, count)))
    return np.column_stack([places_m.real, places_m.imag, np.full(count, USER_M)])


def spreads(link):
    """The rms delay spread in ns, and the angle spreads of TR 38.901 Annex A in degrees."""
    powers = abs(link.gains) ** 2 / np.sum(abs(link.gains) ** 2)
    later_ns = 1e9 * (link.delays_s - powers @ link.delays_s)
    lengths = abs(np.exp(1j * np.vstack([link.azimuths_rad, link.zeniths_rad])) @ powers)
    angles_deg = np.degrees(np.sqrt(-2 * np.log(np.minimum(lengths, 1))))
    names = ("ds", "asd", "asa", "zsd", "zsa")
    return dict(zip(names, [np.sqrt(powers @ later_ns**2), *angles_deg], strict=True))


def steering(elements, sines):
    return np.exp(1j * np.pi * np.multiply.outer(sines, np.arange(elements) - (elements - 1) / 2))


def beams(elements, count):
    """(element, beam): evenly over the sine, with the one at broadside among them."""
    return steering(elements, 2 * np.fft.fftfreq(count)).conj().T / np.sqrt(elements)


def codebook(panel, end):
    """For rows and for columns. The user steers in azimuth alone."""
    rows, columns = panel
    return beams(rows, 1 if end else rows), beams(columns, columns)


def element_amplitude(azimuths_rad, zeniths_rad):
    """TR 38.901 Table 7.3-1."""
    off_deg = np.degrees([np.angle(np.exp(1j * azimuths_rad)), zeniths_rad - np.pi / 2])
    return 10 ** ((8 - np.minimum(12 * np.sum((off_deg / 65) ** 2, axis=0), 30)) / 20)


def beam_taps(link, panels):
    """(delay, gNB's beam, user's beam), for a channel of unit mean power."""
    gains = link.gains / np.linalg.norm(link.gains)
    gains = gains * element_amplitude(link.azimuths_rad[0], link.zeniths_rad[0])
    ends = []
    for end, (rows, columns) in enumerate(panels):
        up, across = codebook((rows, columns), end)
        azimuths_rad, zeniths_rad = link.azimuths_rad[end], link.zeniths_rad[end]
        up = steering(rows, np.cos(zeniths_rad)) @ up
        across = steering(columns, np.sin(zeniths_rad) * np.sin(azimuths_rad)) @ across
        ends.append((up[:, :, None] * across[:, None]).reshape(len(gains), -1))
    taps = [link.delays_s == it for it in np.unique(link.delays_s)]
    return np.array([(gains[it, None] * ends[0][it]).T @ ends[1][it] for it in taps])


def best_beams_db(taps, size):
    """The best pair's gain over a band that resolves every delay, and at one frequency."""
    return {
        f"{size} wide": 10 * np.log10(np.sum(taps.real**2 + taps.imag**2, axis=0).max()),
        f"{size} flat": 20 * np.log10(abs(taps.sum(axis=0)).max()),
    }


def statistics(link, small_taps=None):
    taps = beam_taps(link, SMALL) if small_taps is None else small_taps
    power = {"power": 20 * np.log10(np.linalg.norm(link.gains))}
    gains = best_beams_db(taps, "small") | best_beams_db(beam_taps(link, LARGE), "large")
    return spreads(link) | gains | power


def quantiles(values, count=200):
    return np.quantile(values, (np.arange(count) + 0.5) / count)


def ks_distance(values, reference_quantiles):
    """The Kolmogorov-Smirnov distance, read off at the quantiles of the reference."""
    count = len(reference_quantiles)
    ours = np.searchsorted(np.sort(values), reference_quantiles) / len(values)
    return abs(ours - (np.arange(count) + 0.5) / count).max()
