"""Which column of a table has which role: by the scenario's mapping, or by its usual names."""

from collections.abc import Iterable, Sequence

from netsim.io.tables import Table, plain_name
from netsim.scenario.mobility import TraceColumns

LENGTHS_M = {"m": 1.0, "km": 1000.0, "cm": 0.01, "mm": 0.001, "ft": 0.3048}
LENGTHS_M |= {"metres": 1.0, "meters": 1.0, "feet": 0.3048}
SPEEDS_MPS = dict.fromkeys(("mps", "ms", "m_s"), 1.0) | {"mph": 0.44704, "knots": 1852 / 3600}
SPEEDS_MPS |= dict.fromkeys(("kmh", "km_h", "kph", "kmph"), 1 / 3.6)
TIME_UNITS: dict[str, str | None] = {"s": "s", "sec": "s", "seconds": "s"}
TIME_UNITS |= {"ms": "ms", "millis": "ms", "us": "us", "µs": "us", "micros": "us", "ns": "ns"}
TIME_UNITS |= dict.fromkeys(("posix", "unix", "utc", "iso"))
ANGLES = {"deg": "deg", "degrees": "deg", "rad": "rad", "radians": "rad"}
SIZE_ROLES = ("length", "width", "height")

# For each role, its usual stems, best first, and the units that may follow one.
_NAMES: dict[str, tuple[str, Iterable[str]]] = {
    "time": (
        "time timestep_time time_stamp date_time t gps_time unix_time utc_time sim_time "
        "frame frame_id time_step step",
        TIME_UNITS,
    ),
    "id": (
        "id vehicle_id track_id agent_id object_id car_id veh_id node_id person_id vehicle "
        "taxi_id bus_id device_id station_id trip_id",
        (),
    ),
    "x": ("x vehicle_x person_x pos_x position_x x_center center_x easting", LENGTHS_M),
    "y": ("y vehicle_y person_y pos_y position_y y_center center_y northing", LENGTHS_M),
    "longitude": ("longitude lon lng long gps_lon gps_longitude", ("deg", "degrees")),
    "latitude": ("latitude lat gps_lat gps_latitude", ("deg", "degrees")),
    "heading": ("heading vehicle_angle person_angle angle yaw psi course bearing", ANGLES),
    "speed": ("speed vehicle_speed person_speed velocity", SPEEDS_MPS),
    "length": ("length vehicle_length", LENGTHS_M),
    "width": ("width vehicle_width", LENGTHS_M),
    "height": ("height vehicle_height", LENGTHS_M),
    "type": ("type vehicle_type person_type agent_type object_type class vehicle_class", ()),
}
_VELOCITIES = ("v{}", "v_{}", "velocity_{}", "{}_velocity", "{}velocity", "vel_{}")


def recognised(
    header: Sequence[str], mapping: TraceColumns, rows: Table | None = None
) -> dict[str, str]:
    """The column of each role that has one. Some `rows` tell a vehicle's id from a row's."""
    mapped = {role: plain_name(it) for role in _NAMES if (it := getattr(mapping, role)) is not None}
    found = {}
    for role, (stems, units) in _NAMES.items():
        spellings = (it for stem in stems.split() for it in (stem, stem.replace("_", "")))
        usual = [name for stem in spellings for name in (*(f"{stem}_{it}" for it in units), stem)]
        free = [it for it in usual if it not in mapped.values()]
        named = [it for it in ([mapped[role]] if role in mapped else free) if it and it in header]
        if role == "id" and rows and len(named) > 1:
            named.sort(key=lambda it: rows.text(it, optional=True).is_unique().all())
        if named:
            found[role] = named[0]
    on_globe = mapping.longitude or (mapping.x is None and not {"x", "y"} <= found.keys())
    for role in ("x", "y") if on_globe and "longitude" in found else ("longitude", "latitude"):
        found.pop(role, None)
    if "longitude" in found and not (mapping.height or {"length", "width"} & found.keys()):
        found.pop("height", None)  # in a GPS log that is the altitude
    return found


def missing(header: Sequence[str], mapping: TraceColumns) -> list[str]:
    found = recognised(header, mapping)
    place = ("longitude", "latitude") if "longitude" in found or mapping.longitude else ("x", "y")
    usual = {"time": "time_s", "x": "x_m", "y": "y_m"}
    needed = {"time", *place, *(role for role in _NAMES if getattr(mapping, role))}
    needed |= {"id"} if mapping.id is None else set()
    return [
        getattr(mapping, role) or usual.get(role, role)
        for role in _NAMES
        if role in needed - found.keys()
    ]


def velocity(header: Sequence[str]) -> list[str]:
    """The columns of its two parts, if there are both."""
    pairs = ([form.format(axis) for axis in "xy"] for form in _VELOCITIES)
    return next((it for it in pairs if {*it} <= {*header}), [])


def unit_of(name: str | None, units: Iterable[str]) -> str | None:
    return next((unit for unit in units if (name or "").endswith(f"_{unit}")), None)
