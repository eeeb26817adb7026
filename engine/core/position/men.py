"""Who stands where, who attacks what, and who is pinned."""

from typing import Any

import cython

from coachwhip.engine.core.position.piece import PIECES_BY_CODE, Piece

if not cython.compiled:
    from ..intrinsics import highest_bit, lowest_bit, popcount
    from ..rules.attacks import (
        BETWEEN,
        DIAGONALS,
        EVERYWHERE,
        STRAIGHTS,
        bit,
        line_through,
    )
    from ..rules.baseposition import BasePosition
    from ..rules.board import (
        attackers_of,
        attacks_from,
        diagonal_sliders,
        kind_at,
        king_of,
        men,
        occupancy,
        straight_sliders,
    )
    from ..rules.constants import BISHOP, BLACK, KING, KNIGHT, PAWN, PIECE_SLOTS, QUEEN, ROOK, WHITE
    from ..rules.squareset import IntoSquareSet, SquareSet, as_square_set, check_square, square_set
    from ..rules.types import Bitboard, BoardRef, Color, Square

PIECE_OBJECTS = cython.declare(list[Any], list(map(PIECES_BY_CODE.get, range(PIECE_SLOTS))))
MaybeSquares = IntoSquareSet | None


@cython.cfunc
@cython.inline
def check_kind(kind: cython.Py_ssize_t) -> object:
    if not PAWN <= kind <= KING:
        raise ValueError(f"a piece type is a number from PAWN (1) to KING (6), not {kind}")
    return None


@cython.cfunc
@cython.nogil
def pin_line(board: BoardRef, color: Color, square: Square) -> Bitboard:
    """The line that a man of `color` on `square` could not leave, or the whole board."""
    king = king_of(board, color)
    snipers = (DIAGONALS[king] & diagonal_sliders(board)) | (STRAIGHTS[king] & straight_sliders(board))
    snipers &= board.colors[color ^ 1]
    while snipers:
        if BETWEEN[king][lowest_bit(snipers)] & (occupancy(board) | bit(square)) == bit(square):
            return line_through(king, square)
        snipers &= snipers - 1
    return EVERYWHERE


@cython.cclass
class MenQueries(BasePosition):
    """A `cython.bint` argument arrives as 0 or 1, which are BLACK and WHITE."""

    @property
    def occupied(self) -> int:
        return occupancy(self.current())

    @property
    def occupied_co(self) -> tuple[int, int]:
        """The men of each colour, as bitboards: `occupied_co[WHITE]`."""
        return self.current().colors[BLACK], self.current().colors[WHITE]

    @property
    def pawns(self) -> int:
        return self.current().kinds[PAWN]

    @property
    def knights(self) -> int:
        return self.current().kinds[KNIGHT]

    @property
    def bishops(self) -> int:
        return self.current().kinds[BISHOP]

    @property
    def rooks(self) -> int:
        return self.current().kinds[ROOK]

    @property
    def queens(self) -> int:
        return self.current().kinds[QUEEN]

    @property
    def kings(self) -> int:
        return self.current().kinds[KING]

    def king(self, color: cython.bint) -> int:
        return king_of(self.current(), color)

    def piece_count(self) -> int:
        return popcount(occupancy(self.current()))

    def piece_at(self, square: cython.Py_ssize_t) -> Piece | None:
        check_square(square)
        return PIECE_OBJECTS[self.current().squares[square]]  # type: ignore[no-any-return]

    def piece_type_at(self, square: cython.Py_ssize_t) -> int | None:
        check_square(square)
        return kind_at(self.current(), square) if self.current().squares[square] else None

    def color_at(self, square: cython.Py_ssize_t) -> bool | None:
        check_square(square)
        return self.current().squares[square] & 1 == WHITE if self.current().squares[square] else None

    def piece_map(self, *, mask: MaybeSquares = None) -> dict[int, Piece]:
        """The men by their squares, from h8 down to a1."""
        squares: Bitboard = EVERYWHERE if mask is None else as_square_set(mask).mask
        squares &= occupancy(self.current())
        found = {}
        while squares:
            square = highest_bit(squares)
            found[square] = PIECE_OBJECTS[self.current().squares[square]]
            squares ^= bit(square)
        return found

    def pieces(self, piece_type: cython.Py_ssize_t, color: cython.bint) -> SquareSet:
        check_kind(piece_type)
        return square_set(men(self.current(), piece_type, color))

    def pieces_mask(self, piece_type: cython.Py_ssize_t, color: cython.bint) -> int:
        check_kind(piece_type)
        return men(self.current(), piece_type, color)

    def attacks(self, square: cython.Py_ssize_t) -> SquareSet:
        """What the man on `square` attacks or defends, pinned or not."""
        check_square(square)
        return square_set(attacks_from(self.current(), square))

    def attacks_mask(self, square: cython.Py_ssize_t) -> int:
        check_square(square)
        return attacks_from(self.current(), square)

    @cython.final
    @cython.cfunc
    def _attackers(self, color: Color, square: cython.Py_ssize_t, occupied: MaybeSquares) -> SquareSet:
        check_square(square)
        blockers: Bitboard = occupancy(self.current()) if occupied is None else as_square_set(occupied).mask
        return square_set(attackers_of(self.current(), square, blockers) & self.current().colors[color])

    def attackers(
        self, color: cython.bint, square: cython.Py_ssize_t, occupied: MaybeSquares = None
    ) -> SquareSet:
        """The men of `color` that attack `square`, pinned ones too. `occupied` is what blocks lines."""
        return self._attackers(color, square, occupied)

    def attackers_mask(
        self, color: cython.bint, square: cython.Py_ssize_t, occupied: MaybeSquares = None
    ) -> int:
        return self._attackers(color, square, occupied).mask

    def is_attacked_by(
        self, color: cython.bint, square: cython.Py_ssize_t, occupied: MaybeSquares = None
    ) -> bool:
        return self._attackers(color, square, occupied).mask != 0

    def checkers(self) -> SquareSet:
        return square_set(self.current().checkers)

    def checkers_mask(self) -> int:
        return self.current().checkers

    def pin(self, color: cython.bint, square: cython.Py_ssize_t) -> SquareSet:
        """The whole line on which `square` is pinned to the king of `color`, or all squares if it is not."""
        check_square(square)
        return square_set(pin_line(self.current(), color, square))

    def pin_mask(self, color: cython.bint, square: cython.Py_ssize_t) -> int:
        check_square(square)
        return pin_line(self.current(), color, square)

    def is_pinned(self, color: cython.bint, square: cython.Py_ssize_t) -> bool:
        check_square(square)
        return pin_line(self.current(), color, square) != EVERYWHERE
