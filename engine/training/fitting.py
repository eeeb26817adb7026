"""Fits a network to labelled samples, an epoch at a time, and quantises it."""

import json
import math
import random
import zlib
from array import array
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from coachwhip.engine.core.netshape import HIDDEN_ONE, INPUTS, OUTPUT_BUCKETS, OUTPUT_ONE
from coachwhip.engine.core.trainer import Descent
from coachwhip.engine.files import replacing
from coachwhip.engine.network import pack_network
from coachwhip.engine.stop import Stop
from coachwhip.engine.training.samples import read_samples

CHECKPOINT_FORMAT = 1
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


def _first_weights(width: int, rng: random.Random) -> "array[float]":
    hidden = [rng.gauss(0, 0.03) for _ in range(INPUTS * width)]
    output = [rng.gauss(0, 0.05) for _ in range(2 * width)]  # every bucket starts alike
    return array("f", hidden + [0.1] * width + output * OUTPUT_BUCKETS)


class Fitting:
    def __init__(self, files: Sequence[Path], recipe: Recipe, checkpoint: Path) -> None:
        samples = bytearray()
        for path in files:
            samples += read_samples(path)
        self.recipe, self.checkpoint = recipe, checkpoint
        self.descent = Descent(recipe.width, samples)
        families = self.descent.families()
        if len(families) < 2:
            raise ValueError("there are too few samples to learn from")
        split = math.ceil(HELD_OUT_SHARE * len(families))
        self.held_out, self.families = families[:split], families[split:]
        self.job = {"coachwhip_fit": CHECKPOINT_FORMAT, **recipe._asdict(), "samples": zlib.crc32(samples)}
        self.epochs_done = 0
        if checkpoint.exists():
            self._resume()
        else:
            self.descent.restore(_first_weights(recipe.width, random.Random(recipe.seed)))

    def _resume(self) -> None:
        """A checkpoint is a line of JSON, then the optimiser's state as 32-bit floats."""
        line, _, state = self.checkpoint.read_bytes().partition(b"\n")
        try:
            header = json.loads(line)
            job, self.epochs_done, intact = (
                header["job"],
                header["epochs_done"],
                header["crc"] == zlib.crc32(state),
            )
        except (ValueError, KeyError, TypeError):
            intact = False
        if not intact:
            raise ValueError(f"{self.checkpoint} is damaged: delete it to start again")
        if job != self.job:
            raise ValueError(f"{self.checkpoint} is from other samples or settings: delete it to start again")
        self.descent.restore(array("f", state))

    def _save(self) -> None:
        state = self.descent.state().tobytes()
        header = {"job": self.job, "epochs_done": self.epochs_done, "crc": zlib.crc32(state)}
        with replacing(self.checkpoint) as file:
            file.write(json.dumps(header).encode() + b"\n" + state)

    def _rate(self, step: int, steps: int) -> float:
        """A short warm-up, then a straight line down. The last factor is Adam's correction for its start."""
        schedule = min((step + 1) / min(WARM_UP_STEPS, steps / 10), max(1 - step / steps, FINAL_RATE_SHARE))
        return self.recipe.rate * schedule * math.sqrt(1 - 0.999 ** (step + 1))

    def epochs(self, stop: Stop, progress: Callable[[int, int], object]) -> Iterator[Epoch]:
        """Runs the epochs that are left. A resumed fit ends with the same weights as an unbroken one."""
        recipe, descent = self.recipe, self.descent
        batches = math.ceil(len(self.families) / recipe.batch)
        while self.epochs_done < recipe.epochs:
            order = descent.shuffled(
                self.families, random.Random(f"{recipe.seed}:{self.epochs_done}").getrandbits(64)
            )
            loss, seen = 0.0, 0
            for batch in range(batches):
                if stop.is_set():
                    return
                batch_loss, size = descent.measure(
                    order[batch * recipe.batch : (batch + 1) * recipe.batch], True
                )
                step = self.epochs_done * batches + batch
                descent.step(self._rate(step, recipe.epochs * batches), recipe.decay)
                loss, seen = loss + batch_loss, seen + size
                progress(step + 1, recipe.epochs * batches)
            self.epochs_done += 1
            self._save()
            held_out_loss, held_out_size = descent.measure(self.held_out, False)
            yield Epoch(self.epochs_done, loss / seen, held_out_loss / held_out_size)

    def network(self) -> bytes:
        """The quantised network, as its file."""
        width, state = self.recipe.width, self.descent.state()
        scales = [HIDDEN_ONE] * (INPUTS + 1) * width + [OUTPUT_ONE] * 2 * OUTPUT_BUCKETS * width
        scales += [HIDDEN_ONE * OUTPUT_ONE] * OUTPUT_BUCKETS
        weights = array("h", [round(weight * scale) for weight, scale in zip(state, scales, strict=False)])
        return pack_network(width, weights.tobytes())
