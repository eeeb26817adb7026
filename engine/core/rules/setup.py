"""Turns men that were put on a board into a position that can be played, or says why they are none."""

import cython

from coachwhip.engine.core.rules.errors import InvalidFenError

if not cython.compiled:
    from ..intrinsics import highest_bit, lowest_bit, popcount
    from .attacks import BACK_RANKS, advance, bit, own_rank
    from .board import attackers_of, king_of, men, occupancy, survey
    from .constants import BLACK, KING, PAWN, ROOK, WHITE
    from .makemove import TURN_KEY, key_rights
    from .types import Bitboard, BoardRef, Color

COLOR_NAMES = ("Black", "White")


@cython.cfunc
def flaw_of(board: BoardRef) -> str:
    """Why the men cannot be played from, or "". The generator relies on there being no such flaw."""
    for color in range(2):
        kings = popcount(men(board, KING, color))
        if kings != 1:
            return f"{COLOR_NAMES[color]} has {kings if kings else 'no'} kings, and needs exactly one"
    if board.kinds[PAWN] & BACK_RANKS:
        square = lowest_bit(board.kinds[PAWN] & BACK_RANKS)
        return f"a pawn stands on a back rank, at {'abcdefgh'[square & 7]}{(square >> 3) + 1}"
    us = board.turn
    if attackers_of(board, king_of(board, us ^ 1), occupancy(board)) & board.colors[us]:
        return f"{COLOR_NAMES[us ^ 1]} is in check, but it is {COLOR_NAMES[us]}'s turn"
    return ""


@cython.cfunc
@cython.nogil
def possible_castling(board: BoardRef, color: Color, claimed: Bitboard, chess960: cython.bint) -> Bitboard:
    """The claimed rooks that the board does not contradict: at most one on each side of the king."""
    king = king_of(board, color)
    rooks = claimed & men(board, ROOK, color) & own_rank(color, 0)
    if not bit(king) & own_rank(color, 0):
        return 0
    if not chess960:
        return rooks & (bit(king - 4) | bit(king + 3)) if king & 7 == 4 else 0
    west, east = rooks & (bit(king) - 1), rooks & ~(bit(king) - 1)
    return (bit(lowest_bit(west)) if west else 0) | (bit(highest_bit(east)) if east else 0)


@cython.cfunc
@cython.nogil
def possible_en_passant(board: BoardRef, claimed: Bitboard) -> Bitboard:
    us, empty = board.turn, ~occupancy(board)
    return claimed & own_rank(us, 5) & empty & advance(us ^ 1, empty) & advance(us, men(board, PAWN, us ^ 1))


@cython.cfunc
def finish_setup(board: BoardRef, chess960: cython.bint) -> object:
    """Given the men, the turn and the claimed rights, drops impossible rights and fills in the rest."""
    flaw = flaw_of(board)
    if flaw:
        raise InvalidFenError(flaw)
    claimed = board.castling
    board.castling = possible_castling(board, WHITE, claimed, chess960)
    board.castling |= possible_castling(board, BLACK, claimed, chess960)
    board.en_passant = possible_en_passant(board, board.en_passant)
    board.key ^= TURN_KEY if board.turn == WHITE else 0
    key_rights(board, board.castling)
    survey(board, board.turn)
    return None
