"""The text of PGN files."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .scan import GameScan as GameScan
    from .scan import read_result as read_result
