"""Lists every way to place pieces on a board so that none attacks another."""

import json
from collections.abc import Iterator

from coachwhip.engine.core.puzzler import Lister, jostle
from coachwhip.engine.core.puzzles.constants import FEN, GRID, JSONL, LONGEST_BOARD
from coachwhip.engine.puzzles.problem import ORDER, Problem, arena_for, read_problem
from coachwhip.engine.runtime.stop import Stop

STYLES = {"grid": GRID, "fen": FEN, "jsonl": JSONL}
BUFFER = 1 << 18  # stays in the processor's cache between filling and writing
NO_LIMIT = (1 << 64) - 1

# Counted in steps and not in seconds, so that the order of the boards is the same on every machine.
FILLS_A_JOSTLE = 4
JOSTLE_MOVES = 30_000


class Listing:
    """The boards as text. `shown` counts them as they come."""

    def __init__(self, problem: Problem, style: int, distinct: bool, length: int | None = None) -> None:
        self.problem = problem
        self._origin: list[int] = []
        self._may_jump = length is None
        length = length or len(problem.pieces)
        self._lister = (
            None if problem.is_plainly_impossible() else Lister(arena_for(problem), style, distinct, length)
        )

    @property
    def shown(self) -> int:
        return self._lister.listed if self._lister else 0

    def chunks(self, stop: Stop, limit: int | None = None) -> Iterator[memoryview]:
        """Whole boards, or none if a while brought none. Each chunk is good only until the next."""
        buffer = bytearray(BUFFER + LONGEST_BOARD)
        most = NO_LIMIT if limit is None else limit
        fills = 0
        while self._lister and not self._lister.finished and self.shown < most and not stop.is_set():
            if fills and fills % FILLS_A_JOSTLE == 0 and self._may_jump and not self.shown:
                self._jump(self._lister, fills // FILLS_A_JOSTLE)
            fills += 1
            yield memoryview(buffer)[: self._lister.fill(buffer, most)]

    def _jump(self, lister: Lister, seed: int) -> None:
        """Where the first board in order is slow to come, begins at any board that a local search finds."""
        if cells := jostle(arena_for(self.problem), seed, JOSTLE_MOVES):
            groups = [ORDER.index(kind) for kind in self.problem.pieces]
            least = min(  # of its images, as only that one is a distinct board
                sorted(zip(groups, (image[cell] for cell in cells), strict=True))
                for image in self.problem.symmetries()
            )
            self._origin = [cell for _, cell in least]
            lister.begin_at(self._origin)

    def share_done(self) -> float:
        """An estimate, as if no piece attacked another."""
        path = self._lister.path() if self._lister else []
        return (self._share_before(path) - self._share_before(self._origin)) % 1

    def _share_before(self, path: list[int]) -> float:
        rows, columns, pieces = self.problem
        done, share, first = 0.0, 1.0, 0
        for index, cell in enumerate(path[:4]):
            first = first if index and pieces[index] == pieces[index - 1] else 0
            to_go = pieces.count(pieces[index], index)
            from_here, beyond = (
                ((rows * columns - at) / (rows * columns - first)) ** to_go for at in (cell, cell + 1)
            )
            done, share, first = done + share * (1 - from_here), share * (from_here - beyond), cell + 1
        return done


def placements(
    rows: int, columns: int, pieces: str, *, distinct: bool = False
) -> Iterator[dict[str, list[str]]]:
    """Each board, as `{"K": ["a3", "c3"], "R": ["b1"]}`, worked out only as it is asked for.

    `distinct` keeps one board of each set that rotations and reflections map together.
    """
    listing = Listing(read_problem(rows, columns, pieces), JSONL, distinct)
    return (json.loads(line) for chunk in listing.chunks(Stop()) for line in bytes(chunk).splitlines())
