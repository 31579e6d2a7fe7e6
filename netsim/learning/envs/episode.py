"""Episodes of a task, as all three environments use them."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from netsim.controllers.interface import Decision
from netsim.controllers.observation import Observation
from netsim.controllers.registry import ControllerName, find_recipe, refuse_idle_tables
from netsim.core.compiled import Array
from netsim.core.errors import DecisionError, InputError
from netsim.core.seed_ranges import TRAINING_SEEDS
from netsim.core.snapshot import one_version, snapshot_in_force
from netsim.learning.envs.runs import Claim, SharedRun
from netsim.learning.policies.beam_task import BeamTask
from netsim.learning.policies.task import Task, batch_of, observations_of
from netsim.mobility.sources import load_trajectories
from netsim.records.slots import SlotLog
from netsim.scenario.loading import load_scenario
from netsim.scenario.settings import Scenario
from netsim.world.links import link_count
from netsim.world.world import World


class Episodes:
    """Makes episodes from a pool of traffic, which is loaded once."""

    def __init__(
        self,
        scenario: str | Path | Scenario,
        task: Task | None,
        others: ControllerName,
        overrides: Mapping[str, Any] | None,
        pool: int,
        role: int | None,
        copies: int = 1,
    ) -> None:
        if not (isinstance(copies, int | np.integer) and 1 <= copies <= 1000):
            raise InputError(f"copies must be a whole number from 1 to 1,000, not {copies!r}")
        if role not in (None, 0, 1):
            raise InputError("role must be netsim.LEAD, netsim.FOLLOWER or None")
        self.role, self.copies = role, int(copies)
        self.scenario = scenario = load_scenario(scenario, overrides)
        self.task = task or BeamTask()
        if not isinstance(self.task, Task):
            raise InputError("task must be an instance of netsim.Task")
        if not 1 <= pool <= 10_000:
            raise InputError(f"pool must be from 1 to 10,000, not {pool}")
        self._others = find_recipe(others, scenario)
        refuse_idle_tables([self._others], scenario)
        self._snapshot = snapshot_in_force()  # all episodes get one version of each plug-in
        self._notes: set[str] = set()
        self._world: World | None = None
        seeds = TRAINING_SEEDS[: 1 if scenario.mobility.trace else pool]
        self._pool = [load_trajectories(scenario, seed) for seed in seeds]
        # A trace is the same for every seed. SUMO's traffic could fill any index.
        most = len(self._pool[0]) if scenario.mobility.trace else 2 * scenario.links.max_pairs
        self.rows = 2 * link_count(scenario, most)
        if not any(link_count(scenario, len(traffic)) for traffic in self._pool):
            raise InputError(f"{scenario.name}: no pair can form, so there is nothing to learn")

    def draw(
        self, rng: np.random.Generator, options: Mapping[str, Any] | None, claim: Claim | None
    ) -> "Episode":
        """A new world on pooled traffic, or else the very one of `options["scenario_seed"]`."""
        seed = (options or {}).get("scenario_seed")
        if seed is None:
            traffic = self._pool[rng.integers(len(self._pool))]
            seed = TRAINING_SEEDS[rng.integers(len(TRAINING_SEEDS))]
        else:
            traffic = load_trajectories(load_scenario(self.scenario, {"seed": seed}))
        with one_version(self._snapshot):
            last, self._world = self._world, World(self.scenario, traffic, seed)
            others = self._others if claim else None
            runs = [SharedRun(self._world, self.task, others, claim) for _ in range(self.copies)]
            episode = Episode(runs, self.task, self.rows)
        for note in (*(last.notes if last else ()), *self._world.notes):
            if note not in self._notes:
                self._notes.add(note)
                logging.getLogger("netsim").warning("%s", note)
        return episode


class Episode:
    """Runs of one world, in step, as one batch for one task.

    `seen` and `observations` are the learner's rows of them all, at the start of a frame. Each run
    has `rows` row numbers of its own, and its own numbers for links and nodes.
    """

    def __init__(self, runs: Sequence[SharedRun], task: Task, rows: int) -> None:
        self._runs, self._rows = runs, rows
        self.simulators = [it.simulator for it in runs]
        self.simulator = self.simulators[0]
        setup = self.simulator.setup
        all_rows = rows * (len(runs) - 1) + setup.rows
        self._task = task.begun(replace(setup, rows=all_rows, nodes=setup.nodes * len(runs)))
        self._look()

    def step(self, actions: Array) -> Array:
        """Run one frame, and return the rewards of the rows that acted."""
        task, seen, runs = self._task, self.seen, self._runs
        actions = batch_of(task.action_space, actions, len(seen), "actions")
        decision = task.act(seen, actions) if len(seen) else Decision()
        parts = _split(decision, [len(it.seen) for it in runs])
        first, *others = logs = [
            run.step(parts[index], partial(self._react, index)) for index, run in enumerate(runs)
        ]
        if others:
            arrays = map(np.concatenate, zip(*(it[3:] for it in logs), strict=True))
            first = SlotLog(*first[:3], *arrays)._replace(link=seen.link)

        rewards = np.zeros(len(seen))
        if len(seen):
            rewards[:] = task.reward(seen, first)
            if not np.isfinite(rewards).all():
                raise DecisionError("the task's rewards hold NaN or infinity")
        self._look()
        return rewards

    def _look(self) -> None:
        self.seen = seen = self._runs[0].seen if len(self._runs) == 1 else self._together()
        space = self._task.observation_space
        empty = np.empty((0, *(space.shape or ())), space.dtype)
        self.observations = observations_of(self._task, seen) if len(seen) else empty

    def _together(self) -> Observation:
        parts = [it.seen for it in self._runs]
        fields = ("table", "fixes", "rsrp_dbm", "response", "cell_rsrp_dbm")
        arrays = (_stacked([getattr(it, name) for it in parts]) for name in fields)
        seen = Observation(parts[0].time_ns, *arrays)
        return self._renumbered(seen, np.arange(len(parts)).repeat([len(it) for it in parts]))

    def _react(self, run: int, seen: Observation) -> Decision:
        return self._task.react(self._renumbered(seen.select(np.arange(len(seen))), run))

    def _renumbered(self, seen: Observation, run: Array | int) -> Observation:
        seen.row[:] += run * self._rows
        seen.link[:] = seen.link * len(self._runs) + run
        for nodes in (seen.node, seen.partner_node):
            nodes += run * self.simulator.setup.nodes
        return seen


def _stacked(parts: list[Any]) -> Any:
    if parts[0] is None:
        return None
    # As bytes, since numpy would take longer to compare the records' fields than to copy them.
    return np.concatenate([it.view(np.uint8) for it in parts]).view(parts[0].dtype)


def _split(decision: Decision, sizes: list[int]) -> list[Decision]:
    """A decision for each run. The simulators check them."""
    if len(sizes) == 1 or not isinstance(decision, Decision):
        return [decision] * len(sizes)
    edges = np.cumsum(sizes[:-1]).tolist()
    beam, probes, cell = (
        None if it is None else np.asarray(it)
        for it in (decision.beam, decision.probes, decision.cell)
    )
    masks = {procedure: np.asarray(mask) for procedure, mask in decision.start.items()}
    return [
        Decision(
            None if beam is None else beam[rows],
            {procedure: mask[rows] for procedure, mask in masks.items()},
            None if probes is None else probes[rows],
            None if cell is None else cell[rows],
        )
        for rows in map(slice, [0, *edges], [*edges, None])
    ]
