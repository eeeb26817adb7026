"""N queens on N×N: a row at a time, for a batch of partial boards at once.

A recursive count spends most of its time on mispredicted ends of short loops. So each row keeps a stack of
partial boards instead. One pass gives each board of a batch its next queen, and always writes both the child
and what is left of the parent. Whether either is worth keeping only moves an index, so nothing branches.
"""

import cython

if not cython.compiled:
    from ..intrinsics import is_raised, memset
    from .constants import BATCH, MAX_SIDE
    from .types import Counts, QueenBoard, QueenRows, QueenRowsRef, QueenStack, Word, WordByRow


@cython.cfunc
@cython.nogil
@cython.inline
def next_batch(waiting: Counts, last: cython.int) -> cython.int:
    """The deepest stack with a whole batch, else the first with anything, else -1. So none holds two."""
    for depth in range(last, -1, -1):
        if waiting[depth] >= BATCH:
            return depth
    for depth in range(last + 1):
        if waiting[depth]:
            return depth
    return -1


@cython.cfunc
@cython.nogil
@cython.inline
def extend_queens(rows: QueenRowsRef, depth: cython.int) -> cython.void:
    allowed, gap = rows.allowed[depth + 1], rows.number[depth + 1] - rows.number[depth]
    parents: QueenStack = rows.boards[depth]
    children: QueenStack = rows.boards[depth + 1]
    end: cython.size_t = rows.waiting[depth]
    kept: cython.size_t = max(rows.waiting[depth] - BATCH, 0)
    born: cython.size_t = rows.waiting[depth + 1]
    for index in range(kept, end):
        parent = parents[index]
        rest = parent.free & (parent.free - 1)
        queen = parent.free ^ rest
        files, rising, falling = (
            parent.files | queen,
            (parent.rising | queen) << gap,
            (parent.falling | queen) >> gap,
        )
        free = allowed & ~(files | rising | falling)
        children[born].files, children[born].free = files, free
        children[born].rising, children[born].falling = rising, falling
        parents[kept] = parents[index]
        parents[kept].free = rest
        born += free != 0
        kept += rest != 0
    rows.waiting[depth], rows.waiting[depth + 1] = kept, born


def open_files(side: cython.int, queens: list[tuple[int, int]]) -> list[int] | None:
    """For each row, the columns that these queens spare, as bits. None if one attacks another."""
    if not 0 < side <= MAX_SIDE or not all(0 <= at < side for queen in queens for at in queen):
        raise ValueError("the board or the queens are out of range")
    spared = cython.declare(WordByRow)
    one: Word = 1
    row: cython.int
    column: cython.int
    for other in range(side):
        spared[other] = (one << side) - 1
    for row, column in queens:
        bit = one << column
        if not spared[row] & bit:
            return None
        for other in range(side):
            spared[other] &= ~(bit | bit << abs(other - row) | bit >> abs(other - row))
        spared[row] = 0
    return [spared[other] for other in range(side)]


def count_queens(side: cython.int, queens: list[tuple[int, int]], stop: bytearray) -> int:
    """The solutions that have queens on these rows and columns."""
    spared = open_files(side, queens)
    if spared is None or len(queens) == side:
        return int(spared is not None)
    rows = cython.declare(QueenRows)
    last: cython.int = -1
    for row in sorted(set(range(side)).difference(dict(queens))):
        last += 1
        rows.number[last], rows.allowed[last], rows.waiting[last] = row, spared[row], 0
    memset(rows.boards[0], 0, cython.sizeof(QueenBoard))
    rows.boards[0][0].free, rows.waiting[0] = rows.allowed[0], rows.allowed[0] != 0
    flag = cython.cast(cython.p_uchar, stop)
    total: Word = 0
    with cython.nogil:
        depth = next_batch(rows.waiting, last)
        while depth >= 0 and not is_raised(flag):
            if depth == last:  # one column is left, and it is free
                total, rows.waiting[last] = total + rows.waiting[last], 0
            else:
                extend_queens(cython.address(rows), depth)
            depth = next_batch(rows.waiting, last)
    return total
