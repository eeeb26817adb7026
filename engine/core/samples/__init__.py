"""Positions for the network to learn from."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .packing import sample_of_line as sample_of_line
    from .selfplay import samples_of_game as samples_of_game
