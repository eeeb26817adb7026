"""A game in progress: who sits at the board, and their clocks."""

import re
import time

from coachwhip.engine import Game, Move
from coachwhip.uci.match.clock import Clock, TimeControl
from coachwhip.uci.play.seats import Seat

_CLOCK_COMMENT = re.compile(r"\[%clk\s+([\d:.]+)\]")


def write_time(seconds: float) -> str:
    minutes, tenths = divmod(round(10 * seconds), 600)
    return f"{minutes // 60}:{minutes % 60:02}:{tenths / 10:04.1f}"


def read_time(text: str) -> float | None:
    found = re.fullmatch(r"(\d{1,4}):(\d\d?):(\d\d?(?:\.\d+)?)", text)
    return found and 3600 * int(found[1]) + 60 * int(found[2]) + float(found[3])


class LiveGame:
    """Each move's comment holds the mover's clock, so undoing, saving and loading need nothing more."""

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

    def _elapsed(self) -> float:
        return self.spent + (0.0 if self._running_since is None else time.monotonic() - self._running_since)

    def run_clock(self, running: bool) -> None:
        self.spent, self._running_since = self._elapsed(), time.monotonic() if running else None

    def clock(self, color: bool) -> Clock:
        """As it stood after that side's last move. There must be a time control."""
        assert self.control
        plies = range(self.game.plies - (self.game.position.turn == color), 0, -2)
        stamps = (_CLOCK_COMMENT.search(self.game.comments.get(ply, "")) for ply in plies)
        left = next(
            (seconds for stamp in stamps if stamp and (seconds := read_time(stamp[1])) is not None), None
        )
        return Clock(self.control, self.control.seconds if left is None else left, len(plies))

    def time_left(self, color: bool) -> float:
        return max(self.clock(color).left - (self._elapsed() if color == self.game.position.turn else 0), 0.0)

    def _reset_turn(self) -> None:
        self.spent, self._running_since = 0.0, None

    def play(self, move: Move, seconds: float | None = None) -> None:
        """A program's `seconds` are given, so that starting it is not on its clock."""
        comment = ""
        if self.control:
            clock = self.clock(self.game.position.turn).after_move(
                self._elapsed() if seconds is None else seconds
            )
            comment = f"[%clk {write_time(clock.left)}]"
        self.game.push(move, comment)
        self.game.claim_draw()
        self._reset_turn()

    def undo(self) -> bool:
        """Takes moves back until a person is to move. False if there is none to take."""
        plies = 2 if len(self.humans) == 1 and self.mover.is_human else 1
        if self.game.plies < plies:
            return False
        for _ in range(plies):
            self.game.pop()
        self._reset_turn()
        return True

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
