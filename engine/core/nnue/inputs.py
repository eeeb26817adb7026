"""The network's inputs, which the engine and the trainer share."""

import cython

if not cython.compiled:
    from ..rules.constants import WHITE
    from .shape import INPUTS, OUTPUT_BUCKETS
    from .types import Views

VIEWS = cython.declare(Views)


@cython.cfunc
@cython.nogil
@cython.inline
def zone_of(king: cython.int) -> cython.int:
    """For a king on the left half: four zones on the first rank, two on the second, and two beyond."""
    return king if king < 8 else king // 2 if king < 16 else 6 if king < 32 else 7


@cython.cfunc
@cython.nogil
def fill_views() -> cython.void:
    for color in range(2):
        for king in range(64):
            turned: cython.int = (0 if color == WHITE else 56) ^ (7 if king & 4 else 0)
            VIEWS[color][king] = INPUTS * zone_of(king ^ turned) + turned


@cython.cfunc
@cython.nogil
@cython.inline
def view_of(color: cython.int, king: cython.int) -> cython.int:
    """What to XOR a square with, so that `color` plays up the board with its king on the left half.

    The bits above those of a square hold the first row of the king's zone.
    """
    return VIEWS[color][king]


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


fill_views()
