"""A whole scenario, made of its tables. `scenarios/highway.toml` holds the defaults."""

import json
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from netsim.core.timebase import SLOT_S
from netsim.scenario.cells import AccessKeys, Gnb, Handover, Site
from netsim.scenario.channel import Channel, SurroundingsKeys
from netsim.scenario.links import LinkKeys
from netsim.scenario.mobility import Mobility
from netsim.scenario.packets import Packets
from netsim.scenario.prediction import Prediction
from netsim.scenario.protocol import Protocol, RuleKeys
from netsim.scenario.radio import Radio
from netsim.scenario.section import LAX, Section
from netsim.scenario.sensing import Sensing

MAX_SEED = 2**31 - 1


class Scenario(Section):
    """A netsim scenario."""

    model_config = ConfigDict(ser_json_inf_nan="strings")  # in controllers' parameters

    format: Literal[1] = 1
    """The version of this format."""
    name: str
    """Labels the results; by default the file's name."""
    duration_s: float = Field(ge=SLOT_S, le=86_400)
    """The simulated time, after the warm-up."""
    seed: int = Field(ge=0, le=MAX_SEED)
    """The first seed. `--seeds N` runs this one and those after it."""
    compare: Annotated[tuple[str, ...], LAX] | None = None
    """The controllers that `netsim compare` runs."""
    mobility: Mobility
    links: LinkKeys
    radio: Radio
    channel: Channel
    surroundings: SurroundingsKeys
    protocol: Protocol
    sensing: Sensing
    packets: Packets
    gnb: Gnb
    access: AccessKeys
    handover: Handover
    prediction: Prediction
    rules: RuleKeys
    sites: Annotated[tuple[Site, ...], LAX] = Field((), max_length=1000)
    controllers: dict[str, dict[str, Any]] = Field(default_factory=dict)
    """For each label, `use` and that controller's parameters."""
    metrics: dict[str, str] = Field(default_factory=dict)
    """Your own metrics, each as `name = "file.py:Class"`."""

    @property
    def relays(self) -> bool:
        return self.packets.relay and self.links.standing

    @property
    def unused_tables(self) -> tuple[str, ...]:
        """Those that do not bear on its kind of links."""
        return () if self.links.kind == "v2i" else ("gnb", "sites", "access", "handover")

    @property
    def site_names(self) -> list[str]:
        return [site.name or f"site{index}" for index, site in enumerate(self.sites)]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.links.kind == "v2i" and not self.sites:
            raise ValueError('links.kind = "v2i" needs [[sites]], each with x_m and y_m')
        names = self.site_names
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"two sites are named '{twice[0]}'")
        if self.surroundings.scatterers and self.channel.paths != "geometric":
            raise ValueError('surroundings.scatterers needs channel.paths = "geometric"')
        for label, table in self.controllers.items():
            if not isinstance(table.get("use", ""), str):
                raise ValueError(f"controllers.{label}.use must be a controller's name, in quotes")
        return self

    def resolved(self) -> dict[str, Any]:
        """Every key, in strict JSON."""
        return json.loads(self.model_dump_json(exclude_none=True, fallback=repr))
