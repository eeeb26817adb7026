"""Time controls, and one side's clock."""

import re
from typing import NamedTuple

_NUMBER = r"\d{1,6}(?:\.\d*)?|\.\d+"
_FORM = re.compile(rf"(?:(\d{{1,4}})/)?(?:(\d{{1,4}}):)?({_NUMBER})(?:\+({_NUMBER}))?", re.ASCII)


class TimeControl(NamedTuple):
    seconds: float
    increment: float = 0.0
    period: int = 0  # the moves after which `seconds` are added again; 0 for never

    def __str__(self) -> str:
        """As PGN's TimeControl tag has it."""
        period, increment = (
            f"{self.period}/" if self.period else "",
            f"+{self.increment:g}" if self.increment else "",
        )
        return f"{period}{self.seconds:g}{increment}"


def parse_time_control(text: str) -> TimeControl:
    found = _FORM.fullmatch(text.strip())
    seconds = 60 * int(found[2] or 0) + float(found[3]) if found else 0
    if not found or seconds <= 0 or (found[1] and not int(found[1])):
        raise ValueError(f"{text[:40]!r} is not a time control in seconds, like 300+2, 5:00+2 or 40/60")
    return TimeControl(seconds, float(found[4] or 0), int(found[1] or 0))


class Clock(NamedTuple):
    control: TimeControl
    left: float
    moves: int = 0

    @classmethod
    def start(cls, control: TimeControl) -> "Clock":
        return cls(control, control.seconds)

    @property
    def moves_to_go(self) -> int | None:
        return self.control.period - self.moves % self.control.period if self.control.period else None

    def after_move(self, seconds: float) -> "Clock":
        refill = self.control.seconds if self.moves_to_go == 1 else 0.0
        return Clock(
            self.control, max(self.left - seconds, 0.0) + self.control.increment + refill, self.moves + 1
        )
