"""The screens before a game: the menu, the form for a new game, and the list of saved ones."""

import random
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Button, Input, OptionList, Select, Static
from textual.widgets.option_list import Option

from coachwhip.engine import Game, Position
from coachwhip.uci.cli.output import describe
from coachwhip.uci.cli.text import inert_line
from coachwhip.uci.match.clock import parse_time_control
from coachwhip.uci.play import ladder, saves
from coachwhip.uci.play.desks.desk import Desk
from coachwhip.uci.play.desks.table import Table
from coachwhip.uci.play.livegame import LiveGame
from coachwhip.uci.play.seats import HUMAN, seat_for
from coachwhip.uci.play.speech import sentence

TITLE = """\
┏━╸┏━┓┏━┓┏━╸╻ ╻╻ ╻╻ ╻╻┏━┓
┃  ┃ ┃┣━┫┃  ┣━┫┃╻┃┣━┫┃┣━┛
┗━╸┗━┛╹ ╹┗━╸╹ ╹┗┻┛╹ ╹╹╹  """


class Start(Message):
    """Asks the app to show a desk, or the game in a file."""

    def __init__(self, what: Desk | Path) -> None:
        super().__init__()
        self.what = what


class Form(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "dismiss", "Back")]

    def complain(self, error: Exception) -> None:
        self.query_one(".error", Static).update(Text(sentence(inert_line(describe(error)))))


class Menu(Form):
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "app.quit", "Quit")]
    resumable: Path | None = None

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(TITLE, id="title")
            yield OptionList(compact=True)
            yield Static(classes="error")
            yield Static("Arrows and Enter, or the mouse", classes="keys")

    def on_screen_resume(self) -> None:
        entries = {"new": "New game", "load": "Load a saved game", "fen": "Start from a FEN", "quit": "Quit"}
        self.resumable = next(filter(saves.is_autosave, saves.saved_files()), None)
        try:
            if self.resumable and not (game := saves.first_game(self.resumable).game).is_over():
                entries = {"resume": f"Resume: {inert_line(saves.title_of(game))}"} | entries
        except (ValueError, OSError) as error:
            self.complain(ValueError(f"the last game cannot be resumed: {describe(error)}"))
        options = self.query_one(OptionList).clear_options()
        options.add_options(Option(Text(label), id=key) for key, label in entries.items())
        options.highlighted = 0

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_id == "quit":
            self.app.exit()
        elif event.option_id == "resume" and self.resumable:
            self.post_message(Start(self.resumable))
        else:
            self.app.push_screen(Load() if event.option_id == "load" else Setup(event.option_id == "fen"))


class Setup(Form):
    AUTO_FOCUS = "#fen, #start"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, f"walk({step})", priority=True) for key, step in (("up", -1), ("down", 1))
    ]
    ROWS: ClassVar[dict[str, tuple[str, ...]]] = {
        "computer": ("colour", "level", "advice", "name"),
        "friend": ("white", "black"),
        "watch": ("white-level", "black-level"),
    }

    def __init__(self, from_fen: bool) -> None:
        super().__init__()
        self.from_fen = from_fen

    def compose(self) -> ComposeResult:
        def select(key: str, choices: dict[str, str], value: str) -> Widget:
            return Select(
                [(label, choice) for choice, label in choices.items()],
                value=value,
                allow_blank=False,
                compact=True,
                id=key,
            )

        def entry(key: str, hint: str) -> Widget:
            return Input(placeholder=hint, compact=True, id=key, max_length=200)

        levels = {rung: ladder.label_of(rung) for rung in ladder.RUNGS}
        results = list(ladder.results())
        suggested, why = ladder.suggestion(results)
        records = {rung: f"{label:<15}{ladder.record_at(rung, results)}" for rung, label in levels.items()}
        modes = {"computer": "Play the computer", "friend": "Play a friend", "watch": "Watch the computer"}
        fields = [
            *([("FEN", entry("fen", "type or paste the position"))] if self.from_fen else []),
            ("Game", select("mode", modes, "computer")),
            (
                "Your colour",
                select("colour", {"white": "White", "black": "Black", "random": "Random"}, "white"),
            ),
            ("Level", select("level", records, suggested)),
            ("", Static(f"Try {levels[suggested]}, as {why}.", classes="keys", id="advice")),
            ("Your name", entry("name", "Player")),
            ("White's name", entry("white", "White")),
            ("Black's name", entry("black", "Black")),
            ("White's level", select("white-level", levels, "max")),
            ("Black's level", select("black-level", levels, "hard")),
            ("Clock", entry("clock", "none, or seconds like 300+2")),
        ]
        with Vertical(classes="dialog"):
            yield Static("New game", classes="heading")
            for label, field in fields:
                yield Horizontal(Static(label, classes="label"), field, classes="field", id=f"{field.id}-row")
            yield Button("Start", variant="primary", compact=True, id="start")
            yield Static(classes="error")
            yield Static("Arrows move, Enter chooses, Escape goes back", classes="keys")

    def _value(self, key: str) -> str:
        field = self.query_one(f"#{key}")
        assert isinstance(field, Input | Select)
        return str(field.value).strip()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "walk" or not isinstance(self.focused, OptionList)  # an open list needs the arrows

    def action_walk(self, step: int) -> None:
        (self.focus_next if step > 0 else self.focus_previous)()

    def on_select_changed(self) -> None:
        for mode, keys in self.ROWS.items():
            for key in keys:
                self.query_one(f"#{key}-row").display = mode == self._value("mode")

    def _sitting(self) -> LiveGame:
        mode, sides = self._value("mode"), ((False, "black"), (True, "white"))
        if mode == "friend":
            seats = [seat_for(HUMAN, color, self._value(side)) for color, side in sides]
        elif mode == "watch":
            seats = [seat_for(self._value(f"{side}-level"), color) for color, side in sides]
        else:
            own = {"white": True, "black": False}.get(self._value("colour"), random.random() < 0.5)
            you, computer = (
                seat_for(HUMAN, own, self._value("name") or "Player"),
                seat_for(self._value("level"), not own),
            )
            seats = [computer, you] if own else [you, computer]
        control = (
            None if self._value("clock").lower() in ("", "none") else parse_time_control(self._value("clock"))
        )
        return LiveGame(Game(Position(self._value("fen")) if self.from_fen else None), seats, control)

    def on_button_pressed(self) -> None:
        try:
            self.post_message(Start(Table(self._sitting())))
        except ValueError as error:
            self.complain(error)

    def on_input_submitted(self) -> None:
        self.focus_next()


class Load(Form):
    def __init__(self) -> None:
        super().__init__()
        self.files = saves.saved_files()

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog wide"):
            yield Static("Load a game", classes="heading")
            if self.files:
                yield OptionList(
                    *(Text(inert_line(saves.label_of(path))) for path in self.files), compact=True
                )
            yield Horizontal(Static("PGN file", classes="label"), Input(compact=True), classes="field")
            yield Static(classes="error")
            yield Static("Tab moves, Enter loads, Escape goes back", classes="keys")

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.post_message(Start(self.files[event.option_index]))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if name := event.value.strip():
            self.post_message(Start(saves.typed_path(name)))
