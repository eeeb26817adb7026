"""Kings and knights: the table of a transfer matrix that moves on one cell at a time.

An entry is a profile, which tells in two bits each what stands on the latest cells, and then the number of
boards that end in it, for each number of kings and knights. Entries are in order of the latest cell, then of
the one before, and so on. Those that differ only in cells now forgotten are thus neighbours, so that a step
reads and writes straight through memory, with no hashing.
"""

import cython

if not cython.compiled:
    from ..intrinsics import map_pages, memset, unmap_pages
    from .constants import MAX_CELLS, PROFILE_WORDS
    from .types import Profile, Word, Words


@cython.cfunc
@cython.nogil
@cython.inline
def add_residues(target: Words, source: Words, length: cython.int, modulus: cython.longlong) -> cython.void:
    for index in range(length):
        both = cython.cast(cython.longlong, target[index] + source[index])
        target[index] = both - modulus if both >= modulus else both


@cython.cfunc
def read_profile(profile: Words, bits: int) -> object:
    for word in range(PROFILE_WORDS):
        profile[word] = bits >> 64 * word & 0xFFFFFFFFFFFFFFFF
    return None


@cython.final
@cython.cclass
class Profiles:
    """Counts modulo `modulus`, in `memory` bytes. A finished board leaves the table for `whole`."""

    pages: Words
    memory: cython.size_t
    old: Words
    new: Words
    room: cython.size_t  # of either table, in entries
    entries: cython.size_t
    written: cython.size_t
    per_king: cython.int  # a count's index is its knights, and this much for each king
    counts: cython.int
    modulus: cython.longlong
    whole = cython.declare(Word, visibility="readonly")

    def __cinit__(
        self, kings: cython.int, knights: cython.int, modulus: cython.longlong, memory: cython.size_t
    ) -> None:
        if min(kings, knights) < 0 or not 0 < kings + knights <= MAX_CELLS or modulus < 2 or modulus >> 62:
            raise ValueError("the pieces or the modulus are out of range")
        self.per_king, self.counts, self.modulus = knights + 1, (kings + 1) * (knights + 1), modulus
        self.room = memory // (16 * (PROFILE_WORDS + self.counts))
        self.pages, self.memory = cython.cast(Words, map_pages(memory)), memory
        if self.pages is cython.NULL or not self.room:
            raise MemoryError
        self.old, self.new = self.pages, cython.address(self.pages[memory // 16])
        self.old[PROFILE_WORDS] = self.entries = 1

    def __init__(self, kings: int, knights: int, modulus: int, memory: int) -> None:
        pass

    def __dealloc__(self) -> None:
        unmap_pages(self.pages, self.memory)

    def advance(self, remembered: int, clashes: list[int | None], copies: cython.int) -> None:
        """Takes in one more cell, where a piece counts as `copies` pieces. MemoryError if the table is full.

        `clashes` has the bits of a profile that bar a king from the cell, and those that bar a knight. None
        bars it always. `remembered` has the bits that the new profiles keep.
        """
        keep = cython.declare(Profile)
        clash = cython.declare(Profile)
        read_profile(keep, remembered)
        self.written = 0
        piece: cython.int
        for piece in range(3):  # none, a king, a knight
            bits = clashes[piece - 1] if piece else 0
            period = self.per_king if piece == 2 else self.counts
            shift: cython.int = 0 if piece == 0 else copies * self.per_king if piece == 1 else copies
            if bits is not None and 0 <= shift < period:
                read_profile(clash, bits)
                with cython.nogil:
                    fits = carry_over(self, piece, clash, keep, shift, period)
                if not fits:
                    raise MemoryError
        self.old, self.new, self.entries = self.new, self.old, self.written


@cython.cfunc
@cython.nogil
@cython.inline
def close_entry(table: Profiles, counts: Words) -> cython.void:
    """An entry is kept only if a board in it still lacks a piece."""
    add_residues(cython.address(table.whole), cython.address(counts[table.counts - 1]), 1, table.modulus)
    counts[table.counts - 1] = 0
    for index in range(table.counts):
        if counts[index]:
            table.written += 1
            break


@cython.cfunc
@cython.nogil
def carry_over(
    table: Profiles, piece: Word, clash: Words, keep: Words, shift: cython.int, period: cython.int
) -> cython.bint:
    """Writes the entries with `piece` on the new cell. Counts move up by `shift` within each `period`."""
    counts, modulus = table.counts, table.modulus
    size: cython.size_t = PROFILE_WORDS + counts
    target: Words = cython.NULL
    for entry in range(table.entries):
        source: Words = cython.address(table.old[entry * size])
        if source[0] & clash[0] | source[1] & clash[1] | source[2] & clash[2]:
            continue
        low = (source[0] << 2 | piece) & keep[0]
        middle = (source[1] << 2 | source[0] >> 62) & keep[1]
        high = (source[2] << 2 | source[1] >> 62) & keep[2]
        if target is cython.NULL or target[0] != low or target[1] != middle or target[2] != high:
            if target is not cython.NULL:
                close_entry(table, cython.address(target[PROFILE_WORDS]))
            if table.written == table.room:
                return False
            target = cython.address(table.new[table.written * size])
            target[0], target[1], target[2] = low, middle, high
            memset(cython.address(target[PROFILE_WORDS]), 0, 8 * counts)
        start: cython.int = PROFILE_WORDS
        while start < PROFILE_WORDS + counts:
            add_residues(
                cython.address(target[start + shift]), cython.address(source[start]), period - shift, modulus
            )
            start += period
    if target is not cython.NULL:
        close_entry(table, cython.address(target[PROFILE_WORDS]))
    return True
