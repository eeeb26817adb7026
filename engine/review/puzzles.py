"""Makes puzzles of the tactics that a review found to be missed or allowed."""

from collections.abc import Collection, Iterator

from coachwhip.engine.core.chess import COLOR_NAMES, Move
from coachwhip.engine.games.game import Game
from coachwhip.engine.review.analyst import Analyst
from coachwhip.engine.review.material import play_out
from coachwhip.engine.review.reasons import Reason
from coachwhip.engine.review.result import Review, ReviewedMove
from coachwhip.engine.review.scores import SHORT_MATE, chances
from coachwhip.engine.rules.position import Position

CHECK_SHARE = 0.03  # of a game's budget, for each of the solver's moves
CLEAR_BY = 20  # percent of a point between the answer and the next best move
LATER_CLEAR_BY = 10
LEAST_CHANCES = 40  # a tactic in a game that stays lost teaches little
LONGEST_MATE = 4  # moves
KEPT_TAGS = ("Event", "Site", "Date", "Round", "White", "Black")


def _is_clear(position: Position, move: Move, margin: float, analyst: Analyst) -> bool:
    best, *others = analyst.lines(position, CHECK_SHARE, 2)
    if best.move != move or chances(best.score) < LEAST_CHANCES:
        return False
    is_short_mate = 0 < (best.mate or 0) <= SHORT_MATE
    return all(
        chances(best.score) - chances(other.score) >= margin or (is_short_mate and best.score > other.score)
        for other in others
    )


def _solution(position: Position, reason: Reason, analyst: Analyst) -> tuple[Move, ...]:
    """The reason's line for as long as each of the solver's moves is the only good one. A mate goes whole."""
    steps, length = play_out(position, reason.line), 0
    is_mate = reason.theme == "mate"
    if len(position.legal_moves) < 2 or not steps:
        return ()
    if is_mate and not (len(steps) < 2 * LONGEST_MATE and steps[-1].after.is_checkmate()):
        return ()
    for at in range(0, len(steps), 2):
        before, move, after = steps[at]
        ends_it = at > 0 and after.is_checkmate()  # any mate will do
        if not ends_it and not _is_clear(before, move, LATER_CLEAR_BY if at else CLEAR_BY, analyst):
            return () if is_mate else reason.line[:length]
        length = at + 1
    return reason.line[:length]


def _tactics(review: Review) -> Iterator[tuple[ReviewedMove, Position, Reason]]:
    for seen in review.moves:
        if seen.missed and seen.missed.is_tactic:
            yield seen, seen.position, seen.missed
        if seen.allowed and seen.allowed.is_tactic:
            yield seen, seen.position_after, seen.allowed


def puzzles_of(game: Game, review: Review, colors: Collection[bool], analyst: Analyst) -> Iterator[Game]:
    """From the mistakes of `colors`. A chance that stood for several moves is posed once."""
    posed: set[Move] = set()
    for seen, position, reason in _tactics(review):
        if seen.position.turn not in colors or reason.line[0] in posed:
            continue
        if solution := _solution(position.copy(stack=False), reason, analyst):
            posed.add(solution[0])
            tags = {name: game.tags[name] for name in KEPT_TAGS if name in game.tags}
            puzzle = Game(position.copy(stack=False), tags | {"Theme": reason.theme})
            goal = f"mate in {(len(solution) + 1) // 2}" if reason.theme == "mate" else "win material"
            puzzle.comment = f"{COLOR_NAMES[position.turn]} to move and {goal}."
            story = f"In the game, {seen.label} {reason.text[0].lower()}{reason.text[1:]}"
            puzzle.add_line(solution, comment=story)
            yield puzzle
