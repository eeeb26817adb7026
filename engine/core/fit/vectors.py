"""Arithmetic on rows and matrices of floats."""

import cython

if not cython.compiled:
    from ..intrinsics import prefetch_far
    from ..nnue.shape import WIDTH_STEP
    from ..simd import float_lanes, load_floats, plus_product, repeated, store_float_totals, store_floats
    from .types import LINE_FLOATS, Floats, Matrix, Quartet, Tile


@cython.cfunc
@cython.nogil
@cython.inline
def nth_row(rows: Floats, index: cython.Py_ssize_t, width: cython.Py_ssize_t) -> Floats:
    return cython.cast(Floats, cython.address(rows[index * width]))


@cython.cfunc
@cython.nogil
@cython.inline
def row_for(rows: Floats, change: cython.int, width: cython.int) -> Floats:
    """A change is the number of a row to add, or ~ that of one to take away."""
    return nth_row(rows, max(change, ~change), width)


@cython.cfunc
@cython.nogil
@cython.inline
def sign_of(change: cython.int) -> cython.float:
    return 1 - 2 * (change < 0)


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
def add_and_send_for(
    target: Floats, start: Floats, row: Floats, factor: cython.float, later: Floats, width: cython.int
) -> cython.void:
    """Sets `target` to `start` plus a multiple of `row`, while the row `later` is brought into the cache."""
    factors = repeated(factor)
    for block in range(width // WIDTH_STEP):
        for line in range(WIDTH_STEP // LINE_FLOATS):
            prefetch_far(nth_row(later, block * WIDTH_STEP + line * LINE_FLOATS, 1))
        for index in range(WIDTH_STEP // float_lanes()):
            at = block * WIDTH_STEP + index * float_lanes()
            total = plus_product(
                load_floats(nth_row(start, at, 1)), factors, load_floats(nth_row(row, at, 1))
            )
            store_floats(nth_row(target, at, 1), total)


@cython.cfunc
@cython.nogil
@cython.inline
def matrix(values: Floats, stride: cython.int) -> Matrix:
    made = cython.declare(Matrix)
    made.values, made.stride, made.step = values, stride, 1
    return made


@cython.cfunc
@cython.nogil
@cython.inline
def transposed(rows: Matrix) -> Matrix:
    rows.stride, rows.step = rows.step, rows.stride
    return rows


@cython.cfunc
@cython.nogil
@cython.inline
def cell(rows: Matrix, row: cython.Py_ssize_t, column: cython.Py_ssize_t) -> Floats:
    return nth_row(rows.values, row * rows.stride + column * rows.step, 1)


@cython.cfunc
@cython.nogil
@cython.inline
def dot_products(
    totals: Matrix, inputs: Matrix, count: cython.int, weights: Matrix, units: cython.int, length: cython.int
) -> cython.void:
    """Of each of `count` inputs with each of `units` rows of weights, rounded up to two and to four."""
    tile = cython.declare(Tile)
    for unit in range(0, units, 4):
        for first in range(0, count, 2):
            for index in range(8):
                tile[index] = repeated(0)
            for block in range(length // float_lanes()):
                column = block * float_lanes()
                for index in range(8):
                    one, other = (
                        cell(inputs, first + index // 4, column),
                        cell(weights, unit + index % 4, column),
                    )
                    tile[index] = plus_product(tile[index], load_floats(one), load_floats(other))
            for index in range(2):
                store_float_totals(cell(totals, first + index, unit), cython.address(tile[4 * index]))


@cython.cfunc
@cython.nogil
@cython.inline
def add_product(
    target: Matrix, count: cython.int, factors: Matrix, rows: Matrix, terms: cython.int, length: cython.int
) -> cython.void:
    """Adds `factors` times the first `terms` of `rows` to `count` rows of `target`, rounded up to four."""
    tile, lanes = cython.declare(Tile), float_lanes()
    for block in range(length // (2 * lanes)):
        column = 2 * lanes * block
        for first in range(0, count, 4):
            for index in range(8):
                tile[index] = load_floats(cell(target, first + index // 2, column + index % 2 * lanes))
            for term in range(terms):
                for index in range(8):
                    factor = repeated(cell(factors, first + index // 2, term)[0])
                    part = load_floats(cell(rows, term, column + index % 2 * lanes))
                    tile[index] = plus_product(tile[index], factor, part)
            for index in range(8):
                store_floats(cell(target, first + index // 2, column + index % 2 * lanes), tile[index])


@cython.cfunc
@cython.nogil
@cython.inline
def dot(row: Floats, other: Floats, length: cython.int) -> cython.float:
    tile, totals = cython.declare(Tile), cython.declare(Quartet)
    for index in range(4):
        tile[index] = repeated(0)
    for block in range(length // (2 * float_lanes())):
        for index in range(2):
            one, two = (
                nth_row(row, 2 * block + index, float_lanes()),
                nth_row(other, 2 * block + index, float_lanes()),
            )
            tile[index] = plus_product(tile[index], load_floats(one), load_floats(two))
    store_float_totals(totals, tile)
    return totals[0] + totals[1]
