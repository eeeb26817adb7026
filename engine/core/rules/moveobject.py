"""`Move` as Python sees it, and its translation to and from the core's move codes."""

from typing import Any

import cython

from coachwhip.engine.core.rules.errors import InvalidMoveError

if not cython.compiled:
    from .attacks import bit
    from .board import castled_king, encode_move, kind_at, origin_of, promotion_of, special_of, target_of
    from .constants import CASTLING, EN_PASSANT, KING, KNIGHT, NO_MOVE, PAWN, QUEEN
    from .movegen import is_legal_code
    from .types import Bitboard, BoardRef, Kind, MoveCode, Square

SQUARE_NAMES = tuple([file + rank for rank in "12345678" for file in "abcdefgh"])
PROMOTION_LETTERS = ("", "", "n", "b", "r", "q")
KNOWN_MOVES = cython.declare(list[Any], [None] * ((QUEEN + 1) << 12))  # by code: moves are immutable
AnyText = str  # Cython would refuse a subclass, such as NumPy's, for an argument that is declared `str`


@cython.cfunc
@cython.inline
def checked_text(text: object, what: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"{what} is a string, not {type(text).__name__}")
    return cython.cast(str, text)


@cython.cfunc
def square_named(text: str, at: cython.Py_ssize_t) -> Square:
    """The square that the two letters from `at` on name, or -1."""
    if text[at] not in "abcdefgh" or text[at + 1] not in "12345678":
        return -1
    return ord(text[at]) - ord("a") + 8 * (ord(text[at + 1]) - ord("1"))


@cython.final
@cython.cclass
class Move:
    """A move from one square to another, in no particular position. It is immutable and hashable.

    Castling is the king's move of two squares (`e1g1`), or in Chess960 the king onto its rook (`e1h1`).
    """

    code: MoveCode  # with a promotion as its only special
    text: str  # None until it is asked for

    def __cinit__(
        self, from_square: cython.Py_ssize_t, to_square: cython.Py_ssize_t, promotion: Any = None
    ) -> None:
        kind: cython.Py_ssize_t = 0 if promotion is None else promotion
        if not (0 <= from_square < 64 and 0 <= to_square < 64):
            raise ValueError(f"squares are numbers from 0 to 63, not {from_square} and {to_square}")
        if promotion is not None and not KNIGHT <= kind <= QUEEN:
            raise ValueError(f"a promotion is KNIGHT, BISHOP, ROOK or QUEEN, not {kind}")
        self.code = encode_move(from_square, to_square, kind)

    def __init__(self, from_square: int, to_square: int, promotion: int | None = None) -> None:
        pass

    @staticmethod
    def from_uci(uci: AnyText) -> "Move":
        """Reads `e2e4`, `a7a8q` or the null move `0000`."""
        return read_uci(uci)

    @staticmethod
    def null() -> "Move":
        """The move that only passes the turn. It is false."""
        return known_move(NO_MOVE)

    @property
    def from_square(self) -> int:
        return origin_of(self.code)

    @property
    def to_square(self) -> int:
        return target_of(self.code)

    @property
    def promotion(self) -> int | None:
        return special_of(self.code) if special_of(self.code) else None

    @cython.ccall
    def uci(self) -> str:
        if self.text is None:
            squares = SQUARE_NAMES[origin_of(self.code)] + SQUARE_NAMES[target_of(self.code)]
            self.text = squares + PROMOTION_LETTERS[special_of(self.code)] if self.code else "0000"
        return self.text

    def __str__(self) -> str:
        return self.uci()

    def __repr__(self) -> str:
        return f"Move.from_uci({self.uci()!r})"

    def __bool__(self) -> bool:
        return self.code != NO_MOVE

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Move):
            return NotImplemented
        return self.code == cython.cast(Move, other).code

    def __hash__(self) -> int:
        return self.code

    def __reduce__(self) -> tuple[Any, ...]:
        return Move, (self.from_square, self.to_square, self.promotion)


@cython.final
@cython.cclass
class LegalMoves(list[Move]):
    """The legal moves of a position at one moment: a list, which also answers as python-chess's does."""

    _castling_rooks = cython.declare(Bitboard, visibility="public")  # the mover's, unless in Chess960

    def count(self, move: Move | None = None) -> int:
        return len(self) if move is None else list.count(self, move)

    def __contains__(self, move: object) -> bool:
        """As for `is_legal`, castling may also be given as the king onto its rook."""
        if not isinstance(move, Move):
            return False
        code = cython.cast(Move, move).code
        origin, target = origin_of(code), target_of(code)
        if self._castling_rooks & bit(target) and code == encode_move((target & 56) + 4, target, 0):
            code = encode_move(origin, castled_king(origin, target), 0)
        for listed in cython.cast(list, self):
            if isinstance(listed, Move) and cython.cast(Move, listed).code == code:
                return True
        return False

    def __call__(self) -> "LegalMoves":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return LegalMoves, (list(self),), (None, {"_castling_rooks": self._castling_rooks})


@cython.cfunc
def read_uci(uci: object) -> Move:
    text = checked_text(uci, "a move")
    if 4 <= len(text) <= 5:
        origin, target = square_named(text, 0), square_named(text, 2)
        if origin >= 0 and target >= 0 and origin != target and (len(text) == 4 or text[4] in "nbrq"):
            kind: Kind = 0 if len(text) == 4 else PROMOTION_LETTERS.index(text[4:])
            return known_move(encode_move(origin, target, kind))
    if text != "0000":
        raise InvalidMoveError(f"{text[:20]!r} is not a move like e2e4 or a7a8q")
    return known_move(NO_MOVE)


@cython.cfunc
def known_move(code: MoveCode) -> Move:
    if KNOWN_MOVES[code] is None:
        KNOWN_MOVES[code] = Move(
            origin_of(code), target_of(code), special_of(code) if special_of(code) else None
        )
    return cython.cast(Move, KNOWN_MOVES[code])


@cython.cfunc
@cython.nogil
@cython.inline
def outer_code(move: MoveCode, chess960: cython.bint) -> MoveCode:
    """The code of the `Move` that stands for a generated move."""
    origin, target = origin_of(move), target_of(move)
    if special_of(move) == CASTLING and not chess960:
        target = castled_king(origin, target)
    return encode_move(origin, target, promotion_of(move))


@cython.cfunc
@cython.nogil
def inner_code(board: BoardRef, move: MoveCode, chess960: cython.bint) -> MoveCode:
    """The generated move that a `Move`'s code stands for, or NO_MOVE if it is illegal."""
    origin, target = origin_of(move), target_of(move)
    kind = 0 if special_of(move) else kind_at(board, origin)
    if kind == PAWN and board.en_passant == bit(target):
        move = encode_move(origin, target, EN_PASSANT)
    elif kind == KING and board.colors[board.turn] & bit(target) & board.castling:
        move = encode_move(origin, target, CASTLING)
    elif kind == KING and not chess960 and origin & 7 == 4 and abs(target - origin) == 2:
        move = encode_move(origin, (origin & 56) + (7 if target > origin else 0), CASTLING)
    return move if is_legal_code(board, move) else NO_MOVE
