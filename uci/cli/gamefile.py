"""The games or positions of a file that was named to a command: PGN or EPD, whichever it holds."""

import sys
from collections.abc import Iterator

from coachwhip.engine.games.epd import OnError, Record
from coachwhip.engine.games.game import Game
from coachwhip.engine.games.positions import read_games, read_positions
from coachwhip.engine.games.spelling import LANGUAGES
from coachwhip.engine.runtime.reading import Source, name_of
from coachwhip.uci.cli.arguments import Parser
from coachwhip.uci.cli.context import Context


def add_language(parser: Parser) -> None:
    parser.add_argument(
        "--language",
        type=str.lower,
        choices=LANGUAGES,
        default="en",
        help="of the pieces' letters in the moves that are read (default: en)",
    )


def _source(name: str, context: Context) -> Source:
    if name == "-" and context.in_session:
        raise ValueError("stdin belongs to the session: name a file")
    if name == "-" and sys.stdin is None:
        raise ValueError("stdin is closed")
    return sys.stdin.buffer if name == "-" else name


def numbered_games(
    name: str, context: Context, language: str = "en", on_error: OnError | None = None
) -> Iterator[tuple[str, int, Game]]:
    """Each game, after the file's name as a message gives it and its number there. `-` is stdin."""
    shown, number = "stdin" if name == "-" else name, 0
    for number, game in enumerate(
        read_games(_source(name, context), language=language, on_error=on_error), 1
    ):
        yield shown, number, game
    if not number:
        raise ValueError(f"there is no game in {shown}: it is not PGN or EPD")


class Skips:
    """Reports and counts what cannot be used. Any such thing makes a command's exit status 1."""

    def __init__(self, context: Context) -> None:
        self._context, self.skipped = context, 0

    def skip(self, why: object) -> None:
        self.skipped += 1
        self._context.remark(f"{why}; it is skipped")


class PositionFile(Skips):
    """The positions of a file."""

    def __init__(
        self, name: str, context: Context, chess960: bool = False, language: str = "en", puzzles: bool = False
    ) -> None:
        super().__init__(context)
        self._source = _source(name, context)
        self._records = read_positions(
            self._source, chess960=chess960, language=language, puzzles=puzzles, on_error=self.skip
        )

    def __iter__(self) -> Iterator[Record]:
        record = None
        for record in self._records:
            yield record
        if record is None:
            raise ValueError(f"there is no position in {name_of(self._source)}")
