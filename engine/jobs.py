"""Runs a lazy stream of independent tasks on an executor: the one seam for threads and clusters."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from coachwhip.engine.stop import Stop

_Result = TypeVar("_Result")

# A task must pickle, and must return soon after its signal is set. Its result is then thrown away.
Task = Callable[[Stop], _Result]

TASKS_AHEAD = 8  # for each worker, so that one long task at the head does not idle the others


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers(NamedTuple):
    executor: Executor
    size: Callable[[], int]  # a cluster's changes while it works
    remote: bool = False


@contextmanager
def local_workers(threads: int | None = None) -> Iterator[Workers]:
    count = threads or usable_cores()
    with ThreadPoolExecutor(count) as executor:
        yield Workers(executor, lambda: count)


def run_in_order(
    tasks: Iterable[Task[_Result]], workers: Workers, stop: Stop, ahead: int = TASKS_AHEAD
) -> Iterator[_Result]:
    """Yields each task's result in the tasks' order, and ends early, with no partial result, on `stop`."""
    running: deque[Future[_Result]] = deque()
    waiting = iter(tasks)
    abandon = Stop()
    with stop.calling(abandon.set):
        try:
            while not stop.is_set():
                while len(running) < ahead * workers.size() and (task := next(waiting, None)):
                    running.append(workers.executor.submit(task, abandon))
                if not running:
                    return
                try:
                    running[0].exception(timeout=0.1)
                except TimeoutError:
                    continue
                if not stop.is_set():
                    yield running.popleft().result()
        finally:
            abandon.set()
            for future in running:
                future.cancel()
