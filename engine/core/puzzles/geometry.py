"""Placements: the board's tables, and the steps that counting and listing share."""

import cython

if not cython.compiled:
    from ..intrinsics import lowest_bit, map_pages, memset, popcount, unmap_pages
    from .constants import GROUPS, IDENTITY_ONLY, MAX_SIDE
    from .types import CellList, CellSet, Geometry, GeometryRef, Walk, WalkRef, Word, Words

FORWARD_LEAPS = {"K": ((0, 1), (1, -1), (1, 0), (1, 1)), "N": ((1, -2), (1, 2), (2, -1), (2, 1))}


@cython.cfunc
@cython.nogil
@cython.inline
def add_cell(cells: Words, cell: cython.int) -> cython.void:
    cells[cell >> 6] |= cython.cast(Word, 1) << (cell & 63)


@cython.cfunc
@cython.nogil
@cython.inline
def has_cell(cells: Words, cell: cython.int) -> cython.bint:
    return cells[cell >> 6] >> (cell & 63) & 1


@cython.cfunc
@cython.nogil
@cython.inline
def size_of(cells: Words, words: cython.int) -> cython.int:
    size: cython.int = 0
    for word in range(words):
        size += popcount(cells[word])
    return size


@cython.cfunc
@cython.nogil
@cython.inline
def open_cells(walk: WalkRef, depth: cython.int, group: cython.int, words: cython.int) -> Words:
    """Where a piece of `group` may stand once `depth` pieces are placed."""
    return cython.cast(Words, cython.address(walk.open[(GROUPS * depth + group) * words]))


@cython.cfunc
@cython.nogil
@cython.inline
def reach_of(geometry: GeometryRef, group: cython.int, cell: cython.int, words: cython.int) -> Words:
    return cython.cast(Words, cython.address(geometry.reach[group][cell * words]))


@cython.cfunc
@cython.nogil
@cython.inline
def take_cell(walk: WalkRef, depth: cython.int, words: cython.int) -> cython.int:
    """Removes and returns the next cell to try for a piece, or -1. Like pieces so come in rising order."""
    cells = open_cells(walk, depth, walk.geometry.group_of[depth], words)
    for word in range(words):
        if cells[word]:
            cell: cython.int = 64 * word + lowest_bit(cells[word])
            cells[word] &= cells[word] - 1
            return cell if cell < walk.geometry.cell_limit[depth] else -1
    return -1


@cython.cfunc
@cython.nogil
@cython.inline
def place(walk: WalkRef, depth: cython.int, cell: cython.int, words: cython.int) -> cython.bint:
    """Puts down piece number `depth`. False if a group is plainly left without room.

    No other piece matters: one that stood between two pieces would itself be attacked.
    """
    geometry = walk.geometry
    walk.chosen[depth] = cell
    own = reach_of(geometry, geometry.group_of[depth], cell, words)
    roomy: cython.bint = True
    for group in range(geometry.group_of[depth + 1], geometry.groups):
        before, after = open_cells(walk, depth, group, words), open_cells(walk, depth + 1, group, words)
        theirs = reach_of(geometry, group, cell, words)
        for word in range(words):
            after[word] = before[word] & ~(own[word] | theirs[word])
        roomy &= size_of(after, words) >= geometry.group_start[group + 1] - max(
            geometry.group_start[group], depth + 1
        )
    return roomy


@cython.cfunc
@cython.nogil
def symmetries_kept(walk: WalkRef, depth: cython.int, kept: cython.int) -> cython.int:
    """After piece `depth`: those of `kept` that map its group onto itself, if that group is now whole.

    Gives 0 if one maps it to a lesser set, as only the least of a set's images is followed.
    """
    geometry, group = walk.geometry, walk.geometry.group_of[depth]
    if kept == IDENTITY_ONLY or geometry.group_of[depth + 1] == group:
        return kept
    difference = cython.declare(CellSet)
    own = cython.declare(CellSet)
    memset(own, 0, 8 * geometry.words)
    for piece in range(geometry.group_start[group], depth + 1):
        add_cell(own, walk.chosen[piece])
    for symmetry in range(1, geometry.symmetries):
        if kept >> symmetry & 1:
            memset(difference, 0, 8 * geometry.words)
            for piece in range(geometry.group_start[group], depth + 1):
                add_cell(difference, geometry.images[symmetry][walk.chosen[piece]])
            for word in range(geometry.words):
                difference[word] ^= own[word]
                if difference[word]:
                    if not own[word] >> lowest_bit(difference[word]) & 1:
                        return 0
                    kept ^= 1 << symmetry
                    break
    return kept


@cython.cfunc
@cython.nogil
def threatens(letter: cython.int, down: cython.int, across: cython.int) -> cython.bint:
    if letter == ord("K"):
        return down <= 1 and across <= 1
    if letter == ord("N"):
        return down * across == 2 or down + across == 0
    straight: cython.bint = down == 0 or across == 0
    return (straight and letter != ord("B")) or (down == across and letter != ord("R"))


@cython.final
@cython.cclass
class Arena:
    """A board's tables. `pieces` has like ones together; `images` has a permutation for each symmetry."""

    geometry: GeometryRef

    def __cinit__(
        self,
        rows: cython.int,
        columns: cython.int,
        pieces: str,
        cell_limits: list[int],
        images: list[list[int]],
    ) -> None:
        letters = "".join(dict.fromkeys(pieces))
        if not (
            0 < rows <= MAX_SIDE
            and 0 < columns <= MAX_SIDE
            and 0 < len(pieces) <= rows * columns
            and len(letters) <= GROUPS
        ):
            raise ValueError("the board or the pieces are out of range")
        geometry = self.geometry = cython.cast(GeometryRef, map_pages(cython.sizeof(Geometry)))
        if geometry is cython.NULL:
            raise MemoryError
        geometry.rows, geometry.columns, geometry.cells = rows, columns, rows * columns
        geometry.words, geometry.symmetries = (geometry.cells + 63) // 64, len(images)
        geometry.pieces, geometry.groups = len(pieces), len(letters)
        index: cython.int
        cell: cython.int
        for index in range(geometry.pieces):
            geometry.group_of[index], geometry.cell_limit[index] = (
                letters.index(pieces[index]),
                cell_limits[index],
            )
        for index in range(geometry.groups):
            geometry.letters[index], geometry.group_start[index] = (
                ord(letters[index]),
                pieces.index(letters[index]),
            )
        geometry.group_of[geometry.pieces], geometry.group_start[geometry.groups] = (
            geometry.groups,
            geometry.pieces,
        )
        for index in range(geometry.symmetries):
            for cell in range(geometry.cells):
                geometry.images[index][cell] = images[index][cell]
        fill_reach(geometry)
        geometry.ends_in_leapers = pieces[len(pieces) - 2 :] in ("KK", "NN")
        for index in range(4 if geometry.ends_in_leapers else 0):
            down, across = FORWARD_LEAPS[letters[len(letters) - 1]][index]
            origins = [
                c
                for c in range(geometry.cells)
                if c // columns + down < rows and 0 <= c % columns + across < columns
            ]
            geometry.leaps[index] = down * columns + across if origins else 0
            for cell in origins:
                add_cell(geometry.leap_origins[index], cell)

    def __init__(
        self, rows: int, columns: int, pieces: str, cell_limits: list[int], images: list[list[int]]
    ) -> None:
        pass

    def __dealloc__(self) -> None:
        unmap_pages(self.geometry, cython.sizeof(Geometry))


@cython.cfunc
@cython.nogil
def fill_reach(geometry: GeometryRef) -> cython.void:
    for group in range(geometry.groups):
        for cell in range(geometry.cells):
            row, column = cell // geometry.columns, cell % geometry.columns
            for other_row in range(geometry.rows):
                for other_column in range(geometry.columns):
                    if threatens(geometry.letters[group], abs(row - other_row), abs(column - other_column)):
                        add_cell(
                            reach_of(geometry, group, cell, geometry.words),
                            other_row * geometry.columns + other_column,
                        )
    for group in range(geometry.groups if geometry.words == 1 else 0):
        for cell in range(geometry.cells):
            for other in range(geometry.groups):
                geometry.spared[group][cell][other] = ~(
                    geometry.reach[group][cell] | geometry.reach[other][cell]
                )


@cython.cfunc
@cython.nogil
def begin_walk(walk: WalkRef, geometry: GeometryRef, symmetric: cython.bint) -> cython.void:
    walk.geometry = geometry
    walk.kept[0] = (1 << geometry.symmetries) - 1 if symmetric else IDENTITY_ONLY
    for group in range(geometry.groups):
        for word in range(geometry.words):
            beyond = max(64 * (word + 1) - geometry.cells, 0)
            open_cells(walk, 0, group, geometry.words)[word] = ~cython.cast(Word, 0) >> beyond


@cython.cfunc
@cython.nogil
def follow(walk: WalkRef, prefix: CellList, length: cython.int) -> cython.bint:
    """Places the first pieces of a walk just begun on these cells, as it would have come to them."""
    words = walk.geometry.words
    for depth in range(length):
        cell: cython.int = prefix[depth]
        cells = open_cells(walk, depth, walk.geometry.group_of[depth], words)
        for word in range(cell >> 6):
            cells[word] = 0
        cells[cell >> 6] &= ~cython.cast(Word, 0) << (cell & 63)
        if take_cell(walk, depth, words) != cell or not place(walk, depth, cell, words):
            return False
        walk.kept[depth + 1] = symmetries_kept(walk, depth, walk.kept[depth])
    return walk.kept[length] != 0


@cython.cclass
class Walker:
    """Owns a `Walk`, and holds the arena that it points into."""

    walk: WalkRef
    arena: Arena

    def __cinit__(self, arena: Arena, *more: object) -> None:
        self.arena, self.walk = arena, cython.cast(WalkRef, map_pages(cython.sizeof(Walk)))
        if self.walk is cython.NULL:
            raise MemoryError

    def __dealloc__(self) -> None:
        unmap_pages(self.walk, cython.sizeof(Walk))
