"""What the endgame tables know of the root: which moves the search may choose from, and their true scores."""

from typing import TYPE_CHECKING

from coachwhip.engine.core.chess import Move, Searcher
from coachwhip.engine.core.rules.constants import MATE, TABLEBASE_WIN
from coachwhip.engine.lookup.ranking import RootMove
from coachwhip.engine.lookup.small import SmallEndings, only_mate_ends_it
from coachwhip.engine.rules.position import Position
from coachwhip.engine.search.deepening import Variation
from coachwhip.engine.search.line import mate_distance

if TYPE_CHECKING:
    from coachwhip.engine.lookup.tablebase import Tablebase


class KnownRoot:
    def __init__(
        self, position: Position, moves: list[Move], small: SmallEndings | None, syzygy: "Tablebase | None"
    ) -> None:
        """The built-in tables are asked first: they are faster, and do not round."""
        self._position, self._small, self._syzygy = position, small, syzygy
        self._moves: dict[Move, RootMove] = {}
        self._by_distance = False
        for tables in (small, syzygy):
            if tables and not self._moves:
                self._moves, self._by_distance = tables.rank_moves(position, moves)
        self.ranks = {move: known.rank for move, known in self._moves.items()}
        self._mates: dict[Move, tuple[Move, ...]] = {}

    def equip(self, searcher: Searcher) -> None:
        """Where distances guide the root, the search does without tables.

        So it goes on to find the mate, and in a draw it keeps what chances there are.
        """
        searcher.consult(self._syzygy.results if self._syzygy and not self._by_distance else None)
        searcher.know_endings(self._small.tables if self._small and not self._by_distance else None)

    def has_mate(self, line: Variation) -> bool:
        """Whether the tables know the way to mate after the line's first move."""
        known = self._moves.get(line.moves[0])
        return bool(known and abs(known.score or 0) == TABLEBASE_WIN and only_mate_ends_it(self._position))

    def with_mate(self, line: Variation) -> Variation:
        """The shortest mate against the best defence, where the tables have it."""
        if not self._small or not self.has_mate(line):
            return line
        first = line.moves[0]
        if first not in self._mates:
            self._mates[first] = self._small.line_to_mate(self._position, first)
        plies = len(self._mates[first])
        return Variation(self._mates[first], MATE - plies if plies % 2 else plies - MATE, line.depth, plies)

    def score_of(self, line: Variation, estimate: int) -> int:
        """The score to show: the tables', unless they have none or the line has a mate."""
        known = self._moves.get(line.moves[0])
        return (
            known.score
            if known and known.score is not None and mate_distance(line.value) is None
            else estimate
        )
