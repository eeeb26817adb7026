"""The starting positions of Chess960."""

from functools import cache
from itertools import combinations


def starting_fen(number: int) -> str:
    """The position with Scharnagl's number, from 0 to 959. Number 518 is that of ordinary chess."""
    if not 0 <= number < 960:
        raise ValueError(f"the starting positions of Chess960 go from 0 to 959, not {number}")
    rank = [""] * 8
    number, light = divmod(number, 4)
    number, dark = divmod(number, 4)
    knights, queen = divmod(number, 6)
    rank[2 * light + 1] = rank[2 * dark] = "b"
    for letters, places in (
        ("q", [queen]),
        ("nn", list(combinations(range(5), 2))[knights]),
        ("rkr", range(3)),
    ):
        empty = [file for file in range(8) if not rank[file]]
        for letter, place in zip(letters, places, strict=True):
            rank[empty[place]] = letter
    pieces = "".join(rank)
    return f"{pieces}/pppppppp/8/8/8/8/PPPPPPPP/{pieces.upper()} w KQkq - 0 1"


@cache
def numbers_by_board() -> dict[str, int]:
    """Scharnagl's number for the first field of each starting position's FEN."""
    return {starting_fen(number).split()[0]: number for number in range(960)}
