"""From the two sides' sums to their products, and from those to the output and the first later layer.

The mover's `factors` and their `partners` come first.
Each way returns what the products add to the output directly, in which HIDDEN_ONE ** 2 * OUTPUT_ONE is 1.
"""

import cython

if not cython.compiled:
    from ..intrinsics import memcpy, popcount
    from ..simd import (
        multiply_pairs,
        no_ints,
        no_quad_sums,
        plus_quad,
        plus_quads,
        plus_short_products,
        short_lanes,
        store_int_totals,
        store_quad_sums,
    )
    from .inputs import in_vectors, nth
    from .shape import BYTE_SHIFT, CHAINS, FIRST_UNITS, HIDDEN_ONE, LINE_BYTES, PRODUCT_SHIFT, QUAD
    from .types import (
        ByteRow,
        Chains,
        EvaluatorRef,
        FourVectors,
        LayerSums,
        PlacesByMask,
        QuadList,
        Row,
        Totals,
        TwoRows,
    )

# For each byte, the places of its set bits, as the first bytes of a word.
PLACES = cython.declare(PlacesByMask)
PLACES[:] = [
    int.from_bytes(bytes([place for place in range(8) if mask >> place & 1]), "little") for mask in range(256)
]
EIGHT_EACH = cython.declare(cython.ulonglong, 0x0808080808080808)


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
def add_quads(
    firsts: Totals, products: ByteRow, rows: ByteRow, quads: QuadList, count: cython.int
) -> cython.void:
    chains, totals = cython.declare(Chains), cython.declare(LayerSums)
    for chain in range(CHAINS):
        chains[chain] = no_quad_sums()
    done: cython.Py_ssize_t = 0
    quad: cython.Py_ssize_t
    while done + CHAINS <= count:
        for chain in range(CHAINS):
            quad = quads[done + chain]
            chains[chain] = plus_quad(
                chains[chain], cython.address(products[QUAD * quad]), cython.address(rows[LINE_BYTES * quad])
            )
        done += CHAINS
    for rest in range(done, count):
        quad = quads[rest]
        chains[0] = plus_quad(
            chains[0], cython.address(products[QUAD * quad]), cython.address(rows[LINE_BYTES * quad])
        )
    store_quad_sums(firsts, chains[0])
    for chain in range(1, CHAINS):
        store_quad_sums(totals, chains[chain])
        for unit in range(FIRST_UNITS):
            firsts[unit] += totals[unit]


@cython.cfunc
@cython.nogil
@cython.inline
def coarse_products(
    evaluator: EvaluatorRef, factors: TwoRows, partners: TwoRows, bucket: cython.int, firsts: Totals
) -> cython.longlong:
    """In bytes. Most are zero, so the first layer takes only the quads that have another."""
    weights, products = evaluator.weights, cython.cast(ByteRow, evaluator.products)
    half: cython.Py_ssize_t = weights.byte_pairs
    output = cython.address(weights.output_bytes[2 * bucket * half])
    quads, direct = cython.declare(QuadList), no_quad_sums()
    count: cython.Py_ssize_t = 0
    passed: cython.ulonglong = 0  # quads, in each byte
    at: cython.Py_ssize_t = 0
    for side in range(2):
        sums, others = factors[side], partners[side]
        while at < (side + 1) * half:
            found = multiply_pairs(cython.address(products[at]), sums, others)
            direct = plus_quads(direct, cython.address(products[at]), cython.address(output[at]))
            for byte in range(2):
                places: cython.ulonglong = PLACES[found >> 8 * byte & 255] + passed
                memcpy(cython.address(quads[count]), cython.address(places), 8)
                count += popcount(found >> 8 * byte & 255)
                passed += EIGHT_EACH
            sums, others, at = nth(sums, 1, LINE_BYTES), nth(others, 1, LINE_BYTES), at + LINE_BYTES
    store_quad_sums(firsts, direct)
    total: cython.int = 0
    for unit in range(FIRST_UNITS):
        total += firsts[unit]
    add_quads(
        firsts, products, cython.address(weights.first_bytes[2 * bucket * half * FIRST_UNITS]), quads, count
    )
    for unit in range(FIRST_UNITS):
        firsts[unit] *= weights.steps[bucket][unit]
    return cython.cast(cython.longlong, total) * (1 << PRODUCT_SHIFT + BYTE_SHIFT)
