"""Reads PGN as people save it, a game at a time, and writes it as the standard asks."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO, TextIO

from coachwhip.engine.core.chess import GameScan, push_all, read_result
from coachwhip.engine.core.rules.errors import InvalidFenError
from coachwhip.engine.games.game import Game, Illegal
from coachwhip.engine.rules.explain import objection_to
from coachwhip.engine.rules.fen import STARTING_FEN
from coachwhip.engine.rules.position import Position
from coachwhip.engine.runtime.files import CHUNK, text_chunks

MAX_GAME = 1 << 24  # characters
LINE_WIDTH = 79
ROSTER = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?", "White": "?", "Black": "?"}

_STANDARD = ("", "?", "standard", "chess", "normal", "classical", "from position")
_CHESS960 = re.compile(r"(chess ?)?960|fischer ?r?andom( chess)?|frc|freestyle|wild/fr")
_SHREDDER_RIGHTS = re.compile(r"\s[wb]\s+[KQkq]*[A-Ha-h][A-Ha-hKQkq]*\s")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]+")
_START = Position()


def _starting_position(tags: dict[str, str]) -> Position:
    if "FEN" not in tags and "Variant" not in tags and "Fen" not in tags and "fen" not in tags:
        return _START.copy()
    variant = tags.get("Variant", "").strip().lower()
    fen = tags.get("FEN") or tags.get("Fen") or tags.get("fen") or STARTING_FEN
    if variant not in _STANDARD and not _CHESS960.fullmatch(variant):
        raise ValueError(f"the variant {tags['Variant'][:40]!r} is neither standard chess nor Chess960")
    try:
        return Position(fen, chess960=variant not in _STANDARD or bool(_SHREDDER_RIGHTS.search(fen)))
    except InvalidFenError as error:
        raise ValueError(f"the FEN tag is wrong: {error}") from None


def _replay(scan: GameScan, start: Position | None) -> tuple[Game, int]:
    """The game, and the offset in the text of what breaks it."""
    try:
        game = Game(_starting_position(scan.tags) if start is None else start.copy(stack=False), scan.tags)
    except ValueError as error:
        game = Game(None, scan.tags)
        game.illegal = Illegal(1, "", "unreadable", str(error))
        return game, scan.first
    game.comments, game.annotations = scan.comments, scan.annotations
    game.recorded = (
        scan.result if scan.result not in ("", "*") else read_result(scan.tags.get("Result", "")) or "*"
    )
    made = push_all(game.position, scan.words)
    if made < len(scan.words):
        game.illegal = Illegal(made + 1, scan.words[made], *objection_to(game.position, scan.words[made]))
        return game, scan.offsets[made]
    if scan.fault:
        game.illegal = Illegal(made + 1, "", "unreadable", scan.fault)
    return game, scan.fault_offset


def _games(chunks: Iterable[str], start: Position | None = None) -> Iterator[Game]:
    source, text, at, line, more = iter(chunks), "", 0, 1, True
    while True:
        scan = GameScan(text, at)
        if scan.ran_out and more:
            line, pieces, missing = line + text.count("\n", 0, at), [text[at:]], len(text) - at
            if missing > MAX_GAME:
                raise ValueError(f"the game at line {line} is longer than {MAX_GAME} characters")
            while more and missing >= 0:  # at least doubling, or a long game would be scanned too often
                piece = next(source, None)
                pieces.append("\n" if piece is None else piece)
                more, missing = piece is not None, missing - len(pieces[-1])
            text, at = "".join(pieces), 0
            continue
        if scan.tags or scan.words or scan.result or scan.fault:
            game, offset = _replay(scan, start)
            if game.illegal:
                line, at = line + text.count("\n", 0, offset), scan.at - offset
                game.illegal, text = game.illegal._replace(line=line), text[offset:]
            else:
                at = scan.at
            yield game
        else:
            at = scan.at
        if scan.ran_out:
            return


def read_pgn(source: str | os.PathLike[str] | BinaryIO | TextIO) -> Iterator[Game]:
    """The games of a file or an open stream. A broken game comes with its `illegal` set, up to there."""
    if isinstance(source, str | os.PathLike):
        with open(source, "rb") as file:
            yield from _games(text_chunks(file))
    elif isinstance(source, io.TextIOBase):
        yield from _games(chunk.replace("\ufeff", "") for chunk in iter(lambda: source.read(CHUNK), ""))
    else:
        yield from _games(text_chunks(source))  # type: ignore[arg-type]


def read_moves(text: str, start: Position) -> Game:
    """The game of a list of moves, which may have numbers, comments and a result."""
    games = list(_games([text], start))
    if len(games) > 1:
        raise ValueError("the moves go on after the result")
    return games[0] if games else Game(start.copy(stack=False))


def move_number(ply: int) -> str:
    """`12.` or `12...`, for the move made after `ply` half-moves."""
    return f"{ply // 2 + 1}{'...' if ply % 2 else '.'}"


def one_line(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def complaint(file: str, number: int, game: Game) -> str:
    """Where and how a game breaks off: `games.pgn:41: game 3, 12...Nf6: the knight on d7 is pinned`."""
    assert game.illegal
    where = [f"{file}:{game.illegal.line}: game {number}"] if file else []
    if game.illegal.move:
        where.append(move_number(game.position.ply()) + game.illegal.move)
    return one_line(": ".join(filter(None, [", ".join(where), game.illegal.message])))


def _tag_lines(game: Game, result: str) -> Iterator[str]:
    root = game.position.root()
    tags = ROSTER | {"Result": result} | game.tags | {"Result": result}
    if root.chess960:
        tags["Variant"] = "Chess960"
    if root.chess960 or root.fen() != STARTING_FEN:
        tags |= {"SetUp": "1", "FEN": root.fen()}
    for name, value in tags.items():
        escaped = one_line(value).replace("\\", "\\\\").replace('"', '\\"')
        yield f'[{re.sub("[^A-Za-z0-9_]", "_", name)} "{escaped}"]'


def _movetext(game: Game) -> Iterator[str]:
    first, numbered = game.position.ply() - game.plies, False
    for made, san in enumerate(["", *game.san_moves()]):
        if san:
            ply = first + made - 1
            yield san if ply % 2 and numbered else f"{move_number(ply)} {san}"
        glyphs, opening, variations = game.annotations.get(made, "").partition("(")
        comment = one_line(game.comments.get(made, "")).replace("}", ")")
        yield from glyphs.split()
        if comment:
            yield from ["{" + comment + "}"] if len(comment) < LINE_WIDTH else f"{{{comment}}}".split()
        if opening:
            yield opening + variations
        numbered = bool(san) and not comment and not opening


def write_pgn(game: Game) -> str:
    """The game as text that ends with an empty line. Line breaks in tags and comments become spaces."""
    result, lines = game.verdict().result, [""]
    for token in [*_movetext(game), result]:
        # At the start of a line, these two would begin an escape or a tag.
        if lines[-1] and len(lines[-1]) + len(token) >= LINE_WIDTH and token[0] not in "%[":
            lines.append("")
        lines[-1] += f" {token}" if lines[-1] else token
    return "\n".join([*_tag_lines(game, result), "", *lines, "", ""])
