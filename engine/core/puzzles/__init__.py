"""The puzzles' inner loops."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .counting import Tally as Tally
    from .dice import play_games as play_games
    from .dice import random_throws as random_throws
    from .geometry import Arena as Arena
    from .jostling import jostle as jostle
    from .listing import Lister as Lister
    from .profiles import Profiles as Profiles
    from .queens import count_queens as count_queens
    from .queens import open_files as open_files
