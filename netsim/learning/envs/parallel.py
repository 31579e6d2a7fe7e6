"""A PettingZoo parallel environment, over the vector one."""

from copy import deepcopy
from typing import Any

import numpy as np
from gymnasium import Space
from pettingzoo import ParallelEnv

from netsim.core.errors import InputError
from netsim.learning.envs.rendering import RENDERING, frame_of, oldest_pair
from netsim.learning.envs.vector import Info, VectorBeamEnv

ByAgent = dict[str, Any]


class ParallelBeamEnv(ParallelEnv):  # type: ignore[misc]
    """Agents are the vector environment's rows, `lead_0`, `follower_0`, ..., with its arguments.

    They stay for the whole run while pairs come and go: see `active`, `new`, `ended` and `node`
    in infos.
    """

    def __init__(self, *arguments: Any, role: int | None = None, **options: Any) -> None:
        self.metadata = RENDERING | {"name": "netsim_beams_v0"}
        self._env = env = VectorBeamEnv(*arguments, role=role, **options)
        self.render_mode = env.render_mode
        self._rows = {
            f"{('lead', 'follower')[row % 2]}_{row // 2}": row
            for row in range(env.num_envs)
            if role in (None, row % 2)
        }
        self.possible_agents = list(self._rows)
        self.agents: list[str] = []
        self.observation_spaces = {it: deepcopy(env.single_observation_space) for it in self._rows}
        self.action_spaces = {it: deepcopy(env.single_action_space) for it in self._rows}

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Info | None = None
    ) -> tuple[ByAgent, ByAgent]:
        observations, info = self._env.reset(seed=seed, options=options)
        self.agents, self._active = self.possible_agents.copy(), info["active"]
        self._nodes = info["node"]
        return self._by_agent(observations), self._infos(info, np.zeros_like(self._active))

    def step(self, actions: ByAgent) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        if not self.agents:
            raise InputError("call reset first")
        batch = np.zeros((self._env.num_envs, *(self._env.single_action_space.shape or ())))
        for agent, row in self._rows.items():
            if self._active[row]:
                if agent not in actions:
                    raise InputError(f"{agent} is active, and needs an action")
                batch[row] = actions[agent]
        nodes = self._nodes
        observations, rewards, ended, truncated, info = self._env.step(batch)

        if over := "metrics" in info:  # the vector environment has begun another run
            self.agents, observations[:] = [], 0
            info |= {"active": truncated, "node": nodes, "new": np.zeros_like(truncated)}
            for row in np.flatnonzero(truncated).tolist():
                observations[row] = info["final_obs"][row]
        self._active, self._nodes = info["active"], info["node"]
        return (
            self._by_agent(observations),
            self._by_agent(rewards.tolist()),
            dict.fromkeys(self._rows, False),
            dict.fromkeys(self._rows, over),
            self._infos(info, ended),
        )

    def render(self) -> Any:
        """An image of the oldest link."""
        simulator = self._env.simulator
        return frame_of(simulator, oldest_pair(simulator)) if self.render_mode else None

    def _by_agent(self, values: Any) -> ByAgent:
        return {agent: values[row] for agent, row in self._rows.items()}

    def _infos(self, info: Info, ended: Any) -> ByAgent:
        columns: dict[str, Any] = {
            key: info[key] for key in ("active", "new", "node", "metrics") if key in info
        }
        columns["ended"] = ended
        rows = zip(*(it.tolist() for it in columns.values()), strict=True)
        return self._by_agent([dict(zip(columns, it, strict=True)) for it in rows])
