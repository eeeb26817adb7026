"""The types of the table maker."""

# core: declarations

from typing import Annotated

import cython

from ..endings.constants import SMALL_MEN, SYMBOLS
from ..hints import Span, Struct
from ..rules.constants import KIND_SLOTS
from ..rules.types import Bitboard, Count, PieceCode

PLACINGS = 1 << 6 * (SMALL_MEN - 1)
ANY_VALUE = 255  # for a position that is never looked up
SPAN_END = 0xFFFF

# The sets of positions. The first two are numbered as the colour that wants to move into them.
NOT_WON = 0  # White to move
LOST = 1  # Black to move
WHITE_TO_MOVE = 2  # all that are legal
BLACK_TO_MOVE = 3
CORNERED = 4  # Black to move, and neither stalemated nor saved by a capture or pawn move
NEWLY_WON = 5
SET_COUNT = 6

Placing = cython.int  # six bits for the square of each man but Black's king
Placings = Span[Placing]
Symbols = Span[cython.ushort]
CrcTables = Annotated[list[list[cython.uint]], 8, 256]
Lanes = Annotated[list[Count], 5]


class Material(Struct):
    """A set of its positions has, for each placing, the squares of Black's king."""

    count: cython.int
    pieces: Annotated[list[PieceCode], SMALL_MEN - 1]  # White's king is the first
    taken: Annotated[list[cython.pointer["Material"]], SMALL_MEN - 1]  # what is left without each man
    promoted: Annotated[list[list[cython.pointer["Material"]]], SMALL_MEN - 1, KIND_SLOTS]
    sets: Annotated[list[list[Bitboard]], SET_COUNT, PLACINGS]


MaterialRef = cython.pointer[Material]


class Text(Struct):
    """A table as symbols, with SPAN_END after each span."""

    length: cython.int
    symbols: Annotated[list[cython.ushort], 33 * PLACINGS]
    by_pair: Annotated[list[cython.int], SYMBOLS * SYMBOLS]  # all 0 between calls


TextRef = cython.pointer[Text]
