"""The types of the network."""

# core: declarations

from typing import Annotated

import cython

from ..hints import Span, Struct
from ..rules.constants import MAX_PLY
from ..rules.types import Bitboard, BoardRef, MoveCode
from ..simd import IntVector
from .shape import (
    FIRST_UNITS,
    MAX_THREATS,
    MAX_WIDTH,
    MAX_ZONES,
    OUTPUT_BUCKETS,
    POST_KINDS,
    SECOND_UNITS,
    THREAT_STEP,
)

Row = Span[cython.short]
ByteRow = Span[cython.schar]
Totals = Span[cython.int]
Products = Annotated[list[cython.short], MAX_WIDTH]
FirstUnits = Annotated[list[cython.short], 2 * FIRST_UNITS]
FourVectors = Annotated[list[IntVector], 4]
Quadruple = Annotated[list[cython.int], 4]
LayerSums = Annotated[list[cython.int], SECOND_UNITS]
PostsByKind = Annotated[list[Bitboard], POST_KINDS - 1]
TwoRows = Annotated[list[Row], 2]
ThreatTile = Annotated[list[list[IntVector]], 2, THREAT_STEP]


class Threats(Struct):
    """The threat inputs of a board. The first three are given, and the others found."""

    table: ByteRow  # of the weights, which are sent for as each is found, or NULL
    row_bytes: cython.Py_ssize_t
    views: Annotated[list[cython.int], 2]
    count: cython.Py_ssize_t
    inputs: Annotated[list[list[cython.ushort]], MAX_THREATS, 2]  # as each colour sees it


ThreatsRef = cython.pointer[Threats]


class Dimensions(Struct):
    width: cython.int  # sums for each side
    pairs: cython.int  # products for each side: each is a sum times its partner
    partner: cython.int  # how much further on that lies: 0 squares each sum
    threats: cython.int  # sums that the threat inputs feed
    is_deep: cython.bint
    byte_rows: cython.bint
    views: Annotated[list[list[cython.short]], 2, 64]  # by colour and its king's square


DimensionsRef = cython.pointer[Dimensions]


class Weights(Struct):
    """The parts that `Shape.parts` lays out."""

    shape: Dimensions
    hidden: Row  # of bytes, if the shape has `byte_rows`
    row_shorts: cython.int  # from one of its rows to the next
    threats: ByteRow  # of the same size as those of `hidden`
    biases: Row
    output: Row
    first: Row
    second: Row
    last: Row
    first_biases: Row
    second_biases: Row
    output_biases: Row

    coarse: ByteRow  # each bucket's rows of `first` and `output` as bytes, or NULL
    byte_pairs: cython.int  # each side's half of a row, filled up to whole vectors
    steps: Annotated[list[list[cython.int]], OUTPUT_BUCKETS, FIRST_UNITS]  # each unit's, in 1 / 2**BYTE_SHIFT


WeightsRef = cython.pointer[Weights]


class Accumulator(Struct):
    """One ply of the line being searched."""

    board: BoardRef
    move: MoveCode  # that led here
    sums: Annotated[list[Row], 2]  # for each side, or NULL until they are needed


AccumulatorRef = cython.pointer[Accumulator]


class Evaluator(Struct):
    """What one thread needs to evaluate a line of positions. It must be aligned for vector instructions."""

    sums: Annotated[list[cython.short], (MAX_PLY + 1) * 2 * MAX_WIDTH]  # rows by ply and colour
    tense_sums: Annotated[list[cython.short], 2 * MAX_WIDTH]  # each colour's first half, with threats
    products: Products
    # The last position seen in each view: by the king's zone and half, and its colour.
    cached_sums: Annotated[list[cython.short], MAX_ZONES * 4 * MAX_WIDTH]
    cached_men: Annotated[list[list[Bitboard]], MAX_ZONES * 4, 16]  # by piece, in whole cache lines
    stack: Annotated[list[Accumulator], MAX_PLY + 1]
    weights: WeightsRef


EvaluatorRef = cython.pointer[Evaluator]
