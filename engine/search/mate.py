"""`go mate N`: the prover takes turns with the search.

The prover misses nothing, and so settles short mates either way. The search sees much further.
"""

from coachwhip.engine.core.chess import MateProver, Move, Searcher
from coachwhip.engine.core.mate.constants import LONGEST_PROOF
from coachwhip.engine.core.rules.constants import MATE, MAX_DEPTH
from coachwhip.engine.search.deepening import Variation
from coachwhip.engine.search.line import mate_distance

ENDLESS = 1 << 62
HEAD_START = 100_000  # nodes
# The prover's nodes for each of the search's: many if the mate asked for is short, and few otherwise.
SHORT_MATE, SHORT_SHARE, LONG_SHARE = 6, 30, 1


class MateHunt:
    def __init__(self, searcher: Searcher, moves: list[Move], most: int) -> None:
        self.searcher, self.prover, self.most = searcher, MateProver(searcher, moves), most
        self.ruled_out = 0  # there is no mate in this many moves
        self.found: Variation | None = None
        self._nodes = 0

    def is_over(self, best: Variation) -> bool:
        """Gives the prover its turn after a depth of the search, and after the last one all the time left.

        Where there is no such mate, the search still goes as deep, so that it has a move to offer.
        """
        if 0 < (mate_distance(best.value) or 0) <= self.most:
            return True
        searched = self.searcher.nodes - self._nodes
        allowed = HEAD_START + searched * (SHORT_SHARE if self.most <= SHORT_MATE else LONG_SHARE)
        self._prove(ENDLESS if best.depth == MAX_DEPTH else searched + allowed)
        self._nodes = self.searcher.nodes - searched
        return self.found is not None or (self.ruled_out >= self.most and best.depth > 2 * self.most)

    def _prove(self, pause_at: int) -> None:
        while not self.found and self.ruled_out < min(self.most, LONGEST_PROOF):
            line = self.prover.line_to_mate(self.ruled_out + 1, pause_at)
            if line is None:
                return
            if line:
                plies = 2 * self.ruled_out + 1
                self.found = Variation(tuple(line), MATE - plies, plies, plies)
            else:
                self.ruled_out += 1

    def best_first(self, lines: list[Variation]) -> list[Variation]:
        if not self.found:
            return lines
        return [self.found, *(line for line in lines if line.moves[0] != self.found.moves[0])][: len(lines)]

    def remarks(self) -> list[str]:
        if self.found or self.ruled_out < max(self.most, 1):
            return []
        return [f"there is no mate in {self.ruled_out}"]
