"""The numbers that a build with COACHWHIP_TUNE=1 lets a GUI or a tuner set. Other builds have none."""

from typing import NamedTuple

from coachwhip.engine.core import chess
from coachwhip.engine.core.search import tunables

STEPS_IN_A_VALUE = 6
REACH_FROM_ZERO = 60


class Tunable(NamedTuple):
    name: str
    default: int
    least: int
    most: int
    step: int  # about the least change that shows in play


def described(name: str) -> Tunable:
    """A number may be halved or doubled, which leaves a divisor positive."""
    value = getattr(tunables, name)
    least, most = ((value + 1) // 2, 2 * value) if value else (-REACH_FROM_ZERO, REACH_FROM_ZERO)
    return Tunable(name, value, least, most, max(1, round((value or REACH_FROM_ZERO) / STEPS_IN_A_VALUE)))


TUNABLE_OPTIONS = {name: described(name) for name in vars(chess).get("TUNABLE_NAMES", ())}


def retune(name: str, value: int) -> None:
    """For every engine of this process."""
    setattr(tunables, name, value)
    vars(chess)["retune"]({name: value})
