"""Coachwhip's chess: positions, moves and the search. The names in `__all__` are the public API."""

from coachwhip.engine import pickles as _pickles  # noqa: F401
from coachwhip.engine.core.chess import Move
from coachwhip.engine.core.rules.constants import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK
from coachwhip.engine.core.rules.errors import (
    AmbiguousMoveError,
    IllegalMoveError,
    InvalidFenError,
    InvalidMoveError,
)
from coachwhip.engine.games.export import write_pgn
from coachwhip.engine.games.game import Game
from coachwhip.engine.games.pgn import read_pgn
from coachwhip.engine.rules.fen import STARTING_FEN
from coachwhip.engine.rules.outcome import Outcome, Termination
from coachwhip.engine.rules.pieces import BLACK, WHITE, Piece, SquareSet, parse_square, square_name
from coachwhip.engine.rules.position import Position
from coachwhip.engine.runtime.stop import Stop
from coachwhip.engine.search.engine import Engine
from coachwhip.engine.search.limits import Limits
from coachwhip.engine.search.line import Line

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
