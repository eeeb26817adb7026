"""The inner loops of packing a table: lining its values up, and replacing pairs of symbols by new ones."""

import cython

if not cython.compiled:
    from ..endings.constants import DIGIT_BITS, SMALL_MEN, SPAN_BITS, SYMBOLS
    from ..endings.smallindex import first_squares, small_index
    from ..endings.syzygytypes import MenSquares
    from ..intrinsics import lowest_bit, map_pages, popcount, unmap_pages
    from ..rules.constants import PAWN
    from ..rules.types import Bitboard, Square
    from .types import ANY_VALUE, SPAN_END, Symbols, Text, TextRef


@cython.cfunc
def nth_square(squares: Bitboard, skipped: cython.int) -> Square:
    for _ in range(skipped):
        squares &= squares - 1
    return lowest_bit(squares)


@cython.cfunc
@cython.inline
def pair_at(text: TextRef, at: cython.int) -> cython.int:
    """-1 at the end of a span."""
    left, right = text.symbols[at], text.symbols[at + 1]
    return -1 if left == SPAN_END or right == SPAN_END else left << DIGIT_BITS | right


@cython.cfunc
def fill_gaps(span: Symbols) -> cython.void:
    """Where any value will do, the one before is repeated, or at the start the first."""
    value: cython.int = 0
    at: cython.int
    for at in range((1 << SPAN_BITS) - 1, -1, -1):
        value = value if span[at] == ANY_VALUE else span[at]
    for at in range(1 << SPAN_BITS):
        span[at] = value = value if span[at] == ANY_VALUE else span[at]


@cython.final
@cython.cclass
class Packer:
    text: TextRef

    def __cinit__(self) -> None:
        self.text = cython.cast(TextRef, map_pages(cython.sizeof(Text)))
        if self.text is cython.NULL:
            raise MemoryError

    def __dealloc__(self) -> None:
        unmap_pages(self.text, cython.sizeof(Text))

    def line_up(self, pieces: bytes, values: bytearray, order: cython.int, step: cython.int) -> None:
        """Starts afresh with every `step`th span of an `Analysis`'s values, for this order of the men."""
        count: cython.int = len(pieces) + 2
        if not 3 <= count <= SMALL_MEN or len(values) != 1 << 6 * count:
            raise ValueError("the values are for other men")
        has_pawns: cython.bint = min(pieces) >> 1 == PAWN
        twins: cython.bint = len(set(pieces)) < len(pieces)
        stored, squares = cython.cast(cython.p_uchar, values), cython.declare(MenSquares)
        rest: cython.int = 6 * (count - 1)
        squares[3] = self.text.length = 0
        span: cython.int
        at: cython.int
        for span in range(0, popcount(first_squares(has_pawns)) << rest - SPAN_BITS, step):
            line = cython.address(self.text.symbols[self.text.length])
            squares[order & 3] = nth_square(first_squares(has_pawns), span >> rest - SPAN_BITS)
            for at in range(1 << SPAN_BITS):
                index: cython.int = span << SPAN_BITS | at
                for place in range(1, count):
                    squares[order >> 2 * place & 3] = index >> rest - 6 * place & 63
                line[at] = stored[squares[3] << 18 | squares[2] << 12 | squares[0] << 6 | squares[1]]
                if line[at] != ANY_VALUE and small_index(squares, count, order, has_pawns, twins) != index:
                    line[at] = ANY_VALUE
            fill_gaps(line)
            line[1 << SPAN_BITS] = SPAN_END
            self.text.length += (1 << SPAN_BITS) + 1

    def common_pairs(self, percent: cython.int, least: cython.int) -> list[tuple[int, int, int]]:
        """The count, left and right of each pair that is at least that share as common as the commonest."""
        text, found = self.text, []
        most: cython.int = 0
        for at in range(text.length - 1):
            pair = pair_at(text, at)
            if pair >= 0:
                text.by_pair[pair] += 1
                most = max(most, text.by_pair[pair])
        least = max(least, most * percent // 100)
        for at in range(text.length - 1):
            pair = pair_at(text, at)
            if pair >= 0:
                if text.by_pair[pair] >= least:
                    found.append((text.by_pair[pair], pair >> DIGIT_BITS, pair & SYMBOLS - 1))
                text.by_pair[pair] = 0
        return found

    def replace(self, symbols: dict[tuple[int, int], int]) -> None:
        text = self.text
        for (left, right), symbol in symbols.items():
            text.by_pair[left % SYMBOLS * SYMBOLS + right % SYMBOLS] = symbol
        at: cython.int = 0
        length: cython.int = 0
        while at < text.length:
            pair = pair_at(text, at)
            joined: cython.int = text.by_pair[pair] if pair >= 0 else 0
            text.symbols[length] = joined if joined else text.symbols[at]
            at, length = at + (2 if joined else 1), length + 1
        text.length = length
        for left, right in symbols:
            text.by_pair[left % SYMBOLS * SYMBOLS + right % SYMBOLS] = 0

    def spans(self) -> list[list[int]]:
        spans: list[list[int]] = [[]]
        for at in range(self.text.length - 1):
            if self.text.symbols[at] == SPAN_END:
                spans.append([])
            else:
                spans[len(spans) - 1].append(self.text.symbols[at])
        return spans
