"""Static exchange evaluation: what a move wins if both sides go on capturing on its square."""

import cython

if not cython.compiled:
    from ..intrinsics import lowest_bit
    from .attacks import bishop_attacks, bit, rook_attacks
    from .board import (
        attackers_of,
        diagonal_sliders,
        kind_at,
        occupancy,
        origin_of,
        promotion_of,
        special_of,
        straight_sliders,
        target_of,
        victim_of,
    )
    from .constants import CASTLING, EN_PASSANT, KING, MINOR_VALUE, PAWN, PAWN_VALUE, QUEEN_VALUE, ROOK_VALUE
    from .types import BoardRef, ByKind, Kind, MoveCode, Score

WORTH = cython.declare(ByKind, [0, PAWN_VALUE, MINOR_VALUE, MINOR_VALUE, ROOK_VALUE, QUEEN_VALUE, 0])


@cython.cfunc
@cython.nogil
@cython.inline
def gain_of(board: BoardRef, move: MoveCode) -> Score:
    promoted: Score = WORTH[promotion_of(move)] - PAWN_VALUE if promotion_of(move) else 0
    return WORTH[victim_of(board, move)] + promoted


@cython.cfunc
@cython.nogil
def see_at_least(board: BoardRef, move: MoveCode, threshold: Score) -> cython.bint:
    """Whether the exchange gains `threshold` or more. Pins are ignored."""
    origin, target = origin_of(move), target_of(move)
    surplus: Score = gain_of(board, move) - threshold
    if surplus < 0:
        return False
    unanswerable: cython.bint = not board.danger & (bit(origin) | bit(target))
    surplus -= WORTH[promotion_of(move) if promotion_of(move) else kind_at(board, origin)]
    if surplus >= 0 or unanswerable or special_of(move) == CASTLING:
        return True

    occupied = occupancy(board) & ~(bit(origin) | (bit(target ^ 8) if special_of(move) == EN_PASSANT else 0))
    attackers = attackers_of(board, target, occupied) & occupied
    side = board.turn ^ 1  # the side that loses the argument if the captures end here
    while attackers & board.colors[side]:
        kind: Kind = PAWN
        while not attackers & board.colors[side] & board.kinds[kind]:
            kind += 1
        if kind == KING and attackers & board.colors[side ^ 1]:
            break
        occupied ^= bit(lowest_bit(attackers & board.colors[side] & board.kinds[kind]))
        side ^= 1
        surplus = -surplus - 1 - WORTH[kind]
        if surplus >= 0:
            break
        attackers |= bishop_attacks(target, occupied) & diagonal_sliders(board)
        attackers = (attackers | (rook_attacks(target, occupied) & straight_sliders(board))) & occupied
    return side != board.turn
