"""Runs a test suite: EPD with best moves (bm), moves to avoid (am) or mates (dm N, or bm #N).

A mate counts if the engine announces one that is no longer than the suite's.

examples:
  coachwhip solve wac.epd --movetime 0.1
  coachwhip solve mates.epd --nodes 1000000 --engine stockfish
"""

import json
import re
from contextlib import closing
from functools import partial
from typing import NamedTuple

from coachwhip.engine import Move, Position, Stop
from coachwhip.engine.games.epd import Record, read_epd
from coachwhip.engine.games.pgn import one_line
from coachwhip.engine.runtime.jobs import local_workers, run_in_order
from coachwhip.uci.cli.arguments import SECONDS, Arguments, Parser, add_threads, whole_number
from coachwhip.uci.cli.context import Context
from coachwhip.uci.client.spec import Spec, parse_spec
from coachwhip.uci.match.pairing import take_turn
from coachwhip.uci.match.players import FAILURES, Allowance, as_forfeit
from coachwhip.uci.match.pool import Pool

MARGIN_SECONDS = 10.0


class Problem(NamedTuple):
    name: str
    position: Position
    best: list[Move]
    avoid: list[Move]
    mate: int | None  # negative if the side to move is mated
    wanted: str


def configure(parser: Parser) -> None:
    parser.add_argument("file", metavar="FILE.epd")
    pace = parser.add_mutually_exclusive_group()
    pace.add_argument("--movetime", type=SECONDS, metavar="SECONDS", help="for each position (default: 1)")
    pace.add_argument("--nodes", type=whole_number(1, 10**12), metavar="N")
    parser.add_argument("--engine", default="self", help="as a player of `match` (default: self)")
    parser.add_argument("--chess960", action="store_true")
    parser.add_argument("--json", action="store_true")
    add_threads(parser)


def _problem(record: Record) -> Problem:
    position, operations, place = record
    given = {name: operations[name] for name in ("bm", "am", "dm") if operations.get(name)}
    if not given:
        raise ValueError(f"{place}: the line has no bm, am or dm")
    wanted = "; ".join(f"{name} {value}" for name, value in given.items())
    mate = given.pop("bm") if given.get("bm", "").startswith("#") else given.get("dm")
    try:
        if mate and not re.fullmatch(r"#?[-+]?\d{1,4}", mate):
            raise ValueError(f"{mate[:20]!r} is not a number of moves")
        best, avoid = (
            [position.parse_san(san) for san in given.get(name, "").replace(",", " ").split()]
            for name in ("bm", "am")
        )
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None
    if not position.legal_moves:
        raise ValueError(f"{place}: there is no legal move")
    return Problem(
        operations.get("id", place), position, best, avoid, int(mate.lstrip("#")) if mate else None, wanted
    )


def _attempt(problem: Problem, engine: Spec, allowance: Allowance, pool: Pool, stop: Stop) -> str | None:
    """What the engine answered, if that is wrong."""
    with pool.seat(engine, None) as seat, stop.calling(seat.player.interrupt):
        try:
            seat.player.new_game(problem.name, problem.position.chess960)
            move, info, _ = take_turn(seat.player, problem.position, allowance)
        except FAILURES as error:
            return as_forfeit(error, MARGIN_SECONDS).detail
        seat.sound = True
    mate = info.score if info and info.is_mate else 0
    mates = problem.mate is None or 0 < mate / (problem.mate or 1) <= 1
    if mates and move not in problem.avoid and (move in problem.best or not problem.best):
        return None
    return problem.position.san(move) + (f", mate {mate}" if mate else "")


def run(arguments: Arguments, context: Context) -> int:
    problems = [_problem(record) for record in read_epd(arguments.file, chess960=arguments.chess960)]
    if not problems:
        raise ValueError(f"there is no position in {arguments.file}")
    engine, allowance = (
        parse_spec(arguments.engine),
        Allowance(None, arguments.movetime, arguments.nodes, MARGIN_SECONDS),
    )
    tried, failed = 0, []
    with (
        closing(Pool()) as pool,
        local_workers(arguments.threads) as workers,
        context.progress("solving") as progress,
    ):
        tasks = (partial(_attempt, problem, engine, allowance, pool) for problem in problems)
        for tried, wrong in enumerate(run_in_order(tasks, workers, context.stop), 1):
            problem = problems[tried - 1]
            if wrong:
                failed.append(problem.name)
                if not arguments.json:
                    context.say(one_line(f"{problem.name}: {wrong} (wanted {problem.wanted})"))
            progress(tried, len(problems))
    if context.stop.is_set():
        context.remark("Stopped: the result is partial")
    result = {"positions": tried, "solved": tried - len(failed), "failed": failed}
    context.say(json.dumps(result) if arguments.json else "Solved: {solved} of {positions}".format(**result))
    return 0
