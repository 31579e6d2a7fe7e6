"""Python's garbage collector, where it costs more than it frees."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """For a short job that makes many small objects."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def skip_last_collection() -> None:
    """As the process exits, going through numba's objects would take up to a second."""
    atexit.register(gc.freeze)
