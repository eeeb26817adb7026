"""Allocates hash tables, and refuses those that the machine could not hold."""

import os
from collections.abc import Callable
from typing import TypeVar

MAX_HASH_MB = 1 << 20

_Table = TypeVar("_Table")


def _installed_mb() -> int:
    try:
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 20
    except (AttributeError, ValueError):
        return MAX_HASH_MB  # Windows refuses at once what it cannot back


def allocate(table: Callable[[int], _Table], megabytes: int) -> _Table:
    """Other systems grant more than there is, and kill the process when it comes to use it."""
    try:
        if megabytes <= _installed_mb():
            return table(megabytes)
    except MemoryError:
        pass
    raise ValueError(f"this machine has no {megabytes} MB of memory for a hash table")
