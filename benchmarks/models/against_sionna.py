"""The largest difference from Sionna's implementation of each model, over random geometry.

pip install sionna-no-rt==2.2.0
python -m benchmarks.models.against_sionna
"""

import math

import numpy as np
import torch
from sionna.phy.channel import tr38901
from sionna.phy.channel.tr38901.blockage import BlockageModelB

import netsim
from netsim.antenna.equipment import codebooks_of
from netsim.antenna.gains import Arrivals, gain
from netsim.antenna.panels import arrivals_at
from netsim.antenna.tables import beam_tables
from netsim.channel.knife_edge import screen_transmission
from netsim.core.compiled import kernel
from netsim.core.lanes import LANES, store
from netsim.core.maths import squared

CARRIER_HZ = 28e9
WAVELENGTH_M = 299_792_458 / CARRIER_HZ
CASES = 1000
ARRAYS = {
    "The default panels": {},
    "Four tilted panels, 2-D beams": {
        "radio.panels": [
            {"bearing_deg": 20 + 90 * it, "tilt_deg": 15 * it - 25} for it in range(4)
        ],
        "radio.columns": 8,
        "radio.beams": {"azimuths": 8, "elevations": 3},
    },
}
DOUBLE = {"precision": "double"}
rng = np.random.default_rng(1)


def panel(rows=1, columns=1):
    return tr38901.PanelArray(rows, columns, "single", "V", "38.901", CARRIER_HZ, **DOUBLE)


def directions():
    return rng.uniform(-math.pi, math.pi, CASES), np.arcsin(rng.uniform(-1, 1, CASES))


def sionna_response(own, azimuths, elevations):
    """(direction, row, column): Sionna's array and element, turned by its own rotations."""
    array, double = panel(own.rows, own.columns), {"dtype": torch.float64}
    turn = torch.tensor([math.radians(own.bearing_deg), math.radians(own.tilt_deg), 0], **double)
    angles = torch.tensor(math.pi / 2 - elevations), torch.tensor(azimuths)
    steps = tr38901.ChannelCoefficientsGenerator(CARRIER_HZ, array, array, False, **DOUBLE)
    zenith, azimuth = steps._gcs_to_lcs(turn.expand(CASES, 3), *angles)
    field = array.ant_pol1.field(zenith, azimuth)[0].numpy()
    places_m = array.ant_pos.numpy()
    places_m = places_m[np.lexsort((places_m[:, 1], places_m[:, 2]))]
    places_m = places_m @ steps._forward_rotation_matrix(turn).numpy().T
    toward = steps._unit_sphere_vector(*angles).numpy().reshape(CASES, 3)
    phases = np.exp(2j * np.pi * toward @ places_m.T / WAVELENGTH_M)
    return (field[:, None] * phases).reshape(CASES, own.rows, own.columns)


@kernel
def _look_up(amplitudes, tables, beam, arrivals):
    for start in range(0, CASES, LANES):
        through = gain(tables, (0, beam), Arrivals(arrivals, start, start, 0.0))
        store(amplitudes, start, math.sqrt(squared(through)))


def gains_db(overrides, depth_db):
    """The simulator's tables, and `Codebook.gains`, within some depth of each beam's own peak."""
    codebook = codebooks_of(netsim.load_scenario("highway", overrides))[0]
    tables, (azimuths, elevations), worst_db = beam_tables((codebook,)), directions(), np.zeros(2)
    exact, tabled = codebook.gains(azimuths, elevations), np.empty(CASES + LANES, np.float32)
    arrivals = arrivals_at(np.array([it.record() for it in codebook.panels]), azimuths, elevations)
    responses = [sionna_response(it, azimuths, elevations) for it in codebook.panels]
    for beam in range(len(codebook)):
        weights, response = codebook.weights_of(beam), responses[codebook.panel[beam]]
        theirs = abs((response * weights.conj()).sum(axis=(1, 2)))
        peak = abs(weights).sum() * abs(response[:, 0, 0])
        near = np.flatnonzero(theirs > peak * 10 ** (-depth_db / 20))
        _look_up(tabled, tables, beam, arrivals)
        ours = [tabled[near], exact[beam, near]]
        errors_db = abs(20 * np.log10(np.abs(ours) / theirs[near]))
        worst_db = np.maximum(worst_db, errors_db.max(axis=1, initial=0))
    return worst_db


def links(kind, ground_m, users_m, site_m, line_of_sight=True):
    """Sionna's scenario of one site at the origin, with users along +x."""
    scenario = kind(CARRIER_HZ, "low", panel(), panel(), "downlink", **DOUBLE)
    users = torch.tensor(np.column_stack([ground_m, 0 * ground_m, users_m]))[None]
    site = torch.tensor([[[0, 0, site_m]]], dtype=torch.float64)
    indoors = torch.zeros(users.shape[:2], dtype=torch.bool)
    scenario.set_topology(users, site, 0 * users, 0 * site, 0 * users, indoors, line_of_sight)
    return scenario


def loss_db(model, kind, site_m):
    ground_m, users_m = np.geomspace(10, 5000, CASES), rng.uniform(1.5, 12, CASES)
    worst_db = 0
    for seen in (True, False):
        theirs = links(kind, ground_m, users_m, site_m, seen).basic_pathloss.numpy().ravel()
        ours = [
            netsim.path_loss_db(model, it_m, 28, (site_m, user_m), line_of_sight=seen)
            for it_m, user_m in zip(ground_m, users_m, strict=True)
        ]
        worst_db = max(worst_db, abs(ours - theirs).max())
    return worst_db


def knife_edge_db(level):
    """Sionna also leans a screen to face a path that slopes; ours stays upright."""
    worst_db = 0
    for _ in range(CASES // 5):
        before_m, after_m, aside_m = *rng.uniform(5, 100, 2), rng.uniform(-5, 5)
        user_m, width_m, height_m = rng.uniform(0.75, 3), rng.uniform(2, 13), rng.uniform(1.6, 3)
        site_m = user_m if level else rng.uniform(0.75, 3)
        scenario = links(tr38901.UMiScenario, np.array([before_m + after_m]), [user_m], site_m)
        screen = ([[before_m, aside_m, height_m / 2]], [width_m], [height_m])
        angles = scenario.los_aoa, scenario.los_zoa
        rays = [it[..., None, None] for it in angles]
        theirs = BlockageModelB(scenario, *screen)(*rays, *angles)[1].item()
        geometry = (before_m, after_m, (site_m, user_m), aside_m, (width_m, height_m))
        ours = -20 * math.log10(screen_transmission(WAVELENGTH_M, *geometry))
        worst_db = max(worst_db, abs(ours - theirs))
    return worst_db


if __name__ == "__main__":
    for name, overrides in ARRAYS.items():
        for depth_db in (10, 20, 30):
            tabled_db, exact_db = gains_db(overrides, depth_db)
            print(f"{name}, to {depth_db} dB down: {tabled_db:.2g} dB; untabled {exact_db:.2g} dB")
    print(f"UMi: {loss_db('umi', tr38901.UMiScenario, 10):.2g} dB")
    print(f"UMa: {loss_db('uma', tr38901.UMaScenario, 25):.2g} dB")
    print(f"Knife edge, level paths: {knife_edge_db(level=True):.2g} dB")
    print(f"Knife edge, sloping paths: {knife_edge_db(level=False):.2g} dB")
