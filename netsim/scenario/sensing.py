"""The keys of the vehicles' positioning."""

from typing import Literal

from pydantic import Field

from netsim.core.timebase import FRAME_SLOTS
from netsim.scenario.section import Amount, Probability, Section


class Sensing(Section):
    """What a vehicle knows of itself and its partner."""

    source: Literal["beacon", "sensors", "none"]
    """How a vehicle learns its partner's motion: by beacons, by sensors, or not at all."""
    position_error_m: Amount
    """The standard deviation of the error in a position, along each axis."""
    heading_error_deg: Amount
    """The standard deviation of the error in a heading."""
    error_correlation_s: Amount
    """The correlation time of those errors. 0 makes them white."""
    beacon_period_ms: int = Field(ge=FRAME_SLOTS, le=10_000, multiple_of=FRAME_SLOTS)
    """The time between a vehicle's beacons, in whole frames."""
    beacon_delay_ms: int = Field(ge=0, le=10_000)
    """The time until a beacon can be used."""
    beacon_loss_probability: Probability
    """The chance that a receiver misses a beacon."""
    sensed_error_m: Amount
    """For `sensors`: the error in a sensed position, and in m/s that in a sensed speed."""
