"""Counts the leaves of the move tree below each legal move."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from coachwhip.engine import Move, Position, Stop
from coachwhip.engine.checkpoint import run_counts
from coachwhip.engine.core.chess import LeafCounter
from coachwhip.engine.jobs import Workers
from coachwhip.engine.memory import allocate

MAX_DEPTH = 64

# The tree is split until there are this many tasks or they are this shallow. Checkpoints hold counts by
# task, so a change to either number, or to the order of the tasks, needs a new checkpoint format.
ENOUGH_TASKS = 2000
TASK_DEPTH = 5


class Table:
    """A hash table of counts that tasks share. Sent to another process, it becomes that process's own."""

    def __init__(self, megabytes: int) -> None:
        self.megabytes = megabytes
        self.counter = allocate(LeafCounter, megabytes)

    def count(self, position: Position, depth: int, stop: Stop) -> int:
        return self.counter.count(position, depth, stop.flag)

    def __reduce__(self) -> tuple[Any, ...]:
        return _table_of_this_process, (self.megabytes,)


@lru_cache(maxsize=1)
def _table_of_this_process(megabytes: int) -> Table:
    return Table(megabytes)


def _children(position: Position) -> Iterator[tuple[Move, Position]]:
    for move in sorted(position.legal_moves, key=str):
        position.push(move)
        yield move, position.copy(stack=False)
        position.pop()


def split(position: Position, depth: int) -> tuple[list[tuple[Move, Position]], int]:
    """Positions some plies down, each with the first move on the way, and the depth left below them."""
    frontier, left = list(_children(position.copy(stack=False))), depth - 1
    while 0 < len(frontier) < ENOUGH_TASKS and left > TASK_DEPTH:
        frontier = [(first, child) for first, parent in frontier for _, child in _children(parent)]
        left -= 1
    return frontier, left


def divide(
    position: Position,
    depth: int,
    table: Table,
    workers: Workers,
    stop: Stop,
    checkpoint: Path | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Iterator[tuple[Move, int]]:
    """Each move and its count, in the order of the moves' names. Ends early if stopped."""
    if not 1 <= depth <= MAX_DEPTH:
        raise ValueError(f"the depth must be from 1 to {MAX_DEPTH}, not {depth}")
    frontier, left = split(position, depth)
    job = f"perft {depth} of {position.fen(shredder=position.chess960)}"
    counts = run_counts(
        job, [partial(table.count, leaf, left) for _, leaf in frontier], workers, stop, checkpoint
    )
    tasks_below, done = Counter(move for move, _ in frontier), 0
    for move in sorted(position.legal_moves, key=str):
        total = 0
        for _ in range(tasks_below[move]):
            count = next(counts, None)
            if count is None:
                return
            total, done = total + count, done + 1
            if progress:
                progress(done, len(frontier))
        yield move, total
