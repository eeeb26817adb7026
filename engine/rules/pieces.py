"""Colours, pieces and the names of squares, numbered as in python-chess."""

from coachwhip.engine.core.chess import SQUARE_NAMES
from coachwhip.engine.core.chess import SquareSet as SquareSet
from coachwhip.engine.core.position.piece import CODES_BY_SYMBOL as CODES_BY_SYMBOL
from coachwhip.engine.core.position.piece import PIECE_SYMBOLS
from coachwhip.engine.core.position.piece import PIECES_BY_CODE as PIECES_BY_CODE
from coachwhip.engine.core.position.piece import Piece as Piece

Color = bool
PieceType = int

WHITE = True
BLACK = False
COLORS = [WHITE, BLACK]
COLOR_NAMES = ("black", "white")
PIECE_TYPES = [1, 2, 3, 4, 5, 6]
PIECE_NAMES = ("", "pawn", "knight", "bishop", "rook", "queen", "king")
PIECE_POINTS = (0, 1, 3, 3, 5, 9, 0)


def piece_symbol(piece_type: PieceType) -> str:
    return PIECE_SYMBOLS[piece_type]


def piece_name(piece_type: PieceType) -> str:
    return PIECE_NAMES[piece_type]


def square_name(square: int) -> str:
    if not 0 <= square < 64:
        raise IndexError(f"a square is a number from 0 to 63, not {square}")
    return SQUARE_NAMES[square]


def parse_square(name: str) -> int:
    if name not in SQUARE_NAMES:
        raise ValueError(f"{name[:20]!r} is not a square: those go from a1 to h8")
    return SQUARE_NAMES.index(name)
