"""What `radio.most_interferers` leaves out, for docs/validation.md."""

import numpy as np

import netsim
from benchmarks.speed.roads import full_lanes, long_highway
from benchmarks.speed.yardstick import say
from netsim.controllers.registry import BUILT_IN
from netsim.records.slots import TRACKING

ALL = {"radio.most_interferers": 1_000_000}
SMALL_ARRAYS = {"channel.paths": "clusters", "radio.panels": "37.885", "links.max_distance_m": 50}
CASES = {
    "highway's density": (long_highway, {}),
    "Eight full lanes": (full_lanes, {}),
    "With digital receivers": (full_lanes, {"radio.receiver": "digital"}),
    "With clusters": (full_lanes, {"channel.paths": "clusters"}),
    "With two-state blockage": (full_lanes, {"channel.blockage": "two-state"}),
    "With small arrays and no blockage": (full_lanes, SMALL_ARRAYS | {"channel.blockage": "none"}),
}


def sinr_errors_db(traffic, pairs, seed, overrides=None):
    """Against a run with all interferers, in each slot in which the oracle tracks in both.

    Links always send, so that a lost packet does not change who interferes later.
    """
    keys = {"duration_s": 0.3, "links.max_pairs": pairs, "radio.channels": 1}
    keys |= {"packets.padding": True} | (overrides or {})
    runs = []
    for own in (keys, keys | ALL):
        world = netsim.World(netsim.load_scenario("highway", own), traffic(pairs), seed)
        driver, logs = netsim.Driver(world, BUILT_IN["oracle"]()), []
        driver.simulator.listeners.append(logs.append)
        driver.run()
        runs.append([np.where(it.phase[:, None] == TRACKING, it.sinr_lin, np.nan) for it in logs])
    errors_db = 10 * np.log10(np.divide(*np.add(runs, 1e-6)))
    return errors_db[~np.isnan(errors_db)]


if __name__ == "__main__":
    for name, (road, keys) in CASES.items():
        errors_db = np.concatenate([sinr_errors_db(road, 300, it, keys) for it in (1, 2, 3)])
        most = ", ".join(f"{it:.2f}" for it in np.percentile(abs(errors_db), [99, 100]))
        say(name, f"mean {errors_db.mean():.3f} dB; 99th percentile and largest {most}")
