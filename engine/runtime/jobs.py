"""Runs a lazy stream of independent tasks on an executor: the one seam for threads and clusters."""

import itertools
import os
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import NamedTuple, TypeVar

from coachwhip.engine.runtime.stop import Stop

_Result = TypeVar("_Result")

# A task must pickle, and must return soon after its signal is set. Its result is then thrown away.
Task = Callable[[Stop], _Result]

POLL_SECONDS = 0.1
TASKS_AHEAD = 8  # for each worker, so that one long task at the head does not idle the others


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers(NamedTuple):
    executor: Executor
    size: Callable[[], int]  # a cluster's changes while it works
    dismissed: Stop = Stop()  # ends all their tasks, whoever gave them


def _spread(numbers: Iterator[int]) -> None:
    """Starts each thread on a core of its own. Linux can take longer to part them than a short job lasts."""
    if sys.platform == "linux":
        with suppress(OSError):
            cores = sorted(os.sched_getaffinity(0))
            os.sched_setaffinity(0, [cores[next(numbers) % len(cores)]])
            os.sched_setaffinity(0, cores)


@contextmanager
def local_workers(threads: int | None = None) -> Iterator[Workers]:
    """However the block is left, its tasks are stopped and its threads have ended."""
    count, dismissed = threads or usable_cores(), Stop()
    executor = ThreadPoolExecutor(count, initializer=_spread, initargs=(itertools.count(),))
    try:
        yield Workers(executor, lambda: count, dismissed)
    finally:
        dismissed.set()  # a generator of results cannot see to that while an error's traceback holds it
        executor.shutdown(cancel_futures=True)


def _run(
    tasks: Iterable[Task[_Result]], workers: Workers, stop: Stop, ahead: int, ordered: bool
) -> Generator[_Result, None, None]:
    running: dict[Future[_Result], None] = {}  # in the order of the tasks
    finished: SimpleQueue[Future[_Result]] = SimpleQueue()
    waiting, abandon = iter(tasks), Stop()
    with stop.calling(abandon.set), workers.dismissed.calling(abandon.set):
        try:
            while not abandon.is_set():
                while len(running) < ahead * workers.size() and (task := next(waiting, None)):
                    future = workers.executor.submit(task, abandon)
                    running[future] = None
                    if not ordered:
                        future.add_done_callback(finished.put)
                if not running:
                    return
                try:
                    future = next(iter(running)) if ordered else finished.get(timeout=POLL_SECONDS)
                    future.exception(POLL_SECONDS)
                except (TimeoutError, Empty):
                    continue
                if not (stop.is_set() or abandon.is_set()):
                    del running[future]
                    yield future.result()
        finally:
            abandon.set()
            for future in running:
                future.cancel()


def run_in_order(
    tasks: Iterable[Task[_Result]], workers: Workers, stop: Stop, ahead: int = TASKS_AHEAD
) -> Generator[_Result, None, None]:
    """Yields each task's result in the tasks' order, and ends early, with no partial result, on `stop`.

    The result in use counts among those `ahead`: the task after them is not made until it has been used.
    """
    return _run(tasks, workers, stop, ahead, ordered=True)


def run_unordered(
    tasks: Iterable[Task[_Result]], workers: Workers, stop: Stop
) -> Generator[_Result, None, None]:
    """Yields each result as soon as it is there."""
    return _run(tasks, workers, stop, 2, ordered=False)
