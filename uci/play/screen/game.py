"""The screen of a game or a drill: it draws a desk, and hands it the keys, clicks and typed lines."""

from collections.abc import Mapping
from functools import partial

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.geometry import Size
from textual.screen import Screen
from textual.widgets import Input, Static

from coachwhip.engine import Limits, Line, Move, Position
from coachwhip.engine.lookup.openings import opening_of
from coachwhip.engine.review.scores import score_text, white_share
from coachwhip.uci.cli.text import inert
from coachwhip.uci.play.computer import Errands
from coachwhip.uci.play.desks.desk import Action, Answered, Desk
from coachwhip.uci.play.screen import panels
from coachwhip.uci.play.screen.board import Board, Scene
from coachwhip.uci.play.screen.dialogs import Notice, ask
from coachwhip.uci.play.screen.menu import Start
from coachwhip.uci.play.screen.panels import Listing
from coachwhip.uci.play.screen.prompt import ARROWS, KEY_COMMANDS, Prompt
from coachwhip.uci.play.speech import sentence

SIDE_COLUMNS = 35  # the least that the bar and the panel beside the board take
FOOT_ROWS = 6
BAR_LIMITS = Limits(nodes=100_000)
STEPPING_ARROWS = {"left": "back", "right": "forward", "up": "previous", "down": "next"}
HELP = """\
Arrows move the cursor. Enter or a click picks a piece, then its square, and
Escape lets go. Or type e4, Nf3, e2e4, O-O or knight to f3.
PageUp, PageDown, Home, End and a click on a move step through the game. Then
the arrows step too, until Enter brings the cursor to try a move.

{}
flip, letters     turn the board; switch the pieces
eval, menu, quit  show the evaluation bar; leave"""


class GameScreen(Screen[None]):
    AUTO_FOCUS = "Input"
    is_drawn = True

    def __init__(self, desk: Desk, *, letters: bool = False) -> None:
        super().__init__()
        self.desk, self.letters = desk, letters
        self.turned = self.shows_bar = False
        self._wants_cursor = False  # where the arrows would step
        self.board, self.moves, self.mistakes = Board(), Listing("log"), Listing("review")
        self._measuring = Errands(self.soon)
        self._measured: tuple[Position, Line | None] | None = None  # what the bar is for

    def compose(self) -> ComposeResult:
        with Horizontal(id="table"):
            yield self.board
            yield Static(id="bar")
            with Vertical(id="side"):
                yield Static(id="far")
                yield self.moves
                yield self.mistakes
                yield Static(id="near")
        yield Static(id="status")
        yield Static(id="message")
        yield Prompt(
            placeholder="Type a move or a command, or use the arrows and Enter", compact=True, max_length=500
        )
        yield Static(id="reminder", classes="keys")

    def on_mount(self) -> None:
        self.set_interval(0.1, self._tick)
        self.desk.open(self)

    def on_unmount(self) -> None:
        self._measuring.call_off()
        self.desk.close()

    def on_resize(self, event: events.Resize) -> None:
        self.board.fit(Size(event.size.width - SIDE_COLUMNS, event.size.height - FOOT_ROWS))
        self.redraw()

    def _tick(self) -> None:
        self.desk.tick()
        if self.desk.live.control and not self.desk.live.game.is_over():
            self._draw_players()

    def tell(self, message: str) -> None:
        self._set("message", Text(sentence(inert(message))))

    def narrate(self, message: str) -> None:
        pass

    def ask(self, question: str, answers: list[str], then: Answered, keys: str = "") -> None:
        ask(self.app, question, answers, then, keys)

    def show(self, heading: str, body: str, *, verbatim: bool = False) -> None:
        self.app.push_screen(Notice(heading, body))

    def name_move(self, position: Position, move: Move) -> str:
        return position.san(move)

    def soon(self, action: Action) -> None:
        self.call_later(action)

    def sit_at(self, desk: Desk) -> None:
        self.post_message(Start(desk))

    def own_commands(self) -> Mapping[str, Action]:
        return {
            "": self._enter,
            "flip": partial(self._toggle, "turned"),
            "letters": partial(self._toggle, "letters"),
            "eval": partial(self._toggle, "shows_bar"),
            "help": partial(self.show, "Help", HELP.format(self.desk.HELP)),
            "menu": self.dismiss,
            "quit": self.app.exit,
        }

    def _toggle(self, setting: str) -> None:
        setattr(self, setting, not getattr(self, setting))
        self.redraw()

    @property
    def flipped(self) -> bool:
        return self.turned == self.desk.near_side

    @property
    def _arrows_step(self) -> bool:
        desk = self.desk
        if desk.view.is_aside:
            return not (self._wants_cursor or desk.selection.selected is not None)
        return desk.is_over

    def _set(self, name: str, content: object) -> None:
        for widget in self.query(f"#{name}").results(Static):
            widget.update(content)  # type: ignore[arg-type]

    def _draw_players(self) -> None:
        for name, color in (("far", self.flipped), ("near", not self.flipped)):
            self._set(name, panels.player_card(self.desk, color, self.letters or self.app.no_color))

    def _draw_board(self) -> None:
        marks = self.desk.marks(with_cursor=not self._arrows_step)
        self.board.show(Scene(self.desk.view.position.piece_map(), marks, self.flipped, self.letters))

    def redraw(self) -> None:
        desk, position = self.desk, self.desk.view.position
        self._draw_board()
        self._draw_players()
        self.query_one("#table").styles.height = self.board.height
        self.moves.show_moves(desk)
        self.mistakes.show_mistakes(desk)
        opening = opening_of(position)
        self.moves.border_subtitle = opening.family if opening else ""
        in_check = position.is_check() and not desk.view.is_aside
        style = (
            "bold reverse" if desk.is_over and not desk.view.is_aside else "bold red" if in_check else "bold"
        )
        self._set("status", Text.assemble((desk.status(), style)))
        self._set("reminder", desk.reminder())
        if self.shows_bar and not (self._measured and self._measured[0] == position):
            self._measuring.call_off()
            self._measured = position, None
            self._measuring.start(
                lambda stop: desk.adviser.search(position.copy(), BAR_LIMITS, stop=stop),
                partial(self._draw_bar, position),
            )
        elif self._measured and (self._measured[1] or not self.shows_bar):
            self._draw_bar(*self._measured)

    def _draw_bar(self, position: Position, line: Line | None) -> None:
        self._measured = position, line
        bar, self.moves.border_title = Text(), ""
        if self.shows_bar and line:
            share, height = white_share(line, position.turn), self.board.height - 1
            bar = panels.evaluation_bar(share, height, self.flipped, not self.app.no_color)
            self.moves.border_title = score_text(line, position.turn)
        self._set("bar", bar)

    def _enter(self) -> None:
        if self._arrows_step and self.desk.takes_moves:
            self._wants_cursor = True
            self._draw_board()
        else:
            self.desk.pick(self.desk.selection.cursor)

    def _command(self, command: str) -> None:
        self._wants_cursor = False
        if command in self.desk.commands():
            self.desk.submit(command)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self._wants_cursor &= not event.value.strip()
        self.desk.submit(event.value.strip())

    def on_prompt_pressed(self, event: Prompt.Pressed) -> None:
        selection = self.desk.selection
        if event.key == "escape":
            self._wants_cursor &= selection.selected is not None
            selection.selected = None
            self.tell(self.desk.remark() if self.desk.view.is_aside else "")
            self._draw_board()
        elif event.key in KEY_COMMANDS or self._arrows_step:
            self._command((KEY_COMMANDS | STEPPING_ARROWS)[event.key])
        else:
            selection.step(*(-steps if self.flipped else steps for steps in ARROWS[event.key]))
            self._draw_board()

    def on_board_clicked(self, event: Board.Clicked) -> None:
        self.desk.pick(event.square)

    def on_listing_chosen(self, event: Listing.Chosen) -> None:
        self._wants_cursor = False
        self.desk.go_to(event.plies)
