"""Fits a network to files of labelled samples, an epoch at a time."""

import math
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from coachwhip.engine.runtime.stop import Stop
from coachwhip.engine.training.learner import Learner, Progress, Recipe
from coachwhip.engine.training.samples import read_samples

HELD_OUT_SHARE = 0.01  # the first families, never learnt from, which show when the network only memorises


class Epoch(NamedTuple):
    number: int
    loss: float
    held_out_loss: float


class Fitting(Learner):
    def __init__(
        self, files: Sequence[Path], recipe: Recipe, epochs: int, checkpoint: Path, gpu: str | None = None
    ) -> None:
        samples = bytearray()
        for path in files:
            samples += read_samples(path)
        job = {"epochs": epochs, "batch": recipe.batch, "rate": recipe.rate, "decay": recipe.decay}
        super().__init__(recipe, job | {"samples": zlib.crc32(samples)}, checkpoint, gpu)
        families = self.descent.use(samples)
        if len(families) < 2:
            raise ValueError("there are too few samples to learn from")
        split = math.ceil(HELD_OUT_SHARE * len(families))
        self.epoch_count, self.held_out, self.families = epochs, families[:split], families[split:]

    def _held_out_loss(self) -> float:
        measured = [self.descent.measure(batch, False) for batch in self.batches(self.held_out)]
        return sum(loss for loss, _ in measured) / sum(size for _, size in measured)

    def epochs(self, stop: Stop, progress: Progress) -> Iterator[Epoch]:
        """Runs the epochs that are left. Resumed on as many CPU threads, a fit ends as an unbroken one."""
        while self.passes_done < self.epoch_count:
            loss = self.learn(self.families, self.epoch_count, stop, progress)
            if loss is None:
                return
            yield Epoch(self.passes_done, loss, self._held_out_loss())
