"""Runs seeds in this process or in several, behind one progress bar."""

import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

from netsim.errors import InputError
from netsim.records.results import Run
from netsim.studies.seeds import Task, run_seed

_shared: dict[str, Any] = {}  # in a worker: the seeds done so far, and the order to stop


def run_tasks(tasks: Sequence[Task], jobs: int, progress: bool) -> list[list[Run]]:
    console = Console(stderr=True)
    with Progress(
        *("{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn()),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not (progress and (console.is_terminal or console.is_jupyter)),
    ) as bar:
        line = bar.add_task("Making traffic and, the first time, compiling", total=len(tasks))

        def advance(seeds: float) -> None:
            if seeds:
                bar.update(line, advance=seeds, description="Simulating")

        if min(jobs, len(tasks)) == 1:
            return [run_seed(task, advance) for task in tasks]
        return _in_parallel(tasks, min(jobs, len(tasks)), advance)


def _in_parallel(
    tasks: Sequence[Task], jobs: int, advance: Callable[[float], None]
) -> list[list[Run]]:
    try:
        pickle.dumps((tasks[0].recipes, tasks[0].processes))
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise InputError(
            f"with jobs above 1, all must be importable; use jobs=1. {error}"
        ) from None
    context = multiprocessing.get_context("spawn")
    done, stop = context.Value("d", 0.0), context.Event()
    with ProcessPoolExecutor(jobs, context, _start_worker, (done, stop)) as pool:
        try:
            futures = [pool.submit(_work, task) for task in tasks]
            pending, shown = set(futures), 0.0
            while pending:
                finished, pending = wait(pending, 0.1, FIRST_EXCEPTION)
                for future in finished:
                    future.result()
                before, shown = shown, done.get_obj().value
                advance(shown - before)
            return [future.result() for future in futures]
        except BrokenProcessPool:
            raise InputError(
                "a worker process died. In a script, put the call under "
                "`if __name__ == '__main__':`; in a notebook, or to debug, use one job."
            ) from None
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)


def _start_worker(done: Any, stop: Any) -> None:
    _shared.update(done=done, stop=stop)
    os.dup2(2, 1)  # a controller's prints must not land in the parent's JSON
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(task: Task) -> list[Run]:
    def advance(share: float) -> None:
        if _shared["stop"].is_set():
            raise CancelledError
        with _shared["done"].get_lock():
            _shared["done"].value += share

    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        advance(0)
        return run_seed(task, advance)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # an idle worker would print a traceback
