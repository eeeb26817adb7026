"""What the attacks on the board tell of a quiet move before it is made. Pins and batteries are ignored."""

import cython

if not cython.compiled:
    from ..intrinsics import lowest_bit
    from ..lanes import Lanes, if_in, if_in_nth
    from ..rules.attacks import (
        KING_ATTACKS,
        bit,
        pawn_attacks,
        piece_attacks,
    )
    from ..rules.board import (
        attacks_from,
        checking_squares,
        occupancy,
        target_of,
    )
    from ..rules.constants import BISHOP, KING, KNIGHT, NO_MOVE, PAWN, QUEEN, ROOK
    from ..rules.cover import find_cover, passed_squares, posts_against
    from ..rules.types import Bitboard, BoardRef, Cover, MoveCode
    from .tunables import (
        CHECK_ORDER_BONUS,
        CROSSFIRE_ORDER_PENALTY,
        ESCAPE_ORDER_BONUS,
        FRESH_THREAT_ORDER_BONUS,
        GUARD_ORDER_BONUS,
        HARRY_ORDER_BONUS,
        LESSER_ORDER_PENALTY,
        RAID_ORDER_BONUS,
        RESCUE_ORDER_BONUS,
        SUPPORT_ORDER_BONUS,
        UNSAFE_ORDER_PENALTY,
    )
    from .types import Bitboards, ProspectsRef


@cython.cfunc
@cython.nogil
@cython.inline
def find_posts(posts: Bitboards, board: BoardRef, targets: Bitboard) -> cython.void:
    """`posts_against` for each kind of the side to move, in one loop."""
    posts[PAWN] = pawn_attacks(board.turn ^ 1, targets)
    posts[KNIGHT] = posts[BISHOP] = posts[ROOK] = posts[KING] = 0
    while targets:
        for kind in range(KNIGHT, QUEEN):
            posts[kind] |= piece_attacks(kind, lowest_bit(targets), occupancy(board))
        posts[KING] |= KING_ATTACKS[lowest_bit(targets)]
        targets &= targets - 1
    posts[QUEEN] = posts[BISHOP] | posts[ROOK]


@cython.cfunc
@cython.nogil
@cython.inline
def find_harrying_posts(posts: Bitboards, board: BoardRef, foes: Bitboard) -> cython.void:
    """The same against those of `foes` that are worth more than the kind."""
    majors = foes & (board.kinds[ROOK] | board.kinds[QUEEN])
    posts[PAWN] = pawn_attacks(board.turn ^ 1, foes & ~board.kinds[PAWN])
    posts[KNIGHT], posts[BISHOP] = posts_against(board, KNIGHT, majors), posts_against(board, BISHOP, majors)
    posts[ROOK] = posts_against(board, ROOK, foes & board.kinds[QUEEN])
    posts[QUEEN] = posts[KING] = 0


@cython.cfunc
@cython.nogil
@cython.inline
def attacked_by_move(board: BoardRef, move: MoveCode) -> Bitboard:
    """By the man that has just made it. None after a pass or castling."""
    square = target_of(move)
    if move == NO_MOVE or not board.colors[board.turn ^ 1] & bit(square):
        return 0
    return attacks_from(board, square)


@cython.cfunc
@cython.nogil
def find_prospects(prospects: ProspectsRef, board: BoardRef, last_move: MoveCode) -> cython.void:
    ours, theirs = cython.declare(Cover), cython.declare(Cover)
    find_cover(cython.address(ours), board, board.turn)
    find_cover(cython.address(theirs), board, board.turn ^ 1)
    foes = board.colors[board.turn ^ 1] & ~board.kinds[KING]
    attacked = board.colors[board.turn] & ~board.kinds[KING] & theirs.once
    prospects.hanging, prospects.crossfire = attacked & ~ours.once, theirs.twice
    prospects.fresh = attacked_by_move(board, last_move)
    find_posts(prospects.guards, board, prospects.hanging)
    find_posts(prospects.supports, board, attacked & ours.once & ~ours.twice)
    find_posts(prospects.raids, board, foes & ~theirs.once)
    find_harrying_posts(prospects.harries, board, foes)
    # A piece attacks the square that it goes to, so there it takes a second attack to guard it.
    shaky = (theirs.once & ~ours.twice) | (theirs.twice & ~ours.by_lesser[KNIGHT])
    prospects.fleeing = 0
    for kind in range(KNIGHT, KING + 1):
        prospects.fleeing |= theirs.by_lesser[kind] & board.kinds[kind]
        prospects.by_lesser[kind] = theirs.by_lesser[kind]
        prospects.unsafe[kind] = theirs.by_lesser[kind] | shaky
        prospects.checks[kind] = checking_squares(board, kind)
    # A pawn risks less than a piece, and threatens as much by being passed.
    prospects.by_lesser[PAWN] = theirs.once & ~ours.once
    prospects.unsafe[PAWN] = prospects.checks[PAWN] = 0
    prospects.harries[PAWN] |= passed_squares(board, board.turn)


@cython.cfunc
@cython.nogil
@cython.inline
def promise_of(prospects: ProspectsRef, kind: Lanes, origin: Lanes, target: Lanes) -> Lanes:
    """On the scale of the histories. An attacked piece counts as guarding the square that it leaves."""
    return (
        if_in(prospects.fleeing, origin, ESCAPE_ORDER_BONUS)
        + if_in(prospects.hanging, origin, RESCUE_ORDER_BONUS)
        + if_in(prospects.fresh, origin, FRESH_THREAT_ORDER_BONUS)
        + if_in_nth(prospects.checks, kind, target, CHECK_ORDER_BONUS)
        + if_in_nth(prospects.harries, kind, target, HARRY_ORDER_BONUS)
        + if_in_nth(prospects.raids, kind, target, RAID_ORDER_BONUS)
        + if_in_nth(prospects.guards, kind, target, GUARD_ORDER_BONUS)
        + if_in_nth(prospects.supports, kind, target, SUPPORT_ORDER_BONUS)
        - if_in_nth(prospects.supports, kind, origin, SUPPORT_ORDER_BONUS)
        - if_in_nth(prospects.unsafe, kind, target, UNSAFE_ORDER_PENALTY)
        - if_in_nth(prospects.by_lesser, kind, target, LESSER_ORDER_PENALTY)
        - if_in(prospects.crossfire, target, CROSSFIRE_ORDER_PENALTY)
    )
