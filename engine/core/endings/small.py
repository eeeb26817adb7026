"""Reads the built-in tables of up to four men, which engine/lookup/tablemaker.py makes.

There is a table for each material of the side to move and of the other. It holds the plies in which the
side to move wins its way to a capture, a pawn move or mate, and 0 if it does not win. Where a capture wins
it holds anything. Losses follow from the wins, one ply on.

The file is a row of 12-bit digits, the low bits first, and a place in it takes two. It begins with its
length in digits, and the place of each material's table, or 0 for one without wins. A table has the order
of its men (see `small_index`) and its number of symbols; for each symbol a left and a right one, and the
number of values that it stands for less one; the place of each span's symbols; and those.
"""

import cython

if not cython.compiled:
    from ..intrinsics import lowest_bit, map_file, popcount, unmap_file
    from ..rules.attacks import several
    from ..rules.baseposition import BasePosition
    from ..rules.board import king_of, occupancy, victim_of
    from ..rules.constants import ALL_MOVES, BLACK, KING, NOISY_MOVES, PAWN
    from ..rules.makemove import make_move
    from ..rules.movegen import generate
    from ..rules.types import Board, BoardRef, MoveBuffer
    from .constants import PLAIN_SYMBOLS, SMALL_MEN, SPAN_BITS
    from .smallindex import small_index
    from .syzygy import short_at
    from .syzygytypes import Bytes, MenSquares


@cython.cfunc
@cython.nogil
@cython.inline
def digit_at(tables: Bytes, place: cython.int) -> cython.int:
    return short_at(tables, place + (place >> 1)) >> 4 * (place & 1) & 0xFFF


@cython.cfunc
@cython.nogil
@cython.inline
def place_at(tables: Bytes, place: cython.int) -> cython.int:
    return digit_at(tables, place) | digit_at(tables, place + 1) << 12


@cython.cfunc
@cython.nogil
def small_value(tables: Bytes, table: cython.int, index: cython.int) -> cython.int:
    pairs = table + 2
    spans = pairs + 3 * digit_at(tables, table + 1)
    place = table + place_at(tables, spans + 2 * (index >> SPAN_BITS))
    index &= (1 << SPAN_BITS) - 1
    symbol = digit_at(tables, place)
    while index > digit_at(tables, pairs + 3 * symbol + 2):
        index -= digit_at(tables, pairs + 3 * symbol + 2) + 1
        place += 1
        symbol = digit_at(tables, place)
    while symbol >= PLAIN_SYMBOLS:
        left = digit_at(tables, pairs + 3 * symbol)
        before: cython.int = digit_at(tables, pairs + 3 * left + 2) + 1
        symbol = left if index < before else digit_at(tables, pairs + 3 * symbol + 1)
        index -= 0 if index < before else before
    return symbol


@cython.cfunc
@cython.nogil
def stored_win(tables: Bytes, board: BoardRef) -> cython.int:
    """A table's White is to move. Its men are White's king, Black's, and the others by falling piece code."""
    squares = cython.declare(MenSquares)
    swap: cython.int = board.turn == BLACK
    others = occupancy(board) & ~board.kinds[KING]
    squares[0], squares[1] = king_of(board, board.turn), king_of(board, board.turn ^ 1)
    squares[2] = squares[3] = lowest_bit(others)
    first: cython.int = board.squares[squares[2]] ^ swap
    second: cython.int = 0
    if several(others):
        squares[3] = lowest_bit(others & others - 1)
        second = board.squares[squares[3]] ^ swap
    if second > first:
        first, second, squares[2], squares[3] = second, first, squares[3], squares[2]
    table = place_at(tables, 2 + 2 * (12 * first + second))
    if not table:
        return 0
    for man in range(SMALL_MEN):
        squares[man] ^= 56 * swap
    order, count = digit_at(tables, table), popcount(occupancy(board))
    return small_value(
        tables, table, small_index(squares, count, order, board.kinds[PAWN] != 0, first == second)
    )


@cython.cfunc
@cython.nogil
def plies_to_win(tables: Bytes, board: BoardRef) -> cython.int:
    """0 unless the side to move wins."""
    moves, child = cython.declare(MoveBuffer), cython.declare(Board)
    if not several(board.colors[board.turn]):
        return 0
    for index in range(generate(board, NOISY_MOVES, moves)):
        if victim_of(board, moves[index]):
            make_move(cython.address(child), board, moves[index])
            if plies_to_lose(tables, cython.address(child)):
                return 1
    return stored_win(tables, board)


@cython.cfunc
@cython.nogil
def plies_to_lose(tables: Bytes, board: BoardRef) -> cython.int:
    """0 unless the side to move loses, and 1 if it is mated."""
    moves, child = cython.declare(MoveBuffer), cython.declare(Board)
    longest: cython.int = board.checkers != 0
    for index in range(generate(board, ALL_MOVES, moves)):
        make_move(cython.address(child), board, moves[index])
        theirs = plies_to_win(tables, cython.address(child))
        if not theirs:
            return 0
        longest = max(longest, theirs + 1 if child.halfmove_clock else 1)
    return longest


@cython.cfunc
@cython.nogil
def small_distance(tables: Bytes, board: BoardRef) -> cython.int:
    """The plies to the next capture, pawn move or mate: negative for the loser, and 0 in a draw."""
    won = plies_to_win(tables, board)
    return won if won else -plies_to_lose(tables, board)


@cython.cfunc
@cython.nogil
@cython.inline
def is_small(board: BoardRef) -> cython.bint:
    return popcount(occupancy(board)) <= SMALL_MEN and not board.castling


@cython.final
@cython.cclass
class SmallTables:
    """The file, mapped into memory. It is part of the program, and as trusted once its length is right."""

    data: Bytes
    size: cython.Py_ssize_t

    def __cinit__(self, handle: cython.Py_ssize_t, size: cython.Py_ssize_t) -> None:
        self.data, self.size = cython.cast(Bytes, map_file(handle, size)), size
        if self.data is cython.NULL or size < 3 or 3 * place_at(self.data, 0) != 2 * size:
            raise ValueError("the built-in endgame tables are damaged: install Coachwhip again")

    def __init__(self, handle: int, size: int) -> None:
        pass

    def __dealloc__(self) -> None:
        unmap_file(self.data, self.size)

    def distance(self, position: BasePosition) -> int | None:
        """None with more men, or castling rights."""
        return small_distance(self.data, position.current()) if is_small(position.current()) else None
