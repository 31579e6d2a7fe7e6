"""The band's SINR against a literal mean over its subcarriers, for docs/validation.md.

python -m benchmarks.models.band

Panels of 2 x 2 elements take in most paths, so that no narrow beam hides an error. The literal side
is worked out from the run's recorded paths and beams, at each frame's first slot.
"""

import numpy as np
import polars as pl

import netsim
from benchmarks.speed.yardstick import say

POWER_DBM, NOISE_DBM = 60, -174 + 13 + 10 * np.log10(200e6)
OFFSETS_HZ = 120e3 * (np.arange(1584) - 791.5)
EQUIPMENT = {
    **{"radio.columns": 2, "radio.rows": 2, "radio.beams": 4, "sensing.heading_error_deg": 0},
    **{"radio.tx_power_dbm": POWER_DBM, "radio.max_sinr_db": np.inf, "radio.channels": 1000},
}
CASES = {
    "random": ("highway", {}),
    "geometric": ("city", {"channel.ground_reflection": True}),
    "clusters": ("highway", {"channel.paths": "clusters"}),
    "rays": ("city", {"channel.paths": "rays"}),
}


def errors_db(name, keys):
    scenario = netsim.load_scenario(name, EQUIPMENT | keys)
    (codebook,) = netsim.World(scenario, netsim.load_trajectories(scenario)).codebooks
    results = netsim.run(scenario, "oracle", seeds=1, record=["paths", "slots", "beams"])
    paths = results.scan("paths").with_columns(time_us=(pl.col("time_s") * 1e6).round().cast(int))
    paths = paths.collect().partition_by("time_us", "a", "b", as_dict=True)
    ends = results.scan("beams").select("time_ms", "vehicle", "own_heading_rad").collect()
    headings_rad = {(time_ms, vehicle): it for time_ms, vehicle, it in ends.rows()}
    slots = results.scan("slots").filter(pl.col("time_ms") % 10 == 0, "tracking").collect()

    for slot in slots.iter_rows(named=True):
        roles = sorted(("lead", "follower"), key=slot.get)  # a path leaves the first by name
        own = paths[1000 * slot["time_ms"], *map(slot.get, roles)]
        field = 10 ** (own["gain_db"].to_numpy() / 20) * np.exp(1j * own["phase_rad"].to_numpy())
        for role, end in zip(roles, ("departure", "arrival"), strict=True):
            azimuth_rad = own[f"{end}_azimuth_rad"] - headings_rad[slot["time_ms"], slot[role]]
            elevation_rad = np.pi / 2 - own[f"{end}_zenith_rad"]
            gains = codebook.gains(azimuth_rad.to_numpy(), elevation_rad.to_numpy())
            field *= gains[slot[f"{role}_beam"]]
        subcarriers = np.exp(-2j * np.pi * np.outer(OFFSETS_HZ, own["delay_s"])) @ field
        literal_db = 10 * np.log10(np.mean(abs(subcarriers) ** 2) + 1e-30) + POWER_DBM - NOISE_DBM
        if literal_db > -10:
            yield abs(slot["follower_sinr_db"] - literal_db)


if __name__ == "__main__":
    for name, (scenario, keys) in CASES.items():
        found = list(errors_db(scenario, keys | {"duration_s": 2, "links.max_pairs": 15}))
        say(f"{name}, {len(found)} slots", f"{np.percentile(found, 99):.3f} dB at 99%")
