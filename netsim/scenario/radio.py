"""The keys of the band, and of the vehicles' radios."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from netsim.scenario.antennas import BeamSet, Columns, ElementKey, Panels, PhaseBits, Rows
from netsim.scenario.section import (
    Amount,
    Decibels,
    Height,
    Power,
    Probability,
    Section,
    Spread,
    Unlimited,
)


class Radio(Section):
    """The band, and each vehicle's equipment."""

    carrier_ghz: float = Field(ge=24, le=71)
    """The carrier frequency."""
    bandwidth_mhz: float = Field(ge=1, le=2000)
    """The bandwidth of one channel."""
    tx_power_dbm: Power
    """A vehicle's transmit power, before the antenna's gain."""
    noise_figure_db: Spread
    """The noise figure of a vehicle's receiver."""
    panels: Panels
    """Two at the roof's centre, TR 37.885's for each type, or [your own](antennas.md#panels)."""
    bumper_share: Probability
    """With `panels = "37.885"`, the share of cars that are of type 1, with bumper panels."""
    columns: Columns
    """The number of columns of elements in each panel."""
    rows: Rows
    """The number of rows of elements in each panel."""
    element: ElementKey
    """The element's pattern: TR 38.901's, TR 37.885's, or 0 dBi in front of the panel."""
    beams: BeamSet
    """[The codebook](antennas.md#codebooks): levels, a count, azimuths, a grid, or a file."""
    phase_bits: PhaseBits
    """The bits of each phase shifter, or 0 for exact phases."""
    antenna_height_m: Literal["roof"] | Height
    """The panels' height above the ground, or `"roof"` for each vehicle's own height."""
    active_panels: int = Field(ge=1, le=16)
    """How many panels a vehicle with several links can use at once, each with one beam."""
    receiver: Literal["analog", "digital"]
    """Whether the receiver uses one beam, or the best combination of its elements."""
    max_sinr_db: Unlimited
    """The cap on the SINR, which stands for the transmitter's distortion; `inf` for none."""
    threshold_db: Decibels
    """The SINR of a good slot, for `tracking_accuracy`."""
    detection_db: Decibels
    """The SINR at which a probe is detected."""
    channels: Annotated[int, Field(ge=1, le=10_000)] | Literal["per-vehicle"]
    """The number of frequency channels, or one for each vehicle on the road."""
    channel_choice: Literal["farthest", "random"]
    """The channel that a new pair takes: the one whose nearest user is farthest, or any."""
    interference_range_m: Amount
    """Transmitters within this distance interfere. 0 turns interference off."""
    most_interferers: int = Field(ge=1)
    """On V2V links, past so many of a vehicle's interferers, weak ones are left out."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.max_sinr_db < self.threshold_db:
            raise ValueError("max_sinr_db is below threshold_db, so no slot could ever be good")
        return self
