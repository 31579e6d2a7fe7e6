"""Runs every controller on one seed, side by side in one world."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from time import perf_counter
from typing import Any

from numba.core import event

from netsim.channel.imported.exporting import ExportedPaths
from netsim.channel.provider import PathProvider, Surroundings
from netsim.channel.providers import make_provider
from netsim.controllers.interface import Controller
from netsim.controllers.registry import Recipe
from netsim.core.timebase import CHUNK_SLOTS, SLOT_NS
from netsim.engine.animation import FrameRecorder, SceneRecorder
from netsim.engine.compiling import compile_slots_first
from netsim.engine.driving import Driver
from netsim.engine.recorders import RECORDERS
from netsim.engine.simulator import Simulator
from netsim.experiments.own_metrics import MetricName, OwnMetrics
from netsim.mobility.sources import load_trajectories
from netsim.mobility.trajectories import Trajectories
from netsim.records.recordings import Parts
from netsim.records.results import Run
from netsim.records.sinr_counts import SinrCounts
from netsim.records.timelines import Timelines
from netsim.scenario.settings import Scenario
from netsim.world.world import Chunk, World

Process = Callable[[Simulator], Generator[Any, Any, Any]]
_HEAD_START_NS = 20 * SLOT_NS  # long enough for a first decision on some link


@dataclass(frozen=True)
class SeedRun:
    scenario: Scenario
    seed: int
    recipes: Sequence[Recipe]
    metrics: Mapping[str, MetricName]
    animated: bool  # for the report's player
    processes: Sequence[Process] = ()
    record: Mapping[str, Path] = field(default_factory=dict)  # the folder for each kind's parts
    trajectories: Trajectories | None = None  # where they are the same for every seed
    first_place: int = 0  # of its first recipe, among the comparison's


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


class _ControllerRun:
    """One controller's run, with all that listens to it."""

    def __init__(
        self,
        task: SeedRun,
        place: int,
        controller: Controller,
        world: World,
        scene: SceneRecorder,
        watch: _Stopwatch,
    ) -> None:
        label = task.recipes[place].label
        self.driver = Driver(world, controller, label, clock=watch.now_s)
        simulator = self.driver.simulator
        self._timelines, self._metrics = Timelines(), OwnMetrics(task.metrics)
        self._sinr, self._frames = SinrCounts(), FrameRecorder(scene, self.driver)
        simulator.listeners += [
            it.add for it in (self._timelines, self._metrics, self._sinr, self._frames)
        ]
        for process in task.processes:
            simulator.env.process(process(simulator))
        self._parts = []
        for kind, folder in task.record.items():
            if kind in RECORDERS:
                self._parts.append(Parts(folder, kind, task.first_place + place, label, task.seed))
                RECORDERS[kind](self.driver, self._parts[-1].add)
        self._spent_s = watch.lap_s()

    def run(self, until_ns: int, chunks: list[Chunk], watch: _Stopwatch) -> float:
        """Gives the seconds that went to the world, for what all controllers share."""
        self.driver.run(until_ns)
        shared_s = sum(it.take_on_demand_s() for it in chunks)
        self._spent_s += max(watch.lap_s() - shared_s, 0)
        return shared_s

    def finish(self, world_s: float, watch: _Stopwatch) -> Run:
        watch.lap_s()  # packing the last one's animation was the report's work
        driver, simulator = self.driver, self.driver.simulator
        for parts in self._parts:
            parts.flush()
        return Run(
            controller=driver.name,
            seed=simulator.world.seed,
            sees_truth=bool(driver.controller.needs_truth),
            metrics=simulator.metrics() | self._metrics.values(),
            alignments=simulator.alignments,
            timeline=self._timelines.longest(),
            packets_by_distance=simulator.packets_by_distance,
            sinr_counts=self._sinr.counts,
            notes=simulator.world.notes,
            simulated_s=simulator.world.slots / 1000,
            pair_slots=simulator.pair_slots,
            simulate_s=world_s + self._spent_s + watch.lap_s(),
            decide_s=driver.decide_s,
            decisions=driver.decisions,
            predicts_beams=bool(driver.controller.predicts_beams),
            animation=self._frames.finish(),
        )


@contextmanager
def _provider(task: SeedRun) -> Iterator[Callable[[Surroundings], PathProvider]]:
    """What makes the world's provider, which may export its paths."""
    if "paths" not in task.record:
        yield make_provider
        return
    parts, made = Parts(task.record["paths"], "paths", 0, None, task.seed), []

    def make(surroundings: Surroundings) -> PathProvider:
        made.append(ExportedPaths(make_provider(surroundings), parts.add))
        return made[0]

    yield make
    made[0].close()
    parts.flush()


def run_seed(task: SeedRun, advance: Callable[[float], None]) -> list[Run]:
    """`advance` is told of each share of the work as it is done."""
    trajectories = task.trajectories
    if trajectories is None:
        trajectories = load_trajectories(task.scenario, task.seed)
    controllers = [recipe.make() for recipe in task.recipes]

    with (
        event.install_listener("numba:compiler_lock", event.TimingListener()) as compiling,
        _provider(task) as provider,
    ):
        watch = _Stopwatch(compiling)
        world = World(task.scenario, trajectories, task.seed, provider=provider)
        compiled_slots = compile_slots_first(world)
        scene = SceneRecorder(world, task.animated)
        chunks = [world.chunk(0)]
        scene.add(chunks[0])
        world_s = watch.lap_s()
        runs = [_ControllerRun(task, *it, world, scene, watch) for it in enumerate(controllers)]
        if compiled_slots:  # another process may compile the controllers' kernels from the front
            world_s += sum(it.run(_HEAD_START_NS, chunks, watch) for it in reversed(runs))

        for first_slot in range(0, world.slots, CHUNK_SLOTS):
            next_slot = min(first_slot + CHUNK_SLOTS, world.slots)
            chunks = chunks[-1:]
            if next_slot < world.slots:  # simulators stop at their first decision there
                chunks.append(world.chunk(next_slot))
                scene.add(chunks[-1])
            world_s += watch.lap_s()
            world_s += sum(it.run(next_slot * SLOT_NS, chunks, watch) for it in runs)
            advance((next_slot - first_slot) / world.slots)
        return [run.finish(world_s, watch) for run in runs]
