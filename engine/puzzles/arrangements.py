"""Every way to place pieces on a board so that none attacks another: listed, or counted."""

import json
import math
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from coachwhip.engine.core.puzzler import Lister, Tally
from coachwhip.engine.core.puzzles.constants import CELLS, FEN, GRID, JSONL, LONGEST_BOARD
from coachwhip.engine.puzzles.problem import Problem, arena_for, read_problem
from coachwhip.engine.runtime.checkpoint import run_counts
from coachwhip.engine.runtime.jobs import Task, Workers, local_workers
from coachwhip.engine.runtime.stop import Stop

STYLES = {"grid": GRID, "fen": FEN, "jsonl": JSONL}
BUFFER = 1 << 18  # stays in the processor's cache between filling and writing
NO_LIMIT = (1 << 64) - 1

# Checkpoints hold counts by task, so a change to how `_tasks` splits needs a new checkpoint format.
ENOUGH_PREFIXES = 4096
FEWEST_TASKS = 48
NAIVE_BOARDS_A_TASK = 10**14


class Listing:
    """The boards as text. `shown` counts them as they come."""

    def __init__(self, problem: Problem, style: int, distinct: bool, length: int | None = None) -> None:
        self.problem = problem
        length = length or len(problem.pieces)
        self._lister = (
            None if problem.is_plainly_impossible() else Lister(arena_for(problem), style, distinct, length)
        )

    @property
    def shown(self) -> int:
        return self._lister.listed if self._lister else 0

    def chunks(self, stop: Stop, limit: int | None = None) -> Iterator[memoryview]:
        """Whole boards, or none if a while brought none. Each chunk is good only until the next."""
        buffer = bytearray(BUFFER + LONGEST_BOARD)
        most = NO_LIMIT if limit is None else limit
        while self._lister and not self._lister.finished and self.shown < most and not stop.is_set():
            yield memoryview(buffer)[: self._lister.fill(buffer, most)]

    def share_done(self) -> float:
        """An estimate, as if no piece attacked another."""
        rows, columns, pieces = self.problem
        done, share, first = 0.0, 1.0, 0
        for index, cell in enumerate(self._lister.path()[:4] if self._lister else ()):
            first = first if index and pieces[index] == pieces[index - 1] else 0
            to_go = pieces.count(pieces[index], index)
            from_here, beyond = (
                ((rows * columns - at) / (rows * columns - first)) ** to_go for at in (cell, cell + 1)
            )
            done, share, first = done + share * (1 - from_here), share * (from_here - beyond), cell + 1
        return done


def placements(
    rows: int, columns: int, pieces: str, *, distinct: bool = False
) -> Iterator[dict[str, list[str]]]:
    """Each board, as `{"K": ["a3", "c3"], "R": ["b1"]}`, worked out only as it is asked for.

    `distinct` keeps one board of each set that rotations and reflections map together.
    """
    listing = Listing(read_problem(rows, columns, pieces), JSONL, distinct)
    return (json.loads(line) for chunk in listing.chunks(Stop()) for line in bytes(chunk).splitlines())


def _count_below(problem: Problem, prefixes: bytes, length: int, stop: Stop) -> int:
    return Tally(arena_for(problem), stop.flag).below(prefixes, length)


def _count_unchanged(problem: Problem, symmetry: int, stop: Stop) -> int:
    return Tally(arena_for(problem), stop.flag).unchanged_by(symmetry)


def _count_rooks(problem: Problem, stop: Stop) -> int:
    return math.comb(problem.rows, len(problem.pieces)) * math.perm(problem.columns, len(problem.pieces))


def _tasks(problem: Problem, stop: Stop) -> list[Task[int]]:
    """Deals the ways to place the first few pieces out like cards, so that all tasks take about as long."""
    if set(problem.pieces) == {"R"}:
        return [partial(_count_rooks, problem)]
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


def count_boards(
    problem: Problem,
    distinct: bool,
    workers: Workers,
    stop: Stop,
    checkpoint: Path | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> int:
    """Only a part of the count if stopped.

    By Burnside's lemma, the distinct boards are the mean number of boards that a symmetry leaves unchanged.
    """
    if problem.is_plainly_impossible():
        return 0
    symmetries = len(problem.symmetries()) if distinct else 1
    tasks = _tasks(problem, stop) + [
        partial(_count_unchanged, problem, index) for index in range(1, symmetries)
    ]
    if stop.is_set():
        return 0
    total, job = 0, f"placements {problem}{' distinct' if distinct else ''}"
    for done, count in enumerate(run_counts(job, tasks, workers, stop, checkpoint), 1):
        total += count
        if progress:
            progress(done, len(tasks))
    return total // symmetries


def count_placements(
    rows: int, columns: int, pieces: str, *, distinct: bool = False, threads: int | None = None
) -> int:
    """The number of boards that `placements` would give, counted on `threads` threads or on all cores."""
    with local_workers(threads) as workers:
        return count_boards(read_problem(rows, columns, pieces), distinct, workers, Stop())
