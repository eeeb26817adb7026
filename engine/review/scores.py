"""What scores mean between people: chances, verdicts and accuracy, by Lichess's published formulas."""

import math
from collections.abc import Sequence
from statistics import fmean, harmonic_mean, pstdev
from typing import Literal

from coachwhip.engine.core.rules.constants import LEAST_MATE, LEAST_WIN
from coachwhip.engine.search.line import Line, mate_distance

Verdict = Literal["inaccuracy", "mistake", "blunder"]

GLYPHS: dict[Verdict, str] = {"inaccuracy": "?!", "mistake": "?", "blunder": "??"}
CEILING = 1000  # centipawns; a mate counts as this much
STEEPNESS = 0.00368208
LEAST_LOSSES: dict[Verdict, float] = {"blunder": 15, "mistake": 10, "inaccuracy": 5}  # percent of a point
# A mate that is missed or allowed weighs less if the game is decided by this many centipawns anyway.
DECIDED_BY: dict[Verdict, float] = {"inaccuracy": 999, "mistake": 700, "blunder": -math.inf}
SHORT_MATE = 2  # moves. Passing over one is marked even if a slower mate remains, unlike at Lichess


def capped(score: int) -> int:
    return max(-CEILING, min(score, CEILING))


def chances(score: int) -> float:
    """The percent of the point that a person may expect with this score."""
    return 100 / (1 + math.exp(-STEEPNESS * capped(score)))


def white_share(line: Line, turn: bool) -> float:
    """White's expected part of the point."""
    return chances(line.score if turn else -line.score) / 100


def score_text(line: Line, turn: bool) -> str:
    """From White's side: `+0.31`, or `#-3` for a mate in three by Black."""
    sign = 1 if turn else -1
    if line.mate is not None:
        return f"#{sign * line.mate}" if line.mate else "mate"
    if abs(line.score) >= LEAST_WIN:
        return "1-0" if sign * line.score > 0 else "0-1"
    return f"{sign * line.score / 100:+.2f}"


def misses_mate(before: int, after: int) -> bool:
    """Here and below, both scores are the mover's, and a mate's plies count from its own position."""
    mate = mate_distance(before) or 0
    return mate > 0 and (after < LEAST_MATE or (mate <= SHORT_MATE and after < before))


def allows_mate(before: int, after: int) -> bool:
    return after <= -LEAST_MATE < before


def verdict_on(before: int, after: int) -> Verdict | None:
    if misses_mate(before, after) or allows_mate(before, after):
        margin = after if before >= LEAST_MATE else -before
        return next(verdict for verdict, least in DECIDED_BY.items() if margin > least)
    loss = chances(before) - chances(after)
    return next((verdict for verdict, least in LEAST_LOSSES.items() if loss >= least), None)


def move_accuracy(loss: float) -> float:
    """For a move that gives away `loss` percent of a point. One is added for the engine's own doubt."""
    return max(0.0, min(103.1668 * math.exp(-0.04354 * max(loss, 0.0)) - 3.1669 + 1, 100.0))


def game_accuracy(scores: Sequence[int], first: int) -> float | None:
    """For the side that makes the moves `first`, `first + 2` and so on, given its score in each position.

    It is midway between the harmonic mean of the moves' accuracies, and a mean in which a move weighs as much
    as the chances swing in the few plies up to it.
    """
    percents = [chances(score) for score in scores]
    width = max(2, min((len(scores) - 1) // 10, 8))
    own = range(first, len(scores) - 1, 2)
    if not own:
        return None
    accuracies = [move_accuracy(percents[ply] - percents[ply + 1]) for ply in own]
    starts = (max(ply + 2 - width, 0) for ply in own)
    weights = [max(0.5, min(pstdev(percents[start : start + width]), 12.0)) for start in starts]
    return (fmean(accuracies, weights) + harmonic_mean([max(each, 1.0) for each in accuracies])) / 2


def average_loss(scores: Sequence[int], first: int) -> int | None:
    """In centipawns. The arguments are those of `game_accuracy`."""
    own = range(first, len(scores) - 1, 2)
    return round(fmean(max(capped(scores[at]) - capped(scores[at + 1]), 0) for at in own)) if own else None
