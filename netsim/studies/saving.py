"""The output folder of a run."""

import json
import tempfile
from collections.abc import Callable, Sequence
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from netsim.errors import InputError
from netsim.records.recordings import KINDS
from netsim.records.results import Results

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FILES = (
    "summary.json",
    "alignments.csv",
    "reception.csv",
    "reception.png",
    "latency.png",
    "link.png",
    *(f"{kind}.parquet" for kind in KINDS),
)


def check_folder(folder: Path, overwrite: bool, files: Sequence[str] = FILES) -> None:
    """Refuse, before any work is done, a folder that is unwritable or holds other results."""
    try:
        taken = [name for name in files if (folder / name).exists()]
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(
            f"{folder}: cannot write there ({error.strerror}); choose another"
        ) from None
    if taken and not overwrite:
        raise InputError(
            f"{folder} already holds {taken[0]}; choose another folder, or pass --overwrite"
        )


def new_folder(parent: Path, name: str) -> Path:
    """Make a folder that no other run has, named for the scenario and the time."""
    plain = "".join(char if char.isalnum() or char in "-_" else "_" for char in name[:100])
    stem = f"{plain}-{datetime.now():%Y%m%d-%H%M%S}"
    for number in count(1):
        folder = parent / (stem if number == 1 else f"{stem}-{number}")
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            continue
        break
    return folder


def save(results: Results, folder: str | Path, *, overwrite: bool = False) -> None:
    """Write the summary, the tables, the figures and any recordings."""
    # matplotlib is slow to import
    from netsim.reports.figures import latency_figure, link_figure, reception_figure

    def write(draft: Path) -> None:
        results.write_tables(draft)
        latency_figure(results).savefig(draft / "latency.png", dpi=150)
        link_figure(results).savefig(draft / "link.png", dpi=150)
        reception_figure(results).savefig(draft / "reception.png", dpi=150)

    write_files(Path(folder), FILES, write, overwrite)


def save_summary(summary: dict[str, Any], folder: Path, overwrite: bool) -> None:
    def write(draft: Path) -> None:
        (draft / FILES[0]).write_text(json.dumps(summary, indent=2) + "\n", "utf-8")

    write_files(folder, FILES, write, overwrite)


def save_figure(figure: "Figure", path: Path, overwrite: bool) -> None:
    if path.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise InputError(f"{path}: name a .png, .pdf or .svg file")
    write_files(
        path.parent, [path.name], lambda it: figure.savefig(it / path.name, dpi=150), overwrite
    )


def write_files(
    folder: Path, files: Sequence[str], write: Callable[[Path], None], overwrite: bool
) -> None:
    """Have `write` fill a draft folder, then move its files in, the first of `files` last."""
    check_folder(folder, overwrite, files)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            write(draft := Path(scratch))
            for name in reversed(files):
                if (draft / name).exists():
                    (draft / name).replace(folder / name)
                else:
                    (folder / name).unlink(missing_ok=True)  # it is of the results being replaced
    except OSError as error:
        raise InputError(f"{folder}: the results could not be written: {error}") from None
