"""Counts the leaves of the move tree, to prove a move generator.

examples:
  coachwhip perft 6
  coachwhip perft 5 --fen "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w" --moves "e2e4"
  coachwhip perft --suite standard.epd --max-depth 5
  coachwhip perft --suite --against ./my-engine      find the bug in your own generator
"""

from collections.abc import Iterable, Iterator

from coachwhip.engine import Move, Position
from coachwhip.engine.runtime.jobs import Workers
from coachwhip.engine.runtime.memory import MAX_HASH_MB
from coachwhip.perft.divide import MAX_DEPTH, Table, divide
from coachwhip.perft.hunt import Difference, hunt, shallow_first
from coachwhip.perft.suite import BUILT_IN, Case, check_suite, counts_of, read_suite
from coachwhip.uci.cli.arguments import (
    Arguments,
    Parser,
    add_checkpoint,
    add_position,
    add_scheduler,
    add_threads,
    whole_number,
    workers_for,
)
from coachwhip.uci.cli.context import Context
from coachwhip.uci.cli.gamefile import PositionFile, add_language

USUAL_COMPARISON_DEPTH = 3


def configure(parser: Parser) -> None:
    parser.add_argument("depth", nargs="?", type=whole_number(0, MAX_DEPTH), metavar="DEPTH")
    add_position(parser)
    parser.add_argument("--moves", default="", help='moves to make first, as in "e2e4 e7e5"')
    parser.add_argument(
        "--hash", type=whole_number(0, MAX_HASH_MB), default=64, metavar="MB", help="default: 64; 0 for none"
    )
    parser.add_argument(
        "--suite",
        nargs="?",
        const=BUILT_IN,
        metavar="FILE",
        help="check known counts (default: a built-in suite); with --against, any EPD or PGN",
    )
    parser.add_argument(
        "--max-depth", type=whole_number(1, MAX_DEPTH), metavar="N", help="go no deeper in a suite"
    )
    parser.add_argument("--against", metavar="ENGINE", help="compare with an engine that has `go perft`")
    add_language(parser)
    add_threads(parser)
    add_scheduler(parser)
    add_checkpoint(parser)


def show_divide(counts: Iterable[tuple[Move, int]], context: Context) -> None:
    total = 0
    for move, count in counts:
        context.say(f"{move}: {count}")
        total += count
    context.say(
        f"\nStopped: the count is partial, {total} so far"
        if context.stop.is_set()
        else f"\nNodes searched: {total}"
    )


def _check_usage(arguments: Arguments) -> None:
    if (arguments.depth is None) == (arguments.suite is None):
        raise ValueError("perft needs either a DEPTH or --suite")
    if arguments.suite and (arguments.fen or arguments.moves):
        raise ValueError("--suite takes its positions from the suite, not from --fen or --moves")
    if arguments.max_depth and not arguments.suite:
        raise ValueError("--max-depth goes with --suite")
    if arguments.checkpoint and (arguments.suite or arguments.against):
        raise ValueError("--checkpoint goes with a plain DEPTH, not with --suite or --against")


def run(arguments: Arguments, context: Context) -> int:
    _check_usage(arguments)
    table = Table(arguments.hash)
    if arguments.suite:
        return _with_suite(arguments, table, context)
    position = context.position(arguments.fen, chess960=arguments.chess960)
    for move in arguments.moves.split():
        position.push_uci(move)
    with workers_for(arguments.threads, arguments.scheduler, context) as workers:
        if arguments.against:
            return _compare([(position, arguments.depth)], arguments.against, table, workers, context)
        if arguments.depth == 0:
            context.say("\nNodes searched: 1")
            return 0
        with context.progress("perft") as progress:
            counts = divide(
                position, arguments.depth, table, workers, context.stop, arguments.checkpoint, progress
            )
            show_divide(counts, context)
    return 0


def _goals(file: PositionFile, max_depth: int | None) -> Iterator[tuple[Position, int]]:
    """A comparison needs no counts. Where there are some, they tell how deep it is feasible to go."""
    for record in file:
        try:
            deepest = max(counts_of(record), default=max_depth or USUAL_COMPARISON_DEPTH)
        except ValueError as error:
            file.skip(error)
        else:
            yield record.position, min(deepest, max_depth or MAX_DEPTH)


def _with_suite(arguments: Arguments, table: Table, context: Context) -> int:
    file, max_depth = (
        PositionFile(str(arguments.suite), context, arguments.chess960, arguments.language),
        arguments.max_depth,
    )
    with workers_for(arguments.threads, arguments.scheduler, context) as workers:
        if arguments.against and (goals := list(_goals(file, max_depth))):
            status = _compare(goals, arguments.against, table, workers, context)
        elif not arguments.against and (cases := list(read_suite(file, max_depth, file.skip))):
            status = _run_suite(cases, table, workers, context)
        else:
            raise ValueError(
                f"{arguments.suite} has no count to check"
                + (f" up to depth {max_depth}" if max_depth else "")
            )
    return 1 if file.skipped else status


def _run_suite(cases: list[Case], table: Table, workers: Workers, context: Context) -> int:
    passed = failed = 0
    with context.progress("perft suite") as progress:
        for wrong, case in zip(check_suite(cases, table, workers, context.stop), cases, strict=False):
            if wrong:
                counts = f"expected {wrong.expected}, counted {wrong.found}"
                context.say(f"{case.place}: depth {wrong.depth}: {counts} in {case.position.fen()}")
            passed, failed = passed + (not wrong), failed + bool(wrong)
            progress(passed + failed, len(cases))
    partial = f" (stopped: partial, of {len(cases)})" if context.stop.is_set() else ""
    context.say(f"Positions: {passed} right, {failed} wrong{partial}")
    return 1 if failed else 0


def _compare(
    goals: list[tuple[Position, int]], engine: str, table: Table, workers: Workers, context: Context
) -> int:
    from coachwhip.uci.client.client import Client, position_line
    from coachwhip.uci.client.process import ProcessError
    from coachwhip.uci.client.spec import parse_spec

    def ours(position: Position, depth: int) -> list[tuple[str, int]]:
        return [(str(move), count) for move, count in divide(position, depth, table, workers, context.stop)]

    def theirs(position: Position, depth: int) -> list[tuple[str, int]]:
        try:
            return client.divide(position, depth)
        except ProcessError as error:
            raise ProcessError(f"{error} (asked: {position_line(position)}; go perft {depth})") from None

    total, depth = sum(deepest for _, deepest in goals), 1
    with Client(parse_spec(engine)) as client, context.stop.calling(client.process.kill):
        client.greet()
        try:
            with context.progress(f"perft against {client.name}") as progress:
                for done, (position, depth) in enumerate(shallow_first(goals)):
                    progress(done, total)
                    difference = hunt(position, depth, ours, theirs)
                    if context.stop.is_set():
                        break
                    if difference:
                        context.say(_describe(difference, client.name))
                        return 1
        except ProcessError:
            if not context.stop.is_set():
                raise
    extent = f"up to depth {depth - 1} (stopped: partial; " if context.stop.is_set() else "("
    context.say(f"{client.name} agrees on every count {extent}positions: {len(goals)})")
    return 0


def _describe(difference: Difference, engine: str) -> str:
    position = difference.position
    lines = [
        f"{engine} differs here:\n\n{position}\n",
        f"Start: {position.root().fen()}",
        f"Moves: {' '.join(map(str, position.move_stack)) or '(none)'}",
        f"Position: {position.fen()}",
        *(f"Missing move: {move}" for move in difference.missing),
        *(f"Extra move: {move}" for move in difference.extra),
    ]
    if difference.miscount:
        depth, theirs, ours = difference.miscount
        lines.append(
            f"From the position before, it counts {theirs} leaves at depth {depth} here, not {ours}. Set up "
            "afresh it is right: suspect taking moves back, a hash table or bulk counting."
        )
    return "\n".join(lines)
