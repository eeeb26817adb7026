"""A network's weights in memory."""

from typing import Any

import cython

if not cython.compiled:
    from ..intrinsics import map_pages, memcpy, unmap_pages
    from .inputs import nth, set_dimensions
    from .shape import BYTE_SHIFT, COARSE_ROWS, FIRST_UNITS, INPUTS, LINE_BYTES, OUTPUT_BUCKETS
    from .types import ByteRow, Row, Weights, WeightsRef


@cython.cfunc
@cython.nogil
def round_row(weights: WeightsRef, number: cython.int, row: Row, step: cython.int) -> cython.void:
    pairs = weights.shape.pairs
    for index in range(2 * pairs):
        weight: cython.int = row[index]
        at = (2 * number + index // pairs) * weights.byte_pairs + index % pairs
        weights.coarse[at] = (weight * (2 << BYTE_SHIFT) + (step if weight > 0 else -step)) // (2 * step)


@cython.cfunc
@cython.nogil
def coarsen(weights: WeightsRef, bucket: cython.int) -> cython.void:
    """Each unit of the first layer gets the finest step with which its weights fit bytes."""
    length, first = 2 * weights.shape.pairs, bucket * COARSE_ROWS
    for unit in range(FIRST_UNITS):
        row = nth(weights.first, bucket * FIRST_UNITS + unit, length)
        step: cython.int = 1
        for index in range(length):
            weight: cython.int = row[index]
            step = max(step, (abs(weight) << BYTE_SHIFT) // 127 + 1)
        weights.steps[bucket][unit] = step
        round_row(weights, first + unit, row, step)
    round_row(weights, first + FIRST_UNITS, nth(weights.output, bucket, length), 1 << BYTE_SHIFT)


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
        if len(data) != 2 * shape.size - shape.byte_count:
            raise ValueError("the network has the wrong size")
        weights.byte_pairs, bytes_start = -(-weights.shape.pairs & -LINE_BYTES), -(-len(data) & -LINE_BYTES)
        self.size = bytes_start + OUTPUT_BUCKETS * COARSE_ROWS * 2 * weights.byte_pairs
        self.values = cython.cast(Row, map_pages(self.size))
        if self.values is cython.NULL:
            raise MemoryError
        memcpy(self.values, cython.cast(cython.p_char, data), len(data))
        weights.hidden, weights.row_shorts = self.values, shape.width >> shape.byte_rows
        starts = {name: part.start - shape.byte_count // 2 for name, part in shape.parts.items()}
        after_hidden = nth(weights.hidden, shape.zones * INPUTS, weights.row_shorts)
        weights.threats = cython.cast(ByteRow, after_hidden)
        weights.biases = nth(self.values, starts["biases"], 1)
        weights.output = nth(self.values, starts["output"], 1)
        weights.first = nth(self.values, starts["first"], 1)
        weights.second = nth(self.values, starts["second"], 1)
        weights.last = nth(self.values, starts["last"], 1)
        weights.first_biases = nth(self.values, starts["first_biases"], 1)
        weights.second_biases = nth(self.values, starts["second_biases"], 1)
        weights.output_biases = nth(self.values, starts["output_biases"], 1)
        if coarse and shape.deep:
            weights.coarse = cython.cast(ByteRow, nth(self.values, bytes_start // 2, 1))
            for bucket in range(OUTPUT_BUCKETS):
                coarsen(weights, bucket)

    def __init__(self, shape: Any, data: bytes, *, coarse: bool) -> None:
        pass

    def __dealloc__(self) -> None:
        unmap_pages(self.values, self.size)
