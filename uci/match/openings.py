"""The positions that a match's pairs of games start from."""

import random

from coachwhip.engine import Engine, Limits, Position
from coachwhip.engine.games.epd import OnError
from coachwhip.engine.games.positions import read_positions
from coachwhip.engine.rules.chess960 import starting_fen

INVENTED_PLIES = 8
CANDIDATES = 6
MAX_CONCESSION = 30  # centipawns below the best move
MAX_IMBALANCE = 60


def read_openings(
    path: str, chess960: bool, language: str = "en", on_error: OnError | None = None
) -> list[Position]:
    """From PGN with the moves that lead there, or from EPD. A bad one raises, or goes to `on_error`."""
    openings = []
    for position, _, place in read_positions(path, chess960=chess960, language=language, on_error=on_error):
        if position.chess960 and not chess960:
            raise ValueError(f"{place} is Chess960, which needs --chess960")
        openings.append(position)
    if not openings:
        raise ValueError(f"there is no opening in {path}")
    return openings


def invent_opening(seed: str, chess960: bool) -> Position:
    """A few moves, each drawn from the best, that leave the game balanced. In Chess960, a start position."""
    rng = random.Random(seed)
    if chess960:
        return Position(starting_fen(rng.randrange(960)), chess960=True)
    engine = Engine(hash_mb=1)
    while True:
        position = Position()
        for _ in range(INVENTED_PLIES):
            lines = engine.best_lines(position, Limits(depth=3), CANDIDATES)
            position.push(
                rng.choice([line for line in lines if line.score >= lines[0].score - MAX_CONCESSION]).moves[0]
            )
        if abs(engine.search(position, Limits(depth=7)).score) <= MAX_IMBALANCE:
            return position
