"""Finding a mate in one, which is most of the prover's work."""

import cython

if not cython.compiled:
    from ..intrinsics import lowest_bit, popcount
    from ..rules.attacks import BETWEEN, DIAGONALS, KING_ATTACKS, STRAIGHTS, bit, several
    from ..rules.board import (
        checking_squares,
        diagonal_sliders,
        kind_at,
        king_of,
        occupancy,
        origin_of,
        special_of,
        straight_sliders,
        target_of,
    )
    from ..rules.constants import ALL_MOVES, KING, NO_MOVE, PAWN
    from ..rules.makemove import make_move
    from ..rules.movegen import generate, has_legal_move
    from ..rules.types import Bitboard, BitboardByKind, BoardRef, MoveCode
    from .types import StepRef


@cython.cfunc
@cython.nogil
@cython.inline
def flights_of(board: BoardRef) -> cython.int:
    return popcount(KING_ATTACKS[king_of(board, board.turn)] & ~(board.danger | board.colors[board.turn]))


@cython.cfunc
@cython.nogil
@cython.inline
def screens_of(board: BoardRef) -> Bitboard:
    """The men that alone stand between a slider of the side to move and the other king."""
    king = king_of(board, board.turn ^ 1)
    snipers = DIAGONALS[king] & diagonal_sliders(board) | STRAIGHTS[king] & straight_sliders(board)
    snipers &= board.colors[board.turn]
    screens: Bitboard = 0
    while snipers:
        between = BETWEEN[king][lowest_bit(snipers)] & occupancy(board)
        screens |= 0 if several(between) else between
        snipers &= snipers - 1
    return screens


@cython.cfunc
@cython.nogil
def mating_move(step: StepRef) -> MoveCode:
    """NO_MOVE if there is none. Only the moves that may check are made."""
    board: BoardRef = cython.address(step.board)
    child: BoardRef = cython.address(step[1].board)
    checks, screens = cython.declare(BitboardByKind), screens_of(board)
    for kind in range(PAWN, KING + 1):
        checks[kind] = checking_squares(board, kind)
    for index in range(generate(board, ALL_MOVES, step.moves)):
        move: MoveCode = step.moves[index]
        origin = origin_of(move)
        if checks[kind_at(board, origin)] & bit(target_of(move)) | screens & bit(origin) or special_of(move):
            make_move(child, board, move)
            if child.checkers and not flights_of(child) and not has_legal_move(child):
                return move
    return NO_MOVE
