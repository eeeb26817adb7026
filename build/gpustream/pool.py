"""The samples of the engine's games. The cores make them, and the GPU holds the latest."""

import random
from concurrent.futures import Executor, Future
from itertools import count

import torch
from torch import Tensor

from coachwhip.engine.runtime.stop import Stop
from coachwhip.engine.training.stream import Source, game_samples

from .pupil import RUN

TASK_SAMPLES = 250_000
TASK_OPENINGS = 500
DEPTH, FAMILY = 3, 32


def _play(openings: list[str], seed: str) -> bytearray:
    return game_samples(Source((), openings, DEPTH, FAMILY), seed, TASK_SAMPLES, Stop())


class Games:
    """Keeps `ahead` tasks going."""

    def __init__(self, executor: Executor, ahead: int, openings: list[str], seed: int) -> None:
        self.executor, self.openings, self.seeds = executor, openings, (f"gpu:{seed}:{n}" for n in count())
        self.running = [self._start() for _ in range(ahead)]

    def _start(self) -> Future[bytearray]:
        seed = next(self.seeds)
        openings = random.Random(seed).sample(self.openings, min(TASK_OPENINGS, len(self.openings)))
        return self.executor.submit(_play, openings, seed)

    def take(self) -> bytearray:
        self.running.append(self._start())
        return self.running.pop(0).result()

    def is_ready(self) -> bool:
        return self.running[0].done()


class Pool:
    def __init__(self, size: int, device: str) -> None:
        self.slots = torch.empty(
            max(size // TASK_SAMPLES, 1), TASK_SAMPLES, 4, dtype=torch.long, device=device
        )
        self.runs = torch.zeros([], dtype=torch.long, device=device)  # that are filled
        self.added = 0

    def add(self, samples: bytearray) -> None:
        self.slots[self.added % len(self.slots)] = torch.frombuffer(samples, dtype=torch.long).view(-1, 4)
        self.added += 1
        self.runs.fill_(min(self.added, len(self.slots)) * TASK_SAMPLES // RUN)

    def draw(self, size: int) -> Tensor:
        picks = torch.randint(2**62, [size // RUN], device=self.runs.device) % self.runs
        return self.slots.view(-1, 4 * RUN)[picks].view(-1, 4)
