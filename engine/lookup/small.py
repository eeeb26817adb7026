"""The built-in tables: every ending of up to four men."""

import os
import sys
from functools import cache
from pathlib import Path
from typing import BinaryIO

from coachwhip.engine.core.chess import Move, SmallTables
from coachwhip.engine.core.rules.constants import BISHOP, KING, KNIGHT, QUEEN, ROOK
from coachwhip.engine.lookup.ranking import WIN, MissingTableError, Tables, after_move
from coachwhip.engine.rules.position import Position

BUILT_IN = Path(__file__).with_name("small.cwtb")
_MATING_MEN = ([QUEEN], [ROOK], [BISHOP, BISHOP], [KNIGHT, BISHOP])  # none of which can be spared


def mapping_of(file: BinaryIO) -> tuple[int, int]:
    """What the core needs to map an open file into memory: the system's handle, and the size."""
    handle = file.fileno()
    size = os.fstat(handle).st_size
    if sys.platform == "win32":
        import msvcrt

        handle = msvcrt.get_osfhandle(handle)
    return handle, size


def only_mate_ends_it(position: Position) -> bool:
    """Whether no capture or pawn move can be part of a win, so that a distance is that to mate."""
    men = sorted(code for code in position._pieces if 0 < code < 2 * KING)
    return len({code % 2 for code in men}) == 1 and [code // 2 for code in men] in _MATING_MEN


class SmallEndings(Tables):
    def __init__(self, path: Path = BUILT_IN) -> None:
        with open(path, "rb") as file:
            self.tables = SmallTables(*mapping_of(file))

    def holds(self, position: Position) -> bool:
        return self.tables.distance(position) is not None

    def probe_dtz(self, board: Position) -> int:
        distance = self.tables.distance(board)
        if distance is None:
            raise MissingTableError("the built-in tables have up to four men, and no castling")
        return distance

    def probe_wdl(self, board: Position) -> int:
        """No win with four men takes over fifty moves."""
        distance = self.probe_dtz(board)
        return WIN * ((distance > 0) - (distance < 0))

    def _winners_leeway(self, position: Position) -> int:
        return 0 if only_mate_ends_it(position) else super()._winners_leeway(position)

    def line_to_mate(self, position: Position, move: Move) -> tuple[Move, ...]:
        """The best play of both sides from this move on, in a win that `only_mate_ends_it`."""
        after = after_move(position, move)
        distance = self.probe_dtz(after)
        while moves := after.legal_moves:
            distance = -distance + (1 if distance > 0 else -1) or -1  # being mated counts as -1
            after.push(next(m for m in moves if self.tables.distance(after_move(after, m)) == distance))
        return tuple(after.move_stack)


@cache
def small_endings() -> SmallEndings:
    return SmallEndings()
