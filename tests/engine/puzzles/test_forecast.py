import math

import pytest

from coachwhip.engine import Stop
from coachwhip.engine.core.puzzler import Tally
from coachwhip.engine.puzzles.counts import count_boards
from coachwhip.engine.puzzles.problem import arena_for, read_problem
from coachwhip.engine.runtime.jobs import local_workers


def test_random_ways_down_stand_for_all_boards_without_bias():
    tally = Tally(arena_for(read_problem(7, 7, "KKQQBBN")), Stop().flag)
    mean = math.fsum(tally.sample(7, seed)[0] for seed in range(200_000)) / 200_000
    assert mean == pytest.approx(382_990, rel=0.1)  # the distinct boards, as only those are followed


@pytest.mark.parametrize("question", [(28, 28, "28Q"), (32, 32, "QQRRBBNNKK")])
def test_a_hopeless_count_says_so_long_before_any_task_is_done(question):
    stop, reports = Stop(), []

    def report(share, left):
        reports.append((share, left))
        stop.set()

    with local_workers(1) as workers:
        count_boards(read_problem(*question), False, workers, stop, None, report)
    ((share, left),) = reports
    assert 0 <= share < 0.001 and left > 30 * 86_400
