"""Finds where another move generator goes wrong, by following the first count that differs."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from coachwhip.engine import Position

Divide = Callable[[Position, int], list[tuple[str, int]]]


class Difference(NamedTuple):
    position: Position  # its history is the way there
    missing: list[str]
    extra: list[str]  # illegal, or listed twice
    miscount: tuple[int, int, int] | None = None  # depth, theirs and ours, where the moves are all right


def shallow_first(goals: Sequence[tuple[Position, int]]) -> Iterator[tuple[Position, int]]:
    """Every position at depth 1, then at 2, each as far as its goal: most bugs show near some root."""
    for depth in range(1, max(deepest for _, deepest in goals) + 1):
        yield from ((position, depth) for position, deepest in goals if depth <= deepest)


def hunt(position: Position, depth: int, ours: Divide, theirs: Divide) -> Difference | None:
    position = position.copy()
    miscount = None
    for left in range(depth, 0, -1):
        right, claimed = dict(ours(position, left)), theirs(position, left)
        listed = Counter(move for move, _ in claimed)
        missing, extra = Counter(right.keys()) - listed, listed - Counter(right.keys())
        if missing or extra:
            return Difference(position, sorted(missing), sorted(extra))
        wrong = next(((move, count) for move, count in sorted(claimed) if count != right[move]), None)
        if not wrong:
            break
        position.push_uci(wrong[0])
        miscount = left - 1, wrong[1], right[wrong[0]]
    return miscount and Difference(position, [], [], miscount)
