"""The descent of core/fit in PyTorch, for a GPU. Each carries on from the other's checkpoint."""

from array import array

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag, pad

from coachwhip.engine.core.fit.constants import (
    KINSHIP_PERCENT,
    MEAN_STEPS,
    OWN_RATE_PERCENT,
    SQUARE_STEPS,
)
from coachwhip.engine.core.nnue.shape import TEACHER_SCALE
from coachwhip.engine.core.rules.constants import KING, PIECE_SLOTS, WHITE
from coachwhip.engine.core.samples.constants import MAX_FAMILY
from coachwhip.engine.core.trainer import bucket_table, input_table, threat_table
from coachwhip.engine.search.shape import Shape
from coachwhip.engine.training.samples import OCCUPIED, PIECES, SAMPLE_SIZE, SCORE, STARTS_FAMILY, TURN
from coachwhip.engine.training.weights import shared_spans, weight_count, zeros

TINY = 1e-12
FIRST_WITH_APPLES_BAG = "2.10"  # before it, embedding_bag has no backward pass on Apple's GPU


def find_gpu() -> str | None:
    """PyTorch's name for a GPU that it can train on, such as `cuda` or `mps`."""
    gpu = str(torch.accelerator.current_accelerator()) if torch.accelerator.is_available() else None
    return None if gpu == "mps" and torch.__version__ < FIRST_WITH_APPLES_BAG else gpu


class GpuDescent:
    """The samples stay in main memory, and go to the device a batch at a time."""

    def __init__(self, shape: Shape, device: str) -> None:
        self.shape, self.device, self.parts, self.shared = shape, device, shape.parts, shared_spans(shape)
        self.inputs = torch.tensor(input_table(shape), device=device).view(2, 64, PIECE_SLOTS, 64)
        self.buckets = torch.tensor(bucket_table(), device=device)
        self.values = torch.zeros(3, weight_count(shape), device=device)
        self.gradient = torch.zeros_like(self.values[0])
        self.rates, self.limits = torch.ones_like(self.gradient), torch.zeros_like(self.gradient)
        self.rates[: shape.size] = OWN_RATE_PERCENT / 100
        for name, part in self.parts.items():
            self.limits[part.span] = self.limits[self.shared[name]] = part.most / part.one

    def use(self, samples: bytearray) -> "array[int]":
        """Returns where each family starts."""
        self.samples = torch.frombuffer(samples or bytearray(SAMPLE_SIZE), dtype=torch.uint8).view(
            -1, SAMPLE_SIZE
        )
        starts = self.samples[:, STARTS_FAMILY].nonzero().flatten()
        self.boundaries = torch.cat([starts, starts.new_tensor([len(self.samples)])])
        return array("I", starts.tolist())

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

    def _merged(self, weights: Tensor, name: str, row: int) -> Tensor:
        """A part in rows of this length. The gradient passes its limit as if there were none."""
        part = self.parts[name]
        merged = weights[self.shared[name]] + weights[part.span].view(part.groups, part.size)
        limit = part.most / part.one
        return (merged + (merged.clamp(-limit, limit) - merged).detach()).view(-1, row)

    def _layer(self, weights: Tensor, name: str, inputs: Tensor, buckets: Tensor) -> Tensor:
        """Works out every bucket, which is one product of matrices, and keeps each sample's own."""
        outputs = inputs @ self._merged(weights, name, inputs.shape[1]).T
        if f"{name}_biases" in self.parts:
            outputs = outputs + self._merged(weights, f"{name}_biases", 1).T
        return outputs.view(len(inputs), self.parts[name].groups, -1)[
            torch.arange(len(inputs), device=self.device), buckets
        ]

    def _threat_sums(self, weights: Tensor, samples: Tensor) -> Tensor:
        """What the threat inputs add to the sums, by colour and sample. The CPU lists them."""
        rows, starts = (
            torch.tensor(numbers, dtype=torch.long, device=self.device)
            for numbers in threat_table(self.shape, bytes(samples.flatten().tolist()))
        )
        table = self._merged(weights, "threats", self.shape.threats)
        sums = torch.stack([embedding_bag(rows[color::2], table, starts, mode="sum") for color in range(2)])
        return pad(sums, (0, self.shape.width - self.shape.threats))

    def _logits(self, weights: Tensor, samples: Tensor) -> Tensor:
        width, pairs = self.shape.width, self.shape.pairs
        hidden, biases = self._merged(weights, "hidden", width), self._merged(weights, "biases", width)
        count = torch.arange(32, device=self.device)
        occupied = ((samples[:, OCCUPIED, None] >> count[:8]) & 1).flatten(1)
        men = occupied.sum(1)
        squares = occupied.argsort(dim=1, descending=True, stable=True)[:, :32]
        pieces = ((samples[:, PIECES, None] >> 4 * count[:2]) & 15).flatten(1)
        present = (count < men[:, None]) & (pieces >= 2) & (pieces < PIECE_SLOTS)
        pieces = pieces * present

        sides, threats = [], self._threat_sums(weights, samples) if self.shape.threats else None
        for color in (samples[:, TURN, None] & 1, ~samples[:, TURN, None] & 1):
            king = (squares * (pieces == 2 * KING + color)).amax(1, keepdim=True)
            inputs = self.inputs[color, king, pieces, squares]
            sums = embedding_bag(inputs, hidden, mode="sum", per_sample_weights=present.float()) + biases
            if threats is not None:
                sums = sums + torch.where(color == WHITE, threats[WHITE], threats[1 - WHITE])
            clipped = sums.clamp(0, 1)
            sides.append(clipped[:, :pairs] * clipped[:, -pairs:])
        products, buckets = torch.cat(sides, 1), self.buckets[men]
        logits = self._layer(weights, "output", products, buckets)
        if self.shape.deep:
            first = self._layer(weights, "first", products, buckets).clamp(-1, 1)
            second = self._layer(weights, "second", torch.cat([first.relu(), first.square()], 1), buckets)
            logits = logits + self._layer(weights, "last", second.clamp(0, 1), buckets)
        return logits.flatten()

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
