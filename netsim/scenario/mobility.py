"""The keys that say where the traffic comes from."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from netsim.scenario.section import LAX, File, Positive, Probability, Section, Unlimited


class TraceColumns(Section):
    """For a trace that is a table, where its headings are not the usual ones."""

    header: Annotated[tuple[str, ...], LAX] | None = None
    """For a file without one: a heading for each of its columns, in order."""
    time: str | None = None
    """The column of the times: numbers, clock times or ISO dates."""
    id: str | None = None
    """The column of the vehicles' names, or `""` for the log of one vehicle."""
    x: str | None = None
    """The column of the eastward positions."""
    y: str | None = None
    """The column of the northward positions."""
    longitude: str | None = None
    """The column of the longitudes in degrees, in place of `x`."""
    latitude: str | None = None
    """The column of the latitudes in degrees, in place of `y`."""
    heading: str | None = None
    """The column of the vehicles' headings. With `""`, the direction of travel is used."""
    speed: str | None = None
    """The column of the speeds, which serve only to find jumps and to check units."""
    length: str | None = None
    """The column of the lengths. Here and for the next three keys, `""` ignores the column."""
    width: str | None = None
    """The column of the widths."""
    height: str | None = None
    """The column of the heights."""
    type: str | None = None
    """The column of the types, such as `tram`, which set the kind and any missing sizes."""
    types: dict[str, str] | None = None
    """What that column's codes stand for, as in `{ 3 = "truck" }`."""
    time_format: str | None = None
    """The format of dates that are not ISO's, as in `"%d/%m/%Y %H:%M:%S"`."""
    time_unit: Literal["s", "ms", "us", "ns"] | None = None
    """The unit of times that are numbers."""
    frame_rate_hz: Positive | None = None
    """The frame rate, for times that count frames."""
    length_unit: Literal["m", "km", "cm", "ft"] | None = None
    """The unit of positions and sizes whose headings name none."""
    speed_unit: Literal["mps", "kmh", "mph"] | None = None
    """The unit of the speeds. Without one, here or in the heading, they only check other units."""
    heading_unit: Literal["deg", "rad"] | None = None
    """The unit of the vehicles' headings. By default it is the one that fits the movement."""
    heading_from: Literal["east", "north"] | None = None
    """Anticlockwise from east, or clockwise from north. By default, the one that fits."""
    position: Literal["centre", "front", "corner"] | None = None
    """The point of the body that is given. By default the centre, and for FCD the front.
    A `corner` is that with the least x and y, of a body that lies along x."""


class Mobility(Section):
    """Give one of `road`, `sumocfg` and `trace`. It replaces the inherited one, with its keys."""

    road: Literal["highway", "two-way", "platoon", "winding", "city", "downtown"] | None = None
    """A bundled road."""
    sumocfg: File | None = None
    """Your SUMO configuration."""
    trace: File | None = None
    """Your trace: FCD, ns-2 or a table."""
    warmup_s: float = Field(default=0, ge=0, le=86_400)
    """The time for which traffic flows before the run. A bundled road takes more to fill up."""
    vehicles_per_hour: float | None = Field(default=None, ge=0, le=100_000)
    """On a bundled road: the rate at which vehicles arrive."""
    speed_mps: Annotated[tuple[Positive, Positive], LAX] | None = None
    """On a bundled road: the range of desired speeds."""
    truck_share: Probability | None = None
    """On a bundled road: the share of the vehicles that are trucks."""
    exit_share: Probability | None = None
    """On a bundled road: the share that take an exit, or turn."""
    coordinates: Literal["metres", "degrees"] | None = None
    """The unit of a trace's x and y, where its speeds cannot tell."""
    max_gap_s: Unlimited | None = None
    """A vehicle of a trace is absent during a longer gap between its rows."""
    sumo_files: Annotated[tuple[File, ...], LAX] | None = None
    """The route, additional and net files of a trace, for types, buildings and projection."""
    columns: TraceColumns | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if sum(source is not None for source in (self.road, self.sumocfg, self.trace)) != 1:
            raise ValueError("give exactly one of road, sumocfg and trace")
        for key in ("vehicles_per_hour", "speed_mps", "truck_share", "exit_share"):
            if self.road is None and getattr(self, key) is not None:
                raise ValueError(f"{key} applies to the bundled roads only; remove it")
            if self.road is not None and getattr(self, key) is None:
                raise ValueError(f"a bundled road needs {key}")
        for key in ("coordinates", "max_gap_s", "sumo_files", "columns"):
            if self.trace is None and getattr(self, key) is not None:
                raise ValueError(f"{key} applies to a trace only; remove it")
        self._require_rising("speed_mps")
        if self.speed_mps and not 1 <= self.speed_mps[0] <= self.speed_mps[1] <= 70:
            raise ValueError("speed_mps must lie between 1 and 70")
        return self
