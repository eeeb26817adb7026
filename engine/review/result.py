"""What a review finds."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from coachwhip.engine.core.chess import Move
from coachwhip.engine.review.material import play_out
from coachwhip.engine.review.reasons import Reason, opening_plies
from coachwhip.engine.review.scores import GLYPHS, Verdict, chances, score_text
from coachwhip.engine.rules.position import Position
from coachwhip.engine.search.line import Line

SECONDS_LEFT = 15  # with less, the clock is a reason
_MOVE_KEYS = ("ply", "san", "score", "mate", "verdict", "why", "best", "refutation")


def _sans(position: Position, moves: tuple[Move, ...]) -> list[str]:
    return [step.before.san(step.move) for step in play_out(position, moves)]


@dataclass(frozen=True)
class ReviewedMove:
    ply: int  # from 1
    position: Position  # before the move
    move: Move
    before: Line  # the best line in its place
    after: Line  # the best line in reply
    known: bool  # to the table of openings
    clock: float | None  # the mover's seconds after it
    verdict: Verdict | None = None
    allowed: Reason | None = None
    missed: Reason | None = None

    @property
    def san(self) -> str:
        return self.position.san(self.move)

    @property
    def label(self) -> str:
        """`12...Nf6??`"""
        return self.position.variation_san([self.move]) + (GLYPHS[self.verdict] if self.verdict else "")

    @property
    def position_after(self) -> Position:
        position = self.position.copy()
        position.push(self.move)
        return position

    @property
    def score(self) -> int | None:
        """After the move, in centipawns for White. None if there is a mate."""
        if self.after.mate is not None:
            return None
        return -self.after.score if self.position.turn else self.after.score

    @property
    def mate(self) -> int | None:
        """After the move: the moves to mate, negative if Black gives it, and 0 for mate on the board."""
        mate = self.after.mate
        return -mate if mate and self.position.turn else mate

    @property
    def loss(self) -> float:
        """The part of a point that it gives away."""
        if self.known or self.move == self.before.move:
            return 0.0
        return max(chances(self.before.score) - chances(-self.after.score), 0.0) / 100

    @property
    def why(self) -> str | None:
        sentences = [reason.text for reason in (self.allowed, self.missed) if reason]
        if self.verdict and self.clock is not None and self.clock < SECONDS_LEFT:
            seconds = int(self.clock)
            left = f"{seconds} seconds" if seconds > 1 else "1 second" if seconds else "under a second"
            sentences.append(f"Played with {left} left.")
        return " ".join(sentences) or None

    @property
    def best_moves(self) -> tuple[Move, ...]:
        return self.missed.line if self.missed else opening_plies(self.position, self.before)

    @property
    def refutation_moves(self) -> tuple[Move, ...]:
        """Empty for a move with no verdict, and for one that ends the game."""
        if self.allowed:
            return self.allowed.line
        return opening_plies(self.position_after, self.after) if self.verdict else ()

    @property
    def best(self) -> list[str]:
        return _sans(self.position, self.best_moves)

    @property
    def refutation(self) -> list[str]:
        return _sans(self.position_after, self.refutation_moves)

    @property
    def swing(self) -> str:
        """`+0.31 to -2.40`"""
        turn = self.position.turn
        return f"{score_text(self.before, turn)} to {score_text(self.after, not turn)}"

    def advice(self) -> str:
        """For a move with a verdict: why, the refutation if that has not said it, and the better move."""
        why, refutation = self.why or "", self.position_after.variation_san(self.refutation_moves)
        answer = "" if refutation in why else f"The best reply is {refutation}."
        return " ".join(filter(None, [why, answer, f"{self.best[0]} was best."]))


class ReviewedSide(NamedTuple):
    name: str
    accuracy: float | None  # percent; this and the next are None for a side that made no move
    average_loss: int | None  # centipawns
    inaccuracies: int
    mistakes: int
    blunders: int


@dataclass(frozen=True)
class Review:
    opening: str | None
    eco: str | None
    white: ReviewedSide
    black: ReviewedSide
    moves: list[ReviewedMove]

    def as_dict(self) -> dict[str, Any]:
        """As `analyse --json` writes it."""
        return {
            "opening": self.opening,
            "eco": self.eco,
            "white": self.white._asdict(),
            "black": self.black._asdict(),
            "moves": [{key: getattr(move, key) for key in _MOVE_KEYS} for move in self.moves],
        }
