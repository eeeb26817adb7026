"""A training sample as it lies in a file: 32 bytes, little-endian."""

# core: declarations

from typing import Annotated

import cython

from ..hints import Span, Struct

SAMPLE_MEN = 32


class Sample(Struct):
    occupied: cython.ulonglong
    pieces: Annotated[list[cython.uchar], 16]  # four bits for each occupied square from a1 on, low bits first
    score: cython.short  # the teacher's, in its centipawns, for the side to move
    turn: cython.uchar
    starts_family: cython.uchar  # a family's samples lie a few moves from one position
    spare: cython.uint


Samples = Span[Sample]
SampleRef = cython.pointer[Sample]
