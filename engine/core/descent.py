"""Gradient descent with AdamW over samples in memory."""

from array import array

import cython

if not cython.compiled:
    from .backprop import learn_family, nth_row
    from .fitlayout import MAX_FAMILY, Fit, FitRef, Floats, Indices, Layers
    from .intrinsics import map_pages, multiply_high, prefetch, sqrtf, unmap_pages
    from .netshape import (
        HIDDEN,
        HIDDEN_ONE,
        INPUTS,
        MAX_HIDDEN_WEIGHT,
        MAX_OUTPUT_WEIGHT,
        OUTPUT_BUCKETS,
        OUTPUT_ONE,
    )
    from .samplelayout import Sample, Samples
    from .splitmix import scramble

    FloatArray = array[float]
    IndexArray = array[int]


@cython.cfunc
@cython.nogil
def lay_out(layers: cython.pointer[Layers], values: Floats, width: cython.int) -> cython.void:
    layers.hidden, layers.biases = values, nth_row(values, INPUTS, width)
    layers.output = nth_row(values, INPUTS + 1, width)
    layers.output_biases = nth_row(layers.output, 2 * OUTPUT_BUCKETS, width)


@cython.cfunc
@cython.nogil
def adam_step(
    weights: Floats,
    stride: cython.int,
    count: cython.int,
    rate: cython.float,
    decay: cython.float,
    limit: cython.float,
) -> cython.void:
    """The running mean of the gradient, that of its square, and the gradient lie `stride` apart."""
    means, squares, gradients = (
        nth_row(weights, 1, stride),
        nth_row(weights, 2, stride),
        nth_row(weights, 3, stride),
    )
    mean_share: cython.float = 0.1
    square_share: cython.float = 0.001
    tiny: cython.float = 1e-12  # also keeps an unused weight's means from becoming slow denormals
    keep: cython.float = 1 - rate * decay
    for index in range(count):
        gradient = gradients[index]
        means[index] += mean_share * (gradient + tiny - means[index])
        squares[index] += square_share * (gradient * gradient + tiny - squares[index])
        gradients[index] = 0
    for index in range(count):
        moved: cython.float = keep * weights[index] - rate * means[index] / sqrtf(squares[index])
        moved = moved if moved < limit else limit
        weights[index] = moved if moved > -limit else -limit


@cython.final
@cython.cclass
class Descent:
    """A network of `width` hidden units, and the samples that it learns from."""

    fit: FitRef
    values: Floats
    count: cython.int
    stride: cython.int
    samples: bytearray
    sample_count: cython.Py_ssize_t

    def __cinit__(self, width: cython.int, samples: bytearray) -> None:
        if width % 32 or not 0 < width <= HIDDEN:
            raise ValueError(f"the hidden layer's size must be a multiple of 32, up to {HIDDEN}")
        self.count = (INPUTS + 1 + 2 * OUTPUT_BUCKETS) * width + OUTPUT_BUCKETS
        self.stride = (self.count + 255) // 16 * 16
        self.samples, self.sample_count = samples, len(samples) // cython.sizeof(Sample)
        self.fit = cython.cast(FitRef, map_pages(cython.sizeof(Fit)))
        self.values = cython.cast(Floats, map_pages(16 * self.stride))
        if self.fit is cython.NULL or self.values is cython.NULL:
            raise MemoryError
        self.fit.width = width
        self.fit.samples = cython.cast(Samples, cython.cast(cython.p_uchar, samples))
        lay_out(cython.address(self.fit.weights), self.values, width)
        lay_out(cython.address(self.fit.gradients), nth_row(self.values, 3, self.stride), width)

    def __init__(self, width: int, samples: bytearray) -> None:
        pass

    def __dealloc__(self) -> None:
        unmap_pages(self.fit, cython.sizeof(Fit))
        unmap_pages(self.values, 16 * self.stride)

    def state(self) -> "FloatArray":
        """The weights, then the optimiser's two running means."""
        return array(
            "f", [self.values[part * self.stride + at] for part in range(3) for at in range(self.count)]
        )

    def restore(self, state: "FloatArray") -> None:
        index: cython.int
        for index in range(min(len(state), 3 * self.count)):
            self.values[index // self.count * self.stride + index % self.count] = state[index]

    def families(self) -> "IndexArray":
        """The index of each family's first sample."""
        index: cython.Py_ssize_t
        starts = array("I")
        for index in range(self.sample_count):
            if self.fit.samples[index].starts_family:
                starts.append(index)
        return starts

    def shuffled(self, families: "IndexArray", seed: cython.ulonglong) -> "IndexArray":
        packed: bytearray = bytearray(families.tobytes())
        order = cython.cast(Indices, cython.cast(cython.p_uchar, packed))
        index: cython.Py_ssize_t
        for index in range(1, len(packed) // 4):
            other = multiply_high(scramble(seed + index), index + 1)
            order[index], order[other] = order[other], order[index]
        return array("I", packed)

    def measure(self, families: "IndexArray", learning: bool) -> tuple[float, int]:
        """These families' summed loss and number of samples. With `learning`, adds their gradient."""
        packed: bytes = families.tobytes()
        starts = cython.cast(Indices, cython.cast(cython.p_char, packed))
        total: cython.Py_ssize_t = len(packed) // 4
        fit, end = self.fit, self.sample_count
        fit.learning, fit.loss, fit.seen = learning, 0, 0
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
                    learn_family(fit, cython.address(fit.samples[first]), size)
        return fit.loss, fit.seen

    def step(self, rate: cython.float, decay: cython.float) -> None:
        """Moves against the gradient gathered so far, and keeps the weights to what 16 bits can hold."""
        first_layer: cython.int = (INPUTS + 1) * self.fit.width
        with cython.nogil:
            limit: cython.float = cython.cast(cython.float, MAX_HIDDEN_WEIGHT) / HIDDEN_ONE
            adam_step(self.values, self.stride, first_layer, rate, decay, limit)
            limit = cython.cast(cython.float, MAX_OUTPUT_WEIGHT) / OUTPUT_ONE
            adam_step(self.fit.weights.output, self.stride, self.count - first_layer, rate, decay, limit)

    @property
    def last_output(self) -> float:
        """The logit for the last sample measured."""
        return self.fit.last_output
