"""The descent of core/fit/adamw.py in PyTorch, for a GPU. Each carries on from the other's checkpoint."""

from array import array

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from coachwhip.engine.core.fit.constants import (
    KINSHIP_PERCENT,
    MAX_FAMILY,
    MEAN_STEPS,
    SQUARE_STEPS,
    ZONE_RATE_PERCENT,
)
from coachwhip.engine.core.nnue.shape import (
    HIDDEN_ONE,
    KING_ZONES,
    MAX_HIDDEN_WEIGHT,
    MAX_OUTPUT_WEIGHT,
    OUTPUT_BUCKETS,
    OUTPUT_ONE,
    TEACHER_SCALE,
)
from coachwhip.engine.core.rules.constants import KING, PIECE_SLOTS, WHITE
from coachwhip.engine.core.trainer import bucket_table, input_table
from coachwhip.engine.training.samples import SAMPLE_SIZE
from coachwhip.engine.training.weights import layout, zeros

# The bytes of a sample: see core/samples/types.py.
OCCUPIED, PIECES, SCORE, TURN, STARTS_FAMILY = slice(0, 8), slice(8, 24), 24, 26, 27

HIDDEN_LIMIT = MAX_HIDDEN_WEIGHT / HIDDEN_ONE
TINY = 1e-12


def find_gpu() -> str | None:
    """PyTorch's name for the GPU, such as `cuda` or `mps`."""
    return str(torch.accelerator.current_accelerator()) if torch.accelerator.is_available() else None


class GpuDescent:
    """The samples stay in main memory, and go to the device a batch at a time."""

    def __init__(self, width: int, samples: bytearray, device: str) -> None:
        self.width, self.device, self.parts = width, device, layout(width)
        self.samples = torch.frombuffer(samples, dtype=torch.uint8).view(-1, SAMPLE_SIZE)
        starts = self.samples[:, STARTS_FAMILY].nonzero().flatten()
        self.boundaries = torch.cat([starts, starts.new_tensor([len(self.samples)])])
        self.inputs = torch.tensor(input_table(), device=device).view(2, 64, PIECE_SLOTS, 64)
        self.buckets = torch.tensor(bucket_table(), device=device)

        self.values = torch.zeros(3, self.parts.zones.stop, device=device)
        self.gradient = torch.zeros_like(self.values[0])
        self.rates, self.limits = torch.ones_like(self.gradient), torch.full_like(self.gradient, HIDDEN_LIMIT)
        self.rates[self.parts.zones] = ZONE_RATE_PERCENT / 100
        self.limits[self.parts.output.start : self.parts.output_biases.stop] = MAX_OUTPUT_WEIGHT / OUTPUT_ONE

    def state(self) -> "array[float]":
        state = zeros(self.values.numel())
        torch.frombuffer(state, dtype=torch.float32).copy_(self.values.flatten())
        return state

    def restore(self, state: "array[float]") -> None:
        self.values.copy_(torch.frombuffer(state, dtype=torch.float32).view(3, -1))

    def _gather(self, families: "array[int]") -> tuple[Tensor, Tensor, Tensor]:
        """The families' samples, the family of each, and each family's size."""
        starts = self.boundaries.new_tensor(families.tolist())
        ends = self.boundaries[torch.searchsorted(self.boundaries, starts, right=True)]
        sizes = (ends - starts).clamp(max=MAX_FAMILY)
        family = torch.repeat_interleave(sizes)
        rows = (starts + sizes - sizes.cumsum(0))[family] + torch.arange(len(family), device="cpu")
        return self.samples[rows].to(self.device).long(), family.to(self.device), sizes.to(self.device)

    def _logits(self, weights: Tensor, samples: Tensor) -> Tensor:
        shared, biases, output, output_biases, zones = (weights[part] for part in self.parts)
        hidden = (shared + zones.view(KING_ZONES, -1)).view(-1, self.width)
        hidden = hidden + (hidden.clamp(-HIDDEN_LIMIT, HIDDEN_LIMIT) - hidden).detach()

        count = torch.arange(32, device=self.device)
        occupied = ((samples[:, OCCUPIED, None] >> count[:8]) & 1).flatten(1)
        men = occupied.sum(1)
        squares = occupied.argsort(dim=1, descending=True, stable=True)[:, :32]
        pieces = ((samples[:, PIECES, None] >> 4 * count[:2]) & 15).flatten(1)
        present = (count < men[:, None]) & (pieces >= 2) & (pieces < PIECE_SLOTS)
        pieces = pieces * present

        sides = []
        for color in (samples[:, TURN, None] & 1, ~samples[:, TURN, None] & 1):
            king = (squares * (pieces == 2 * KING + color)).amax(1, keepdim=True)
            inputs = self.inputs[color, king, pieces, squares]
            sums = embedding_bag(inputs, hidden, mode="sum", per_sample_weights=present.float()) + biases
            sides.append(sums.clamp(0, 1).square())
        every_bucket = torch.cat(sides, 1) @ output.view(OUTPUT_BUCKETS, -1).T + output_biases
        return every_bucket.gather(1, self.buckets[men, None]).flatten()

    def measure(self, families: "array[int]", learning: bool) -> tuple[float, int]:
        """These families' summed loss and number of samples. With `learning`, adds their gradient."""
        samples, family, sizes = self._gather(families)
        weights = self.values[0].detach().requires_grad_(learning)
        scores = ((samples[:, SCORE] | samples[:, SCORE + 1] << 8) ^ 0x8000) - 0x8000
        errors = self._logits(weights, samples).sigmoid() - (scores / TEACHER_SCALE).sigmoid()
        loss = errors.square().sum()
        if learning:
            for_white = torch.where(samples[:, TURN] & 1 == WHITE, errors, -errors)
            totals = errors.new_zeros(len(sizes)).index_add(0, family, for_white)
            kinship = KINSHIP_PERCENT / 100
            shared = (totals.square() * kinship / (1 + (sizes - 1) * kinship)).sum()
            self.gradient += torch.autograd.grad(loss - shared, weights)[0]
        return loss.item(), len(samples)

    def step(self, rate: float, decay: float) -> None:
        weights, means, squares = self.values
        means.lerp_(self.gradient + TINY, 1 / MEAN_STEPS)
        squares.lerp_(self.gradient.square() + TINY, 1 / SQUARE_STEPS)
        weights.mul_(1 - rate * decay).sub_(rate * self.rates * means / squares.sqrt())
        weights.clamp_(-self.limits, self.limits)
        self.gradient.zero_()
