"""The starting positions of Chess960."""

from itertools import combinations


def starting_fen(number: int) -> str:
    """The position with Scharnagl's number, from 0 to 959. Number 518 is that of ordinary chess."""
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
