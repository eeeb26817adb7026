"""Lists every way to place kings, queens, rooks, bishops and knights so that none attacks another.

With no arguments it asks for the rows, the columns and the pieces. The answers may be piped in.

examples:
  coachwhip placements 3x3 KKR
  coachwhip placements 7 7 2K,2Q,2B,N --count
  coachwhip placements 12x12 12K --count
  coachwhip placements 8x8 8Q --distinct --format fen --output queens.txt
"""

import sys
import time
from argparse import ArgumentTypeError
from contextlib import nullcontext

from coachwhip.engine.core.puzzles.constants import MAX_SIDE
from coachwhip.engine.puzzles.arrangements import NO_LIMIT, STYLES, Listing
from coachwhip.engine.puzzles.counts import count_boards
from coachwhip.engine.puzzles.problem import Problem, read_problem, split_size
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
from coachwhip.uci.cli.timeleft import reporter

LONGEST_ANSWER = 1 << 16
PIPED_TYPOS = 10  # after which the input is plainly something else
USAGE = "placements needs a size and pieces, as in: placements 7x7 KKQQBBN"


def configure(parser: Parser) -> None:
    parser.add_argument("size", nargs="?", metavar="ROWSxCOLS", help="each from 1 to 32; or two words")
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


def _next_question(answers: list[str]) -> str | None:
    """Raises ValueError if the last answer is wrong. One answer may hold several, as `7x7 KKQ` does."""
    if not answers:
        return "Rows"
    if len(answers) == 1 and answers[0].isdecimal():
        whole_number(1, MAX_SIDE)(answers[0])
        return "Columns"
    if len(answers) == 2 and answers[0].isdecimal():
        whole_number(1, MAX_SIDE)(answers[1].split()[0])
    rows, columns, pieces = split_size(" ".join(answers))
    read_problem(rows, columns, pieces or "K")
    return None if pieces else "Pieces (like KKQQBBN)"


def _ask(context: Context) -> list[str]:
    answers: list[str] = []
    typos, typed = 0, sys.stdin.isatty()
    while question := _next_question(answers):
        if typed:
            print(f"{question}: ", end="", file=sys.stderr, flush=True)
        line = sys.stdin.buffer.readline(LONGEST_ANSWER)
        if len(line) == LONGEST_ANSWER:
            raise ValueError(f"an answer must be shorter than {LONGEST_ANSWER} bytes")
        if not line or (typos == PIPED_TYPOS and not typed):
            raise ValueError(f"the input gave no {question.split()[0].lower()}: {USAGE}")
        if answer := line.decode("utf-8-sig", "replace").strip():
            try:
                _next_question([*answers, answer])
                answers.append(answer)
            except (ValueError, ArgumentTypeError) as error:
                typos += 1
                context.remark(str(error))
    return answers


def _problem(arguments: Arguments, context: Context) -> Problem:
    if arguments.size is None and context.in_session:
        raise ValueError(USAGE)
    words = _ask(context) if arguments.size is None else [arguments.size, *arguments.pieces]
    rows, columns, pieces = split_size(" ".join(words))
    if not pieces:
        raise ValueError(USAGE)
    return read_problem(rows, columns, pieces)


def _count(problem: Problem, arguments: Arguments, context: Context) -> None:
    with context.results_to(arguments.output) as write:
        with (
            workers_for(arguments.threads, arguments.scheduler, context) as workers,
            context.progress("counting") as progress,
        ):
            report = reporter("Counting", progress, context)
            total = count_boards(
                problem, arguments.distinct, workers, context.stop, arguments.checkpoint, report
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
    if not arguments.count and (arguments.scheduler or arguments.checkpoint):
        raise ValueError("--scheduler and --checkpoint go with --count")
    if arguments.count and arguments.limit is not None:
        raise ValueError("--limit is for listing, not for --count")
    (_count if arguments.count else _list)(_problem(arguments, context), arguments, context)
    return 0
