"""One search from start to end: its threads, its clock and its reports."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from coachwhip.engine.core.chess import HashTable, Move, Searcher, clock
from coachwhip.engine.core.rules.constants import MATE, MAX_DEPTH
from coachwhip.engine.core.search import tunables
from coachwhip.engine.lookup.small import SmallEndings
from coachwhip.engine.rules.position import Position
from coachwhip.engine.runtime.stop import Stop
from coachwhip.engine.search.deepening import Deepening, Variation
from coachwhip.engine.search.handicap import Handicap
from coachwhip.engine.search.known import KnownRoot
from coachwhip.engine.search.limits import Limits, budget, difficulty
from coachwhip.engine.search.line import Line
from coachwhip.engine.search.mate import MateHunt
from coachwhip.engine.search.scale import centipawns, pawn_unit

if TYPE_CHECKING:
    from coachwhip.engine.lookup.tablebase import Tablebase

NO_NODE_LIMIT = 1 << 62
QUIET_SECONDS = 3.0  # scores that miss their window are reported only after this long

Listener = Callable[[list[Line]], object]


class SearchResources(NamedTuple):
    searchers: list[Searcher]  # one for each thread
    table: HashTable
    tablebases: "Tablebase | None"
    handicap: Handicap | None
    overhead: float
    small_endings: SmallEndings | None = None


class Thinking:
    """The calling thread keeps the clock and reports; the others only fill the shared table."""

    def __init__(
        self,
        resources: SearchResources,
        position: Position,
        limits: Limits,
        listener: Listener | None,
        stop: Stop,
    ) -> None:
        self.started = clock()
        self.searchers, self.table, self.tablebases, self.handicap, overhead, self.small_endings = resources
        self.position, self.limits, self.listener, self.stop = position, limits, listener, stop
        self.budget = budget(limits, overhead)
        self.hunt: MateHunt | None = None
        self.unit = pawn_unit(position)
        self.pondering = self.satisfied = False
        self.last_depth = MAX_DEPTH if limits.depth is None else max(1, min(limits.depth, MAX_DEPTH))

    def run(self, moves: list[Move], line_count: int, ponderhit: Stop | None) -> Line:
        nodes = NO_NODE_LIMIT if self.limits.nodes is None else max(0, min(self.limits.nodes, NO_NODE_LIMIT))
        if self.handicap:
            nodes = min(nodes, self.handicap.nodes)
        errors = (*self.handicap[1:], int.from_bytes(os.urandom(8))) if self.handicap else (0, 0, 0)
        self.searchers[0].weaken(*errors)
        self.known = KnownRoot(self.position, moves, self.small_endings, self.tablebases)
        ranks = self.known.ranks
        main = Deepening(self.searchers[0], moves, line_count, ranks)
        helpers = [Deepening(searcher, moves, 1, ranks) for searcher in self.searchers[1:]]
        self.pondering = ponderhit is not None
        deadline = float("inf") if self.pondering else self.started + self.budget.hard
        finished = bytearray(1)
        for searcher in self.searchers:
            self.known.equip(searcher)
            searcher.set_position(self.position)
            flag = self.stop.flag if searcher is main.searcher else finished
            searcher.begin(self.table, flag, nodes // len(self.searchers), deadline)
            if self.limits.mate is not None:
                searcher.seek_mate()
        if self.limits.mate is not None:
            self.hunt = MateHunt(main.searcher, moves, self.limits.mate)
        if threading.current_thread() is threading.main_thread():
            main.searcher.hear_signals()
        if line_count == 1:
            main.on_failure = self._report_failure
        with (
            self._helping(helpers, finished) as call_for_help,
            (ponderhit or Stop()).calling(self._start_clock),
        ):
            self._deepen(main, call_for_help)
        unsearched = max(ranks, key=ranks.__getitem__, default=moves[0])
        lines = main.lines or [Variation((unsearched,), main.searcher.static_score(self.position))]
        for line in (line for helper in helpers if line_count == 1 for line in helper.lines):
            if line.depth > lines[0].depth and line.value > lines[0].value:
                lines = [line]
        return self._report(self.hunt.best_first(lines) if self.hunt else lines)[0]

    @contextmanager
    def _helping(self, helpers: list[Deepening], finished: bytearray) -> Iterator[Callable[[], None]]:
        """Gives the call that starts the helpers. They wait for the last, which they would slow."""
        started, all_started = [], threading.Event()

        def work(helper: Deepening) -> None:
            all_started.wait()
            if not finished[0]:
                list(helper.depths(self.last_depth))

        def start() -> None:
            for helper in helpers:
                if self.stop.is_set() or (
                    not self.pondering and clock() - self.started > self.budget.hard / 4
                ):
                    break
                thread = threading.Thread(target=work, args=(helper,), daemon=True)
                thread.start()
                started.append(thread)
            all_started.set()

        try:
            yield start
        finally:
            finished[0] = 1
            all_started.set()
            for thread in started:
                thread.join()

    def _start_clock(self) -> None:
        """The time spent pondering counts towards the soft limit, but is not taken from the clock."""
        self.pondering = False
        self.searchers[0].set_deadline(0.0 if self.satisfied else clock() + self.budget.hard)

    def _deepen(self, main: Deepening, call_for_help: Callable[[], None]) -> None:
        stable = 0
        earlier: Variation | None = None
        average = 0.0
        for depth in main.depths(self.last_depth):
            best = main.lines[0]
            stable = stable + 1 if earlier and earlier.moves[0] == best.moves[0] else 0
            drop = round(average - best.value) if earlier else 0
            earlier, average = (
                best,
                average + (best.value - average) / (tunables.SCORE_MEMORY if earlier else 1),
            )
            self.satisfied = self._is_enough(main, stable, drop)
            if depth == self.last_depth or (self.satisfied and not self.pondering):
                return
            if self.listener:
                self._report(main.lines)
            if depth == 1:
                call_for_help()

    def _is_enough(self, main: Deepening, stable: int, drop: int) -> bool:
        best, limits = main.lines[0], self.limits
        solved = self.known.has_mate(best)
        if self.hunt and (solved or self.hunt.is_over(best)):
            return True
        if limits.clock is None:
            return False
        if solved or (len(main.moves) == 1 and best.depth >= tunables.FORCED_MOVE_DEPTH):
            return True
        if best.depth >= MATE - abs(best.value) + tunables.MATE_CONFIRMATION_PLIES:
            return True
        effort = main.searcher.effort(best.moves[0]) / max(main.searcher.nodes, 1)
        return clock() - self.started >= self.budget.soft * difficulty(effort, stable, drop)

    def _report_failure(self, line: Variation) -> None:
        if clock() - self.started > QUIET_SECONDS:
            self._report([line])

    def _report(self, lines: list[Variation]) -> list[Line]:
        totals = (
            sum(searcher.nodes for searcher in self.searchers),
            clock() - self.started,
            self.table.permille_full(),
            len(self.known.ranks) + sum(searcher.tablebase_hits for searcher in self.searchers),
        )
        reported = [
            Line(
                line.moves,
                self.known.score_of(line, centipawns(line.value, self.unit)),
                line.depth,
                line.selective_depth,
                line.bound,
                rank,
                *totals,
            )
            for rank, line in enumerate(map(self.known.with_mate, lines), 1)
        ]
        if self.listener:
            self.listener(reported)
        return reported
