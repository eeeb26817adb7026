"""Reviews the games of a file side by side, and writes what is asked for as each is done."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, nullcontext
from difflib import get_close_matches
from functools import partial
from typing import NamedTuple

from coachwhip.engine import BLACK, WHITE, Engine, Game, Limits, Stop, write_pgn
from coachwhip.engine.games.pgn import complaint
from coachwhip.engine.review.analysis import review_game
from coachwhip.engine.review.analyst import Analyst
from coachwhip.engine.review.habits import Habits
from coachwhip.engine.review.notes import annotate, own_words
from coachwhip.engine.review.puzzles import puzzles_of
from coachwhip.engine.review.result import Review
from coachwhip.engine.runtime.jobs import local_workers, run_in_order
from coachwhip.uci.cli.context import Context
from coachwhip.uci.client.spec import Spec
from coachwhip.uci.match.pool import Pool
from coachwhip.uci.review import report
from coachwhip.uci.review.outside import OutsideEngine, outside_engine
from coachwhip.uci.review.summary import game_summary, habits_summary

GAMES_AHEAD = 2  # for each thread
NAMES_COMPARED = 2000

Numbered = Iterable[tuple[str, int, Game]]


class Request(NamedTuple):
    limits: Limits | None
    engine: Spec | None
    threads: int | None
    player: str | None
    json: bool
    output: str | None
    report: str | None
    puzzles: str | None

    def colors_in(self, game: Game) -> list[bool]:
        """The sides that are of interest: the player's, or both."""
        tags = {WHITE: game.tags.get("White", ""), BLACK: game.tags.get("Black", "")}
        return [color for color, name in tags.items() if self.player is None or _is_named(name, self.player)]


class _Outcome(NamedTuple):
    number: int
    game: Game
    review: Review | None  # None for a game of other players
    notes: list[str]
    puzzles: list[Game]


def _words(name: str) -> set[str]:
    return set(name.casefold().replace(",", " ").split())


def _is_named(name: str, player: str) -> bool:
    """`magnus carlsen` is `Carlsen, Magnus`."""
    return _words(name) == _words(player)


def _no_such_player(player: str, names: Iterable[str]) -> ValueError:
    names = sorted(names)
    close = [name for name in names if _words(player) <= _words(name)] or get_close_matches(player, names)
    hint = f"; did you mean {' or '.join(map(repr, close[:3]))}?" if close else ""
    return ValueError(f"there is no game of {player!r}{hint}")


def _screened(
    games: Numbered, request: Request, on_broken: Callable[[str], object]
) -> Iterator[tuple[int, Game]]:
    """The sound games. Raises ValueError if the request cannot be met."""
    names: set[str] = set()
    found = False
    for source, number, game in games:
        if game.illegal:
            fault = complaint(source, number, game)
            if request.output and not request.json and os.path.isfile(request.output):
                raise ValueError(
                    f"{fault}; {request.output} exists, and is not replaced by a file that lacks games"
                )
            on_broken(f"{fault}; the game is left out")
            continue
        found = found or bool(request.colors_in(game))
        if not found and len(names) < NAMES_COMPARED:
            names |= {game.tags.get(tag, "?")[:80] for tag in ("White", "Black")}
        yield number, game
    if request.player is not None and not found:
        raise _no_such_player(request.player, names)


def count_games(games: Numbered, request: Request, stop: Stop) -> int:
    """How many will be reviewed. It meets any refusal before the long work begins."""
    count = 0
    for _, game in _screened(games, request, lambda message: None):
        count += bool(request.colors_in(game))
        if stop.is_set():
            break
    return count


def _review(
    number: int, game: Game, request: Request, pool: Pool, advance: Callable[[float], object], stop: Stop
) -> _Outcome:
    colors, chess960 = request.colors_in(game), game.position.chess960
    if not colors:
        return _Outcome(number, game, None, [], [])
    with (
        outside_engine(request.engine, pool, chess960, stop)
        if request.engine
        else nullcontext(Engine()) as engine
    ):
        if request.puzzles and isinstance(engine, OutsideEngine) and not engine.client.has_option("MultiPV"):
            raise ValueError(f"--puzzles needs the second best move, and {engine.client.name} has no MultiPV")
        review = review_game(game, request.limits, engine=engine, stop=stop, on_progress=advance)
        analyst = Analyst(engine, request.limits, stop)
        puzzles = list(puzzles_of(game, review, colors, analyst)) if request.puzzles else []
    annotate(game, review)
    return _Outcome(number, game, review, [own_words(node) for node in game.mainline()], puzzles)


class _Writers:
    """The files take their places when `files` closes."""

    def __init__(self, request: Request, context: Context, files: ExitStack) -> None:
        self.request, self.context = request, context
        self.page = files.enter_context(context.results_to(request.report)) if request.report else None
        self.drill = files.enter_context(context.results_to(request.puzzles)) if request.puzzles else None
        self.output = files.enter_context(context.results_to(request.output))
        self.habits = None if request.player is None else Habits(request.player)
        self.puzzles = self.others = 0
        if self.page:
            self.page(report.opening_part())

    def add(self, outcome: _Outcome) -> None:
        number, game, review, notes, puzzles = outcome
        if not self.request.json:
            self.output(write_pgn(game).encode(errors="replace"))
        if not review:
            self.others += 1
            return
        if self.request.json:
            self.output(f"{json.dumps(review.as_dict())}\n".encode())
        colors, result = self.request.colors_in(game), game.verdict().result
        self.context.remark(game_summary(number, review, result))
        if self.habits:
            self.habits.add(review, colors[0], result)
        if self.page:
            self.page(report.game_part(game, review, notes, from_black=colors == [BLACK]))
        if self.drill:
            self.drill("".join(map(write_pgn, puzzles)).encode(errors="replace"))
            self.puzzles += len(puzzles)

    def finish(self) -> None:
        if self.page:
            self.page(report.closing_part(self.habits))
        if self.habits:
            self.context.remark(habits_summary(self.habits))
        if self.others:
            self.context.remark(f"Games of other players, not reviewed: {self.others}")
        if self.drill:
            self.context.remark(f"Puzzles: {self.puzzles}")


def review_games(games: Numbered, total: int, request: Request, context: Context) -> int:
    """Returns the exit status: 1 if a broken game was left out. `total` is 0 if it is not known."""
    broken = done = 0
    under_way: dict[int, float] = {}

    def leave_out(message: str) -> None:
        nonlocal broken
        broken += 1
        context.remark(message)

    def advance(number: int, share: float) -> None:
        under_way[number] = share
        progress(done + sum(under_way.copy().values()), max(total, done + len(under_way)))

    with (
        context.progress("reviewing") as progress,
        ExitStack() as files,
        closing(Pool()) as pool,
        local_workers(request.threads) as workers,
    ):
        writers = _Writers(request, context, files)
        tasks = (
            partial(_review, number, game, request, pool, partial(advance, number))
            for number, game in _screened(games, request, leave_out)
        )
        with closing(run_in_order(tasks, workers, context.stop, GAMES_AHEAD)) as outcomes:
            for outcome in outcomes:
                under_way.pop(outcome.number, None)
                done += outcome.review is not None
                writers.add(outcome)
        if context.stop.is_set():
            context.remark("Stopped: the result is partial")
        else:
            writers.finish()
    return int(broken > 0)
