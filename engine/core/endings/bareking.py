"""Mating a bare king. Every such position is won, so a fitted evaluation cannot tell progress."""

import cython

if not cython.compiled:
    from ..intrinsics import lowest_bit, popcount
    from ..rules.attacks import DARK_SQUARES, several
    from ..rules.board import king_of, straight_sliders
    from ..rules.constants import BISHOP, BLACK, KING, KNIGHT, LEAST_WIN, PAWN, WHITE
    from ..rules.exchange import WORTH
    from ..rules.types import BoardRef, Color, Score, Square
    from .constants import (
        HUNT_BASE,
        HUNT_CORNER_STEP,
        HUNT_EDGE_STEP,
        HUNT_KING_STEP,
        HUNT_KNIGHT_STEP,
    )


@cython.cfunc
@cython.nogil
@cython.inline
def centre_distance(square: Square) -> cython.int:
    """From 0 on the four centre squares to 6 in a corner."""
    return (abs(2 * (square & 7) - 7) + abs(2 * (square >> 3) - 7)) // 2 - 1


@cython.cfunc
@cython.nogil
@cython.inline
def is_bare_king_hunt(board: BoardRef) -> cython.bint:
    """Whether one side has only its king, and the other has pieces that force mate."""
    if several(board.colors[WHITE]) and several(board.colors[BLACK]):
        return False
    bishops = board.kinds[BISHOP]
    if straight_sliders(board) or (bishops and board.kinds[KNIGHT]):
        return True
    return bishops & DARK_SQUARES != 0 and bishops & ~DARK_SQUARES != 0


@cython.cfunc
@cython.nogil
@cython.inline
def walking_distance(square: Square, other: Square) -> cython.int:
    return abs((square & 7) - (other & 7)) + abs((square >> 3) - (other >> 3))


@cython.cfunc
@cython.nogil
def hunt_bare_king(board: BoardRef) -> Score:
    """The score for the side to move: the king is driven to the edge, and the other king follows it."""
    hunter: Color = WHITE if several(board.colors[WHITE]) else BLACK
    prey, king = king_of(board, hunter ^ 1), king_of(board, hunter)
    file, rank = prey & 7, prey >> 3
    score: Score = HUNT_BASE + HUNT_EDGE_STEP * centre_distance(prey)
    score -= HUNT_KING_STEP * walking_distance(prey, king)
    for kind in range(PAWN, KING):
        score += WORTH[kind] * popcount(board.kinds[kind])
    if not straight_sliders(board) and not several(board.kinds[BISHOP]):
        # Bishop and knight mate only in a corner of the bishop's shade.
        score += HUNT_CORNER_STEP * abs(
            file + rank - 7 if board.kinds[BISHOP] & DARK_SQUARES else file - rank
        )
        score -= HUNT_KNIGHT_STEP * walking_distance(prey, lowest_bit(board.kinds[KNIGHT]))
    score = min(score, LEAST_WIN - 1)
    return score if board.turn == hunter else -score
