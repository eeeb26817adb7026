"""Arithmetic on rows of floats, written so that compilers turn it into vector instructions."""

import cython

if not cython.compiled:
    from ..intrinsics import memset
    from ..nnue.inputs import in_vectors
    from .types import LANES, Floats, Lanes


@cython.cfunc
@cython.nogil
@cython.inline
def nth_row(matrix: Floats, index: cython.Py_ssize_t, width: cython.Py_ssize_t) -> Floats:
    return cython.cast(Floats, cython.address(matrix[index * width]))


@cython.cfunc
@cython.nogil
@cython.inline
def clipped(value: cython.float, low: cython.float, high: cython.float) -> cython.float:
    value = value if value > low else low
    return value if value < high else high


@cython.cfunc
@cython.nogil
@cython.inline
def add_row(target: Floats, row: Floats, factor: cython.float, width: cython.int) -> cython.void:
    for unit in range(width):
        target[unit] += factor * row[unit]


@cython.cfunc
@cython.nogil
@cython.inline
def add_four_rows(
    target: Floats, rows: Floats, stride: cython.int, factors: Floats, step: cython.int, width: cython.int
) -> cython.void:
    """The rows lie `stride` apart, and their factors `step`. One pass for four spares three stores."""
    second, third, fourth = nth_row(rows, 1, stride), nth_row(rows, 2, stride), nth_row(rows, 3, stride)
    a, b, c, d = factors[0], factors[step], factors[2 * step], factors[3 * step]
    for unit in range(in_vectors(width)):
        target[unit] += a * rows[unit] + b * second[unit] + c * third[unit] + d * fourth[unit]


@cython.cfunc
@cython.nogil
def dot(row: Floats, other: Floats, width: cython.int) -> cython.float:
    """Floats do not associate, so the compiler must be shown the vectors."""
    lanes = cython.declare(Lanes)
    memset(lanes, 0, cython.sizeof(Lanes))
    for block in range(width // LANES):
        left, right = nth_row(row, block, LANES), nth_row(other, block, LANES)
        for lane in range(LANES):
            lanes[lane] += left[lane] * right[lane]
    for lane in range(8):
        lanes[lane] = (lanes[lane] + lanes[lane + 8]) + (lanes[lane + 16] + lanes[lane + 24])
    return ((lanes[0] + lanes[4]) + (lanes[1] + lanes[5])) + ((lanes[2] + lanes[6]) + (lanes[3] + lanes[7]))
