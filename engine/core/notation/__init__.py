"""Moves and positions as text."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .fen import STARTING_FEN as STARTING_FEN
    from .fen import dropped_castling as dropped_castling
    from .fen import write_board as write_board
    from .notated import EnPassantSpec as EnPassantSpec
    from .notated import NotatedPosition as NotatedPosition
    from .san import captures_made as captures_made
    from .san import has_null_move as has_null_move
    from .san import history_in_san as history_in_san
    from .san import move_pattern as move_pattern
    from .san import moves_named as moves_named
