"""Reads PGN as people save it, a game at a time."""

import os
import re
from collections.abc import Iterable, Iterator

from coachwhip.engine.core.chess import read_plain_moves, read_plain_tags, rewind
from coachwhip.engine.games.cursor import REACH, Cursor, codes_of
from coachwhip.engine.games.export import one_line
from coachwhip.engine.games.game import Game, Illegal
from coachwhip.engine.games.heading import PROPER_NAMES, Heading
from coachwhip.engine.games.movetext import MAX_PLIES, PLAIN_END, Break, Movetext, as_comment
from coachwhip.engine.games.node import move_number
from coachwhip.engine.games.spelling import LANGUAGES, MOVE, RESULT, read_result
from coachwhip.engine.games.start import may_be_chess960, starting_position
from coachwhip.engine.games.tree import Token
from coachwhip.engine.rules.explain import Objection
from coachwhip.engine.rules.position import Position
from coachwhip.engine.runtime.reading import Source, name_of, numbered_lines, text_chunks

__all__ = ["complaint", "games_in", "listed_moves", "move_number", "one_line", "read_moves", "read_pgn"]

_SPECIAL_TAGS = frozenset(["FEN", "Variant", *PROPER_NAMES])
_JSON = r'\[?\s*\{\s*"[^"\n]*"\s*:'


def _reread(text: str, start: Position, language: str, tags: dict[str, str]) -> Movetext:
    moves = Movetext(Cursor([text]), start, language, tags)
    moves.read(is_trial=True)
    return moves


def _language_hint(moves: Movetext, readings: dict[str, Movetext]) -> str:
    """Names the languages in which the moves read further than they did, or with `P` for a knight."""
    reached = {code: reading.position.ply() for code, reading in readings.items()}
    best = max(reached.values())
    codes = [code for code in readings if reached[code] == best and (moves.broken or code == "nl")]
    if best < moves.position.ply() + bool(moves.broken) or not codes:
        return ""
    names = " or ".join(LANGUAGES[code].name for code in codes)
    return f"the pieces seem to have their {names} letters, which --language {codes[0]} reads"


def _second_thoughts(moves: Movetext, text: str, language: str, tags: dict[str, str]) -> Movetext | str:
    """Another reading in which all moves are legal, or else a hint at another language, if there is one."""
    root = moves.position.root()
    if moves.broken and moves.broken.objection.reason == "castling_not_allowed" and may_be_chess960(tags):
        shuffled = _reread(text, Position(tags["FEN"], chess960=True), language, tags)
        if not shuffled.broken:
            return shuffled
    readings = {code: _reread(text, root.copy(), code, tags) for code in LANGUAGES if code != language}
    if language != "en" and not readings["en"].broken:
        return readings["en"]
    return _language_hint(moves, readings)


def _read_moves(cursor: Cursor, game: Game, language: str) -> Break | None:
    first = cursor.at
    moves = Movetext(cursor, game.position, language, game.tags)
    moves.read()
    broken, text, remarks = moves.broken, cursor.text, []
    if moves.names_pawns or (broken and re.search("[a-h][1-8]|[O0]-", broken.word, re.IGNORECASE)):
        thought = _second_thoughts(moves, text[first : cursor.at], language, game.tags)
        if isinstance(thought, Movetext):
            moves, broken, game.position = thought, None, thought.position
            moves.warnings = [(first + offset - 1, warning) for offset, warning in moves.warnings]
        elif thought and broken:
            broken = broken._replace(objection=Objection("unreadable", thought))
        elif thought:
            remarks.append(f"P is read as a pawn, but {thought}")
    if broken:
        game.unplayed = as_comment(text[broken.offset : moves.end])
    if remarks or moves.warnings:
        game.remarks = (*remarks, *(f"line {cursor.line_of(at)}: {words}" for at, words in moves.warnings))
    game._tokens, game.recorded = moves.tokens, moves.result or "*"
    return broken


def _read_game(cursor: Cursor, start: Position | None, language: str) -> Game | None:
    """None for a title."""
    first = cursor.at
    heading = Heading(cursor, has_title=start is None)
    tags, fault = heading.tags, heading.fault
    if not (tags or heading.has_moves or fault):
        return None
    try:
        position = starting_position(tags) if start is None else start.copy(stack=False)
    except ValueError as error:
        position, fault = Position(), fault or (first, str(error))
    game, broken = Game(position, tags), None
    if heading.has_moves and not fault:
        broken = _read_moves(cursor, game, language)
    elif fault:
        broken = Break(fault[0], "", Objection("unreadable", fault[1]))
        if heading.has_moves:
            moves = Movetext(cursor, position, language, tags)
            game.unplayed = as_comment(moves.pass_over(broken))
    if heading.comments:
        game._tokens = [*heading.comments, *(game._tokens or ())]
    if game.recorded == "*":
        game.recorded = read_result(tags.get("Result", "*"))
    game.recorded_plies = game.plies
    if broken:
        game.illegal = Illegal(game.plies + 1, broken.word, *broken.objection, cursor.line_of(broken.offset))
    return game


def _plain_tokens(movetext: str) -> Iterator[Token]:
    tokens: list[Token] = []
    read_plain_moves(movetext, codes_of(movetext), 0, len(movetext), Position(), tokens, MAX_PLIES)
    yield from tokens


def _plain_games(cursor: Cursor) -> Iterator[Game]:
    """The games at the cursor that the core reads alone. Their notes are read only if they are asked for."""
    text, codes, at, position = cursor.text, cursor.codes, cursor.at, Position()
    while True:
        tags: dict[str, str] = {}
        first = read_plain_tags(text, codes, at, at + REACH, tags)
        if first == at or not _SPECIAL_TAGS.isdisjoint(tags):
            return
        rewind(position, 0)
        last = read_plain_moves(text, codes, first, at + REACH, position, None, MAX_PLIES)
        end = PLAIN_END.match(text, last)
        if not end:
            return
        game = Game(position.copy(), tags)
        game._tokens, game.recorded_plies = _plain_tokens(text[first : last + 1]), position._moves_made
        game.recorded = end[1] if end[1] != "*" else read_result(tags.get("Result", "*"))
        at = cursor.at = end.end()
        yield game


def _games(cursor: Cursor, start: Position | None, language: str) -> Iterator[Game]:
    if language not in LANGUAGES:
        raise ValueError(f"the language is one of {', '.join(LANGUAGES)}, not {language!r}")
    if cursor.begin_game() and cursor.text[cursor.at] in "[{" and cursor.text[cursor.at + 1] in '{"\n ':
        while len(cursor.text) < 100 and not cursor.is_live and cursor.read_more():
            pass
        if cursor.match(re.compile(_JSON)):
            raise ValueError(f"{cursor.name} is not PGN or EPD: it holds JSON")
    while cursor.begin_game():
        if start is None and language == "en":
            yield from _plain_games(cursor)
            if not cursor.begin_game():
                return
            if len(cursor.text) - cursor.at < REACH // 4 and not cursor.is_live and cursor.read_more():
                continue  # the game may be plain, and only cut off
        game = _read_game(cursor, start, language)
        cursor.end_game(cursor.at)
        if game:
            yield game


def games_in(chunks: Iterable[str], source: Source, language: str) -> Iterator[Game]:
    """The games in the text of `source`."""
    if isinstance(source, str | os.PathLike):
        is_live = not os.path.isfile(source)
    else:
        is_live = not getattr(source, "seekable", lambda: True)()
    return _games(Cursor(chunks, name_of(source), is_live), None, language)


def read_pgn(source: Source, *, language: str = "en") -> Iterator[Game]:
    """The games of a file or an open stream. A broken game comes with its `illegal` set, up to there."""
    return games_in(text_chunks(source), source, language)


def read_moves(text: str, start: Position, language: str = "en") -> Game:
    """The game of a list of moves, which may have numbers, comments and a result."""
    games = list(_games(Cursor([text]), start, language))
    if len(games) > 1:
        raise ValueError(
            "the moves go on after the result" if games[0].recorded != "*" else "there are two games"
        )
    return games[0] if games else Game(start.copy(stack=False))


def listed_moves(path: str) -> list[str]:
    """The words of a list of one side's moves, which may have numbers, comments and a result."""
    text = "\n".join(line for _, line in numbered_lines(text_chunks(path), path))
    text = re.sub(r"\{[^{}]*\}|;.*|\[[^][\n]*\]|\([^()]{2,}\)", " ", text)
    if unclosed := re.search(r"[{]|\((?!\w\))", text):
        raise ValueError(f"{path}: a {'comment' if unclosed[0] == '{' else 'variation'} is never closed")
    words = re.findall(rf"{RESULT}|\$\d+|e\.?p\b|({MOVE}|[^\W\d][^\s,]*)|\d+", text)
    return [word for word in words if word]


def complaint(file: str, number: int, game: Game) -> str:
    """Where and how a game breaks off: `games.pgn:41: game 3, 12...Nf6: the knight on d7 is pinned`."""
    assert game.illegal
    where = [f"{file}:{game.illegal.line}: game {number}"] if file else []
    if game.illegal.move:
        where.append(move_number(game.position.ply()) + game.illegal.move)
    return one_line(": ".join(filter(None, [", ".join(where), game.illegal.message])))
