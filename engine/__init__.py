"""Coachwhip's chess: positions, moves and the search. The names in `__all__` are the public API."""

import importlib
import types
import typing

from coachwhip.engine import pickles as _pickles  # noqa: F401
from coachwhip.engine.core.chess import SQUARE_NAMES as SQUARE_NAMES
from coachwhip.engine.core.chess import IntoSquareSet as IntoSquareSet
from coachwhip.engine.core.chess import Move as Move
from coachwhip.engine.core.position.piece import PIECE_SYMBOLS as PIECE_SYMBOLS
from coachwhip.engine.core.position.piece import UNICODE_PIECE_SYMBOLS as UNICODE_PIECE_SYMBOLS
from coachwhip.engine.core.rules.constants import BISHOP as BISHOP
from coachwhip.engine.core.rules.constants import KING as KING
from coachwhip.engine.core.rules.constants import KNIGHT as KNIGHT
from coachwhip.engine.core.rules.constants import PAWN as PAWN
from coachwhip.engine.core.rules.constants import QUEEN as QUEEN
from coachwhip.engine.core.rules.constants import ROOK as ROOK
from coachwhip.engine.core.rules.errors import *  # noqa: F403
from coachwhip.engine.rules.bitboards import *  # noqa: F403
from coachwhip.engine.rules.drawing import Arrow as Arrow
from coachwhip.engine.rules.fen import STARTING_BOARD_FEN as STARTING_BOARD_FEN
from coachwhip.engine.rules.fen import STARTING_FEN as STARTING_FEN
from coachwhip.engine.rules.outcome import Outcome as Outcome
from coachwhip.engine.rules.outcome import Termination as Termination
from coachwhip.engine.rules.pieces import BLACK as BLACK
from coachwhip.engine.rules.pieces import COLOR_NAMES as COLOR_NAMES
from coachwhip.engine.rules.pieces import COLORS as COLORS
from coachwhip.engine.rules.pieces import PIECE_NAMES as PIECE_NAMES
from coachwhip.engine.rules.pieces import PIECE_TYPES as PIECE_TYPES
from coachwhip.engine.rules.pieces import WHITE as WHITE
from coachwhip.engine.rules.pieces import Color as Color
from coachwhip.engine.rules.pieces import Piece as Piece
from coachwhip.engine.rules.pieces import PieceType as PieceType
from coachwhip.engine.rules.pieces import SquareSet as SquareSet
from coachwhip.engine.rules.pieces import parse_square as parse_square
from coachwhip.engine.rules.pieces import piece_name as piece_name
from coachwhip.engine.rules.pieces import piece_symbol as piece_symbol
from coachwhip.engine.rules.pieces import square_name as square_name
from coachwhip.engine.rules.position import Position as Position
from coachwhip.engine.rules.squares import *  # noqa: F403
from coachwhip.engine.runtime.stop import Stop as Stop
from coachwhip.engine.search.limits import Limits as Limits
from coachwhip.engine.search.line import Line as Line

Board = Position  # python-chess's name

# Every command imports this package, so what only some need is loaded on first use.
_LAZY = {
    "games.epd": "Record read_epd",
    "games.export": "write_pgn",
    "games.game": "Game",
    "games.node": "ChildNode GameNode",
    "games.notes": "Score",
    "games.pgn": "read_pgn",
    "lookup.book": "Book BookEntry open_book zobrist_hash",
    "lookup.ranking": "MissingTableError",
    "lookup.tablebase": "Tablebase open_tablebase",
    "review.analysis": "review_game",
    "review.result": "Review ReviewedMove ReviewedSide",
    "rules.attacktables": """BB_PAWN_ATTACKS BB_KNIGHT_ATTACKS BB_KING_ATTACKS BB_RAYS
        BB_RANK_MASKS BB_RANK_ATTACKS BB_FILE_MASKS BB_FILE_ATTACKS BB_DIAG_MASKS BB_DIAG_ATTACKS""",
    "search.engine": "Engine",
}
_HOMES = {name: module for module, names in _LAZY.items() for name in names.split()}

if typing.TYPE_CHECKING:
    from coachwhip.engine.games.epd import Record as Record
    from coachwhip.engine.games.epd import read_epd as read_epd
    from coachwhip.engine.games.export import write_pgn as write_pgn
    from coachwhip.engine.games.game import Game as Game
    from coachwhip.engine.games.node import ChildNode as ChildNode
    from coachwhip.engine.games.node import GameNode as GameNode
    from coachwhip.engine.games.notes import Score as Score
    from coachwhip.engine.games.pgn import read_pgn as read_pgn
    from coachwhip.engine.lookup.book import Book as Book
    from coachwhip.engine.lookup.book import BookEntry as BookEntry
    from coachwhip.engine.lookup.book import open_book as open_book
    from coachwhip.engine.lookup.book import zobrist_hash as zobrist_hash
    from coachwhip.engine.lookup.ranking import MissingTableError as MissingTableError
    from coachwhip.engine.lookup.tablebase import Tablebase as Tablebase
    from coachwhip.engine.lookup.tablebase import open_tablebase as open_tablebase
    from coachwhip.engine.review.analysis import review_game as review_game
    from coachwhip.engine.review.result import Review as Review
    from coachwhip.engine.review.result import ReviewedMove as ReviewedMove
    from coachwhip.engine.review.result import ReviewedSide as ReviewedSide
    from coachwhip.engine.rules.attacktables import *  # noqa: F403
    from coachwhip.engine.search.engine import Engine as Engine
else:
    __all__ = [*_HOMES] + [
        name
        for name, value in globals().items()
        if name[0] != "_" and not isinstance(value, types.ModuleType)
    ]

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})
