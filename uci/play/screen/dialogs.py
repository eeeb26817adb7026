"""Questions and notices that lie over the game."""

from typing import Any, ClassVar

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import OptionList, Static

from coachwhip.uci.cli.text import inert, inert_line
from coachwhip.uci.play.desks.desk import Answered


class Choice(ModalScreen[int | None]):
    """Gives the index of the answer, or None for Escape. `keys` has a letter for each answer."""

    BINDINGS: ClassVar[list[BindingType]] = [("escape", "dismiss", "Cancel")]

    def __init__(self, question: str, answers: list[str], keys: str = "") -> None:
        super().__init__()
        self.question, self.answers, self.keys = inert(question), list(map(inert_line, answers)), keys

    def compose(self) -> ComposeResult:
        labels = [
            f"{key}  {answer}" for key, answer in zip(self.keys, self.answers, strict=False)
        ] or self.answers
        with Vertical(classes="dialog"):
            yield Static(Text(self.question), classes="heading")
            yield OptionList(*map(Text, labels), compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_index)

    def on_key(self, event: events.Key) -> None:
        if event.key.lower() in tuple(self.keys) and self.is_active:
            event.stop()
            self.dismiss(self.keys.index(event.key.lower()))


def ask(app: App[Any], question: str, answers: list[str], then: Answered, keys: str = "") -> None:
    def answered(answer: int | None) -> None:
        then(answer)

    app.push_screen(Choice(question, answers, keys), answered)


class Notice(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [("escape,enter", "dismiss", "Close")]

    def __init__(self, heading: str, body: str) -> None:
        super().__init__()
        self.heading, self.body = heading, inert(body)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog full"):
            yield Static(Text(self.heading), classes="heading")
            with VerticalScroll():
                yield Static(Text(self.body))
            yield Static("Enter closes this.", classes="keys")
