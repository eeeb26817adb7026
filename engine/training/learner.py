"""A network that is learning, on the CPU or a GPU: what a fit to files and a stream have in common."""

import math
import random
import zlib
from array import array
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from coachwhip.engine.core.fit.constants import SQUARE_STEPS
from coachwhip.engine.core.trainer import Descent, shuffled
from coachwhip.engine.runtime.stop import Stop
from coachwhip.engine.search.network import read_weights
from coachwhip.engine.search.shape import Shape
from coachwhip.engine.training.checkpoint import Job, read_checkpoint, write_checkpoint
from coachwhip.engine.training.team import Team
from coachwhip.engine.training.weights import first_state, quantised, shared_spans, state_from

if TYPE_CHECKING:
    from coachwhip.engine.training.gpu import GpuDescent

WARM_UP_STEPS = 200
FINAL_RATE_SHARE = 0.01

Progress = Callable[[int, int], object]


class Recipe(NamedTuple):
    shape: Shape
    batch: int  # families
    rate: float
    decay: float
    seed: int
    start: Path | None = None  # a network to carry on from
    threads: int = 1  # that fit, on the CPU


def choose_gpu(device: str) -> str | None:
    """The GPU to fit on for a `device` of auto, cpu or gpu, or None for the CPU."""
    if device == "cpu":
        return None
    gpu, lack = None, "PyTorch is not installed: pip install torch"
    if find_spec("torch"):
        try:
            from coachwhip.engine.training.gpu import find_gpu

            gpu, lack = find_gpu(), "PyTorch finds none that it can train on"
        except (ImportError, OSError, AttributeError) as error:
            lack = f"PyTorch is broken or older than 2.6 ({error})"
    if gpu is None and device == "gpu":
        raise ValueError(f"cannot fit on a GPU, as {lack}")
    return gpu


class Learner:
    """Carries on from the checkpoint, if there is one, which must be of the same `job`."""

    def __init__(self, recipe: Recipe, job: Job, checkpoint: Path, gpu: str | None) -> None:
        self.recipe, self.checkpoint, shape = recipe, checkpoint, recipe.shape
        self.descent: Descent | Team | GpuDescent
        if gpu:
            from coachwhip.engine.training import gpu as torch_side

            self.descent = torch_side.GpuDescent(shape, gpu)
        elif recipe.threads > 1:
            self.descent = Team(shape, recipe.threads)
        else:
            self.descent = Descent(shape, shared_spans(shape))
        self.job = {**shape._asdict(), "seed": recipe.seed, **job}
        start = recipe.start and read_weights(recipe.start)
        if start:
            self.job["start"] = zlib.crc32(start[1])
        self.passes_done, rng = 0, random.Random(recipe.seed)
        if checkpoint.exists():
            self.passes_done, state = read_checkpoint(checkpoint, self.job, shape)
        else:
            state = state_from(*start, shape, rng) if start else first_state(shape, rng)
        self.descent.restore(state)

    def batches(self, families: "array[int]") -> list["array[int]"]:
        size = self.recipe.batch
        return [families[start : start + size] for start in range(0, len(families), size)]

    def _rate(self, step: int, steps: int) -> float:
        """A short warm-up, then a straight line down. The last factor is Adam's correction for its start."""
        schedule = min((step + 1) / min(WARM_UP_STEPS, steps / 10), max(1 - step / steps, FINAL_RATE_SHARE))
        return self.recipe.rate * schedule * math.sqrt(1 - (1 - 1 / SQUARE_STEPS) ** (step + 1))

    def learn(self, families: "array[int]", passes: int, stop: Stop, progress: Progress) -> float | None:
        """Makes one of `passes` passes, and saves it. Returns its mean loss, or None if it was stopped."""
        seed = random.Random(f"{self.recipe.seed}:{self.passes_done}").getrandbits(64)
        batches = self.batches(shuffled(families, seed))
        loss, seen, steps = 0.0, 0, passes * len(batches)
        for step, batch in enumerate(batches, self.passes_done * len(batches)):
            if stop.is_set():
                return None
            batch_loss, size = self.descent.measure(batch, True)
            self.descent.step(self._rate(step, steps), self.recipe.decay)
            loss, seen = loss + batch_loss, seen + size
            progress(step + 1, steps)
        self.passes_done += 1
        write_checkpoint(self.checkpoint, self.job, self.passes_done, self.descent.state())
        return loss / seen

    def network(self) -> bytes:
        return quantised(self.descent.state(), self.recipe.shape)
