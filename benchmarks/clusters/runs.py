"""Whole runs on clusters: beside Sionna, how their clusters turn, and how good `oracle` is.

pip install sionna-no-rt==2.2.0     # for the part `sionna`
python -m benchmarks.clusters.runs [PART...]
"""

import sys
import time

import numpy as np

import netsim
from benchmarks.clusters.checks import turns_deg
from benchmarks.speed.yardstick import say
from netsim.antenna.gains import gain
from netsim.antenna.tables import beam_tables
from netsim.channel.providers import make_provider
from netsim.core.compiled import kernel
from netsim.core.lanes import LANES, store
from netsim.core.maths import squared
from netsim.core.timebase import CHUNK_KNOTS
from netsim.phy.best_beams import UNKNOWN, strongest_pair
from netsim.phy.paths import Span, at_end, at_knots

CLUSTERS = {"channel.paths": "clusters"}
# With UMi's P(LOS), most of `roadside`'s links are out of sight, and have three times the rays.
RUNS = {it: (it, CLUSTERS) for it in ("highway", "roadside", "city")}
RUNS["roadside, UMi"] = ("roadside", CLUSTERS | {"channel.path_loss": "umi"})


def pair_slot_s(name, controller, seed, duration_s=10):
    """The CPU time of a whole run, set-up included, with the traffic in the cache."""
    scenario, overrides = RUNS[name][0], RUNS[name][1] | {"seed": seed, "duration_s": duration_s}
    netsim.load_trajectories(netsim.load_scenario(scenario, overrides))
    started_s = time.process_time()
    (timing,) = netsim.run(scenario, controller, overrides=overrides).summary["timing"].values()
    return (time.process_time() - started_s) / timing["pair_slots"]


def sionna():
    """`roadside`'s arrays. Sionna makes one link's matrices, and does nothing with them."""
    from benchmarks.clusters.sionna_reference import snapshot_s

    pair_slot_s("roadside", "ekf", 1, 0.3)
    ours_s = pair_slot_s("roadside", "ekf", 1)
    for way, theirs_s in (
        ("in every slot", snapshot_s("umi", ((4, 16), (4, 32)), 1, 10) / 10),
        ("once a frame, for one row", snapshot_s("umi", ((1, 16), (1, 32)), 10, 10) / 100),
    ):
        say(f"Over Sionna's generator, {way}", f"{theirs_s / ours_s:.0f} x")


def served(name, duration_s, provider=make_provider):
    """Yields the world, each chunk, and its links' channels. A user takes the nearest site."""
    scenario = netsim.load_scenario(RUNS[name][0], RUNS[name][1] | {"duration_s": duration_s})
    world = netsim.World(scenario, netsim.load_trajectories(scenario), provider=provider)
    for slot in range(0, world.slots, 100):
        chunk = world.chunk(slot)
        ids = chunk.wanted[chunk.wanted >= 0]
        if len(cells := chunk.cell_bodies):
            users, poses = chunk.pairs["body"][chunk.pairs["link"] >= 0, 1], chunk.scene.poses[0]
            apart_m = np.hypot(
                *(poses[it][users, None] - poses[it][cells] for it in ("x_m", "y_m"))
            )
            ids = chunk.serving_channels(np.column_stack([cells[apart_m.argmin(axis=1)], users]))
        yield world, chunk, ids


def turns():
    for name in RUNS:
        found = []

        def watched(surroundings, found=found):
            provider = make_provider(surroundings)
            own = provider.paths

            def paths(scene, pairs, knots):
                out = own(scene, pairs, knots)
                if len(knots) > 2:
                    found.append(turns_deg(out))
                return out

            provider.paths = paths
            return provider

        list(served(name, 10, watched))
        share = np.mean(np.concatenate(found) < 2)
        say(f"{name}: strong clusters within 2 degrees", f"{share:.2%}", "99%")


@kernel
def _fill_powers(powers, tables, codebook, span, end):
    """(codeword, sample): data codewords' power gains, times the sample's amplitude."""
    for beam in range(len(powers)):
        for start in range(
            0, 2 * span.paths * tables.codewords[codebook, beam].carries_data, LANES
        ):
            batch = at_knots(span, start, 2 * span.paths)
            through = squared(gain(tables, (codebook, beam), at_end(batch, end)))
            store(powers[beam], start, through * batch.amplitude)


def oracle_losses_db(name, duration_s):
    """Of the oracle's pair of beams against a search of all pairs, in every third frame."""
    for world, chunk, ids in served(name, duration_s):
        tables, (table, *by_sample) = beam_tables(world.codebooks), chunk.channels.arrays
        for channel in table[ids]:
            tracks, paths, beams = (
                chunk.scene.tracks[channel["bodies"]],
                int(channel["paths"]),
                None,
            )
            codebooks = tuple(world.nodes.codebooks_of(tracks).tolist())
            for frame in range(CHUNK_KNOTS - 1):
                span = Span(paths, int(channel["first_sample"]) + frame * paths, 1.0, *by_sample)
                hints = (UNKNOWN, beams or UNKNOWN[0])
                beams, _ = strongest_pair(tables.by_lane(), tables, span, codebooks, hints)
                if frame % 3 == 0:
                    ends = np.zeros((2, tables.codewords.shape[1], 2 * paths + LANES), np.float32)
                    for end in range(2):
                        _fill_powers(ends[end], tables, codebooks[end], span, end)
                    powers = ends[0].astype(float) @ ends[1].T
                    yield 10 * np.log10(powers.max() / powers[beams])


def oracle():
    for name in RUNS:
        losses_db = np.array(list(oracle_losses_db(name, 1)))
        figure = f"{np.mean(losses_db < 0.01):.1%}; at worst {losses_db.max():.2f} dB short"
        figure += f", and {losses_db.mean():.3f} dB on average"
        say(f"{name}: the oracle has the best of all pairs", figure)


if __name__ == "__main__":
    for part in sys.argv[1:] or ["turns", "oracle", "sionna"]:
        globals()[part]()
