"""`Engine`: the search with its table, its threads and its clock."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from coachwhip.engine.core import tunables
from coachwhip.engine.core.chess import HashTable, Move, Searcher, clock
from coachwhip.engine.core.constants import MATE, MAX_DEPTH
from coachwhip.engine.deepening import Deepening
from coachwhip.engine.limits import Limits, budget, difficulty
from coachwhip.engine.memory import MAX_HASH_MB, allocate
from coachwhip.engine.network import built_in_network, read_network
from coachwhip.engine.position import Position
from coachwhip.engine.report import Line
from coachwhip.engine.scale import centipawns, pawn_unit
from coachwhip.engine.stop import Stop
from coachwhip.engine.strength import handicap

if TYPE_CHECKING:
    from coachwhip.engine.tablebase import RootMove, Tablebases

MAX_THREADS = 256
MAX_LINES = 256
DEFAULT_HASH_MB = 16
DEFAULT_OVERHEAD = 0.01
NO_NODE_LIMIT = 1 << 62
QUIET_SECONDS = 3.0  # scores that miss their window are reported only after this long

Listener = Callable[[list[Line]], object]


def _check_range(name: str, value: int, most: int) -> None:
    if not isinstance(value, int) or not 1 <= value <= most:
        raise ValueError(f"{name} must be a whole number from 1 to {most}, not {value!r}")


class Engine:
    """Searches positions, and remembers what it learnt until `clear`. One search runs at a time."""

    def __init__(self, *, hash_mb: int = DEFAULT_HASH_MB, threads: int = 1, elo: int | None = None) -> None:
        self.elo = elo  # None for full strength
        self.move_overhead = DEFAULT_OVERHEAD
        self._lock = threading.RLock()
        self._searchers: list[Searcher] = []
        self._hash_mb = 0
        self._tablebases: Tablebases | None = None
        self._network = built_in_network()
        self.threads = threads
        self.hash_mb = hash_mb

    @property
    def hash_mb(self) -> int:
        return self._hash_mb

    @hash_mb.setter
    def hash_mb(self, megabytes: int) -> None:
        _check_range("the hash size", megabytes, MAX_HASH_MB)
        if megabytes != self._hash_mb:
            self._renew_table(megabytes)

    def _renew_table(self, megabytes: int) -> None:
        with self._lock:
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
        with self._lock:
            self._searchers = self._searchers[:count] + [
                Searcher(self._network) for _ in range(count - self.threads)
            ]

    def clear(self) -> None:
        """Forgets all earlier searches, as for a new game."""
        with self._lock:
            if self._table_in_use:
                self._searchers = [Searcher(self._network) for _ in self._searchers]
                self._renew_table(self._hash_mb)

    def load_network(self, path: str) -> None:
        """Evaluates with the network in this file from now on, or with the built-in one for ""."""
        with self._lock:
            self._network = read_network(path) if path else built_in_network()
            self._table_in_use = True
            self.clear()

    def open_tablebases(self, folders: str) -> list[str]:
        """Uses the Syzygy tables in these folders from now on, or none for "". Returns what it found."""
        from coachwhip.engine.tablebase import Tablebases

        with self._lock:
            self._tablebases = Tablebases(folders) if folders else None
            self.clear()
            return self.take_remarks()

    def take_remarks(self) -> list[str]:
        """What has been found wrong with the tablebases since the last call."""
        with self._lock:
            return self._tablebases.take_remarks() if self._tablebases else []

    def evaluate(self, position: Position) -> int:
        """The static evaluation for the side to move, in centipawns."""
        return centipawns(Searcher(self._network).static_score(position), pawn_unit(position))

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
        if stop is None and limits.is_endless():
            raise ValueError("a search needs a limit or a stop signal")
        legal = position.legal_moves
        moves = [move for move in legal if move in limits.root_moves] if limits.root_moves else list(legal)
        if legal and not moves:
            raise ValueError("none of the moves to search is legal")
        if not moves:
            over = Line((), -MATE if position.is_check() else 0)
            if on_lines:
                on_lines([over])
            return over
        with self._lock:
            self._table.grow_older()
            self._table_in_use = True
            return _Search(self, position, limits, on_lines, stop or Stop()).run(moves, lines, ponderhit)


class _Search:
    """One search. The calling thread keeps the clock and reports; the others only fill the shared table."""

    def __init__(
        self, engine: Engine, position: Position, limits: Limits, listener: Listener | None, stop: Stop
    ) -> None:
        self.started = clock()
        self.searchers, self.table = engine._searchers, engine._table
        self.position, self.limits, self.listener, self.stop = position, limits, listener, stop
        self.budget = budget(limits, engine.move_overhead)
        self.tablebases = None if engine.elo is not None else engine._tablebases
        self.known: dict[Move, RootMove] = {}
        self.unit = pawn_unit(position)
        self.handicap = None if engine.elo is None else handicap(engine.elo)
        if self.handicap:
            self.searchers = self.searchers[:1]
        self.pondering = self.satisfied = False
        self.last_depth = MAX_DEPTH if limits.depth is None else max(1, min(limits.depth, MAX_DEPTH))
        if limits.mate is not None:
            self.last_depth = min(
                self.last_depth, tunables.MATE_SEARCH_PLIES_A_MOVE * (max(limits.mate, 0) + 1)
            )

    def run(self, moves: list[Move], line_count: int, ponderhit: Stop | None) -> Line:
        nodes = NO_NODE_LIMIT if self.limits.nodes is None else max(0, min(self.limits.nodes, NO_NODE_LIMIT))
        if self.handicap:
            nodes = min(nodes, self.handicap.nodes)
        errors = (*self.handicap[1:], int.from_bytes(os.urandom(8))) if self.handicap else (0, 0, 0)
        self.searchers[0].weaken(*errors)
        ranks = self._consult_tablebases(moves)
        main = Deepening(self.searchers[0], moves, line_count, ranks)
        helpers = [Deepening(searcher, moves, 1, ranks) for searcher in self.searchers[1:]]
        self.pondering = ponderhit is not None
        deadline = float("inf") if self.pondering else self.started + self.budget.hard
        finished = bytearray(1)
        for searcher in self.searchers:
            searcher.set_position(self.position)
            flag = self.stop.flag if searcher is main.searcher else finished
            searcher.begin(self.table, flag, nodes // len(self.searchers), deadline)
            if self.limits.mate is not None:
                searcher.seek_mate()
        if line_count == 1:
            main.on_failure = self._report_failure
        with self._helping(helpers, finished):
            if ponderhit:
                with ponderhit.calling(self._start_clock):
                    self._deepen(main)
            else:
                self._deepen(main)
        lines = main.lines or [Line((max(moves, key=lambda move: ranks.get(move, 0)),), 0)]
        for helper in helpers if line_count == 1 else ():
            if (
                helper.lines
                and helper.lines[0].depth > lines[0].depth
                and helper.lines[0].score > lines[0].score
            ):
                lines = helper.lines
        return self._report(lines)[0]

    def _consult_tablebases(self, moves: list[Move]) -> dict[Move, int]:
        """Where distances guide the root, the search does without tables, and so goes on to find the mate."""
        by_distance = False
        if self.tablebases:
            self.known, by_distance = self.tablebases.rank_moves(self.position, moves)
        for searcher in self.searchers:
            searcher.consult(self.tablebases.results if self.tablebases and not by_distance else None)
        return {move: known.rank for move, known in self.known.items()}

    def _shown_score(self, line: Line) -> int:
        known = self.known.get(line.moves[0])
        if known and line.mate is None and known.score is not None:
            return known.score
        return centipawns(line.score, self.unit)

    @contextmanager
    def _helping(self, helpers: list[Deepening], finished: bytearray) -> Iterator[None]:
        started = []
        try:
            for helper in helpers:
                thread = threading.Thread(target=list, args=(helper.depths(MAX_DEPTH),), daemon=True)
                thread.start()
                started.append(thread)
                if self.stop.is_set() or (
                    not self.pondering and clock() - self.started > self.budget.hard / 4
                ):
                    break  # with more threads than cores, even starting them takes long
            yield
        finally:
            finished[0] = 1
            for thread in started:
                thread.join()

    def _start_clock(self) -> None:
        """The time spent pondering counts towards the soft limit, but is not taken from the clock."""
        self.pondering = False
        self.searchers[0].set_deadline(0.0 if self.satisfied else clock() + self.budget.hard)

    def _deepen(self, main: Deepening) -> None:
        stable = 0
        earlier: Line | None = None
        average = 0.0
        for depth in main.depths(self.last_depth):
            best = main.lines[0]
            stable = stable + 1 if earlier and earlier.moves[0] == best.moves[0] else 0
            drop = round(average - best.score) if earlier else 0
            earlier, average = best, (2 * average + best.score) / 3 if earlier else best.score
            self.satisfied = self._is_enough(main, stable, drop)
            if depth == self.last_depth or (self.satisfied and not self.pondering):
                return
            if self.listener:
                self._report(main.lines)

    def _is_enough(self, main: Deepening, stable: int, drop: int) -> bool:
        best, limits = main.lines[0], self.limits
        if limits.mate is not None and 0 < (best.mate or 0) <= limits.mate:
            return True
        if limits.clock is None:
            return False
        if len(main.moves) == 1 and best.depth >= tunables.FORCED_MOVE_DEPTH:
            return True
        if best.depth >= MATE - abs(best.score) + tunables.MATE_CONFIRMATION_PLIES:
            return True
        effort = main.searcher.effort(best.moves[0]) / max(main.searcher.nodes, 1)
        return clock() - self.started >= self.budget.soft * difficulty(effort, stable, drop)

    def _report_failure(self, line: Line) -> None:
        if clock() - self.started > QUIET_SECONDS:
            self._report([line])

    def _report(self, lines: list[Line]) -> list[Line]:
        totals = (
            sum(searcher.nodes for searcher in self.searchers),
            clock() - self.started,
            self.table.permille_full(),
            len(self.known) + sum(searcher.tablebase_hits for searcher in self.searchers),
        )
        reported = [
            Line(
                line.moves,
                self._shown_score(line),
                line.depth,
                line.selective_depth,
                line.bound,
                rank,
                *totals,
            )
            for rank, line in enumerate(lines, 1)
        ]
        if self.listener:
            self.listener(reported)
        return reported
