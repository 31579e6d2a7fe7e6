"""Runs tasks in this process or in several, behind one progress bar."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from netsim.core.errors import InputError
from netsim.core.garbage import collector_paused, skip_last_collection
from netsim.core.plugins import running_plugins
from netsim.core.snapshot import snapshot_in_force
from netsim.experiments.progress import progress_bar
from netsim.experiments.watchdog import Watchdog

Advance = Callable[[float], None]
_Task = TypeVar("_Task")
_Result = TypeVar("_Result")

_shared: dict[str, Any] = {}  # in a worker: the seeds done so far, and the order to stop
_working = threading.Lock()


class DeadWorkerError(InputError):
    """A worker process was killed, or crashed."""


def run_tasks(
    work: Callable[[_Task, Advance], _Result],
    tasks: Sequence[_Task],
    jobs: int,
    progress: bool,
    status: str = "Simulating",
) -> list[_Result]:
    """`work` tells its second argument of each share of a task as it is done."""
    with progress_bar(len(tasks), progress) as show:
        advance = partial(show, status)
        if min(jobs, len(tasks)) == 1:
            return [work(task, advance) for task in tasks]
        results = dict(in_parallel(work, tasks, min(jobs, len(tasks)), advance))
        return [results[place] for place in range(len(tasks))]


def map_in_workers(
    call: Callable[[_Task], _Result], tasks: Sequence[_Task], jobs: int
) -> list[_Result]:
    return run_tasks(partial(_without_progress, call), tasks, jobs, progress=False)


def _without_progress(call: Callable[[_Task], _Result], task: _Task, _: Advance) -> _Result:
    return call(task)


def in_parallel(
    work: Callable[[_Task, Advance], _Result], tasks: Sequence[_Task], jobs: int, advance: Advance
) -> Generator[tuple[int, _Result], None, None]:
    """Each task's place and result, as it is done. Tasks start in their order."""
    try:
        pickle.dumps((work, tasks[0]))
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise InputError(
            f"with jobs above 1, all must be importable; use jobs=1. {error}"
        ) from None
    context = multiprocessing.get_context("spawn")
    done, (pipe, held_end) = context.Value("d", 0.0), context.Pipe(duplex=False)
    snapshot, others = snapshot_in_force(), set(multiprocessing.active_children())
    watchdog = Watchdog()
    with ProcessPoolExecutor(jobs, context, _start, (done, pipe, jobs)) as pool:
        try:
            _hold_interrupts(True)  # workers inherit this, so Ctrl-C spares them while they start
            parcels = (_Parcel(snapshot, _Parcel(work, it)) for it in tasks)
            places = {pool.submit(_work, it): at for at, it in enumerate(parcels)}
            watchdog.watch(it.pid for it in set(multiprocessing.active_children()) - others)
            _hold_interrupts(False)
            shown = 0.0
            while places:
                finished, _ = wait(places, 0.1, FIRST_COMPLETED)
                for future in sorted(finished, key=lambda it: it.exception() is not None):
                    yield places.pop(future), pickle.loads(future.result())
                before, shown = shown, done.get_obj().value
                advance(shown - before)
            pool.shutdown()
        except BrokenProcessPool:
            raise DeadWorkerError(
                "a worker process died, by a crash, a kill or a lack of memory. In a script, put "
                "the call under `if __name__ == '__main__':`; in a notebook, or to debug, use one "
                "job."
            ) from None
        finally:
            held_end.close()
            watchdog.start_countdown()
            pool.shutdown(cancel_futures=True)
            watchdog.dismiss()
            _hold_interrupts(False)


class _Parcel:
    """Reaches a worker as plain pickled bytes: torch would send tensors through shared memory."""

    def __init__(self, *contents: object) -> None:
        self._contents = contents

    def __reduce__(self) -> tuple[type[bytes], tuple[bytes]]:
        return bytes, (pickle.dumps(self._contents),)


def _hold_interrupts(held: bool) -> None:
    if os.name == "posix":
        signal.pthread_sigmask(signal.SIG_BLOCK if held else signal.SIG_UNBLOCK, [signal.SIGINT])


def _start(done: Any, pipe: Any, jobs: int) -> None:
    _shared["done"] = done
    # Each would otherwise start a thread for every core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", str(max((os.cpu_count() or 1) // jobs, 1)))
    skip_last_collection()
    os.dup2(2, 1)  # a controller's prints must not land in the parent's JSON
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # an idle worker would print a traceback
    threading.Thread(target=_watch, args=(pipe,), daemon=True).start()
    _hold_interrupts(False)


def _watch(pipe: Any) -> None:
    """Interrupt the work, SUMO included, when the parent closes the pipe or dies."""
    with suppress(EOFError, OSError):
        pipe.recv()
    _shared["stopped"] = True
    if _working.locked():
        os.kill(os.getpid(), signal.SIGINT)
    if parent := multiprocessing.parent_process():
        parent.join()
        with _working:
            os._exit(1)


def _interrupt(*_: object) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a second one would break the clean-up
    sys.unraisablehook = lambda _: None  # it may land in one of the compiler's callbacks
    raise KeyboardInterrupt


def _work(packed: Any) -> bytes:
    def advance(share: float) -> None:
        if _shared.get("stopped"):
            raise CancelledError
        with _shared["done"].get_lock():
            _shared["done"].value += share

    with _working:
        signal.signal(signal.SIGINT, _interrupt)
        try:
            advance(0)
            snapshot, inner = pickle.loads(packed)
            with running_plugins(snapshot):
                with collector_paused():  # since this imports the simulator
                    work, task = pickle.loads(inner)
                return pickle.dumps(work(task, advance))
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
