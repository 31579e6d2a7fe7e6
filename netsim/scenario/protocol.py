"""The keys of the protocol's timing and levels, and of its replaceable rules."""

from typing import Any, Literal, get_args

from pydantic import Field

from netsim.scenario.section import Decibels, Probability, Section, Spread

_SsbPeriod = Literal[5, 10, 20, 40, 80, 160]  # TS 38.213 4.1
SSB_PERIODS_MS: tuple[int, ...] = get_args(_SsbPeriod)


class Protocol(Section):
    """Sweeps, reports and beam failure."""

    ssb_case: Literal["D", "E", "F", "G"]
    """The pattern of SSBs in a burst (TS 38.213 4.1), at 120, 240, 480 or 960 kHz."""
    ssb_period_ms: _SsbPeriod
    """The time between SSB bursts."""
    ssb_per_burst: int = Field(ge=1, le=64)
    """The number of SSBs in a burst."""
    sweep_level: int = Field(ge=1, le=6)
    """The [level of beams](antennas.md#levels) that the SSB sweep (P-1) uses."""
    report_ms: int = Field(ge=1, le=1000)
    """The time that a beam report takes."""
    report_tries: int = Field(ge=1, le=1000)
    """How often a report is sent at most. A lost one is sent again in the next frame."""
    switch_ms: int = Field(ge=0, le=1000)
    """The time from a report until the beam that it names is in use."""
    uplink_failure_probability: Probability
    """The chance that a link loses all of one frame's reports and confirmations."""
    measurement_error_db: Spread
    """The standard deviation of the error in a measured RSRP."""
    probe_share: float = Field(gt=0.05, le=1)
    """The largest share that probes take of the symbols that a node's SSBs leave in a slot."""
    complex_probes: bool
    """Whether controllers may see the phases of probes, up to an unknown common phase."""
    control_db: Decibels
    """The SINR that a report, an indication or a command needs."""
    data_db: Literal["lowest-mcs", "threshold"]
    """Data flows wherever the lowest MCS decodes, or from `radio.threshold_db` up."""
    failure_db: Decibels | Literal["threshold"]
    """Qout, which measurements are held to. `"threshold"` holds the true SINR to `threshold_db`."""
    failure_period_ms: int = Field(ge=1, le=1000)
    """A period that is below `failure_db` throughout is a failure instance."""
    failure_count: int = Field(ge=1, le=1000)
    """The number of failure instances that make a beam failure."""
    failure_timer_periods: int = Field(ge=1, le=1000)
    """The count of instances is forgotten after so many periods without one."""


class RuleKeys(Section):
    """Parts of the protocol: each a built-in's name or `"file.py:Class"`, or a table with that as
    its `use` and the class's parameters."""

    failure: str | dict[str, Any]
    """When a beam failure is declared: `counter`."""
    report: str | dict[str, Any]
    """When measured beams are reported: `always` or `ue-initiated`."""
    handover: str | dict[str, Any]
    """When a user changes its cell: `a3`."""
