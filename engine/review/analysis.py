"""Goes over a game: a quick look at every position, then longer ones for mates and doubtful moves."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from coachwhip.engine.core.chess import COLOR_NAMES, Move
from coachwhip.engine.core.rules.constants import FIFTY_MOVES
from coachwhip.engine.games.game import Game
from coachwhip.engine.lookup.openings import opening_moves, opening_of
from coachwhip.engine.review.analyst import Analyst, Searches
from coachwhip.engine.review.reasons import explain
from coachwhip.engine.review.result import Review, ReviewedMove, ReviewedSide
from coachwhip.engine.review.scores import average_loss, chances, game_accuracy, verdict_on
from coachwhip.engine.rules.position import Position
from coachwhip.engine.runtime.stop import Stop
from coachwhip.engine.search.limits import Limits
from coachwhip.engine.search.line import Line

DOUBTFUL_LOSSES = (4.0, 30.0)  # percent of a point; a larger one is beyond doubt
MATING_LEAD = 500  # centipawns; from here on a quick look often misses a mate


def _positions(game: Game) -> list[Position]:
    """From the start to the end, each with only the history that a repetition can reach."""
    walker, positions = game.position.root(), [game.position.root()]
    for move in game.position.move_stack:
        walker.push(move)
        positions.append(walker.copy(stack=min(walker.halfmove_clock, FIFTY_MOVES) + 1))
    return positions


def _every(lines: Sequence[Line], known: Sequence[bool]) -> set[int]:
    return set(range(len(lines)))


def _lopsided(lines: Sequence[Line], known: Sequence[bool]) -> set[int]:
    return {at for at, line in enumerate(lines) if line.mate is None and abs(line.score) >= MATING_LEAD}


def _doubtful(lines: Sequence[Line], known: Sequence[bool]) -> set[int]:
    """The positions before and after each move that may or may not be an error."""
    found, (least, most) = set(), DOUBTFUL_LOSSES
    for at, is_known in enumerate(known):
        before, after = lines[at].score, -lines[at + 1].score
        loss = chances(before) - chances(after)
        if not is_known and loss < most and (loss >= least or verdict_on(before, after)):
            found |= {at, at + 1}
    return found


# What each pass looks at, its share of the budget, and the most of that for one position. The last is for
# doubts that the one before has raised.
PASSES = ((_every, 0.25, 0.012), (_lopsided, 0.3, 0.04), (_doubtful, 0.4, 0.06), (_doubtful, 0.05, 0.03))


def _search(
    positions: Sequence[Position], known: Sequence[bool], analyst: Analyst, report: Callable[[float], object]
) -> list[Line]:
    """Each pass runs backwards, so that a search knows what came of the move that was played."""
    lines, last = [Line((), 0)] * len(positions), positions[-1]
    drawn = last.is_repetition() or last.is_fifty_moves() or last.is_insufficient_material()
    settled = {len(known)} if drawn else set()
    passes, done = ((_every, 1.0, 1.0),) if analyst.limits else PASSES, 0.0
    for choose, share, most in passes:
        wanted = choose(lines, known) - settled
        for at in sorted(wanted, reverse=True):
            lines[at] = analyst.lines(positions[at], min(share / len(wanted), most))[0]
            done += share / len(wanted)
            report(min(done, 1.0))
        settled |= wanted if choose is _doubtful else set()
    return lines


def _judged(seen: ReviewedMove, analyst: Analyst) -> ReviewedMove:
    verdict = verdict_on(seen.before.score, -seen.after.score)
    if not verdict or seen.known or seen.move in (seen.before.move, Move.null()):
        return seen
    best = analyst.lengthened(seen.position, seen.before)
    reply = analyst.lengthened(seen.position_after, seen.after)
    allowed, missed = explain(seen.position, seen.move, best, reply)
    return replace(seen, before=best, after=reply, verdict=verdict, allowed=allowed, missed=missed)


def _side(game: Game, color: bool, lines: Sequence[Line], moves: Sequence[ReviewedMove]) -> ReviewedSide:
    first = int(game.position.root().turn != color)
    scores = [-line.score if (at - first) % 2 else line.score for at, line in enumerate(lines)]
    accuracy, verdicts = game_accuracy(scores, first), Counter(seen.verdict for seen in moves[first::2])
    name = game.tags.get(COLOR_NAMES[color], "").strip()
    return ReviewedSide(
        COLOR_NAMES[color] if name in ("", "?") else name,
        accuracy and round(accuracy, 1),
        average_loss(scores, first),
        verdicts["inaccuracy"],
        verdicts["mistake"],
        verdicts["blunder"],
    )


def review_game(
    game: Game,
    limits: Limits | None = None,
    *,
    engine: Searches | None = None,
    stop: Stop | None = None,
    on_progress: Callable[[float], object] | None = None,
) -> Review:
    """Judges the main line, and leaves `game` as it is. Raises InterruptedError if `stop` is set.

    `limits` are for each position; without them the game gets a few seconds in all. `on_progress` hears the
    share of the work that is done.
    """
    analyst, positions, played = Analyst(engine, limits, stop), _positions(game), game.position.move_stack
    known = [move in opening_moves(position) for position, move in zip(positions, played, strict=False)]
    lines = _search(positions, known, analyst, on_progress or (lambda share: None))
    clocks = [node.clock() for node in game.mainline()]
    moves = [
        _judged(
            ReviewedMove(at + 1, positions[at], move, lines[at], lines[at + 1], known[at], clocks[at]),
            analyst,
        )
        for at, move in enumerate(played)
    ]
    eco, opening = opening_of(game.position) or (None, None)
    return Review(opening, eco, _side(game, True, lines, moves), _side(game, False, lines, moves), moves)
