"""Reads a file as PGN or as EPD, whichever it holds."""

import re
from collections.abc import Iterator
from itertools import chain

from coachwhip.engine.games.cursor import REACH
from coachwhip.engine.games.epd import BOARD, OnError, Record, records_in
from coachwhip.engine.games.game import Game
from coachwhip.engine.games.pgn import complaint, games_in
from coachwhip.engine.rules.position import Position
from coachwhip.engine.runtime.reading import Source, name_of, text_chunks

# Whichever comes first: a tag, a comment or a move, or a line that begins with a board, even a faulty one.
_FIRST_SIGN = rf"""(?mx) (?P<epd>^[^[{{;%\#\n]{{0,12}}?(?:{BOARD}|(?:/[^\s/]{{1,9}}){{4,8}}\ [wb]\b))
    | \[\w+\ +" | ^[ \t]*+(?:\{{ | (?:1\.\ ?)?[A-Z]?[a-h][1-8])"""


def _text_and_kind(source: Source) -> tuple[Iterator[str], bool]:
    """The text, and whether it is EPD."""
    chunks, head = text_chunks(source), ""
    while not (sign := re.search(_FIRST_SIGN, head)) and len(head) < REACH:
        if (chunk := next(chunks, None)) is None:
            break
        head += chunk
    return chain([head], chunks), bool(sign and sign["epd"])


def read_games(source: Source, *, language: str = "en", on_error: OnError | None = None) -> Iterator[Game]:
    """A line of EPD is a game without moves."""
    chunks, is_epd = _text_and_kind(source)
    if not is_epd:
        return games_in(chunks, source, language)
    return (
        Game(position, {"Event": operations["id"]} if "id" in operations else {})
        for position, operations, _ in records_in(chunks, name_of(source), False, on_error)
    )


def _as_record(game: Game, place: str, chess960: bool, is_puzzle: bool) -> Record:
    position = game.position
    if chess960 and not position.chess960:
        position = Position(position.root().fen(), chess960=True)
        for san in game.san_moves():
            position.push_san(san)
    if not is_puzzle:
        return Record(position, {}, place)
    first = game.next()
    return Record(position.root(), {"bm": first.san()} if first else {}, place)


def read_positions(
    source: Source,
    *,
    chess960: bool = False,
    language: str = "en",
    puzzles: bool = False,
    on_error: OnError | None = None,
) -> Iterator[Record]:
    """A game gives its last position or, as one of `puzzles`, its first with the first move as the best."""
    (chunks, is_epd), name = _text_and_kind(source), name_of(source)
    if is_epd:
        yield from records_in(chunks, name, chess960, on_error)
        return
    for number, game in enumerate(games_in(chunks, source, language), 1):
        if not game.illegal:
            yield _as_record(game, f"{name}: game {number}", chess960, puzzles)
        elif on_error:
            on_error(ValueError(complaint(name, number, game)))
        else:
            raise ValueError(complaint(name, number, game))
