"""What every table of a scenario shares."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer
from pydantic.functional_validators import BeforeValidator

LAX = Field(strict=False)  # TOML gives lists for tuples, and strings for paths

File = Annotated[Path, LAX]
Probability = Annotated[float, Field(ge=0, le=1)]
Amount = Annotated[float, Field(ge=0, le=1e6)]
Positive = Annotated[float, Field(gt=0, le=1e6)]
Decibels = Annotated[float, Field(ge=-200, le=200)]
Spread = Annotated[float, Field(ge=0, le=50)]
Power = Annotated[float, Field(ge=-100, le=100)]
Coordinate = Annotated[float, Field(ge=-1e9, le=1e9)]
Height = Annotated[float, Field(gt=0, le=1000)]
Degrees = Annotated[float, Field(ge=-360, le=360)]
Count = Annotated[int, Field(ge=1, le=1000)]
Wait = Annotated[int, Field(ge=0, le=60_000)]
# JSON has no infinity, so a summary spells it "inf".
Unlimited = Annotated[
    float,
    Field(gt=0, allow_inf_nan=True),
    BeforeValidator(lambda value: math.inf if value == "inf" else value),
    PlainSerializer(lambda value: "inf" if value == math.inf else value, when_used="json"),
]

Angles = Annotated[tuple[Degrees, ...], LAX, Field(min_length=1, max_length=256)]

# For keys that take several forms, where pydantic's message would name only one.
FORMS = {
    "channels": 'from 1 to 10,000, or "per-vehicle"',
    "paths": '"random", "geometric", "clusters", "rays", "file", or your "my.py:MyChannel"',
    "beams": '"multi-level", a count up to 256, a list of azimuths in degrees, '
    "{ azimuths = 4, elevations = 2 }, or an .npz file's name",
    "panels": '"default", "37.885", or a list of up to 8 tables, as in [{ bearing_deg = 0 }]',
    "antenna_height_m": '"roof", or a height above 0',
    "sectors_deg": "a list of up to 256 azimuths in degrees",
    "size_bytes": "from 20 to 10,000,000, or two such sizes, written [lowest, highest]",
    "scatterers": "a CSV file's name, or a list of [x_m, y_m, z_m]",
    "buildings": '"auto", "none", or a SUMO polygon file\'s name',
    "kinds": 'a list of any of "road", "person", "rail", "ship" and "air"',
    "pairs": 'a list of pairs of vehicles\' names, as in [["a", "b"], ["b", "c"]]',
    "failure_db": 'a level in dB, or "threshold"',
    "set_a": '"narrowest", or a list of codewords, numbered from 0',
    "set_b": '"quarter", "all", "wide", a count, or a list of codewords, numbered from 0',
    "sumo_files": "a list of files' names",
    "compare": "a list of controllers' names",
    "sites": "up to 1,000 tables, each written [[sites]]",
}


class Section(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", strict=True, allow_inf_nan=False, use_attribute_docstrings=True
    )

    def _require_rising(self, *keys: str) -> None:
        for key in keys:
            span = getattr(self, key)
            if isinstance(span, tuple) and span[0] > span[1]:
                raise ValueError(f"{key} must be [lowest, highest], not {list(span)}")


def dotted_keys(tables: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, it in tables.items():
        flat |= dotted_keys(it, f"{prefix}{key}.") if isinstance(it, dict) else {prefix + key: it}
    return flat
