"""Adds up, over many reviews, where one player loses points."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from coachwhip.engine.core.chess import COLOR_NAMES
from coachwhip.engine.core.rules.constants import KING, PAWN
from coachwhip.engine.lookup.openings import Opening
from coachwhip.engine.review.reasons import in_words
from coachwhip.engine.review.result import SECONDS_LEFT, Review, ReviewedMove

PHASES = ("Opening", "Middlegame", "Endgame")
# Pieces are the men other than kings and pawns.
OPENING_MOVES, OPENING_PIECES, ENDGAME_PIECES = 12, 11, 6
CLOCKS = ("Over half left", "A fifth to a half", "Under a fifth", f"Under {SECONDS_LEFT} seconds")


def phase_of(seen: ReviewedMove) -> str:
    pieces = sum(man.piece_type not in (PAWN, KING) for man in seen.position.piece_map().values())
    is_early = seen.position.fullmove_number <= OPENING_MOVES and pieces >= OPENING_PIECES
    return PHASES[0 if is_early else 1 if pieces > ENDGAME_PIECES else 2]


def clock_band(left: float, start: float) -> str:
    return CLOCKS[3 if left < SECONDS_LEFT else 2 if 5 * left < start else 1 if 2 * left <= start else 0]


@dataclass
class Tally:
    games: int = 0
    moves: int = 0
    lost: float = 0.0  # points
    errors: int = 0  # mistakes and blunders

    def add(self, moves: Iterable[ReviewedMove]) -> None:
        """The moves of one game."""
        self.games += 1
        for seen in moves:
            self.moves += 1
            self.lost += seen.loss
            self.errors += seen.verdict in ("mistake", "blunder")

    @property
    def rate(self) -> float:
        """Points lost in 100 moves."""
        return 100 * self.lost / max(self.moves, 1)


class Habits:
    """Its size does not grow with the number of games."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.overall = Tally()
        self.results: Counter[str] = Counter()  # won, drawn, lost
        self.reasons: Counter[str] = Counter()
        self._accuracies = 0.0
        self._tallies: defaultdict[tuple[str, str], Tally] = defaultdict(Tally)

    @property
    def accuracy(self) -> float:
        return self._accuracies / max(self.overall.games, 1)

    def add(self, review: Review, color: bool, result: str) -> None:
        side = review.white if color else review.black
        if side.accuracy is None:
            return
        own = [seen for seen in review.moves if seen.position.turn == color]
        self.name = side.name
        self.overall.add(own)
        self._accuracies += side.accuracy
        if result != "*":
            self.results[
                "drawn" if result == "1/2-1/2" else "won" if (result == "1-0") == color else "lost"
            ] += 1
        family = Opening("", review.opening or "Other openings").family
        groups = defaultdict(list, {("opening", f"{family}, as {COLOR_NAMES[color]}"): own})
        start = next((seen.clock for seen in own if seen.clock is not None), 0.0)
        for seen in own:
            groups["phase", phase_of(seen)].append(seen)
            if seen.clock is not None:
                groups["clock", clock_band(seen.clock, start)].append(seen)
            found = {"Allowed": seen.allowed, "Missed": seen.missed}
            self.reasons.update(f"{how} {in_words(reason.theme)}" for how, reason in found.items() if reason)
        for key, moves in groups.items():
            self._tallies[key].add(moves)

    def tables(self) -> dict[str, list[tuple[str, Tally]]]:
        """By phase, by clock, and by opening with the costliest first. An empty table is left out."""
        openings = [label for topic, label in self._tallies if topic == "opening"]
        openings.sort(key=lambda label: -self._tallies["opening", label].lost)
        return {
            topic: rows
            for topic, labels in (("phase", PHASES), ("clock", CLOCKS), ("opening", openings))
            if (rows := [(at, self._tallies[topic, at]) for at in labels if (topic, at) in self._tallies])
        }
