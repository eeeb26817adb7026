"""From the two sides' sums to a score. Each loop is written so that compilers turn it into vectors."""

import cython

if not cython.compiled:
    from ..intrinsics import popcount
    from ..rules.board import occupancy
    from ..rules.types import Score
    from .accumulator import sums_for
    from .inputs import bucket_of, in_vectors, nth
    from .shape import (
        FIRST_UNITS,
        HIDDEN_ONE,
        LAYER_ONE,
        LAYER_SHIFT,
        OUTPUT_ONE,
        PRODUCT_SHIFT,
        SEARCH_SCALE,
        SECOND_UNITS,
        UNIT_ONE,
    )
    from .types import DimensionsRef, EvaluatorRef, FirstUnits, LayerSums, Row, Totals, WeightsRef


@cython.cfunc
@cython.nogil
@cython.inline
def activate(sums: Row, weights: Row, products: Row, shape: DimensionsRef) -> cython.int:
    """Multiplies the clipped sums in pairs, and returns what the products add to the output directly.

    Multiplying by the weight first keeps to 16 bits, and loses none.
    """
    total: cython.uint = 0
    low: cython.short = 0
    high: cython.short = HIDDEN_ONE
    partners = nth(sums, 1, shape.partner)
    for unit in range(in_vectors(shape.pairs)):
        one: cython.short = min(max(sums[unit], low), high)
        other: cython.short = min(max(partners[unit], low), high)
        weighted: cython.short = one * weights[unit]
        total += weighted * other
        product: cython.ushort = one * other + (1 << PRODUCT_SHIFT - 1)
        products[unit] = product >> PRODUCT_SHIFT
    return total


@cython.cfunc
@cython.nogil
@cython.inline
def four_dot_products(sums: Totals, products: Row, weights: Row, length: cython.int) -> cython.void:
    second, third, fourth = nth(weights, 1, length), nth(weights, 2, length), nth(weights, 3, length)
    a: cython.uint = 0
    b: cython.uint = 0
    c: cython.uint = 0
    d: cython.uint = 0
    for unit in range(in_vectors(length)):
        a += products[unit] * weights[unit]
        b += products[unit] * second[unit]
        c += products[unit] * third[unit]
        d += products[unit] * fourth[unit]
    sums[0], sums[1], sums[2], sums[3] = a, b, c, d


@cython.cfunc
@cython.nogil
@cython.inline
def later_layers(weights: WeightsRef, bucket: cython.int, products: Row) -> cython.longlong:
    """The first layer's units count twice, clipped and squared. In the result UNIT_ONE * LAYER_ONE is 1."""
    length = weights.shape.width
    sums, units = cython.declare(LayerSums), cython.declare(FirstUnits)
    for row in range(0, FIRST_UNITS, 4):
        rows = nth(weights.first, bucket * FIRST_UNITS + row, length)
        four_dot_products(cython.address(sums[row]), products, rows, length)
    biases = nth(weights.first_biases, bucket, FIRST_UNITS)
    for unit in range(FIRST_UNITS):
        value: cython.int = max(-UNIT_ONE, min((sums[unit] >> LAYER_SHIFT) + biases[unit], UNIT_ONE))
        units[unit], units[FIRST_UNITS + unit] = max(value, 0), value * value // UNIT_ONE
    for row in range(0, SECOND_UNITS, 4):
        rows = nth(weights.second, bucket * SECOND_UNITS + row, 2 * FIRST_UNITS)
        four_dot_products(cython.address(sums[row]), units, rows, 2 * FIRST_UNITS)
    biases, last = nth(weights.second_biases, bucket, SECOND_UNITS), nth(weights.last, bucket, SECOND_UNITS)
    total: cython.int = 0
    for unit in range(SECOND_UNITS):
        total += max(0, min((sums[unit] >> LAYER_SHIFT) + biases[unit], UNIT_ONE)) * last[unit]
    return total


@cython.cfunc
@cython.nogil
def network_score(evaluator: EvaluatorRef, ply: cython.int) -> Score:
    board, weights = evaluator.stack[ply].board, evaluator.weights
    shape: DimensionsRef = cython.address(weights.shape)
    bucket = bucket_of(popcount(occupancy(board)))
    total: cython.longlong = 0
    for side in range(2):
        sums, output = (
            sums_for(evaluator, ply, board.turn ^ side),
            nth(weights.output, 2 * bucket + side, shape.pairs),
        )
        total += activate(sums, output, nth(evaluator.products, side, shape.partner), shape)
    total = total // HIDDEN_ONE + weights.output_biases[bucket]
    if shape.is_deep:
        total += (
            later_layers(weights, bucket, evaluator.products)
            * (HIDDEN_ONE * OUTPUT_ONE)
            // (UNIT_ONE * LAYER_ONE)
        )
    return total * SEARCH_SCALE // (HIDDEN_ONE * OUTPUT_ONE)
