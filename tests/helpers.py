"""Small worlds whose outcome can be worked out by hand."""

import math
from pathlib import Path

import numpy as np

import netsim

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"  # real files, which a clone does not have
MS = 1_000_000

# Nothing random but the slot at which the pair forms.
QUIET = {
    "duration_s": 1,
    "links.mean_life_s": math.inf,
    "radio.max_sinr_db": math.inf,
    "channel.shadowing_db": 0,
    "channel.nlos_paths": [0, 0],
    "protocol.uplink_failure_probability": 0,
    "protocol.measurement_error_db": 0,
    "sensing.position_error_m": 0,
    "sensing.heading_error_deg": 0,
}


def traffic(*vehicles, duration_s=1000):
    """Each vehicle is a dict of x and y, and optionally vx, vy, heading_deg and size."""
    names, times, places, headings, sizes = [], [], [], [], []
    for index, it in enumerate(vehicles):
        for t in (it.get("from_s", 0), it.get("to_s", duration_s)):
            names.append(f"v{index:03}")
            times.append(t)
            places.append((it["x"] + it.get("vx", 0) * t, it["y"] + it.get("vy", 0) * t))
            headings.append(math.radians(it.get("heading_deg", 0)))
            sizes.append(it.get("size", (5, 2, 1.6)))
    return netsim.Trajectories.from_samples(names, times, places, headings, sizes)


def two_cars(distance_m=100, bearing_deg=10):
    angle = math.radians(bearing_deg)
    far = {"x": distance_m * math.cos(angle), "y": distance_m * math.sin(angle)}
    return traffic({"x": 0, "y": 0}, far)


def convoys(count, gap_m=100, speed_mps=0):
    """Pairs 1 km apart, so that each car can pair only with its own companion."""
    cars = [
        {"x": 1000 * pair + gap_m * car, "y": 3 * car, "vx": speed_mps}
        for pair in range(count)
        for car in range(2)
    ]
    return traffic(*cars)


def quiet_world(trajectories=None, overrides=None, *, seed=1, codebooks=None, base="highway"):
    scenario = netsim.load_scenario(base, QUIET | (overrides or {}))
    return netsim.World(scenario, trajectories or two_cars(), seed, codebooks)


def chunks(world):
    return (world.chunk(slot) for slot in range(0, world.slots, 100))


def wanted(chunk):
    """The CHANNEL of each link between vehicles."""
    return chunk.channels.arrays.table[chunk.wanted]


def samples(chunk, index):
    """(path, knot) of one of those."""
    channel = wanted(chunk)[index]
    own = chunk.channels.arrays.samples[:, channel["first_sample"] :][:, : 11 * channel["paths"]]
    names = ("amplitude", "delay_s", "turns", "turns_per_slot", "direct")
    return np.rec.fromarrays(own.reshape(len(names), 11, -1).swapaxes(1, 2), names=names)


class Scripted(netsim.Controller):
    """Calls `script(seen)`, and keeps what it saw."""

    wake_on = netsim.Wake.NEW | netsim.Wake.FAILED

    def __init__(self, script=lambda seen: None):
        self.script, self.seen = script, []

    def decide(self, seen):
        self.seen.append(seen)
        return self.script(seen) or netsim.Decision()


def drive(world, controller, *processes):
    """Run to the end, with a trace. The simulator's `logs` are its SlotLogs."""
    driver = netsim.Driver(world, controller, trace=True)
    simulator = driver.simulator
    simulator.logs = []
    simulator.listeners.append(simulator.logs.append)
    for process in processes:
        simulator.env.process(process(simulator))
    return driver.run()


def by_slot(simulator, field, index=0):
    return np.concatenate([getattr(log, field)[index] for log in simulator.logs], axis=-1)


def events(simulator, *kinds):
    """(time in ms, event) for the given kinds, or for all."""
    return [
        (round(it.time_ns / MS, 4), it.event)
        for it in simulator.trace
        if not kinds or it.event in kinds
    ]


def blocker(*spans_ms, loss_db=math.inf):
    """A user's process that blocks link 0 during each (from, to)."""

    def process(simulator):
        for start_ms, end_ms in spans_ms:
            yield simulator.env.timeout(round(start_ms * MS) - simulator.env.now)
            simulator.block(0, loss_db)
            yield simulator.env.timeout(round(end_ms * MS) - simulator.env.now)
            simulator.unblock(0)

    return process


def db(ratio):
    return 10 * np.log10(ratio)
