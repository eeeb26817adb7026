"""The first layer, of pupil and teacher, as products of matrices.

Each side of a board is a row of zeros with a one for each man. Tensor cores multiply the zeros faster than
the rows of weights could be picked out. The weights are whole numbers in half floats, so the sums are exact.
"""

from typing import NamedTuple

import torch
import triton
import triton.language as tl
from torch import Tensor

from .boards import kinds_on
from .groups import Groups, span_of


class Tiles(NamedTuple):
    rows: int
    columns: int
    depth: int
    warps: int
    stages: int


FORWARD, BACKWARD = Tiles(128, 128, 64, 4, 3), Tiles(128, 256, 64, 8, 3)
BACKWARD_ROWS = 4096  # whose gradient is added up before it goes to memory
INPUT_ROWS = 16


@triton.jit
def planes_on(
    boards: tl.tensor, kings: tl.tensor, views: tl.tensor, planes: tl.constexpr
) -> tuple[tl.tensor, tl.tensor]:
    """A view is twice the board's number, plus 1 for the side that waits. Its king is on the left.

    Each square's plane counts from own pawn, other pawn, own knight and on. An empty one's is negative.
    With 11 planes the kings share the last. The kinds come second.
    """
    waits, mirrored = views[:, None] & 1, tl.load(kings + views)[:, None] >> 2 & 1
    kinds, movers = kinds_on(
        boards, views[:, None] >> 1, tl.arange(0, 64)[None, :] ^ 56 * waits ^ 7 * mirrored
    )
    return tl.minimum(2 * kinds - 1 - (movers ^ waits), planes - 1), kinds


@triton.jit
def _spell(
    boards: tl.tensor,
    kings: tl.tensor,
    order: tl.tensor,
    inputs: tl.tensor,
    places: tl.tensor,
    planes: tl.constexpr,
    block: tl.constexpr,
) -> None:
    rows = tl.program_id(0) * block + tl.arange(0, block)
    views = tl.load(order + rows)
    tl.store(places + views, rows)
    found = planes_on(boards, kings, views, planes)[0]
    for plane in tl.static_range(planes):
        at = rows[:, None] * (64 * planes) + 64 * plane + tl.arange(0, 64)[None, :]
        tl.store(inputs + at, tl.where(found == plane, 1.0, 0.0).to(tl.float16))


def inputs_of(boards: Tensor, kings: Tensor, zones: Groups, planes: int) -> tuple[Tensor, Tensor]:
    """The rows of ones, sorted by zone, and each view's place among them."""
    inputs, places = boards.new_empty(len(kings), 64 * planes, dtype=torch.half), torch.empty_like(kings)
    _spell[(len(kings) // INPUT_ROWS,)](
        boards.view(torch.uint8), kings, zones.order, inputs, places, planes, INPUT_ROWS
    )
    return inputs, places


@triton.jit
def _forward(
    inputs: tl.tensor,
    weights: tl.tensor,
    biases: tl.tensor,
    order: tl.tensor,
    bounds: tl.tensor,
    sums: tl.tensor,
    most: tl.constexpr,
    length: tl.constexpr,
    width: tl.constexpr,
    tall: tl.constexpr,
    wide: tl.constexpr,
    deep: tl.constexpr,
) -> None:
    zone, first, end = span_of(bounds, tl.program_id(1), tall)
    if first < end:
        rows, inner = tl.minimum(first + tl.arange(0, tall), end - 1), tl.arange(0, deep)
        columns = tl.program_id(0) * wide + tl.arange(0, wide)[None, :]
        left = inputs + rows[:, None] * length + inner[None, :]
        right = weights + (zone * length + inner[:, None]) * width + columns
        total = tl.zeros([tall, wide], tl.float32)
        for step in range(0, length, deep):
            total = tl.dot(tl.load(left + step), tl.load(right + step * width), total)
        clipped = tl.clamp(total + tl.load(biases + columns).to(tl.float32), 0, most)
        tl.store(sums + tl.load(order + rows)[:, None] * width + columns, clipped.to(tl.uint8))


def clipped_sums(inputs: Tensor, zones: Groups, weights: Tensor, biases: Tensor, most: int) -> Tensor:
    """A row of bytes for each view."""
    (views, length), width, (tall, wide, deep, warps, stages) = inputs.shape, len(biases), FORWARD
    sums = inputs.new_empty(views, width, dtype=torch.uint8)
    _forward[width // wide, zones.jobs(tall)](
        *(inputs, weights, biases, zones.order, zones.bounds, sums, most, length, width, tall, wide, deep),
        num_warps=warps,
        num_stages=stages,
    )
    return sums


@triton.jit
def _backward(
    inputs: tl.tensor,
    slopes: tl.tensor,
    bounds: tl.tensor,
    gradient: tl.tensor,
    length: tl.constexpr,
    width: tl.constexpr,
    job_rows: tl.constexpr,
    tall: tl.constexpr,
    wide: tl.constexpr,
    deep: tl.constexpr,
) -> None:
    zone, first, end = span_of(bounds, tl.program_id(2), job_rows)
    if first < end:
        ones = tl.program_id(1) * tall + tl.arange(0, tall)
        columns = tl.program_id(0) * wide + tl.arange(0, wide)[None, :]
        total = tl.zeros([tall, wide], tl.float32)
        for start in range(first, end, deep):
            rows = start + tl.arange(0, deep)[:, None]
            left = tl.load(inputs + rows * length + ones[None, :], rows < end, 0.0)
            total = tl.dot(tl.trans(left), tl.load(slopes + rows * width + columns, rows < end, 0.0), total)
        tl.atomic_add(gradient + (zone * length + ones[:, None]) * width + columns, total, sem="relaxed")


def add_gradient(inputs: Tensor, zones: Groups, slopes: Tensor, gradient: Tensor) -> None:
    """`slopes` are those of the loss by each sum, sorted as the inputs are."""
    length, width, (tall, wide, deep, warps, stages) = inputs.shape[1], slopes.shape[1], BACKWARD
    _backward[width // wide, length // tall, zones.jobs(BACKWARD_ROWS)](
        *(inputs, slopes, zones.bounds, gradient, length, width, BACKWARD_ROWS, tall, wide, deep),
        num_warps=warps,
        num_stages=stages,
    )


@triton.jit
def factors_of(
    sums: tl.tensor, at: tl.tensor, start: tl.tensor, pairs: tl.constexpr, block: tl.constexpr
) -> tuple[tl.tensor, tl.tensor]:
    """The two sums of each product of these boards, from `start` on. The mover's products come first."""
    one = sums + at[:, None] * (4 * pairs) + (start // pairs * pairs + start) + tl.arange(0, block)[None, :]
    one = tl.multiple_of(one, [16, 16])
    return tl.load(one).to(tl.float32), tl.load(one + pairs).to(tl.float32)
