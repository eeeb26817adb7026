"""The puzzles of a drill, from PGN or EPD."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from coachwhip.engine import Move, Position
from coachwhip.engine.games.pgn import complaint
from coachwhip.engine.games.positions import read_games, read_positions
from coachwhip.uci.play import saves
from coachwhip.uci.play.attempts import key_of, read_attempts
from coachwhip.uci.play.speech import prose

MAX_PUZZLES = 20_000


class Puzzle(NamedTuple):
    start: Position
    solution: list[Move]  # the solver moves first
    task: str = ""
    theme: str = ""
    explanation: str = ""
    also_right: Sequence[Move] = ()  # in a puzzle of one move


def _from_epd(path: Path, complain: Callable[[object], None]) -> Iterator[Puzzle]:
    for record in read_positions(path, on_error=complain):
        try:
            best = record.moves("bm")
        except ValueError as error:
            complain(error)
            continue
        if best:
            yield Puzzle(record.position, best[:1], also_right=best[1:])
        else:
            complain(f"{record.place}: the position is no puzzle, as it has no bm")


def _from_file(path: Path, complain: Callable[[object], None]) -> Iterator[Puzzle]:
    for number, game in enumerate(read_games(path, on_error=lambda error: None), 1):
        start, moves = game.position.root(), game.mainline_moves()
        if game.illegal:
            complain(complaint(str(path), number, game))
        elif number == 1 and not moves and set(game.tags) <= {"Event"}:  # so it was a line of EPD
            yield from _from_epd(path, complain)
            return
        elif start == Position() or not moves:
            complain(f"{path}: game {number} is no puzzle, which needs a FEN tag and moves to solve it")
        else:
            theme = game.tags.get("Theme", "")
            yield Puzzle(start, moves, prose(game.comment), theme, prose(game.end().comment))


def read_puzzles(path: Path) -> tuple[list[Puzzle], list[str]]:
    """With a complaint for each game or line that is no puzzle."""
    complaints: list[str] = []
    puzzles = list(islice(_from_file(path, lambda cause: complaints.append(str(cause))), MAX_PUZZLES + 1))
    if len(puzzles) > MAX_PUZZLES:
        raise ValueError(f"{path} has more than {MAX_PUZZLES} puzzles")
    if not puzzles:
        raise ValueError(complaints[0] if complaints else f"there is no puzzle in {path}")
    return puzzles, complaints


def in_order_of_need(puzzles: list[Puzzle]) -> list[Puzzle]:
    """Those that were failed last time, then the new ones, then those that were solved."""
    solved = read_attempts(saves.attempts_path())
    return sorted(puzzles, key=lambda puzzle: solved.get(key_of(puzzle.start), 0.5))
