"""Syzygy endgame tables: the files of some folders, and what they say of a position."""

import os
import re
from pathlib import Path
from typing import Self

from coachwhip.engine.core.chess import ResultTables
from coachwhip.engine.core.rules.constants import FIFTY_MOVES, TABLEBASE_MEN
from coachwhip.engine.lookup.ranking import WIN, ZEROING_NOW, MissingTableError, Tables, after_move, zeroes
from coachwhip.engine.lookup.tablefile import (
    BLACK_TO_MOVE,
    DISTANCES,
    LOSSES_IN_PLIES,
    MAGICS,
    RESULTS,
    WINS_IN_PLIES,
    Table,
)
from coachwhip.engine.rules.position import Position

_MAP_OF_RESULT = {2: 0, -2: 1, 1: 2, -1: 3}
_NAME = re.compile("KQ*R*B*N*P*vKQ*R*B*N*P*")
_DAMAGED = "its data is damaged, or it has changed since it was opened"


def _sides(position: Position) -> list[str]:
    board = position.board_fen()
    return [
        "".join(letter * board.count(case(letter)) for letter in "KQRBNP") for case in (str.upper, str.lower)
    ]


def is_table_name(path: Path) -> bool:
    return (
        path.suffix in MAGICS and bool(_NAME.fullmatch(path.stem)) and 3 < len(path.stem) <= TABLEBASE_MEN + 1
    )


def table_files(folder: str | os.PathLike[str]) -> list[Path]:
    return sorted(filter(is_table_name, Path(folder).expanduser().absolute().iterdir()))


class Tablebase(Tables):
    """Given `folders`, as the option SyzygyPath has them, what is wrong there gathers in `remarks`."""

    def __init__(self, folders: str = "") -> None:
        self.remarks: list[str] = []
        self._paths: dict[str, Path] = {}
        self._tables: dict[str, Table | None] = {}
        self._gather_results()
        for folder in filter(
            None, (name.strip().strip('"') for name in re.split(f"[;{os.pathsep}]", folders))
        ):
            try:
                self.add_directory(folder)
            except OSError as error:
                self.remarks.append(f"error: SyzygyPath: {folder}: {error.strerror}")
        if folders:
            self.remarks.append(self._summary())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._paths, self._tables = {}, {}
        self._gather_results()

    def add_directory(
        self, directory: str | os.PathLike[str], *, load_wdl: bool = True, load_dtz: bool = True
    ) -> int:
        """Adds the tables that are not there yet, and returns how many files the folder has."""
        found = [
            path for path in table_files(directory) if (load_wdl if path.suffix == RESULTS else load_dtz)
        ]
        self._paths = {path.name: path for path in found} | self._paths
        self._gather_results()
        return len(found)

    def _result_tables(self) -> dict[str, Table]:
        return {name: table for name in self._paths if name.endswith(RESULTS) and (table := self._open(name))}

    def _gather_results(self) -> None:
        self.results = ResultTables({name: table.file for name, table in self._result_tables().items()})

    def _summary(self) -> str:
        sizes = [len(name) - len(RESULTS) - 1 for name in self._result_tables()]
        distances = sum(name.endswith(DISTANCES) for name in self._paths)
        reach = f", up to {max(sizes)} men" if sizes else ""
        return f"Syzygy: found {len(sizes)} WDL and {distances} DTZ tables{reach}"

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
            self._give_up(damaged, _DAMAGED)
            self._gather_results()
        remarks, self.remarks = self.remarks, []
        return remarks

    def _winners_leeway(self, position: Position) -> int:
        return FIFTY_MOVES  # with many men, only the search can find the way to mate

    def _missing(self, position: Position, suffix: str) -> MissingTableError:
        if position.castling_rights:
            return MissingTableError(f"tables hold no position with castling rights: {position.fen()}")
        return MissingTableError(f"a {suffix} table is missing or damaged for {position.fen()}")

    def holds(self, position: Position) -> bool:
        return self.results.probe(position) is not None

    def probe_wdl(self, board: Position) -> int:
        result = self.results.probe(board)
        if result is None:
            raise self._missing(board, RESULTS)
        return result

    def get_wdl(self, board: Position, default: int | None = None) -> int | None:
        result = self.results.probe(board)
        return default if result is None else result

    def _stored_distance(self, position: Position, result: int) -> int | None:
        """None if the table holds only the other side to move."""
        white, black = _sides(position)
        name = next(
            (n for n in (f"{white}v{black}{DISTANCES}", f"{black}v{white}{DISTANCES}") if n in self._paths),
            None,
        )
        table = name and self._open(name)
        if not name or not table:
            raise self._missing(position, DISTANCES)
        file, white_moves, value = table.file.look_up(position)
        part = table.parts[file]
        if bool(part.flags & BLACK_TO_MOVE) == white_moves and (white != black or "P" in white):
            return None
        distances = part.maps[_MAP_OF_RESULT[result]] if part.maps else range(4096)
        if not 0 <= value < len(distances):
            self._give_up(name, _DAMAGED)
            raise self._missing(position, DISTANCES)
        in_plies = part.flags & {WIN: WINS_IN_PLIES, -WIN: LOSSES_IN_PLIES}.get(result, 0)
        return ZEROING_NOW[result] + distances[value] * (1 if in_plies else 2) * (1 if result > 0 else -1)

    def _direct_distance(self, position: Position) -> int | None:
        """None if the table holds only the other side to move."""
        result = self.probe_wdl(position)
        if not result:
            return 0
        moves = position.legal_moves
        zeroing = [move for move in moves if zeroes(position, move)]
        if len(zeroing) == len(moves) or (
            result > 0 and any(self._distance_by(position, m) == ZEROING_NOW[result] for m in zeroing)
        ):
            return ZEROING_NOW[result]  # a table may store anything for these
        return self._stored_distance(position, result)

    def probe_dtz(self, board: Position) -> int:
        """As Syzygy's tables round, it may be one too low."""
        if (direct := self._direct_distance(board)) is not None:
            return direct
        result, distances = self.probe_wdl(board), []
        for move in board.legal_moves:
            after = after_move(board, move)
            if zeroes(board, move) or after.is_checkmate():
                distances.append(self._distance_by(board, move))
            elif theirs := self._direct_distance(after):
                distances.append(-theirs - (1 if theirs > 0 else -1))
        if not any(distance * result > 0 for distance in distances):
            raise self._missing(board, DISTANCES)  # tables that contradict each other
        return min(distance for distance in distances if distance * result > 0)

    def get_dtz(self, board: Position, default: int | None = None) -> int | None:
        try:
            return self.probe_dtz(board)
        except MissingTableError:
            return default


def open_tablebase(
    directory: str | os.PathLike[str], *, load_wdl: bool = True, load_dtz: bool = True
) -> Tablebase:
    """Opens the Syzygy tables in a folder, as python-chess's `syzygy.open_tablebase`. Raises OSError."""
    tables = Tablebase()
    tables.add_directory(directory, load_wdl=load_wdl, load_dtz=load_dtz)
    return tables
