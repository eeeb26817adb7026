"""How a game ends."""

from enum import Enum
from typing import NamedTuple


class Termination(Enum):
    CHECKMATE = 1
    STALEMATE = 2
    INSUFFICIENT_MATERIAL = 3
    SEVENTYFIVE_MOVES = 4
    FIVEFOLD_REPETITION = 5
    FIFTY_MOVES = 6
    THREEFOLD_REPETITION = 7


def result_text(winner: bool | None) -> str:
    return "1/2-1/2" if winner is None else "1-0" if winner else "0-1"


class Outcome(NamedTuple):
    termination: Termination
    winner: bool | None

    def result(self) -> str:
        """`1-0`, `0-1` or `1/2-1/2`."""
        return result_text(self.winner)
