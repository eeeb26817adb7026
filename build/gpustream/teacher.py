"""The scores of build/teacher.cpp, worked out on the GPU from Stockfish 17.1's large network file."""

from io import BytesIO
from pathlib import Path

import numpy as np
import torch
import triton
import triton.language as tl
from torch import Tensor

from .boards import kings_and_men
from .groups import grouped, span_of
from .sums import clipped_sums, factors_of, inputs_of, planes_on

VERSION, PACKED = 0x7AF32F20, b"COMPRESSED_LEB128"
ZONES, PLANES, WIDTH, BUCKETS = 32, 11, 3072, 8
LAYERS = ((16, WIDTH), (32, 32), (1, 32))  # units, and the inputs of each
ROWS, BLOCK = 64, 128


def _packed_numbers(file: BytesIO, device: str) -> Tensor:
    """Signed numbers in groups of seven bits, of which the last lacks the byte's top bit."""
    if file.read(len(PACKED)) != PACKED:
        raise ValueError("its weights are not packed")
    data = torch.frombuffer(bytearray(file.read(_word(file))), dtype=torch.uint8).to(device)
    ends = (data < 128).nonzero().flatten()
    lengths, numbers = ends.diff(prepend=ends.new_tensor([-1])), (data[ends].int() ^ 64) - 64
    for back in range(1, int(lengths.max())):
        longer = (lengths > back).nonzero().flatten()
        numbers[longer] = numbers[longer] * 128 + (data[ends[longer] - back] & 127)
    return numbers


def _word(file: BytesIO) -> int:
    return int.from_bytes(file.read(4), "little")


def _as_we_see(rows: Tensor) -> Tensor:
    """The file has the king on the right, and counts its zones from the last rank down."""
    return rows.view(8, 4, PLANES, 8, 8, -1).flip(0, 4).contiguous()


@triton.jit
def _layer(inputs: tl.tensor, weights: tl.tensor, length: tl.constexpr, units: tl.constexpr) -> tl.tensor:
    inner = tl.arange(0, inputs.shape[1])
    return tl.dot(
        inputs.to(tl.float16), tl.load(weights + tl.arange(0, units)[None, :] * length + inner[:, None])
    )


@triton.jit
def _whole(values: tl.tensor) -> tl.tensor:
    return values.to(tl.int32).to(tl.float32)


@triton.jit
def _score(
    boards: tl.tensor,
    kings: tl.tensor,
    sums: tl.tensor,
    order: tl.tensor,
    bounds: tl.tensor,
    zones: tl.tensor,
    linear: tl.tensor,
    first: tl.tensor,
    first_biases: tl.tensor,
    second: tl.tensor,
    second_biases: tl.tensor,
    last: tl.tensor,
    last_biases: tl.tensor,
    scores: tl.tensor,
    width: tl.constexpr,
    planes: tl.constexpr,
    rows: tl.constexpr,
    block: tl.constexpr,
) -> None:
    bucket, start, end = span_of(bounds, tl.program_id(0), rows)
    if start < end:
        at = tl.load(order + tl.minimum(start + tl.arange(0, rows), end - 1))
        few, many = tl.arange(0, 16)[None, :], tl.arange(0, 32)[None, :]
        total = tl.zeros([rows, 16], tl.float32)
        for step in range(0, width, block):
            one, other = factors_of(sums, at, step, width // 2, block)
            total += _layer(tl.floor(one * other * (1 / 128)), first + bucket * 16 * width + step, width, 16)
        total += tl.load(first_biases + 16 * bucket + few)
        value = _whole(tl.sum(tl.where(few == 15, total, 0), 1) * (600 * 16 / (127 * 64)))
        squared = tl.where(few < 15, tl.minimum(tl.floor(total * total * (1 / 2**19)), 127), 0)
        clipped = tl.where(few < 15, tl.clamp(tl.floor(total * (1 / 64)), 0, 127), 0)
        units = _layer(squared, second + 1024 * bucket, 32, 32) + _layer(
            clipped, second + 1024 * bucket + 15, 32, 32
        )
        units = tl.clamp(tl.floor((units + tl.load(second_biases + 32 * bucket + many)) * (1 / 64)), 0, 127)
        value += tl.sum(units * tl.load(last + 32 * bucket + many), 1) + tl.load(last_biases + bucket)

        lead = tl.zeros([rows], tl.int32)
        for waits in tl.static_range(2):
            found, kinds = planes_on(boards, kings, 2 * at + waits, planes)
            zone = tl.load(zones + tl.load(kings + 2 * at + waits))[:, None]
            inputs = (zone * planes + found) * 64 + tl.arange(0, 64)[None, :]
            lead += (1 - 2 * waits) * tl.sum(tl.load(linear + 8 * inputs + bucket, found >= 0, 0), 1)
        worth = tl.where(
            kinds < 4, tl.where(kinds < 2, 5 * kinds, 8), tl.where(kinds < 6, 12 * kinds - 35, 0)
        )
        score = (value + lead // 2) * (770 + tl.sum(worth, 1)) * (100 / (770 * 16 * 425))
        tl.store(scores + at, tl.clamp(score, -3000, 3000))


class Teacher:
    def __init__(self, path: Path, device: str) -> None:
        self.zones = torch.tensor([4 * (king // 8) + min(king % 8, 7 - king % 8) for king in range(64)]).int()
        self.zones = self.zones.to(device)
        try:
            self._read(BytesIO(path.read_bytes()), device)
        except (ValueError, RuntimeError) as error:
            raise ValueError(f"{path} is not Stockfish 17.1's large network: {error}") from None

    def _read(self, file: BytesIO, device: str) -> None:
        if _word(file) != VERSION:
            raise ValueError("it has another version")
        _word(file)
        file.read(_word(file) + 4)  # a description, and a hash
        self.biases = _packed_numbers(file, device).view(WIDTH).half()
        self.weights = _as_we_see(_packed_numbers(file, device).half().view(-1, WIDTH))
        self.linear = _as_we_see(_packed_numbers(file, device))
        fields: list[tuple[str, str, int]] = []
        for number, (units, inputs) in enumerate(LAYERS):
            fields += [(f"biases{number}", "<i4", units), (f"weights{number}", "i1", units * inputs)]
        buckets = np.frombuffer(file.read(), [("hash", "<i4"), *fields]).reshape(BUCKETS)
        self.layers = [
            torch.tensor(buckets[f"{name}{number}"].copy(), dtype=kind, device=device)
            for number in range(len(LAYERS))
            for name, kind in (("weights", torch.half), ("biases", torch.float))
        ]

    def scores(self, boards: Tensor) -> Tensor:
        """For the side to move, in the centipawns of a sample."""
        kings, men = kings_and_men(boards)
        zones, buckets = grouped(self.zones[kings], ZONES), grouped((men - 1) // 4, BUCKETS)
        sums = clipped_sums(inputs_of(boards, kings, zones, PLANES)[0], zones, self.weights, self.biases, 127)
        scores = boards.new_empty(len(boards), dtype=torch.float)
        _score[(buckets.jobs(ROWS),)](
            *(boards.view(torch.uint8), kings, sums, buckets.order, buckets.bounds, self.zones, self.linear),
            *(*self.layers, scores, WIDTH, PLANES, ROWS, BLOCK),
        )
        return scores
