"""`Move` as Python sees it, and its translation to and from the core's move codes."""

import operator
from typing import Any

import cython

from coachwhip.engine.core.rules.errors import InvalidMoveError

if not cython.compiled:
    from .attacks import bit
    from .board import castled_king, encode_move, kind_at, origin_of, promotion_of, special_of, target_of
    from .constants import CASTLING, EN_PASSANT, KING, KNIGHT, NO_MOVE, PAWN, QUEEN
    from .movegen import is_legal_code
    from .types import BoardRef, MoveCode

SQUARE_NAMES = tuple([file + rank for rank in "12345678" for file in "abcdefgh"])
SQUARES_BY_NAME = {name: square for square, name in enumerate(SQUARE_NAMES)}
PROMOTION_LETTERS = ("", "", "n", "b", "r", "q")
KNOWN_MOVES = cython.declare(list[Any], [None] * ((QUEEN + 1) << 12))  # by code: moves are immutable


@cython.final
@cython.cclass
class Move:
    """A move from one square to another, in no particular position. It is immutable and hashable.

    Castling is the king's move of two squares (`e1g1`), or in Chess960 the king onto its rook (`e1h1`).
    """

    code: MoveCode  # with a promotion as its only special

    def __cinit__(self, from_square: Any, to_square: Any, promotion: Any = None) -> None:
        origin, target = operator.index(from_square), operator.index(to_square)
        kind = 0 if promotion is None else operator.index(promotion)
        if not (0 <= origin < 64 and 0 <= target < 64):
            raise ValueError(f"squares are numbers from 0 to 63, not {origin} and {target}")
        if promotion is not None and not KNIGHT <= kind <= QUEEN:
            raise ValueError(f"a promotion is KNIGHT, BISHOP, ROOK or QUEEN, not {kind}")
        self.code = encode_move(origin, target, kind)

    def __init__(self, from_square: int, to_square: int, promotion: int | None = None) -> None:
        pass

    @staticmethod
    def from_uci(uci: str) -> "Move":
        """Reads `e2e4`, `a7a8q` or the null move `0000`."""
        if uci == "0000":
            return Move.null()
        origin, target = SQUARES_BY_NAME.get(uci[:2]), SQUARES_BY_NAME.get(uci[2:4])
        if origin is None or target is None or origin == target or uci[4:] not in PROMOTION_LETTERS:
            raise InvalidMoveError(f"{uci[:20]!r} is not a move like e2e4 or a7a8q")
        return known_move(encode_move(origin, target, PROMOTION_LETTERS.index(uci[4:])))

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

    def uci(self) -> str:
        if self.code == NO_MOVE:
            return "0000"
        squares = SQUARE_NAMES[origin_of(self.code)] + SQUARE_NAMES[target_of(self.code)]
        return squares + PROMOTION_LETTERS[special_of(self.code)]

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

    def count(self, *move: Move) -> int:
        return list.count(self, *move) if move else len(self)

    def __call__(self) -> "LegalMoves":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return LegalMoves, (list(self),)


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
