"""Replays games, and says who won and why. Exit status 1 means an illegal or unreadable move.

examples:
  coachwhip referee games.pgn
  coachwhip referee --moves "f3 e5 g4 Qh4"
  coachwhip referee --moves "O-O" --fen "4k3/8/8/8/8/8/5r2/4K2R w K" --json
"""

import json
import time
from collections.abc import Iterator, Sequence
from json.encoder import encode_basestring_ascii as quoted

from coachwhip.engine.core.chess import lost_pieces
from coachwhip.engine.games.epd import OnError
from coachwhip.engine.games.game import Game
from coachwhip.engine.games.pgn import complaint, read_moves
from coachwhip.uci.cli.arguments import Arguments, Parser, add_position
from coachwhip.uci.cli.context import Context
from coachwhip.uci.cli.gamefile import Skips, add_language, numbered_games
from coachwhip.uci.cli.text import inert_line

FLUSH_SECONDS = 0.05


def configure(parser: Parser) -> None:
    parser.add_argument(
        "files", nargs="*", metavar="FILE.pgn", help="PGN or EPD, compressed or not; - is stdin"
    )
    parser.add_argument("--moves", help="one game, in SAN or coordinates")
    add_position(parser)
    add_language(parser)
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each game")


def _games(arguments: Arguments, context: Context, on_error: OnError) -> Iterator[tuple[str, int, Game]]:
    if bool(arguments.files) == (arguments.moves is not None):
        raise ValueError("referee needs either a FILE.pgn or --moves")
    if not arguments.files:
        start = context.position(arguments.fen, chess960=arguments.chess960)
        yield "", 1, read_moves(arguments.moves, start, arguments.language)
    elif arguments.fen or arguments.chess960:
        raise ValueError("--fen and --chess960 go with --moves: a file's games have their own tags")
    for name in arguments.files:
        yield from numbered_games(name, context, arguments.language, on_error)


def _as_text(file: str, number: int, game: Game) -> str:
    result, _, explanation = verdict = game.verdict()
    players = f", {game.tags['White']} - {game.tags.get('Black', '?')}" if "White" in game.tags else ""
    players = players if players.isprintable() else inert_line(players)
    text = f"Game {number}{players}: {result}. {explanation} (half-moves: {game.plies})"
    if game.illegal:
        text += f"\n  {complaint(file, number, game)}"
    for warning in game.warnings(verdict):
        text += f"\n  warning: {warning}"
    return text


def _words(words: Sequence[str]) -> str:
    return '["' + '", "'.join(words) + '"]' if words else "[]"


def _as_json(file: str, number: int, game: Game) -> str:
    """Put together by hand, as `json.dumps` takes longer than reading the game. Chess needs no escapes."""
    verdict, position = game.verdict(), game.position
    white, black, warning = game.tags.get("White"), game.tags.get("Black"), "; ".join(game.warnings(verdict))
    return (
        f'{{"result": "{verdict.result}", "termination": "{verdict.termination}", "plies": {game.plies}, '
        f'"fen": "{position.fen()}", "moves": {_words(game.san_moves())}, "captured": '
        f'{{"white": {_words(lost_pieces(position, True))}, '
        f'"black": {_words(lost_pieces(position, False))}}}, '
        f'"illegal": {json.dumps(game.illegal._asdict()) if game.illegal else "null"}, '
        f'"warning": {quoted(warning) if warning else "null"}, "game": {number}, '
        f'"file": {quoted(file) if file else "null"}, "white": {"null" if white is None else quoted(white)}, '
        f'"black": {"null" if black is None else quoted(black)}}}'
    )


def run(arguments: Arguments, context: Context) -> int:
    describe = _as_json if arguments.json else _as_text
    unsaid: list[str] = []
    status, said_at, skips = 0, 0.0, Skips(context)
    try:
        for file, number, game in _games(arguments, context, skips.skip):
            if context.stop.is_set():
                context.remark("Stopped: the result is partial")
                break
            unsaid.append(describe(file, number, game))
            status |= game.illegal is not None
            if file == "stdin" or time.monotonic() - said_at > FLUSH_SECONDS:
                text, unsaid, said_at = "\n".join(unsaid), [], time.monotonic()
                context.say(text)
    finally:
        if unsaid:
            context.say("\n".join(unsaid))
    return status or int(skips.skipped > 0)
