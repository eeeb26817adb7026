"""`Piece`. This module is plain Python, which the compiled code imports."""

from typing import NamedTuple

PIECE_SYMBOLS = ("", "p", "n", "b", "r", "q", "k")
UNICODE_PIECE_SYMBOLS = dict(zip("KQRBNPkqrbnp", "♔♕♖♗♘♙♚♛♜♝♞♟", strict=True))


class Piece(NamedTuple):
    piece_type: int
    color: bool

    def symbol(self) -> str:
        """The letter of a FEN: a capital for White."""
        letter = PIECE_SYMBOLS[self.piece_type]
        return letter.upper() if self.color else letter

    def unicode_symbol(self, *, invert_color: bool = False) -> str:
        """The figurine. On a dark background the other colour's looks right."""
        return UNICODE_PIECE_SYMBOLS[self.symbol().swapcase() if invert_color else self.symbol()]

    def __str__(self) -> str:
        return self.symbol()

    @classmethod
    def from_symbol(cls, symbol: str) -> "Piece":
        if symbol not in CODES_BY_SYMBOL:
            raise ValueError(f"{symbol!r} is not a piece's letter")
        return PIECES_BY_CODE[CODES_BY_SYMBOL[symbol]]


PIECES_BY_CODE = {code: Piece(code // 2, bool(code % 2)) for code in range(2, 14)}
CODES_BY_SYMBOL = {piece.symbol(): code for code, piece in PIECES_BY_CODE.items()}
