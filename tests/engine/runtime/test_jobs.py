import threading

import pytest
from support import PATIENCE

from coachwhip.engine import Stop
from coachwhip.engine.runtime.jobs import local_workers, run_in_order, run_unordered


@pytest.mark.parametrize("run", [run_in_order, run_unordered])
def test_no_thread_outlives_its_workers_even_after_an_error(run):
    all_started, threads, stopped = threading.Barrier(3), set(), []

    def quick(stop):
        all_started.wait(PATIENCE)

    def endless(stop):
        threads.add(threading.current_thread())
        all_started.wait(PATIENCE)
        stopped.append(stop.wait(PATIENCE))

    with pytest.raises(KeyError), local_workers(3) as workers:
        results = run([quick, endless, endless], workers, Stop())
        next(results)
        raise KeyError
    assert stopped == [True, True] and not any(thread.is_alive() for thread in threads)
    assert list(results) == []  # what a stopped task returns is no result
