"""Which moves there are, and what a move would do."""

from collections.abc import Iterator
from typing import Any

import cython

if not cython.compiled:
    from ..rules.attacks import EVERYWHERE, PAWN_ATTACKS, bit, own_rank
    from ..rules.baseposition import make_or_pass
    from ..rules.board import kind_at, men, origin_of, target_of, victim_of
    from ..rules.constants import ALL_MOVES, KING, NO_MOVE, NOISY_MOVES, PAWN, ROOK
    from ..rules.movegen import generate, has_legal_move
    from ..rules.moveobject import LegalMoves, Move, inner_code, known_move, outer_code
    from ..rules.squareset import as_square_set
    from ..rules.types import Bitboard, Board, BoardRef, Color, MoveBuffer, MoveCode
    from .men import MaybeSquares, MenQueries


@cython.cfunc
@cython.nogil
@cython.inline
def touched_by(move: MoveCode) -> Bitboard:
    """Nothing, for the null move."""
    return bit(origin_of(move)) ^ bit(target_of(move))


@cython.cfunc
@cython.nogil
def takes_en_passant(board: BoardRef, move: MoveCode) -> cython.bint:
    takes = PAWN_ATTACKS[board.turn][origin_of(move)] & board.en_passant & bit(target_of(move))
    return takes != 0 and kind_at(board, origin_of(move)) == PAWN


@cython.cfunc
@cython.nogil
def resets_clock(board: BoardRef, move: MoveCode) -> cython.bint:
    return touched_by(move) & (board.kinds[PAWN] | board.colors[board.turn ^ 1]) != 0


@cython.cfunc
@cython.nogil
def castling_side(board: BoardRef, move: MoveCode) -> cython.int:
    """1 or -1 if a king goes towards the h-file or the a-file as only castling lets it, and otherwise 0."""
    files = (target_of(move) & 7) - (origin_of(move) & 7)
    onto_rook: cython.bint = men(board, ROOK, board.turn) & bit(target_of(move)) != 0
    if kind_at(board, origin_of(move)) != KING or not (abs(files) > 1 or onto_rook):
        return 0
    return (files > 0) - (files < 0)


@cython.cfunc
@cython.nogil
def castling_rooks(board: BoardRef, color: Color, side: cython.int) -> Bitboard:
    """The rook with which `color` may still castle towards the h-file (1) or the a-file (-1)."""
    west = men(board, KING, color) - 1
    return board.castling & board.colors[color] & (~west if side > 0 else west)


@cython.cclass
class MoveQueries(MenQueries):
    @property
    def legal_moves(self) -> LegalMoves:
        board, moves = self.current(), cython.declare(MoveBuffer)
        count, rooks = generate(board, ALL_MOVES, moves), board.castling & board.colors[board.turn]
        found: LegalMoves = LegalMoves.__new__(LegalMoves)
        found._castling_rooks = 0 if self.is_960 else rooks
        as_list: list[Any] = cython.cast(list, found)
        as_list.append(None)
        found *= count  # grows once, where appending would grow five times
        for index in range(count):
            as_list[index] = known_move(outer_code(moves[index], self.is_960))
        return found

    @cython.final
    @cython.cfunc
    def _select(self, from_mask: MaybeSquares, to_mask: MaybeSquares, captures: cython.bint) -> list[Any]:
        origins: Bitboard = EVERYWHERE if from_mask is None else as_square_set(from_mask).mask
        targets: Bitboard = EVERYWHERE if to_mask is None else as_square_set(to_mask).mask
        moves, found = cython.declare(MoveBuffer), []
        for index in range(generate(self.current(), NOISY_MOVES if captures else ALL_MOVES, moves)):
            move: MoveCode = moves[index]
            wanted: cython.bint = not captures or victim_of(self.current(), move) != 0
            if wanted and origins & bit(origin_of(move)) and targets & bit(target_of(move)):
                found.append(known_move(outer_code(move, self.is_960)))
        return found

    def generate_legal_moves(
        self, from_mask: MaybeSquares = None, to_mask: MaybeSquares = None
    ) -> Iterator[Move]:
        """The legal moves from and to those squares. Castling counts as going to the rook's square."""
        return iter(self._select(from_mask, to_mask, False))

    def generate_legal_captures(
        self, from_mask: MaybeSquares = None, to_mask: MaybeSquares = None
    ) -> Iterator[Move]:
        return iter(self._select(from_mask, to_mask, True))

    def is_legal(self, move: Move) -> bool:
        return inner_code(self.current(), move.code, self.is_960) != NO_MOVE

    def is_capture(self, move: Move) -> bool:
        board = self.current()
        return (
            touched_by(move.code) & board.colors[board.turn ^ 1] != 0
            or takes_en_passant(board, move.code) != 0
        )

    def is_en_passant(self, move: Move) -> bool:
        return takes_en_passant(self.current(), move.code) != 0

    def is_zeroing(self, move: Move) -> bool:
        """Whether `move` captures or moves a pawn."""
        return resets_clock(self.current(), move.code) != 0

    def is_irreversible(self, move: Move) -> bool:
        """Whether `move` captures, moves a pawn, or gives up a right to castle or to take en passant."""
        board = self.current()
        guarded = board.castling
        if board.castling & own_rank(board.turn, 0):
            guarded |= men(board, KING, board.turn)
        loses_right: cython.bint = touched_by(move.code) & guarded != 0 or board.en_passant_key != 0
        return loses_right != 0 or resets_clock(board, move.code) != 0

    def is_castling(self, move: Move) -> bool:
        """Whether `move` has the shape of castling, legal or not."""
        return castling_side(self.current(), move.code) != 0

    def is_kingside_castling(self, move: Move) -> bool:
        return castling_side(self.current(), move.code) > 0

    def is_queenside_castling(self, move: Move) -> bool:
        return castling_side(self.current(), move.code) < 0

    @cython.final
    @cython.cfunc
    def _try(self, child: BoardRef, move: Move) -> object:
        code: MoveCode = inner_code(self.current(), move.code, self.is_960)
        self._check_move(move, code)
        make_or_pass(child, self.current(), code)
        return None

    def gives_check(self, move: Move) -> bool:
        child = cython.declare(Board)
        self._try(cython.address(child), move)
        return child.checkers != 0

    def gives_checkmate(self, move: Move) -> bool:
        child = cython.declare(Board)
        self._try(cython.address(child), move)
        return child.checkers != 0 and not has_legal_move(cython.address(child))

    def has_legal_en_passant(self) -> bool:
        return self.current().en_passant_key != 0

    def has_castling_rights(self, color: cython.bint) -> bool:
        return self.current().castling & self.current().colors[color] != 0

    def has_kingside_castling_rights(self, color: cython.bint) -> bool:
        return castling_rooks(self.current(), color, 1) != 0

    def has_queenside_castling_rights(self, color: cython.bint) -> bool:
        return castling_rooks(self.current(), color, -1) != 0
