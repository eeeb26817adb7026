"""How endgame tables choose among the moves at the root, whichever tables they are."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from coachwhip.engine.core.chess import Move
from coachwhip.engine.core.rules.constants import FIFTY_MOVES, PAWN, TABLEBASE_WIN
from coachwhip.engine.rules.position import Position

WIN = 2
ZEROING_NOW = {2: 1, 1: 101, 0: 0, -1: -101, -2: -1}  # by result, the distance if the move itself zeroes
# In plies since the last capture or pawn move. The shortest way to the next one is often ugly, such as
# giving up a queen. So where that comes sooner than this, the search may choose by its own lights.
LEEWAY = 40
_CERTAIN = 1 << 20


class MissingTableError(KeyError):
    """The position is not in the tables."""


class RootMove(NamedTuple):
    rank: int  # the search chooses among the moves of the highest
    score: int | None  # None where the fifty-move rule may yet change the result


def zeroes(position: Position, move: Move) -> bool:
    return position.is_capture(move) or position.piece_type_at(move.from_square) == PAWN


def after_move(position: Position, move: Move, *, stack: int = 0) -> Position:
    after = position.copy(stack=stack)
    after.push(move)
    return after


def _has_repeated(position: Position) -> bool:
    earlier = position.copy(stack=min(position.halfmove_clock, FIFTY_MOVES))
    while earlier._moves_made and not earlier.is_repetition(2):
        earlier.pop()
    return earlier._moves_made > 0


def _ends_in_draw(position: Position, move: Move) -> bool:
    after = after_move(position, move, stack=min(position.halfmove_clock, FIFTY_MOVES))
    return after.is_repetition() or after.is_fifty_moves()


class Tables(ABC):
    """Both probes take the halfmove clock for 0, and raise MissingTableError."""

    @abstractmethod
    def holds(self, position: Position) -> bool:
        """Whether its result is in the tables."""

    @abstractmethod
    def probe_wdl(self, board: Position) -> int:
        """2 for a win of the side to move, 1 if that takes over fifty moves, 0 for a draw, and so on."""

    @abstractmethod
    def probe_dtz(self, board: Position) -> int:
        """The plies to the next capture, pawn move or mate, signed as the result."""

    def _winners_leeway(self, position: Position) -> int:
        return LEEWAY

    def _distance_by(self, position: Position, move: Move) -> int:
        after = after_move(position, move)
        if zeroes(position, move) or after.is_checkmate():
            return ZEROING_NOW[-self.probe_wdl(after)]
        distance = -self.probe_dtz(after)
        return distance + (distance > 0) - (distance < 0)

    def _by_distance(self, position: Position, move: Move, winners_leeway: int) -> RootMove:
        distance = self._distance_by(position, move)
        plies = abs(distance) + (0 if zeroes(position, move) else position.halfmove_clock)
        score = TABLEBASE_WIN if plies <= FIFTY_MOVES else 1
        if distance > 0:
            return RootMove(_CERTAIN - (1 if plies < winners_leeway else distance), score)
        return RootMove(max(plies, LEEWAY) - _CERTAIN, -score) if distance else RootMove(0, 0)

    def _by_result(self, position: Position, move: Move) -> RootMove:
        after = after_move(position, move)
        result = -self.probe_wdl(after)
        if abs(result) < WIN:
            return RootMove(result, result)
        return RootMove(result, None if after.halfmove_clock else result // WIN * TABLEBASE_WIN)

    def rank_moves(self, position: Position, moves: list[Move]) -> tuple[dict[Move, RootMove], bool]:
        """What the tables say of each move, if anything, and whether that comes from distances."""
        if not self.holds(position):
            return {}, False
        try:
            leeway = 0 if _has_repeated(position) else self._winners_leeway(position)
            try:
                ranked, exact = {move: self._by_distance(position, move, leeway) for move in moves}, True
            except MissingTableError:
                ranked, exact = {move: self._by_result(position, move) for move in moves}, False
        except MissingTableError:
            return {}, False
        return ranked | {move: RootMove(0, 0) for move in moves if _ends_in_draw(position, move)}, exact
