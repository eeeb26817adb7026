"""Replays games, and says who won and why. Exit status 1 means an illegal or unreadable move.

examples:
  coachwhip referee games.pgn
  coachwhip referee --moves "f3 e5 g4 Qh4"
  coachwhip referee --moves "O-O" --fen "4k3/8/8/8/8/8/5r2/4K2R w K" --json
"""

import json
import time
from collections.abc import Iterator

from coachwhip.engine import BLACK, WHITE
from coachwhip.engine.games.game import Game
from coachwhip.engine.games.pgn import complaint, one_line, read_moves
from coachwhip.uci.cli.arguments import Arguments, Parser, add_position
from coachwhip.uci.cli.context import Context
from coachwhip.uci.cli.gamefile import numbered_games

FLUSH_SECONDS = 0.05


def configure(parser: Parser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE.pgn", help="- is stdin")
    parser.add_argument("--moves", help="one game, in SAN or coordinates")
    add_position(parser)
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each game")


def _games(arguments: Arguments, context: Context) -> Iterator[tuple[str, int, Game]]:
    if bool(arguments.files) == (arguments.moves is not None):
        raise ValueError("referee needs either a FILE.pgn or --moves")
    if not arguments.files:
        yield "", 1, read_moves(arguments.moves, context.position(arguments.fen, chess960=arguments.chess960))
    elif arguments.fen or arguments.chess960:
        raise ValueError("--fen and --chess960 go with --moves: a file's games have their own tags")
    for name in arguments.files:
        yield from numbered_games(name, context)


def _as_text(file: str, number: int, game: Game) -> str:
    result, _, explanation = game.verdict()
    players = f", {game.tags['White']} - {game.tags.get('Black', '?')}" if "White" in game.tags else ""
    lines = [one_line(f"Game {number}{players}: {result}. {explanation} (half-moves: {game.plies})")]
    if game.illegal:
        lines.append(f"  {complaint(file, number, game)}")
    if warning := game.warning():
        lines.append(f"  warning: {warning}")
    return "\n".join(lines)


def _as_json(file: str, number: int, game: Game) -> str:
    verdict = game.verdict()
    return json.dumps(
        {
            "result": verdict.result,
            "termination": verdict.termination,
            "plies": game.plies,
            "fen": game.position.fen(),
            "moves": game.san_moves(),
            "captured": {
                side: [piece.symbol() for piece in game.captured(color)]
                for side, color in (("white", WHITE), ("black", BLACK))
            },
            "illegal": game.illegal and game.illegal._asdict(),
            "warning": game.warning(),
            "game": number,
            "file": file or None,
            "white": game.tags.get("White"),
            "black": game.tags.get("Black"),
        }
    )


def run(arguments: Arguments, context: Context) -> int:
    describe = _as_json if arguments.json else _as_text
    unsaid: list[str] = []
    status, said_at = 0, 0.0
    try:
        for file, number, game in _games(arguments, context):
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
    return status
