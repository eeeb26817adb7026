"""The unit that plays chess: the rules, notation, perft, the search and the tablebases."""

import sys
from typing import TYPE_CHECKING

from coachwhip.engine.core import load_unit

if TYPE_CHECKING:
    from .baseposition import COLOR_NAMES as COLOR_NAMES
    from .baseposition import BasePosition as BasePosition
    from .evaluation import Network as Network
    from .leaves import LeafCounter as LeafCounter
    from .moveobject import SQUARE_NAMES as SQUARE_NAMES
    from .moveobject import LegalMoves as LegalMoves
    from .moveobject import Move as Move
    from .pgnscan import GameScan as GameScan
    from .pgnscan import read_result as read_result
    from .sampling import sample_of_line as sample_of_line
    from .san import captures_made as captures_made
    from .san import has_null_move as has_null_move
    from .san import history_in_san as history_in_san
    from .san import move_pattern as move_pattern
    from .san import moves_named as moves_named
    from .san import push_all as push_all
    from .searcher import Searcher as Searcher
    from .searcher import clock as clock
    from .syzygy import ResultTables as ResultTables
    from .syzygy import TableFile as TableFile
    from .syzygyindex import leading_pawn_placings as leading_pawn_placings
    from .table import HashTable as HashTable
else:
    sys.modules[__name__] = load_unit(__name__)
