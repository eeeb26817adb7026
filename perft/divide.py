"""Counts the leaves of the move tree below each legal move."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import groupby
from pathlib import Path
from typing import Any

from coachwhip.engine import Move, Position, Stop
from coachwhip.engine.core.chess import LeafCounter
from coachwhip.engine.runtime.checkpoint import run_counts
from coachwhip.engine.runtime.jobs import Workers
from coachwhip.engine.runtime.memory import allocate

MAX_DEPTH = 64

# The tree is split until there are this many tasks or they are this shallow. Checkpoints hold counts by
# task, so a change to how the tasks are made or ordered needs a new checkpoint format.
ENOUGH_TASKS = 2500
TASK_DEPTH = 5
WORTHWHILE_LEAVES = 200_000_000  # half a second, beside which sending a task to a cluster costs little
BRANCHING = 25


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


def _bundles(frontier: list[tuple[Move, Position]], depth: int) -> Iterator[tuple[Move, list[Position]]]:
    """Neighbours joined into tasks of like size, as a scheduler handles only so many a second."""
    table, stop = Table(0), Stop()
    sizes = [table.count(leaf, 2, stop) * table.count(leaf, 3, stop) for _, leaf in frontier]
    # A size is about the leaves five plies down.
    room = max(sum(sizes) // ENOUGH_TASKS, WORTHWHILE_LEAVES // BRANCHING ** (depth - TASK_DEPTH))
    for move, group in groupby(zip(frontier, sizes, strict=True), lambda entry: entry[0][0]):
        bundle: list[Position] = []
        filled = 0
        for (_, leaf), size in group:
            if bundle and filled + size > room:
                yield move, bundle
                bundle, filled = [], 0
            bundle.append(leaf)
            filled += size
        yield move, bundle


def split(position: Position, depth: int) -> tuple[list[tuple[Move, list[Position]]], int]:
    """For each task, its first move and its positions some plies down; and the depth left below those."""
    frontier, left = list(_children(position.copy(stack=False))), depth - 1
    while 0 < len(frontier) < ENOUGH_TASKS and left > TASK_DEPTH:
        frontier = [(first, child) for first, parent in frontier for _, child in _children(parent)]
        left -= 1
    if len(frontier) < ENOUGH_TASKS:
        return [(move, [leaf]) for move, leaf in frontier], left
    return list(_bundles(frontier, left)), left


def _count_all(table: Table, positions: list[Position], depth: int, stop: Stop) -> int:
    return sum(table.count(position, depth, stop) for position in positions)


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
    parts, left = split(position, depth)
    job = f"perft {depth} of {position.fen(shredder=position.chess960)}"
    counts = run_counts(
        job, [partial(_count_all, table, leaves, left) for _, leaves in parts], workers, stop, checkpoint
    )
    tasks_below, done = Counter(move for move, _ in parts), 0
    for move in sorted(position.legal_moves, key=str):
        total = 0
        for _ in range(tasks_below[move]):
            count = next(counts, None)
            if count is None:
                return
            total, done = total + count, done + 1
            if progress:
                progress(done, len(parts))
        yield move, total
