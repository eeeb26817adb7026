"""The network's inputs, which the engine and the trainer share."""

from typing import Any

import cython

if not cython.compiled:
    from ..rules.constants import WHITE
    from .shape import INPUTS, MAX_WIDTH, MAX_ZONES, OUTPUT_BUCKETS, THREAT_STEP, WIDTH_STEP
    from .types import DimensionsRef, Row


@cython.cfunc
def set_dimensions(target: DimensionsRef, shape: Any) -> object:
    """From a `Shape`."""
    if shape.width % WIDTH_STEP or not 0 < shape.width <= MAX_WIDTH or not 0 < shape.zones <= MAX_ZONES:
        raise ValueError(f"the hidden layer's size must be a multiple of {WIDTH_STEP}, up to {MAX_WIDTH}")
    if shape.threats % THREAT_STEP or not 0 <= shape.threats <= shape.pairs * shape.deep:
        raise ValueError(
            f"threats need a deep network, and feed a multiple of {THREAT_STEP} sums, up to half of them"
        )
    target.threats = shape.threats
    target.width, target.pairs, target.is_deep = shape.width, shape.pairs, shape.deep
    target.partner, target.byte_rows = target.width - target.pairs, shape.byte_rows
    color: cython.int
    king: cython.int
    for color in range(2):
        for king in range(64):
            turned: cython.int = (0 if color == WHITE else 56) ^ (7 if king & 4 else 0)
            target.views[color][king] = INPUTS * shape.zone_of(king ^ turned) + turned
    return None


@cython.cfunc
@cython.nogil
@cython.inline
def view_of(shape: DimensionsRef, color: cython.int, king: cython.int) -> cython.int:
    """What to XOR a square with, so that `color` plays up the board with its king on the left half.

    The bits above those of a square hold the first row of the king's zone.
    """
    return shape.views[color][king]


@cython.cfunc
@cython.nogil
@cython.inline
def input_of(color: cython.int, view: cython.int, piece: cython.int, square: cython.int) -> cython.int:
    return 64 * ((piece ^ color) - 2) + (square ^ view)


@cython.cfunc
@cython.nogil
@cython.inline
def bucket_of(men_count: cython.int) -> cython.int:
    return min((men_count - 2) // 4, OUTPUT_BUCKETS - 1)


@cython.cfunc
@cython.nogil
@cython.inline
def nth(rows: Row, index: cython.int, length: cython.int) -> Row:
    return cython.cast(Row, cython.address(rows[index * length]))


@cython.cfunc
@cython.nogil
@cython.inline
def in_vectors(length: cython.int) -> cython.int:
    """The same length, in a form that shows the compiler that whole vectors cover it."""
    return length & -(WIDTH_STEP // 2)
