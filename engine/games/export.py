"""Writes a game in the export format of the PGN standard."""

import re
from collections.abc import Iterable, Iterator

from coachwhip.engine.core.chess import Move, rewind, san_at
from coachwhip.engine.games.game import Game
from coachwhip.engine.games.heading import ROSTER
from coachwhip.engine.games.node import move_number
from coachwhip.engine.games.tree import OPEN
from coachwhip.engine.rules.position import Position

LINE_WIDTH = 79

_STARTING_FEN = Position().fen()


def one_line(text: str) -> str:
    return text if text.isprintable() else re.sub("[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", text)


def _result(game: Game) -> str:
    """A game that is as it was read keeps the result that it was read with."""
    if game.recorded_plies == game.plies and not game.ruling:
        if game.recorded != "*":
            return game.recorded
        if not game.illegal and not game.board_verdict():
            return "*"
    return game.verdict().result


def _tag_lines(game: Game, result: str) -> Iterator[str]:
    root, tags = game.position.root(), game.tags | {"Result": result}
    if root.chess960:
        tags["Variant"] = "Chess960"
    if root.chess960 or root.fen() != _STARTING_FEN:
        tags |= {"SetUp": "1", "FEN": root.fen()}
    for name, value in (ROSTER | {"Result": result} | dict(sorted(tags.items()))).items():
        escaped = one_line(value).replace("\\", "\\\\").replace('"', '\\"')
        yield f'[{re.sub("[^A-Za-z0-9_]", "_", name)} "{escaped}"]'


def _comment(text: str) -> list[str]:
    """In the parts that a line may break between. At a line's start, `%` is an escape and `[` a tag."""
    text = "{" + one_line(text).replace("}", ")").strip() + "}"
    if len(text) < LINE_WIDTH - 8:  # with room for the brackets of variations
        return [text]
    return re.split(r"(?<! )(?<!\[%clk)(?<!\[%emt)(?<!\[%eval) +(?![ %]|\[[^%])", text)


def _movetext(game: Game) -> list[str]:
    position, words, opening, needs_number = game.position.root(), [""], "", True
    outer: list[tuple[int, Move]] = []
    for token in [*game.tokens(), game.unplayed]:
        if isinstance(token, Move):
            ply = position.ply()
            position.push(token)
            san = san_at(position, position._moves_made - 1)
            new, needs_number = [f"{move_number(ply)} {san}" if needs_number or ply % 2 == 0 else san], False
        elif isinstance(token, int):
            new = [f"${token}"]
        elif isinstance(token, str):
            if not token.strip():
                continue
            new, needs_number = _comment(token), True
        elif token == OPEN:
            move = position.pop()
            outer.append((position._moves_made, move))
            opening, needs_number = "(", True
            continue
        else:
            plies, move = outer.pop()
            rewind(position, plies)
            position.push(move)
            new, needs_number = [words.pop() + ")"] if len(words[-1]) < LINE_WIDTH else [")"], True
        words += opening + new[0], *new[1:]
        opening = ""
    return words[1:]


def _filled(words: Iterable[str]) -> list[str]:
    lines = [""]
    for word in words:
        if lines[-1] and len(lines[-1]) + len(word) >= LINE_WIDTH:
            lines.append("")
        lines[-1] += f" {word}" if lines[-1] else word
    return lines


def write_pgn(game: Game) -> str:
    """The game as text that ends with an empty line. Line breaks in tags and comments become spaces."""
    result = _result(game)
    return "\n".join([*_tag_lines(game, result), "", *_filled([*_movetext(game), result]), "", ""])
