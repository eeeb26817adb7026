"""Reviews games: what went wrong and why. Or shows the best lines of a position, or of each in an EPD file.

Games come back on stdout as PGN with the review in it, and a summary of each goes to stderr. Scores are from
White's side; +1.00 is an even chance of winning. With --depth or --nodes a position is searched on one
thread by default, so that the result is always the same.

examples:
  coachwhip analyse games.pgn --output reviewed.pgn
  coachwhip analyse games.pgn --player anna --report review.html --puzzles puzzles.pgn
  coachwhip analyse games.pgn --engine stockfish --json
  coachwhip analyse --fen "r1bqkb1r/pppp1ppp/2n2n2/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR w KQkq"
"""

import os
from collections.abc import Iterable
from itertools import chain

from coachwhip.engine import Game, Limits, Position
from coachwhip.engine.core.rules.constants import MAX_DEPTH
from coachwhip.engine.search.engine import MAX_LINES
from coachwhip.uci.cli.arguments import SECONDS, Arguments, Parser, add_position, add_threads, whole_number
from coachwhip.uci.cli.context import Context
from coachwhip.uci.cli.gamefile import Skips, add_language, numbered_games
from coachwhip.uci.client.spec import parse_spec
from coachwhip.uci.review.batch import Request, count_games, review_games
from coachwhip.uci.review.lines import DEFAULT_LINES, POSITION_SECONDS, show_positions

GAME_FLAGS = ("output", "json", "report", "puzzles", "player")


def configure(parser: Parser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="PGN or EPD; - is stdin")
    add_language(parser)
    parser.add_argument("--output", metavar="FILE", help="in place of stdout; replaced only once all is done")
    parser.add_argument("--json", action="store_true", help="a line of JSON for each game, not PGN")
    parser.add_argument("--report", metavar="FILE.html", help="write a page with a board for each game")
    parser.add_argument("--puzzles", metavar="FILE.pgn", help="write the tactics, for `play --drill`")
    parser.add_argument("--player", metavar="NAME", help="review this player's games, and add them up")
    add_position(parser)
    parser.add_argument(
        "--lines",
        type=whole_number(1, MAX_LINES),
        metavar="N",
        help=f"of a position (default: {DEFAULT_LINES})",
    )
    parser.add_argument(
        "--movetime",
        type=SECONDS,
        metavar="SECONDS",
        help=f"for each position (default: {POSITION_SECONDS:g}, or about 3 for a whole game)",
    )
    parser.add_argument("--nodes", type=whole_number(1, 10**15), metavar="N", help="for each position")
    parser.add_argument("--depth", type=whole_number(1, MAX_DEPTH), metavar="N", help="for each position")
    parser.add_argument("--engine", help="any UCI engine, named as a player of `match`")
    add_threads(parser)


def _refuse(arguments: Arguments, flags: Iterable[str], reason: str) -> None:
    for flag in flags:
        if getattr(arguments, flag) not in (None, False):
            raise ValueError(f"--{flag} {reason}")


def _check_paths(arguments: Arguments) -> None:
    """Only the reviewed PGN may take the place of the games that it was made from."""
    taken = {os.path.realpath(arguments.file): "the file of games"}
    for flag in ("report", "puzzles", "output"):
        if (name := getattr(arguments, flag)) is None:
            continue
        path = os.path.realpath(name)
        if not name:
            raise ValueError(f"--{flag} needs a file's name")
        in_place = flag == "output" and not arguments.json and path == os.path.realpath(arguments.file)
        if path in taken and not in_place and (os.path.isfile(path) or not os.path.exists(path)):
            raise ValueError(f"--{flag} {name} would replace {taken[path]}")
        taken[path] = f"that of --{flag}"


def _heading(number: int, line: Game) -> str:
    return f"{line.tags.get('Event', f'Position {number}')}: {line.position.fen()}"


def _show(
    positions: Iterable[tuple[str, Position]], limits: Limits, arguments: Arguments, context: Context
) -> None:
    _refuse(arguments, GAME_FLAGS, "goes with a file of games, not with a position")
    if arguments.engine is not None:
        _refuse(arguments, ["threads"], 'does not reach another engine: use --engine "NAME Threads=N"')
    show_positions(positions, limits, arguments.lines, arguments.engine, arguments.threads, context)


def run(arguments: Arguments, context: Context) -> int:
    arguments.engine = None if arguments.engine is None else parse_spec(arguments.engine)
    limits, name = Limits(arguments.depth, arguments.nodes, arguments.movetime), arguments.file
    if name is None:
        if arguments.language != "en":
            raise ValueError("--language goes with a file of games, not with a position")
        _show(
            [("", context.position(arguments.fen, chess960=arguments.chess960))], limits, arguments, context
        )
        return 0
    _refuse(arguments, ["fen"], "gives a position: analyse takes a position or a file, not both")
    _refuse(arguments, ["chess960"], "goes with --fen: in a file, Chess960 is recognised")
    skips = Skips(context)
    first = next(rest := numbered_games(name, context, arguments.language, skips.skip))
    games = chain([first], rest)
    if first[2].recorded_plies is None:  # no record of a game, but a line of EPD
        _show(
            ((_heading(number, game), game.position) for _, number, game in games), limits, arguments, context
        )
        return int(skips.skipped > 0)
    _refuse(arguments, ["lines"], "goes with a position, not with a file of games")
    _check_paths(arguments)
    given = {flag: getattr(arguments, flag) for flag in ("engine", "threads", *GAME_FLAGS)}
    request = Request(None if limits.is_endless() else limits, **given)
    total = 0
    if name != "-" and os.path.isfile(name):  # a pipe can be read only once
        total = count_games(numbered_games(name, context, arguments.language), request, context.stop)
    return review_games(games, total, request, context)
