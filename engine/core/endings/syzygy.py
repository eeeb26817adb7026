"""Reads values out of Syzygy tables. Nothing in a file is trusted: a step out of bounds fails the probe."""

from typing import Any

import cython

if not cython.compiled:
    from ..intrinsics import guard_view, map_file, map_pages, popcount, unmap_file, unmap_pages
    from ..rules.baseposition import BasePosition
    from ..rules.board import occupancy, victim_of
    from ..rules.constants import ALL_MOVES, BLACK, NOISY_MOVES, NOT_IN_TABLES, TABLEBASE_MEN, WHITE
    from ..rules.makemove import make_move
    from ..rules.movegen import generate
    from ..rules.types import Board, BoardRef, Count, Key, MoveBuffer
    from ..splitmix import scramble
    from .syzygyindex import index_in, material_of, part_for
    from .syzygytypes import (
        MATERIAL_SLOTS,
        MAX_SYMBOLS,
        Bytes,
        Ending,
        EndingRef,
        Endings,
        EndingsRef,
        PartRef,
        Words,
    )


@cython.cfunc
@cython.nogil
@cython.inline
def short_at(data: Bytes, at: Count) -> cython.int:
    return data[at] | data[at + 1] << 8


@cython.cfunc
@cython.nogil
@cython.inline
def left_of(part: PartRef, symbol: cython.int) -> cython.int:
    """The first of the pair that a symbol stands for, or its value."""
    return short_at(part.pairs, 3 * symbol) & 0xFFF


@cython.cfunc
@cython.nogil
@cython.inline
def right_of(part: PartRef, symbol: cython.int) -> cython.int:
    return short_at(part.pairs, 3 * symbol + 1) >> 4


@cython.cfunc
@cython.nogil
def measure_symbol(part: PartRef, symbol: cython.int, depth: cython.int) -> cython.int:
    """The number of values that it stands for, which is at most 256. 0 if it is nonsense or holds itself."""
    if symbol >= part.symbol_count or depth > 256:
        return 0
    if not part.symbol_sizes[symbol] and right_of(part, symbol) == 0xFFF:
        part.symbol_sizes[symbol] = 1
    elif not part.symbol_sizes[symbol]:
        left = measure_symbol(part, left_of(part, symbol), depth + 1)
        right: cython.int = measure_symbol(part, right_of(part, symbol), depth + 1) if left else 0
        part.symbol_sizes[symbol] = left + right if right and left + right <= 256 else 0
    return part.symbol_sizes[symbol]


@cython.cfunc
@cython.nogil
def value_in_block(part: PartRef, block: Bytes, place: cython.longlong) -> cython.int:
    window: Count = 0
    held: cython.int = 0  # bits in the window
    read: cython.int = 0
    while held >= 0:
        while held <= 56 and read < 1 << part.block_bits:
            window |= cython.cast(Count, block[read]) << 56 - held
            held, read = held + 8, read + 1
        length: cython.int = 0
        while window < part.first_codes[length] and length + 1 < part.code_lengths:
            length += 1
        bits = length + part.shortest_code
        symbol: Count = ((window - part.first_codes[length]) >> 64 - bits) + part.first_symbols[length]
        if symbol >= part.symbol_count:
            break
        if place < part.symbol_sizes[symbol]:
            for _ in range(part.symbol_sizes[symbol]):  # a bound, should the file have changed
                if part.symbol_sizes[symbol] == 1:
                    break
                before: cython.int = part.symbol_sizes[left_of(part, symbol)]
                symbol = left_of(part, symbol) if place < before else right_of(part, symbol)
                place -= 0 if place < before else before
            return left_of(part, symbol)
        place, window, held = place - part.symbol_sizes[symbol], window << bits, held - bits
    return -1


@cython.cfunc
@cython.nogil
def value_at(part: PartRef, index: Count) -> cython.int:
    """-1 if the data is damaged."""
    if part.constant >= 0:
        return part.constant
    marker = index >> part.span_bits
    if marker >= part.marker_count:
        return -1
    span: cython.longlong = cython.cast(cython.longlong, 1) << part.span_bits
    block: Count = short_at(part.markers, 6 * marker) + 65536 * cython.cast(
        Count, short_at(part.markers, 6 * marker + 2)
    )
    place: cython.longlong = short_at(part.markers, 6 * marker + 4) - span // 2
    place += cython.cast(cython.longlong, index) & span - 1
    while place < 0 and 0 < block <= part.length_count:
        block -= 1
        place += short_at(part.lengths, 2 * block) + 1
    while block < part.block_count and place > short_at(part.lengths, 2 * block):
        place -= short_at(part.lengths, 2 * block) + 1
        block += 1
    if place < 0 or block >= part.block_count:
        return -1
    return value_in_block(part, cython.address(part.blocks[block << part.block_bits]), place)


@cython.cfunc
@cython.nogil
def sealed_value(ending: EndingRef, part: PartRef, board: BoardRef, swap: cython.int) -> cython.int:
    value = value_at(part, index_in(part, ending.men_count, board, swap))
    return value if ending.seal[0] == ending.whole_seal else -1


@cython.cfunc
@cython.nogil
def swap_for(ending: EndingRef, board: BoardRef) -> cython.int:
    """Whether to exchange the colours. With equal material, tables hold only White to move."""
    fits_as_is: cython.bint = material_of(board, WHITE) == ending.material
    return not fits_as_is or (board.turn == BLACK and material_of(board, BLACK) == ending.material)


@cython.cfunc
@cython.nogil
def slot_for(endings: EndingsRef, material: Key) -> cython.int:
    slot: cython.int = scramble(material) % MATERIAL_SLOTS
    while endings.materials[slot] and endings.materials[slot] != material:
        slot = (slot + 1) % MATERIAL_SLOTS
    return slot


@cython.cfunc
@cython.nogil
def stored_result(endings: EndingsRef, board: BoardRef) -> cython.int:
    if popcount(occupancy(board)) == 2:
        return 0
    ending = endings.endings[slot_for(endings, material_of(board, WHITE))]
    if ending is cython.NULL:
        return NOT_IN_TABLES
    swap = swap_for(ending, board)
    value = sealed_value(ending, part_for(ending, board, swap), board, swap)
    if 0 <= value <= 4:
        return value - 2
    endings.damaged = ending
    return NOT_IN_TABLES


@cython.cfunc
@cython.nogil
@cython.inline
def may_be_in_tables(endings: EndingsRef, board: BoardRef) -> cython.bint:
    return popcount(occupancy(board)) <= endings.most_men and not board.castling


@cython.cfunc
@cython.nogil
def probe_result(endings: EndingsRef, board: BoardRef) -> cython.int:
    """Tables know no en passant, and store anything lower where a capture is best. So captures are tried."""
    moves, child = cython.declare(MoveBuffer), cython.declare(Board)
    best: cython.int = -2
    captures: cython.int = 0
    for index in range(generate(board, NOISY_MOVES, moves)):
        if victim_of(board, moves[index]):
            make_move(cython.address(child), board, moves[index])
            theirs = probe_result(endings, cython.address(child))
            if theirs == NOT_IN_TABLES or theirs == -2:
                return abs(theirs)
            best, captures = max(best, -theirs), captures + 1
    if captures and captures == generate(board, ALL_MOVES, cython.NULL):
        return best
    return max(best, stored_result(endings, board))


@cython.final
@cython.cclass
class TableFile:
    """A file mapped into memory. tablefile.py reads its header, checks it and describes its parts here."""

    data: Bytes
    size: cython.Py_ssize_t
    ending: EndingRef

    def __cinit__(self, handle: cython.Py_ssize_t, size: cython.Py_ssize_t) -> None:
        self.data, self.size = cython.cast(Bytes, map_file(handle, size)), size
        self.ending = cython.cast(EndingRef, map_pages(cython.sizeof(Ending)))
        if (
            self.data is cython.NULL
            or self.ending is cython.NULL
            or size < 8
            or not guard_view(self.data, size)
        ):
            raise ValueError("it cannot be mapped into memory")
        self.ending.seal = cython.cast(Words, self._at(size // 8 * 8 - 8))
        self.ending.whole_seal = self.ending.seal[0]

    def __init__(self, handle: int, size: int) -> None:
        pass

    def __dealloc__(self) -> None:
        unmap_file(self.data, self.size)
        unmap_pages(self.ending, cython.sizeof(Ending))

    def read(self, at: cython.Py_ssize_t, count: cython.Py_ssize_t) -> bytes:
        if at < 0 or count < 0 or at + count > self.size:
            raise ValueError("it is cut off")
        return bytes(cython.cast(cython.p_char, self.data)[at : at + count])

    def describe_part(self, side: cython.int, file: cython.int, said: Any) -> None:
        """`said` has a field for each of `Part`, with offsets in the file for its pointers."""
        part: PartRef = cython.address(self.ending.parts[side & 1][file & 3])
        self.ending.sides = max(self.ending.sides, side + 1)
        self.ending.men_count = min(len(said.men), TABLEBASE_MEN)
        self.ending.material = sum([pow(16, piece) for piece in said.men])
        index: cython.int
        for index in range(self.ending.men_count):
            part.men[index] = said.men[index]
        for index in range(len(said.factors)):
            part.group_sizes[index], part.factors[index] = said.group_sizes[index], said.factors[index]
        part.constant, part.block_bits, part.span_bits = said.constant, said.block_bits, said.span_bits
        part.markers, part.marker_count = self._at(said.markers), said.marker_count
        part.lengths, part.length_count = self._at(said.lengths), said.length_count
        part.blocks, part.block_count = self._at(said.blocks), said.block_count
        part.pairs, part.symbol_count = self._at(said.pairs), min(said.symbol_count, MAX_SYMBOLS)
        part.shortest_code, part.code_lengths = said.shortest_code, len(said.first_codes)
        for index in range(part.code_lengths):
            part.first_codes[index], part.first_symbols[index] = (
                said.first_codes[index],
                said.first_symbols[index],
            )
        for index in range(part.symbol_count):
            if not measure_symbol(part, index, 0):
                raise ValueError("its symbols are damaged")

    @cython.cfunc
    def _at(self, offset: cython.Py_ssize_t) -> Bytes:
        return cython.cast(Bytes, cython.address(self.data[offset]))

    def look_up(self, position: BasePosition) -> tuple[int, bool, int]:
        """The leading pawn's file, whether the table's White is to move, and the value (-1 if damaged)."""
        board, ending = position.current(), self.ending
        if material_of(board, WHITE) != ending.material and material_of(board, BLACK) != ending.material:
            raise ValueError("the table is for other material")
        swap = swap_for(ending, board)
        part = part_for(ending, board, swap)
        file = 0
        while file < 3 and part is not cython.address(ending.parts[0][file]):
            file += 1
        return file, board.turn ^ swap == WHITE, sealed_value(ending, part, board, swap)


@cython.final
@cython.cclass
class ResultTables:
    """The win-draw-loss tables, as the search probes them."""

    endings: EndingsRef
    files: dict[str, TableFile]

    def __cinit__(self, files: dict[str, TableFile]) -> None:
        self.files = dict(files)
        self.endings = cython.cast(EndingsRef, map_pages(cython.sizeof(Endings)))
        if self.endings is cython.NULL or 2 * len(files) >= MATERIAL_SLOTS:
            raise MemoryError
        file: TableFile
        for file in files.values():
            material = file.ending.material
            halves: Key = cython.cast(Key, 0x0F0F0F0F0F0F0F0F)
            for key in (material, (material & halves) << 4 | (material >> 4 & halves)):
                slot = slot_for(self.endings, key)
                self.endings.materials[slot], self.endings.endings[slot] = key, file.ending
            self.endings.most_men = max(self.endings.most_men, file.ending.men_count)

    def __init__(self, files: dict[str, TableFile]) -> None:
        pass

    def __dealloc__(self) -> None:
        unmap_pages(self.endings, cython.sizeof(Endings))

    def probe(self, position: BasePosition) -> int | None:
        """The result for the side to move, as if the halfmove clock were 0."""
        board = position.current()
        result: cython.int = (
            probe_result(self.endings, board) if may_be_in_tables(self.endings, board) else NOT_IN_TABLES
        )
        return None if result == NOT_IN_TABLES else result

    def take_damaged(self) -> str | None:
        """The name of a table in which a probe has met nonsense since the last call."""
        file: TableFile
        for name, file in self.files.items():
            if file.ending is self.endings.damaged:
                self.endings.damaged = cython.NULL
                return name
        return None
