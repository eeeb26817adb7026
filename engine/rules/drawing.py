"""Draws a board as SVG. A square is 100 units wide. There are no ids, so a page may hold any number."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from coachwhip.engine.core.chess import Move
from coachwhip.engine.core.rules.constants import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK
from coachwhip.engine.rules.pieces import Piece, square_name

LIGHT, DARK = "#efe3c6", "#a98a64"
LAST_MOVE, CHECK, MARK = "#d6d23c", "#e0312b", "#1d5fb4"
ARROW_COLORS = {"green": "#187a30", "red": "#c62828", "blue": "#1d5fb4", "yellow": "#e69500"}
_INK, _IVORY, _EBONY, _SHINE = "#1b1a19", "#fffdf7", "#3a3735", "#dcd6cc"
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"})

_FOOT = "M23 88v-4q0-7 8-7h38q8 0 8 7v4z"
_BEADS = "".join(
    f"M{x - 5} {y}a5 5 0 1 0 10 0a5 5 0 1 0-10 0z"
    for x, y in ((14, 32), (31, 21), (50, 16), (69, 21), (86, 32))
)
# Each kind's filled parts, from the back to the front, and the lines drawn on them.
_SHAPES = {
    PAWN: (
        (
            "M44 50q0 18-10 28h32q-10-10-10-28z",
            "M38 34a12 12 0 1 1 24 0a12 12 0 1 1-24 0z",
            "M39 45h22a3.5 3.5 0 0 1 0 7h-22a3.5 3.5 0 0 1 0-7z",
            "M28 88v-4q0-7 8-7h28q8 0 8 7v4z",
        ),
        "",
    ),
    KNIGHT: (
        (
            "M31 78c0-14 14-19 18-32q-6 5-15 6l-7 7q-9 1-12-8l15-22q3-5 8-7l1-11l10 8c22 2 30 26 23 59z",
            _FOOT,
        ),
        "M36 33l3-2M22 50l1-1M57 29q11 12 9 39",
    ),
    BISHOP: (
        (
            "M43 63q-1 9-8 15h30q-7-6-8-15z",
            "M50 20c-19 14-22 29-12 39h24c10-10 7-25-12-39z",
            "M45 16a5 5 0 1 1 10 0a5 5 0 1 1-10 0z",
            "M37 58h26a3.5 3.5 0 0 1 0 7h-26a3.5 3.5 0 0 1 0-7z",
            _FOOT,
        ),
        "M56 34l-8 13",
    ),
    ROOK: (
        ("M36 40l-4 38h36l-4-38z", "M27 17h11v8h7v-8h10v8h7v-8h11v17l-8 7h-30l-8-7z", _FOOT),
        "M34 33h32M39 70h22",
    ),
    QUEEN: (
        ("M31 78l-17-44l19 19l-2-30l13 27l6-32l6 32l13-27l-2 30l19-19l-17 44z", _BEADS, _FOOT),
        "M35 68q15-5 30 0",
    ),
    KING: (
        (
            "M47 8h6v6h7v6h-7v12h-6v-12h-7v-6h7z",
            "M50 28c-13 2-10 14 0 28c10-14 13-26 0-28z",
            "M32 78c-2-11-16-16-16-29c0-15 24-18 34 1c10-19 34-16 34-1c0 13-14 18-16 29z",
            _FOOT,
        ),
        "M50 54v8M36 69q14-5 28 0",
    ),
}


class Arrow(NamedTuple):
    """From one square to another, or a ring if they are the same. The colour is any that SVG knows."""

    tail: int
    head: int
    color: str = "green"


def piece_svg(piece: Piece) -> str:
    """A `<g>` element that fills the square from (0, 0) to (100, 100)."""
    parts, lines = _SHAPES[piece.piece_type]
    fill, detail = (_IVORY, _INK) if piece.color else (_EBONY, _SHINE)
    paths = "".join(f'<path d="{part}"/>' for part in parts)
    return (
        f'<g fill="{fill}" stroke="{_INK}" stroke-width="3" stroke-linejoin="round" stroke-linecap="round">'
        + paths
        + (f'<path d="{lines}" fill="none" stroke="{detail}"/></g>' if lines else "</g>")
    )


def _corner(square: int, orientation: bool) -> tuple[int, int]:
    square_name(square)  # refuses what is no square
    shown = square ^ (56 if orientation else 7)
    return 100 * (shown % 8), 100 * (shown // 8)


def _tint(square: int, color: str, opacity: float, orientation: bool) -> str:
    x, y = _corner(square, orientation)
    paint = f'fill="{color.translate(_ESCAPES)}" opacity="{opacity}"'
    return f'<rect x="{x}" y="{y}" width="100" height="100" {paint}/>'


def arrow_svg(arrow: Arrow, orientation: bool = True) -> str:
    (x, y), (to_x, to_y) = _corner(arrow.tail, orientation), _corner(arrow.head, orientation)
    color = ARROW_COLORS.get(arrow.color, arrow.color).translate(_ESCAPES)
    if arrow.tail == arrow.head:
        ring = f'fill="none" stroke="{color}" stroke-width="8" opacity=".75"'
        return f'<circle cx="{x + 50}" cy="{y + 50}" r="45" {ring}/>'
    neck = math.hypot(to_x - x, to_y - y) - 48
    angle = math.degrees(math.atan2(to_y - y, to_x - x))
    place = f"translate({x + 50} {y + 50}) rotate({angle:.1f})"
    outline = f"M20-8H{neck:.0f}v-16l42 24l-42 24v-16H20z"
    return f'<path d="{outline}" transform="{place}" fill="{color}" opacity=".75"/>'


def _coordinates(orientation: bool) -> str:
    """Inside the squares of the left and the lower edge, each in the other shade."""
    labels = []
    for index in range(8):
        rank, file = ("87654321"[index], "abcdefgh"[index]) if orientation else (index + 1, "hgfedcba"[index])
        shades = (LIGHT, DARK) if index % 2 else (DARK, LIGHT)
        labels.append(f'<text x="3" y="{100 * index + 19}" fill="{shades[0]}">{rank}</text>')
        labels.append(f'<text x="{100 * index + 85}" y="795" fill="{shades[1]}">{file}</text>')
    return f'<g font-family="sans-serif" font-size="19" font-weight="bold">{"".join(labels)}</g>'


def board_svg(
    men: Mapping[int, Piece],
    *,
    orientation: bool = True,
    lastmove: Move | None = None,
    check: int | None = None,
    arrows: Iterable[Move | tuple[int, int] | tuple[int, int, str]] = (),
    fill: Mapping[int, str] | None = None,
    squares: Iterable[int] = (),
    size: int | None = None,
    coordinates: bool = True,
) -> str:
    """A whole `<svg>` element. Without a `size` in pixels, it is as wide as what holds it."""
    dark = "".join(f"M{100 * (1 - row % 2)} {100 * row}" + "h100v100h-100zm200 0" * 4 for row in range(8))
    layers = [f'<rect width="800" height="800" fill="{LIGHT}"/><path d="{dark}" fill="{DARK}"/>']
    if lastmove:
        layers += [
            _tint(at, LAST_MOVE, 0.55, orientation) for at in (lastmove.from_square, lastmove.to_square)
        ]
    if check is not None:
        layers.append(_tint(check, CHECK, 0.7, orientation))
    layers += [_tint(square, color, 0.6, orientation) for square, color in (fill or {}).items()]
    layers += [_tint(square, MARK, 0.4, orientation) for square in squares]
    if coordinates:
        layers.append(_coordinates(orientation))
    for square, piece in men.items():
        x, y = _corner(square, orientation)
        layers.append(f'<g transform="translate({x} {y})">{piece_svg(piece)}</g>')
    for arrow in arrows:
        ends = Arrow(arrow.from_square, arrow.to_square) if isinstance(arrow, Move) else Arrow(*arrow)
        layers.append(arrow_svg(ends, orientation))
    extent = "" if size is None else f' width="{size:g}" height="{size:g}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 800"{extent}>{"".join(layers)}</svg>'
