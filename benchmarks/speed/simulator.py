"""The first table of docs/performance.md, with each row's target.

pip install sionna-no-rt==2.2.0     # for the part `sionna`
python -m benchmarks.speed.simulator [PART...]
"""

import importlib.util
import logging
import sys
import tempfile
from pathlib import Path
from statistics import mean, median

import netsim
from benchmarks.speed.features import say_environment
from benchmarks.speed.memory import memory
from benchmarks.speed.rays import buildings
from benchmarks.speed.roads import full_lanes, long_highway
from benchmarks.speed.yardstick import bare_event_s, command, cores, cost, cpu_s, say
from netsim.controllers.registry import BUILT_IN
from netsim.records.benchmark import SCENARIOS

SEEDS = (1, 2, 3)
CONTROLLERS = ("exhaustive", "ekf", "fusion")


def benchmarks_with(paths):
    return [it for it in SCENARIOS if netsim.load_scenario(it).channel.paths == paths]


def say_events(scenario, keys, most):
    """Each round is a new seed, with the yardstick timed on both sides of it."""
    ratios = []
    for controller in CONTROLLERS:
        rounds = [
            (bare_event_s(), cost(scenario, controller, seed, keys)[0], bare_event_s())
            for seed in SEEDS
        ]
        ratios.append(median(2 * slot_s / (before + after) for before, slot_s, after in rounds))
    figure = ", ".join(f"{it:.2f}" for it in ratios)
    say(f"A pair-slot of {scenario}, in SimPy events", figure, f"at most {most}")


def events():
    say("A bare SimPy event", f"{1e6 * bare_event_s():.2f} us")
    say("", ", ".join(CONTROLLERS))
    say_events("highway", {"duration_s": 10}, 0.8)
    say_events("roadside", {"duration_s": 10}, 1.5)


def clusters():
    for scenario in benchmarks_with("clusters"):
        say_events(scenario, {"duration_s": 3}, 4)


def rays():
    for scenario in benchmarks_with("rays"):
        speed = median(cost(scenario, "ekf", it, {"duration_s": 3})[1] for it in SEEDS)
        say(f"{scenario}, with rays", f"{speed:.1f} x real time", "at least 2")
    buildings()


def sharing():
    """Against the mean of the same seven, each alone."""
    for scenario in ("bench-junction", "bench-highway"):
        seven, keys = list(netsim.load_scenario(scenario).compare[:7]), {"duration_s": 2}
        _, together_s, *alone_s = (  # the first compiles
            cpu_s(netsim.compare, scenario, it, overrides=keys, seeds=1)
            for it in (seven, seven, *seven)
        )
        figure = f"{together_s / mean(alone_s):.1f} x the time"
        say(f"Seven controllers on {scenario}, against one", figure, "at most 3")


def say_growth(work, traffic, pairs, keys, most):
    """From some pairs to ten times as many, on ten times the road."""

    def run_s(count):
        scenario = netsim.load_scenario("highway", keys | {"links.max_pairs": count})
        world = netsim.World(scenario, traffic(count))
        return cpu_s(lambda: netsim.Driver(world, BUILT_IN["exhaustive"]()).run().metrics())

    few_s = median(run_s(pairs) for _ in range(3))
    say(work, f"{run_s(10 * pairs) / few_s:.0f} x the time", f"at most {most}")


def scaling():
    one = {"radio.channels": 1, "duration_s": 0.5}
    say_growth("One channel, 50 to 500 pairs, on highway", long_highway, 50, one, 15)
    say_growth("One channel, 50 to 500 pairs, on eight full lanes", full_lanes, 50, one, 30)
    say_growth("From 1,000 to 10,000 pairs", long_highway, 1000, {"duration_s": 0.5}, 12)


def commands():
    for scenario, work, most_s in (
        ("highway", "netsim compare highway", 25),
        ("bench-highway", "make demo, once installed", 60),
    ):
        with tempfile.TemporaryDirectory() as folder:
            words = ("-m", "netsim", "compare", scenario, "--overwrite", "--out", Path(folder, "a"))
            cold_s, warm_s = (command(*words, NETSIM_CACHE_DIR=folder)[0] for _ in range(2))
        figure = f"{cold_s:.0f} s; again, {warm_s:.0f} s"
        say(f"{work}, on two cores with no caches", figure, f"at most {most_s}")


def environment():
    for copies in (1, 8):
        say_environment("bench-highway", copies, 500, "at least 50,000")


def sionna():
    if not importlib.util.find_spec("sionna"):
        say("Against Sionna", "not installed")
        return
    from benchmarks.speed.sionna_rate import pair_slot_s

    for peer, pairs in (("generator", 10), ("antenna and our method", 50)):
        by_generator, keys = peer == "generator", {"links.max_pairs": pairs, "duration_s": 3}
        ratio = median(
            pair_slot_s(by_generator, it, keys) / cost("highway", "ekf", it, keys)[0]
            for it in SEEDS
        )
        say(f"Against Sionna's {peer}, {pairs} pairs", f"{ratio:.1f} x its rate")


USUAL = (events, clusters, rays, sharing, scaling, commands, environment, sionna)
PARTS = {it.__name__: it for it in (*USUAL, memory)}

if __name__ == "__main__":
    logging.getLogger("netsim").setLevel("ERROR")
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"there is no part {min(unknown)}; choose among {', '.join(PARTS)}")
    for part in [PARTS[it] for it in sys.argv[1:]] or USUAL:
        with cores(2 if part in (commands, memory) else 1):
            part()
    if not sys.argv[1:]:
        say("Peak memory of an hour's traffic", "make bench PARTS=memory", "under 600 MB")
