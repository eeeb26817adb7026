"""Placements: finds one board by local search, where the pieces are too crowded for the ordered walk.

No piece on the board ever attacks another. A missing piece takes the cell where it clashes with the fewest,
and those go missing in their turn. For a few moves, nobody may take a cell that was just left.
"""

import cython

if not cython.compiled:
    from ..intrinsics import lowest_bit, memset
    from ..splitmix import scramble
    from .constants import MAX_CELLS
    from .geometry import Arena, has_cell, reach_of, size_of
    from .types import Crowd, CrowdRef, GeometryRef, Word

FOR_GOOD = cython.declare(cython.const[cython.int], 1 << 30)
LONGEST_BAR = cython.declare(cython.const[cython.int], 8)  # in moves


@cython.cfunc
@cython.nogil
def add_clashes(crowd: CrowdRef, piece: cython.int, change: cython.int) -> cython.void:
    geometry, cell = crowd.geometry, crowd.cell_of[piece]
    own = reach_of(geometry, geometry.group_of[piece], cell, geometry.words)
    for group in range(geometry.groups):
        theirs = reach_of(geometry, group, cell, geometry.words)
        for word in range(geometry.words):
            cells = own[word] | theirs[word]
            while cells:
                crowd.clashes[group][64 * word + lowest_bit(cells)] += change
                cells &= cells - 1


@cython.cfunc
@cython.nogil
def push_in(crowd: CrowdRef, piece: cython.int, cell: cython.int, bar_until: cython.int) -> cython.void:
    geometry, group = crowd.geometry, crowd.geometry.group_of[piece]
    own = reach_of(geometry, group, cell, geometry.words)
    other: cython.int = 0
    while crowd.clashes[group][cell]:
        at = crowd.cell_of[other]
        if at >= 0 and (
            has_cell(own, at)
            or has_cell(reach_of(geometry, geometry.group_of[other], cell, geometry.words), at)
        ):
            add_clashes(crowd, other, -1)
            crowd.cell_of[other], crowd.barred_until[at], crowd.missing[crowd.lacking] = -1, bar_until, other
            crowd.lacking += 1
        other += 1
    crowd.cell_of[piece], crowd.barred_until[cell] = cell, FOR_GOOD
    add_clashes(crowd, piece, 1)


@cython.cfunc
@cython.nogil
def packing_rank(geometry: GeometryRef, group: cython.int, cell: cython.int, seed: Word) -> cython.int:
    """Knights pack best on one shade, bishops on the rim and kings row by row. Others also try luck."""
    letter = geometry.letters[group]
    if letter == ord("N"):
        return (cell // geometry.columns + cell % geometry.columns) & 1
    if letter == ord("B"):
        return size_of(reach_of(geometry, group, cell, geometry.words), geometry.words)
    return 0 if letter == ord("K") or seed & 1 else scramble(seed * MAX_CELLS + cell) % MAX_CELLS


@cython.cfunc
@cython.nogil
def pack(crowd: CrowdRef, seed: Word) -> cython.void:
    """Puts down all the pieces that fit without a clash."""
    geometry = crowd.geometry
    for piece in range(geometry.pieces):
        group = geometry.group_of[piece]
        best: cython.int = FOR_GOOD
        for cell in range(geometry.cells):
            if not crowd.clashes[group][cell]:
                best = min(best, packing_rank(geometry, group, cell, seed) * MAX_CELLS + cell)
        if best < FOR_GOOD:
            push_in(crowd, piece, best % MAX_CELLS, 0)
        else:
            crowd.cell_of[piece], crowd.missing[crowd.lacking] = -1, piece
            crowd.lacking += 1


@cython.cfunc
@cython.nogil
def jostle_once(crowd: CrowdRef, move: cython.int, luck: Word) -> cython.void:
    slot: cython.int = (luck >> 40) % crowd.lacking
    piece = crowd.missing[slot]
    group = crowd.geometry.group_of[piece]
    stride: cython.uint = luck | 1
    offset: cython.uint = luck >> 10
    best: cython.uint = FOR_GOOD
    cell: cython.uint
    for cell in range(crowd.geometry.cells):
        lot: cython.uint = (cell * stride + offset) % MAX_CELLS
        rank: cython.uint = (crowd.clashes[group][cell] * MAX_CELLS + lot) * MAX_CELLS + cell
        best = min(best, rank | (FOR_GOOD if crowd.barred_until[cell] > move else 0))
    if best < FOR_GOOD:
        crowd.lacking -= 1
        crowd.missing[slot] = crowd.missing[crowd.lacking]
        push_in(crowd, piece, best % MAX_CELLS, move + 2 + (luck >> 20) % LONGEST_BAR)


def jostle(arena: Arena, seed: Word, moves: cython.int) -> list[int] | None:
    """Each piece's cell, if a board turns up within so many moves."""
    crowd = cython.declare(Crowd)
    memset(cython.address(crowd), 0, cython.sizeof(Crowd))
    crowd.geometry = arena.geometry
    with cython.nogil:
        pack(cython.address(crowd), seed)
        for move in range(moves):
            if not crowd.lacking:
                break
            jostle_once(cython.address(crowd), move, scramble(scramble(seed + 1) + move))
    return None if crowd.lacking else [crowd.cell_of[piece] for piece in range(arena.geometry.pieces)]
