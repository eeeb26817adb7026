"""Perft's inner loop: counts the leaves of the move tree."""

import cython

if not cython.compiled:
    from ..intrinsics import is_raised, map_pages, multiply_high, unmap_pages
    from ..splitmix import scramble
    from .baseposition import BasePosition
    from .constants import ALL_MOVES, BLACK, MAX_PLY, WHITE
    from .makemove import make_move, make_move_for
    from .movegen import generate, generate_for
    from .types import (
        Board,
        BoardRef,
        Color,
        Count,
        Depth,
        Key,
        MoveBuffer,
        PerftEntries,
        PerftEntry,
        PerftJob,
        PerftJobRef,
    )

TOO_MANY_LEAVES = cython.declare(cython.const[Count], 0xFFFFFFFFFFFFFFFF)


@cython.cfunc
@cython.nogil
@cython.inline
def count_two_plies(board: BoardRef, us: Color) -> Count:
    """Where nearly all the time goes: each move is made, without keys, and its replies are counted."""
    moves, child = cython.declare(MoveBuffer), cython.declare(Board)
    total: Count = 0
    for index in range(generate_for(board, us, ALL_MOVES, moves)):
        make_move_for(cython.address(child), board, moves[index], us, False)
        total += generate_for(cython.address(child), us ^ 1, ALL_MOVES, cython.NULL)
    return total


@cython.cfunc
@cython.nogil
def count_afresh(job: PerftJobRef, board: BoardRef, depth: Depth) -> Count:
    if depth == 2:
        return count_two_plies(board, WHITE) if board.turn == WHITE else count_two_plies(board, BLACK)
    moves, child = cython.declare(MoveBuffer), cython.declare(Board)
    total: Count = 0
    for index in range(generate(board, ALL_MOVES, moves)):
        if is_raised(job.stop):
            break
        make_move(cython.address(child), board, moves[index])
        below = count_deep(job, cython.address(child), depth - 1)
        total = total + below if total + below >= below else TOO_MANY_LEAVES
    return total


@cython.cfunc
@cython.nogil
def count_deep(job: PerftJobRef, board: BoardRef, depth: Depth) -> Count:
    """The leaves two or more plies down, from the table if there is one."""
    if job.entries is cython.NULL:
        return count_afresh(job, board, depth)
    key: Key = board.key ^ scramble(~cython.cast(Key, depth))
    entry: cython.pointer[PerftEntry] = cython.address(job.entries[multiply_high(key, job.entry_count)])
    count: Count = entry.count
    if entry.check ^ count != key:
        count = count_afresh(job, board, depth)
        if not is_raised(job.stop):
            entry.check, entry.count = key ^ count, count
    return count


@cython.final
@cython.cclass
class LeafCounter:
    """Counts with a table of `megabytes`, or with none. Any number of threads may share one."""

    entries: PerftEntries
    size: cython.size_t

    def __cinit__(self, megabytes: cython.size_t) -> None:
        self.size = megabytes << 20
        if megabytes:
            self.entries = cython.cast(PerftEntries, map_pages(self.size))
            if self.entries is cython.NULL:
                raise MemoryError

    def __init__(self, megabytes: int) -> None:
        pass

    def __dealloc__(self) -> None:
        unmap_pages(self.entries, self.size)

    def count(self, position: BasePosition, depth: Depth, stop: bytearray) -> int:
        """The leaves `depth` plies down. The count is short if the flag `stop` was raised meanwhile."""
        if not 0 <= depth < MAX_PLY or not stop:
            raise ValueError("bad depth or stop flag")
        job, board = cython.declare(PerftJob), cython.declare(Board, position.current()[0])
        if depth < 2:
            return generate(cython.address(board), ALL_MOVES, cython.NULL) if depth else 1
        job.entries, job.entry_count = self.entries, self.size // cython.sizeof(PerftEntry)
        job.stop = cython.cast(cython.p_uchar, stop)
        with cython.nogil:
            total = count_deep(cython.address(job), cython.address(board), depth)
        if total == TOO_MANY_LEAVES:
            raise ValueError("the count below one position passes 64 bits: choose a smaller depth")
        return total
