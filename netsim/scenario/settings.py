"""The keys of a scenario and their limits. `scenarios/highway.toml` holds the defaults."""

import math
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer, model_validator
from pydantic.functional_validators import BeforeValidator

from netsim.timebase import FRAME_SLOTS, SLOT_S

MAX_SEED = 2**31 - 1
SSB_PERIODS_MS = (5, 10, 20, 40, 80, 160)  # TS 38.213 4.1

Probability = Annotated[float, Field(ge=0, le=1)]
Amount = Annotated[float, Field(ge=0, le=1e6)]
Positive = Annotated[float, Field(gt=0, le=1e6)]
Decibels = Annotated[float, Field(ge=-200, le=200)]
Spread = Annotated[float, Field(ge=0, le=50)]
# JSON has no infinity, so a summary spells it "inf".
Unlimited = Annotated[
    float,
    Field(gt=0, allow_inf_nan=True),
    BeforeValidator(lambda value: math.inf if value == "inf" else value),
    PlainSerializer(lambda value: "inf" if value == math.inf else value, when_used="json"),
]
_LAX = Field(strict=False)  # TOML gives lists for tuples, and strings for paths
_PathCount = Annotated[int, Field(ge=0, le=32)]


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False)

    def _require_rising(self, *keys: str) -> None:
        for key in keys:
            span = getattr(self, key)
            if span and span[0] > span[1]:
                raise ValueError(f"{key} must be [lowest, highest], not {list(span)}")


class Mobility(_Section):
    road: Literal["highway"] | None = None
    sumocfg: Annotated[Path, _LAX] | None = None
    trace: Annotated[Path, _LAX] | None = None
    warmup_s: float = Field(0, ge=0, le=86_400)
    vehicles_per_hour: float | None = Field(None, ge=0, le=100_000)
    speed_mps: Annotated[tuple[Positive, Positive], _LAX] | None = None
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


class Links(_Section):
    kind: Literal["v2v"]
    max_pairs: int = Field(ge=0, le=10_000)
    min_distance_m: Amount
    max_distance_m: Positive
    end_when_closer: bool
    mean_life_s: Unlimited

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.min_distance_m >= self.max_distance_m:
            raise ValueError(
                f"min_distance_m ({self.min_distance_m:g}) must be below "
                f"max_distance_m ({self.max_distance_m:g})"
            )
        return self


class Radio(_Section):
    carrier_ghz: float = Field(ge=24, le=71)
    bandwidth_mhz: float = Field(ge=1, le=2000)
    tx_power_dbm: float = Field(ge=-100, le=100)
    noise_figure_db: Spread
    columns: int = Field(ge=1, le=256)
    rows: int = Field(ge=1, le=64)
    element: Literal["3gpp", "isotropic"]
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


class Channel(_Section):
    path_loss: Literal["highway", "free-space"]
    oxygen: bool
    shadowing_db: Spread
    shadowing_distance_m: Positive
    nlos_paths: Annotated[tuple[_PathCount, _PathCount], _LAX]
    nlos_loss_db: Annotated[tuple[Decibels, Decibels], _LAX]
    nlos_elevation_deg: float = Field(ge=0, le=90)
    nlos_life_s: Positive
    blockage: Literal["vehicles", "two-state", "none"]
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


class Protocol(_Section):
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


class Sensing(_Section):
    source: Literal["beacon", "sensors", "none"]
    position_error_m: Amount
    heading_error_deg: Amount
    error_correlation_s: Amount
    beacon_period_ms: int = Field(ge=FRAME_SLOTS, le=10_000, multiple_of=FRAME_SLOTS)
    beacon_delay_ms: int = Field(ge=0, le=10_000)
    beacon_loss_probability: Probability
    sensed_error_m: Amount


class Scenario(_Section):
    format: Literal[1] = 1
    name: str
    duration_s: float = Field(ge=SLOT_S, le=86_400)
    seed: int = Field(ge=0, le=MAX_SEED)
    compare: Annotated[tuple[str, ...], _LAX] | None = None
    mobility: Mobility
    links: Links
    radio: Radio
    channel: Channel
    protocol: Protocol
    sensing: Sensing
    controllers: dict[str, dict[str, Any]] = Field(default_factory=dict)
    metrics: dict[str, str] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _check(self) -> Self:
        for label, table in self.controllers.items():
            if not isinstance(table.get("use", ""), str):
                raise ValueError(f"controllers.{label}.use must be a controller's name, in quotes")
        return self
