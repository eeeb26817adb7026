"""Trains a deep network on an NVIDIA GPU for a given time. Run it from build/, as `python -m gpustream`.

The cores play the games of `coachwhip train stream`. The GPU makes new positions of their samples by random
quiet moves, scores those with Stockfish 17.1's large network, and learns them.
"""

import argparse
import os
import random
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import torch

from coachwhip.engine.games.epd import read_epd
from coachwhip.engine.runtime.files import replacing
from coachwhip.engine.runtime.jobs import usable_cores
from coachwhip.engine.search.network import BUILT_IN, read_weights
from coachwhip.engine.search.shape import Shape
from coachwhip.engine.training.weights import state_from

from .lessons import Lessons
from .pool import TASK_SAMPLES, Games, Pool
from .pupil import Pupil
from .teacher import Teacher

BATCH = 2**17
BATCHES_AT_ONCE = 4  # that are queued before the GPU is waited for
REPORTS, REPORTS_A_SAVE = 40, 10


def parsed() -> argparse.Namespace:
    parser = argparse.ArgumentParser("gpustream", description=__doc__)
    parser.add_argument("teacher", type=Path, help="the file nn-1c0000000000.nnue of Stockfish 17.1")
    parser.add_argument("openings", type=Path, help="EPD")
    parser.add_argument("output", type=Path, help="written four times on the way")
    parser.add_argument("--seconds", type=float, default=900, help="default: %(default)s")
    parser.add_argument("--start", type=Path, default=BUILT_IN, help="default: the built-in network")
    parser.add_argument("--hidden", type=int, choices=[256, 512, 768, 1024], help="default: as --start")
    parser.add_argument("--rate", type=float, default=0.001, help="at first (default: %(default)s)")
    parser.add_argument("--decay", type=float, default=0.03, help="default: %(default)s")
    parser.add_argument("--reuse", type=int, choices=range(1, 9), default=3, help="default: %(default)s")
    parser.add_argument("--pool", type=int, default=10**9, help="samples of 32 bytes (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=1, help="take a new one for each run")
    return parser.parse_args()


def without_threats(shape: Shape, weights: bytes) -> tuple[Shape, bytes]:
    """The kernels have no threat inputs."""
    span, size = shape.parts["threats"].span, 1 if shape.byte_rows else 2
    return shape._replace(threats=0), weights[: size * span.start] + weights[size * span.stop :]


def train(arguments: argparse.Namespace, games: Games) -> None:
    torch.manual_seed(arguments.seed)
    old, weights = without_threats(*read_weights(arguments.start))
    shape = old._replace(width=arguments.hidden or old.width, deep=True, byte_rows=True)
    pupil = Pupil(shape, state_from(old, weights, shape, random.Random(arguments.seed)), "cuda")
    teacher, pool = Teacher(arguments.teacher, "cuda"), Pool(arguments.pool, "cuda")
    pool.add(games.take())
    lessons, start = Lessons(pool, teacher, pupil, BATCH, arguments.reuse), time.monotonic()
    for report in range(1, REPORTS + 1):
        losses: list[float] = []
        while (share := (time.monotonic() - start) / arguments.seconds) < report / REPORTS or not losses:
            while games.is_ready():
                pool.add(games.take())
            rate = arguments.rate * max(1 - share, 0)
            queued = [lessons.give(rate, arguments.decay) for _ in range(BATCHES_AT_ONCE)]
            losses += torch.stack(queued).tolist()
        played, loss = pool.added * TASK_SAMPLES, sum(losses) / len(losses)
        print(f"{played} samples played, {lessons.labelled} labelled: loss {loss:.6f}", flush=True)
        if report % REPORTS_A_SAVE == 0:
            with replacing(arguments.output) as file:
                file.write(pupil.network())


def main() -> None:
    arguments, cores = parsed(), usable_cores()
    if not torch.cuda.device_count():
        raise SystemExit("gpustream: PyTorch finds no NVIDIA GPU")
    try:
        openings = [record.position.fen() for record in read_epd(arguments.openings)]
        with ProcessPoolExecutor(cores, initializer=os.nice, initargs=(10,)) as executor:
            try:
                train(arguments, Games(executor, 8 * cores, openings, arguments.seed))
            finally:
                executor.shutdown(cancel_futures=True)
    except (OSError, ValueError) as error:
        raise SystemExit(f"gpustream: {error}") from None


if __name__ == "__main__":
    main()
