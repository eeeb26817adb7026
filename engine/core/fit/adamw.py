"""AdamW for weights that come in groups. Each group learns only what it adds to weights that all share."""

import cython

if not cython.compiled:
    from ..intrinsics import sqrtf
    from .constants import MEAN_STEPS, OWN_RATE_PERCENT, SQUARE_STEPS
    from .types import ADAM_BLOCK, GRADIENTS, MERGED, Floats, GroupsRef
    from .vectors import add_row, clipped, nth_row


@cython.cfunc
@cython.nogil
def adam_step(
    weights: Floats, part: GroupsRef, count: cython.int, rate: cython.float, keep: cython.float
) -> cython.void:
    means, squares = nth_row(weights, 1, part.stride), nth_row(weights, 2, part.stride)
    gradients, limit = nth_row(weights, GRADIENTS, part.stride), part.limit
    mean_share: cython.float = 1.0 / MEAN_STEPS
    square_share: cython.float = 1.0 / SQUARE_STEPS
    tiny: cython.float = 1e-12  # also keeps an unused weight's means from becoming slow denormals
    for index in range(count):
        gradient = gradients[index]
        means[index] += mean_share * (gradient + tiny - means[index])
        squares[index] += square_share * (gradient * gradient + tiny - squares[index])
        gradients[index] = 0
    for index in range(count):
        weights[index] = clipped(
            keep * weights[index] - rate * means[index] / sqrtf(squares[index]), -limit, limit
        )


@cython.cfunc
@cython.nogil
def merge_block(part: GroupsRef, own: Floats, shared: Floats, count: cython.int) -> cython.void:
    merged, limit = nth_row(own, MERGED, part.stride), part.limit
    for index in range(count):
        merged[index] = clipped(shared[index] + own[index], -limit, limit)


@cython.cfunc
@cython.nogil
def merge_groups(part: GroupsRef) -> cython.void:
    for group in range(part.count):
        merge_block(part, nth_row(part.own, group, part.size), part.shared, part.size)


@cython.cfunc
@cython.nogil
def gather_gradient(part: GroupsRef, own: Floats, shared: Floats, count: cython.int) -> cython.void:
    """Moves every lane's into the first, and adds that to the shared weights'."""
    gradient = nth_row(own, GRADIENTS, part.stride)
    for lane in range(1, part.lanes):
        other = nth_row(gradient, lane, part.stride)
        for index in range(count):
            gradient[index] += other[index]
            other[index] = 0
    add_row(nth_row(shared, GRADIENTS, part.stride), gradient, 1, count)


@cython.cfunc
@cython.nogil
def step_groups(part: GroupsRef, lane: cython.int, rate: cython.float, keep: cython.float) -> cython.void:
    """The lanes take the blocks by turns."""
    start: cython.int = lane * ADAM_BLOCK
    while start < part.size:
        count: cython.int = min(ADAM_BLOCK, part.size - start)
        shared, first = nth_row(part.shared, start, 1), nth_row(part.own, start, 1)
        for group in range(part.count):
            gather_gradient(part, nth_row(first, group, part.size), shared, count)
        adam_step(shared, part, count, rate, keep)
        for group in range(part.count):
            own = nth_row(first, group, part.size)
            adam_step(own, part, count, rate * OWN_RATE_PERCENT / 100, keep)
            merge_block(part, own, shared, count)
        start += part.lanes * ADAM_BLOCK
