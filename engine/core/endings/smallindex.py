"""Where a position lies in a built-in table. The prober and the maker of the tables share this."""

import cython

if not cython.compiled:
    from ..intrinsics import popcount
    from ..rules.attacks import bit
    from ..rules.types import Bitboard, Square
    from .syzygytypes import Squares

QUEENSIDE = cython.declare(cython.const[Bitboard], 0x0F0F0F0F0F0F0F0F)
A1_D1_D4 = cython.declare(cython.const[Bitboard], 0x080C0E0F)


@cython.cfunc
@cython.nogil
@cython.inline
def first_squares(has_pawns: cython.bint) -> Bitboard:
    """Where the board's symmetry can always bring one man."""
    return QUEENSIDE if has_pawns else A1_D1_D4


@cython.cfunc
@cython.nogil
@cython.inline
def turned(square: Square, symmetry: cython.int) -> Square:
    """Symmetries 0 and 1 leave the ranks alone, and are all that pawns allow."""
    square ^= (7 if symmetry & 1 else 0) | (56 if symmetry & 2 else 0)
    return square >> 3 | (square & 7) << 3 if symmetry & 4 else square


@cython.cfunc
@cython.nogil
def small_index(
    squares: Squares, count: cython.int, order: cython.int, has_pawns: cython.bint, twins: cython.bint
) -> cython.int:
    """The squares as digits of base 64, for whichever turn of the board gives the least number.

    `order` has two bits for each digit, from the highest: the man that it is for. With `twins`, men 2 and 3
    are alike. The highest digit counts only the squares that it can be.
    """
    least: cython.int = 1 << 6 * count
    exchange: cython.int
    symmetry: cython.int
    place: cython.int
    for exchange in range(2 if twins else 1):
        for symmetry in range(2 if has_pawns else 8):
            number: cython.int = 0
            for place in range(count):
                man: cython.int = order >> 2 * place & 3
                number = number << 6 | turned(squares[man ^ (exchange & man >> 1)], symmetry)
            least = min(least, number)
    rest: cython.int = 6 * (count - 1)
    return popcount(first_squares(has_pawns) & bit(least >> rest) - 1) << rest | least & (1 << rest) - 1
