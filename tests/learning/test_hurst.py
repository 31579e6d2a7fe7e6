"""The Hurst exponent, of noise whose exponent is known."""

import numpy as np
import pytest
from helpers import traffic
from pytest import approx

import netsim


def gaussian_noise(hurst, size, rng):
    """Fractional Gaussian noise, by Davies and Harte's circulant embedding."""
    lag = np.arange(size + 1.0)
    covariance = (
        abs(lag - 1) ** (2 * hurst) - 2 * lag ** (2 * hurst) + (lag + 1) ** (2 * hurst)
    ) / 2
    spectrum = np.fft.fft(np.concatenate([covariance, covariance[-2:0:-1]])).real
    white = rng.standard_normal(2 * size) + 1j * rng.standard_normal(2 * size)
    return np.fft.fft(np.sqrt(spectrum / (2 * size)) * white).real[:size]


@pytest.mark.parametrize(("hurst", "bias"), [(0.19, 0.1), (0.5, 0.05), (0.7, 0.02), (0.89, 0.06)])
def test_the_hurst_exponent_of_fractional_noise(hurst, bias):
    rng = np.random.default_rng(1)
    found = [netsim.hurst_exponent(gaussian_noise(hurst, 2**14, rng)) for _ in range(20)]
    assert np.mean(found) == approx(hurst, abs=bias)  # R/S leans towards 0.7


def test_the_hurst_exponents_of_motion():
    time_s = np.arange(4097) / 10
    speed_mps = 25 + gaussian_noise(0.3, 4097, np.random.default_rng(1))
    place_m = np.column_stack([speed_mps.cumsum() / 10, 0 * time_s])
    found = netsim.motion_hurst(netsim.Trajectories.from_samples(["a"] * 4097, time_s, place_m))
    assert found == approx({"position": 1, "speed": 0.3}, abs=0.1)
    assert np.isnan(netsim.hurst_exponent(np.full(100, 0.1)))
    with pytest.raises(netsim.InputError, match="64 finite"):
        netsim.hurst_exponent([1, 2, 3])
    with pytest.raises(netsim.InputError, match="64 samples"):
        netsim.motion_hurst(traffic({"x": 0, "y": 0}))
