"""The board, its moves, and perft."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .baseposition import COLOR_NAMES as COLOR_NAMES
    from .baseposition import BasePosition as BasePosition
    from .moveobject import SQUARE_NAMES as SQUARE_NAMES
    from .moveobject import LegalMoves as LegalMoves
    from .moveobject import Move as Move
    from .perft import LeafCounter as LeafCounter
