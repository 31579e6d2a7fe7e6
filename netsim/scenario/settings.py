"""The keys of a scenario and their limits. `scenarios/highway.toml` holds the defaults."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from netsim.scenario.cells import Access, Gnb, Handover, Site
from netsim.scenario.packets import Packets
from netsim.scenario.section import (
    LAX,
    Amount,
    BeamSet,
    Columns,
    Coordinate,
    Decibels,
    Element,
    Height,
    Positive,
    Power,
    Probability,
    Rows,
    Section,
    Spread,
    Unlimited,
)
from netsim.timebase import FRAME_SLOTS, SLOT_S

MAX_SEED = 2**31 - 1
SSB_PERIODS_MS = (5, 10, 20, 40, 80, 160)  # TS 38.213 4.1

_PathCount = Annotated[int, Field(ge=0, le=32)]
_Point = Annotated[tuple[Coordinate, Coordinate, Coordinate], LAX]


class Mobility(Section):
    road: Literal["highway", "platoon", "city"] | None = None
    sumocfg: Annotated[Path, LAX] | None = None
    trace: Annotated[Path, LAX] | None = None
    warmup_s: float = Field(0, ge=0, le=86_400)
    vehicles_per_hour: float | None = Field(None, ge=0, le=100_000)
    speed_mps: Annotated[tuple[Positive, Positive], LAX] | None = None
    truck_share: Probability | None = None
    exit_share: Probability | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if sum(source is not None for source in (self.road, self.sumocfg, self.trace)) != 1:
            raise ValueError("give exactly one of road, sumocfg and trace")
        for key in ("vehicles_per_hour", "speed_mps", "truck_share", "exit_share"):
            if self.road is None and getattr(self, key) is not None:
                raise ValueError(f"{key} applies to the bundled roads only; remove it")
            if self.road is not None and getattr(self, key) is None:
                raise ValueError(f"a bundled road needs {key}")
        self._require_rising("speed_mps")
        if self.speed_mps and not 1 <= self.speed_mps[0] <= self.speed_mps[1] <= 70:
            raise ValueError("speed_mps must lie between 1 and 70")
        return self


class Links(Section):
    kind: Literal["v2v", "v2i"]
    max_pairs: int = Field(ge=0, le=10_000)
    min_distance_m: Amount
    max_distance_m: Positive
    end_when_closer: bool
    mean_life_s: Unlimited
    partner: Literal["random", "nearest"]
    min_length_m: Amount
    top_k: int = Field(ge=1, le=256)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.min_distance_m >= self.max_distance_m:
            raise ValueError(
                f"min_distance_m ({self.min_distance_m:g}) must be below "
                f"max_distance_m ({self.max_distance_m:g})"
            )
        return self


class Radio(Section):
    carrier_ghz: float = Field(ge=24, le=71)
    bandwidth_mhz: float = Field(ge=1, le=2000)
    tx_power_dbm: Power
    noise_figure_db: Spread
    columns: Columns
    rows: Rows
    element: Element
    beams: BeamSet
    antenna_height_m: Literal["roof"] | Height
    receiver: Literal["analog", "digital"]
    max_sinr_db: Unlimited
    threshold_db: Decibels
    detection_db: Decibels
    channels: Annotated[int, Field(ge=1, le=10_000)] | Literal["per-vehicle"]
    channel_choice: Literal["farthest", "random"]
    interference_range_m: Amount

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.max_sinr_db < self.threshold_db:
            raise ValueError("max_sinr_db is below threshold_db, so no data could ever pass")
        return self


class Channel(Section):
    path_loss: Literal["highway", "urban", "umi", "uma", "rma", "free-space"]
    oxygen: bool
    shadowing_db: Spread
    shadowing_distance_m: Positive
    paths: Literal["random", "geometric"]
    ground_reflection: bool
    nlos_paths: Annotated[tuple[_PathCount, _PathCount], LAX]
    nlos_loss_db: Annotated[tuple[Decibels, Decibels], LAX]
    nlos_elevation_deg: float = Field(ge=0, le=90)
    nlos_life_s: Positive
    blockage: Literal["vehicles", "two-state", "statistical", "none"]
    blocked_fraction: Probability
    blocked_mean_ms: float = Field(ge=FRAME_SLOTS, le=1e6)

    @model_validator(mode="after")
    def _check(self) -> Self:
        self._require_rising("nlos_paths", "nlos_loss_db")
        most = self.blocked_mean_ms / (self.blocked_mean_ms + FRAME_SLOTS)
        if most < self.blocked_fraction < 1:
            raise ValueError(
                f"blocked_fraction above {most:.3f} leaves clear spells shorter than a frame; "
                "raise blocked_mean_ms"
            )
        return self


class Surroundings(Section):
    buildings: Literal["auto", "none"] | Annotated[Path, LAX] = Field(union_mode="left_to_right")
    building_height_m: Height
    scatterers: Annotated[tuple[_Point, ...], LAX] | Annotated[Path, LAX]
    scatterer_loss_db: Decibels
    reach_m: Amount


class Protocol(Section):
    ssb_case: Literal["D", "E", "F", "G"]
    ssb_period_ms: Literal[5, 10, 20, 40, 80, 160]
    ssb_per_burst: int = Field(ge=1, le=64)
    sweep_level: int = Field(ge=1, le=6)
    report_ms: int = Field(ge=1, le=1000)
    report_tries: int = Field(ge=1, le=1000)
    switch_ms: int = Field(ge=0, le=1000)
    uplink_failure_probability: Probability
    measurement_error_db: Spread
    failure_period_ms: int = Field(ge=1, le=1000)
    failure_count: int = Field(ge=1, le=1000)
    failure_timer_periods: int = Field(ge=1, le=1000)


class Sensing(Section):
    source: Literal["beacon", "sensors", "none"]
    position_error_m: Amount
    heading_error_deg: Amount
    error_correlation_s: Amount
    beacon_period_ms: int = Field(ge=FRAME_SLOTS, le=10_000, multiple_of=FRAME_SLOTS)
    beacon_delay_ms: int = Field(ge=0, le=10_000)
    beacon_loss_probability: Probability
    sensed_error_m: Amount


class Scenario(Section):
    format: Literal[1] = 1
    name: str
    duration_s: float = Field(ge=SLOT_S, le=86_400)
    seed: int = Field(ge=0, le=MAX_SEED)
    compare: Annotated[tuple[str, ...], LAX] | None = None
    mobility: Mobility
    links: Links
    radio: Radio
    channel: Channel
    surroundings: Surroundings
    protocol: Protocol
    sensing: Sensing
    packets: Packets
    gnb: Gnb
    access: Access
    handover: Handover
    sites: Annotated[tuple[Site, ...], LAX] = Field((), max_length=1000)
    controllers: dict[str, dict[str, Any]] = Field(default_factory=dict)
    metrics: dict[str, str] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.links.kind == "v2i" and not self.sites:
            raise ValueError('links.kind = "v2i" needs [[sites]], each with x_m and y_m')
        names = [site.name or f"site{index}" for index, site in enumerate(self.sites)]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"two sites are named '{twice[0]}'")
        if self.surroundings.scatterers and self.channel.paths != "geometric":
            raise ValueError('surroundings.scatterers needs channel.paths = "geometric"')
        for label, table in self.controllers.items():
            if not isinstance(table.get("use", ""), str):
                raise ValueError(f"controllers.{label}.use must be a controller's name, in quotes")
        return self
