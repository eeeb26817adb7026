"""Placements: lists the arrangements as text, a buffer at a time."""

import cython

if not cython.compiled:
    from ..intrinsics import memcpy
    from .constants import FEN, GRID, IDENTITY_ONLY, JSONL, LONGEST_BOARD
    from .geometry import (
        Arena,
        Walker,
        add_cell,
        begin_walk,
        follow,
        open_cells,
        place,
        symmetries_kept,
        take_cell,
    )
    from .types import Cells, Page, PageRef, Text, WalkRef, Word

STEPS_AT_A_TIME = cython.declare(
    cython.const[cython.int], 400_000
)  # so that a rare board still shows at once


@cython.cfunc
@cython.nogil
@cython.inline
def put(text: Text, at: cython.int, letter: cython.int) -> cython.int:
    text[at] = letter
    return at + 1


@cython.cfunc
@cython.nogil
@cython.inline
def put_number(text: Text, at: cython.int, number: cython.int) -> cython.int:
    """A number under 100. Zero is left out."""
    if number >= 10:
        at = put(text, at, ord("0") + number // 10)
    return put(text, at, ord("0") + number % 10) if number else at


@cython.cfunc
@cython.nogil
def put_words(text: Text, at: cython.int, words: cython.p_char) -> cython.int:
    index: cython.int = 0
    while words[index]:
        at, index = put(text, at, words[index]), index + 1
    return at


@cython.cfunc
@cython.nogil
@cython.inline
def count_heading_up(page: PageRef) -> cython.void:
    """Adds one to the number in "Solution 41\\n"."""
    at = page.heading_length - 2
    while page.heading[at] == ord("9"):
        page.heading[at], at = ord("0"), at - 1
    if page.heading[at] == ord(" "):
        page.heading[at + 1], page.heading[page.heading_length - 1] = ord("1"), ord("0")
        page.heading_length = put(page.heading, page.heading_length, ord("\n"))
    else:
        page.heading[at] += 1


@cython.cfunc
@cython.nogil
@cython.inline
def write_grid(walk: WalkRef, page: PageRef, text: Text) -> cython.int:
    """Copies in whole blocks: the buffer has room, and the next board overwrites the excess."""
    size = 2 * walk.geometry.cells + 1
    memcpy(text, page.heading, 32)
    start = page.heading_length
    for block in range((size + 63) // 64):
        memcpy(cython.address(text[start + 64 * block]), cython.address(page.grid[64 * block]), 64)
    last = walk.geometry.pieces - 1
    text[start + 2 * walk.chosen[last]] = walk.geometry.letters[walk.geometry.groups - 1]
    count_heading_up(page)
    return start + size


@cython.cfunc
@cython.nogil
def write_fen_line(walk: WalkRef, page: PageRef, text: Text) -> cython.int:
    geometry = walk.geometry
    last: cython.int = walk.chosen[geometry.pieces - 1]
    at: cython.int = 0
    for row in range(geometry.rows):
        gap: cython.int = 0
        for cell in range(row * geometry.columns, (row + 1) * geometry.columns):
            letter = geometry.letters[geometry.groups - 1] if cell == last else page.grid[2 * cell]
            if letter == ord("-"):
                gap += 1
            else:
                at, gap = put(text, put_number(text, at, gap), letter), 0
        at = put(text, put_number(text, at, gap), ord("/"))
    return put(text, at - 1, ord("\n"))


@cython.cfunc
@cython.nogil
def write_json_line(walk: WalkRef, text: Text) -> cython.int:
    geometry = walk.geometry
    order: cython.p_char = b"KQRBN"
    at = put(text, 0, ord("{"))
    for kind in range(5):
        for group in range(geometry.groups):
            if geometry.letters[group] == order[kind]:
                at = put_words(text, put(text, put(text, at, ord('"')), order[kind]), b'": ["')
                for piece in range(geometry.group_start[group], geometry.group_start[group + 1]):
                    row, column = (
                        walk.chosen[piece] // geometry.columns,
                        walk.chosen[piece] % geometry.columns,
                    )
                    at = put(text, put(text, at, ord("a")) if column >= 26 else at, ord("a") + column % 26)
                    at = put_words(text, put_number(text, at, geometry.rows - row), b'", "')
                at = put_words(text, at - 3, b"], ")
    return put_words(text, at - 2, b"}\n")


@cython.final
@cython.cclass
class Lister(Walker):
    """Goes through the arrangements of the first `length` pieces, always in the same order."""

    page: Page
    length: cython.int
    depth: cython.int  # of the piece being moved on; -1 at the end
    listed = cython.declare(Word, visibility="readonly")
    distinct: cython.bint
    origin: Cells  # after `begin_at`, the first board
    wraps: cython.bint  # the boards before it are still to come
    wrapped: cython.bint

    def __init__(self, arena: Arena, style: cython.int, distinct: bool, length: cython.int) -> None:
        geometry = arena.geometry
        self.length, self.distinct = max(1, min(length, geometry.pieces)), distinct
        begin_walk(self.walk, geometry, distinct)
        self.page.style, self.page.heading_length = style, put_words(self.page.heading, 0, b"Solution 1\n")
        for cell in range(geometry.cells):
            self.page.grid[2 * cell] = ord("-")
            self.page.grid[2 * cell + 1] = ord(" ") if (cell + 1) % geometry.columns else ord("\n")
        self.page.grid[2 * geometry.cells] = ord("\n")

    def begin_at(self, board: list[int]) -> None:
        """Starts afresh at one of its boards, to go on to the last and then round from the first."""
        walk, geometry, last = self.walk, self.walk.geometry, self.length - 1
        for piece in range(self.length):
            self.origin[piece] = board[piece]
        begin_walk(walk, geometry, self.distinct)
        if not follow(walk, self.origin, self.length):
            raise ValueError("that is not one of the boards")
        add_cell(open_cells(walk, last, geometry.group_of[last], geometry.words), self.origin[last])
        for cell in range(geometry.cells):
            self.page.grid[2 * cell] = ord("-")
        for piece in range(last):
            self.page.grid[2 * self.origin[piece]] = geometry.letters[geometry.group_of[piece]]
        self.depth, self.wraps = last, True

    @property
    def finished(self) -> bool:
        return self.depth < 0

    def path(self) -> list[int]:
        """The cells of the pieces that now stand."""
        return [self.walk.chosen[piece] for piece in range(max(self.depth, 0))]

    def fill(self, buffer: bytearray, most: Word) -> int:
        """Writes boards until the buffer is full, `most` are listed in all or a moment has passed."""
        text = cython.cast(Text, cython.cast(cython.p_uchar, buffer))
        room: cython.int = min(len(buffer), 1 << 30) - LONGEST_BOARD
        with cython.nogil:
            words = self.walk.geometry.words
            used = go_on(self, text, room, most, 1) if words == 1 else go_on(self, text, room, most, words)
        if self.depth < 0 and self.wraps:
            begin_walk(self.walk, self.walk.geometry, self.distinct)
            self.depth, self.wraps, self.wrapped = 0, False, True
        return used


@cython.cfunc
@cython.nogil
def is_at_origin(lister: Lister) -> cython.bint:
    for piece in range(lister.length):
        if lister.walk.chosen[piece] != lister.origin[piece]:
            return False
    return True


@cython.cfunc
@cython.nogil
@cython.inline
def go_on(lister: Lister, text: Text, room: cython.int, most: Word, words: cython.int) -> cython.int:
    """The grid shows all pieces but the last, which is put into each copy."""
    walk, geometry, page = lister.walk, lister.walk.geometry, cython.address(lister.page)
    depth, listed, last = lister.depth, lister.listed, lister.length - 1
    used: cython.int = 0
    for _ in range(STEPS_AT_A_TIME):
        if depth < 0 or used > room or listed >= most:
            break
        cell = take_cell(walk, depth, words)
        if cell < 0:
            depth -= 1
            page.grid[2 * walk.chosen[max(depth, 0)]] = ord("-")
            continue
        walk.chosen[depth] = cell
        kept = (
            walk.kept[depth]
            if walk.kept[depth] == IDENTITY_ONLY
            else symmetries_kept(walk, depth, walk.kept[depth])
        )
        if depth == last and lister.wrapped and is_at_origin(lister):
            depth = -1
        elif kept and depth == last:
            used, listed = used + write_board(walk, page, cython.address(text[used]), last + 1), listed + 1
        elif kept and place(walk, depth, cell, words):
            page.grid[2 * cell] = geometry.letters[geometry.group_of[depth]]
            depth += 1
            walk.kept[depth] = kept
    lister.depth, lister.listed = depth, listed
    return used


@cython.cfunc
@cython.nogil
@cython.inline
def write_board(walk: WalkRef, page: PageRef, text: Text, length: cython.int) -> cython.int:
    if page.style == GRID:
        return write_grid(walk, page, text)
    if page.style == FEN:
        return write_fen_line(walk, page, text)
    if page.style == JSONL:
        return write_json_line(walk, text)
    memcpy(text, walk.chosen, 2 * length)
    return 2 * length
