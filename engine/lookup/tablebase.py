"""Syzygy endgame tables: results for the search, and distances that choose among the moves at the root."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from coachwhip.engine.core.chess import Move, ResultTables
from coachwhip.engine.core.rules.constants import FIFTY_MOVES, PAWN, TABLEBASE_MEN, TABLEBASE_WIN
from coachwhip.engine.lookup.tablefile import (
    BLACK_TO_MOVE,
    DISTANCES,
    LOSSES_IN_PLIES,
    RESULTS,
    WINS_IN_PLIES,
    Table,
)
from coachwhip.engine.rules.position import Position

WIN = 2
ZEROING_NOW = {2: 1, 1: 101, 0: 0, -1: -101, -2: -1}  # by result, the distance if the move itself zeroes
_MAP_OF_RESULT = {2: 0, -2: 1, 1: 2, -1: 3}
_NAME = re.compile("KQ*R*B*N*P*vKQ*R*B*N*P*")
_CERTAIN = 1 << 20


class NotInTables(LookupError):
    pass


class RootMove(NamedTuple):
    rank: int  # the search chooses among the moves of the highest
    score: int | None  # None where the fifty-move rule may yet change the result


def _sides(position: Position) -> list[str]:
    board = position.board_fen()
    return [
        "".join(letter * board.count(case(letter)) for letter in "KQRBNP") for case in (str.upper, str.lower)
    ]


def _zeroes(position: Position, move: Move) -> bool:
    return position.is_capture(move) or position.piece_type_at(move.from_square) == PAWN


class Tablebases:
    """The tables in some folders, separated as in PATH. What is wrong with them gathers in `remarks`."""

    def __init__(self, folders: str) -> None:
        self.remarks: list[str] = []
        self._paths: dict[str, Path] = {}
        for folder in filter(
            None, (name.strip().strip('"') for name in re.split(f"[;{os.pathsep}]", folders))
        ):
            try:
                for path in sorted(Path(folder).expanduser().iterdir()):
                    if _NAME.fullmatch(path.stem) and 3 < len(path.stem) <= TABLEBASE_MEN + 1:
                        self._paths.setdefault(path.name, path)
            except OSError as error:
                self.remarks.append(f"error: SyzygyPath: {folder}: {error.strerror}")
        self._tables: dict[str, Table | None] = {}
        files = {
            name: table.file for name in self._paths if name.endswith(RESULTS) and (table := self._open(name))
        }
        self.results = ResultTables(files)
        men = max((len(name) - len(RESULTS) - 1 for name in files), default=0)
        distances = sum(name.endswith(DISTANCES) for name in self._paths)
        self.remarks.append(
            f"Syzygy: found {len(files)} WDL and {distances} DTZ tables"
            + (f", up to {men} men" if men else "")
        )

    def _open(self, name: str) -> Table | None:
        if name not in self._tables:
            try:
                self._tables[name] = Table(self._paths[name])
            except (ValueError, OSError) as error:
                self._give_up(name, getattr(error, "strerror", None) or str(error))
        return self._tables[name]

    def _give_up(self, name: str, why: str) -> None:
        self._tables[name] = None
        self.remarks.append(f"error: {self._paths[name]} is not used: {why}")

    def take_remarks(self) -> list[str]:
        """Call between searches. A table in which the last search met nonsense is dropped."""
        if damaged := self.results.take_damaged():
            self._give_up(damaged, "its data is damaged")
            self.results = ResultTables(
                {name: t.file for name, t in self._tables.items() if t and name.endswith(RESULTS)}
            )
        remarks, self.remarks = self.remarks, []
        return remarks

    def result(self, position: Position) -> int:
        """2 for a win of the side to move, 1 if that takes over fifty moves, 0 for a draw, and so on."""
        result = self.results.probe(position)
        if result is None:
            raise NotInTables
        return result

    def _stored_distance(self, position: Position, result: int) -> int | None:
        """None if the table holds only the other side to move."""
        white, black = _sides(position)
        name = next(
            (n for n in (f"{white}v{black}{DISTANCES}", f"{black}v{white}{DISTANCES}") if n in self._paths),
            None,
        )
        table = name and self._open(name)
        if not name or not table:
            raise NotInTables
        file, white_moves, value = table.file.look_up(position)
        part = table.parts[file]
        if bool(part.flags & BLACK_TO_MOVE) == white_moves and (white != black or "P" in white):
            return None
        distances = part.maps[_MAP_OF_RESULT[result]] if part.maps else range(4096)
        if not 0 <= value < len(distances):
            self._give_up(name, "its data is damaged")
            raise NotInTables
        in_plies = part.flags & {WIN: WINS_IN_PLIES, -WIN: LOSSES_IN_PLIES}.get(result, 0)
        return ZEROING_NOW[result] + distances[value] * (1 if in_plies else 2) * (1 if result > 0 else -1)

    def _distance_by(self, position: Position, move: Move, nested: bool = False) -> int:
        zeroes, after = _zeroes(position, move), position.copy(stack=False)
        after.push(move)
        if zeroes or after.is_checkmate():
            return ZEROING_NOW[-self.result(after)]
        distance = -self.distance(after, nested)
        return distance + (distance > 0) - (distance < 0)

    def distance(self, position: Position, nested: bool = False) -> int:
        """The plies to the next capture, pawn move or mate, signed as the result. It may be one too low."""
        result = self.result(position)
        if not result:
            return 0
        moves = position.legal_moves
        zeroing = [move for move in moves if _zeroes(position, move)]
        if len(zeroing) == len(moves) or (
            result > 0 and any(self._distance_by(position, m) == ZEROING_NOW[result] for m in zeroing)
        ):
            return ZEROING_NOW[result]  # a table may store anything for these
        if (stored := self._stored_distance(position, result)) is not None:
            return stored
        distances = [] if nested else [self._distance_by(position, move, True) for move in moves]
        if not any(distance * result > 0 for distance in distances):
            raise NotInTables  # tables that contradict each other
        return min(distance for distance in distances if distance * result > 0)

    def _by_distance(self, position: Position, move: Move, must_hurry: bool) -> RootMove:
        """Any win that surely comes in time is as good as another, and the search picks the prettiest."""
        distance = self._distance_by(position, move)
        plies = abs(distance) + (0 if _zeroes(position, move) else position.halfmove_clock)
        if distance > 0 and plies < FIFTY_MOVES and not must_hurry:
            return RootMove(_CERTAIN, TABLEBASE_WIN)
        sign = (distance > 0) - (distance < 0)
        return RootMove(sign * (_CERTAIN - plies), sign * (TABLEBASE_WIN if plies <= FIFTY_MOVES else 1))

    def _by_result(self, position: Position, move: Move) -> RootMove:
        after = position.copy(stack=False)
        after.push(move)
        result = -self.result(after)
        if abs(result) < WIN:
            return RootMove(result, result)
        return RootMove(result, None if after.halfmove_clock else result // WIN * TABLEBASE_WIN)

    def rank_moves(self, position: Position, moves: list[Move]) -> tuple[dict[Move, RootMove], bool]:
        """What the tables say of each move, if anything, and whether that comes from distances."""
        if self.results.probe(position) is None:
            return {}, False
        earlier, has_repeated = position.copy(stack=min(position.halfmove_clock, FIFTY_MOVES)), False
        while earlier._moves_made and not (has_repeated := earlier.is_repetition(2)):
            earlier.pop()
        recent = position.copy(stack=FIFTY_MOVES)
        drawn = [
            move
            for move in moves
            if recent._holds_after(move, lambda: recent.is_repetition() or recent.is_fifty_moves())
        ]
        for exact in (True, False):
            try:
                ranked = {
                    m: self._by_distance(position, m, has_repeated) if exact else self._by_result(position, m)
                    for m in moves
                }
            except NotInTables:
                continue
            return ranked | dict.fromkeys(drawn, RootMove(0, 0)), exact
        return {}, False
