"""The network's weights, and its output."""

import cython

if not cython.compiled:
    from ..intrinsics import map_pages, memcpy, popcount, unmap_pages
    from ..rules.board import occupancy
    from ..rules.types import Score
    from .accumulator import sums_for
    from .inputs import bucket_of
    from .shape import HIDDEN, HIDDEN_ONE, OUTPUT_ONE, SEARCH_SCALE
    from .types import EvaluatorRef, Row, Weights, WeightsRef


@cython.cfunc
@cython.nogil
@cython.inline
def activate(sums: Row, weights: Row) -> cython.int:
    """Multiplying by the weight before squaring keeps to 16 bits, so compilers use a multiply-and-add."""
    total: cython.uint = 0
    low: cython.short = 0
    high: cython.short = HIDDEN_ONE
    for unit in range(HIDDEN):
        clipped: cython.short = min(max(sums[unit], low), high)
        weighted: cython.short = clipped * weights[unit]
        total += weighted * clipped
    return total


@cython.cfunc
@cython.nogil
def network_score(evaluator: EvaluatorRef, ply: cython.int) -> Score:
    board, weights = evaluator.stack[ply].board, evaluator.weights
    us = board.turn
    bucket = bucket_of(popcount(occupancy(board)))
    total: cython.longlong = activate(sums_for(evaluator, ply, us), weights.output[bucket][0])
    total += activate(sums_for(evaluator, ply, us ^ 1), weights.output[bucket][1])
    return (total // HIDDEN_ONE + weights.output_biases[bucket]) * SEARCH_SCALE // (HIDDEN_ONE * OUTPUT_ONE)


@cython.final
@cython.cclass
class Network:
    """The weights, from bytes laid out as the struct `Weights`."""

    weights: WeightsRef

    def __cinit__(self, data: bytes) -> None:
        if len(data) != cython.sizeof(Weights):
            raise ValueError("the network has the wrong size")
        self.weights = cython.cast(WeightsRef, map_pages(cython.sizeof(Weights)))
        if self.weights is cython.NULL:
            raise MemoryError
        memcpy(self.weights, cython.cast(cython.p_char, data), cython.sizeof(Weights))

    def __init__(self, data: bytes) -> None:
        pass

    def __dealloc__(self) -> None:
        unmap_pages(self.weights, cython.sizeof(Weights))
