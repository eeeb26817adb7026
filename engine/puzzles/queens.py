"""Counts N queens on N×N.

The queens on the four edges are placed first. Of each set of such rims that the board's symmetries map
together only the least is followed, which saves seven eighths, and its queens thin out all other rows.
"""

import random
import time
from functools import partial
from zlib import crc32

from coachwhip.engine.core.puzzler import count_queens, open_files
from coachwhip.engine.puzzles.forecast import Sampler, sampled_seconds
from coachwhip.engine.puzzles.plan import Plan
from coachwhip.engine.runtime.stop import Stop

FEWEST_TASKS = 48

Head = tuple[int, int, int]  # the columns of the top and the bottom queen, and the row of the left one


def _rim(side: int, head: Head, right: int) -> tuple[list[tuple[int, int]], int]:
    """Its queens, of which one in a corner serves two edges, and how many rims it stands for."""
    (top, bottom, left), end = head, side - 1
    images = {(top, bottom, left, right), (left, right, top, bottom)}
    images |= {(end - t, end - b, r, lt) for t, b, lt, r in images}
    images |= {(b, t, end - lt, end - r) for t, b, lt, r in images}
    queens = list({(0, top), (end, bottom), (left, 0), (right, end)})
    return queens, len(images) if min(images) == (*head, right) else 0


def _count(side: int, heads: list[Head], stop: Stop) -> int:
    rims = (_rim(side, head, right) for head in heads for right in range(head[0], side - head[0]))
    return sum(copies * count_queens(side, queens, stop.flag) for queens, copies in rims if copies)


def _sampler(side: int, heads: list[Head], stop: Stop) -> Sampler:
    def sample(rows: int, seed: int) -> tuple[float, float]:
        luck = random.Random(seed)
        queens, copies = _rim(side, luck.choice(heads), luck.randrange(side))
        weight = len(heads) * side if copies and open_files(side, queens) else 0
        for row in sorted(set(range(side)).difference(dict(queens)))[: rows if weight else 0]:
            spared = open_files(side, queens) or []
            columns = [column for column in range(side) if spared[row] >> column & 1]
            if not columns:
                return 0, 0
            queens, weight = [*queens, (row, luck.choice(columns))], weight * len(columns)
        started = time.perf_counter()
        if weight:
            count_queens(side, queens, stop.flag)
        return weight, time.perf_counter() - started

    return sample


def plan_queens(side: int) -> Plan:
    heads = [
        (top, bottom, left)
        for top in range((side + 1) // 2)  # in the least rim, no queen is nearer to a corner than the top one
        for bottom in range(top, side - top)
        for left in range(top, side - top)
        if open_files(side, list({(0, top), (side - 1, bottom), (left, 0)}))
    ]
    heads.sort(key=lambda head: crc32(bytes(head)))  # mixed, so that the first tasks tell the pace of all
    hands = min(len(heads), max(FEWEST_TASKS, 4 ** max(side - 14, 0)))
    return Plan(
        "rims",
        [partial(_count, side, heads[hand::hands]) for hand in range(hands)],
        partial(sampled_seconds, partial(_sampler, side, heads), side),
    )
