"""A network's score, and its later layers. Each loop is written so that compilers turn it into vectors."""

import cython

if not cython.compiled:
    from ..intrinsics import popcount
    from ..rules.board import occupancy
    from ..rules.types import Color, Score
    from .accumulator import add_threats, sums_for
    from .inputs import bucket_of, nth
    from .products import coarse_products, exact_products, four_dot_products
    from .shape import (
        FIRST_UNITS,
        HIDDEN_ONE,
        LAYER_ONE,
        LAYER_SHIFT,
        MAX_WIDTH,
        OUTPUT_ONE,
        SEARCH_SCALE,
        SECOND_UNITS,
        UNIT_ONE,
    )
    from .types import EvaluatorRef, FirstUnits, LayerSums, Totals, TwoRows, WeightsRef


@cython.cfunc
@cython.nogil
@cython.inline
def later_layers(weights: WeightsRef, bucket: cython.int, sums: Totals) -> cython.longlong:
    """The first layer's units count twice, clipped and squared. In the result UNIT_ONE * LAYER_ONE is 1."""
    units = cython.declare(FirstUnits)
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
    bucket, firsts = bucket_of(popcount(occupancy(board))), cython.declare(LayerSums)
    factors, partners = cython.declare(TwoRows), cython.declare(TwoRows)
    if weights.shape.threats:
        add_threats(evaluator, ply)
    for side in range(2):
        color: Color = board.turn ^ side
        if weights.shape.threats:
            sums = evaluator.stack[ply].sums[color]
            factors[side] = nth(evaluator.tense_sums, color, MAX_WIDTH)
        else:
            sums = factors[side] = sums_for(evaluator, ply, color)
        partners[side] = nth(sums, 1, weights.shape.partner)
    if weights.coarse:
        total = coarse_products(evaluator, factors, partners, bucket, firsts)
    else:
        total = exact_products(evaluator, factors, partners, bucket, firsts)
    total = total // HIDDEN_ONE + weights.output_biases[bucket]
    if weights.shape.is_deep:
        total += later_layers(weights, bucket, firsts) * (HIDDEN_ONE * OUTPUT_ONE) // (UNIT_ONE * LAYER_ONE)
    return total * SEARCH_SCALE // (HIDDEN_ONE * OUTPUT_ONE)
