"""The commands. They import the simulator only when they run, so that `--help` is quick."""

import os
import signal
import sys
from typing import Annotated

import typer

from netsim.cli import files, runs, sites, studies
from netsim.cli.common import command_group
from netsim.core.errors import InputError, shortage
from netsim.core.garbage import skip_last_collection

app = command_group("Simulate 5G millimetre-wave beam management. Try: netsim compare highway")
app.add_typer(runs.app)
app.add_typer(studies.app)
app.add_typer(files.app)
app.add_typer(files.new, name="new")
app.add_typer(sites.app, name="site")
app.add_typer(studies.reproduce, name="reproduce")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"netsim {version('netsim-beam')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    pass


class _Killed(BaseException):
    """Not a SystemExit, which a sweep takes for a failure of the controller that raised it."""


def _stop(*_: object) -> None:
    raise _Killed


def main() -> None:
    # Unwind on a kill, as on Ctrl-C, so that SUMO and the workers are shut down.
    signal.signal(signal.SIGTERM, _stop)
    skip_last_collection()
    # Where colorama is installed, numba would colour every error that it catches while compiling.
    os.environ.setdefault("NUMBA_DISABLE_ERROR_MESSAGE_HIGHLIGHTING", "1")
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="netsim")
    except _Killed:
        sys.exit(128 + signal.SIGTERM)
    except Exception as error:
        if not (shortage(error) or isinstance(error, InputError | OSError)):
            raise
        print(f"netsim: {shortage(error) or error}", file=sys.stderr)
        sys.exit(2)
