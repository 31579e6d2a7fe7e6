"""The progress bar, on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn


@contextmanager
def progress_bar(
    total: float, shown: bool, *, log: bool = False
) -> Iterator[Callable[[str, float], None]]:
    """Gives `advance(status, amount)`. With `log` and no terminal, each new status is a line."""
    from netsim.engine.compiling import must_compile  # workers import this module, and start light

    console = Console(stderr=True)
    live = console.is_terminal or console.is_jupyter
    compiles = shown and must_compile()
    with Progress(
        *("{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn()),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not (shown and live),
    ) as bar:
        line = bar.add_task("Compiling" if compiles else "Starting", total=total)
        if compiles:
            console.print(
                "Compiling the simulator. That takes about 20 s, and is needed only once."
            )

        def advance(status: str, amount: float) -> None:
            if shown and log and not live and status != bar.tasks[0].description:
                console.print(status)
            if amount:
                bar.update(line, advance=amount, description=status)

        yield advance
