"""Adds the first layer's rows of weights to a side's sums, and takes them away."""

import cython

if not cython.compiled:
    from ..simd import IntVector, load_ints, load_widened, minus_shorts, plus_shorts, short_lanes, store_ints
    from .shape import MAX_WIDTH, THREAT_STEP, WIDTH_STEP
    from .types import ByteRow, Row, ThreatsRef, ThreatTile, TwoRows, WeightsRef


@cython.cfunc
@cython.nogil
@cython.inline
def weights_at(row: Row, at: cython.Py_ssize_t, in_bytes: cython.bint) -> IntVector:
    if in_bytes:
        return load_widened(cython.address(cython.cast(ByteRow, row)[at]))
    return load_ints(cython.address(row[at]))


@cython.cfunc
@cython.nogil
@cython.inline
def sweep(
    sums: Row, before: Row, gone: Row, taken: Row, come: Row, width: cython.Py_ssize_t, in_bytes: cython.bint
) -> cython.void:
    start: cython.Py_ssize_t = 0
    while start < width:
        for vector in range(WIDTH_STEP // short_lanes()):
            at = start + vector * short_lanes()
            total = load_ints(cython.address(before[at]))
            if gone:
                total = minus_shorts(total, weights_at(gone, at, in_bytes))
            if taken:
                total = minus_shorts(total, weights_at(taken, at, in_bytes))
            if come:
                total = plus_shorts(total, weights_at(come, at, in_bytes))
            store_ints(cython.address(sums[at]), total)
        start += WIDTH_STEP


@cython.cfunc
@cython.nogil
@cython.inline
def sweep_by_case(
    sums: Row, before: Row, gone: Row, taken: Row, come: Row, width: cython.int, in_bytes: cython.bint
) -> cython.void:
    """Each call becomes a loop of its own, with no test in it."""
    if not gone:
        sweep(sums, before, cython.NULL, cython.NULL, come, width, in_bytes)
    elif not come:
        sweep(sums, before, gone, cython.NULL, cython.NULL, width, in_bytes)
    elif not taken:
        sweep(sums, before, gone, cython.NULL, come, width, in_bytes)
    else:
        sweep(sums, before, gone, taken, come, width, in_bytes)


@cython.cfunc
@cython.nogil
def change_rows(weights: WeightsRef, sums: Row, before: Row, gone: Row, taken: Row, come: Row) -> cython.void:
    """Those `before`, less two rows and plus one. Any may be NULL, but `taken` needs both others."""
    if weights.shape.byte_rows:
        sweep_by_case(sums, before, gone, taken, come, weights.shape.width, True)
    else:
        sweep_by_case(sums, before, gone, taken, come, weights.shape.width, False)


@cython.cfunc
@cython.nogil
@cython.inline
def add_to_both(
    sums: Row, before: TwoRows, threats: ThreatsRef, length: cython.Py_ssize_t, in_bytes: cython.bint
) -> cython.void:
    """Sets the start of each colour's row of `sums` to those `before`, plus the threats."""
    tile, lanes = cython.declare(ThreatTile), short_lanes()
    start: cython.Py_ssize_t = 0
    while start < length:
        for color in range(2):
            for vector in range(THREAT_STEP // lanes):
                tile[color][vector] = load_ints(cython.address(before[color][start + vector * lanes]))
        for index in range(threats.count):
            for color in range(2):
                row = cython.address(threats.table[threats.inputs[index][color] * threats.row_bytes])
                for vector in range(THREAT_STEP // lanes):
                    added = weights_at(cython.cast(Row, row), start + vector * lanes, in_bytes)
                    tile[color][vector] = plus_shorts(tile[color][vector], added)
        for color in range(2):
            for vector in range(THREAT_STEP // lanes):
                at = color * MAX_WIDTH + start + vector * lanes
                store_ints(cython.address(sums[at]), tile[color][vector])
        start += THREAT_STEP
