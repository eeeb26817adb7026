"""A game in progress: who sits at the board, and their clocks."""

import time

from coachwhip.engine import Game, Move
from coachwhip.engine.core.chess import COLOR_NAMES
from coachwhip.uci.match.clock import Clock, TimeControl
from coachwhip.uci.play.seats import Seat, seat_for


def clock_text(seconds: float) -> str:
    if seconds < 10:
        return f"0:{int(10 * seconds) / 10:04.1f}"
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"


class LiveGame:
    """Each move's node holds the mover's clock, so undoing, saving and loading need nothing more."""

    def __init__(self, game: Game, seats: list[Seat], control: TimeControl | None = None) -> None:
        self.game, self.seats, self.control = game, seats, control  # Black's seat first
        self.spent = 0.0  # on the current move, before the clock last started
        self._running_since: float | None = None

    @property
    def mover(self) -> Seat:
        return self.seats[self.game.position.turn]

    @property
    def humans(self) -> list[bool]:
        return [color for color in (True, False) if self.seats[color].is_human]

    @property
    def opponent(self) -> Seat | None:
        """The computer, if one person plays it."""
        return self.seats[not self.humans[0]] if len(self.humans) == 1 else None

    def swap_sides(self) -> None:
        """A person who goes by the name of their colour takes the new one's."""
        self.seats = [
            seat_for(seat.who, color, "" if seat.name in COLOR_NAMES else seat.name)
            for color, seat in zip((False, True), reversed(self.seats), strict=True)
        ]

    def _elapsed(self) -> float:
        return self.spent + (0.0 if self._running_since is None else time.monotonic() - self._running_since)

    def run_clock(self, running: bool) -> None:
        self.spent, self._running_since = self._elapsed(), time.monotonic() if running else None

    def clock(self, color: bool, plies: int | None = None) -> Clock:
        """As it stood after that side's last move, or the last within `plies`. There must be a control."""
        assert self.control
        own = self.game.mainline()[self.game.position.root().turn != color : plies : 2]
        left = next((seconds for node in reversed(own) if (seconds := node.clock()) is not None), None)
        return Clock(self.control, self.control.seconds if left is None else left, len(own))

    def time_left(self, color: bool) -> float:
        return max(self.clock(color).left - (self._elapsed() if color == self.game.position.turn else 0), 0.0)

    def _reset_turn(self) -> None:
        self.spent, self._running_since = 0.0, None

    def play(self, move: Move, seconds: float | None = None) -> None:
        """A program's `seconds` are given, so that starting it is not on its clock."""
        clock = self.clock(self.game.position.turn) if self.control else None
        node = self.game.push(move)
        if clock:
            node.set_clock(round(clock.after_move(self._elapsed() if seconds is None else seconds).left, 1))
        self.game.claim_draw()
        self._reset_turn()

    def plies_to_undo(self) -> int:
        """As many as let a person move again, or 0 if the game has not so many."""
        plies = 2 if self.opponent and self.mover.is_human else 1
        return plies if plies <= self.game.plies else 0

    def go_back_to(self, plies: int) -> None:
        """Takes back the later moves, and any ending that the board does not show."""
        while self.game.plies > plies:
            self.game.pop()
        self.game.ruling, self.game.recorded = None, "*"
        self.game.tags.pop("Termination", None)
        self.game.tags["Result"] = "*"
        self._reset_turn()

    def flag_has_fallen(self) -> bool:
        """Ends the game if a person is out of time. A program's time is watched where it is asked to move."""
        turn = self.game.position.turn
        fallen = (
            bool(self.control)
            and self.mover.is_human
            and not self.game.is_over()
            and self.time_left(turn) <= 0
        )
        if fallen:
            self.game.flag_falls(turn)
        return fallen
