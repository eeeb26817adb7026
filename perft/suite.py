"""Suites of positions with their known counts: `FEN ;D1 20 ;D2 400` on each line."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from coachwhip.engine import Position, Stop
from coachwhip.engine.games.epd import OnError, Record
from coachwhip.engine.runtime.jobs import Workers, run_in_order
from coachwhip.perft.divide import MAX_DEPTH, Table

BUILT_IN = Path(__file__).with_name("suite.epd")


class Case(NamedTuple):
    place: str
    position: Position
    counts: dict[int, int]  # by depth


class Miscount(NamedTuple):
    depth: int
    expected: int
    found: int


def counts_of(record: Record) -> dict[int, int]:
    counts = {}
    for name, value in record.operations.items():
        if re.match(r"[Dd]\d", name):
            if (
                not re.fullmatch(r"[Dd]\d\d? \d{1,40}", f"{name} {value}", re.ASCII)
                or int(name[1:]) > MAX_DEPTH
            ):
                raise ValueError(f"{record.place}: '{name[:9]} {value[:40]}' is not a count like 'D2 400'")
            counts[int(name[1:])] = int(value)
    return counts


def read_suite(records: Iterable[Record], max_depth: int | None, on_error: OnError) -> Iterator[Case]:
    """The cases that have a count within `max_depth`."""
    for record in records:
        try:
            if not (counts := counts_of(record)):
                raise ValueError(f"{record.place}: there is no count like ';D2 400'")
        except ValueError as error:
            on_error(error)
            continue
        if wanted := {depth: count for depth, count in counts.items() if depth <= (max_depth or MAX_DEPTH)}:
            yield Case(record.place, record.position, wanted)


def _check(table: Table, case: Case, stop: Stop) -> Miscount | None:
    for depth, expected in sorted(case.counts.items()):
        found = table.count(case.position, depth, stop)
        if found != expected:
            return Miscount(depth, expected, found)
    return None


def check_suite(
    cases: Iterable[Case], table: Table, workers: Workers, stop: Stop
) -> Iterator[Miscount | None]:
    """For each case, its shallowest wrong count or None."""
    return run_in_order((partial(_check, table, case) for case in cases), workers, stop)
