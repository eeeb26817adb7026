"""The unit with the puzzles' inner loops."""

import sys
from typing import TYPE_CHECKING

from coachwhip.engine.core import load_unit

if TYPE_CHECKING:
    from .counting import Tally as Tally
    from .dice import play_games as play_games
    from .dice import random_throws as random_throws
    from .geometry import Arena as Arena
    from .listing import Lister as Lister
else:
    sys.modules[__name__] = load_unit(__name__)
