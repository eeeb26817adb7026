"""The panels beside the board. All in them is `Text`, so that no name is ever read as markup."""

from rich.table import Table
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.geometry import Region
from textual.message import Message
from textual.widgets import Static

from coachwhip.engine import Game
from coachwhip.engine.core.chess import COLOR_NAMES
from coachwhip.engine.review.scores import GLYPHS
from coachwhip.engine.rules.pieces import PIECE_POINTS
from coachwhip.uci.play.desks.desk import Desk
from coachwhip.uci.play.desks.study import mistakes_in
from coachwhip.uci.play.livegame import clock_text
from coachwhip.uci.play.screen.board import glyph

LOW_SECONDS = 20
NUMBER_COLUMNS, MOVE_COLUMNS = 5, 10
VERDICT_COLORS = {"inaccuracy": "#6fb3e0", "mistake": "#e0a63c", "blunder": "#f0705f"}


def player_card(desk: Desk, color: bool, letters: bool) -> Table:
    """For the position shown. A clock that still runs is always shown as it is now."""
    live, position = desk.live, desk.view.position
    looks_back, is_over = desk.view.is_aside, live.game.is_over()
    to_move = position.turn == color and (looks_back or not is_over)
    card = Table.grid(expand=True)
    card.add_column(ratio=1, no_wrap=True, overflow="ellipsis")
    card.add_column(no_wrap=True, justify="right")
    clock = Text()
    if live.control:
        left = live.clock(color, desk.view.plies).left if looks_back and is_over else live.time_left(color)
        runs = live.game.position.turn == color and not is_over
        clock = Text(f" {clock_text(left)} ", f"bold{' reverse' * runs}{' red' * (left < LOW_SECONDS)}")
    card.add_row(
        Text(f"{'▶' if to_move else ' '} {live.seats[color].name}", "bold" if to_move else ""), clock
    )
    taken = sorted(Game(position).captured(not color), reverse=True)
    lead = sum(
        PIECE_POINTS[kind] * (1 if side == color else -1) for kind, side in position.piece_map().values()
    )
    spoils = "".join(glyph(piece, letters) for piece in taken) + (f" +{lead}" if lead > 0 else "")
    accuracy = desk.review and (desk.review.white if color else desk.review.black).accuracy
    card.add_row(
        Text.assemble((f"  {COLOR_NAMES[color]} ", "dim"), spoils),
        "" if accuracy is None else f" accuracy {accuracy:.0f}%",
    )
    return card


def evaluation_bar(white_share: float, height: int, flipped: bool, coloured: bool) -> Text:
    white_rows = round(white_share * height)
    white, black = (("██", "#f0f0f0"), ("██", "#4a4a4a")) if coloured else (("WW", "bold"), ("bb", ""))
    rows = [black] * (height - white_rows) + [white] * white_rows
    return Text("\n").join(Text(*row) for row in (rows[::-1] if flipped else rows))


class Listing(VerticalScroll, can_focus=False):
    """Rows of moves, where a click goes to the move's position."""

    class Chosen(Message):
        def __init__(self, plies: int) -> None:
            super().__init__()
            self.plies = plies

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._rows = Static()
        self._rows.ALLOW_SELECT = False  # type: ignore[misc]
        self._targets: list[tuple[int, int]] = []  # for each row: from a click on its left, and on its right

    def compose(self) -> ComposeResult:
        yield self._rows

    def _show(self, rows: list[Text], targets: list[tuple[int, int]], current: int) -> None:
        self._targets = targets
        self._rows.update(Text("\n").join(rows))
        self.call_after_refresh(self.scroll_to_region, Region(0, current - 1, 1, 3), animate=False)

    def on_click(self, event: events.Click) -> None:
        at = event.screen_offset - self._rows.region.offset
        if self.scrollable_content_region.contains_point(event.screen_offset) and at.y < len(self._targets):
            self.post_message(self.Chosen(self._targets[at.y][at.x >= NUMBER_COLUMNS + MOVE_COLUMNS]))

    def show_moves(self, desk: Desk) -> None:
        game, shown = desk.live.game, desk.view.plies
        verdicts = {seen.ply: seen.verdict for seen in mistakes_in(desk.review)}
        first, rows = game.position.root().ply(), []
        cells = [Text("...")] * (first % 2 if game.plies else 0)
        for plies, san in enumerate(game.san_moves(), 1):
            verdict = verdicts.get(plies)
            cells.append(Text(san + GLYPHS[verdict], VERDICT_COLORS[verdict]) if verdict else Text(san))
            if plies == shown:
                cells[-1].stylize("bold reverse" if desk.view.is_aside else "bold")
        for at in range(0, len(cells), 2):
            gap = " " * (MOVE_COLUMNS - len(cells[at]))
            number = (f"{(first + at) // 2 + 1}. ".rjust(NUMBER_COLUMNS), "dim")
            rows.append(Text.assemble(number, cells[at], gap, *cells[at + 1 : at + 2]))
        lefts = range(1 - first % 2, game.plies + 1, 2)
        self._show(rows, [(plies, plies + 1) for plies in lefts], (shown - 1 + first % 2) // 2)

    def show_mistakes(self, desk: Desk) -> None:
        self.display = desk.is_reviewing or desk.review is not None
        mistakes, rows, current = mistakes_in(desk.review), [], 0
        for at, seen in enumerate(mistakes):
            label = (seen.label.ljust(NUMBER_COLUMNS + MOVE_COLUMNS), VERDICT_COLORS[seen.verdict or ""])
            rows.append(Text.assemble(label, ("best ", "dim"), seen.position.san(seen.best_moves[0])))
            if seen.ply - 1 == desk.view.plies:
                current, rows[-1] = at, Text(rows[-1].plain, f"bold reverse {label[1]}")
        self.border_title, self.border_subtitle = "Review", "Tab or a click goes to one" * bool(mistakes)
        nothing = Text("No mistakes." if desk.review else "Working...")
        self._show(rows or [nothing], [(seen.ply - 1,) * 2 for seen in mistakes], current)
