"""Where a position lies in a Syzygy table. The numbering is that of Ronald de Man's format."""

import cython

if not cython.compiled:
    from ..intrinsics import lowest_bit, popcount
    from ..rules.attacks import KING_ATTACKS, bit
    from ..rules.board import men
    from ..rules.constants import BLACK, KING, PAWN, TABLEBASE_MEN
    from ..rules.types import Bitboard, BoardRef, Count, Key, Square
    from .syzygytypes import Binomials, EndingRef, KingPairs, MenSquares, NumberBySquare, PartRef, Squares

CHOOSE = cython.declare(Binomials)  # [k][n]
TRIANGLE = cython.declare(NumberBySquare)  # a1-d1-d4: the six squares off the diagonal, then the four on it
BELOW_DIAGONAL = cython.declare(NumberBySquare)
KING_PAIRS = cython.declare(KingPairs)


@cython.cfunc
@cython.nogil
@cython.inline
def above_diagonal(square: Square) -> cython.int:
    """Positive above a1-h8, 0 on it, negative below."""
    return (square >> 3) - (square & 7)


@cython.cfunc
@cython.nogil
def pawn_order(square: Square) -> cython.int:
    """From 47 for a2 and 46 for h2 down to 0 for e7. The pawn with the highest number leads."""
    file = square & 7
    return 47 - 12 * min(file, 7 - file) - 2 * ((square >> 3) - 1) - (file > 3)


@cython.cfunc
@cython.nogil
def leads_before(pawns: cython.int, file: cython.int, rank: cython.int) -> Count:
    """The ways to place the leading group with its leader on this file, below this rank."""
    total: Count = 0
    for lower in range(1, rank):
        total += CHOOSE[pawns - 1][pawn_order(8 * lower + file)]
    return total


def leading_pawn_placings(pawns: cython.int, file: cython.int) -> int:
    return leads_before(max(1, min(pawns, TABLEBASE_MEN)), file & 3, 7)


def fill_index_tables() -> None:
    size: cython.int
    square: Square
    other: Square
    number: cython.int
    for size in range(65):
        CHOOSE[0][size] = 1
        for number in range(1, TABLEBASE_MEN + 1 if size else 0):
            CHOOSE[number][size] = CHOOSE[number - 1][size - 1] + CHOOSE[number][size - 1]
    for number, square in enumerate([at for at in range(64) if above_diagonal(at) < 0]):
        BELOW_DIAGONAL[square] = number
    pairs = []
    for number, square in enumerate((1, 2, 3, 10, 11, 19, 0, 9, 18, 27)):
        TRIANGLE[square] = number
        for other in range(64):
            apart: cython.bint = not (KING_ATTACKS[square] | bit(square)) & bit(other)
            if apart and (above_diagonal(square) or above_diagonal(other) <= 0):
                pairs.append((above_diagonal(square) == 0 and above_diagonal(other) == 0, number, other))
    for size, (_, number, other) in enumerate(sorted(pairs)):
        KING_PAIRS[number][other] = size


@cython.cfunc
@cython.nogil
def material_of(board: BoardRef, first: cython.int) -> Key:
    """Four bits for the number of each piece, with the side `first` as White."""
    material: Key = 0
    for kind in range(PAWN, KING + 1):
        for color in range(2):
            material += cython.cast(Key, popcount(men(board, kind, color))) << 4 * (
                2 * kind + (color == first)
            )
    return material


@cython.cfunc
@cython.nogil
def reflect(squares: Squares, count: cython.int, mask: cython.int) -> cython.void:
    for index in range(count):
        squares[index] ^= mask


@cython.cfunc
@cython.nogil
def index_leading_pawns(squares: Squares, count: cython.int, leading: cython.int) -> Count:
    leader: Square = squares[0]
    for index in range(leading):
        leader = squares[index] if pawn_order(squares[index]) > pawn_order(leader) else leader
    mirror: cython.int = 7 if leader & 4 else 0
    reflect(squares, count, mirror)
    leader ^= mirror
    total = leads_before(leading, leader & 7, leader >> 3)
    for index in range(leading):
        lower: cython.int = 0
        for other in range(leading):
            lower += squares[other] != leader and pawn_order(squares[other]) < pawn_order(squares[index])
        total += 0 if squares[index] == leader else CHOOSE[lower + 1][pawn_order(squares[index])]
    return total


@cython.cfunc
@cython.nogil
def index_leading_pieces(squares: Squares, count: cython.int, leading: cython.int) -> Count:
    """The two kings, or three unlike men. The board is turned until the first off a1-h8 is below it."""
    reflect(squares, count, (7 if squares[0] & 4 else 0) | (56 if squares[0] & 32 else 0))
    on_diagonal: cython.int = 0
    while on_diagonal < leading and above_diagonal(squares[on_diagonal]) == 0:
        on_diagonal += 1
    if on_diagonal < leading and above_diagonal(squares[on_diagonal]) > 0:
        for index in range(count):
            squares[index] = squares[index] >> 3 | (squares[index] & 7) << 3
    first, second = squares[0], squares[1]
    if leading == 2:
        return KING_PAIRS[TRIANGLE[first]][second]
    third = squares[2]
    skip_second: cython.int = second > first
    skip_third: cython.int = cython.cast(cython.int, third > first) + cython.cast(cython.int, third > second)
    if on_diagonal == 0:
        return (TRIANGLE[first] * 63 + second - skip_second) * 62 + third - skip_third
    if on_diagonal == 1:
        return (6 * 63 + (first >> 3) * 28 + BELOW_DIAGONAL[second]) * 62 + third - skip_third
    both = (first >> 3) * 7 + (second >> 3) - skip_second
    if on_diagonal == 2:
        return (6 * 63 + 4 * 28) * 62 + both * 28 + BELOW_DIAGONAL[third]
    return (6 * 63 + 4 * 28) * 62 + 4 * 7 * 28 + both * 6 + (third >> 3) - skip_third


@cython.cfunc
@cython.nogil
def part_for(ending: EndingRef, board: BoardRef, swap: cython.int) -> PartRef:
    """`swap` is 1 if the table's White is the board's Black."""
    file: cython.int = 3 if board.kinds[PAWN] else 0
    pawns = men(board, PAWN, (ending.parts[0][0].men[0] & 1) ^ swap)
    while pawns:
        file = min(file, lowest_bit(pawns) & 7, 7 - (lowest_bit(pawns) & 7))
        pawns &= pawns - 1
    side: cython.int = ending.sides == 2 and board.turn ^ swap == BLACK
    return cython.cast(PartRef, cython.address(ending.parts[side][file]))


@cython.cfunc
@cython.nogil
def index_in(part: PartRef, count: cython.int, board: BoardRef, swap: cython.int) -> Count:
    squares = cython.declare(MenSquares)
    taken: Bitboard = 0
    for index in range(count):
        square = lowest_bit(men(board, part.men[index] >> 1, (part.men[index] & 1) ^ swap) & ~taken)
        squares[index], taken = square ^ 56 * swap, taken | bit(square)
    start, group = part.group_sizes[0], 1
    total = (
        index_leading_pawns(squares, count, start)
        if board.kinds[PAWN]
        else index_leading_pieces(squares, count, start)
    )
    total *= part.factors[0]
    while start < count:
        # A group is a choice among the squares that earlier groups left. Pawns skip the first rank too.
        end = start + part.group_sizes[group]
        for index in range(start, end):
            free: cython.int = squares[index] - (8 if part.men[index] >> 1 == PAWN else 0)
            lower: cython.int = 0
            for other in range(end):
                free -= other < start and squares[other] < squares[index]
                lower += other >= start and squares[other] < squares[index]
            total += CHOOSE[lower + 1][max(free, 0)] * part.factors[group]
        start, group = end, group + 1
    return total


fill_index_tables()
