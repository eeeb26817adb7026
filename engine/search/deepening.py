"""Iterative deepening for one thread: aspiration windows, and the several best lines."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from coachwhip.engine.core.chess import Move, Searcher
from coachwhip.engine.core.rules.constants import INFINITE_SCORE, LEAST_WIN
from coachwhip.engine.core.search import tunables


class Variation(NamedTuple):
    """A `Line` before it is reported."""

    moves: tuple[Move, ...]
    value: int  # in the search's own units
    depth: int = 0
    selective_depth: int = 0
    bound: Literal["exact", "lower", "upper"] = "exact"


class Deepening:
    """`lines` always holds the best that is known, the best first."""

    def __init__(
        self, searcher: Searcher, moves: list[Move], line_count: int, ranks: dict[Move, int]
    ) -> None:
        self.ranks = ranks  # from the tablebases, if they know the position: these come before any score
        self.searcher = searcher
        self.moves = moves
        self.line_count = min(line_count, len(moves))
        self.lines: list[Variation] = []
        self.on_failure: Callable[[Variation], None] | None = None

    def depths(self, last: int) -> Iterator[int]:
        """Searches deeper and deeper until stopped, and yields each depth that it completes."""
        for depth in range(1, last + 1):
            found: list[Variation] = []
            while len(found) < self.line_count and not self.searcher.stopped:
                taken = [line.moves[0] for line in found]
                moves = [move for move in self.moves if move not in taken] if taken else self.moves
                if self.ranks:
                    top = max(self.ranks[move] for move in moves)
                    moves = [move for move in moves if self.ranks[move] == top]
                previous = next((line for line in self.lines if line.moves[0] in moves), None)
                line = self._aspire(depth, moves, previous)
                if line:
                    found.append(line)
            if not self.searcher.stopped:
                self.lines = sorted(found, key=lambda line: (-self.ranks.get(line.moves[0], 0), -line.value))
                yield depth
                continue
            if self.line_count == 1 or not self.lines:
                self.lines = found or self.lines
            return

    def _aspire(self, depth: int, moves: list[Move], previous: Variation | None) -> Variation | None:
        """The best line among `moves`. If stopped midway: a line that beat the window, if there is one."""
        searcher = self.searcher
        alpha, beta, window = -INFINITE_SCORE, INFINITE_SCORE, tunables.ASPIRATION_WINDOW
        if previous and depth >= tunables.ASPIRATION_MIN_DEPTH:
            alpha, beta = previous.value - window, previous.value + window
        best: Variation | None = None
        high_failures = 0
        while True:
            favourite = best or previous
            searcher.set_root_moves([favourite.moves[0], *moves] if favourite else moves)
            alpha, beta = max(alpha, -INFINITE_SCORE), min(beta, INFINITE_SCORE)
            score = searcher.search(max(depth - high_failures, 1), alpha, beta)
            if line := searcher.principal_variation():
                exact = searcher.root_score < beta
                reach = max(searcher.selective_depth, len(line))
                best = Variation(
                    tuple(line), searcher.root_score, depth, reach, "exact" if exact else "lower"
                )
            if searcher.stopped or alpha < score < beta:
                return best
            window += window * tunables.ASPIRATION_GROWTH_PERCENT // 100
            if score <= alpha:
                alpha, beta, high_failures = score - window, (alpha + beta) // 2 + 1, 0
                failure = favourite and favourite._replace(value=score, depth=depth, bound="upper")
            else:
                beta, shorter = score + window, min(high_failures + 1, tunables.ASPIRATION_MAX_SHORTENING)
                high_failures = shorter if score < LEAST_WIN else 0
                failure = best
            if failure and self.on_failure:
                self.on_failure(failure)
