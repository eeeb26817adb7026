"""The types of the trainer."""

# core: declarations

from typing import Annotated

import cython

from ..hints import Span, Struct
from ..nnue.shape import HIDDEN
from ..samples.types import Samples
from .constants import MAX_FAMILY

LANES = 32

Floats = Span[cython.float]
Indices = Span[cython.uint]
Cells = Span[cython.uchar]
Ranks = Span[cython.ulonglong]


class Layers(Struct):
    """Pointers into one array, in this order."""

    shared: Floats  # INPUTS rows of `width`, which count in every zone of the king
    biases: Floats
    output: Floats  # for each bucket a row for the mover's sums and one for the other side's
    output_biases: Floats
    zones: Floats  # INPUTS rows for each zone: what it adds to the shared ones


class Side(Struct):
    """One side's view of one board."""

    sums: Annotated[list[cython.float], HIDDEN]
    inputs: Annotated[list[cython.int], 130]  # beyond those of the common board, ~input for one less
    input_count: cython.int
    is_common: cython.bint  # false if the king is in another zone: then `inputs` has them all
    padding: Annotated[list[cython.int], 12]


SideRef = cython.pointer[Side]


class Member(Struct):
    """One sample of the family being learnt."""

    sides: Annotated[list[Side], 2]
    board: Annotated[list[cython.uchar], 64]
    kings: Annotated[list[cython.int], 2]
    turn: cython.int
    bucket: cython.int
    expected: cython.float  # the network's result
    error: cython.float  # in White's favour
    padding: Annotated[list[cython.int], 10]


MemberRef = cython.pointer[Member]


class Fit(Struct):
    # One family, and the board that most of its members agree with. These come first, to be aligned.
    members: Annotated[list[Member], MAX_FAMILY]
    common: Member
    common_gradient: Annotated[list[list[cython.float]], 2, HIDDEN]
    empty_board: Annotated[list[cython.uchar], 64]
    views: Annotated[list[cython.int], 2]

    width: cython.int
    weights: Layers
    gradients: Layers
    hidden: Floats  # the shared weights and each zone's, added up
    samples: Samples
    loss: cython.double
    seen: cython.longlong
    last_output: cython.float


FitRef = cython.pointer[Fit]
Lanes = Annotated[list[cython.float], LANES]
