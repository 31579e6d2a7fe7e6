"""The output folder of a run."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from datetime import datetime
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from netsim.core.errors import InputError
from netsim.core.folders import expand_home
from netsim.experiments.workers import map_in_workers
from netsim.io.atomic import replacing
from netsim.io.locks import TakenError, locked
from netsim.io.output import Output, claimed, protect_inputs
from netsim.records.files import TABLES, load_results, write_results
from netsim.records.recordings import KINDS
from netsim.records.results import Results
from netsim.records.study import StudyResults
from netsim.reports.writing import REPORT_FILES, write_report
from netsim.scenario.files import named_files

if TYPE_CHECKING:
    from matplotlib.figure import Figure

STUDY_MARK = "finished/study.json"  # beside a sweep's stored runs
FILES = (*TABLES, *REPORT_FILES, *(f"{kind}.parquet" for kind in KINDS), STUDY_MARK)


@contextmanager
def output_folder(
    out: Path | None, overwrite: bool, parent: Path, name: str, files: Sequence[str] = FILES
) -> Iterator[Output]:
    """Hold `out`, or else a new folder in `parent`, named for `name` and the time."""
    plain = "".join(char if char.isalnum() or char in "-_" else "_" for char in name[:100])
    stem = f"{plain}-{datetime.now():%Y%m%d-%H%M%S}"
    with ExitStack() as stack:
        for number in count(1):
            folder = out or parent / (stem if number == 1 else f"{stem}-{number}")
            if not out and folder.exists():
                continue
            try:
                output = stack.enter_context(claimed(folder, files, overwrite and bool(out)))
                break
            except TakenError:
                if out:
                    raise
        yield output


def save(results: Results, folder: str | Path, *, overwrite: bool = False, jobs: int = 1) -> None:
    """Write the summary, the tables, the report and any recordings.

    `jobs` is how many processes may draw the figures. If that fails, the results are kept.
    """
    study, each = StudyResults.of(results), partial(map_in_workers, jobs=jobs)
    with claimed(expand_home(folder), FILES, overwrite) as output:
        protect_inputs(it.path for it in named_files(results.scenario))
        output.write(partial(write_results, results))
        try:
            output.write(partial(write_report, study, each=each), keep=output.present())
        except InputError as error:
            raise InputError(
                f"the report failed: {error}\n"
                f"The results are safe, and `netsim report {output.folder}` will try again."
            ) from None


def report(folder: str | Path, at: Mapping[str, Any] | None = None) -> Path:
    """Make a folder's page, figures and tables anew from its results. Returns the page's path.

    `at` chooses the point of a study that the page opens on and the figures show.
    """
    with claimed(expand_home(folder), REPORT_FILES, overwrite=None) as output:
        output.write(partial(write_report, load_results(folder), at=at))
    return output.folder / REPORT_FILES[0]


def save_summary(summary: dict[str, Any], output: Output) -> None:
    text = json.dumps(summary, indent=2) + "\n"
    output.write(lambda draft: (draft / FILES[0]).write_text(text, "utf-8"))


@contextmanager
def figure_file(path: Path, overwrite: bool) -> Iterator[Callable[["Figure"], None]]:
    """Hold a file that the user has named, and give a function that draws into it."""
    if path.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise InputError(f"{path}: name a .png, .pdf or .svg file")

    def draw(figure: "Figure") -> None:
        try:
            with replacing(path) as draft:
                figure.savefig(draft, dpi=150)
        except OSError as error:
            raise InputError(f"{path}: could not be written ({error.strerror})") from None

    with locked(path.with_name(f".{path.name}.lock"), path):
        if path.exists() and not overwrite:
            raise InputError(f"{path} exists already; choose another name, or pass --overwrite")
        yield draw


def save_figure(figure: "Figure", path: Path, overwrite: bool) -> None:
    with figure_file(path, overwrite) as draw:
        draw(figure)
