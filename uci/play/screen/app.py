"""The application: leads from the menu, or from the command line, to a desk."""

from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import App
from textual.binding import Binding, BindingType

from coachwhip.uci.cli.status import INTERRUPTED
from coachwhip.uci.play.desks.desk import Desk
from coachwhip.uci.play.desks.loading import Reseat, load
from coachwhip.uci.play.desks.table import Table
from coachwhip.uci.play.screen.dialogs import ask
from coachwhip.uci.play.screen.game import GameScreen
from coachwhip.uci.play.screen.menu import Form, Menu, Start


class ChessApp(App[None]):
    """`reseat` changes the game in the file `first`, as the command line asks."""

    TITLE = "Coachwhip"
    CSS_PATH = "play.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "interrupt", priority=True)]

    def __init__(
        self, first: Desk | Path | None = None, reseat: Reseat | None = None, *, letters: bool = False
    ) -> None:
        super().__init__()
        self.first, self.reseat, self.letters = first, reseat, letters

    def on_mount(self) -> None:
        self.push_screen(Menu())
        if self.first:
            self.post_message(Start(self.first))

    def action_interrupt(self) -> None:
        self.exit(return_code=INTERRUPTED)

    def _complain(self, error: Exception) -> None:
        next(screen for screen in reversed(self.screen_stack) if isinstance(screen, Form)).complain(error)

    def on_start(self, event: Start) -> None:
        what, reseat, self.reseat = event.what, self.reseat, None
        if isinstance(what, Path):
            load(
                what,
                partial(ask, self),
                lambda live: self.post_message(Start(Table(live, what))),
                self._complain,
                reseat,
            )
        else:
            while not isinstance(self.screen, Menu):
                self.pop_screen()
            self.push_screen(GameScreen(what, letters=self.letters))
