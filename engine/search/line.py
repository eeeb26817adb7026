"""What a search reports."""

from typing import Literal, NamedTuple

from coachwhip.engine.core.chess import Move
from coachwhip.engine.core.rules.constants import LEAST_MATE, MATE


def mate_distance(score: int) -> int | None:
    """Moves to mate, negative when being mated. None if the score is no mate."""
    if abs(score) < LEAST_MATE:
        return None
    return (MATE - score + 1) // 2 if score > 0 else -((MATE + score) // 2)


class Line(NamedTuple):
    """A line of play and its score, with the state of the search that found it."""

    moves: tuple[Move, ...]  # empty if there is no legal move
    score: int  # for the side to move, in centipawns; beyond ±19,000 it is a proven win or loss
    depth: int = 0
    selective_depth: int = 0
    bound: Literal["exact", "lower", "upper"] = "exact"
    rank: int = 1  # 1 for the best line
    nodes: int = 0
    seconds: float = 0.0
    hash_permille: int = 0
    tablebase_hits: int = 0

    @property
    def move(self) -> Move | None:
        return self.moves[0] if self.moves else None

    @property
    def mate(self) -> int | None:
        """Moves to mate: negative when being mated, 0 when mated, None if no mate is seen."""
        return mate_distance(self.score)
