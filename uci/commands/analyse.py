"""Shows a position's best lines as they deepen, or writes games back with scores and mistakes marked.

Scores are from White's side; +1.00 is an even chance of winning. With --depth or --nodes a position is
searched on one thread, so that the result is always the same.

examples:
  coachwhip analyse --fen "r1bqkb1r/pppp1ppp/2n2n2/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR w KQkq"
  coachwhip analyse games.pgn --output annotated.pgn
"""

import os
from functools import partial

from coachwhip.engine import Engine, Game, Limits, Line, write_pgn
from coachwhip.engine.core.rules.constants import MAX_DEPTH
from coachwhip.engine.games.pgn import complaint
from coachwhip.engine.review.review import annotate
from coachwhip.engine.review.scores import score_text
from coachwhip.engine.runtime.jobs import local_workers, run_in_order, usable_cores
from coachwhip.engine.search.engine import MAX_LINES, MAX_THREADS
from coachwhip.uci.cli.arguments import SECONDS, Arguments, Parser, add_position, add_threads, whole_number
from coachwhip.uci.cli.context import Context
from coachwhip.uci.cli.gamefile import numbered_games
from coachwhip.uci.version import NAME

POSITION_SECONDS = 5.0
GAME_NODES = 200_000
HASH_MB = 128
FIRST_DEPTH_SHOWN = 8
PLIES_SHOWN = 12


def configure(parser: Parser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE.pgn", help="- is stdin")
    add_position(parser)
    parser.add_argument("--lines", type=whole_number(1, MAX_LINES), default=3, metavar="N", help="default: 3")
    parser.add_argument(
        "--movetime", type=SECONDS, metavar="SECONDS", help=f"default for a position: {POSITION_SECONDS:g}"
    )
    parser.add_argument(
        "--nodes",
        type=whole_number(1, 10**15),
        metavar="N",
        help=f"default for each move of a game: {GAME_NODES}",
    )
    parser.add_argument("--depth", type=whole_number(1, MAX_DEPTH), metavar="N")
    parser.add_argument(
        "--output", metavar="FILE", help="for the annotated games; replaced only once all are done"
    )
    add_threads(parser)


def _show_position(limits: Limits, arguments: Arguments, context: Context) -> None:
    position = context.position(arguments.fen, chess960=arguments.chess960)
    if ending := Game(position).board_verdict():
        context.say(ending.explanation)
        return
    latest: list[Line] = []
    shown = 0

    def show(lines: list[Line], least_depth: int = FIRST_DEPTH_SHOWN) -> None:
        nonlocal latest, shown
        latest, best = lines, lines[0]
        if best.depth >= least_depth and best.depth > shown and best.bound == "exact":
            shown = best.depth
            context.say(f"Depth {shown}, {best.seconds:.2f} s, {best.nodes:,} nodes")
            for line in lines:
                moves = position.variation_san(line.moves[:PLIES_SHOWN])
                context.say(f"{score_text(line, position.turn):>8}  {moves}")

    threads = 1 if limits.depth or limits.nodes else arguments.threads or min(usable_cores(), MAX_THREADS)
    engine = Engine(hash_mb=HASH_MB, threads=threads)
    best = engine.search(position, limits, lines=arguments.lines, on_lines=show, stop=context.stop)
    show(latest, 0)
    context.say(f"Best move: {position.san(best.moves[0])}")


def _annotate_file(limits: Limits, arguments: Arguments, context: Context) -> int:
    """A broken game is reported, and then nothing takes the place of an existing --output."""
    if arguments.fen:
        raise ValueError("analyse takes a position or a file, not both")
    games = list(numbered_games(arguments.file, context))
    for source, number, game in games:
        if game.illegal:
            context.remark(f"{complaint(source, number, game)}; the game is left out")
    sound = [game for _, _, game in games if not game.illegal]
    if len(sound) < len(games) and arguments.output and os.path.isfile(arguments.output):
        raise ValueError(f"{arguments.output} exists, and is not replaced by a file that lacks games")
    tasks = (partial(annotate, game, limits) for game in sound)
    with (
        context.progress("analysing") as progress,
        context.results_to(arguments.output) as write,
        local_workers(arguments.threads) as workers,
    ):
        for done, game in enumerate(run_in_order(tasks, workers, context.stop), 1):
            game.tags.setdefault("Annotator", NAME)
            write(write_pgn(game).encode(errors="replace"))
            progress(done, len(sound))
    if context.stop.is_set():
        context.remark("Stopped: the result is partial")
    return int(len(sound) < len(games))


def run(arguments: Arguments, context: Context) -> int:
    limits = Limits(arguments.depth, arguments.nodes, arguments.movetime)
    if arguments.file:
        return _annotate_file(Limits(nodes=GAME_NODES) if limits.is_endless() else limits, arguments, context)
    if arguments.output:
        raise ValueError("--output goes with a FILE.pgn")
    _show_position(Limits(time=POSITION_SECONDS) if limits.is_endless() else limits, arguments, context)
    return 0
