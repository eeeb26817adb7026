"""`Engine`: what lasts from one search to the next."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from coachwhip.engine.core.chess import HashTable, Searcher
from coachwhip.engine.core.rules.constants import MATE
from coachwhip.engine.lookup.small import small_endings
from coachwhip.engine.rules.position import Position
from coachwhip.engine.runtime.memory import MAX_HASH_MB, allocate
from coachwhip.engine.runtime.stop import Stop
from coachwhip.engine.search.handicap import handicap, moves_considered
from coachwhip.engine.search.limits import MAX_THREADS, Limits
from coachwhip.engine.search.line import Line
from coachwhip.engine.search.network import built_in_network, read_network
from coachwhip.engine.search.scale import centipawns, pawn_unit
from coachwhip.engine.search.thinking import Listener, SearchResources, Thinking

if TYPE_CHECKING:
    from coachwhip.engine.lookup.book import Book
    from coachwhip.engine.lookup.tablebase import Tablebase

MAX_LINES = 256
DEFAULT_HASH_MB = 16
DEFAULT_OVERHEAD = 0.01

Place = str | os.PathLike[str]


def _check_range(name: str, value: int, most: int) -> None:
    if not isinstance(value, int) or not 1 <= value <= most:
        raise ValueError(f"{name} must be a whole number from 1 to {most}, not {value!r}")


class Engine:
    """Searches positions, and remembers what it learnt until `clear`. One search runs at a time."""

    def __init__(
        self,
        *,
        hash_mb: int = DEFAULT_HASH_MB,
        threads: int = 1,
        elo: int | None = None,
        book: "Book | Place | None" = None,
        tablebases: "Tablebase | Place | None" = None,
        network: Place | None = None,
    ) -> None:
        self.elo = elo  # None for full strength
        self.move_overhead = DEFAULT_OVERHEAD
        self._lock, self._searching = threading.RLock(), False
        self._searchers: list[Searcher] = []
        self._hash_mb = 0
        self._network = read_network(os.fspath(network)) if network else built_in_network()
        if isinstance(book, str | os.PathLike):
            from coachwhip.engine.lookup.book import open_book

            book = open_book(book)
        self._book = book
        if isinstance(tablebases, str | os.PathLike):
            from coachwhip.engine.lookup.tablebase import open_tablebase

            tablebases = open_tablebase(tablebases)
        self._tablebases = tablebases
        self._small_endings = small_endings()
        self._remarks: list[str] = []
        self.threads = threads
        self.hash_mb = hash_mb

    @contextmanager
    def _idle(self) -> Iterator[None]:
        """Waits for another thread's search to end."""
        with self._lock:
            if self._searching:
                raise RuntimeError("an engine cannot be used from within its own search")
            yield

    @property
    def hash_mb(self) -> int:
        return self._hash_mb

    @hash_mb.setter
    def hash_mb(self, megabytes: int) -> None:
        _check_range("the hash size", megabytes, MAX_HASH_MB)
        if megabytes != self._hash_mb:
            self._renew_table(megabytes)

    def _renew_table(self, megabytes: int) -> None:
        with self._idle():
            # A new table takes no memory until it is touched, and by then the old one is gone.
            self._table, self._hash_mb = allocate(HashTable, megabytes), megabytes
            self._table_in_use = False
            for searcher in self._searchers:
                searcher.begin(self._table, bytearray(1), 0, 0.0)
            self._table.touch()

    @property
    def threads(self) -> int:
        return len(self._searchers)

    @threads.setter
    def threads(self, count: int) -> None:
        _check_range("the number of threads", count, MAX_THREADS)
        with self._idle():
            self._searchers = self._searchers[:count] + [
                Searcher(self._network) for _ in range(count - self.threads)
            ]

    def clear(self) -> None:
        """Forgets all earlier searches, as for a new game."""
        with self._idle():
            if self._table_in_use:
                self._searchers = [Searcher(self._network) for _ in self._searchers]
                self._renew_table(self._hash_mb)

    def load_network(self, path: str) -> None:
        """Evaluates with the network in this file from now on, or with the built-in one for ""."""
        with self._idle():
            self._network = read_network(path) if path else built_in_network()
            self._table_in_use = True
            self.clear()

    def open_tablebases(self, folders: str) -> list[str]:
        """Uses the Syzygy tables in these folders from now on, or none for "". Returns what it found."""
        from coachwhip.engine.lookup.tablebase import Tablebase

        with self._idle():
            self._tablebases = Tablebase(folders) if folders else None
            self.clear()
            return self.take_remarks()

    def take_remarks(self) -> list[str]:
        """Since the last call: a mate that was ruled out, and what was found wrong with the tablebases."""
        with self._idle():
            remarks, self._remarks = self._remarks, []
            return remarks + (self._tablebases.take_remarks() if self._tablebases else [])

    def evaluate(self, position: Position) -> int:
        """The static evaluation for the side to move, in centipawns."""
        searcher = Searcher(self._network)
        searcher.know_endings(self._small_endings.tables)
        return centipawns(searcher.static_score(position), pawn_unit(position))

    def best_lines(
        self, position: Position, limits: Limits, count: int, stop: Stop | None = None
    ) -> list[Line]:
        """The `count` best lines, the best first."""
        heard: list[list[Line]] = []
        self.search(position, limits, lines=count, on_lines=heard.append, stop=stop)
        return heard[-1]

    def search(
        self,
        position: Position,
        limits: Limits,
        *,
        lines: int = 1,
        on_lines: Listener | None = None,
        stop: Stop | None = None,
        ponderhit: Stop | None = None,
    ) -> Line:
        """Returns the best line. `on_lines` hears the best `lines` lines at each depth, and at the end.

        Given `ponderhit`, the search runs on the opponent's time: its clock starts when that is set.
        """
        _check_range("the number of lines", lines, MAX_LINES)
        limits.check()
        if stop is None and limits.is_endless():
            raise ValueError("a search needs a limit or a stop signal")
        legal = position.legal_moves
        moves = [move for move in legal if move in limits.root_moves] if limits.root_moves else list(legal)
        if legal and not moves:
            raise ValueError("none of the moves to search is legal")
        known = None if moves else Line((), -MATE if position.is_check() else 0)
        to_play = lines == 1 and limits.mate is None and not limits.root_moves and not limits.is_endless()
        if moves and to_play and self._book is not None and (move := self._book.choose(position)):
            known = Line((move,), 0)
        if known:
            if on_lines:
                on_lines([known])
            return known
        with self._idle():
            if self.elo is None:
                resources = SearchResources(
                    self._searchers,
                    self._table,
                    self._tablebases,
                    None,
                    self.move_overhead,
                    self._small_endings,
                )
            else:
                resources = SearchResources(
                    self._searchers[:1], self._table, None, handicap(self.elo), self.move_overhead
                )
                if lines == 1 and limits.mate is None:
                    moves = moves_considered(position, moves, self.elo)
            self._table.grow_older()
            self._table_in_use = self._searching = True
            try:
                thinking = Thinking(resources, position, limits, on_lines, stop or Stop())
                best = thinking.run(moves, lines, ponderhit)
                self._remarks = thinking.hunt.remarks() if thinking.hunt else []
                return best
            finally:
                self._searching = False
