"""The board, its moves, and perft."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .baseposition import BasePosition as BasePosition
    from .moveobject import SQUARE_NAMES as SQUARE_NAMES
    from .moveobject import LegalMoves as LegalMoves
    from .moveobject import Move as Move
    from .perft import LeafCounter as LeafCounter
    from .setup import COLOR_NAMES as COLOR_NAMES
    from .squareset import IntoSquareSet as IntoSquareSet
    from .squareset import SquareSet as SquareSet
    from .squareset import as_grid as as_grid
