"""The unit that plays chess: the rules, notation, perft, the search and the tablebases."""

import sys
from typing import TYPE_CHECKING

from coachwhip.engine.core import load_unit

if TYPE_CHECKING:
    from .baseposition import COLOR_NAMES as COLOR_NAMES
    from .baseposition import BasePosition as BasePosition
    from .leaves import LeafCounter as LeafCounter
    from .moveobject import SQUARE_NAMES as SQUARE_NAMES
    from .moveobject import LegalMoves as LegalMoves
    from .moveobject import Move as Move
    from .sampling import sample_of_line as sample_of_line
    from .searcher import Searcher as Searcher
    from .searcher import clock as clock
    from .table import HashTable as HashTable
else:
    sys.modules[__name__] = load_unit(__name__)
