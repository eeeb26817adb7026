"""The types of the network."""

# core: declarations

from typing import Annotated

import cython

from ..hints import Span, Struct
from ..rules.constants import MAX_PLY
from ..rules.types import Bitboard, BoardRef, MoveCode
from .shape import HIDDEN, INPUTS, KING_ZONES, OUTPUT_BUCKETS

Views = Annotated[list[list[cython.short]], 2, 64]  # by colour and its king's square
Row = Span[cython.short]


class Weights(Struct):
    hidden: Annotated[list[list[cython.short]], KING_ZONES * INPUTS, HIDDEN]
    biases: Annotated[list[cython.short], HIDDEN]
    output: Annotated[list[list[list[cython.short]]], OUTPUT_BUCKETS, 2, HIDDEN]  # the mover's sums first
    output_biases: Annotated[list[cython.short], OUTPUT_BUCKETS]


WeightsRef = cython.pointer[Weights]


class Snapshot(Struct):
    """The network's sums for one arrangement of men."""

    sums: Annotated[list[cython.short], HIDDEN]
    men: Annotated[list[Bitboard], 16]  # by piece, rounded up to whole cache lines


class Accumulator(Struct):
    """One ply of the line being searched."""

    board: BoardRef
    move: MoveCode  # that led here
    sums: Annotated[list[Row], 2]  # for each side, or NULL until they are needed


AccumulatorRef = cython.pointer[Accumulator]


class Evaluator(Struct):
    """What one thread needs to evaluate a line of positions. It must be aligned for vector instructions."""

    sums: Annotated[list[list[list[cython.short]]], MAX_PLY + 1, 2, HIDDEN]
    snapshots: Annotated[list[list[Snapshot]], 2, 2 * KING_ZONES]  # by colour, its king's zone and half
    stack: Annotated[list[Accumulator], MAX_PLY + 1]
    weights: WeightsRef


EvaluatorRef = cython.pointer[Evaluator]
