"""Reads a CSV table as a person or a spreadsheet saves it."""

import csv
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from netsim.compiled import Array
from netsim.errors import InputError

_SEPARATORS = ",;\t|"
_TITLE_LINES = 50  # how far down the header may be


class Table:
    """Columns by name, whatever their case, order or padding. Errors name the line."""

    def __init__(self, path: Path, required: Sequence[str]) -> None:
        self.path = path
        try:
            text = path.read_text("utf-8-sig")
            above, separator, header = self._find_header(text, required)
            # One spare column shows rows that are too long.
            cells = pl.read_csv(
                text.encode(),
                has_header=False,
                separator=separator,
                skip_lines=above,
                schema={str(column): pl.String for column in range(len(header) + 1)},
                missing_columns="insert",
                extra_columns="ignore",
                truncate_ragged_lines=True,
            )
        except UnicodeDecodeError:
            raise InputError(f"{path}: not UTF-8 text; save it as CSV in UTF-8") from None
        except (OSError, csv.Error, pl.exceptions.PolarsError) as error:
            reason = str(error).splitlines()[0]
            raise InputError(f"{path}: cannot be read as CSV: {reason}") from None
        self.header = header
        self._cells = (
            cells.select(pl.all().str.strip_chars(' \t\r"\xa0').replace("", None))
            .with_row_index("line", offset=above + 1)
            .slice(1)
            .filter(pl.any_horizontal(pl.exclude("line").is_not_null()))
        )
        if self._cells.is_empty():
            raise InputError(f"{path}: there are no rows below the header")
        self.refuse(self._cells[:, -1].is_not_null(), "the row has more values than the header")

    def text(self, name: str, *, optional: bool = False) -> pl.Series:
        if self.header.count(name) > 1:
            raise InputError(f"{self.path}: two columns are named {name}; remove one")
        if name not in self.header:
            return self._cells[:, -1]  # all empty
        column = self._cells[str(self.header.index(name))]
        if not optional:
            self.refuse(column.is_null(), f"{name} is empty")
        return column

    def numbers(self, name: str, *, optional: bool = False) -> Array:
        """A column's values, with NaN for the empty cells of an optional one."""
        text = self.text(name, optional=optional)
        digits = text.str.replace("\N{MINUS SIGN}", "-", literal=True)
        if self._decimal_commas(digits):
            digits = digits.str.replace(",", ".", literal=True)
        values = digits.cast(pl.Float64, strict=False)
        bad = text.is_not_null() & ~values.is_finite().fill_null(False)
        if bad.any():
            self.refuse(bad, f"{name} must be a plain number, not {text.filter(bad)[0]!r}")
        return values.to_numpy()

    def refuse(self, rows: pl.Series | Array, reason: str) -> None:
        """Stop at the first of `rows`, if there is one."""
        if rows.any():
            raise InputError(f"{self.path}, line {self._cells['line'].filter(rows)[0]}: {reason}")

    def _decimal_commas(self, column: pl.Series) -> bool:
        """Whether a column's commas are decimal marks. In `1,234` alone they could be grouping."""
        with_comma = column.filter(column.str.contains(",", literal=True))
        could_group = with_comma.str.contains(r"^-?[1-9]\d{0,2},\d{3}$").all()
        return not could_group and not column.str.contains(".", literal=True).any()

    def _find_header(self, text: str, required: Sequence[str]) -> tuple[int, str, list[str]]:
        missing = list(required)
        for above, line in enumerate(text.split("\n", _TITLE_LINES)[:_TITLE_LINES]):
            for separator in _SEPARATORS:
                cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
                header = ["_".join(cell.lower().split()) for cell in cells]
                absent = [name for name in required if name not in header]
                if not absent:
                    return above, separator, header
                missing = min(missing, absent, key=len)
        raise InputError(
            f"{self.path}: found no column named {', '.join(missing)}; "
            f"the header must have {','.join(required)}"
        )
