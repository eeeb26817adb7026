"""What a method of counting hands over to be run."""

from collections.abc import Callable
from typing import NamedTuple

from coachwhip.engine.runtime.jobs import Task
from coachwhip.engine.runtime.stop import Stop


class Plan(NamedTuple):
    """Checkpoints hold counts by task, so a method that comes to split its work anew needs a new name."""

    name: str
    tasks: list[Task[int]]  # the count is the sum of their results
    seconds: Callable[[Stop], float] = lambda stop: 0.0  # estimates the time of all on one thread, at once
    modulus: int | None = None  # of that sum, which then means nothing until it is whole
