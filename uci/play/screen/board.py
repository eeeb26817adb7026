"""The board on the screen. It takes the largest squares that fit."""

from dataclasses import dataclass, field
from functools import cache

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from coachwhip.engine import Piece
from coachwhip.uci.play.screen.sprites import sprite

FIGURINES = (" ", "♟\ufe0e", "♞", "♝", "♜", "♛", "♚")  # the selector keeps the pawn from becoming an emoji
PIECE_COLORS = ("#000000", "#ffffff")
LABELS = Style(color="#9a9a9a")
MARGIN = 3  # for the ranks' numbers
MIN_SPRITE_ROWS = 4

# For each mark: a dark and a light square, all mid-tones so that both sides' pieces stand out; and what
# goes round the piece where there is no colour.
MARKS = {
    "": ("#85634a", "#b3926c", "  "),
    "last": ("#786a8f", "#9385ab", "''"),
    "check": ("#c93b33", "#d6463d", "!!"),
    "mistake": ("#c2601f", "#d26e28", "??"),
    "better": ("#1f8f8a", "#27a09a", "++"),
    "target": ("#b59a10", "#cdb11c", "**"),
    "selected": ("#2f9143", "#38a14d", "()"),
    "cursor": ("#2f73d6", "#3a80e3", "[]"),
}


@dataclass
class Scene:
    pieces: dict[int, Piece] = field(default_factory=dict)
    marks: dict[int, str] = field(default_factory=dict)
    flipped: bool = False
    letters: bool = False


@cache
def _style(ink: str, paper: str | None, bold: bool = False) -> Style:
    return Style(color=ink, bgcolor=paper, bold=bold)


def glyph(piece: Piece, letters: bool) -> str:
    return piece.symbol() if letters else FIGURINES[piece.piece_type]


class Board(Widget):
    class Clicked(Message):
        def __init__(self, square: int) -> None:
            super().__init__()
            self.square = square

    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self.scene = Scene()
        self.rows = 2  # of characters in a square

    def show(self, scene: Scene) -> None:
        self.scene = scene
        self._layout()

    def fit(self, room: Size) -> None:
        self.rows = max(1, min((room.height - 2) // 8, ((room.width - MARGIN) // 8 - 1) // 2))
        self._layout()

    @property
    def height(self) -> int:
        return 8 * self.rows + self._offset + 1

    def _layout(self) -> None:
        self.styles.width, self.styles.height = MARGIN + 8 * self._columns, self.height
        self.refresh()

    @property
    def _columns(self) -> int:
        return 2 * self.rows + 1

    @property
    def _has_sprites(self) -> bool:
        return self.rows >= MIN_SPRITE_ROWS and not (self.scene.letters or self.app.no_color)

    @property
    def _offset(self) -> int:
        """A square of an even height has no middle row, unless it starts half a row down."""
        return int(self.rows % 2 == 0 and not self._has_sprites and not self.app.no_color)

    def _square(self, column: int, row: int) -> int:
        return 8 * row + 7 - column if self.scene.flipped else 8 * (7 - row) + column

    def _paper(self, square: int) -> str:
        return MARKS[self.scene.marks.get(square, "")][(square // 8 + square) % 2]

    def _pixels(self, column: int, y: int) -> list[str | None]:
        """The colours across one square, at a height counted in half rows."""
        row, down = divmod(y - self._offset, 2 * self.rows)
        if not 0 <= row < 8:
            return [None] * self._columns
        square = self._square(column, row)
        piece, line = self.scene.pieces.get(square), ""
        if piece and self._has_sprites:
            picture = sprite(piece.piece_type, self.rows)
            down -= (2 * self.rows - len(picture) + 1) // 2
            line = picture[down] if 0 <= down < len(picture) else ""
        return [
            PIECE_COLORS[piece.color] if piece and pixel == "#" else self._paper(square)
            for pixel in line.center(self._columns)
        ]

    def _plain_cell(self, square: int, is_middle: bool) -> Segment:
        piece, mark = self.scene.pieces.get(square), self.scene.marks.get(square, "")
        fill = " " if (square // 8 + square) % 2 else "·"
        if not is_middle or not (piece or mark):
            return Segment(fill * self._columns)
        left, right = tuple(MARKS[mark][2])
        text = f"{left}{piece or ' '}{right}".center(self._columns, fill)
        return Segment(text, Style(bold=bool(piece and piece.color), reverse=mark == "cursor"))

    def _cell(self, column: int, y: int, row: int, is_middle: bool) -> list[Segment]:
        square = self._square(column, min(row, 7))
        if self.app.no_color:
            return [self._plain_cell(square, is_middle)]
        piece = self.scene.pieces.get(square)
        if is_middle and piece and not self._has_sprites:
            text = " " * self.rows + glyph(piece, self.scene.letters) + " " * self.rows
            return [Segment(text, _style(PIECE_COLORS[piece.color], self._paper(square), True))]
        halves = zip(self._pixels(column, 2 * y), self._pixels(column, 2 * y + 1), strict=True)
        return [
            Segment(" " if upper == lower else "▄", _style(lower, upper))
            if lower
            else Segment("▀", _style(upper, None))
            for upper, lower in halves
        ]

    def render_line(self, y: int) -> Strip:
        if y >= 8 * self.rows + self._offset:
            files = "".join(
                "abcdefgh"[self._square(column, 0) % 8].center(self._columns) for column in range(8)
            )
            return Strip([Segment(" " * MARGIN + files, LABELS)]).apply_style(self.rich_style)
        row, down = divmod(y, self.rows)
        is_middle = down == self.rows // 2
        segments = [Segment(f" {self._square(0, row) // 8 + 1} " if is_middle else " " * MARGIN, LABELS)]
        for column in range(8):
            segments += self._cell(column, y, row, is_middle)
        return Strip(segments).apply_style(self.rich_style).simplify()

    def on_click(self, event: events.Click) -> None:
        column, row = (event.x - MARGIN) // self._columns, event.y // self.rows
        if 0 <= column < 8 and 0 <= event.y < 8 * self.rows + self._offset:
            self.post_message(self.Clicked(self._square(column, min(row, 7))))
