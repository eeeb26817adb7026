"""Runs a test suite: EPD with best moves (bm), moves to avoid (am) or mates (dm N, or bm #N).

A mate counts if the engine announces one that is no longer than the suite's. Where the suite gives
points for moves, as the Strategic Test Suite does, they are added up.

examples:
  coachwhip solve wac.epd --movetime 0.1
  coachwhip solve mates.epd --nodes 1000000 --engine stockfish
"""

import json
import re
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import NamedTuple

from coachwhip.engine import Move, Position, Stop
from coachwhip.engine.games.epd import Record
from coachwhip.engine.runtime.jobs import local_workers, run_in_order
from coachwhip.uci.cli.arguments import SECONDS, Arguments, Parser, add_threads, whole_number
from coachwhip.uci.cli.context import Context
from coachwhip.uci.cli.gamefile import PositionFile, add_language
from coachwhip.uci.cli.text import inert_line
from coachwhip.uci.client.client import START_SECONDS
from coachwhip.uci.client.spec import Spec
from coachwhip.uci.match.pairing import take_turn
from coachwhip.uci.match.players import FAILURES, Allowance, as_forfeit, read_player
from coachwhip.uci.match.pool import Pool

MARGIN_SECONDS = 10.0
_POINTS = re.compile(r"([KQRBNOa-h][-Oa-h1-8x=QRBN+#]{1,7}) ?= ?(\d{1,6})", re.ASCII)


class Problem(NamedTuple):
    name: str
    position: Position
    best: list[Move]
    avoid: list[Move]
    mate: int | None  # negative if the side to move is mated
    points: dict[Move, int]
    wanted: str


class Attempt(NamedTuple):
    wrong: str  # what the engine answered, if that is wrong
    points: int = 0
    forfeited: bool = False


def configure(parser: Parser) -> None:
    parser.add_argument("file", metavar="FILE", help="EPD, or PGN with each game's first move as the best")
    pace = parser.add_mutually_exclusive_group()
    pace.add_argument("--movetime", type=SECONDS, metavar="SECONDS", help="for each position (default: 1)")
    pace.add_argument("--nodes", type=whole_number(1, 10**12), metavar="N")
    parser.add_argument("--engine", default="self", help="as a player of `match` (default: self)")
    parser.add_argument("--chess960", action="store_true")
    parser.add_argument("--json", action="store_true")
    add_language(parser)
    add_threads(parser)


def _points(record: Record, context: Context) -> dict[Move, int]:
    """From `c8 "10 2"; c9 "f4f5 d4e5"` (or `c7`, in SAN), else from `c0 "f5=10, Be5+=2"`."""
    position, operations, place = record
    moves, values = operations.get("c9", operations.get("c7", "")).split(), operations.get("c8", "").split()
    entries = operations.get("c0", "").replace(";", ",").split(",")
    if values and len(moves) == len(values):
        entries = [f"{move}={value}" for move, value in zip(moves, values, strict=True)]
    points = {}
    for found in filter(None, (_POINTS.fullmatch(entry.strip()) for entry in entries)):
        try:
            points[position.parse_san(found[1])] = int(found[2])
        except ValueError as error:
            context.remark(f"{place}: the points for {found[1]} are left out: {error}")
    return points


def _problem(record: Record, context: Context) -> Problem:
    position, operations, place = record
    given = {name: operations[name] for name in ("bm", "am", "dm") if operations.get(name)}
    if not given:
        raise ValueError(f"{place}: there is no bm, am or dm")
    if not position.legal_moves:
        raise ValueError(f"{place}: there is no legal move")
    bm_is_mate = given.get("bm", "").startswith("#")
    mate = given.get("bm" if bm_is_mate else "dm")
    if mate and not re.fullmatch(r"#?[-+]?\d{1,4}", mate):
        raise ValueError(f"{place}: {mate[:20]!r} is not a number of moves")
    return Problem(
        operations.get("id") or place,
        position,
        [] if bm_is_mate else record.moves("bm"),
        record.moves("am"),
        int(mate.lstrip("#")) if mate else None,
        _points(record, context),
        "; ".join(f"{name} {value}" for name, value in given.items()),
    )


def _problems(file: PositionFile, context: Context) -> Iterator[Problem]:
    for record in file:
        try:
            yield _problem(record, context)
        except ValueError as error:
            file.skip(error)


def _start(engine: Spec, chess960: bool, pool: Pool, stop: Stop) -> None:
    """An engine that cannot even start has no score."""
    with pool.seat(engine, chess960) as seat, stop.calling(seat.player.interrupt):
        try:
            seat.player.new_game("", chess960)
        except FAILURES as error:
            raise ValueError(as_forfeit(error, START_SECONDS).detail) from None
        seat.sound = True


def _attempt(problem: Problem, engine: Spec, allowance: Allowance, pool: Pool, stop: Stop) -> Attempt:
    position = problem.position
    with pool.seat(engine, position.chess960) as seat, stop.calling(seat.player.interrupt):
        try:
            seat.player.new_game(problem.name, position.chess960)
            move, info, _ = take_turn(seat.player, position, allowance)
        except FAILURES as error:
            return Attempt(as_forfeit(error, START_SECONDS).detail, forfeited=True)
        seat.sound = True
    mate = info.score if info and info.is_mate else 0
    mates = problem.mate is None or 0 < mate / (problem.mate or 1) <= 1
    right = mates and move not in problem.avoid and (move in problem.best or not problem.best)
    answer = position.san(move) + (f", mate {mate}" if mate else "")
    return Attempt("" if right else answer, problem.points.get(move, 0))


def _report(tried: list[tuple[Problem, Attempt]], as_json: bool) -> str:
    failed = [problem.name for problem, attempt in tried if attempt.wrong]
    result: dict[str, object] = {
        "positions": len(tried),
        "solved": len(tried) - len(failed),
        "failed": failed,
    }
    text = "Solved: {solved} of {positions}".format(**result)
    if most := sum(max(problem.points.values(), default=0) for problem, _ in tried):
        points = sum(attempt.points for _, attempt in tried)
        result |= {"points": points, "max_points": most}
        text = f"Points: {points} of {most} ({points / most:.1%})\n{text}"
    return json.dumps(result) if as_json else text


def run(arguments: Arguments, context: Context) -> int:
    file = PositionFile(arguments.file, context, arguments.chess960, arguments.language, puzzles=True)
    if not (problems := list(_problems(file, context))):
        raise ValueError(f"there is nothing to solve in {arguments.file}")
    engine = read_player(arguments.engine)
    allowance = Allowance(None, arguments.movetime, arguments.nodes, MARGIN_SECONDS)
    tried: list[tuple[Problem, Attempt]] = []
    with (
        closing(Pool()) as pool,
        local_workers(arguments.threads) as workers,
        context.progress("solving") as progress,
    ):
        _start(engine, problems[0].position.chess960, pool, context.stop)
        tasks = (partial(_attempt, problem, engine, allowance, pool) for problem in problems)
        for attempt, problem in zip(run_in_order(tasks, workers, context.stop), problems, strict=False):
            tried.append((problem, attempt))
            if attempt.forfeited:
                context.remark(f"{engine.name} forfeits {inert_line(problem.name)}: {attempt.wrong}")
            elif attempt.wrong and not arguments.json:
                context.say(inert_line(f"{problem.name}: {attempt.wrong} (wanted {problem.wanted})"))
            progress(len(tried), len(problems))
    if context.stop.is_set():
        context.remark("Stopped: the result is partial")
    context.say(_report(tried, arguments.json))
    return int(file.skipped > 0 or any(attempt.forfeited for _, attempt in tried))
