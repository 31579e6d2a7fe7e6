"""An agent's settings, and the named presets."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from netsim.core.errors import InputError, suggest
from netsim.io.stored import checked
from netsim.learning.policies.layout import (
    FEATURES,
    PANEL_CODEWORDS,
    PROBING,
    PROBING_FEATURES,
    STEERING,
    Does,
    Earns,
    Sees,
)
from netsim.scenario.antennas import BeamGrid
from netsim.scenario.radio import Radio

_Count = Annotated[int, Field(ge=1, le=10_000_000)]
_Width = Annotated[int, Field(ge=1, le=4096)]
_Share = Annotated[float, Field(ge=0, le=1)]


class AgentSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    agent: Literal["ippo", "itd3"]
    observation: Sees | Literal["probes"] = "bearing"
    action: Does | Literal["options"]
    reward: Earns | Literal["share"] = "eq15"
    pairs: int | None = Field(None, ge=1, le=10_000)  # at once; the scenario's by default
    copies: int = Field(1, ge=1, le=1000)  # simulations on each world
    pool: int = Field(8, ge=1, le=10_000)  # runs of traffic
    widths: tuple[_Width, ...] = Field((64, 64), min_length=1, max_length=16)
    activation: Literal["relu", "tanh"]
    memory: int = Field(0, ge=0, le=4096)  # the GRU's width; 0 for none
    learning_rate: _Share = 1e-3
    final_share: _Share = 0.1  # of the learning rate and the exploration, at the last step
    discount: float = Field(0.5, ge=0, lt=1)
    batch: _Count
    buffer: _Count  # steps: ITD3's replay memory, or what IPPO gathers between updates
    # ITD3
    steps_per_update: float = Field(400, gt=0)
    sub_batch: int = Field(8, ge=1, le=1000)  # consecutive steps
    policy_delay: _Count = 2
    target_rate: _Share = 0.02
    target_noise: _Share = 0.05  # this and the next two are standard deviations
    level_noise: _Share = 0.5
    direction_noise: _Share = 0.3
    # IPPO
    clip: _Share = 0.2
    epochs: int = Field(3, ge=1, le=1000)
    gae_lambda: _Share = 0.9
    entropy_bonus: _Share = 0.02  # also ITD3's, where it chooses among options

    @property
    def probes(self) -> bool:
        """Whether the task is `ProbingTask`, and not `BeamTask`."""
        return self.action == "options"

    @property
    def inputs(self) -> int:
        return PROBING_FEATURES if self.probes else FEATURES

    @property
    def choices(self) -> tuple[int, ...]:
        """How many options each discrete part of an action has. A continuous action has none."""
        if self.probes:
            return len(STEERING), len(PROBING)
        return (PANEL_CODEWORDS,) if self.action == "codeword" else ()

    @property
    def outputs(self) -> int:
        return sum(self.choices) or 2

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.probes == (self.observation == "probes") == (self.reward == "share"):
            raise ValueError(
                "observation = probes, action = options and reward = share go together, in the "
                "preset probing; for the others, start from the preset bearing"
            )
        if not self.probes and (self.agent == "ippo") != (self.action == "codeword"):
            raise ValueError("ippo takes action = codeword, and itd3 offset or absolute")
        if self.agent == "ippo" and self.memory:
            raise ValueError("ippo has no memory")
        return self


_ONLY = {
    "ippo": ("clip", "epochs", "gae_lambda"),
    "itd3": (
        "memory",
        "steps_per_update",
        "sub_batch",
        "policy_delay",
        "target_rate",
        "target_noise",
        "level_noise",
        "direction_noise",
    ),
}
_IPPO = {"action": "codeword", "activation": "tanh", "batch": 1024, "buffer": 10_000}
_ITD3 = {"action": "offset", "activation": "relu", "memory": 32, "batch": 512, "buffer": 200_000}
# What the paper states. The rest is as in the PPO and TD3 papers.
_PAPER = {
    "observation": "eq16",
    "reward": "eq17",
    "pairs": 1,
    "widths": (300, 300, 300),
    "activation": "tanh",
    "learning_rate": 1e-4,
    "final_share": 1,
    "discount": 0.99,
    "batch": 256,
    "buffer": 10_000,
}
_PROBING = {
    "observation": "probes",
    "action": "options",
    "reward": "share",
    "copies": 4,
    "pool": 16,
    "learning_rate": 2e-3,
}
PRESETS: dict[str, dict[str, dict[str, Any]]] = {
    "ippo": {
        "bearing": _IPPO,
        "probing": _IPPO
        | _PROBING
        | {"discount": 0.9, "buffer": 4000, "gae_lambda": 0.7, "entropy_bonus": 0.01},
        "paper": _IPPO | _PAPER | {"epochs": 10, "gae_lambda": 0.95, "entropy_bonus": 0.01},
    },
    "itd3": {
        "bearing": _ITD3,
        "probing": _ITD3
        | _PROBING
        | {"discount": 0.85, "memory": 16, "batch": 1024, "steps_per_update": 200}
        | {"target_rate": 0.05, "entropy_bonus": 0.003},
        "absolute": _ITD3
        | {"observation": "eq16", "action": "absolute", "steps_per_update": 200}
        | {"direction_noise": 0.05, "target_noise": 0.005},
        "paper": _PAPER
        | {"action": "absolute", "memory": 300, "steps_per_update": 1, "target_rate": 0.005}
        | {"target_noise": 0.1**0.5, "level_noise": 0.1, "direction_noise": 0.1},
    },
}


def agent_settings(
    agent: str,
    preset: str = "default",
    options: Mapping[str, Any] | None = None,
    radio: Radio | None = None,
) -> AgentSettings:
    """The preset `default` is `bearing` on the V2V paper's kind of radio, and else `probing`."""
    if preset == "default":
        other = radio and (radio.panels != "default" or isinstance(radio.beams, BeamGrid | Path))
        preset = "probing" if other else "bearing"
    if agent not in PRESETS:
        raise InputError(
            f"unknown agent '{agent}'. {suggest(agent, [*PRESETS, 'dqn', 'predictor'])}"
        )
    if preset not in PRESETS[agent]:
        raise InputError(f"{agent} has no preset '{preset}'. {suggest(preset, PRESETS[agent])}")
    known = [name for name in AgentSettings.model_fields if name != "agent"]
    known = [name for name in known if name not in _ONLY["itd3" if agent == "ippo" else "ippo"]]
    for name in options or {}:
        if name not in known:
            raise InputError(f"{agent} has no option '{name}'. {suggest(name, known)}")
    return checked(
        AgentSettings, {"agent": agent, **PRESETS[agent][preset], **(options or {})}, agent
    )
