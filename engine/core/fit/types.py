"""The types of the trainer."""

# core: declarations

from typing import Annotated

import cython

from ..hints import Span, Struct
from ..nnue.shape import FIRST_UNITS, MAX_WIDTH, SECOND_UNITS
from ..nnue.types import Dimensions
from ..samples.types import Samples
from .constants import MAX_FAMILY

PARTS = 9
NO_BASE = -1
LANES = 32
ADAM_BLOCK = 2048  # weights at a time, so that a step finds them in the cache on its second visit

Floats = Span[cython.float]
Indices = Span[cython.uint]
Cells = Span[cython.uchar]
Ranks = Span[cython.ulonglong]
Lanes = Annotated[list[cython.float], LANES]


class Layers(Struct):
    """The parts that `Shape.parts` lays out."""

    hidden: Floats
    biases: Floats
    output: Floats
    first: Floats
    second: Floats
    last: Floats
    first_biases: Floats
    second_biases: Floats
    output_biases: Floats


class Groups(Struct):
    """One part. Its weights, Adam's two means, the gradient and the merged weights lie `stride` apart."""

    own: Floats  # `count` groups of `size`
    shared: Floats  # `size`
    count: cython.int
    size: cython.int
    stride: cython.int
    limit: cython.float


GroupsRef = cython.pointer[Groups]


class Side(Struct):
    """One side's view of one board."""

    sums: Annotated[list[cython.float], MAX_WIDTH]
    gradient: Annotated[list[cython.float], MAX_WIDTH]
    inputs: Annotated[list[cython.int], 130]  # beyond those of its base, ~input for one less
    input_count: cython.int
    view: cython.int
    base: cython.int  # the member whose sums these start from, or NO_BASE
    distance: cython.int  # about the number of inputs
    padding: Annotated[list[cython.int], 10]


SideRef = cython.pointer[Side]


class Member(Struct):
    """One sample of the family being learnt."""

    sides: Annotated[list[Side], 2]
    products: Annotated[list[cython.float], 2 * MAX_WIDTH]  # the mover's first
    first: Annotated[list[cython.float], FIRST_UNITS]  # clipped to -1..1
    first_units: Annotated[list[cython.float], 2 * FIRST_UNITS]
    first_slopes: Annotated[list[cython.float], FIRST_UNITS]
    second_units: Annotated[list[cython.float], SECOND_UNITS]
    board: Annotated[list[cython.uchar], 64]
    occupied: cython.ulonglong
    whites: cython.ulonglong
    kings: Annotated[list[cython.int], 2]
    turn: cython.int
    bucket: cython.int
    expected: cython.float  # the network's result
    error: cython.float  # in White's favour
    padding: Annotated[list[cython.int], 6]


MemberRef = cython.pointer[Member]


class Fit(Struct):
    # These come first, to be aligned.
    members: Annotated[list[Member], MAX_FAMILY]
    product_gradient: Annotated[list[cython.float], 2 * MAX_WIDTH]
    empty_board: Annotated[list[cython.uchar], 64]

    shape: Dimensions
    weights: Layers  # what each zone or bucket has of its own, plus what they share
    gradients: Layers
    parts: Annotated[list[Groups], PARTS]
    samples: Samples
    loss: cython.double
    seen: cython.longlong
    last_output: cython.float


FitRef = cython.pointer[Fit]
