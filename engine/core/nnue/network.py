"""A network's weights in memory."""

from typing import Any

import cython

if not cython.compiled:
    from ..intrinsics import map_pages, memcpy, unmap_pages
    from .inputs import nth, set_dimensions
    from .shape import BYTE_SHIFT, FIRST_UNITS, LINE_BYTES, MOST_BYTE_SUM, OUTPUT_BUCKETS
    from .types import ByteRow, Row, Weights, WeightsRef


@cython.cfunc
@cython.nogil
@cython.inline
def in_steps(weight: cython.int, step: cython.int) -> cython.int:
    return (weight * (2 << BYTE_SHIFT) + (step if weight > 0 else -step)) // (2 * step)


@cython.cfunc
@cython.nogil
def finest_step(row: Row, pairs: cython.int) -> cython.int:
    """With which each weight fits a byte, and the four that `plus_byte_products` adds up keep to 16 bits."""
    step: cython.int = 1
    for unit in range(0, pairs, 2):
        above: cython.int = 0
        below: cython.int = 0
        for index in range(4):
            weight: cython.int = row[unit + index % 2 + index // 2 * pairs]
            above, below = above + max(weight, 0), below - min(weight, 0)
            step = max(step, (abs(weight) << BYTE_SHIFT) // 127 + 1)
        step = max(step, (max(above, below) << BYTE_SHIFT) // (MOST_BYTE_SUM - 2) + 1)  # each may round up
    return step


@cython.cfunc
@cython.nogil
def coarsen(weights: WeightsRef) -> cython.void:
    pairs = weights.shape.pairs
    for index in range(OUTPUT_BUCKETS * FIRST_UNITS):
        row = nth(weights.first, index, 2 * pairs)
        step = finest_step(row, pairs)
        weights.steps[index // FIRST_UNITS][index % FIRST_UNITS] = step
        for side in range(2):
            start = (2 * index + side) * weights.byte_pairs
            for unit in range(pairs):
                weights.first_bytes[start + unit] = in_steps(row[side * pairs + unit], step)


@cython.final
@cython.cclass
class Network:
    """From a `Shape`, and bytes laid out as its parts say."""

    parts: Weights
    weights: WeightsRef
    values: Row
    size: cython.size_t

    def __cinit__(self, shape: Any, data: bytes, *, coarse: bool) -> None:
        self.weights = weights = cython.address(self.parts)
        set_dimensions(cython.address(weights.shape), shape)
        if len(data) != 2 * shape.size:
            raise ValueError("the network has the wrong size")
        weights.byte_pairs, bytes_start = -(-weights.shape.pairs & -LINE_BYTES), -(-len(data) & -LINE_BYTES)
        self.size = bytes_start + OUTPUT_BUCKETS * FIRST_UNITS * 2 * weights.byte_pairs
        self.values = cython.cast(Row, map_pages(self.size))
        if self.values is cython.NULL:
            raise MemoryError
        memcpy(self.values, cython.cast(cython.p_char, data), len(data))
        parts = shape.parts
        weights.hidden = nth(self.values, parts["hidden"].start, 1)
        weights.biases = nth(self.values, parts["biases"].start, 1)
        weights.output = nth(self.values, parts["output"].start, 1)
        weights.first = nth(self.values, parts["first"].start, 1)
        weights.second = nth(self.values, parts["second"].start, 1)
        weights.last = nth(self.values, parts["last"].start, 1)
        weights.first_biases = nth(self.values, parts["first_biases"].start, 1)
        weights.second_biases = nth(self.values, parts["second_biases"].start, 1)
        weights.output_biases = nth(self.values, parts["output_biases"].start, 1)
        if coarse and shape.deep:
            weights.first_bytes = cython.cast(ByteRow, nth(self.values, bytes_start // 2, 1))
            coarsen(weights)

    def __init__(self, shape: Any, data: bytes, *, coarse: bool) -> None:
        pass

    def __dealloc__(self) -> None:
        unmap_pages(self.values, self.size)
