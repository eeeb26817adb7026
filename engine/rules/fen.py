"""What the core knows of FEN beside `Position` itself."""

from typing import NamedTuple

from coachwhip.engine.core.chess import STARTING_FEN as STARTING_FEN
from coachwhip.engine.core.chess import NotatedPosition
from coachwhip.engine.core.chess import dropped_castling as dropped_castling
from coachwhip.engine.core.chess import write_board as write_board

STARTING_BOARD_FEN = STARTING_FEN.split()[0]


class Setup(NamedTuple):
    pieces: bytes  # a piece code for each square
    turn: bool


def read_fen(fen: str, chess960: bool) -> Setup:
    position = NotatedPosition(fen, chess960=chess960)
    return Setup(position._pieces, position.turn)
