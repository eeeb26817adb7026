"""The positions that a match's pairs of games start from."""

import random
from pathlib import Path

from coachwhip.engine import Engine, Limits, Position, read_pgn
from coachwhip.engine.games.epd import read_epd
from coachwhip.engine.games.pgn import complaint
from coachwhip.engine.rules.chess960 import starting_fen

INVENTED_PLIES = 8
CANDIDATES = 6
MAX_CONCESSION = 30  # centipawns below the best move
MAX_IMBALANCE = 60


def read_openings(path: str, chess960: bool) -> list[Position]:
    """From PGN with the moves that lead there, or from EPD."""
    openings = []
    if Path(path).suffix.lower() == ".pgn":
        for number, game in enumerate(read_pgn(path), 1):
            if game.illegal:
                raise ValueError(complaint(path, number, game))
            if game.position.chess960 and not chess960:
                raise ValueError(f"{path}: game {number} is Chess960, which needs --chess960")
            opening = Position(game.position.root().fen(), chess960=chess960)
            for move in game.san_moves():
                opening.push_san(move)
            openings.append(opening)
    else:
        openings = [record.position for record in read_epd(path, chess960=chess960)]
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
