"""Two one-thread Dask workers beside two local threads, and how perft 9 would scale from its task times."""

import heapq
import random
import subprocess
import sys
import time
from functools import partial

from distributed import Client
from measure import COACHWHIP, race, show

from coachwhip.engine import Position, Stop
from coachwhip.engine.runtime.cluster import cluster_workers
from coachwhip.engine.runtime.jobs import TASKS_AHEAD, Workers, run_in_order
from coachwhip.perft.divide import Table, split

ADDRESS = "127.0.0.1:18786"
JOB = ["perft", "8", "--hash", "0", "--fen", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/R1BQKB1R w KQkq"]
SAMPLED_POSITIONS = 16


def makespan(times, workers, dispatch):
    """Tasks are sent one `dispatch` apart, within the window of `run_in_order`, to the first free worker."""
    free, ends, sent = [0.0] * workers, [], 0.0
    for index, seconds in enumerate(times):
        window = index - TASKS_AHEAD * workers
        sent = max(sent + dispatch, ends[window] if window >= 0 else 0.0)
        end = max(heapq.heappop(free), sent) + seconds
        heapq.heappush(free, end)
        ends.append(max(end, ends[-1]) if ends else end)
    return ends[-1]


def project(dispatch):
    """A sample is timed. The rest follow from their size three plies down, scattered as the sample is."""
    (tasks, depth), table, stop, rng = split(Position(), 9), Table(0), Stop(), random.Random(1)

    def size(leaf):
        return table.count(leaf, 3, stop) ** ((depth - 1) / 3)

    sample = rng.sample([leaf for _, leaves in tasks for leaf in leaves], SAMPLED_POSITIONS)
    measured = race(*(partial(table.count, leaf, depth, stop) for leaf in sample), rounds=1)
    rates = [seconds / size(leaf) for seconds, leaf in zip(measured, sample, strict=True)]
    times = [sum(size(leaf) * rng.choice(rates) for leaf in leaves) for _, leaves in tasks]
    show(
        "perft 9 without a hash",
        f"{len(times)} tasks, {sum(times):.0f} s in all, the longest {max(times):.1f} s",
    )
    for workers in (64, 512):
        seconds = makespan(times, workers, dispatch)
        show(
            f"  on {workers} workers, projected",
            f"{seconds:.1f} s, {sum(times) / workers / seconds:.0%} efficient",
        )


def dispatch_seconds(count=2000):
    """The processor time that a task costs the client or the scheduler, whichever spends more."""
    with cluster_workers(ADDRESS, print) as workers, Client(ADDRESS) as client:
        before = time.process_time(), client.run_on_scheduler(time.process_time)
        tasks = [partial(Table(0).count, Position(), 1)] * count
        assert sum(run_in_order(tasks, Workers(workers.executor, lambda: 64), Stop())) == 20 * count
        costs = (
            (time.process_time() - before[0]) / count,
            (client.run_on_scheduler(time.process_time) - before[1]) / count,
        )
    show(
        "processor time for a task",
        "client {:.2f} ms, scheduler {:.2f} ms".format(*(1000 * cost for cost in costs)),
    )
    return max(costs)


def main():
    dask, local = (
        [sys.executable, "-m", "dask"],
        ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"],
    )
    commands = [
        ["scheduler", "--port", ADDRESS.split(":")[1]],
        *[["worker", ADDRESS, "--nthreads", "1", "--no-nanny"]] * 2,
    ]
    processes = [subprocess.Popen([*dask, *words, *local], stderr=subprocess.DEVNULL) for words in commands]
    try:
        with Client(ADDRESS) as client:
            client.wait_for_workers(2)
        project(dispatch_seconds())
        if sys.argv[1:] != ["projection"]:
            remote, near = race(
                [*COACHWHIP, *JOB, "--scheduler", ADDRESS], [*COACHWHIP, *JOB, "--threads", "2"], rounds=1
            )
            show(
                "two workers against two threads",
                f"{remote:.1f} against {near:.1f} s: {remote / near:.2f} of the time",
            )
    finally:
        for process in processes:
            process.kill()


if __name__ == "__main__":
    main()
