"""Generates, labels and fits in one go, a round at a time. No sample is stored, or need be seen twice."""

import math
import random
from array import array
from bisect import bisect_left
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
PROBE_STEP = 20  # the loss is that of every so many new families
LEVEL_DRAWS = 3  # a traded-down game starts from the most level of this many positions of the last one


class Source(NamedTuple):
    teacher: Sequence[str]  # its command line
    openings: Sequence[str]
    depth: int  # of the games' searches
    family_size: int


class Round(NamedTuple):
    samples: int  # since the start
    loss: float  # of the round's new samples, before they were learnt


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
    """Each round learns its new samples, shuffled with those of the last `reuse - 1` rounds.

    The workers make the next round's meanwhile. A run that carries on makes those earlier ones again.
    """

    def __init__(
        self, recipe: Recipe, round_size: int, checkpoint: Path, gpu: str | None = None, reuse: int = 1
    ) -> None:
        super().__init__(recipe, {"round": round_size}, checkpoint, gpu)
        self.round_size, self.reuse = round_size, reuse

    def _unseen_loss(self, families: "array[int]", first: int) -> float:
        new = families[bisect_left(families, first) : bisect_left(families, first + self.round_size)]
        measured = [self.descent.measure(batch, False) for batch in self.batches(new[::PROBE_STEP])]
        return sum(loss for loss, _ in measured) / sum(size for _, size in measured)

    def rounds(
        self, source: Source, total: int, workers: Workers, stop: Stop, progress: Progress
    ) -> Iterator[Round]:
        """Runs the rounds that are left of `total` samples, which may differ from run to run."""
        count, firsts = math.ceil(total / self.round_size), range(0, self.round_size, TASK_SAMPLES)
        if self.passes_done >= count:
            return
        numbers = range(max(self.passes_done - self.reuse + 1, 0), count)
        name = f"{self.recipe.seed}:{self.job.get('start')}"  # a later start gets new games
        tasks = (
            partial(
                labelled_samples,
                source,
                f"{name}:{number}:{first}",
                min(TASK_SAMPLES, self.round_size - first),
            )
            for number in numbers
            for first in firsts
        )
        samples = bytearray(self.reuse * self.round_size * SAMPLE_SIZE)
        ahead = max(2, len(firsts) // workers.size() + 1)  # a whole round, and the result in use
        with closing(run_in_order(tasks, workers, stop, ahead)) as made:
            for number in numbers:
                slot = number % self.reuse * self.round_size
                for first, part in zip(firsts, made, strict=False):
                    samples[(slot + first) * SAMPLE_SIZE : (slot + first) * SAMPLE_SIZE + len(part)] = part
                if stop.is_set():
                    return
                if number == self.passes_done:
                    filled = (number + 1) * self.round_size * SAMPLE_SIZE
                    families = self.descent.use(samples[:filled] if filled < len(samples) else samples)
                    loss = self._unseen_loss(families, slot)
                    if self.learn(families, count, stop, progress) is None:
                        return
                    yield Round(self.passes_done * self.round_size, loss)
