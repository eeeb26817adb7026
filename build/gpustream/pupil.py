"""A deep network that learns on the GPU. Its state is that of engine/training/weights.py."""

from array import array

import torch
import triton
import triton.language as tl
from torch import Tensor

from coachwhip.engine.core.fit import constants as fit
from coachwhip.engine.core.nnue.shape import FIRST_UNITS, HIDDEN_ONE, OUTPUT_BUCKETS, TEACHER_SCALE
from coachwhip.engine.search.network import pack_network
from coachwhip.engine.search.shape import Shape
from coachwhip.engine.training.weights import shared_spans

from . import layers
from .boards import kings_and_men
from .groups import grouped
from .sums import add_gradient, clipped_sums, inputs_of

RUN = 8  # samples in a row, which come from one search and so err alike
FORGIVEN = 0.6  # the share of a run's common error that does not count
SLOPE_SCALE = 256  # keeps small slopes within the range of half floats
PLANES, OWN_KING = 12, 10
ROWS, BLOCK, SMALL_ROWS, JOB_ROWS, ADAM_BLOCK = 64, 64, 128, 512, 512
MEAN_SHARE, SQUARE_SHARE = tl.constexpr(1 / fit.MEAN_STEPS), tl.constexpr(1 / fit.SQUARE_STEPS)
OWN_RATE = tl.constexpr(fit.OWN_RATE_PERCENT / 100)


@triton.jit
def _moved(
    weight: tl.tensor, stride: int, gradient: tl.tensor, rate: tl.tensor, keep: tl.tensor, real: tl.tensor
) -> tl.tensor:
    mean, square = tl.load(weight + stride, real), tl.load(weight + 2 * stride, real, 1.0)
    mean += MEAN_SHARE * (gradient - mean)
    square += SQUARE_SHARE * (gradient * gradient + 1e-6 - square)
    tl.store(weight + stride, mean, real)
    tl.store(weight + 2 * stride, square, real)
    return keep * tl.load(weight, real) - rate * mean * tl.rsqrt(square)


@triton.jit
def _step(
    own: tl.tensor,
    shared: tl.tensor,
    gradient: tl.tensor,
    rounded: tl.tensor,
    pace: tl.tensor,
    stride: int,
    groups: int,
    size: int,
    one: float,
    limit: float,
    block: tl.constexpr,
) -> None:
    """AdamW for one part. A group's own weight stops where its sum with the shared one meets the limit."""
    at = tl.program_id(0) * block + tl.arange(0, block)
    real, rate, keep = at < size, tl.load(pace), tl.load(pace + 1)
    total = tl.zeros([block], tl.float32)
    for group in range(groups):
        total += tl.load(gradient + group * size + at, real)
    common = tl.clamp(_moved(shared + at, stride, total, rate, keep, real), -limit, limit)
    tl.store(shared + at, common, real)
    for group in range(groups):
        here = group * size + at
        extra = _moved(own + here, stride, tl.load(gradient + here, real), rate * OWN_RATE, keep, real)
        merged = tl.clamp(common + extra, -limit, limit)
        tl.store(own + here, merged - common, real)
        tl.store(rounded + here, tl.floor(merged * one + 0.5), real)
        tl.store(gradient + here, 0.0, real)


class Pupil:
    def __init__(self, shape: Shape, state: "array[float]", device: str) -> None:
        self.shape, self.shared = shape, shared_spans(shape)
        self.parts = {name: part for name, part in shape.parts.items() if part.size}
        self.values = torch.frombuffer(state, dtype=torch.float).view(3, -1).to(device, copy=True)
        gradient = torch.zeros(shape.size, device=device)
        rounded = torch.zeros_like(gradient, dtype=torch.half)
        self.gradient = {name: gradient[part.span] for name, part in self.parts.items()}
        self.rounded = {name: rounded[part.span] for name, part in self.parts.items()}
        self.zones = torch.tensor([shape.zone_of(king ^ 7 * (king >> 2 & 1)) for king in range(64)]).to(
            device
        )
        self.pace = torch.tensor([0.0, 1.0], device=device)  # the rate, and the share kept of a weight
        self.step()

    def logits(self, boards: Tensor) -> Tensor:
        """Keeps what `add_gradient` needs."""
        kings, men = kings_and_men(boards)
        self.by_zone = grouped(self.zones[kings], self.shape.zones)
        self.by_bucket = buckets = grouped((men - 2) // 4, OUTPUT_BUCKETS)
        self.inputs, self.places = inputs_of(boards, kings, self.by_zone, PLANES)
        hidden, biases, *later = self.rounded.values()
        self.sums = clipped_sums(self.inputs, self.by_zone, hidden, biases, HIDDEN_ONE)
        self.firsts, logits = self.pace.new_empty(len(men), FIRST_UNITS), self.pace.new_empty(len(men))
        layers.forward[(buckets.jobs(ROWS),)](
            self.sums,
            buckets.order,
            buckets.bounds,
            *later,
            self.firsts,
            logits,
            self.shape.width,
            ROWS,
            BLOCK,
        )
        return logits

    def add_gradient(self, slopes: Tensor) -> None:
        """From the loss's slope by each of the last logits. The gradient is scaled by SLOPE_SCALE."""
        buckets, width, weights, gradient = self.by_bucket, self.shape.width, self.rounded, self.gradient
        slopes, first_slopes = slopes * SLOPE_SCALE, torch.empty_like(self.firsts, dtype=torch.half)
        layers.back_to_first[(buckets.jobs(SMALL_ROWS),)](
            *(slopes, self.firsts, buckets.order, buckets.bounds),
            *(weights[name] for name in ("second", "last", "second_biases")),
            *(
                gradient[name]
                for name in ("second", "last", "first_biases", "second_biases", "output_biases")
            ),
            *(first_slopes, SMALL_ROWS),
        )
        sum_slopes = torch.empty_like(self.sums, dtype=torch.half)
        layers.back_to_sums[width // BLOCK, buckets.jobs(JOB_ROWS)](
            *(slopes, first_slopes, self.sums, buckets.order, buckets.bounds, self.places),
            *(weights["output"], weights["first"], gradient["output"], gradient["first"], sum_slopes),
            *(width, JOB_ROWS, ROWS, BLOCK),
        )
        add_gradient(self.inputs, self.by_zone, sum_slopes, gradient["hidden"])
        own_kings = gradient["hidden"].view(-1, PLANES, 64, width)[:, OWN_KING]  # every view has one
        torch.sum(own_kings, (0, 1), out=gradient["biases"])

    def step(self) -> None:
        weights = self.values[0]
        for name, (_, groups, size, one, most) in self.parts.items():
            _step[(triton.cdiv(size, ADAM_BLOCK),)](
                *(weights[self.parts[name].span], weights[self.shared[name]], self.gradient[name]),
                *(
                    self.rounded[name],
                    self.pace,
                    len(weights),
                    groups,
                    size,
                    float(one),
                    most / one,
                    ADAM_BLOCK,
                ),
            )

    def learn(self, boards: Tensor, turns: Tensor, scores: Tensor) -> Tensor:
        """Takes a step. Returns the mean squared error before it."""
        expected = self.logits(boards).sigmoid()
        errors, signs = (
            (expected - (scores / TEACHER_SCALE).sigmoid()).view(-1, RUN),
            2 * turns.view(-1, RUN) - 1,
        )
        counted = errors - FORGIVEN * signs * (signs * errors).mean(1, keepdim=True)
        self.add_gradient(2 * counted.flatten() * expected * (1 - expected))
        self.step()
        return errors.square().mean()

    def network(self) -> bytes:
        own, parts = self.values[0], []
        for name, part in self.parts.items():
            merged = (own[part.span].view(part.groups, -1) + own[self.shared[name]]) * part.one
            parts.append((merged + 0.5).floor().clamp(-part.most, part.most).short().flatten())
        return pack_network(self.shape, array("h", torch.cat(parts).cpu().numpy().tobytes()))
