"""The types of the trainer."""

# core: declarations

from typing import Annotated

import cython

from .hints import Span, Struct
from .netshape import HIDDEN
from .samplelayout import Samples

MAX_FAMILY = 64

Floats = Span[cython.float]
Indices = Span[cython.uint]
Cells = Span[cython.uchar]


class Layers(Struct):
    """Pointers into one array, in this order."""

    hidden: Floats  # INPUTS rows of `width`
    biases: Floats
    output: Floats  # for each bucket a row for the mover's sums and one for the other side's
    output_biases: Floats


class Fit(Struct):
    width: cython.int
    weights: Layers
    gradients: Layers
    samples: Samples
    learning: cython.bint
    loss: cython.double
    seen: cython.longlong
    last_output: cython.float

    # One family: its boards, the board that most agree with, and that one's sums and their gradient.
    boards: Annotated[list[list[cython.uchar]], MAX_FAMILY, 64]
    common: Annotated[list[cython.uchar], 64]
    views: Annotated[list[cython.int], 2]  # -1 while there are no sums
    common_sums: Annotated[list[list[cython.float]], 2, HIDDEN]
    common_gradient: Annotated[list[list[cython.float]], 2, HIDDEN]
    sums: Annotated[list[list[cython.float]], 2, HIDDEN]
    changes: Annotated[list[list[cython.int]], 2, 128]  # a sample's inputs beyond the common, ~input for less


FitRef = cython.pointer[Fit]
Lanes = Annotated[list[cython.float], 32]
