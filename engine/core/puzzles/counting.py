"""Placements: counts the arrangements without visiting each."""

import cython

if not cython.compiled:
    from ..intrinsics import is_raised, lowest_bit, monotonic_seconds, popcount
    from ..splitmix import scramble
    from .constants import GROUPS, IDENTITY_ONLY
    from .geometry import (
        Arena,
        Walker,
        begin_walk,
        follow,
        has_cell,
        open_cells,
        place,
        reach_of,
        size_of,
        symmetries_kept,
        take_cell,
    )
    from .pairs import count_by_pairs, suits_pairs
    from .types import CellList, GeometryRef, WalkRef, Word, WordByGroup, Words


@cython.cfunc
@cython.nogil
@cython.inline
def add_counts(walk: WalkRef, total: Word, more: Word) -> Word:
    """On the largest boards a task outgrows 64 bits within days."""
    walk.carried += total + more < more
    return total + more


@cython.cfunc
@cython.nogil
@cython.inline
def count_leaper_pairs(geometry: GeometryRef, cells: Words, words: cython.int) -> Word:
    """All pairs, less those a leap apart."""
    size: Word = size_of(cells, words)
    total = size * (size - 1) // 2
    for leap in range(4):
        skip: cython.int = 0 if words == 1 else geometry.leaps[leap] >> 6
        bits = geometry.leaps[leap] & 63
        for word in range(words - skip):
            ahead = cells[word + skip] >> bits
            if word + skip + 1 < words:
                ahead |= cells[word + skip + 1] << 1 << (63 - bits)
            total -= popcount(cells[word] & geometry.leap_origins[leap][word] & ahead)
    return total


@cython.cfunc
@cython.nogil
@cython.inline
def count_last_two(geometry: GeometryRef, first: Word, second: Word) -> Word:
    """`first` and `second` are the cells open to each."""
    if geometry.ends_in_leapers:
        return count_leaper_pairs(geometry, cython.address(first), 1)
    total: Word = 0
    group, last = geometry.group_of[geometry.pieces - 2], geometry.groups - 1
    while first:
        spared = geometry.spared[group][lowest_bit(first)][last]
        first &= first - 1
        total += popcount(spared & (first if group == last else second))
    return total


@cython.cfunc
@cython.nogil
@cython.inline
def count_last_three(geometry: GeometryRef, cells: Words) -> Word:
    depth = geometry.pieces - 3
    group, middle, last = geometry.group_of[depth], geometry.group_of[depth + 1], geometry.groups - 1
    left = cells[group]
    total: Word = 0
    while left:
        spared: Words = geometry.spared[group][lowest_bit(left)]
        left &= left - 1
        total += count_last_two(
            geometry,
            spared[middle] & (left if middle == group else cells[middle]),
            spared[last] & cells[last],
        )
    return total


@cython.cfunc
@cython.nogil
def count_narrow(walk: WalkRef, depth: cython.int, cells: Words) -> Word:
    """The fast path: a board of one word, and more than three pieces to go."""
    geometry, group = walk.geometry, walk.geometry.group_of[depth]
    if suits_pairs(geometry, depth, cells, 1):
        return count_by_pairs(walk, depth, cells)
    after = cython.declare(WordByGroup)
    left, needed = cells[group], geometry.group_start[group + 1] - depth
    total: Word = 0
    while popcount(left) >= needed and lowest_bit(left) < geometry.cell_limit[depth]:
        spared: Words = geometry.spared[group][lowest_bit(left)]
        left &= left - 1
        for other in range(GROUPS):
            after[other] = cells[other] & spared[other]
        after[group] = left & spared[group]
        if depth + 4 == geometry.pieces:
            total += count_last_three(geometry, after)
        elif after[geometry.groups - 1] and not is_raised(walk.stop):
            total += count_narrow(walk, depth + 1, after)
    return total


@cython.cfunc
@cython.nogil
@cython.inline
def count_wide_pair(walk: WalkRef, depth: cython.int, words: cython.int) -> Word:
    geometry = walk.geometry
    group, last = geometry.group_of[depth], geometry.groups - 1
    cells = open_cells(walk, depth, last, words)
    if geometry.ends_in_leapers:
        return count_leaper_pairs(geometry, cells, words)
    total: Word = 0
    cell = take_cell(walk, depth, words)
    while cell >= 0:
        own, theirs = reach_of(geometry, group, cell, words), reach_of(geometry, last, cell, words)
        for word in range(words):
            total += popcount(cells[word] & ~(own[word] | theirs[word]))
        cell = take_cell(walk, depth, words)
    return total


@cython.cfunc
@cython.nogil
@cython.inline
def count_wide_three(walk: WalkRef, depth: cython.int, words: cython.int) -> Word:
    total: Word = 0
    cell = take_cell(walk, depth, words)
    while cell >= 0:
        total += count_wide_pair(walk, depth + 1, words) if place(walk, depth, cell, words) else 0
        cell = take_cell(walk, depth, words)
    return total


@cython.cfunc
@cython.nogil
def count_below(walk: WalkRef, depth: cython.int) -> Word:
    """The ways to place the rest, each weighted by the number of images that the groups so far have."""
    geometry, kept, words = walk.geometry, walk.kept[depth], walk.geometry.words
    left, group = geometry.pieces - depth, geometry.group_of[depth]
    if kept == IDENTITY_ONLY or group >= geometry.groups - 1:  # no symmetry is left to use
        weight: Word = geometry.symmetries // popcount(kept)
        if left <= 1:
            return weight * size_of(open_cells(walk, depth, group, words), words) if left else weight
        if left == 2:
            return weight * (
                count_wide_pair(walk, depth, 2) if words == 2 else count_wide_pair(walk, depth, words)
            )
        cells = open_cells(walk, depth, 0, words)
        if words == 1:
            return weight * (
                count_last_three(geometry, cells) if left == 3 else count_narrow(walk, depth, cells)
            )
        if suits_pairs(geometry, depth, cells, words):
            return weight * count_by_pairs(walk, depth, cells)
        if left == 3:
            return weight * (
                count_wide_three(walk, depth, 2) if words == 2 else count_wide_three(walk, depth, words)
            )
    total: Word = 0
    cell = take_cell(walk, depth, words)
    while cell >= 0 and not is_raised(walk.stop):
        if place(walk, depth, cell, words):
            walk.kept[depth + 1] = symmetries_kept(walk, depth, kept)
            total = add_counts(walk, total, count_below(walk, depth + 1) if walk.kept[depth + 1] else 0)
        cell = take_cell(walk, depth, words)
    return total


@cython.cfunc
@cython.nogil
def wander(walk: WalkRef, length: cython.int, luck: Word) -> cython.double:
    """Places the first pieces by chance. Gives one over the chance of that way, or 0 at a dead end.

    A piece takes the first of as many random cells as its group still needs, which favours large subtrees.
    """
    geometry, words = walk.geometry, walk.geometry.words
    weight: cython.double = 1
    for depth in range(length):
        group = geometry.group_of[depth]
        needed = geometry.group_start[group + 1] - depth
        left = size_of(open_cells(walk, depth, group, words), words)
        cell, luck = take_cell(walk, depth, words), scramble(luck + 1)
        while cell >= 0 and cython.cast(cython.int, luck % left) >= needed:
            weight, left = weight * left / (left - needed), left - 1
            cell, luck = take_cell(walk, depth, words), scramble(luck + 1)
        if cell < 0 or not place(walk, depth, cell, words):
            return 0
        weight *= cython.cast(cython.double, max(left, needed)) / needed
        walk.kept[depth + 1] = symmetries_kept(walk, depth, walk.kept[depth])
        if not walk.kept[depth + 1]:
            return 0
    return weight


@cython.cfunc
@cython.nogil
def place_orbit(walk: WalkRef, depth: cython.int, cell: cython.int, symmetry: cython.int) -> cython.int:
    """Places like pieces on a cell and all its images. Returns the new depth, or 0 if they do not fit."""
    geometry, group, words = walk.geometry, walk.geometry.group_of[depth], walk.geometry.words
    image: cython.int = cell
    while place(walk, depth, image, words):
        depth, image = depth + 1, geometry.images[symmetry][image]
        if image == cell:
            return depth
        if geometry.group_of[depth] != group or not has_cell(open_cells(walk, depth, group, words), image):
            break
    return 0


@cython.cfunc
@cython.nogil
def count_symmetric(walk: WalkRef, depth: cython.int, symmetry: cython.int) -> Word:
    """The arrangements that `symmetry` leaves as they are. They are few, so each is visited."""
    if depth == walk.geometry.pieces:
        return 1
    total: Word = 0
    cell = take_cell(walk, depth, walk.geometry.words)
    while cell >= 0 and not is_raised(walk.stop):
        deeper = place_orbit(walk, depth, cell, symmetry)
        total += count_symmetric(walk, deeper, symmetry) if deeper else 0
        cell = take_cell(walk, depth, walk.geometry.words)
    return total


@cython.final
@cython.cclass
class Tally(Walker):
    """Counts on one thread, until the flag `stop` is raised."""

    stop: bytearray

    def __init__(self, arena: Arena, stop: bytearray) -> None:
        self.stop, self.walk.stop, self.walk.geometry = (
            stop,
            cython.cast(cython.p_uchar, stop),
            arena.geometry,
        )

    def below(self, prefixes: bytes, length: cython.int) -> int:
        """The weighted count under prefixes, which a `Lister` of distinct boards gave as CELLS."""
        cells = cython.cast(CellList, cython.cast(cython.p_char, prefixes))
        self.walk.carried = 0
        count: cython.Py_ssize_t = len(prefixes) // (2 * length) if length else 1
        total: Word = 0
        with cython.nogil:
            for index in range(count):
                begin_walk(self.walk, self.walk.geometry, True)
                if not is_raised(self.walk.stop) and follow(
                    self.walk, cython.address(cells[index * length]), length
                ):
                    total = add_counts(self.walk, total, count_below(self.walk, length))
        carried: int = self.walk.carried
        return total + (carried << 64)

    def sample(self, length: cython.int, seed: Word) -> tuple[float, float]:
        """For how many subtrees a random one under `length` pieces stands, and its time in seconds."""
        length = max(0, min(length, self.walk.geometry.pieces))
        with cython.nogil:
            begin_walk(self.walk, self.walk.geometry, True)
            weight, started = wander(self.walk, length, scramble(seed + 1)), monotonic_seconds()
            if weight:
                count_below(self.walk, length)
            seconds = monotonic_seconds() - started
        return weight, seconds

    def unchanged_by(self, symmetry: cython.int) -> int:
        with cython.nogil:
            begin_walk(self.walk, self.walk.geometry, False)
            total = count_symmetric(self.walk, 0, symmetry)
        return total
