"""Squares, colours and pieces, numbered as in python-chess."""

from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

from coachwhip.engine.core.chess import SQUARE_NAMES

WHITE = True
BLACK = False
PIECE_LETTERS = " pnbrqk"
PIECE_NAMES = ("", "pawn", "knight", "bishop", "rook", "queen", "king")
PIECE_POINTS = (0, 1, 3, 3, 5, 9, 0)


def square_name(square: int) -> str:
    if not 0 <= square < 64:
        raise IndexError(f"a square is a number from 0 to 63, not {square}")
    return SQUARE_NAMES[square]


def parse_square(name: str) -> int:
    if name not in SQUARE_NAMES:
        raise ValueError(f"{name[:20]!r} is not a square: those go from a1 to h8")
    return SQUARE_NAMES.index(name)


class Piece(NamedTuple):
    piece_type: int
    color: bool

    def symbol(self) -> str:
        """The letter of a FEN: a capital for White."""
        letter = PIECE_LETTERS[self.piece_type]
        return letter.upper() if self.color else letter

    def __str__(self) -> str:
        return self.symbol()

    @classmethod
    def from_symbol(cls, symbol: str) -> "Piece":
        if symbol not in CODES_BY_SYMBOL:
            raise ValueError(f"{symbol!r} is not a piece's letter")
        return PIECES_BY_CODE[CODES_BY_SYMBOL[symbol]]


PIECES_BY_CODE = {code: Piece(code // 2, bool(code % 2)) for code in range(2, 14)}
CODES_BY_SYMBOL = {piece.symbol(): code for code, piece in PIECES_BY_CODE.items()}


class SquareSet(Set[int]):
    """An immutable set of squares, from a bitboard or from squares. It iterates from a1 to h8."""

    __slots__ = ("mask",)

    def __init__(self, squares: int | Iterable[int] = 0) -> None:
        self.mask = squares & (1 << 64) - 1 if isinstance(squares, int) else sum({1 << s for s in squares})

    def __contains__(self, square: object) -> bool:
        return isinstance(square, int) and square >= 0 and bool(self.mask >> square & 1)

    def __iter__(self) -> Iterator[int]:
        rest = self.mask
        while rest:
            yield (rest & -rest).bit_length() - 1
            rest &= rest - 1

    def __len__(self) -> int:
        return self.mask.bit_count()

    def __int__(self) -> int:
        return self.mask

    def __repr__(self) -> str:
        return f"SquareSet({list(self)})"
