"""The types of the puzzles' inner loops."""

# core: declarations

from typing import Annotated

import cython

from ..hints import Span, Struct
from .constants import GROUPS, MAX_CELLS, MAX_ROUNDS, MAX_SYMMETRIES, MAX_WORDS, THROWS

Word = cython.ulonglong
Words = Span[Word]
CellSet = Annotated[list[Word], MAX_WORDS]
WordByGroup = Annotated[list[Word], GROUPS]
CellList = Span[cython.ushort]
Text = Span[cython.uchar]


class Geometry(Struct):
    """A board and its pieces. Cells count along the rows from the top left. A set is `words` long."""

    rows: cython.int
    columns: cython.int
    cells: cython.int
    words: cython.int
    pieces: cython.int
    groups: cython.int
    letters: Annotated[list[cython.uchar], GROUPS]
    group_of: Annotated[list[cython.int], MAX_CELLS + 1]  # by piece; after the last it is `groups`
    group_start: Annotated[list[cython.int], GROUPS + 1]
    cell_limit: Annotated[list[cython.int], MAX_CELLS]  # from here on the rest of its group would not fit
    reach: Annotated[list[list[Word]], GROUPS, MAX_CELLS * MAX_WORDS]  # the cell itself and those attacked
    symmetries: cython.int
    images: Annotated[list[list[cython.ushort]], MAX_SYMMETRIES, MAX_CELLS]

    # For boards of one word.
    spared: Annotated[list[list[list[Word]]], GROUPS, 64, GROUPS]  # what a piece leaves open to each group
    ends_in_leapers: cython.bint  # the last two pieces are both kings, or both knights
    leaps: Annotated[list[cython.int], 4]  # forwards only
    leap_origins: Annotated[list[Word], 4]


GeometryRef = cython.pointer[Geometry]


class Walk(Struct):
    """One thread's place in the tree of arrangements."""

    geometry: GeometryRef
    stop: cython.p_void
    chosen: Annotated[list[cython.ushort], MAX_CELLS]
    kept: Annotated[list[cython.int], MAX_CELLS + 1]  # by depth: the symmetries that fix all whole groups
    open: Annotated[list[Word], (MAX_CELLS + 1) * GROUPS * MAX_WORDS]  # by depth and group


WalkRef = cython.pointer[Walk]


class Page(Struct):
    """The board being listed, as text that is patched in place."""

    style: cython.int
    grid: Annotated[list[cython.uchar], 2 * MAX_CELLS + 128]  # a cell's letter is at twice its number
    heading: Annotated[list[cython.uchar], 32]
    heading_length: cython.int


PageRef = cython.pointer[Page]


class Chase(Struct):
    """The dice game's rules as tables, and the tally of the games played."""

    landing: Annotated[list[list[cython.uchar]], 64, THROWS]
    fate: Annotated[list[cython.uchar], 64]
    taken_in: Annotated[list[Word], MAX_ROUNDS]
    taken_on: Annotated[list[Word], 64]
