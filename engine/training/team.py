"""The compiled descent on several threads, each of which learns its share of every batch."""

from array import array

from coachwhip.engine.core.trainer import Descent
from coachwhip.engine.runtime.jobs import local_workers
from coachwhip.engine.search.shape import Shape
from coachwhip.engine.training.weights import shared_spans

MAX_THREADS = 64


class Team:
    """The number of threads sets the order of the sums, and so the rounding. Their timing changes nothing."""

    def __init__(self, shape: Shape, threads: int) -> None:
        self.descent, self.lanes = Descent(shape, shared_spans(shape), threads), range(threads)
        self.use, self.state, self.restore = self.descent.use, self.descent.state, self.descent.restore

    def measure(self, families: "array[int]", learning: bool) -> tuple[float, int]:
        def share(lane: int) -> tuple[float, int]:
            return self.descent.measure(families[lane :: len(self.lanes)], learning, lane)

        with local_workers(len(self.lanes)) as workers:
            losses, sizes = zip(*workers.executor.map(share, self.lanes), strict=True)
        return sum(losses), sum(sizes)

    def step(self, rate: float, decay: float) -> None:
        with local_workers(len(self.lanes)) as workers:
            list(workers.executor.map(lambda lane: self.descent.step(rate, decay, lane), self.lanes))
