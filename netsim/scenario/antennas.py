"""The keys of panels and beams, which `[radio]`, `[gnb]` and `[[sites]]` share."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, model_validator

from netsim.core.errors import suggest
from netsim.scenario.section import LAX, Angles, Degrees, Height, Section

MAX_PANELS = 8

Columns = Annotated[int, Field(ge=1, le=256)]
Rows = Annotated[int, Field(ge=1, le=64)]
Element = Literal["3gpp", "37.885", "isotropic"]
Tilt = Annotated[float, Field(ge=-90, le=90)]
PhaseBits = Annotated[int, Field(ge=0, le=16)]
_Offset = Annotated[float, Field(ge=-1000, le=1000)]
Place = tuple[
    Literal["front", "rear"] | _Offset, Literal["left", "right"] | _Offset, Literal["roof"] | Height
]

_FORMS = {
    "at_m": 'three numbers, forwards, leftwards and above the ground; or ["front", "left", "roof"]',
    "elevations_deg": "two angles from -90 to 90, written [lowest, highest]",
}


class PanelKeys(Section):
    """One of `panels`. What it leaves out comes from the table that holds it."""

    at_m: Annotated[Place, LAX] | None = None
    bearing_deg: Degrees = 0
    tilt_deg: Tilt | None = None
    columns: Columns | None = None
    rows: Rows | None = None
    element: Element | None = None


class BeamGrid(Section):
    """Beams in rows, on each panel."""

    azimuths: Columns
    elevations: Rows = 1
    width_deg: float | None = Field(None, gt=0, le=180)
    elevations_deg: Annotated[tuple[Tilt, Tilt], LAX] | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.elevations_deg and self.elevations_deg[0] >= self.elevations_deg[1]:
            raise ValueError(f"elevations_deg must be {_FORMS['elevations_deg']}")
        return self


def _table(kind: type[Section], keys: Any, where: str = "") -> Section:
    """Validated here, since an error within a union would name only the union's first form."""
    try:
        return kind.model_validate(keys)
    except ValidationError as errors:
        error = min(errors.errors(), key=lambda it: it["type"] != "extra_forbidden")
    key = str(error["loc"][0]) if error["loc"] else ""
    if error["type"] == "extra_forbidden":
        cause = f"unknown key '{key}'. {suggest(key, kind.model_fields)}"
    elif error["type"] == "value_error":
        cause = str(error["ctx"]["error"])
    elif not key:
        cause = "it must be a table, as in { bearing_deg = 180 }"
    elif key in _FORMS:
        cause = f"{key} must be {_FORMS[key]}"
    elif error["type"] == "missing":
        cause = f"{key} is missing"
    else:
        cause = f"{key}: {error['msg'].replace('Input', 'it')}, not {error['input']!r}"
    raise ValueError(where + cause)


def _panels(value: Any) -> Any:
    if isinstance(value, list | tuple) and len(value) <= MAX_PANELS:
        return tuple(_table(PanelKeys, it, f"panel {index}: ") for index, it in enumerate(value))
    return _unquoted(value)


def _unquoted(value: Any) -> Any:
    """`--set radio.panels=37.885` reads as a number."""
    return "37.885" if isinstance(value, float) and value == 37.885 else value


def _grid(value: Any) -> Any:
    return _table(BeamGrid, value) if isinstance(value, dict) else value


def _npz(path: Path) -> Path:
    if path.suffix.lower() != ".npz":
        raise ValueError("not an .npz file")
    return path


ElementKey = Annotated[Element, BeforeValidator(_unquoted)]
Panels = Annotated[
    Literal["default", "37.885"]
    | Annotated[tuple[PanelKeys, ...], LAX, Field(min_length=1, max_length=MAX_PANELS)],
    BeforeValidator(_panels),
]
BeamSet = Annotated[
    Literal["multi-level"]
    | Columns
    | Angles
    | BeamGrid
    | Annotated[Path, LAX, AfterValidator(_npz)],
    BeforeValidator(_grid),
]
