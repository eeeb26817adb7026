"""Rook against bishop: a dice game, played, simulated or worked out exactly."""

import math
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from typing import Literal, NamedTuple, TypeVar

from coachwhip.engine.core.puzzler import play_games, random_throws
from coachwhip.engine.core.puzzles.constants import (
    BISHOP_IS_TAKEN,
    GOES_ON,
    MAX_ROUNDS,
    ROOK_IS_TAKEN,
    THROWS,
)
from coachwhip.engine.rules.pieces import parse_square, square_name
from coachwhip.engine.runtime.jobs import local_workers, run_in_order
from coachwhip.engine.runtime.stop import Stop

RULES = ("landing", "sight", "survival")
GAMES_A_TASK = 1 << 19  # each task has its own dice, so the result does not depend on the threads
Z_95 = 1.959963984540054


class Throw(NamedTuple):
    coin: Literal["heads", "tails"]  # up, or to the right
    dice: int  # their sum
    faces: tuple[int, int] | None = None


class Round(NamedTuple):
    throw: Throw
    square: str


class _Chase(NamedTuple):
    winner: Literal["rook", "bishop"] | None  # None if the given throws ran out
    reason: str
    rounds: list[Round]
    seed: int | None


class Chase(_Chase):
    """One game."""

    rule: str | None = None  # beside the tuple, which programs unpack


class _Odds(NamedTuple):
    probability: Fraction  # that the rook wins
    survival: list[Fraction]  # that it is not yet taken, after each round
    captures: dict[str, Fraction]  # that it is taken on a square
    games: int | None = None  # these two for an estimate
    seed: int | None = None


class Odds(_Odds):
    rule: str | None = None  # beside the tuple, which programs unpack

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% confidence interval, which stays right near 0 and 1."""
        share = float(self.probability)
        if self.games is None:
            return share, share
        pull = Z_95**2 / self.games
        reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
        return max((share + pull / 2 - reach) / (1 + pull), 0.0), min(
            (share + pull / 2 + reach) / (1 + pull), 1.0
        )


_Result = TypeVar("_Result", Chase, Odds)

_ALL_THROWS = [
    Throw(coin, a + b, (a, b)) for coin in ("heads", "tails") for a in range(1, 7) for b in range(1, 7)
]


def _read_throws(text: str) -> list[Throw]:
    throws = []
    for word in text.replace(",", " ").split():
        if not re.fullmatch("[HhTt]([2-9]|1[012])", word):
            raise ValueError(
                f"{word[:20]!r} is not a throw: write H or T, then the dice's sum from 2 to 12, as in T8"
            )
        throws.append(Throw("heads" if word[0] in "Hh" else "tails", int(word[1:])))
    return throws


def _landing(square: int, throw: Throw) -> int:
    return (
        (square + 8 * throw.dice) % 64 if throw.coin == "heads" else square & 56 | (square + throw.dice) % 8
    )


def _seed(given: int | None) -> int:
    if given is not None and not 0 <= given < 1 << 64:
        raise ValueError(f"a seed is from 0 to 2**64 - 1, not {given}")
    return 1 + int.from_bytes(os.urandom(4)) % 999_999_999 if given is None else given


def _odds(taken_in: Iterable[Fraction], taken_on: Iterable[Fraction]) -> Odds:
    survival = [Fraction(1)]
    for share in taken_in:
        survival.append(survival[-1] - share)
    return Odds(
        survival[-1], survival[1:], {square_name(at): share for at, share in enumerate(taken_on) if share}
    )


class RookBishop:
    def __init__(
        self, *, rounds: int = 15, rook: str = "h1", bishop: str = "c3", rule: str = "landing"
    ) -> None:
        if not 1 <= rounds <= MAX_ROUNDS:
            raise ValueError(f"the rounds must be from 1 to {MAX_ROUNDS}, not {rounds}")
        if rule not in RULES:
            raise ValueError(f"the rule must be {' or '.join(RULES)}, not {rule!r}")
        self.rounds, self.rook, self.bishop, self.rule = rounds, rook.lower(), bishop.lower(), rule
        self._start, self._bishop = parse_square(self.rook), parse_square(self.bishop)
        if self.rook == self.bishop:
            raise ValueError(f"the rook and the bishop cannot both start on {self.rook}")
        self._fates = bytes(self._fate(square) for square in range(64))

    def _fate(self, square: int) -> int:
        across, up = abs(square % 8 - self._bishop % 8), abs(square // 8 - self._bishop // 8)
        if (across == up == 0 and self.rule != "survival") or (0 in (across, up) and self.rule == "sight"):
            return BISHOP_IS_TAKEN
        return ROOK_IS_TAKEN if across == up else GOES_ON

    def _with_rule(self, result: _Result) -> _Result:
        result.rule = self.rule
        return result

    def play(self, *, seed: int | None = None, throws: str | None = None) -> Chase:
        """One game, from a seed (a new one by default) or from given throws like `T8,T6,T11`."""
        return self._with_rule(self._play(seed, throws))

    def _play(self, seed: int | None, throws: str | None) -> Chase:
        if throws is None:
            seed = _seed(seed)
            thrown = [_ALL_THROWS[index] for index in random_throws(seed, self.rounds)]
        else:
            thrown = _read_throws(throws)[: self.rounds]
        square, rounds = self._start, []
        for number, throw in enumerate(thrown, 1):
            square = _landing(square, throw)
            name = square_name(square)
            rounds.append(Round(throw, name))
            where = "the bishop's square" if name == self.bishop else None
            if self._fates[square] == ROOK_IS_TAKEN:
                why = f"it captures the rook in round {number}, on {name}, {where or 'one of its diagonals'}"
                return Chase("bishop", why, rounds, seed)
            if self._fates[square] == BISHOP_IS_TAKEN:
                why = f"it captures the bishop in round {number}, by landing on {where or 'its rank or file'}"
                return Chase("rook", why, rounds, seed)
        if len(rounds) < self.rounds:
            return Chase(
                None, f"the throws ran out after {len(rounds)} of {self.rounds} rounds", rounds, seed
            )
        return Chase("rook", f"it is still alive after round {self.rounds}", rounds, seed)

    def exact(self) -> Odds:
        """Follows, round by round, in how many of all the sequences of throws the rook is on each square."""
        steps = [Counter(_landing(square, throw) for throw in _ALL_THROWS) for square in range(64)]
        ways, taken_in, taken_on = {self._start: 1}, [], [0] * 64
        for number in range(1, self.rounds + 1):
            landed = [0] * 64
            for square, count in ways.items():
                for target, throws in steps[square].items():
                    landed[target] += count * throws
            taken = [
                count if fate == ROOK_IS_TAKEN else 0 for count, fate in zip(landed, self._fates, strict=True)
            ]
            taken_in.append(Fraction(sum(taken), THROWS**number))
            taken_on = [THROWS * before + now for before, now in zip(taken_on, taken, strict=True)]
            ways = {square: count for square, count in enumerate(landed) if self._fates[square] == GOES_ON}
        return self._with_rule(_odds(taken_in, (Fraction(count, THROWS**self.rounds) for count in taken_on)))

    def simulate(
        self,
        games: int,
        *,
        seed: int | None = None,
        threads: int | None = None,
        stop: Stop | None = None,
        progress: Callable[[int, int], object] | None = None,
    ) -> Odds:
        """Estimates the odds from `games` games, or from those (at least one) played before `stop`."""
        if games < 1:
            raise ValueError(f"the number of games must be at least 1, not {games}")
        seed = _seed(seed)
        landing = bytes(_landing(square, throw) for square in range(64) for throw in _ALL_THROWS)
        size = max(GAMES_A_TASK // (self.rounds // 16 + 1), 1)

        def play_block(block: int, stop: Stop) -> tuple[int, list[int], list[int]]:
            count = min(size, games - block * size)
            return count, *play_games(landing, self._fates, self._start, self.rounds, seed, block, count)

        played, taken_in, taken_on = play_block(0, Stop())
        tasks = (partial(play_block, block) for block in range(1, -(-games // size)))
        with local_workers(threads) as workers:
            for count, more_in, more_on in run_in_order(tasks, workers, stop or Stop()):
                played += count
                taken_in = [a + b for a, b in zip(taken_in, more_in, strict=True)]
                taken_on = [a + b for a, b in zip(taken_on, more_on, strict=True)]
                if progress:
                    progress(played, games)
        shares = ([Fraction(count, played) for count in counts] for counts in (taken_in, taken_on))
        return self._with_rule(_odds(*shares)._replace(games=played, seed=seed))
