"""From the two sides' sums to their products, and from those to the output and the first later layer.

The mover's `factors` and their `partners` come first.
Each way returns what the products add to the output directly, in which HIDDEN_ONE ** 2 * OUTPUT_ONE is 1.
"""

import cython

if not cython.compiled:
    from ..simd import (
        byte_lanes,
        multiply_pairs,
        no_ints,
        plus_byte_products,
        plus_short_products,
        short_lanes,
        store_int_totals,
    )
    from .inputs import in_vectors, nth
    from .shape import BYTE_SHIFT, COARSE_ROWS, FIRST_UNITS, HIDDEN_ONE, LINE_BYTES, PRODUCT_SHIFT
    from .types import ByteRow, EvaluatorRef, FourVectors, Quadruple, Row, Totals, TwoRows


@cython.cfunc
@cython.nogil
@cython.inline
def four_dot_products(sums: Totals, products: Row, weights: Row, length: cython.int) -> cython.void:
    four = cython.declare(FourVectors)
    for row in range(4):
        four[row] = no_ints()
    for block in range(length // short_lanes()):
        factors = nth(products, block, short_lanes())
        for row in range(4):
            four[row] = plus_short_products(
                four[row], factors, nth(nth(weights, row, length), block, short_lanes())
            )
    store_int_totals(sums, four)


@cython.cfunc
@cython.nogil
def exact_products(
    evaluator: EvaluatorRef, factors: TwoRows, partners: TwoRows, bucket: cython.int, firsts: Totals
) -> cython.longlong:
    """In 16 bits. Multiplying by the output's weight first keeps to them, and loses none."""
    weights = evaluator.weights
    pairs, partner, width = weights.shape.pairs, weights.shape.partner, weights.shape.width
    low: cython.short = 0
    high: cython.short = HIDDEN_ONE
    direct: cython.longlong = 0
    for side in range(2):
        sums, output = factors[side], nth(weights.output, 2 * bucket + side, pairs)
        others, products = partners[side], nth(evaluator.products, side, partner)
        total: cython.uint = 0
        for unit in range(in_vectors(pairs)):
            one: cython.short = min(max(sums[unit], low), high)
            other: cython.short = min(max(others[unit], low), high)
            weighted: cython.short = one * output[unit]
            total += weighted * other
            product: cython.ushort = one * other + (1 << PRODUCT_SHIFT - 1)
            products[unit] = product >> PRODUCT_SHIFT
        direct += cython.cast(cython.int, total)
    for row in range(0, FIRST_UNITS * weights.shape.is_deep, 4):
        rows = nth(weights.first, bucket * FIRST_UNITS + row, width)
        four_dot_products(cython.address(firsts[row]), evaluator.products, rows, width)
    return direct


@cython.cfunc
@cython.nogil
@cython.inline
def byte_dot_products(
    sums: Totals, products: ByteRow, weights: ByteRow, rows: cython.int, length: cython.Py_ssize_t
) -> cython.void:
    """Of up to four rows, each of whole lines. It sets four sums."""
    four = cython.declare(FourVectors)
    for row in range(4):
        four[row] = no_ints()
    for block in range((length & -LINE_BYTES) // byte_lanes()):
        at = block * byte_lanes()
        for row in range(rows):
            factors = cython.address(weights[row * length + at])
            four[row] = plus_byte_products(four[row], cython.address(products[at]), factors)
    store_int_totals(sums, four)


@cython.cfunc
@cython.nogil
@cython.inline
def coarse_products(
    evaluator: EvaluatorRef, factors: TwoRows, partners: TwoRows, bucket: cython.int, firsts: Totals
) -> cython.longlong:
    """In bytes. Most are zero, but listing the others costs more than it saves."""
    weights, products = evaluator.weights, cython.cast(ByteRow, evaluator.products)
    half: cython.Py_ssize_t = weights.byte_pairs & -LINE_BYTES
    for side in range(2):
        sums, others = factors[side], partners[side]
        for block in range(half // byte_lanes()):
            at = block * byte_lanes()
            multiply_pairs(
                cython.address(products[side * half + at]),
                cython.address(sums[at]),
                cython.address(others[at]),
            )
    length = 2 * half
    rows = cython.address(weights.coarse[bucket * COARSE_ROWS * length])
    for row in range(0, FIRST_UNITS, 4):
        four_rows = cython.address(rows[row * length])
        byte_dot_products(cython.address(firsts[row]), products, four_rows, 4, length)
    for unit in range(FIRST_UNITS):
        firsts[unit] *= weights.steps[bucket][unit]
    direct = cython.declare(Quadruple)
    byte_dot_products(direct, products, cython.address(rows[FIRST_UNITS * length]), 1, length)
    return cython.cast(cython.longlong, direct[0]) * (1 << PRODUCT_SHIFT + BYTE_SHIFT)
