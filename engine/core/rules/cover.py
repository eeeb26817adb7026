"""All that one side attacks, and with what. Pins and batteries are ignored."""

import cython

if not cython.compiled:
    from ..intrinsics import lowest_bit
    from .attacks import advance, advance_east, advance_west, pawn_attacks, piece_attacks
    from .board import men, occupancy
    from .constants import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK
    from .types import Bitboard, BoardRef, Color, CoverRef, Kind, Square


@cython.cfunc
@cython.nogil
@cython.inline
def one_if_in(squares: Bitboard, square: Square) -> cython.int:
    return squares >> square & 1


@cython.cfunc
@cython.nogil
@cython.inline
def posts_against(board: BoardRef, kind: Kind, targets: Bitboard) -> Bitboard:
    """The squares from which a piece of this kind would attack one of `targets`."""
    posts: Bitboard = 0
    while targets:
        posts |= piece_attacks(kind, lowest_bit(targets), occupancy(board))
        targets &= targets - 1
    return posts


@cython.cfunc
@cython.nogil
@cython.inline
def add_cover(cover: CoverRef, kind: Kind, attacked: Bitboard) -> cython.void:
    cover.twice |= cover.once & attacked
    cover.once |= attacked
    cover.by_kind[kind] |= attacked


@cython.cfunc
@cython.nogil
@cython.inline
def cover_with(cover: CoverRef, board: BoardRef, color: Color, kind: Kind) -> cython.void:
    pieces = men(board, kind, color)
    cover.by_kind[kind] = 0
    while pieces:
        add_cover(cover, kind, piece_attacks(kind, lowest_bit(pieces), occupancy(board)))
        pieces &= pieces - 1


@cython.cfunc
@cython.nogil
@cython.inline
def find_cover(cover: CoverRef, board: BoardRef, color: Color) -> cython.void:
    pawns = men(board, PAWN, color)
    cover.once = cover.by_kind[PAWN] = advance_west(color, pawns)
    cover.twice = cover.by_lesser[PAWN] = cover.by_lesser[KING] = 0
    add_cover(cover, PAWN, advance_east(color, pawns))
    cover.by_lesser[KNIGHT] = cover.by_lesser[BISHOP] = cover.once
    cover_with(cover, board, color, KNIGHT)
    cover_with(cover, board, color, BISHOP)
    cover.by_lesser[ROOK] = cover.once
    cover_with(cover, board, color, ROOK)
    cover.by_lesser[QUEEN] = cover.once
    cover_with(cover, board, color, QUEEN)
    cover_with(cover, board, color, KING)


@cython.cfunc
@cython.nogil
@cython.inline
def passed_squares(board: BoardRef, color: Color) -> Bitboard:
    """Where a pawn of this colour is a passed one."""
    them: Color = color ^ 1
    barred = advance(them, men(board, PAWN, them)) | pawn_attacks(them, men(board, PAWN, them))
    for step in range(3):
        barred |= barred << (8 << step) if them else barred >> (8 << step)
    return ~barred
