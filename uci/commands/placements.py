"""Lists every way to place kings, queens, rooks, bishops and knights so that none attacks another.

With no arguments on a terminal, it asks for them.

examples:
  coachwhip placements 3x3 KKR
  coachwhip placements 7x7 2K,2Q,2B,N --count
  coachwhip placements 8x8 8Q --distinct --format fen --output queens.txt
"""

import sys
import time
from contextlib import nullcontext

from coachwhip.engine.puzzles.arrangements import NO_LIMIT, STYLES, Listing, count_boards
from coachwhip.engine.puzzles.problem import Problem, read_problem, read_size
from coachwhip.uci.cli.arguments import (
    Arguments,
    Parser,
    add_checkpoint,
    add_scheduler,
    add_threads,
    whole_number,
    workers_for,
)
from coachwhip.uci.cli.context import Context
from coachwhip.uci.cli.output import widen_pipe


def configure(parser: Parser) -> None:
    parser.add_argument("size", nargs="?", metavar="ROWSxCOLS", help="each from 1 to 32")
    parser.add_argument("pieces", nargs="*", metavar="PIECES", help="KKQQBBN or 2K,2Q,2B,N")
    parser.add_argument("--count", action="store_true", help="print only the number of boards")
    parser.add_argument(
        "--distinct", action="store_true", help="keep one of each set of rotations and reflections"
    )
    parser.add_argument("--limit", type=whole_number(0, NO_LIMIT), metavar="N", help="stop after N boards")
    parser.add_argument("--format", choices=list(STYLES), default="grid")
    parser.add_argument("--output", metavar="FILE", help="replaced only once the run has succeeded")
    add_threads(parser)
    add_scheduler(parser)
    add_checkpoint(parser)


def _ask(question: str) -> str:
    print(question, end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()


def _problem(arguments: Arguments, context: Context) -> Problem:
    if arguments.size is None and not context.in_session and sys.stdin.isatty():
        size = read_size(f"{_ask('Rows: ')}x{_ask('Columns: ')}")
        return read_problem(*size, _ask("Pieces (like KKQQBBN): "))
    if not arguments.pieces:
        raise ValueError("placements needs a size and pieces, as in: placements 7x7 KKQQBBN")
    return read_problem(*read_size(arguments.size), " ".join(arguments.pieces))


def _count(problem: Problem, arguments: Arguments, context: Context) -> None:
    with context.results_to(arguments.output) as write:
        with (
            workers_for(arguments.threads, arguments.scheduler, context) as workers,
            context.progress("counting") as progress,
        ):
            total = count_boards(
                problem, arguments.distinct, workers, context.stop, arguments.checkpoint, progress
            )
        if context.stop.is_set():
            context.remark(f"Stopped: the result is partial, at least {total} solutions")
        else:
            write(b"%d\n" % total)


def _list(problem: Problem, arguments: Arguments, context: Context) -> None:
    started, listing = time.perf_counter(), Listing(problem, STYLES[arguments.format], arguments.distinct)
    is_grid, on_screen = arguments.format == "grid", context.on_terminal and not arguments.output
    widen_pipe()
    with context.results_to(arguments.output) as write:
        with nullcontext() if on_screen else context.progress("listing") as progress:
            for chunk in listing.chunks(context.stop, arguments.limit):
                write(chunk)
                if progress:
                    progress(max(listing.share_done(), listing.shown / (arguments.limit or NO_LIMIT)), 1)
        total = f"{'Total solutions' if arguments.limit is None else 'Shown'}: {listing.shown}"
        ending = f"Elapsed: {time.perf_counter() - started:.3f} s\n{total}"
        if context.stop.is_set():
            ending, is_grid = f"Stopped: the result is partial, {listing.shown} solutions so far", False
        if is_grid:
            write(f"{ending}\n".encode())
    if arguments.output or not is_grid:
        context.remark(ending)


def run(arguments: Arguments, context: Context) -> int:
    problem = _problem(arguments, context)
    if not arguments.count and (arguments.scheduler or arguments.checkpoint):
        raise ValueError("--scheduler and --checkpoint go with --count")
    if arguments.count and arguments.limit is not None:
        raise ValueError("--limit is for listing, not for --count")
    (_count if arguments.count else _list)(problem, arguments, context)
    return 0
