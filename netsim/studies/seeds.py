"""Runs every controller on one seed, side by side in one world."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import Any

from numba.core import event

from netsim.registry import Recipe
from netsim.engine.driving import Driver
from netsim.engine.simulator import Simulator
from netsim.mobility.sources import load_trajectories
from netsim.mobility.trajectories import Trajectories
from netsim.records.results import Run
from netsim.records.slots import Watcher
from netsim.scenario.settings import Scenario
from netsim.timebase import CHUNK_SLOTS, SLOT_NS
from netsim.world.world import World

Process = Callable[[Simulator], Generator[Any, Any, Any]]


@dataclass(frozen=True)
class Task:
    scenario: Scenario
    seed: int
    recipes: Sequence[Recipe]
    processes: Sequence[Process] = ()
    trajectories: Trajectories | None = None  # where they are the same for every seed


class _Stopwatch:
    """A clock that stands still while numba compiles or loads a kernel."""

    def __init__(self, compiling: event.TimingListener) -> None:
        self._compiling = compiling
        self._lap_s = self.now_s()

    def now_s(self) -> float:
        return perf_counter() - (self._compiling.duration if self._compiling.done else 0.0)

    def lap_s(self) -> float:
        before_s, self._lap_s = self._lap_s, self.now_s()
        return self._lap_s - before_s


def run_seed(task: Task, advance: Callable[[float], None]) -> list[Run]:
    """`advance` is told of each share of the work as it is done."""
    trajectories = task.trajectories
    if trajectories is None:
        trajectories = load_trajectories(task.scenario, task.seed)
    controllers = [recipe.make() for recipe in task.recipes]

    with event.install_listener("numba:compiler_lock", event.TimingListener()) as compiling:
        watch = _Stopwatch(compiling)
        world = World(task.scenario, trajectories, task.seed)
        world.chunk(0)
        world_s = watch.lap_s()

        drivers, watchers, own_s = [], [], []
        for recipe, controller in zip(task.recipes, controllers, strict=True):
            drivers.append(Driver(world, controller, recipe.label, clock=watch.now_s))
            simulator = drivers[-1].simulator
            watchers.append(Watcher())
            simulator.listeners.append(watchers[-1].add)
            for process in task.processes:
                simulator.env.process(process(simulator))
            own_s.append(watch.lap_s())

        for first_slot in range(0, world.slots, CHUNK_SLOTS):
            next_slot = min(first_slot + CHUNK_SLOTS, world.slots)
            if next_slot < world.slots:
                world.chunk(next_slot)  # each simulator stops at its first decision in there
            world_s += watch.lap_s()
            for index, driver in enumerate(drivers):
                driver.run(next_slot * SLOT_NS)
                own_s[index] += watch.lap_s()
            advance((next_slot - first_slot) / world.slots)

        return [
            Run(
                controller=driver.name,
                seed=task.seed,
                sees_truth=bool(driver.controller.needs_truth),
                metrics=driver.simulator.metrics(),
                alignments=driver.simulator.alignments,
                timeline=watcher.longest(),
                simulated_s=world.slots / 1000,
                pair_slots=driver.simulator.pair_slots,
                simulate_s=world_s + spent_s + watch.lap_s(),
                decide_s=driver.decide_s,
            )
            for driver, watcher, spent_s in zip(drivers, watchers, own_s, strict=True)
        ]
