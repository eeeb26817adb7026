"""The types of the trainer."""

# core: declarations

from typing import Annotated

import cython

from ..hints import Span, Struct
from ..nnue.shape import FIRST_UNITS, MAX_THREATS, MAX_WIDTH, SECOND_UNITS, THREAT_INPUTS
from ..nnue.types import Dimensions, Threats
from ..samples.constants import MAX_FAMILY
from ..samples.types import SAMPLE_MEN
from ..simd import FloatVector

PARTS = 10
MERGED = 3  # see Groups
GRADIENTS = 4
NO_BASE = -1
LINE_FLOATS = 16  # in a line of the cache
ROWS_AHEAD = 3  # weights and gradients are too many for the cache, so they are sent for early
ADAM_BLOCK = 2048  # weights at a time, so that a step finds them in the cache on its second visit

Floats = Span[cython.float]
Indices = Span[cython.uint]
Cells = Span[cython.uchar]
Ranks = Span[cython.ulonglong]
Tile = Annotated[list[FloatVector], 8]  # a part of a matrix that stays in registers
Quartet = Annotated[list[cython.float], 4]
Order = Annotated[list[cython.int], MAX_FAMILY]


class Matrix(Struct):
    values: Floats
    stride: cython.int  # from row to row
    step: cython.int  # from column to column


class Layers(Struct):
    """The parts that `Shape.parts` lays out."""

    hidden: Floats
    threats: Floats
    biases: Floats
    output: Floats
    first: Floats
    second: Floats
    last: Floats
    first_biases: Floats
    second_biases: Floats
    output_biases: Floats


class Groups(Struct):
    """One part. Its weights, Adam's two means, the merged weights and the gradients lie `stride` apart."""

    own: Floats  # `count` groups of `size`
    shared: Floats  # `size`
    count: cython.int
    size: cython.int
    stride: cython.int
    lanes: cython.int
    limit: cython.float


GroupsRef = cython.pointer[Groups]
Parts = Annotated[list[Groups], PARTS]


class Side(Struct):
    """One side's view of one board."""

    sums: Annotated[list[cython.float], MAX_WIDTH]
    gradient: Annotated[list[cython.float], MAX_WIDTH]
    first: cython.int  # where in the family's changes it differs from its base
    end: cython.int
    threats_first: cython.int  # the same among the changes of threats
    threats_end: cython.int
    view: cython.int
    base: cython.int  # the member whose sums these start from, or NO_BASE
    distance: cython.int  # about the number of inputs
    has_gradient: cython.bint  # from a member that starts from it
    padding: Annotated[list[cython.int], 8]


SideRef = cython.pointer[Side]


class Member(Struct):
    """One sample of the family being learnt."""

    sides: Annotated[list[Side], 2]
    products: Annotated[list[cython.float], 2 * MAX_WIDTH]  # the mover's first
    product_slopes: Annotated[list[cython.float], 2 * MAX_WIDTH]
    first: Annotated[list[cython.float], FIRST_UNITS]  # clipped to -1..1
    first_slopes: Annotated[list[cython.float], FIRST_UNITS]
    first_units: Annotated[list[cython.float], 2 * FIRST_UNITS]
    unit_slopes: Annotated[list[cython.float], 2 * FIRST_UNITS]
    second_units: Annotated[list[cython.float], SECOND_UNITS]
    second_slopes: Annotated[list[cython.float], SECOND_UNITS]
    board: Annotated[list[cython.uchar], 64]
    occupied: cython.ulonglong
    whites: cython.ulonglong
    kings: Annotated[list[cython.int], 2]
    turn: cython.int
    bucket: cython.int
    score: cython.int
    output: cython.float  # the logit of the mover's expected result
    slope: cython.float  # of the loss, by the output
    expected: cython.float  # the network's result
    error: cython.float  # in White's favour
    padding: Annotated[list[cython.int], 11]
    threats: Threats


MemberRef = cython.pointer[Member]


class Fit(Struct):
    """One lane: all that a thread needs to learn its share of a batch."""

    # These come first, to be aligned.
    members: Annotated[list[Member], MAX_FAMILY + 3]  # matrices are worked on four rows at a time
    empty_board: Annotated[list[cython.uchar], 64]

    # The inputs that each side has beyond its base, or ~input for one that it lacks, with room to look ahead.
    changes: Annotated[list[cython.int], ROWS_AHEAD + MAX_FAMILY * 2 * 2 * SAMPLE_MEN + ROWS_AHEAD]
    change_count: cython.int
    threat_changes: Annotated[list[cython.int], ROWS_AHEAD + MAX_FAMILY * 2 * 2 * MAX_THREATS + ROWS_AHEAD]
    threat_change_count: cython.int
    no_threats: Threats
    marked: Annotated[list[cython.uchar], THREAT_INPUTS]  # only while two lists are compared

    shape: Dimensions
    weights: Layers  # what each zone or bucket has of its own, plus what they share
    gradients: Layers
    loss: cython.double
    seen: cython.longlong
    last_output: cython.float


FitRef = cython.pointer[Fit]
