"""The alpha-beta search."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .searcher import Searcher as Searcher
    from .searcher import clock as clock
    from .table import HashTable as HashTable
