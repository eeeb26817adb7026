"""The transposition table.

Threads share it without locks, so an entry may be torn or belong to another position. That can cost a
wrong score, but never an illegal move: `probe_table` checks each move against the board.
"""

import cython

if not cython.compiled:
    from ..intrinsics import map_pages, multiply_high, unmap_pages
    from ..rules.constants import EXACT_BOUND, LEAST_WIN, LOWER_BOUND, NO_MOVE, NO_SCORE, UPPER_BOUND
    from ..rules.movegen import is_legal_code
    from ..rules.types import BoardRef, Depth, Key, MoveCode, Score
    from .tunables import TABLE_AGE_WEIGHT, TABLE_KEEP_PV_SLACK, TABLE_KEEP_SLACK
    from .types import BUCKET_ENTRIES, Bucket, Buckets, EntryRef, Table, TableEntry, TableRef


@cython.cfunc
@cython.nogil
@cython.inline
def bucket_for(table: TableRef, key: Key) -> Buckets:
    return cython.cast(Buckets, cython.address(table.buckets[multiply_high(key, table.bucket_count)]))


@cython.cfunc
@cython.nogil
@cython.inline
def searches_since(table: TableRef, entry: EntryRef) -> cython.int:
    return (table.age - (entry.flags >> 3)) & 31


@cython.cfunc
@cython.nogil
@cython.inline
def worth_of(table: TableRef, entry: EntryRef) -> cython.int:
    return entry.depth - TABLE_AGE_WEIGHT * searches_since(table, entry) if entry.depth else -1000


@cython.cfunc
@cython.nogil
@cython.inline
def shift_win(score: Score, plies: cython.int) -> Score:
    """A win is stored as its distance from the position, and used as its distance from the root."""
    if score == NO_SCORE or -LEAST_WIN < score < LEAST_WIN:
        return score
    return score + plies if score > 0 else score - plies


@cython.cfunc
@cython.nogil
@cython.inline
def probe_table(
    table: TableRef, board: BoardRef, ply: cython.int, found: cython.pointer[TableEntry]
) -> cython.void:
    bucket = bucket_for(table, board.key)
    found.slot = cython.address(bucket[0].entries[0])
    for index in range(BUCKET_ENTRIES):
        entry: EntryRef = cython.address(bucket[0].entries[index])
        if entry.key == board.key & 0xFFFF and entry.depth:
            found.slot, found.move = entry, entry.move
            if found.move != NO_MOVE and not is_legal_code(board, found.move):
                break
            found.score, found.static = shift_win(entry.score, -ply), entry.static
            found.depth, found.was_pv = entry.depth - 1, entry.flags >> 2 & 1
            found.bound = 0 if found.score == NO_SCORE else entry.flags & EXACT_BOUND
            return
        if worth_of(table, entry) < worth_of(table, found.slot):
            found.slot = entry
    found.move, found.score, found.static = NO_MOVE, NO_SCORE, NO_SCORE
    found.depth, found.bound, found.was_pv = -1, 0, False


@cython.cfunc
@cython.nogil
@cython.inline
def settles(found: cython.pointer[TableEntry], threshold: Score) -> cython.bint:
    """Whether the entry's bound tells on which side of `threshold` the true score lies."""
    return found.bound & (LOWER_BOUND if found.score >= threshold else UPPER_BOUND) != 0


@cython.cfunc
@cython.nogil
def store(
    table: TableRef,
    found: cython.pointer[TableEntry],
    key: Key,
    move: MoveCode,
    score: Score,
    static: Score,
    depth: Depth,
    bound: cython.int,
) -> cython.void:
    """Writes to the slot that `probe_table` chose, unless it holds a much deeper result for the position."""
    entry = found.slot
    same: cython.bint = entry.key == key & 0xFFFF
    if move != NO_MOVE or not same:
        entry.move = move
    is_deeper: cython.bint = entry.depth > depth + TABLE_KEEP_SLACK + TABLE_KEEP_PV_SLACK * found.was_pv
    if not (same and is_deeper and bound != EXACT_BOUND and searches_since(table, entry) == 0):
        entry.key, entry.score, entry.static, entry.depth = key & 0xFFFF, score, static, depth + 1
        entry.flags = bound | (4 if found.was_pv else 0) | table.age << 3


@cython.final
@cython.cclass
class HashTable:
    """An empty table of `megabytes`."""

    table: Table

    def __cinit__(self, megabytes: cython.size_t) -> None:
        self.table.bucket_count = (megabytes << 20) // cython.sizeof(Bucket)
        self.table.buckets = cython.cast(Buckets, map_pages(megabytes << 20))
        if self.table.buckets is cython.NULL:
            raise MemoryError

    def __init__(self, megabytes: int) -> None:
        pass

    def __dealloc__(self) -> None:
        unmap_pages(self.table.buckets, self.table.bucket_count * cython.sizeof(Bucket))

    def touch(self) -> None:
        """Makes the system hand over every page now, so that no search on the clock waits for one."""
        with cython.nogil:
            for page in range(self.table.bucket_count // 128):
                self.table.buckets[128 * page].padding = 0

    def grow_older(self) -> None:
        self.table.age = (self.table.age + 1) & 31

    def permille_full(self) -> int:
        used: cython.int = 0
        index: cython.int
        for index in range(1000):
            entry: EntryRef = cython.address(
                self.table.buckets[index // BUCKET_ENTRIES].entries[index % BUCKET_ENTRIES]
            )
            used += entry.depth != 0 and searches_since(cython.address(self.table), entry) == 0
        return used
