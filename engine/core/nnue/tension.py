"""The threat inputs: what attacks tell of a few squares, which sums over the men would take many to work out.

Each is a plane, a colour and a square. A board has about eight, so they are listed anew for each score.
Stored networks rest on every detail here.
"""

import cython

if not cython.compiled:
    from ..intrinsics import lowest_bit, prefetch
    from ..rules.attacks import BETWEEN, advance, own_rank, pawn_attacks, piece_attacks
    from ..rules.board import diagonal_sliders, kind_at, men, occupancy, straight_sliders
    from ..rules.constants import BISHOP, BLACK, KING, KNIGHT, PAWN, QUEEN, ROOK, WHITE
    from ..rules.cover import find_cover, one_if_in, passed_squares, posts_against
    from ..rules.types import Bitboard, BoardRef, Color, Cover, CoverRef, Kind, Square
    from .shape import (
        LINE_BYTES,
        PASSER_PLANES,
        POST_KINDS,
        POST_PLANES,
        PREFETCHED_THREAT_LINES,
        SCREEN_PLANES,
        THREAT_PLANES,
    )
    from .types import PostsByKind, ThreatsRef


@cython.cfunc
@cython.nogil
@cython.inline
def add_threat(threats: ThreatsRef, plane: cython.int, color: Color, square: Square) -> cython.void:
    for side in range(2):
        row: cython.int = 2 * (((square ^ threats.views[side]) & 63) * THREAT_PLANES + plane) + (color ^ side)
        threats.inputs[threats.count][side] = row
        if threats.table:
            for line in range(PREFETCHED_THREAT_LINES):
                prefetch(cython.address(threats.table[row * threats.row_bytes + line * LINE_BYTES]))
    threats.count += 1


@cython.cfunc
@cython.nogil
@cython.inline
def list_victims(
    threats: ThreatsRef, board: BoardRef, color: Color, ours: CoverRef, theirs: CoverRef
) -> cython.void:
    """Each attacked man, by its kind, its least attacker, and the number of attackers and of guards."""
    rest = board.colors[color] & ~board.kinds[KING] & theirs.once
    while rest:
        square = lowest_bit(rest)
        rest &= rest - 1
        plane: cython.int = 4 * (kind_at(board, square) - PAWN)
        for kind in range(BISHOP, KING):
            plane += one_if_in(theirs.by_lesser[kind], square)
        guards = one_if_in(ours.once, square) + one_if_in(ours.twice, square)
        add_threat(threats, 6 * plane + 3 * one_if_in(theirs.twice, square) + guards, color, square)


@cython.cfunc
@cython.nogil
@cython.inline
def list_posts(
    threats: ThreatsRef, board: BoardRef, color: Color, ours: CoverRef, theirs: CoverRef
) -> cython.void:
    """Each square where a move would check, harry the queen, or attack a piece with a pawn, by its safety."""
    king, queens, empty = men(board, KING, color ^ 1), men(board, QUEEN, color ^ 1), ~occupancy(board)
    outnumbered = theirs.once & ~(ours.twice & ~theirs.twice)
    safe = ~outnumbered & ~theirs.by_kind[PAWN]
    diagonals, straights = posts_against(board, BISHOP, king), posts_against(board, ROOK, king)
    pushes = advance(color, men(board, PAWN, color)) & empty
    pushes |= advance(color, pushes & own_rank(color, 2)) & empty
    pieces = board.colors[color ^ 1] & ~board.kinds[PAWN]
    forks = ours.by_kind[KNIGHT] & posts_against(board, KNIGHT, queens | men(board, ROOK, color ^ 1))
    checks = ours.by_kind[KNIGHT] & posts_against(board, KNIGHT, king)

    posts = cython.declare(PostsByKind)  # each has all those before it, and a square counts as its first
    posts[0], posts[1] = checks & forks, checks
    posts[2] = posts[1] | ours.by_kind[ROOK] & straights
    posts[3] = posts[2] | ours.by_kind[BISHOP] & diagonals
    posts[4] = posts[3] | ours.by_kind[QUEEN] & (diagonals | straights)
    posts[5] = posts[4] | pushes & pawn_attacks(color ^ 1, pieces) & (ours.once | ~theirs.once)
    posts[6] = posts[5] | forks & safe
    harries = ours.by_kind[BISHOP] & posts_against(board, BISHOP, queens)
    harries |= ours.by_kind[ROOK] & posts_against(board, ROOK, queens)
    rest = (posts[6] | harries & safe) & ~board.colors[color]
    while rest:
        square = lowest_bit(rest)
        rest &= rest - 1
        plane: cython.int = 0
        for kind in range(POST_KINDS - 1):
            plane += one_if_in(posts[kind], square)
        risk = one_if_in(theirs.once, square) + one_if_in(outnumbered, square)
        add_threat(threats, POST_PLANES + 3 * plane + risk, color, square)


@cython.cfunc
@cython.nogil
@cython.inline
def list_passers(
    threats: ThreatsRef, board: BoardRef, color: Color, ours: CoverRef, theirs: CoverRef
) -> cython.void:
    """Each passed pawn, by whether the square before it is taken, guarded and attacked."""
    rest = advance(color, men(board, PAWN, color) & passed_squares(board, color)) & ~board.kinds[PAWN]
    while rest:
        square = lowest_bit(rest)
        rest &= rest - 1
        plane = 2 * one_if_in(ours.once, square) + one_if_in(theirs.once, square)
        add_threat(threats, PASSER_PLANES + 2 * plane + one_if_in(occupancy(board), square), color, square)


@cython.cfunc
@cython.nogil
@cython.inline
def screens_from(board: BoardRef, kind: Kind, target: Square, sliders: Bitboard) -> Bitboard:
    """The men that stand alone between `target` and one of `sliders`, on the lines of this kind."""
    seen = piece_attacks(kind, target, occupancy(board))
    sliders &= piece_attacks(kind, target, occupancy(board) & ~seen) & ~seen
    lines: Bitboard = 0
    while sliders:
        lines |= BETWEEN[target][lowest_bit(sliders)]
        sliders &= sliders - 1
    return lines & occupancy(board)


@cython.cfunc
@cython.nogil
@cython.inline
def list_screens(threats: ThreatsRef, board: BoardRef, color: Color) -> cython.void:
    """Each man that is pinned to the king or a queen of this colour, or would discover an attack on it."""
    foes = board.colors[color ^ 1]
    of_king: Bitboard = 0
    rest: Bitboard = 0
    if targets := men(board, KING, color):
        of_king = screens_from(board, BISHOP, lowest_bit(targets), foes & diagonal_sliders(board))
        of_king |= screens_from(board, ROOK, lowest_bit(targets), foes & straight_sliders(board))
    targets = men(board, QUEEN, color)
    while targets:
        for kind in range(BISHOP, QUEEN):
            rest |= screens_from(board, kind, lowest_bit(targets), foes & board.kinds[kind])
        targets &= targets - 1
    rest |= of_king
    while rest:
        square = lowest_bit(rest)
        rest &= rest - 1
        plane: cython.int = 2 * ((board.squares[square] ^ color) - 2) + one_if_in(of_king, square)
        add_threat(threats, SCREEN_PLANES + plane, color, square)


@cython.cfunc
@cython.nogil
@cython.inline
def list_side(
    threats: ThreatsRef, board: BoardRef, color: Color, ours: CoverRef, theirs: CoverRef
) -> cython.void:
    list_victims(threats, board, color, ours, theirs)
    list_posts(threats, board, color, ours, theirs)
    list_passers(threats, board, color, ours, theirs)
    list_screens(threats, board, color)


@cython.cfunc
@cython.nogil
@cython.inline
def list_threats(threats: ThreatsRef, board: BoardRef) -> cython.void:
    """It reads only where the men stand. No input comes twice."""
    black, white = cython.declare(Cover), cython.declare(Cover)
    find_cover(cython.address(black), board, BLACK)
    find_cover(cython.address(white), board, WHITE)
    threats.count = 0
    list_side(threats, board, BLACK, cython.address(black), cython.address(white))
    list_side(threats, board, WHITE, cython.address(white), cython.address(black))
