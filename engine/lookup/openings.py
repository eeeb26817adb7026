"""The main openings: what they are called, and how commonly people play each move.

A row of `openings.tsv` gives an ECO code and a name to the position at the end of its moves. Its weight is a
rough guess at how many games in 10,000 follow the row to its end, and no longer row. A weight of 0 is for a
line that has a name but is no model of play: it names a game, and its moves do not count as known.
"""

from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

from coachwhip.engine.core.chess import Move
from coachwhip.engine.rules.position import Position


class Opening(NamedTuple):
    eco: str
    name: str  # the family, then any variation after a comma

    @property
    def family(self) -> str:
        return self.name.partition(",")[0]


class _Table(NamedTuple):
    """Keyed by position, so that transpositions meet."""

    names: dict[int, Opening]
    moves: dict[int, Counter[str]]  # in SAN, which also serves a Chess960 game from the usual start


@cache
def _table() -> _Table:
    table, start = _Table({}, defaultdict(Counter)), Position()
    for row in Path(__file__).with_suffix(".tsv").read_text("utf-8").splitlines()[1:]:
        eco, name, weight, moves = row.split("\t")
        position = start.copy()
        for san in moves.split():
            if int(weight):
                table.moves[position._key][san] += int(weight)
            position.push_san(san)
        table.names[position._key] = Opening(eco, name)
    return table


def opening_moves(position: Position) -> dict[Move, int]:
    """The table's moves here, the commonest first, each with a positive weight. Empty outside the table."""
    weights = _table().moves.get(position._key, Counter())
    return {position.parse_san(san): weight for san, weight in weights.most_common()}


def opening_of(position: Position) -> Opening | None:
    """The opening of the game that led here: the name of its last position that has one."""
    names, earlier = _table().names, position.copy()
    while earlier._key not in names and earlier._moves_made:
        earlier.pop()
    return names.get(earlier._key)
