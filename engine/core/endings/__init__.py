"""Endings that are known, not estimated."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .small import SmallTables as SmallTables
    from .syzygy import ResultTables as ResultTables
    from .syzygy import TableFile as TableFile
    from .syzygyindex import leading_pawn_placings as leading_pawn_placings
