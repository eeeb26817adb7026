"""The game's screen with its typed commands."""

import os
from collections.abc import Callable
from pathlib import Path

from textual.widgets import Input

from coachwhip.engine import Limits, Line
from coachwhip.uci.cli.output import describe
from coachwhip.uci.play import panels, saves
from coachwhip.uci.play.dialogs import Choice, Notice
from coachwhip.uci.play.table import Table

ADVICE_LIMITS = Limits(nodes=400_000)
PACES = (0.05, 0.2, 0.5, 1.0, 2.0, 5.0)
DRAW_WHEN_WORSE = -75  # a computer takes a draw at this score, or with a level one from this move on
DRAW_FROM_MOVE = 30
LEVEL_SCORE = 15


class GameScreen(Table):
    saved_to: Path | None = None

    def on_input_submitted(self, event: Input.Submitted) -> None:
        text = event.value.strip()
        commands: dict[str, Callable[[], object]] = {
            "": lambda: self.pick(self.selection.cursor),
            "move log": self._show_log,
            "fen": lambda: self.tell(f"FEN: {self.game.position.fen()}"),
            "undo": self._undo,
            "hint": self._hint,
            "draw": self._offer_draw,
            "resign": self._resign,
            "review": self.start_review,
            "flip": lambda: self._toggle("flipped"),
            "letters": lambda: self._toggle("letters"),
            "eval": lambda: self._toggle("shows_bar"),
            "pause": self._pause,
            "faster": lambda: self._change_pace(-1),
            "slower": lambda: self._change_pace(1),
            "help": lambda: self.app.push_screen(Notice("Help", panels.HELP)),
            "menu": self.dismiss,
            "quit": self.app.exit,
        }
        words = text.lower().split()
        if command := commands.get(" ".join(words)):
            command()
        elif words[0] == "save":
            self._save(text[len("save") :].strip().strip("\"'"))
        elif self.awaits_a_person:
            self.act_on(self.selection.type(self.game.position, text))
        else:
            self.tell(self.why_not_now())

    def _toggle(self, setting: str) -> None:
        setattr(self, setting, not getattr(self, setting))
        self.draw()

    def _confirm(self, question: str, then: Callable[[], object]) -> None:
        def answered(answer: int | None) -> None:
            if answer == 0:
                then()

        self.app.push_screen(Choice(question, ["Yes", "No"], "yn"), answered)

    def _show_log(self) -> None:
        position = self.game.position
        self.app.push_screen(
            Notice("Move log", position.root().variation_san(position.move_stack) or "No moves yet.")
        )

    def _undo(self) -> None:
        if self.live.undo():
            self.paused = self.paused or not self.live.humans
            self.tell("")
            self.game_changed()
        else:
            self.tell("there is no move to take back")

    def _pause(self) -> None:
        self.paused = not self.paused
        self.begin_turn()

    def _change_pace(self, steps: int) -> None:
        self.pace = PACES[max(0, min(PACES.index(self.pace) + steps, len(PACES) - 1))]
        self.tell(f"{self.pace:g} s a move, when the computer plays itself")

    def _consult(self, then: Callable[[Line], object]) -> None:
        position = self.game.position.copy()
        self.tell("thinking...")
        self.advice.start(lambda stop: self.adviser.search(position, ADVICE_LIMITS, stop=stop), then)

    def _hint(self) -> None:
        def show(line: Line) -> None:
            self.tell(f"hint: {self.game.position.san(line.moves[0])}")
            self.selection.selected, self.selection.cursor = None, line.moves[0].from_square
            self.draw_board()

        if self.awaits_a_person:
            self._consult(show)
        else:
            self.tell(self.why_not_now())

    def _end(self, ruling: Callable[[], None]) -> None:
        if not self.game.is_over():  # a flag may fall while a question is open
            ruling()
            self.tell("")
            self.game_changed()

    def _resign(self) -> None:
        humans = self.live.humans
        if not humans or self.game.is_over():
            self.tell(self.why_not_now())
            return
        color = humans[0] if len(humans) == 1 else self.game.position.turn
        self._end(lambda: self.game.lose(color, "resignation", "resigns"))

    def _offer_draw(self) -> None:
        opponent = self.live.seats[not self.game.position.turn]

        def agree() -> None:
            self._end(lambda: self.game.draw("agreement", "Draw by agreement"))

        def weigh(line: Line) -> None:
            late = self.game.position.fullmove_number >= DRAW_FROM_MOVE
            if -line.score <= (LEVEL_SCORE if late else DRAW_WHEN_WORSE):
                agree()
            else:
                self.tell(f"{opponent.name} declines the draw.")

        if not self.awaits_a_person:
            self.tell(self.why_not_now())
        elif opponent.is_human:
            self._confirm(f"{opponent.name}, do you accept a draw?", agree)
        else:
            self._consult(weigh)

    def _save(self, name: str) -> None:
        def write(path: Path) -> None:
            try:
                saves.save(self.live, path)
            except (OSError, ValueError) as error:
                self.tell(f"not saved: {describe(error)}")
            else:
                self.saved_to = path
                self.tell(f"saved to {path}")

        path = saves.typed_path(name) if name else self.saved_to or saves.new_path("game")
        if path != self.saved_to and os.path.exists(path):
            self._confirm(f"{path} exists. Replace it?", lambda: write(path))
        else:
            write(path)
