"""A task is an observation, an action and a reward, for environments and controllers alike."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from netsim.controllers.inbox import Inbox
from netsim.controllers.interface import Controller, Decision, Setup, Wake
from netsim.controllers.observation import Observation
from netsim.core.compiled import Array
from netsim.core.errors import DecisionError
from netsim.records.slots import SlotLog

if TYPE_CHECKING:
    from gymnasium import Space

_LARGEST = float(np.finfo(np.float32).max)


class Task(ABC):
    """What a policy observes, what its actions mean, and what it earns.

    Its methods are called once a frame, and work on a batch with a row for each link end. The
    spaces describe one row. Each environment and controller works on its own deep copy.
    """

    observation_space: "Space[Any]"
    action_space: "Space[Any]"
    decision_delay_ms: float = 0
    wake_on = Wake.NEVER  # the events within a frame that `react` answers
    setup: Setup  # set before `start` is called

    def start(self, setup: Setup) -> None:  # noqa: B027
        """Called at the start of each run. Make per-row state here."""

    @abstractmethod
    def observe(self, seen: Observation) -> ArrayLike:
        """What the policy sees."""

    @abstractmethod
    def act(self, seen: Observation, actions: Array) -> Decision:
        """What the policy's actions mean."""

    def react(self, seen: Observation) -> Decision:
        """A fixed answer to an event within a frame, where the policy has no turn.

        The policy still sees that event at the next frame's start.
        """
        return Decision()

    def reward(self, seen: Observation, frame: SlotLog) -> ArrayLike:
        """What each row earned in the frame that followed `seen`. `frame` has each row's link.

        The default is the V2V paper's eq. 15: both directions' spectral efficiency, summed.
        """
        return frame.efficiency_bps_hz.sum(axis=1).mean(axis=1)

    def controller(
        self, policy: Callable[[Array], ArrayLike], name: str = "policy"
    ) -> type[Controller]:
        """A controller class that runs `policy`, a function from observations to actions."""
        task = self

        class PolicyController(TaskController):
            def __init__(self) -> None:
                super().__init__(task)

            def choose(self, seen: Observation, observations: Array) -> ArrayLike:
                return policy(observations)

        PolicyController.__name__ = name
        return PolicyController

    def begun(self, setup: Setup) -> "Task":
        """A copy, started for one run."""
        task = copy.deepcopy(self)
        task.setup = setup
        task.start(setup)
        return task


class TaskController(Controller):
    """Does what an environment does with a task, with `choose` in the learner's place."""

    def __init__(self, task: Task) -> None:
        self.task, self.decision_delay_ms = task, task.decision_delay_ms
        self.wake_on, self._inbox = task.wake_on, Inbox()

    def start(self, setup: Setup) -> None:
        self.task = self.task.begun(setup)

    @abstractmethod
    def choose(self, seen: Observation, observations: Array) -> ArrayLike:
        """The actions for a batch of observations."""

    def decide(self, seen: Observation) -> Decision:
        if not seen.at_frame_start:
            self._inbox.keep(seen)
            return self.task.react(seen)
        seen = self._inbox.merged(seen)
        actions = self.choose(seen, observations_of(self.task, seen))
        return self.task.act(seen, batch_of(self.task.action_space, actions, len(seen), "actions"))


def observations_of(task: Task, seen: Observation) -> Array:
    return batch_of(task.observation_space, task.observe(seen), len(seen), "observations")


def batch_of(space: "Space[Any]", values: ArrayLike, rows: int, name: str) -> Array:
    """`values` in a space's type, with a row for each link end."""
    if space.shape is None:
        raise DecisionError(f"the space of {name} must be of arrays, such as a Box or a Discrete")
    given, shape = np.asarray(values), (rows, *space.shape)
    if given.shape != shape:
        raise DecisionError(f"the {name} have shape {given.shape}; the space needs {shape}")
    if given.dtype.kind == "f" and not (abs(given) <= _LARGEST).all():
        cure = "np.nan_to_num(values, neginf=-200) replaces them"
        raise DecisionError(f"the {name} hold NaN or infinity; {cure}")
    typed = given.astype(space.dtype, copy=False)
    if given.dtype.kind == "f" and typed.dtype.kind != "f" and (wrong := typed != given).any():
        raise DecisionError(f"the {name} hold {given[wrong][0]:g}; the space needs whole numbers")
    return typed
