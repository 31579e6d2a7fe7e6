"""What an end knows of its own beams: their gains, and which is best when the azimuth is unsure."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import fft

from netsim.antenna.codebook import Codebook
from netsim.core.compiled import Array, kernel

_POINTS_PER_COLUMN = 64
_WORST_LOSS_DB = 20  # a miss counts as no worse: sidelobes and other paths fill the nulls
_USEFUL_LOSS_DB = 13  # a codeword that is nowhere nearer to the best is never chosen
_LAYER_RAD, _MOST_LAYERS, _MOST_GAINS = math.radians(7.5), 40, 2**25
_MARGIN_RAD, _STEEPEST_RAD = math.radians(20), math.radians(82.5)

LAYERS = np.dtype([("first", "i8"), ("count", "i8"), ("lowest_rad", "f8"), ("step_rad", "f8")])


class Patterns(NamedTuple):
    """A layer is one codebook at one elevation. Beams that differ in azimuth alone have just one.

    Azimuths are evenly spaced places round the circle. Spread k is 2**(k / 2) places.
    """

    gain_db: Array  # (layer, codeword, place), less that of the panel's rows on their boresight
    peak_db: Array  # (layer, place): of the best data codeword
    best: Array  # (layer, spread, place): the data codeword with the least expected loss
    loss_db: Array  # (layer, spread, place): that loss
    centre_rad: Array  # (layer, codeword)
    width_rad: Array  # (layer, codeword): between its half-power points
    elevation_rad: Array  # (codebook, codeword)
    layers: Array  # (codebook,) of LAYERS
    # (codebook, rank, codeword): its twins, the same beam on alike panels in other places.
    twins: Array


def rows_of(codebook: Codebook) -> int:
    return max(it.rows for it in codebook.panels)


@lru_cache(maxsize=4)
def patterns_of(codebooks: tuple[Codebook, ...]) -> Patterns:
    columns = max(8, *(codebook.weights.shape[-1] for codebook in codebooks))
    places = 1 << (_POINTS_PER_COLUMN * columns - 1).bit_length()
    spreads = 2 ** (np.arange(2 * math.log2(places) - 4) / 2)
    blurs = np.exp(-2 * (np.pi * np.outer(spreads, fft.rfftfreq(places))) ** 2).astype(np.float32)
    most = max(map(len, codebooks))
    layers = np.array([_layers(it, _MOST_GAINS // (most * places)) for it in codebooks], LAYERS)
    layers["first"] = layers["count"].cumsum() - layers["count"]

    count = layers["count"].sum()
    out = Patterns(
        np.zeros((count, most, places), np.float32),
        np.zeros((count, places), np.float32),
        np.zeros((count, len(spreads), places), np.int32),
        np.zeros((count, len(spreads), places), np.float32),
        np.zeros((count, most)),
        np.zeros((count, most)),
        np.zeros((len(codebooks), most)),
        layers,
        _twins(codebooks, most),
    )
    for index, (codebook, own) in enumerate(zip(codebooks, layers, strict=True)):
        if codebook.elevation_rad is not None:
            out.elevation_rad[index, : len(codebook)] = codebook.elevation_rad
        for step in range(own["count"]):
            _fill(
                out,
                own["first"] + step,
                codebook,
                own["lowest_rad"] + step * own["step_rad"],
                blurs,
            )
    return out


def _twins(codebooks: tuple[Codebook, ...], most: int) -> Array:
    found: list[list[list[int]]] = []
    for codebook in codebooks:
        alike: dict[object, dict[int, int]] = {}
        keys = [
            (replace(codebook.panels[panel], at_m=(0, 0, "roof")), weights.tobytes())
            for panel, weights in zip(codebook.panel, codebook.weights, strict=True)
        ]
        for beam in np.flatnonzero(codebook.carries_data).tolist():
            alike.setdefault(keys[beam], {}).setdefault(codebook.panel[beam], beam)
        # Levels can share a beam, so each codeword stands for itself on its own panel.
        by_panel = [
            alike.get(it, {}) | {codebook.panel[beam]: beam} for beam, it in enumerate(keys)
        ]
        found.append([list(it.values()) for it in by_panel])
    ranks = max(len(it) for groups in found for it in groups)
    twins = np.zeros((len(codebooks), ranks, most), np.int32)
    for own, sets in zip(twins, found, strict=True):
        own[:, : len(sets)] = np.transpose([np.resize(it, ranks) for it in sets])
    return twins


def _layers(codebook: Codebook, most: int) -> tuple[int, int, float, float]:
    """Elevations, the horizon among them, that lie well within a beam's height of each other."""
    if codebook.elevation_rad is None:
        return 0, 1, 0.0, _LAYER_RAD
    spanned_rad = np.append(codebook.elevation_rad[codebook.carries_data], 0)
    margin_rad = max(_MARGIN_RAD, _STEEPEST_RAD / rows_of(codebook))
    low_rad = max(spanned_rad.min() - margin_rad, -_STEEPEST_RAD)
    high_rad = min(spanned_rad.max() + margin_rad, _STEEPEST_RAD)
    least_rad = (high_rad - low_rad) / max(min(most, _MOST_LAYERS), 2)
    step_rad = max(min(_LAYER_RAD, 0.9 / rows_of(codebook)), least_rad)
    below, above = int(-low_rad / step_rad + 1e-9), int(high_rad / step_rad + 1e-9)
    return 0, below + above + 1, -below * step_rad, step_rad


def _fill(
    out: Patterns, layer: int, codebook: Codebook, elevation_rad: float, blurs: Array
) -> None:
    places = out.peak_db.shape[1]
    azimuths_rad = math.tau * np.arange(places) / places
    gains = abs(codebook.gains(azimuths_rad, elevation_rad)) ** 2 / rows_of(codebook) + 1e-6
    out.gain_db[layer, : len(codebook)] = gains_db = 10 * np.log10(gains)
    out.peak_db[layer] = peak_db = gains_db[codebook.carries_data].max(axis=0)

    lobes = gains >= gains.max(axis=1, keepdims=True) / 2
    out.centre_rad[layer, : len(codebook)] = np.angle((gains * lobes) @ np.exp(1j * azimuths_rad))
    out.width_rad[layer, : len(codebook)] = 2 * np.pi * lobes.mean(axis=1)

    losses_db = np.minimum(peak_db - gains_db, _WORST_LOSS_DB).astype(np.float32)
    useful = np.flatnonzero(codebook.carries_data & (losses_db.min(axis=1) < _USEFUL_LOSS_DB))
    spectra = fft.rfft(losses_db[useful])
    for spread, blur in enumerate(blurs):
        expected_db = fft.irfft(spectra * blur)
        out.best[layer, spread] = useful[expected_db.argmin(axis=0)]
        out.loss_db[layer, spread] = expected_db.min(axis=0)


@kernel
def layer_of(patterns: Patterns, codebook: int, elevation_rad: float) -> int:
    own = patterns.layers[codebook]
    if own.count == 1:
        return own.first + 0
    step = round((elevation_rad - own.lowest_rad) / own.step_rad)
    return own.first + min(max(step, 0), own.count - 1)


@kernel
def place_of(patterns: Patterns, azimuth_rad: float) -> int:
    places = patterns.peak_db.shape[1]
    return round(azimuth_rad * (places / math.tau)) & (places - 1)


@kernel
def spread_of(patterns: Patterns, variance_rad2: float) -> int:
    places2 = variance_rad2 * (patterns.peak_db.shape[1] / math.tau) ** 2
    return min(int(math.log2(max(places2, 1.0)) + 0.5), patterns.best.shape[1] - 1)
