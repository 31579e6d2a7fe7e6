"""What a pair-slot costs, in bare SimPy events timed in the same process.

python benchmarks/speed.py          # highway, each controller alone; memory; --help
python benchmarks/speed.py --all    # also other scenarios, a plug-in, and the environments
"""

import os
import resource
import statistics
import subprocess
import sys
import time

import numpy as np
import simpy

import netsim

ROUNDS = 5
CONTROLLERS = ("ekf", "exhaustive", "exhaustive-5ms", "hierarchical", "oracle", "itd3")


def bare_event_s(processes=50, events_each=10_000):
    def idle(env):
        while True:
            yield env.timeout(1)

    env = simpy.Environment()
    for _ in range(processes):
        env.process(idle(env))
    started = time.perf_counter()
    env.run(until=events_each)
    return (time.perf_counter() - started) / (processes * events_each)


def measure(label, scenario, controller, overrides=None):
    """Each round times the yardstick and then a new seed. The medians are printed."""
    events_s, slots_s, speeds = [], [], []
    for seed in range(1, ROUNDS + 1):
        events_s.append(bare_event_s())
        summary = netsim.run(scenario, controller, overrides={"seed": seed, **(overrides or {})})
        summary = summary.summary
        timing = summary["timing"][controller]
        slots_s.append(timing["simulate_s"] / timing["pair_slots"])
        speeds.append(summary["simulated_s"] / timing["simulate_s"])
    ratio = statistics.median(slot / event for slot, event in zip(slots_s, events_s, strict=True))
    print(
        f"{label:<34}{ratio:>8.2f}{statistics.median(slots_s) * 1e6:>12.2f}"
        f"{statistics.median(events_s) * 1e6:>10.2f}{statistics.median(speeds):>12.0f}",
        flush=True,
    )


def packet_share():
    def run_s(seed, traffic):
        results = netsim.run("highway", "ekf", overrides={"seed": seed, "packets.traffic": traffic})
        return results.summary["timing"]["ekf"]["simulate_s"]

    seeds = range(1, ROUNDS + 1)
    return statistics.median(run_s(it, "periodic") / run_s(it, "none") for it in seeds) - 1


class Idle(netsim.EndController):
    def decide(self, end):
        return end.beam if end.tracking else None


def plug_in_call_s():
    """Our share of a call to a single-end controller that reads two fields."""
    timing = netsim.run("highway", Idle).summary["timing"]["Idle"]
    return timing["decide_s"] / (2 * timing["pair_slots"] / 10)


def vector_steps_per_s(scenario, frames=5000):
    """Active rows only, with random actions, through resets."""
    env = netsim.VectorBeamEnv(scenario)
    actions = np.random.default_rng(1).uniform(-1, 1, (frames, *env.action_space.shape))
    env.reset(seed=1)
    for action in actions[:50]:  # load the kernels
        env.step(action)
    started = time.perf_counter()
    steps = sum(env.step(action)[4]["active"].sum() for action in actions)
    return steps / (time.perf_counter() - started)


def command_s(*words):
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "netsim", *words], check=True, capture_output=True)
    return time.perf_counter() - started


def main():
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    print(f"{'':<34}{'events':>8}{'us/slot':>12}{'us/event':>10}{'x real time':>12}")
    for controller in CONTROLLERS:
        measure(f"highway, {controller}", "highway", controller)
        if controller == "ekf":
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    if "--all" in sys.argv:
        measure("paper-v2v, ekf", "paper-v2v", "ekf")
        for scenario in ("roadside", "platoon", "city"):
            measure(f"{scenario}, ekf", scenario, "ekf")
        measure("roadside, exhaustive", "roadside", "exhaustive")
        measure("highway, ekf, digital receiver", "highway", "ekf", {"radio.receiver": "digital"})
        measure("highway, ekf, one pair", "highway", "ekf", {"links.max_pairs": 1})
        print(f"Packets add {packet_share():.0%} to highway with ekf")
        print(f"A single-end plug-in: {plug_in_call_s() * 1e6:.1f} us a call")
        for scenario in ("highway", "paper-v2v"):
            print(
                f"VectorBeamEnv, {scenario}: {vector_steps_per_s(scenario):,.0f} link-end steps/s"
            )
    print(f"Peak memory with ekf: {peak / (1e6 if sys.platform == 'darwin' else 1e3):.0f} MB")
    print(f"netsim --help: {statistics.median(command_s('--help') for _ in range(ROUNDS)):.2f} s")


if __name__ == "__main__":
    main()
