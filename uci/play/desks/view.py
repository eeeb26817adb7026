"""The position that is shown: the game's own, an earlier one, or one of a line tried from there."""

from collections.abc import Sequence

from coachwhip.engine import Move, Position
from coachwhip.uci.play.livegame import LiveGame


class View:
    """It never changes the game. At the game's end it follows the moves as they come."""

    def __init__(self, live: LiveGame) -> None:
        self._live = live
        self._plies: int | None = None
        self.tried: list[Move] = []  # from the game's position after `plies`
        self._ahead: list[Move] = []  # what `forward` would try next

    @property
    def is_aside(self) -> bool:
        return self._plies is not None

    @property
    def plies(self) -> int:
        return self._live.game.plies if self._plies is None else self._plies

    @property
    def game_position(self) -> Position:
        """Where the line tried leaves the game."""
        position = self._live.game.position.copy()
        for _ in range(self._live.game.plies - self.plies):
            position.pop()
        return position

    @property
    def position(self) -> Position:
        position = self.game_position
        for move in self.tried:
            position.push(move)
        return position

    def go_to(self, plies: int | None) -> None:
        """None is the end."""
        self._plies = None if plies is None or plies >= self._live.game.plies else max(plies, 0)
        self.tried, self._ahead = [], []

    def back(self) -> bool:
        """False if there is nothing to step to, here and in `forward`."""
        if len(self.tried) > 1:
            self._ahead.insert(0, self.tried.pop())
        elif self.tried or self.plies:
            self.go_to(self.plies - (not self.tried))
        else:
            return False
        return True

    def forward(self) -> bool:
        if self._ahead:
            self.tried.append(self._ahead.pop(0))
        elif self.is_aside and not self.tried:
            self.go_to(self.plies + 1)
        else:
            return False
        return True

    def try_line(self, moves: Sequence[Move]) -> None:
        """Makes the first move. The others wait for `forward`."""
        self.tried.append(moves[0])
        self._ahead = list(moves[1:])

    def continue_with(self, moves: Sequence[Move]) -> None:
        self._ahead = list(moves)
