"""The types of the puzzles' inner loops."""

# core: declarations

from typing import Annotated

import cython

from ..hints import Span, Struct
from .constants import (
    BATCH,
    GROUPS,
    MAX_CELLS,
    MAX_PAIRS,
    MAX_ROUNDS,
    MAX_SIDE,
    MAX_SYMMETRIES,
    MAX_WORDS,
    PAIR_WORDS,
    PROFILE_WORDS,
    THROWS,
)

Word = cython.ulonglong
Words = Span[Word]
CellSet = Annotated[list[Word], MAX_WORDS]
WordByRow = Annotated[list[Word], MAX_SIDE]
Profile = Annotated[list[Word], PROFILE_WORDS]
WordByGroup = Annotated[list[Word], GROUPS]
PairSet = Annotated[list[Word], PAIR_WORDS]
Counts = Span[cython.int]
Cells = Annotated[list[cython.ushort], MAX_CELLS]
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
    ends_in_leapers: cython.bint  # the last two pieces are both kings, or both knights
    leaps: Annotated[list[cython.int], 4]  # forwards only
    leap_origins: Annotated[list[list[Word]], 4, MAX_WORDS]

    # For boards of one word.
    spared: Annotated[list[list[list[Word]]], GROUPS, 64, GROUPS]  # what a piece leaves open to each group


GeometryRef = cython.pointer[Geometry]


class Pairs(Struct):
    """The ways to place two pieces in turn."""

    spared: Annotated[list[list[PairSet]], GROUPS, 64]  # by a piece of a group on a spot
    every: PairSet
    first: Annotated[list[cython.uchar], MAX_PAIRS]
    second: Annotated[list[cython.uchar], MAX_PAIRS]
    count: cython.int


PairsRef = cython.pointer[Pairs]


class Spots(Struct):
    """The cells still open, numbered anew, and the tables of pairs.py."""

    fitting: Annotated[list[PairSet], MAX_PAIRS]  # the far pairs that go with each near one
    using: Annotated[list[list[PairSet]], 2, 64]  # the pairs that take a spot; unlike second pieces apart
    near: Pairs
    far: Pairs
    open: WordByGroup
    reach: Annotated[list[list[Word]], GROUPS, 64]
    cell: Annotated[list[cython.int], 64]
    count: cython.int


SpotsRef = cython.pointer[Spots]


class Walk(Struct):
    """One thread's place in the tree of arrangements."""

    geometry: GeometryRef
    stop: cython.p_void
    carried: Word  # how often its count passed 2**64
    chosen: Cells
    kept: Annotated[list[cython.int], MAX_CELLS + 1]  # by depth: the symmetries that fix all whole groups
    open: Annotated[list[Word], (MAX_CELLS + 1) * GROUPS * MAX_WORDS]  # by depth and group
    spots: Spots


WalkRef = cython.pointer[Walk]


class QueenBoard(Struct):
    """Some rows of queens, as the columns of the next row that they attack, and those still to try there."""

    files: cython.uint
    rising: cython.uint
    falling: cython.uint
    free: cython.uint


QueenStack = Span[QueenBoard]


class QueenRows(Struct):
    """The rows that lack a queen, from the top."""

    number: Annotated[list[cython.int], MAX_SIDE]
    allowed: Annotated[list[cython.uint], MAX_SIDE]  # what the given queens spare
    waiting: Annotated[list[cython.int], MAX_SIDE]
    boards: Annotated[list[list[QueenBoard]], MAX_SIDE, 2 * BATCH]


QueenRowsRef = cython.pointer[QueenRows]


class Crowd(Struct):
    """A board of the local search, which lacks some of its pieces."""

    geometry: GeometryRef
    cell_of: Annotated[list[cython.int], MAX_CELLS]  # by piece; -1 if it is missing
    missing: Annotated[list[cython.int], MAX_CELLS]
    lacking: cython.int
    clashes: Annotated[list[list[cython.int]], GROUPS, MAX_CELLS]  # with how many, a group's piece on a cell
    barred_until: Annotated[list[cython.int], MAX_CELLS]


CrowdRef = cython.pointer[Crowd]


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
