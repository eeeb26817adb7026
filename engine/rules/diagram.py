"""Draws a board as text, with figurines."""

from collections.abc import Mapping

from coachwhip.engine.rules.pieces import Piece


def unicode_diagram(
    men: Mapping[int, Piece], invert_color: bool, borders: bool, empty_square: str, orientation: bool
) -> str:
    figurines = {square: piece.unicode_symbol(invert_color=invert_color) for square, piece in men.items()}
    files = range(8) if orientation else range(7, -1, -1)
    rows = {
        rank + 1: [figurines.get(8 * rank + file, empty_square) for file in files] for rank in files[::-1]
    }
    if not borders:
        return "\n".join(map(" ".join, rows.values()))
    rule = "  " + 17 * "-" + "\n"
    body = "".join(f"{rank} |{'|'.join(row)}|\n{rule}" for rank, row in rows.items())
    return f"{rule}{body}   {' '.join('abcdefgh'[file] for file in files)}"
