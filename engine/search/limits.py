"""What ends a search, and how a clock is shared out among the moves."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from coachwhip.engine.core.chess import Move
from coachwhip.engine.core.search import tunables

MAX_THREADS = 256


class _Limits(NamedTuple):
    depth: int | None = None
    nodes: int | None = None
    time: float | None = None
    mate: int | None = None
    clock: float | None = None
    increment: float = 0.0
    moves_to_go: int | None = None
    root_moves: Sequence[Move] = ()


class Limits(_Limits):
    """The search ends at the first limit that it reaches. Times are seconds, and the mover's own."""

    __slots__ = ()

    if not TYPE_CHECKING:  # which keeps the fields as the signature

        def __init__(self, *_: object, **__: object) -> None:
            self.check()

    def check(self) -> None:
        for name, limit in zip(self._fields[:-1], self, strict=False):
            if limit != limit:
                raise ValueError(f"the limit {name} is NaN, which is not a number")

    def is_endless(self) -> bool:
        return all(limit is None for limit in (self.depth, self.nodes, self.time, self.mate, self.clock))


class Budget(NamedTuple):
    soft: float  # no new iteration starts after this, scaled by `difficulty`
    hard: float  # the search is cut off here


def budget(limits: Limits, overhead: float) -> Budget:
    """`overhead` is what each move loses on its way to the clock."""
    soft = hard = float("inf")
    if limits.clock is not None:
        available = max(limits.clock - overhead - tunables.CLOCK_RESERVE_MS / 1000, 0.0)
        moves = min(limits.moves_to_go or tunables.CLOCK_HORIZON, tunables.CLOCK_HORIZON)
        income = max(limits.increment, 0.0) - overhead / 2
        share = max(available + income * (moves - 1), available / 2) / moves
        if available and not limits.moves_to_go:
            shortfall = max(1 - 1000 * max(limits.increment, 0.0) / tunables.MOVE_COST_MS, 0.0)
            share /= 1 + shortfall * tunables.THRIFT_SECONDS / available
        hard = min(share * tunables.HARD_LIMIT_SHARES, available * tunables.HARD_LIMIT_PERCENT / 100)
        soft = min(share * tunables.SOFT_LIMIT_PERCENT / 100, hard)
    if limits.time is not None:
        hard = min(hard, max(limits.time - overhead, limits.time / 2))
    return Budget(soft, hard)


def difficulty(best_move_effort: float, stable_iterations: int, score_drop: int) -> float:
    """Scales the soft limit: high if other moves took many nodes, the choice changed or the score fell."""
    node_share = tunables.NODE_SHARE_BASE_PERCENT + tunables.NODE_SHARE_SLOPE_PERCENT * (1 - best_move_effort)
    change = tunables.STABLE_PERCENT + tunables.UNSTABLE_EXTRA_PERCENT / (1 + stable_iterations)
    worry = 100 + max(-tunables.MAX_RELIEF_PERCENT, min(score_drop, tunables.MAX_WORRY_PERCENT))
    return node_share * change * worry / 100**3
