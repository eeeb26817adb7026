"""Coachwhip's chess: positions, moves and the search. The names in `__all__` are the public API."""

from coachwhip.engine.core.chess import Move
from coachwhip.engine.core.constants import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK
from coachwhip.engine.core.errors import (
    AmbiguousMoveError,
    IllegalMoveError,
    InvalidFenError,
    InvalidMoveError,
)
from coachwhip.engine.fen import STARTING_FEN
from coachwhip.engine.game import Game
from coachwhip.engine.limits import Limits
from coachwhip.engine.outcome import Outcome, Termination
from coachwhip.engine.pgn import read_pgn, write_pgn
from coachwhip.engine.pieces import BLACK, WHITE, Piece, SquareSet, parse_square, square_name
from coachwhip.engine.position import Position
from coachwhip.engine.report import Line
from coachwhip.engine.search import Engine
from coachwhip.engine.stop import Stop

__all__ = [
    "BISHOP",
    "BLACK",
    "KING",
    "KNIGHT",
    "PAWN",
    "QUEEN",
    "ROOK",
    "STARTING_FEN",
    "WHITE",
    "AmbiguousMoveError",
    "Engine",
    "Game",
    "IllegalMoveError",
    "InvalidFenError",
    "InvalidMoveError",
    "Limits",
    "Line",
    "Move",
    "Outcome",
    "Piece",
    "Position",
    "SquareSet",
    "Stop",
    "Termination",
    "parse_square",
    "read_pgn",
    "square_name",
    "write_pgn",
]
