"""The scale on which scores are shown: +1.00 is an even chance of winning.

In the engine's own games the chance to win from a score s is 1 / (1 + exp((centre - s) / spread)), where
both numbers depend on the material left. `coachwhip train wdl` fits them.
"""

import math

from coachwhip.engine.core.rules.constants import LEAST_WIN
from coachwhip.engine.rules.pieces import PIECE_POINTS
from coachwhip.engine.rules.position import Position

# In the search's units: with bare kings, and with all the material of the start.
CENTRE = (221.0, 131.0)
SPREAD = (52.0, 99.0)

_POINTS = bytes(PIECE_POINTS[code // 2] for code in range(14)).ljust(256, b"\0")  # by piece code
_STARTING_POINTS = 78


def material_share(position: Position) -> float:
    return min(sum(position._pieces.translate(_POINTS)) / _STARTING_POINTS, 1.0)


def _at(ends: tuple[float, float], share: float) -> float:
    return ends[0] + share * (ends[1] - ends[0])


def pawn_unit(position: Position) -> float:
    """The score that is shown as +1.00 in this position."""
    return _at(CENTRE, material_share(position))


def centipawns(score: int, unit: float) -> int:
    return (
        score
        if abs(score) >= LEAST_WIN
        else max(1 - LEAST_WIN, min(round(100 * score / unit), LEAST_WIN - 1))
    )


def win_draw_loss(shown: int, position: Position) -> tuple[int, int, int]:
    """The chances, in thousandths, of the side to move with a score of `shown` centipawns."""
    share = material_share(position)
    steepness = _at(CENTRE, share) / _at(SPREAD, share) / 100
    win, loss = (round(500 + 500 * math.tanh((side * shown - 100) * steepness / 2)) for side in (1, -1))
    return win, 1000 - win - loss, loss
