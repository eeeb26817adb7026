"""The types of the Syzygy prober."""

# core: declarations

from typing import Annotated

import cython

from ..hints import Span, Struct
from ..rules.constants import TABLEBASE_MEN
from ..rules.types import Count, Key

MAX_SYMBOLS = 4096
MATERIAL_SLOTS = 8192  # 1,511 endings have up to seven men, and each takes two

Bytes = Span[cython.uchar]
Words = Span[Key]
Squares = Span[cython.int]
MenSquares = Annotated[list[cython.int], TABLEBASE_MEN]
NumberBySquare = Annotated[list[cython.int], 64]
KingPairs = Annotated[list[list[cython.int]], 10, 64]
Binomials = Annotated[list[list[Count]], TABLEBASE_MEN + 1, 65]


class Part(Struct):
    """A table's values for one side to move and one file of the leading pawn."""

    # How a position becomes an index: its men in this order, in groups, each with a factor.
    men: MenSquares
    group_sizes: Annotated[list[cython.int], TABLEBASE_MEN + 1]  # 0 after the last
    factors: Annotated[list[Count], TABLEBASE_MEN]

    # How an index becomes a value. Blocks hold Huffman codes of symbols, and a symbol is a value or a pair.
    constant: cython.int  # the only value, or -1
    block_bits: cython.int
    span_bits: cython.int
    markers: Bytes  # for the middle of each span of indices: its block, and its place there
    marker_count: Count
    lengths: Bytes  # the values in each block, less one
    length_count: Count
    blocks: Bytes
    block_count: Count
    shortest_code: cython.int
    code_lengths: cython.int
    first_codes: Annotated[list[Count], 33]  # by length, shifted to the top of the word
    first_symbols: Annotated[list[cython.int], 33]
    pairs: Bytes
    symbol_count: cython.int
    symbol_sizes: Annotated[list[cython.ushort], MAX_SYMBOLS]  # the values that each stands for


PartRef = cython.pointer[Part]


class Ending(Struct):
    material: Key  # with the side that is named first as White
    men_count: cython.int
    parts: Annotated[list[list[Part]], 2, 4]
    sides: cython.int
    seal: Words  # the end of the file, which changes if that is cut short or written anew
    whole_seal: Key


EndingRef = cython.pointer[Ending]


class Endings(Struct):
    most_men: cython.int
    damaged: EndingRef  # the last in which a probe met nonsense
    materials: Annotated[list[Key], MATERIAL_SLOTS]
    endings: Annotated[list[EndingRef], MATERIAL_SLOTS]


EndingsRef = cython.pointer[Endings]
