"""The engine that a review asks, and how much of a game's budget each question gets."""

from typing import Protocol

from coachwhip.engine.rules.position import Position
from coachwhip.engine.runtime.stop import Stop
from coachwhip.engine.search.engine import Engine
from coachwhip.engine.search.limits import Limits
from coachwhip.engine.search.line import Line

# Our own engine is given nodes, so that a review is always the same. Another's nodes may be of any size.
GAME_NODES = 7_500_000
GAME_SECONDS = 3.0
LEAST_SHARE = 0.001  # of the budget, so a game of many hundreds of plies goes over it
WHOLE_LINE = 12  # plies
LONGEST_LINE = 20  # so a longer mate is not spelled out


class Searches(Protocol):
    def best_lines(
        self, position: Position, limits: Limits, count: int, stop: Stop | None = None
    ) -> list[Line]: ...


class Analyst:
    """Given `limits`, it searches with those in place of a share. Raises InterruptedError once stopped."""

    def __init__(self, engine: Searches | None, limits: Limits | None, stop: Stop | None) -> None:
        if limits and limits.is_endless():
            raise ValueError("a review's limits need a depth, nodes or a time")
        self.engine, self.limits, self.stop = engine or Engine(), limits, stop

    def _limits_for(self, share: float) -> Limits:
        share = max(share, LEAST_SHARE)
        if isinstance(self.engine, Engine):
            return Limits(nodes=round(GAME_NODES * share))
        return Limits(time=GAME_SECONDS * share)

    def _ask(self, position: Position, limits: Limits, count: int) -> list[Line]:
        lines = self.engine.best_lines(position, limits, count, self.stop)
        if self.stop and self.stop.is_set():
            raise InterruptedError("the review was stopped")
        return lines

    def lines(self, position: Position, share: float, count: int = 1) -> list[Line]:
        return self._ask(position, self.limits or self._limits_for(share), count)

    def lengthened(self, position: Position, line: Line) -> Line:
        """A search may cut its line short of the point. Glances from its end carry it on."""
        wanted = WHOLE_LINE if line.mate is None else LONGEST_LINE
        moves, end, more = [], position.copy(), line.moves
        while more:
            for move in more:
                end.push(move)
                moves.append(move)
            is_whole = len(moves) >= wanted or end.is_game_over() or end.is_repetition()
            more = () if is_whole else self._ask(end, self._limits_for(LEAST_SHARE), 1)[0].moves
        return line._replace(moves=tuple(moves[:LONGEST_LINE]))
