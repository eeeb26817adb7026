"""Bitboards, and the squares that each piece attacks. Square 0 is a1, 7 is h1 and 63 is h8."""

import cython

if not cython.compiled:
    from ..intrinsics import popcount
    from .constants import BISHOP, BLACK, KING, KNIGHT, ROOK, WHITE
    from .magics import BISHOP_MULTIPLIERS, ROOK_MULTIPLIERS
    from .types import (
        Bitboard,
        ByColorAndSquare,
        BySquare,
        ByTwoSquares,
        Color,
        Kind,
        Magic,
        MagicBySquare,
        SliderAttacks,
        Square,
    )

EVERYWHERE = cython.declare(cython.const[Bitboard], 0xFFFFFFFFFFFFFFFF)
FILE_A = cython.declare(cython.const[Bitboard], 0x0101010101010101)
FILE_H = cython.declare(cython.const[Bitboard], 0x8080808080808080)
RANK_1 = cython.declare(cython.const[Bitboard], 0xFF)
BACK_RANKS = cython.declare(cython.const[Bitboard], 0xFF000000000000FF)
DARK_SQUARES = cython.declare(cython.const[Bitboard], 0xAA55AA55AA55AA55)

PAWN_ATTACKS = cython.declare(ByColorAndSquare)
KNIGHT_ATTACKS = cython.declare(BySquare)
KING_ATTACKS = cython.declare(BySquare)
DIAGONALS = cython.declare(BySquare)  # a bishop's attacks on an empty board
STRAIGHTS = cython.declare(BySquare)
BETWEEN = cython.declare(ByTwoSquares)  # without either end; empty unless the two share a line
BISHOP_MAGICS = cython.declare(MagicBySquare)
ROOK_MAGICS = cython.declare(MagicBySquare)
SLIDER_ATTACKS = cython.declare(SliderAttacks)


@cython.cfunc
@cython.nogil
@cython.inline
def bit(square: Square) -> Bitboard:
    return cython.cast(Bitboard, 1) << square


@cython.cfunc
@cython.nogil
@cython.inline
def several(squares: Bitboard) -> cython.bint:
    return squares & (squares - 1) != 0


@cython.cfunc
@cython.nogil
@cython.inline
def own_rank(color: Color, rank: cython.int) -> Bitboard:
    """The rank, from 0, as `color` counts it."""
    return RANK_1 << 8 * (rank if color == WHITE else 7 - rank)


@cython.cfunc
@cython.nogil
@cython.inline
def advance(color: Color, squares: Bitboard) -> Bitboard:
    return squares << 8 if color == WHITE else squares >> 8


@cython.cfunc
@cython.nogil
@cython.inline
def advance_west(color: Color, squares: Bitboard) -> Bitboard:
    return (squares & ~FILE_A) << 7 if color == WHITE else (squares & ~FILE_A) >> 9


@cython.cfunc
@cython.nogil
@cython.inline
def advance_east(color: Color, squares: Bitboard) -> Bitboard:
    return (squares & ~FILE_H) << 9 if color == WHITE else (squares & ~FILE_H) >> 7


@cython.cfunc
@cython.nogil
@cython.inline
def pawn_attacks(color: Color, pawns: Bitboard) -> Bitboard:
    return advance_west(color, pawns) | advance_east(color, pawns)


@cython.cfunc
@cython.nogil
@cython.inline
def magic_slot(magic: cython.pointer[Magic], occupied: Bitboard) -> Bitboard:
    return (occupied & magic.mask) * magic.multiplier >> magic.shift


@cython.cfunc
@cython.nogil
@cython.inline
def bishop_attacks(square: Square, occupied: Bitboard) -> Bitboard:
    return BISHOP_MAGICS[square].attacks[magic_slot(cython.address(BISHOP_MAGICS[square]), occupied)]


@cython.cfunc
@cython.nogil
@cython.inline
def rook_attacks(square: Square, occupied: Bitboard) -> Bitboard:
    return ROOK_MAGICS[square].attacks[magic_slot(cython.address(ROOK_MAGICS[square]), occupied)]


@cython.cfunc
@cython.nogil
@cython.inline
def piece_attacks(kind: Kind, square: Square, occupied: Bitboard) -> Bitboard:
    """The attacks of any kind but a pawn."""
    if kind == KNIGHT:
        return KNIGHT_ATTACKS[square]
    if kind == KING:
        return KING_ATTACKS[square]
    if kind == BISHOP:
        return bishop_attacks(square, occupied)
    if kind == ROOK:
        return rook_attacks(square, occupied)
    return bishop_attacks(square, occupied) | rook_attacks(square, occupied)


@cython.cfunc
@cython.nogil
def mirrored_ranks(squares: Bitboard) -> Bitboard:
    mirrored: Bitboard = 0
    shift: cython.int
    for shift in range(0, 64, 8):
        mirrored |= (squares >> shift & RANK_1) << 56 - shift
    return mirrored


@cython.cfunc
@cython.nogil
def line_through(one: Square, other: Square) -> Bitboard:
    """From edge to edge. It is empty unless the two share a line."""
    if DIAGONALS[one] & bit(other):
        return (DIAGONALS[one] & DIAGONALS[other]) | bit(one) | bit(other)
    if STRAIGHTS[one] & bit(other):
        return (STRAIGHTS[one] & STRAIGHTS[other]) | bit(one) | bit(other)
    return 0


@cython.cfunc
@cython.nogil
@cython.inline
def walk(square: Square, east: cython.int, north: cython.int, occupied: Bitboard) -> Bitboard:
    """The squares reached by repeating one step, up to and with the first occupied one."""
    reached: Bitboard = 0
    file, rank = (square & 7) + east, (square >> 3) + north
    while 0 <= file < 8 and 0 <= rank < 8 and not reached & occupied:
        reached |= bit(8 * rank + file)
        file, rank = file + east, rank + north
    return reached


@cython.cfunc
@cython.nogil
def walk_four_ways(square: Square, east: cython.int, north: cython.int, occupied: Bitboard) -> Bitboard:
    """`walk` with the step turned by each right angle."""
    reached = walk(square, east, north, occupied) | walk(square, -north, east, occupied)
    return reached | walk(square, -east, -north, occupied) | walk(square, north, -east, occupied)


@cython.cfunc
@cython.nogil
def fill_slider(
    magic: cython.pointer[Magic], square: Square, north: cython.int, start: cython.int
) -> cython.int:
    """Fills one square's part of SLIDER_ATTACKS from `start` on, and returns where that part ends."""
    edges = (BACK_RANKS & ~(RANK_1 << (square & 56))) | ((FILE_A | FILE_H) & ~(FILE_A << (square & 7)))
    magic.mask = walk_four_ways(square, 1, north, 0) & ~edges
    magic.shift = 64 - popcount(magic.mask)
    magic.attacks = cython.address(SLIDER_ATTACKS[start])
    blockers: Bitboard = 0
    for _ in range(1 << popcount(magic.mask)):
        magic.attacks[magic_slot(magic, blockers)] = walk_four_ways(square, 1, north, blockers)
        blockers = (blockers - magic.mask) & magic.mask
    return start + (1 << popcount(magic.mask))


def fill_attack_tables() -> None:
    square: Square
    other: Square
    filled: cython.int = 0
    for square in range(64):
        PAWN_ATTACKS[WHITE][square] = pawn_attacks(WHITE, bit(square))
        PAWN_ATTACKS[BLACK][square] = pawn_attacks(BLACK, bit(square))
        KNIGHT_ATTACKS[square] = walk_four_ways(square, 1, 2, EVERYWHERE)
        KNIGHT_ATTACKS[square] |= walk_four_ways(square, 2, 1, EVERYWHERE)
        KING_ATTACKS[square] = walk_four_ways(square, 1, 0, EVERYWHERE)
        KING_ATTACKS[square] |= walk_four_ways(square, 1, 1, EVERYWHERE)
        DIAGONALS[square] = walk_four_ways(square, 1, 1, 0)
        STRAIGHTS[square] = walk_four_ways(square, 1, 0, 0)
        BISHOP_MAGICS[square].multiplier = BISHOP_MULTIPLIERS[square]
        ROOK_MAGICS[square].multiplier = ROOK_MULTIPLIERS[square]
        filled = fill_slider(cython.address(BISHOP_MAGICS[square]), square, 1, filled)
        filled = fill_slider(cython.address(ROOK_MAGICS[square]), square, 0, filled)
    for square in range(64):
        for other in range(64):
            ends = bit(square) | bit(other)
            if DIAGONALS[square] & bit(other):
                BETWEEN[square][other] = bishop_attacks(square, ends) & bishop_attacks(other, ends)
            elif STRAIGHTS[square] & bit(other):
                BETWEEN[square][other] = rook_attacks(square, ends) & rook_attacks(other, ends)


fill_attack_tables()
