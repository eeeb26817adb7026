"""Gradient descent over samples in memory, as Python drives it."""

from array import array
from typing import Any

import cython

if not cython.compiled:
    from ..intrinsics import map_pages, memcpy, multiply_high, prefetch, unmap_pages
    from ..nnue.inputs import bucket_of, input_of, set_dimensions, view_of
    from ..nnue.shape import INPUTS, LINE_BYTES, MAX_ZONES, OUTPUT_BUCKETS
    from ..nnue.types import Dimensions
    from ..rules.constants import PIECE_SLOTS
    from ..samples.constants import MAX_FAMILY
    from ..samples.types import Sample, Samples
    from ..splitmix import scramble
    from .adamw import merge_groups, step_groups
    from .backprop import backward_family, find_views, forward_family, unpack
    from .tension import find_threats
    from .types import (
        GRADIENTS,
        MERGED,
        PARTS,
        Fit,
        FitRef,
        Floats,
        GroupsRef,
        Indices,
        Layers,
        Member,
        Parts,
    )
    from .vectors import nth_row

    FloatArray = array[float]
    IndexArray = array[int]


@cython.cfunc
def lay_out(layers: cython.pointer[Layers], values: Floats, parts: Any) -> object:
    layers.hidden = nth_row(values, parts["hidden"].start, 1)
    layers.threats = nth_row(values, parts["threats"].start, 1)
    layers.biases = nth_row(values, parts["biases"].start, 1)
    layers.output = nth_row(values, parts["output"].start, 1)
    layers.first = nth_row(values, parts["first"].start, 1)
    layers.second = nth_row(values, parts["second"].start, 1)
    layers.last = nth_row(values, parts["last"].start, 1)
    layers.first_biases = nth_row(values, parts["first_biases"].start, 1)
    layers.second_biases = nth_row(values, parts["second_biases"].start, 1)
    layers.output_biases = nth_row(values, parts["output_biases"].start, 1)
    return None


def input_table(shape: Any) -> list[int]:
    """The row of weights for each colour, square of its king, piece and square, in that order."""
    dimensions = cython.declare(Dimensions)
    set_dimensions(cython.address(dimensions), shape)
    return [
        input_of(color, view_of(cython.address(dimensions), color, king), max(piece, 2), square)
        for color in range(2)
        for king in range(64)
        for piece in range(PIECE_SLOTS)
        for square in range(64)
    ]


def threat_table(shape: Any, samples: bytes) -> tuple[list[int], list[int]]:
    """The rows of the samples' threats, Black's and White's by turns, and where each sample's start."""
    dimensions, member = cython.declare(Dimensions), cython.declare(Member)
    set_dimensions(cython.address(dimensions), shape)
    given = cython.cast(Samples, cython.cast(cython.p_uchar, samples))
    rows: list[int] = []
    starts = []
    index: cython.Py_ssize_t
    for index in range(len(samples) // cython.sizeof(Sample)):
        unpack(cython.address(given[index]), cython.address(member))
        find_views(cython.address(member), cython.address(dimensions))
        find_threats(cython.address(member))
        starts.append(len(rows) // 2)
        for threat in range(member.threats.count):
            rows += [member.threats.inputs[threat][color] for color in range(2)]
    return rows, starts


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


@cython.cfunc
def fit_bytes() -> cython.size_t:
    """Whole lines of the cache, so that each lane's is aligned."""
    return (cython.sizeof(Fit) // LINE_BYTES + 1) * LINE_BYTES


@cython.cfunc
def by_zones(fit: FitRef, samples: Samples, families: list[int]) -> "IndexArray":
    """Families whose kings have the same zones share many rows, which the cache then still holds."""
    member, shape = cython.address(fit.members[0]), cython.address(fit.shape)
    places = {}
    start: cython.uint
    for start in families:
        unpack(cython.address(samples[start]), member)
        black, white = (
            view_of(shape, 0, member.kings[0]) // INPUTS,
            view_of(shape, 1, member.kings[1]) // INPUTS,
        )
        places[start] = (min(black, white) * MAX_ZONES + max(black, white)) * OUTPUT_BUCKETS + member.bucket
    return array("I", sorted(families, key=places.__getitem__))


@cython.final
@cython.cclass
class Descent:
    """A network of a `Shape`. `shared` says where in the state each part's shared weights lie.

    Each of its `lanes` has a gradient of its own, so each may be given to a thread: first all measure, then
    all step.
    """

    fits: cython.p_char  # one for each lane
    values: Floats  # as `Groups` says
    parts: Parts
    lanes: cython.int
    count: cython.int
    stride: cython.int
    samples: bytearray
    first: Samples
    sample_count: cython.Py_ssize_t

    def __cinit__(self, shape: Any, shared: dict[str, slice], lanes: cython.int = 1) -> None:
        if lanes < 1:
            raise ValueError("a descent needs a lane")
        self.lanes, self.count = lanes, shared["output_biases"].stop
        self.stride = (self.count + 255) // 16 * 16
        self.fits = cython.cast(cython.p_char, map_pages(lanes * fit_bytes()))
        self.values = cython.cast(Floats, map_pages(self.value_bytes()))
        if self.fits is cython.NULL or self.values is cython.NULL:
            raise MemoryError
        for lane in range(lanes):
            fit = self.fit_of(lane)
            set_dimensions(cython.address(fit.shape), shape)
            lay_out(cython.address(fit.weights), nth_row(self.values, MERGED, self.stride), shape.parts)
            gradients = nth_row(self.values, GRADIENTS + lane, self.stride)
            lay_out(cython.address(fit.gradients), gradients, shape.parts)
        for index, (name, part) in enumerate(shape.parts.items()):
            groups: GroupsRef = cython.address(self.parts[cython.cast(cython.int, index)])
            groups.own, groups.shared = (
                nth_row(self.values, part.start, 1),
                nth_row(self.values, shared[name].start, 1),
            )
            groups.count, groups.size, groups.stride = part.groups, part.size, self.stride
            groups.lanes, groups.limit = lanes, part.most / part.one

    def __init__(self, shape: Any, shared: dict[str, slice], lanes: int = 1) -> None:
        pass

    def __dealloc__(self) -> None:
        unmap_pages(self.fits, self.lanes * fit_bytes())
        unmap_pages(self.values, self.value_bytes())

    @cython.cfunc
    def value_bytes(self) -> cython.size_t:
        return cython.sizeof(cython.float) * self.stride * (GRADIENTS + self.lanes)

    @cython.cfunc
    def check_lane(self, lane: cython.int) -> object:
        if not 0 <= lane < self.lanes:
            raise ValueError(f"there is no lane {lane}")
        return None

    @cython.cfunc
    @cython.exceptval(check=True)
    def fit_of(self, lane: cython.int) -> FitRef:
        self.check_lane(lane)
        return cython.cast(FitRef, self.fits + lane * fit_bytes())

    def use(self, samples: bytearray) -> "IndexArray":
        """Returns where each family starts. The samples must keep their size while they are in use."""
        self.samples, self.sample_count = samples, len(samples) // cython.sizeof(Sample)
        self.first = cython.cast(Samples, cython.cast(cython.p_uchar, samples))
        index: cython.Py_ssize_t
        starts = array("I")
        for index in range(self.sample_count):
            if self.first[index].starts_family:
                starts.append(index)
        return starts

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
        for part in range(PARTS):
            merge_groups(cython.address(self.parts[part]))

    def measure(
        self, families: "IndexArray", learning: cython.bint, lane: cython.int = 0
    ) -> tuple[float, int]:
        """These families' summed loss and number of samples. With `learning`, adds their gradient."""
        fit, samples, end = self.fit_of(lane), self.first, self.sample_count
        packed: bytes = by_zones(fit, samples, [start for start in families if start < end]).tobytes()
        starts = cython.cast(Indices, cython.cast(cython.p_char, packed))
        total: cython.Py_ssize_t = len(packed) // 4
        fit.loss, fit.seen = 0, 0
        with cython.nogil:
            for index in range(total):
                if index + 1 < total and starts[index + 1] + 12 < end:
                    for ahead in range(0, 12, 2):
                        prefetch(cython.address(samples[starts[index + 1] + ahead]))
                first: cython.Py_ssize_t = starts[index]
                size: cython.int = 1
                while size < MAX_FAMILY and first + size < end and not samples[first + size].starts_family:
                    size += 1
                error = forward_family(fit, cython.address(samples[first]), size)
                if learning:
                    backward_family(fit, size, error)
        return fit.loss, fit.seen

    def step(self, rate: cython.float, decay: cython.float, lane: cython.int = 0) -> None:
        """Moves the lane's share of the weights against the gradient so far, within what 16 bits hold."""
        self.check_lane(lane)
        with cython.nogil:
            for part in range(PARTS):
                step_groups(cython.address(self.parts[part]), lane, rate, 1 - rate * decay)

    @property
    def last_output(self) -> float:
        """The logit for the last sample measured."""
        return self.fit_of(0).last_output
