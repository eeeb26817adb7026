"""Lets any UCI engine answer a review's questions."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile

from coachwhip.engine import Limits, Line, Move, Position, Stop
from coachwhip.engine.core.rules.constants import LEAST_MATE, LEAST_WIN, MATE
from coachwhip.uci.client.answers import Info, last_lines
from coachwhip.uci.client.client import Client, position_line
from coachwhip.uci.client.process import ProcessError
from coachwhip.uci.client.spec import Spec
from coachwhip.uci.match.players import SLOWEST_NODES_A_SECOND, EnginePlayer
from coachwhip.uci.match.pool import Pool

GRACE_SECONDS = 60.0


def _score(info: Info) -> int:
    if not info.is_mate:
        return max(-LEAST_WIN, min(info.score, LEAST_WIN))
    plies = min(2 * info.score - 1 if info.score > 0 else -2 * info.score, MATE - LEAST_MATE)
    return MATE - plies if info.score > 0 else plies - MATE


def _legal_part(position: Position, words: list[str]) -> tuple[Move, ...]:
    walker = position.copy(stack=False)
    with suppress(ValueError):
        for word in words:
            walker.push_uci(word.lower())
    return tuple(takewhile(bool, walker.move_stack))


def _go_line(limits: Limits) -> str:
    milliseconds = limits.time and max(round(1000 * limits.time), 1)
    given = {"depth": limits.depth, "nodes": limits.nodes, "movetime": milliseconds}
    return " ".join(["go", *(f"{word} {value}" for word, value in given.items() if value)])


def _patience(limits: Limits) -> float | None:
    """A depth may take any time."""
    seconds = limits.time or (limits.nodes and limits.nodes / SLOWEST_NODES_A_SECOND)
    return seconds + GRACE_SECONDS if seconds else None


class OutsideEngine:
    """Has `best_lines`, as `Engine` does."""

    def __init__(self, client: Client) -> None:
        self.client = client
        self._count = 0

    def _show_lines(self, count: int) -> None:
        if count != self._count and self.client.has_option("MultiPV"):
            self.client.set_option("MultiPV", str(count))
            self._count = count

    def best_lines(
        self, position: Position, limits: Limits, count: int, stop: Stop | None = None
    ) -> list[Line]:
        if not position.legal_moves:
            return [Line((), -MATE if position.is_check() else 0)]
        self._show_lines(count)
        name, process = self.client.name, self.client.process
        told = position if all(position.move_stack) else position.copy(stack=False)  # UCI has no null move
        process.send(position_line(told), _go_line(limits))
        try:
            searching, _, last = process.read_through("bestmove", _patience(limits)).rpartition("\n")
        except TimeoutError:
            raise ProcessError(f"{name} gave no answer for {position.fen()}") from None
        infos, best = last_lines(searching)[:count], _legal_part(position, last.split()[1:2])
        if not infos or not best:
            raise ProcessError(f"{name} gave no {'score' if best else 'legal move'} for {position.fen()}")
        lines = [Line(_legal_part(position, info.moves), _score(info), info.depth) for info in infos]
        if lines[0].moves[:1] != best:
            lines[0] = lines[0]._replace(moves=best)
        return lines


@contextmanager
def outside_engine(spec: Spec, pool: Pool, chess960: bool, stop: Stop) -> Iterator[OutsideEngine]:
    """Ready for a new game. `stop` kills it."""
    with pool.seat(spec, chess960) as seat, stop.calling(seat.player.interrupt):
        if not isinstance(seat.player, EnginePlayer):
            raise ValueError(f"{spec.name} is no UCI engine, so it gives no scores")
        seat.player.new_game("", chess960)
        yield OutsideEngine(seat.player.client)
        seat.sound = True
