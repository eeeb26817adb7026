"""Goes over a game: scores each move, and names the mistakes and the better moves."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from coachwhip.engine.core.chess import Move
from coachwhip.engine.core.rules.constants import LEAST_WIN
from coachwhip.engine.games.game import Game
from coachwhip.engine.rules.position import Position
from coachwhip.engine.runtime.stop import Stop
from coachwhip.engine.search.engine import Engine
from coachwhip.engine.search.limits import Limits
from coachwhip.engine.search.line import Line

# A move is judged by the share of a point that it gives away between people, for whom a pawn is far from
# decisive. So a slip in a game that stays won is no blunder.
HUMAN_SCALE = 450
JUDGEMENTS = ((0.15, "Blunder", "$4"), (0.1, "Mistake", "$2"), (0.05, "Inaccuracy", "$6"))
BETTER_LINE_PLIES = 6


def white_share(line: Line, turn: bool) -> float:
    """White's expected part of the point."""
    return (1 + math.tanh((line.score if turn else -line.score) / HUMAN_SCALE)) / 2


def score_text(line: Line, turn: bool) -> str:
    """From White's side: `+0.31`, or `#-3` for a mate in three by Black."""
    sign = 1 if turn else -1
    if line.mate is not None:
        return f"#{sign * line.mate}" if line.mate else "mate"
    if abs(line.score) >= LEAST_WIN:
        return "1-0" if sign * line.score > 0 else "0-1"
    return f"{sign * line.score / 100:+.2f}"


class Reviewed(NamedTuple):
    plies: int  # made in the game before it
    position: Position  # before it
    move: Move
    best: Line
    after: Line

    @property
    def loss(self) -> float:
        turn = self.position.turn
        change = white_share(self.after, not turn) - white_share(self.best, turn)
        return 0.0 if self.move == self.best.move else max(-change if turn else change, 0.0)

    @property
    def judgement(self) -> tuple[str, str] | None:
        """Its name and its PGN glyph."""
        return next(((name, glyph) for least, name, glyph in JUDGEMENTS if self.loss >= least), None)

    def remark(self) -> str:
        """`Blunder: Nf3 was better (+0.31 to -2.40)`, for a move that has a judgement."""
        assert self.judgement and self.best.move
        turn = self.position.turn
        scores = f"{score_text(self.best, turn)} to {score_text(self.after, not turn)}"
        return f"{self.judgement[0]}: {self.position.san(self.best.move)} was better ({scores})"


def review(game: Game, limits: Limits, stop: Stop) -> Iterator[Reviewed]:
    """From the last move to the first, so that each search knows what came of the move that was played."""
    engine, position = Engine(), game.position.copy()
    drawn = position.is_repetition() or position.is_fifty_moves()
    after = Line((), 0) if drawn else engine.search(position, limits, stop=stop)
    for plies in reversed(range(game.plies)):
        move = position.pop()
        best = engine.search(position, limits, stop=stop)
        if stop.is_set():
            return
        yield Reviewed(plies, position.copy(stack=False), move, best, after)
        after = best


def annotate(game: Game, limits: Limits, stop: Stop) -> Game:
    """Adds to the game's own notes: a score for each move, and for each mistake the better line."""
    for seen in review(game, limits, stop):
        ply, score = seen.plies + 1, score_text(seen.after, not seen.position.turn).removeprefix("+")
        comments = [f"[%eval {score}]" if score not in ("mate", "1-0", "0-1") else ""]
        if seen.judgement:
            comments.append(seen.remark())
            node = game.mainline()[seen.plies]
            node.nags.add(int(seen.judgement[1][1:]))
            node.parent.add_line(seen.best.moves[:BETTER_LINE_PLIES])
        game.comments[ply] = " ".join(filter(None, [*comments, game.comments.get(ply)]))
    return game
