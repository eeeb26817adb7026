"""Counts any set of pieces by a search of the boards."""

import math
from collections import Counter
from functools import partial

from coachwhip.engine.core.puzzler import Tally
from coachwhip.engine.core.puzzles.constants import CELLS
from coachwhip.engine.puzzles.arrangements import Listing
from coachwhip.engine.puzzles.forecast import sampled_seconds
from coachwhip.engine.puzzles.plan import Plan
from coachwhip.engine.puzzles.problem import Problem, arena_for
from coachwhip.engine.runtime.jobs import Task
from coachwhip.engine.runtime.stop import Stop

ENOUGH_PREFIXES = 4096
FEWEST_TASKS = 48
NAIVE_BOARDS_A_TASK = 10**14


def _count_below(problem: Problem, prefixes: bytes, length: int, stop: Stop) -> int:
    return Tally(arena_for(problem), stop.flag).below(prefixes, length)


def count_by_search(problem: Problem, symmetry: int, stop: Stop) -> int:
    """The boards that a symmetry leaves unchanged, visited one by one."""
    return Tally(arena_for(problem), stop.flag).unchanged_by(symmetry)


def _tasks(problem: Problem, stop: Stop) -> list[Task[int]]:
    """Deals the ways to place the first few pieces out like cards, so that all tasks take about as long."""
    prefixes, length, count = b"", 0, 1
    while 0 < count < ENOUGH_PREFIXES and length < len(problem.pieces) - 2:
        length += 1
        listing = Listing(problem, CELLS, True, length)
        prefixes, count = b"".join(map(bytes, listing.chunks(stop))), listing.shown
    cells, size = problem.rows * problem.columns, 2 * length
    naive = (
        math.prod(math.comb(cells, like) for like in Counter(problem.pieces).values())
        * (cells // 64 + 1) ** 2
    )
    hands = min(count, ENOUGH_PREFIXES, max(FEWEST_TASKS, naive // NAIVE_BOARDS_A_TASK))
    return [
        partial(
            _count_below,
            problem,
            b"".join(prefixes[size * n : size * (n + 1)] for n in range(hand, count, hands)),
            length,
        )
        for hand in range(hands)
    ]


def plan_search(problem: Problem, stop: Stop) -> Plan:
    seconds = partial(
        sampled_seconds, lambda stop: Tally(arena_for(problem), stop.flag).sample, len(problem.pieces)
    )
    return Plan("", _tasks(problem, stop), seconds)
