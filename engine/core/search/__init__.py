"""The alpha-beta search."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .inspection import exchange_gains as exchange_gains
    from .inspection import picked_moves as picked_moves
    from .inspection import table_probe as table_probe
    from .inspection import table_store as table_store
    from .searcher import Searcher as Searcher
    from .searcher import clock as clock
    from .table import HashTable as HashTable
