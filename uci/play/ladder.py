"""The rungs from `easy` to `max`, and which to play next, going by the saved games."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from coachwhip.engine.rules.fen import STARTING_FEN
from coachwhip.engine.search.handicap import MAX_ELO, MIN_ELO
from coachwhip.uci.client.levels import LEVEL_ELOS, elo_of_level, is_level
from coachwhip.uci.play import saves
from coachwhip.uci.play.livegame import LiveGame

STEP = 200
PRACTICE = "Practice"  # the tag of a game whose result says nothing of the player

_NAMES = {elo: name for name, elo in LEVEL_ELOS.items()}
RUNGS = ("easy", *(_NAMES.get(elo, str(elo)) for elo in range(MIN_ELO, MAX_ELO + 1, STEP)), "max")


class Result(NamedTuple):
    rung: str
    points: float  # the person's


def rung_of(level: str) -> str:
    """The highest that is not above it."""
    elo = elo_of_level(level)
    return level if elo is None else RUNGS[1 + (elo - MIN_ELO) // STEP]


def label_of(rung: str) -> str:
    return f"{LEVEL_ELOS[rung]} ({rung})" if rung in LEVEL_ELOS else rung


def result_of(live: LiveGame) -> Result | None:
    """For a whole game of a person against a level."""
    game, opponent = live.game, live.opponent
    if not (opponent and is_level(opponent.who) and game.is_over() and game.plies >= 2):
        return None
    if PRACTICE in game.tags or game.position.root().fen() != STARTING_FEN:
        return None
    whites = {"1-0": 1.0, "0-1": 0.0}.get(game.verdict().result, 0.5)
    return Result(rung_of(opponent.who), whites if live.humans[0] else 1 - whites)


def results() -> Iterator[Result]:
    """The newest first. Other saves than the automatic ones would count a game twice."""
    for path in filter(saves.is_autosave, saves.saved_files()):
        with suppress(ValueError, OSError):
            if result := result_of(saves.first_game(path)):
                yield result


def record_at(rung: str, played: list[Result]) -> str:
    """`won 2, lost 1`"""
    counts = {
        word: played.count(Result(rung, points)) for word, points in (("won", 1), ("drew", 0.5), ("lost", 0))
    }
    return ", ".join(f"{word} {count}" for word, count in counts.items() if count)


def suggestion(newest_first: Iterable[Result]) -> tuple[str, str]:
    """A rung, and why: one up after a win, one down after two losses in a row there, else the same."""
    played = iter(newest_first)
    last = next(played, None)
    if last is None:
        return RUNGS[1], "it is the lowest rating"
    name = label_of(last.rung)
    if last.points == 1:
        step, why = 1, f"you beat {name}"
    elif last.points == 0 and next(played, None) == last:
        step, why = -1, f"you lost twice to {name}"
    else:
        step, why = 0, f"you {'drew with' if last.points else 'lost to'} {name}"
    return RUNGS[max(0, min(RUNGS.index(last.rung) + step, len(RUNGS) - 1))], why
