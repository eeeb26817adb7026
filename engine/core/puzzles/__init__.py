"""The puzzles' inner loops."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .counting import Tally as Tally
    from .dice import play_games as play_games
    from .dice import random_throws as random_throws
    from .geometry import Arena as Arena
    from .listing import Lister as Lister
