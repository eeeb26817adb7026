"""Gradient descent with AdamW over samples in memory."""

from array import array

import cython

if not cython.compiled:
    from ..intrinsics import map_pages, memcpy, multiply_high, prefetch, sqrtf, unmap_pages
    from ..nnue.inputs import bucket_of, input_of, view_of
    from ..nnue.shape import (
        HIDDEN,
        HIDDEN_ONE,
        INPUTS,
        KING_ZONES,
        MAX_HIDDEN_WEIGHT,
        MAX_OUTPUT_WEIGHT,
        OUTPUT_BUCKETS,
        OUTPUT_ONE,
    )
    from ..rules.constants import PIECE_SLOTS
    from ..samples.types import Sample, Samples
    from ..splitmix import scramble
    from .backprop import add_row, backward_family, forward_family, nth_row
    from .constants import MAX_FAMILY, MEAN_STEPS, SQUARE_STEPS, ZONE_RATE_PERCENT
    from .types import Fit, FitRef, Floats, Indices, Layers

    FloatArray = array[float]
    IndexArray = array[int]


@cython.cfunc
@cython.nogil
def lay_out(layers: cython.pointer[Layers], values: Floats, width: cython.int) -> cython.void:
    layers.shared, layers.biases = values, nth_row(values, INPUTS, width)
    layers.output = nth_row(values, INPUTS + 1, width)
    layers.output_biases = nth_row(layers.output, 2 * OUTPUT_BUCKETS, width)
    layers.zones = nth_row(layers.output_biases, 1, OUTPUT_BUCKETS)


@cython.cfunc
@cython.nogil
def adam_step(
    weights: Floats,
    stride: cython.int,
    count: cython.int,
    rate: cython.float,
    keep: cython.float,
    limit: cython.float,
) -> cython.void:
    """The running mean of the gradient, that of its square, and the gradient lie `stride` apart."""
    means, squares, gradients = (
        nth_row(weights, 1, stride),
        nth_row(weights, 2, stride),
        nth_row(weights, 3, stride),
    )
    mean_share: cython.float = 1.0 / MEAN_STEPS
    square_share: cython.float = 1.0 / SQUARE_STEPS
    tiny: cython.float = 1e-12  # also keeps an unused weight's means from becoming slow denormals
    for index in range(count):
        gradient = gradients[index]
        means[index] += mean_share * (gradient + tiny - means[index])
        squares[index] += square_share * (gradient * gradient + tiny - squares[index])
        gradients[index] = 0
    for index in range(count):
        moved: cython.float = keep * weights[index] - rate * means[index] / sqrtf(squares[index])
        moved = moved if moved < limit else limit
        weights[index] = moved if moved > -limit else -limit


@cython.cfunc
@cython.nogil
def merge_zones(fit: FitRef) -> cython.void:
    size: cython.int = INPUTS * fit.width
    limit: cython.float = cython.cast(cython.float, MAX_HIDDEN_WEIGHT) / HIDDEN_ONE
    for zone in range(KING_ZONES):
        merged, own = nth_row(fit.hidden, zone, size), nth_row(fit.weights.zones, zone, size)
        for index in range(size):
            weight: cython.float = fit.weights.shared[index] + own[index]
            weight = weight if weight < limit else limit
            merged[index] = weight if weight > -limit else -limit


def input_table() -> list[int]:
    """The row of weights for each colour, square of its king, piece and square, in that order."""
    return [
        input_of(color, view_of(color, king), max(piece, 2), square)
        for color in range(2)
        for king in range(64)
        for piece in range(PIECE_SLOTS)
        for square in range(64)
    ]


def bucket_table() -> list[int]:
    """The output for each number of men."""
    return [bucket_of(count) for count in range(65)]


def shuffled(families: "IndexArray", seed: cython.ulonglong) -> "IndexArray":
    packed: bytearray = bytearray(families.tobytes())
    order = cython.cast(Indices, cython.cast(cython.p_uchar, packed))
    index: cython.Py_ssize_t
    for index in range(1, len(packed) // 4):
        other = multiply_high(scramble(seed + index), index + 1)
        order[index], order[other] = order[other], order[index]
    return array("I", packed)


@cython.final
@cython.cclass
class Descent:
    """A network of `width` hidden units, and the samples that it learns from."""

    fit: FitRef
    values: Floats  # the weights, Adam's two means, the gradient and the merged zones, `stride` apart
    count: cython.int
    stride: cython.int
    samples: bytearray
    sample_count: cython.Py_ssize_t

    def __cinit__(self, width: cython.int, samples: bytearray) -> None:
        if width % 32 or not 0 < width <= HIDDEN:
            raise ValueError(f"the hidden layer's size must be a multiple of 32, up to {HIDDEN}")
        self.count = ((1 + KING_ZONES) * INPUTS + 1 + 2 * OUTPUT_BUCKETS) * width + OUTPUT_BUCKETS
        self.stride = (self.count + 255) // 16 * 16
        self.samples, self.sample_count = samples, len(samples) // cython.sizeof(Sample)
        self.fit = cython.cast(FitRef, map_pages(cython.sizeof(Fit)))
        self.values = cython.cast(Floats, map_pages(20 * self.stride))
        if self.fit is cython.NULL or self.values is cython.NULL:
            raise MemoryError
        self.fit.width, self.fit.hidden = width, nth_row(self.values, 4, self.stride)
        self.fit.samples = cython.cast(Samples, cython.cast(cython.p_uchar, samples))
        lay_out(cython.address(self.fit.weights), self.values, width)
        lay_out(cython.address(self.fit.gradients), nth_row(self.values, 3, self.stride), width)

    def __init__(self, width: int, samples: bytearray) -> None:
        pass

    def __dealloc__(self) -> None:
        unmap_pages(self.fit, cython.sizeof(Fit))
        unmap_pages(self.values, 20 * self.stride)

    def state(self) -> "FloatArray":
        """The weights, then the optimiser's two running means."""
        state = array("f")
        for part in range(3):
            state.frombytes(
                cython.cast(cython.p_char, nth_row(self.values, part, self.stride))[: 4 * self.count]
            )
        return state

    def restore(self, state: "FloatArray") -> None:
        if len(state) != 3 * self.count:
            raise ValueError("the state is that of another shape of network")
        packed: bytes = state.tobytes()
        parts = cython.cast(Floats, cython.cast(cython.p_char, packed))
        for part in range(3):
            memcpy(nth_row(self.values, part, self.stride), nth_row(parts, part, self.count), 4 * self.count)
        merge_zones(self.fit)

    def families(self) -> "IndexArray":
        """The index of each family's first sample."""
        index: cython.Py_ssize_t
        starts = array("I")
        for index in range(self.sample_count):
            if self.fit.samples[index].starts_family:
                starts.append(index)
        return starts

    def measure(self, families: "IndexArray", learning: cython.bint) -> tuple[float, int]:
        """These families' summed loss and number of samples. With `learning`, adds their gradient."""
        packed: bytes = families.tobytes()
        starts = cython.cast(Indices, cython.cast(cython.p_char, packed))
        total: cython.Py_ssize_t = len(packed) // 4
        fit, end = self.fit, self.sample_count
        fit.loss, fit.seen = 0, 0
        with cython.nogil:
            for index in range(total):
                if index + 1 < total and starts[index + 1] + 12 < end:
                    for ahead in range(0, 12, 2):
                        prefetch(cython.address(fit.samples[starts[index + 1] + ahead]))
                first: cython.Py_ssize_t = starts[index]
                size: cython.int = 1
                while (
                    size < MAX_FAMILY and first + size < end and not fit.samples[first + size].starts_family
                ):
                    size += 1
                if first < end:
                    error = forward_family(fit, cython.address(fit.samples[first]), size)
                    if learning:
                        backward_family(fit, size, error)
        return fit.loss, fit.seen

    def step(self, rate: cython.float, decay: cython.float) -> None:
        """Moves against the gradient gathered so far, and keeps the weights to what 16 bits can hold."""
        fit, weights, stride = self.fit, cython.address(self.fit.weights), self.stride
        size: cython.int = INPUTS * fit.width
        keep: cython.float = 1 - rate * decay
        limit: cython.float = cython.cast(cython.float, MAX_HIDDEN_WEIGHT) / HIDDEN_ONE
        output_limit: cython.float = cython.cast(cython.float, MAX_OUTPUT_WEIGHT) / OUTPUT_ONE
        with cython.nogil:
            for zone in range(KING_ZONES):
                add_row(fit.gradients.shared, nth_row(fit.gradients.zones, zone, size), 1, size)
            adam_step(weights.shared, stride, size + fit.width, rate, keep, limit)
            adam_step(weights.output, stride, (2 * fit.width + 1) * OUTPUT_BUCKETS, rate, keep, output_limit)
            adam_step(weights.zones, stride, KING_ZONES * size, rate * ZONE_RATE_PERCENT / 100, keep, limit)
            merge_zones(fit)

    @property
    def last_output(self) -> float:
        """The logit for the last sample measured."""
        return self.fit.last_output
