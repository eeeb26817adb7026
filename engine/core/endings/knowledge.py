"""What the search knows of endings without any files: the built-in tables, and draws with more men."""

import cython

if not cython.compiled:
    from ..intrinsics import popcount
    from ..rules.attacks import DARK_SQUARES, FILE_A, FILE_H, KING_ATTACKS, bit, several
    from ..rules.board import king_of, men, straight_sliders
    from ..rules.constants import BISHOP, BLACK, KING, KNIGHT, PAWN, WHITE
    from ..rules.exchange import WORTH
    from ..rules.types import BoardRef, Color, Score, Square
    from .bareking import hunt_bare_king, is_bare_king_hunt
    from .constants import SMALL_WIN_BASE


@cython.cfunc
@cython.nogil
def corner_is_held(board: BoardRef, color: Color) -> cython.bint:
    """Whether `color`, with some pawns and maybe bishops, can never drive the king from where they queen.

    That king can always step into the corner. Only a pawn of its own could undo it, by having to step in
    front of one that would then change its file.
    """
    pawns = men(board, PAWN, color)
    file = FILE_A if pawns & FILE_A else FILE_H
    corner: Square = (0 if file == FILE_A else 7) + (56 if color == WHITE else 0)
    shade = DARK_SQUARES if DARK_SQUARES & bit(corner) else ~DARK_SQUARES
    beside = FILE_A << 1 if file == FILE_A else FILE_H >> 1
    if pawns & ~file or men(board, BISHOP, color) & shade or board.kinds[PAWN] & beside:
        return False
    return (KING_ATTACKS[corner] | bit(corner)) & bit(king_of(board, color ^ 1)) != 0


@cython.cfunc
@cython.nogil
@cython.inline
def cannot_force_win(board: BoardRef, color: Color) -> cython.bint:
    """One knight, bishops of one shade, or rook pawns with the wrong bishops: only a mate at hand wins."""
    ours = board.colors[color] & ~board.kinds[KING]
    if ours & straight_sliders(board):
        return False
    if ours & board.kinds[KNIGHT]:
        return not several(ours)
    if ours & board.kinds[PAWN]:
        return corner_is_held(board, color)
    return not ours & DARK_SQUARES or not ours & ~DARK_SQUARES


@cython.cfunc
@cython.nogil
@cython.inline
def within_reach(board: BoardRef, score: Score) -> Score:
    """An estimate for the side to move, made level if it favours a side that cannot win."""
    return 0 if cannot_force_win(board, board.turn if score > 0 else board.turn ^ 1) else score


@cython.cfunc
@cython.nogil
@cython.inline
def is_fortress(board: BoardRef) -> cython.bint:
    """Whether a bare king is safe for good."""
    if several(board.colors[WHITE]) and several(board.colors[BLACK]):
        return False
    return cannot_force_win(board, WHITE if several(board.colors[WHITE]) else BLACK)


@cython.cfunc
@cython.nogil
def small_score(board: BoardRef, distance: cython.int) -> Score:
    """The evaluation of a position of the tables. A win is not scored as proven, so that the search goes
    on to look for the mate, and gives no men away just to get here."""
    if not distance:
        return 0
    if is_bare_king_hunt(board):
        return hunt_bare_king(board)
    score: Score = SMALL_WIN_BASE - abs(distance)
    for kind in range(PAWN, KING):
        score += WORTH[kind] * popcount(men(board, kind, board.turn ^ (distance < 0)))
    return score if distance > 0 else -score
