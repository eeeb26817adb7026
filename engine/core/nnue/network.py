"""A network's weights in memory."""

from typing import Any

import cython

if not cython.compiled:
    from ..intrinsics import map_pages, memcpy, unmap_pages
    from .inputs import nth, set_dimensions
    from .types import Row, Weights, WeightsRef


@cython.final
@cython.cclass
class Network:
    """From a `Shape`, and bytes laid out as its parts say."""

    parts: Weights
    weights: WeightsRef
    values: Row
    size: cython.size_t

    def __cinit__(self, shape: Any, data: bytes) -> None:
        self.weights = weights = cython.address(self.parts)
        set_dimensions(cython.address(weights.shape), shape)
        if len(data) != 2 * shape.size:
            raise ValueError("the network has the wrong size")
        self.size, self.values = len(data), cython.cast(Row, map_pages(len(data)))
        if self.values is cython.NULL:
            raise MemoryError
        memcpy(self.values, cython.cast(cython.p_char, data), self.size)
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

    def __init__(self, shape: Any, data: bytes) -> None:
        pass

    def __dealloc__(self) -> None:
        unmap_pages(self.values, self.size)
