"""The two puzzles. The names in `__all__` are public."""

from coachwhip.engine.puzzles.arrangements import placements
from coachwhip.engine.puzzles.counts import count_placements
from coachwhip.engine.puzzles.rookbishop import RookBishop

__all__ = ["RookBishop", "count_placements", "placements"]
