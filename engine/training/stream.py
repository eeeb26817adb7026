"""Generates, labels and fits in one go, a round at a time. No sample is stored, and none is seen twice."""

import math
import random
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from coachwhip.engine.core.chess import HashTable, Searcher, samples_of_game
from coachwhip.engine.runtime.jobs import Workers, run_in_order
from coachwhip.engine.runtime.stop import Stop
from coachwhip.engine.search.network import built_in_network
from coachwhip.engine.search.thinking import NO_NODE_LIMIT
from coachwhip.engine.training import starts
from coachwhip.engine.training.learner import Learner, Progress, Recipe
from coachwhip.engine.training.samples import SAMPLE_SIZE, unpack_sample
from coachwhip.engine.training.teacher import label_samples

TASK_SAMPLES = 2_500_000  # enough to hide the teacher's start
LEVEL_DRAWS = 3  # a traded-down game starts from the most level of this many positions of the last one


class Source(NamedTuple):
    teacher: Sequence[str]  # its command line
    openings: Sequence[str]
    depth: int  # of the games' searches
    family_size: int


class Round(NamedTuple):
    samples: int  # since the start
    loss: float  # of samples that the network had not seen


def game_samples(source: Source, seed: str, count: int, stop: Stop) -> bytearray:
    """`count` samples with the built-in network's scores, the same ones for the same arguments."""
    rng, searcher, table = random.Random(seed), Searcher(built_in_network()), HashTable(1)
    samples, game = bytearray(), b""
    while len(samples) < count * SAMPLE_SIZE and not stop.is_set():
        start = None
        if game and rng.random() < starts.ENDGAME_SHARE:
            places = rng.choices(range(0, len(game), SAMPLE_SIZE), k=LEVEL_DRAWS)
            pieces, turn, _ = min(
                (unpack_sample(game[at : at + SAMPLE_SIZE]) for at in places), key=lambda drawn: abs(drawn[2])
            )
            start = starts.traded_down(rng, pieces, turn)
        table.grow_older()
        searcher.begin(table, stop.flag, NO_NODE_LIMIT, math.inf)
        start = start or starts.opening(rng, source.openings)
        game = samples_of_game(searcher, start, source.depth, source.family_size, rng.getrandbits(64))
        samples += game
    del samples[count * SAMPLE_SIZE :]
    return samples


def labelled_samples(source: Source, seed: str, count: int, stop: Stop) -> bytearray:
    samples = game_samples(source, seed, count, stop)
    label_samples(source.teacher, samples, stop)
    return samples


class Stream(Learner):
    """A round's samples are shuffled together. The workers make the next ones while these are learnt."""

    def __init__(self, recipe: Recipe, round_size: int, checkpoint: Path, gpu: str | None = None) -> None:
        super().__init__(recipe, {"round": round_size}, checkpoint, gpu)
        self.round_size = round_size

    def rounds(
        self, source: Source, total: int, workers: Workers, stop: Stop, progress: Progress
    ) -> Iterator[Round]:
        """Runs the rounds that are left of `total` samples, which may differ from run to run."""
        count, firsts = math.ceil(total / self.round_size), range(0, self.round_size, TASK_SAMPLES)
        name = f"{self.recipe.seed}:{self.job.get('start')}"  # a later start gets new games
        tasks = (
            partial(
                labelled_samples,
                source,
                f"{name}:{number}:{first}",
                min(TASK_SAMPLES, self.round_size - first),
            )
            for number in range(self.passes_done, count)
            for first in firsts
        )
        samples = bytearray(self.round_size * SAMPLE_SIZE)
        with closing(run_in_order(tasks, workers, stop, ahead=2)) as made:
            while self.passes_done < count:
                for first, part in zip(firsts, made, strict=False):
                    samples[first * SAMPLE_SIZE : first * SAMPLE_SIZE + len(part)] = part
                loss = (
                    self.learn(self.descent.use(samples), count, stop, progress)
                    if not stop.is_set()
                    else None
                )
                if loss is None:
                    return
                yield Round(self.passes_done * self.round_size, loss)
