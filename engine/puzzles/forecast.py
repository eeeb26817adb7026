"""How long a count will take: told from random samples at first, and later from the tasks done."""

import itertools
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from coachwhip.engine.puzzles.plan import Plan
from coachwhip.engine.runtime.jobs import Workers
from coachwhip.engine.runtime.stop import Stop

TICK_SECONDS = 0.5  # a shorter count pays nothing for its forecast
TRIAL_SECONDS = 0.03
SAMPLING_SECONDS = 0.5
QUICK_SUBTREE_SECONDS = 0.001
FOREVER = 1e30

# From a depth and a seed: for how many subtrees a random one at that depth stands, and the seconds it takes.
Sampler = Callable[[int, int], tuple[float, float]]
Report = Callable[[float, float | None], object]  # the share done, and the seconds left if they are known


def _sample_for(seconds: float, sampler: Callable[[Stop], Sampler], depth: int) -> tuple[float, float]:
    """The mean seconds of a subtree, and the processor seconds of all."""
    enough = Stop()
    sample, timer = sampler(enough), threading.Timer(seconds, enough.set)
    started, used = time.perf_counter(), time.thread_time()
    timer.start()
    alive, spent, whole = 0, 0.0, 0.0
    for tries in itertools.count(1):
        weight, taken = sample(depth, tries)
        if weight:
            alive, spent, whole = alive + 1, spent + taken, whole + min(weight * taken, FOREVER)
        if enough.is_set():
            break
    share_of_core = (time.thread_time() - used) / (time.perf_counter() - started)
    return spent * share_of_core / max(alive, 1), whole * share_of_core / tries


def sampled_seconds(sampler: Callable[[Stop], Sampler], deepest: int, stop: Stop) -> float:
    """Knuth's estimate of a search tree, from the least depth at which whole subtrees are quick to time."""
    low, high, at_least = 0, deepest, 0.0
    while low < high and not stop.is_set():
        depth = (low + high) // 2
        each, whole = _sample_for(TRIAL_SECONDS, sampler, depth)
        low, high, at_least = (
            (depth + 1, high, whole) if each > QUICK_SUBTREE_SECONDS else (low, depth, at_least)
        )
    return 0.0 if stop.is_set() else _sample_for(SAMPLING_SECONDS, sampler, low)[1] or at_least


def _watch(plan: Plan, workers: Workers, finished: list[float], report: Report, ended: Stop) -> None:
    started = time.monotonic()
    if ended.wait(TICK_SECONDS):
        return
    early, tasks = len(finished), len(plan.tasks) or 1  # those from a checkpoint say nothing of the pace
    seconds = plan.seconds(ended)
    while not ended.is_set():
        done, now, threads = min(len(finished), tasks), time.monotonic(), min(workers.size(), tasks)
        if done - early >= 2 * threads:
            pace = (finished[done - 1] - started - TICK_SECONDS) / (done - early)
            left = finished[done - 1] + pace * (tasks - done) - now
        else:
            left = started + seconds * (1 - early / tasks) / threads - now
        if left > 0:
            report(1 - (1 - early / tasks) * left / (now - started + left), left)
        else:
            report(done / (tasks + 1), None)
        ended.wait(TICK_SECONDS)


@contextmanager
def forecasting(plan: Plan, workers: Workers, report: Report | None) -> Iterator[Callable[[], object]]:
    """Calls `report` twice a second, from a thread of its own. Gives what to call as each task is done."""
    finished: list[float] = []
    ended = Stop()

    def watch() -> None:
        with suppress(ValueError):  # a lost cluster, which the count itself reports
            if report:
                _watch(plan, workers, finished, report, ended)

    thread = threading.Thread(target=watch, daemon=True)
    thread.start()
    try:
        yield lambda: finished.append(time.monotonic())
    finally:
        ended.set()
        thread.join()
