"""Who plays whom, in which order and from which opening."""

import hashlib
import random
from collections.abc import Container, Generator, Iterator
from functools import cached_property, partial
from itertools import combinations, count

from coachwhip.engine import Game, Position, Stop
from coachwhip.engine.runtime.jobs import Workers, run_unordered
from coachwhip.uci.client.spec import Spec
from coachwhip.uci.match.pairing import Pairing, Played, Rules, play_pairing
from coachwhip.uci.match.players import kind_of
from coachwhip.uci.match.pool import Pool
from coachwhip.uci.match.standings import HALF_POINTS, Result


class Tournament:
    """Everyone plays everyone, a pair of games at a time. A game's number alone decides who plays it and
    from where, so a stored match can be resumed, also with more games than first asked for.
    """

    def __init__(self, specs: list[Spec], rules: Rules, openings: list[Position], games: int | None) -> None:
        self.specs, self.rules, self.openings = specs, rules, openings
        self.games = games  # for each two players; None for no end
        self.seed = 0
        self.pairings = list(combinations(range(len(specs)), 2))
        kinds = {kind_of(spec) for spec in specs}
        self.invents_openings = kinds == {"engine"} or (rules.chess960 and "list" not in kinds)
        if openings and "list" in kinds:
            raise ValueError("a list of moves starts from the initial position, so it cannot have --openings")

    @property
    def total(self) -> int | None:
        return self.games and self.games * len(self.pairings)

    def fingerprint(self) -> str:
        """Stored in PGN files, so its text must stay as it is: a new rule counts only where it is set."""
        players = [[*spec.words, *map("=".join, spec.options)] for spec in self.specs]
        rules = [
            f"{name}={value}" for name, value in self.rules._asdict().items() if value and name != "margin"
        ]
        text = "\n".join([*map("\t".join, players), *rules, *(opening.fen() for opening in self.openings)])
        return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]

    @cached_property
    def _shuffled_openings(self) -> list[Position]:
        rng = random.Random(self.seed)
        return sorted(self.openings, key=lambda _: rng.random())  # only `random` is the same in every Python

    def _players(self, number: int) -> tuple[int, int]:
        """White and Black."""
        first, second = self.pairings[(number - 1) // 2 % len(self.pairings)]
        return (first, second) if number % 2 else (second, first)

    def _pairing(self, number: int) -> tuple[Pairing, int]:
        """The game, and how many its two players have had before it."""
        pair, second = divmod(number - 1, 2)
        cycle = pair // len(self.pairings)
        opening: Position | str = f"{self.seed}:{cycle}"
        if self.openings:
            opening = self._shuffled_openings[cycle % len(self.openings)]
        elif not self.invents_openings:
            opening = Position(chess960=self.rules.chess960)
        return Pairing(number, *self._players(number), opening, f"{self.seed}:{number}"), 2 * cycle + second

    def _pairings(self) -> Iterator[Pairing]:
        for number in count(1):
            pairing, before = self._pairing(number)
            if self.games is None or before < self.games:
                yield pairing
            elif before % 2 == 0:
                return

    def play(self, done: Container[int], workers: Workers, stop: Stop) -> Generator[Played, None, None]:
        pool = Pool()
        tasks = (
            partial(
                play_pairing,
                pairing,
                (self.specs[pairing.black], self.specs[pairing.white]),
                self.rules,
                pool,
            )
            for pairing in self._pairings()
            if pairing.number not in done
        )
        try:
            yield from run_unordered(tasks, workers, stop)
        finally:
            pool.close()

    def result_of(self, game: Game) -> Result:
        """From a game as it is stored."""
        number = int(game.tags["Round"])
        white, black = self._players(number)
        side, _, reason = game.tags.get("Forfeit", "").partition(" ")
        fingerprint = hash((white, black, game.position.root().fen(), *game.position.move_stack))
        offender = {"White": white, "Black": black}.get(side)
        return Result(number, white, black, HALF_POINTS[game.verdict().result], fingerprint, offender, reason)
