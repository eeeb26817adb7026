"""Moves as text."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .san import captures_made as captures_made
    from .san import has_null_move as has_null_move
    from .san import history_in_san as history_in_san
    from .san import move_pattern as move_pattern
    from .san import moves_named as moves_named
    from .san import push_all as push_all
