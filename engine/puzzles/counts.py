"""Counts placements, by the method that suits the pieces."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from coachwhip.engine.puzzles.forecast import Report, forecasting
from coachwhip.engine.puzzles.plan import Plan
from coachwhip.engine.puzzles.problem import Problem, read_problem
from coachwhip.engine.puzzles.queens import plan_queens
from coachwhip.engine.puzzles.rookpolynomials import count_on_lines
from coachwhip.engine.puzzles.search import count_by_search, plan_search
from coachwhip.engine.puzzles.transfer import count_by_transfer, plan_transfer
from coachwhip.engine.runtime.checkpoint import job_of, run_counts
from coachwhip.engine.runtime.jobs import Workers, local_workers
from coachwhip.engine.runtime.stop import Stop

FEWEST_TO_TRANSFER = 5  # the search is quicker with fewer pieces


def _suits_lines(problem: Problem) -> bool:
    return set(problem.pieces) in ({"R"}, {"B"})


def _suits_transfer(problem: Problem) -> bool:
    return set(problem.pieces) <= {"K", "N"} and len(problem.pieces) >= FEWEST_TO_TRANSFER


def _plan(problem: Problem, begun_by_search: bool, stop: Stop) -> Plan:
    rows, columns, pieces = problem
    if set(pieces) == {"R"}:  # never searched, so its checkpoints need no name for the method
        return Plan("", [partial(count_on_lines, problem, 0)])
    if not begun_by_search:
        if _suits_lines(problem):
            return Plan("rook polynomials", [partial(count_on_lines, problem, 0)])
        if rows == columns and pieces == "Q" * rows:
            return plan_queens(rows)
        if _suits_transfer(problem) and (plan := plan_transfer(problem, stop)):
            return plan
    return plan_search(problem, stop)


def _count_unchanged(problem: Problem, symmetry: int, stop: Stop) -> int:
    if _suits_lines(problem):
        return count_on_lines(problem, symmetry, stop)
    if _suits_transfer(problem):
        with suppress(MemoryError):
            return count_by_transfer(problem, symmetry, stop)
    return count_by_search(problem, symmetry, stop)


def count_boards(
    problem: Problem,
    distinct: bool,
    workers: Workers,
    stop: Stop,
    checkpoint: Path | None = None,
    report: Report | None = None,
) -> int:
    """Only a part of the count if stopped. A checkpoint carries on with the method that began it.

    By Burnside's lemma, the distinct boards are the mean number of boards that a symmetry leaves unchanged.
    """
    if problem.is_plainly_impossible():
        return 0
    job = f"placements {problem}{' distinct' if distinct else ''}"
    plan = _plan(problem, job_of(checkpoint) == job, stop)
    if stop.is_set():
        return 0
    symmetries = len(problem.symmetries()) if distinct else 1
    tasks = plan.tasks + [partial(_count_unchanged, problem, index) for index in range(1, symmetries)]
    counts = []
    with forecasting(plan, workers, report) as task_done:
        for count in run_counts(
            f"{job} by {plan.name}" if plan.name else job, tasks, workers, stop, checkpoint
        ):
            counts.append(count)
            task_done()
    total = sum(counts[: len(plan.tasks)])
    if plan.modulus:
        total = total % plan.modulus if len(counts) >= len(plan.tasks) else 0
    return (total + sum(counts[len(plan.tasks) :])) // symmetries


def count_placements(
    rows: int, columns: int, pieces: str, *, distinct: bool = False, threads: int | None = None
) -> int:
    """The number of boards that `placements` would give, counted on `threads` threads or on all cores."""
    with local_workers(threads) as workers:
        return count_boards(read_problem(rows, columns, pieces), distinct, workers, Stop())
