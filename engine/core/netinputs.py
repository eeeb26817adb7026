"""The network's inputs, which the engine and the trainer share."""

import cython

if not cython.compiled:
    from .constants import WHITE
    from .netshape import OUTPUT_BUCKETS


@cython.cfunc
@cython.nogil
@cython.inline
def view_of(color: cython.int, king: cython.int) -> cython.int:
    """What to XOR a square with, so that `color` plays up the board with its king on the left half."""
    return (0 if color == WHITE else 56) ^ (7 if king & 4 else 0)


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
