"""From the two sides' sums to a score. Each loop is written so that compilers turn it into vectors."""

import cython

if not cython.compiled:
    from ..intrinsics import popcount
    from ..rules.board import occupancy
    from ..rules.types import Score
    from ..simd import (
        byte_lanes,
        no_ints,
        plus_byte_products,
        plus_short_products,
        short_lanes,
        store_int_totals,
    )
    from .accumulator import sums_for
    from .inputs import bucket_of, in_vectors, nth
    from .shape import (
        BYTE_SHIFT,
        FIRST_UNITS,
        HIDDEN_ONE,
        LAYER_ONE,
        LAYER_SHIFT,
        LINE_BYTES,
        OUTPUT_ONE,
        PRODUCT_SHIFT,
        SEARCH_SCALE,
        SECOND_UNITS,
        UNIT_ONE,
    )
    from .types import (
        ByteRow,
        DimensionsRef,
        EvaluatorRef,
        FirstUnits,
        FourVectors,
        LayerSums,
        Row,
        Totals,
        WeightsRef,
    )


@cython.cfunc
@cython.nogil
@cython.inline
def activate(sums: Row, weights: Row, products: Row, shape: DimensionsRef, coarse: cython.bint) -> cython.int:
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
        if coarse:
            product: cython.ushort = one * other + (1 << PRODUCT_SHIFT + BYTE_SHIFT - 1)
            cython.cast(ByteRow, products)[unit] = product >> PRODUCT_SHIFT + BYTE_SHIFT
        else:
            product = one * other + (1 << PRODUCT_SHIFT - 1)
            products[unit] = product >> PRODUCT_SHIFT
    return total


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
@cython.inline
def four_byte_products(sums: Totals, products: ByteRow, weights: ByteRow, half: cython.int) -> cython.void:
    four = cython.declare(FourVectors)
    for row in range(4):
        four[row] = no_ints()
    for block in range((half & -LINE_BYTES) // byte_lanes()):
        at = block * byte_lanes()
        for row in range(4):
            own = cython.address(weights[2 * half * row + at])
            four[row] = plus_byte_products(four[row], cython.address(products[at]), own, half)
    store_int_totals(sums, four)


@cython.cfunc
@cython.nogil
@cython.inline
def first_layer(sums: Totals, weights: WeightsRef, bucket: cython.int, products: Row) -> cython.void:
    length, half = weights.shape.width, weights.byte_pairs
    if weights.first_bytes is cython.NULL:
        for row in range(0, FIRST_UNITS, 4):
            rows = nth(weights.first, bucket * FIRST_UNITS + row, length)
            four_dot_products(cython.address(sums[row]), products, rows, length)
        return
    for row in range(0, FIRST_UNITS, 4):
        own = cython.address(weights.first_bytes[(bucket * FIRST_UNITS + row) * 2 * half])
        four_byte_products(cython.address(sums[row]), cython.cast(ByteRow, products), own, half)
    for row in range(FIRST_UNITS):
        sums[row] *= weights.steps[bucket][row]


@cython.cfunc
@cython.nogil
@cython.inline
def later_layers(weights: WeightsRef, bucket: cython.int, products: Row) -> cython.longlong:
    """The first layer's units count twice, clipped and squared. In the result UNIT_ONE * LAYER_ONE is 1."""
    sums, units = cython.declare(LayerSums), cython.declare(FirstUnits)
    first_layer(sums, weights, bucket, products)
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
        if weights.first_bytes:
            total += activate(
                sums, output, nth(evaluator.products, side, weights.byte_pairs // 2), shape, True
            )
        else:
            total += activate(sums, output, nth(evaluator.products, side, shape.partner), shape, False)
    total = total // HIDDEN_ONE + weights.output_biases[bucket]
    if shape.is_deep:
        total += (
            later_layers(weights, bucket, evaluator.products)
            * (HIDDEN_ONE * OUTPUT_ONE)
            // (UNIT_ONE * LAYER_ONE)
        )
    return total * SEARCH_SCALE // (HIDDEN_ONE * OUTPUT_ONE)
