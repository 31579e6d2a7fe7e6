"""The keys that only gNB links use."""

from typing import Self

from pydantic import Field, model_validator

from netsim.scenario.section import (
    Angles,
    BeamSet,
    Columns,
    Coordinate,
    Count,
    Decibels,
    Element,
    Height,
    Power,
    Rows,
    Section,
    Spread,
    Wait,
)
from netsim.timebase import FRAME_SLOTS


class Gnb(Section):
    """Every site's equipment, unless it has its own."""

    height_m: Height
    sectors_deg: Angles
    tilt_deg: float = Field(ge=-90, le=90)
    columns: Columns
    rows: Rows
    element: Element
    beams: BeamSet
    tx_power_dbm: Power
    noise_figure_db: Spread


class Site(Section):
    x_m: Coordinate
    y_m: Coordinate
    name: str | None = None
    height_m: Height | None = None
    sectors_deg: Angles | None = None
    tilt_deg: float | None = Field(None, ge=-90, le=90)
    columns: Columns | None = None
    rows: Rows | None = None
    element: Element | None = None
    beams: BeamSet | None = None
    tx_power_dbm: Power | None = None
    noise_figure_db: Spread | None = None

    def equipment(self, default: Gnb) -> Gnb:
        own = self.model_dump(include=set(Gnb.model_fields), exclude_none=True)
        return default.model_copy(update=own)


class Access(Section):
    occasion_period_ms: Count
    occasion_offset_ms: Wait
    message_gap_ms: Count
    preambles: int = Field(ge=1, le=64)
    preamble_tries: Count
    contention_free_ms: Wait
    report_beams: int = Field(ge=1, le=256)
    out_of_sync_db: Decibels
    in_sync_db: Decibels
    n310: Count
    n311: Count
    t310_ms: int = Field(ge=0, le=60_000, multiple_of=FRAME_SLOTS)
    reestablishment_ms: Wait

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.in_sync_db < self.out_of_sync_db:
            raise ValueError("in_sync_db must not be below out_of_sync_db")
        return self


class Handover(Section):
    period_ms: int = Field(ge=FRAME_SLOTS, le=10_000, multiple_of=FRAME_SLOTS)
    filter_coefficient: int = Field(ge=0, le=19)
    hysteresis_db: float = Field(ge=0, le=200)
    time_to_trigger_ms: Wait
    retune_ms: Wait
