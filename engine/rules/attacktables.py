"""What each kind of man attacks, as the tables of bitboards that python-chess has."""

from collections.abc import Callable

from coachwhip.engine.rules.bitboards import BB_BACKRANKS, BB_FILE_A, BB_FILE_H, between, ray, scan_forward


def _by_square(reaches: Callable[[int, int], bool]) -> list[int]:
    """`reaches` is given the files and the ranks from one square to another."""
    return [
        sum(1 << to for to in range(64) if to != at and reaches(to % 8 - at % 8, to // 8 - at // 8))
        for at in range(64)
    ]


class _Slides(dict[int, int]):
    """A slider's attacks by the men that stand on its lines, each worked out when it is first asked for."""

    def __init__(self, square: int, lines: int) -> None:
        self.square, self.lines = square, lines

    def __missing__(self, blockers: int) -> int:
        self[blockers] = sum(
            1 << to for to in scan_forward(self.lines) if not between(self.square, to) & blockers
        )
        return self[blockers]


def _slider(reaches: Callable[[int, int], bool], ends: int) -> tuple[list[int], list[_Slides]]:
    """The squares that can block, which those at a line's `ends` cannot, and the attacks."""
    lines = _by_square(reaches)
    return [line & ~ends for line in lines], [_Slides(square, line) for square, line in enumerate(lines)]


BB_KNIGHT_ATTACKS = _by_square(lambda east, north: abs(east * north) == 2)
BB_KING_ATTACKS = _by_square(lambda east, north: abs(east) <= 1 and abs(north) <= 1)
BB_PAWN_ATTACKS = [
    _by_square(lambda east, north: abs(east) == 1 and north == -1),
    _by_square(lambda east, north: abs(east) == 1 and north == 1),
]
BB_RANK_MASKS, BB_RANK_ATTACKS = _slider(lambda _, north: north == 0, BB_FILE_A | BB_FILE_H)
BB_FILE_MASKS, BB_FILE_ATTACKS = _slider(lambda east, _: east == 0, BB_BACKRANKS)
BB_DIAG_MASKS, BB_DIAG_ATTACKS = _slider(
    lambda east, north: abs(east) == abs(north), BB_BACKRANKS | BB_FILE_A | BB_FILE_H
)
BB_RAYS = [[ray(a, b) for b in range(64)] for a in range(64)]
