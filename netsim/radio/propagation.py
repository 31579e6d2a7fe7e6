"""The link budget between isotropic antennas: power, path loss, oxygen and noise."""

import math
from typing import NamedTuple

import numpy as np

from netsim.compiled import kernel
from netsim.radio.antenna import amplitude_of
from netsim.scenario.settings import Channel, Radio

LIGHT_MPS = 299_792_458.0
THERMAL_DBM_PER_HZ = -174.0
MIN_DISTANCE_M = 1.0  # the far-field formulas are not used any closer

# TR 38.901 Table 7.6.1-1, from 52 to 68 GHz; zero outside.
_OXYGEN_DB_PER_KM = (0, 1, 2.2, 4, 6.6, 9.7, 12.6, 14.6, 15, 14.6, 14.3, 10.5, 6.8, 3.9, 1.9, 1, 0)


class Budget(NamedTuple):
    wavelength_m: float
    amplitude_at_1m: float  # the square root of the SNR
    oxygen_db_per_m: float


def noise_dbm(radio: Radio, bandwidth_hz: float) -> float:
    return THERMAL_DBM_PER_HZ + 10 * math.log10(bandwidth_hz) + radio.noise_figure_db


def oxygen_db_per_km(carrier_ghz: float) -> float:
    return float(np.interp(carrier_ghz, np.arange(52, 69), _OXYGEN_DB_PER_KM))


def loss_at_1m_db(model: str, carrier_ghz: float) -> float:
    """Both models add 20 log10 of the distance in metres to this."""
    if model == "highway":
        return 32.4 + 20 * math.log10(carrier_ghz)  # TR 37.885 V15.3.0, Table 6.2.1-1, LOS
    return 20 * math.log10(4 * math.pi * carrier_ghz * 1e9 / LIGHT_MPS)


def link_budget(radio: Radio, channel: Channel) -> Budget:
    snr_db = (
        radio.tx_power_dbm
        - loss_at_1m_db(channel.path_loss, radio.carrier_ghz)
        - noise_dbm(radio, radio.bandwidth_mhz * 1e6)
    )
    oxygen = oxygen_db_per_km(radio.carrier_ghz) / 1000 if channel.oxygen else 0.0
    return Budget(LIGHT_MPS / (radio.carrier_ghz * 1e9), 10 ** (snr_db / 20), oxygen)


@kernel
def open_amplitude(budget: Budget, distance_m: float) -> float:
    """The square root of the SNR over an unblocked, unshadowed path."""
    amplitude = budget.amplitude_at_1m / max(distance_m, MIN_DISTANCE_M)
    if budget.oxygen_db_per_m > 0:
        amplitude *= amplitude_of(-budget.oxygen_db_per_m * distance_m)
    return amplitude
