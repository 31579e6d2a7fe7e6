"""The keys that only gNB links use."""

from typing import Literal, Self

from pydantic import Field, model_validator

from netsim.core.timebase import FRAME_SLOTS
from netsim.scenario.antennas import BeamSet, Columns, ElementKey, Panels, PhaseBits, Rows, Tilt
from netsim.scenario.section import (
    Angles,
    Coordinate,
    Count,
    Decibels,
    Height,
    Power,
    Section,
    Spread,
    Wait,
)


class Gnb(Section):
    """Every site's equipment, unless it has its own."""

    height_m: Height
    """The antennas' height above the ground."""
    sectors_deg: Angles
    """Each cell's boresight, anticlockwise from +x."""
    panels: Panels
    """Each cell's panels: one, TR 37.885's, or [your own](antennas.md#panels)."""
    tilt_deg: Tilt
    """The panels' downward tilt."""
    columns: Columns
    """The number of columns of elements in each cell's panel."""
    rows: Rows
    """The number of rows of elements in each cell's panel."""
    element: ElementKey
    """The element's pattern, as in `[radio]`."""
    beams: BeamSet
    """The codebook, as in `[radio]`. A count or a grid spans 120 degrees."""
    phase_bits: PhaseBits
    """The bits of each phase shifter, or 0 for exact phases."""
    tx_power_dbm: Power
    """Each cell's transmit power, before the antenna's gain."""
    noise_figure_db: Spread
    """The noise figure of a cell's receiver."""


class Site(Section):
    """A gNB. It has the equipment of `[gnb]`, but for the keys given here."""

    x_m: Coordinate
    """The site's x on the traffic's map."""
    y_m: Coordinate
    """The site's y on the traffic's map."""
    name: str | None = None
    """The site's name, by default `site0`, `site1` and so on."""
    height_m: Height | None = None
    sectors_deg: Angles | None = None
    panels: Panels | None = None
    tilt_deg: Tilt | None = None
    columns: Columns | None = None
    rows: Rows | None = None
    element: ElementKey | None = None
    beams: BeamSet | None = None
    phase_bits: PhaseBits | None = None
    tx_power_dbm: Power | None = None
    noise_figure_db: Spread | None = None

    def equipment(self, default: Gnb) -> Gnb:
        own = {key: it for key, it in self if key in Gnb.model_fields and it is not None}
        return default.model_copy(update=own)


class AccessKeys(Section):
    """Random access, reports and radio link failure, on gNB links."""

    occasion_period_ms: Count
    """The time between occasions for random access."""
    occasion_offset_ms: Wait
    """The time of the first occasion, by default just after the SSB burst."""
    message_gap_ms: Count
    """The time from one message of random access to the next."""
    preambles: int = Field(ge=1, le=64)
    """The number of preambles that contending users draw from."""
    preamble_tries: Count
    """The number of failed attempts at access that make a radio link failure."""
    contention_free_ms: Wait
    """How long a beam failure or a handover has a preamble of its own."""
    report_beams: int = Field(ge=1, le=256)
    """The number of beams in an L1-RSRP report."""
    out_of_sync_db: Decibels
    """Qout: the SINR below which a frame is out of sync."""
    in_sync_db: Decibels
    """Qin: the SINR above which a frame is in sync."""
    n310: Count
    """The number of frames out of sync, in a row, that start the timer T310."""
    n311: Count
    """The number of frames in sync, in a row, that stop T310."""
    t310_ms: int = Field(ge=0, le=60_000, multiple_of=FRAME_SLOTS)
    """The length of T310, whose expiry is a radio link failure."""
    reestablishment_ms: Wait
    """The time from a radio link failure until random access may start."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.in_sync_db < self.out_of_sync_db:
            raise ValueError("in_sync_db must not be below out_of_sync_db")
        return self


class Handover(Section):
    """Cell measurements, event A3 and handover."""

    kind: Literal["baseline", "conditional"]
    """The kind of handover. A `conditional` one is prepared ahead, and then needs no message."""
    period_ms: int = Field(ge=FRAME_SLOTS, le=10_000, multiple_of=FRAME_SLOTS)
    """The least time between the SSB bursts that a connected user measures."""
    filter_coefficient: int = Field(ge=0, le=19)
    """The layer 3 filter's k: the last `filter_period_ms` have the weight 2 ** (-k / 4)."""
    filter_period_ms: Count
    """The sampling period that k is defined for."""
    hysteresis_db: float = Field(ge=0, le=200)
    """The margin by which another cell must beat the serving one."""
    time_to_trigger_ms: Wait
    """How long that cell must keep its margin before a handover is due."""
    prepare_db: Spread
    """For `conditional`: a cell within this of the serving one is prepared."""
    preparation_ms: Wait
    """The time that the gNBs take from the user's report to the handover command."""
    t304_ms: int = Field(ge=1, le=60_000)
    """A handover has failed if the user has no access to its new cell within this time."""
    ping_pong_ms: Wait
    """A return to the last cell within this is a ping-pong."""
    retune_ms: Wait
    """The time from leaving a cell until random access may start on the new one."""
