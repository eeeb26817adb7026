"""Suites of positions with their known counts: `FEN ;D1 20 ;D2 400` on each line."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from coachwhip.engine import Position, Stop
from coachwhip.engine.games.epd import read_epd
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


def read_suite(path: str | Path, max_depth: int | None = None, *, chess960: bool = False) -> list[Case]:
    """The cases that have a count within `max_depth`."""
    cases = []
    for position, operations, place in read_epd(path, chess960=chess960):
        counts = {}
        for name, value in operations.items():
            if re.match(r"[Dd]\d", name):
                if (
                    not re.fullmatch(r"[Dd]\d\d? \d{1,40}", f"{name} {value}", re.ASCII)
                    or int(name[1:]) > MAX_DEPTH
                ):
                    raise ValueError(f"{place}: '{name[:9]} {value[:40]}' is not a count like 'D2 400'")
                counts[int(name[1:])] = int(value)
        if not counts:
            raise ValueError(f"{place}: the line has no count like ';D2 400'")
        if wanted := {depth: count for depth, count in counts.items() if depth <= (max_depth or MAX_DEPTH)}:
            cases.append(Case(place, position, wanted))
    if not cases:
        raise ValueError(f"{path} has no count to check" + (f" up to depth {max_depth}" if max_depth else ""))
    return cases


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
