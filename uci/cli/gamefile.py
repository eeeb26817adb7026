"""The games of a PGN file that was named to a command."""

import sys
from collections.abc import Iterator

from coachwhip.engine.games.game import Game
from coachwhip.engine.games.pgn import read_pgn
from coachwhip.uci.cli.context import Context


def numbered_games(name: str, context: Context) -> Iterator[tuple[str, int, Game]]:
    """Each game, after the file's name as a message gives it and its number there. `-` is stdin."""
    if name == "-" and context.in_session:
        raise ValueError("stdin belongs to the session: name a file")
    source, number = "stdin" if name == "-" else name, 0
    for number, game in enumerate(read_pgn(sys.stdin.buffer if name == "-" else name), 1):
        yield source, number, game
    if not number:
        raise ValueError(f"there is no game in {source}")
