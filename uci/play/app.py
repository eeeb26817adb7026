"""The application: leads from the menu, or from the command line, to a game."""

from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from textual import work
from textual.app import App
from textual.binding import Binding, BindingType

from coachwhip.uci.cli.status import INTERRUPTED
from coachwhip.uci.play import saves
from coachwhip.uci.play.dialogs import Choice
from coachwhip.uci.play.game import GameScreen
from coachwhip.uci.play.livegame import LiveGame
from coachwhip.uci.play.menu import Form, Menu, Start
from coachwhip.uci.play.seats import HUMAN


class ChessApp(App[None]):
    """`reseat` changes the first game that is loaded, as the command line asks."""

    TITLE = "Coachwhip"
    CSS_PATH = "play.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "interrupt", priority=True)]

    def __init__(
        self,
        first: LiveGame | Path | None = None,
        reseat: Callable[[LiveGame], list[bool]] | None = None,
        *,
        letters: bool = False,
    ) -> None:
        super().__init__()
        self.first, self.reseat, self.letters = first, reseat, letters

    def on_mount(self) -> None:
        self.push_screen(Menu())
        if self.first:
            self.post_message(Start(self.first))

    def action_interrupt(self) -> None:
        self.exit(return_code=INTERRUPTED)

    async def _load(self, path: Path) -> LiveGame | None:
        games = saves.games_in(path)
        index = (
            0
            if len(games) == 1
            else await self.push_screen_wait(Choice("Which game?", list(map(saves.title_of, games))))
        )
        if index is None:
            return None
        live = saves.restore(games[index], path, index + 1)
        chosen, self.reseat = self.reseat(live) if self.reseat else [], None
        for color, seat in enumerate(live.seats):
            if seat.runs_a_program and color not in chosen:
                question = Choice(
                    f"The file asks to run this program as a player:\n{seat.who}",
                    ["Play that side by hand", "Run it"],
                )
                if await self.push_screen_wait(question) != 1:
                    live.seats[color] = seat._replace(who=HUMAN)
        return live

    @work(exclusive=True)
    async def on_start(self, event: Start) -> None:
        source = event.what if isinstance(event.what, Path) else None
        try:
            live = await self._load(event.what) if isinstance(event.what, Path) else event.what
        except (ValueError, OSError) as error:
            if isinstance(self.screen, Form):
                self.screen.complain(error)
            return
        if live:
            while not isinstance(self.screen, Menu):
                self.pop_screen()
            self.push_screen(GameScreen(live, source, letters=self.letters))
