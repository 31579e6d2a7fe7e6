"""What the benchmarks share: the cost of a bare SimPy event, of a run and of a command."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager

import simpy

import netsim

# A child's peak memory starts at its parent's, so a small process stands between.
_LAUNCH = """
import resource, subprocess, sys, time
started_s = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started_s, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def bare_event_s(processes=50, events_each=1000, clock=time.process_time):
    def idle(env):
        while True:
            yield env.timeout(1)

    env = simpy.Environment()
    for _ in range(processes):
        env.process(idle(env))
    started_s = clock()
    env.run(until=events_each)
    return (clock() - started_s) / (processes * events_each)


def cost(scenario, controller, seed, overrides=None):
    """CPU seconds for a pair-slot, and times real time, by a run's own timing."""
    keys = {"seed": seed, **(overrides or {})}
    netsim.load_trajectories(netsim.load_scenario(scenario, keys))
    wall_s, own_s = time.perf_counter(), time.process_time()
    summary = netsim.run(scenario, controller, overrides=keys).summary
    share = (time.process_time() - own_s) / (time.perf_counter() - wall_s)  # 1 on an idle machine
    (timing,) = summary["timing"].values()
    took_s = timing["simulate_s"] * share
    return took_s / timing["pair_slots"], summary["simulated_s"] / took_s


def timed(call, *arguments, **keywords):
    started_s = time.perf_counter()
    call(*arguments, **keywords)
    return time.perf_counter() - started_s


def cpu_s(call, *arguments, **keywords):
    started_s = time.process_time()
    call(*arguments, **keywords)
    return time.process_time() - started_s


def command(*words, **environment):
    """The seconds and peak megabytes of `python WORDS`."""
    python = [sys.executable, "-c", _LAUNCH, sys.executable, *map(str, words)]
    took_s, peak = subprocess.check_output(python, env=os.environ | environment).split()
    return float(took_s), int(peak) / (1e6 if sys.platform == "darwin" else 1e3)


@contextmanager
def cores(count):
    """On Linux, keeps this process and its children to so many."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(before)[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def say(work, figure, target=""):
    print(f"{work:<62}{figure:<28}{target}", flush=True)
