"""`check`: whether a controller keeps the plug-in contract."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from netsim.controllers.interface import KEEP, Controller, Decision, Setup
from netsim.controllers.observation import Observation
from netsim.controllers.registry import ControllerName, Recipe, find_recipe
from netsim.core.compiled import Array
from netsim.core.errors import ControllerError, InputError, own_traceback
from netsim.core.plugins import running_plugins
from netsim.core.seed_ranges import TRAINING_SEEDS
from netsim.core.streams import Stream, generator
from netsim.engine.driving import Driver
from netsim.mobility.sources import load_trajectories
from netsim.scenario.loading import DEFAULT, load_scenario
from netsim.scenario.settings import Scenario
from netsim.world.world import World

# Short lives, blockage and losses, so that every event happens many times.
_HARSH = {
    "duration_s": 3,
    "seed": TRAINING_SEEDS.start,
    "links.max_pairs": 12,
    "links.mean_life_s": 0.4,
    "channel.blockage": "two-state",
    "channel.blocked_fraction": 0.1,
    "channel.blocked_mean_ms": 50,
    "channel.nlos_loss_db": [25, 45],
    "protocol.uplink_failure_probability": 0.05,
}

Answer = list[tuple[Any, ...]]  # a decision, row by row


class Finding(NamedTuple):
    check: str
    outcome: str  # "passed", "warning" or "failed"
    detail: str = ""


class _InconclusiveError(Exception):
    pass


class _Recorder(Controller):
    """Runs a controller, and keeps what it saw and answered."""

    def __init__(self, inner: Controller) -> None:
        self._inner = inner
        self.declare_as(inner)
        self.seen: list[Observation] = []
        self.decisions: list[Decision] = []
        self.aligned = False  # any link, at any time

    def start(self, setup: Setup) -> None:
        self._inner.begin(setup)
        self.declare_as(self._inner)

    def decide(self, seen: Observation) -> Decision:
        self.seen.append(seen.select(np.arange(len(seen))))
        decision = self._inner.decide(seen)
        self.decisions.append(deepcopy(decision))
        return decision


@running_plugins()
def check(
    controller: ControllerName,
    scenario: str | Path | Scenario = DEFAULT,
    overrides: Mapping[str, Any] | None = None,
) -> list[Finding]:
    """Test a controller for mistakes that would make a comparison unfair or unrepeatable.

    It runs on a harsh, short form of the scenario, and is then shown altered copies of what it saw.

    Args:
        controller: A name or a class.
        scenario: A bundled name, a TOML file, or a loaded `Scenario`.
        overrides: Scenario keys to change, such as `{"radio.carrier_ghz": 60}`.

    Returns:
        A finding for each check. Its `outcome` is "passed", "warning" or "failed".
    """
    scenario = load_scenario(scenario, overrides)
    recipe = find_recipe(controller, scenario)
    recipe.make()
    scenario = load_scenario(load_scenario(scenario, _HARSH), overrides)
    traffic = load_trajectories(scenario)

    def recorded(scenario: Scenario) -> _Recorder:
        recorder = _Recorder(recipe.make())
        with running_plugins():
            simulator = Driver(World(scenario, traffic), recorder, recipe.label).run()
        recorder.aligned = any(it.finished for it in simulator.alignments)
        return recorder

    try:
        recorder = recorded(scenario)
    except ControllerError as error:
        return [Finding("valid decisions", "failed", str(error))]
    if not recorder.seen:
        raise InputError(f"{scenario.name}: no pair formed, so there is nothing to check")

    def attempt(name: str, test: Callable[[], str | None], otherwise: str = "failed") -> Finding:
        try:
            with running_plugins():
                detail = test()
        except ControllerError as error:
            detail = str(error)
        except _InconclusiveError as error:
            return Finding(name, "warning", str(error))
        return Finding(name, otherwise, detail) if detail else Finding(name, "passed")

    def blind() -> str | None:
        aligned = recorded(load_scenario(scenario, {"sensing.source": "none"})).aligned
        return None if aligned else "it aligns no link without them."

    findings = [
        Finding("valid decisions", "passed"),
        attempt("same seed, same result", lambda: _repeats(recorder, recorded(scenario))),
    ]
    if findings[-1].outcome == "passed":  # replays prove nothing of one that does not repeat
        findings.append(attempt("links come and go", lambda: _forgets(recipe, recorder)))
        findings.append(
            attempt("no use of other vehicles' rows", lambda: _ignores_others(recipe, recorder))
        )
    return [*findings, attempt("runs without positions", blind, "warning")]


def _repeats(first: _Recorder, second: _Recorder) -> str | None:
    for seen, one, other in zip(first.seen, first.decisions, second.decisions, strict=False):
        if _by_row(one, len(seen)) != _by_row(other, len(seen)):
            return (
                f"two runs first differed at {seen.time_s:.3f} s. Draw only from self.setup.rng, "
                "and keep no state in the class or the module."
            )
    return None


def _forgets(recipe: Recipe, recorder: _Recorder) -> str | None:
    """A link must be decided the same on a row that others have used as on a fresh one."""
    links = 1 + max(int(seen.link.max()) for seen in recorder.seen)

    def on_fresh_rows(seen: Observation) -> Array:
        seen.row[:] += seen.link * recorder.setup.rows
        return np.ones(len(seen), bool)

    if place := _first_change(recipe, recorder, on_fresh_rows, links * recorder.setup.rows):
        return (
            f"{place} depends on an earlier link that had the same row. "
            "Reset a row's state where seen.new is set."
        )
    return None


def _ignores_others(recipe: Recipe, recorder: _Recorder) -> str | None:
    """A vehicle must be decided the same whatever the others measure."""
    rng = np.random.default_rng(0)
    half = rng.random(1 + max(int(seen.node.max()) for seen in recorder.seen)) < 0.5
    for altered in (half, ~half):

        def scramble(seen: Observation, altered: Array = altered) -> Array:
            others = altered[seen.node]
            for values, spread in (
                (seen.fixes["position_m"], 20),
                (seen.fixes["heading_rad"], 0.5),
                (seen.fixes["speed_mps"], 3),
                (seen.rsrp_dbm, 10),
                (seen.sinr_db, 10),
                (seen.partner_sinr_db, 10),
            ):
                values[others] += rng.normal(0, spread, values[others].shape)
            for beam in (seen.beam, seen.best_beam):
                beam[others & (beam > 0)] -= 1
            failing = others & seen.tracking & (rng.random(len(seen)) < 0.3)
            seen.failed[failing], seen.tracking[failing] = True, False
            return ~others

        if place := _first_change(recipe, recorder, scramble, recorder.setup.rows):
            return f"{place} changed when only other vehicles' rows did."
    return None


def _first_change(
    recipe: Recipe, recorder: _Recorder, alter: Callable[[Observation], Array], rows: int
) -> str | None:
    """Show two controllers the recording, one through `alter`. It gives the rows to compare."""
    pair = [recipe.make(), recipe.make()]
    rngs = [generator(0, Stream.CONTROLLER) for _ in pair]
    for controller, rng in zip(pair, rngs, strict=True):
        controller.begin(replace(recorder.setup, rows=rows, rng=rng))
    for seen in recorder.seen:
        plain, altered = (seen.select(np.arange(len(seen))) for _ in pair)
        compared = alter(altered)
        try:
            one = _by_row(pair[0].decide(plain), len(seen))
            other = _by_row(pair[1].decide(altered), len(seen))
        except Exception as error:
            raise ControllerError(
                f"a replay failed at {seen.time_s:.3f} s:\n{own_traceback(error)}"
            ) from error
        if rngs[0].bit_generator.state != rngs[1].bit_generator.state:
            raise _InconclusiveError(
                f"not checked past {seen.time_s:.3f} s, where a replay drew another amount from "
                "setup.rng. Draw the same amount in each call, whatever is seen."
            )
        for row in np.flatnonzero(compared):
            if one[row] != other[row]:
                end = f"link {seen.link[row]}, role {seen.role[row]}"
                return f"at {seen.time_s:.3f} s, the decision for {end},"
    return None


def _by_row(decision: Decision, rows: int) -> Answer:
    beams, cells = (
        [KEEP] * rows if it is None else np.asarray(it).tolist()
        for it in (decision.beam, decision.cell)
    )
    probes = [[]] * rows if decision.probes is None else np.asarray(decision.probes).tolist()
    asks = [(procedure, np.asarray(mask)) for procedure, mask in decision.start.items()]
    return [
        (
            beams[row],
            cells[row],
            [it for it in probes[row] if it >= 0],
            {repr(it) for it, mask in asks if mask[row]},
        )
        for row in range(rows)
    ]
