"""A placement problem: reading it, its symmetries, and what rules it out at a glance."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from coachwhip.engine.core.puzzler import Arena
from coachwhip.engine.core.puzzles.constants import MAX_SIDE

ORDER = "QRBKN"  # the widest attack first, which thins the tree soonest
MAX_PIECES = 10**6


class Problem(NamedTuple):
    rows: int
    columns: int
    pieces: str  # in ORDER

    def __str__(self) -> str:
        return f"{self.rows}x{self.columns} {self.pieces}"

    def symmetries(self) -> list[list[int]]:
        """The different ways in which rotations and reflections move the cells, the identity first."""
        return _symmetries(self.rows, self.columns)

    def orbits(self, symmetry: int) -> list[list[int]]:
        """The sets of cells that one of the symmetries moves round among themselves."""
        image, orbits = self.symmetries()[symmetry], []
        for cell in range(len(image)):
            orbit = [cell]
            while image[orbit[-1]] != cell:
                orbit.append(image[orbit[-1]])
            if cell == min(orbit):
                orbits.append(orbit)
        return orbits

    def is_plainly_impossible(self) -> bool:
        rows, columns, count = self.rows, self.columns, Counter(self.pieces)
        liners = count["Q"] + count["R"]  # each takes a row and a column for itself
        return (
            len(self.pieces) - liners > max(rows - liners, 0) * max(columns - liners, 0)
            or any(count[kind] + count["Q"] > _capacity(kind, rows, columns) for kind in "RBK")
            or count["N"] > _capacity("N", rows, columns)
        )


@lru_cache(maxsize=2)
def _symmetries(rows: int, columns: int) -> list[list[int]]:
    cells = [divmod(cell, columns) for cell in range(rows * columns)]
    turns = [cells, [(column, row) for row, column in cells]] if rows == columns else [cells]
    images = [
        tuple(abs(top - row) * columns + abs(left - column) for row, column in turned)
        for turned in turns
        for top in (0, rows - 1)
        for left in (0, columns - 1)
    ]
    return [list(image) for image in dict.fromkeys(images)]


def _capacity(kind: str, rows: int, columns: int) -> int:
    """No more pieces of one kind fit on the board."""
    short, long = sorted((rows, columns))
    if kind in "QR":
        return short
    if kind == "B":
        return rows + columns - (2 if rows == columns > 1 else 1)
    if kind == "K":
        return (rows + 1) // 2 * ((columns + 1) // 2)
    return (
        long
        if short == 1
        else long // 4 * 4 + 2 * min(long % 4, 2)
        if short == 2
        else (rows * columns + 1) // 2
    )


@lru_cache(maxsize=2)
def arena_for(problem: Problem) -> Arena:
    rows, columns, pieces = problem
    limits = []
    for index, kind in enumerate(pieces):
        needed = pieces.count(kind, index)
        limits.append(columns * sum(_capacity(kind, left, columns) >= needed for left in range(1, rows + 1)))
    return Arena(rows, columns, pieces, limits, problem.symmetries())


def split_size(text: str) -> tuple[int, int, str]:
    """The rows and columns that `text` begins with, and the rest."""
    found = re.match(r"\s*(\d{1,9})(?:\s*[xX×*,]\s*|\s+)(\d{1,9})(?:[\s,]+|$)", text)
    if not found:
        raise ValueError(f"{' '.join(text.split()[:1])[:40]!r} is not a size like 7x7 or 7 7")
    return int(found[1]), int(found[2]), text[found.end() :]


def _read_pieces(text: str) -> str:
    counts: Counter[str] = Counter()
    for number, letter in re.findall(r"(\d*)\s*([^\d\s]|$)", text):
        kind = letter.upper()
        if kind == "P":
            raise ValueError(
                "a pawn (P) cannot be placed, as its attack depends on its colour: use K, Q, R, B and N"
            )
        if letter in ("", ","):
            if number:
                raise ValueError(f"the number {number[:20]} must come before a piece's letter, as in 2K")
        elif kind not in tuple(ORDER):
            raise ValueError(f"{letter!r} is not a piece: use K, Q, R, B and N (knight)")
        else:
            counts[kind] += int(number[:20] or 1)
    if not 1 <= counts.total() <= MAX_PIECES:
        raise ValueError(f"give from 1 to {MAX_PIECES} pieces, like KKQQBBN or 2K,2Q,2B,N")
    return "".join(kind * counts[kind] for kind in ORDER)


def read_problem(rows: int, columns: int, pieces: str) -> Problem:
    for name, side in (("rows", rows), ("columns", columns)):
        if not isinstance(side, int) or not 1 <= side <= MAX_SIDE:
            raise ValueError(
                f"the size {rows}x{columns} is out of range: {name} must be from 1 to {MAX_SIDE}"
            )
    return Problem(rows, columns, _read_pieces(pieces))
