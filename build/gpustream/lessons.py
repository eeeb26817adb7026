"""Labels one new batch after another, and has the pupil learn each of them several times, far apart."""

import math
from collections import deque
from collections.abc import Callable
from typing import TypeVar

import torch
from torch import Tensor

from coachwhip.engine.core.fit.constants import SQUARE_STEPS

from .boards import boards_of
from .pool import Pool
from .pupil import Pupil
from .teacher import Teacher

_Result = TypeVar("_Result")

TRIES = 6  # random moves for each sample
GAP = 1000  # new batches between two lessons of the same one
WARM_UP_STEPS = 1000


def recorded(work: Callable[[], _Result], device: torch.device) -> Callable[[], _Result]:
    """The same work as a CUDA graph, whose launch costs next to nothing. Each result overwrites the last."""
    if device.type != "cuda":
        return work
    work()  # compiles its kernels
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        result = work()

    def replay() -> _Result:
        graph.replay()
        return result

    return replay


class Lessons:
    def __init__(self, pool: Pool, teacher: Teacher, pupil: Pupil, batch: int, reuse: int) -> None:
        def label() -> tuple[Tensor, Tensor, Tensor]:
            boards, turns = boards_of(pool.draw(batch), TRIES)
            return boards, turns, teacher.scores(boards)

        self.pupil, self.label = pupil, recorded(label, pupil.pace.device)
        self.lesson = [part.clone() for part in self.label()]
        self.learn = recorded(lambda: pupil.learn(*self.lesson), pupil.pace.device)
        self.latest: deque[list[Tensor]] = deque(maxlen=GAP * (reuse - 1) + 1)
        self.labelled = self.steps = 0

    def give(self, rate: float, decay: float) -> Tensor:
        """A new batch, and the old ones that are due. Returns the new one's loss before it was learnt."""
        rate *= min(1, (self.steps + 1) / WARM_UP_STEPS)
        self.pupil.pace[0].fill_(rate * math.sqrt(1 - (1 - 1 / SQUARE_STEPS) ** (self.steps + 1)))
        self.pupil.pace[1].fill_(1 - rate * decay)
        self.latest.appendleft([part.clone() for part in self.label()])
        self.labelled += len(self.lesson[0])
        losses = []
        for age in range(0, len(self.latest), GAP):
            for target, part in zip(self.lesson, self.latest[age], strict=True):
                target.copy_(part)
            losses.append(self.learn().clone())
            self.steps += 1
        return losses[0]
