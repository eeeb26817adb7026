"""Fits a network to labelled samples, an epoch at a time."""

import math
import random
import zlib
from array import array
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from coachwhip.engine.core.fit.constants import SQUARE_STEPS
from coachwhip.engine.core.trainer import Descent, shuffled
from coachwhip.engine.runtime.stop import Stop
from coachwhip.engine.training.checkpoint import read_checkpoint, write_checkpoint
from coachwhip.engine.training.samples import read_samples
from coachwhip.engine.training.weights import first_state, quantised

if TYPE_CHECKING:
    from coachwhip.engine.training.gpu import GpuDescent

HELD_OUT_SHARE = 0.01  # the first families, never learnt from, which show when the network only memorises
WARM_UP_STEPS = 200
FINAL_RATE_SHARE = 0.01


class Recipe(NamedTuple):
    width: int
    epochs: int
    batch: int  # families
    rate: float
    decay: float
    seed: int


class Epoch(NamedTuple):
    number: int
    loss: float
    held_out_loss: float


def choose_gpu(device: str) -> str | None:
    """The GPU to fit on for a `device` of auto, cpu or gpu, or None for the CPU."""
    if device == "cpu":
        return None
    gpu, lack = None, "PyTorch is not installed: pip install torch"
    if find_spec("torch"):
        try:
            from coachwhip.engine.training.gpu import find_gpu

            gpu, lack = find_gpu(), "PyTorch finds none"
        except (ImportError, OSError, AttributeError) as error:
            lack = f"PyTorch is broken or older than 2.6 ({error})"
    if gpu is None and device == "gpu":
        raise ValueError(f"cannot fit on a GPU, as {lack}")
    return gpu


class Fitting:
    def __init__(
        self, files: Sequence[Path], recipe: Recipe, checkpoint: Path, gpu: str | None = None
    ) -> None:
        samples = bytearray()
        for path in files:
            samples += read_samples(path)
        self.recipe, self.checkpoint = recipe, checkpoint
        compiled = Descent(recipe.width, samples)
        families = compiled.families()
        if len(families) < 2:
            raise ValueError("there are too few samples to learn from")
        self.descent: Descent | GpuDescent = compiled
        if gpu:
            from coachwhip.engine.training import gpu as torch_side

            self.descent = torch_side.GpuDescent(recipe.width, samples, gpu)
        split = math.ceil(HELD_OUT_SHARE * len(families))
        self.held_out, self.families = families[:split], families[split:]
        self.job = {**recipe._asdict(), "samples": zlib.crc32(samples)}
        if checkpoint.exists():
            self.epochs_done, state = read_checkpoint(checkpoint, self.job)
        else:
            self.epochs_done, state = 0, first_state(recipe.width, random.Random(recipe.seed))
        self.descent.restore(state)

    def _rate(self, step: int, steps: int) -> float:
        """A short warm-up, then a straight line down. The last factor is Adam's correction for its start."""
        schedule = min((step + 1) / min(WARM_UP_STEPS, steps / 10), max(1 - step / steps, FINAL_RATE_SHARE))
        return self.recipe.rate * schedule * math.sqrt(1 - (1 - 1 / SQUARE_STEPS) ** (step + 1))

    def _batches(self, families: "array[int]") -> Iterator["array[int]"]:
        size = self.recipe.batch
        return (families[start : start + size] for start in range(0, len(families), size))

    def _held_out_loss(self) -> float:
        measured = [self.descent.measure(batch, False) for batch in self._batches(self.held_out)]
        return sum(loss for loss, _ in measured) / sum(size for _, size in measured)

    def epochs(self, stop: Stop, progress: Callable[[int, int], object]) -> Iterator[Epoch]:
        """Runs the epochs that are left. On a CPU, a resumed fit ends with the weights of an unbroken one."""
        recipe, descent = self.recipe, self.descent
        batches = math.ceil(len(self.families) / recipe.batch)
        while self.epochs_done < recipe.epochs:
            order = shuffled(
                self.families, random.Random(f"{recipe.seed}:{self.epochs_done}").getrandbits(64)
            )
            loss, seen = 0.0, 0
            for step, batch in enumerate(self._batches(order), self.epochs_done * batches):
                if stop.is_set():
                    return
                batch_loss, size = descent.measure(batch, True)
                descent.step(self._rate(step, recipe.epochs * batches), recipe.decay)
                loss, seen = loss + batch_loss, seen + size
                progress(step + 1, recipe.epochs * batches)
            self.epochs_done += 1
            write_checkpoint(self.checkpoint, self.job, self.epochs_done, descent.state())
            yield Epoch(self.epochs_done, loss / seen, self._held_out_loss())

    def network(self) -> bytes:
        return quantised(self.descent.state(), self.recipe.width)
