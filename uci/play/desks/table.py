"""A game at a desk, with its commands."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from coachwhip.engine import Game, Line
from coachwhip.engine.search.handicap import MAX_ELO, MIN_ELO
from coachwhip.uci.cli.output import describe
from coachwhip.uci.client.levels import LEVELS, is_level
from coachwhip.uci.play import ladder, saves
from coachwhip.uci.play.desks.desk import Action
from coachwhip.uci.play.desks.loading import load
from coachwhip.uci.play.desks.turns import Turns
from coachwhip.uci.play.livegame import LiveGame, clock_text
from coachwhip.uci.play.seats import HUMAN, Seat, seat_for

PACES = (0.05, 0.2, 0.5, 1.0, 2.0, 5.0)
DRAW_WHEN_WORSE = -75  # a computer takes a draw at this score, or with a level one from this move on
DRAW_FROM_MOVE = 30
LEVEL_SCORE = 15


def _seat_at_level(word: str, color: bool) -> Seat:
    if not is_level(word):
        levels = f"{', '.join(LEVELS)}, and the ratings from {MIN_ELO} to {MAX_ELO}"
        raise ValueError(f"{word[:40]!r} is not a level: those are {levels}")
    return seat_for(word, color)


class Table(Turns):
    HELP = """\
undo, redo, hint  take your move back; make it again; suggest one
draw, resign      offer a draw; give up
back, forward     step through the game; so do start, end and goto 12
play on           go on from the position shown, in a new save
review            find the mistakes; next and previous go to them
best, why         at a mistake, play the better line; the punishment
new, level        another game, as in new black 800; another opponent
save, load        with or without a file; each move is saved anyway
moves, fen, pgn   show the moves; the position; the game
pause, clock      stop the game; tell the times. faster, slower: watching"""

    def reminder(self) -> str:
        if self.study.mistake:
            return "Try a move, or: best · why · next · previous · back · forward · end · help"
        if self.view.is_aside:
            return "Try a move, or: back · forward · start · end · play on · review · help"
        if self.game.is_over():
            return "help · review · back · forward · undo · new · level · save · menu · quit"
        return "help · undo · hint · back · flip · draw · resign · save · new · menu · quit"

    def commands(self) -> dict[str, Action]:
        commands = super().commands()
        return commands | {
            "undo": commands["back"] if self.view.tried else self._undo,
            "redo": commands["forward"] if self.view.tried else self.redo,
            "play on": self._play_on,
            "hint": self._hint,
            "draw": self._offer_draw,
            "resign": self._resign,
            "review": self.study.start,
            "next": partial(self.study.jump, 1) if self.review else commands["forward"],
            "previous": partial(self.study.jump, -1) if self.review else commands["back"],
            "best": partial(self.study.show_line, better=True),
            "try": partial(self.study.show_line, better=True),
            "why": partial(self.study.show_line, better=False),
            "pause": self._pause,
            "faster": partial(self._change_pace, -1),
            "slower": partial(self._change_pace, 1),
            "pgn": lambda: self.front.show("PGN", saves.as_pgn(self.live).strip(), verbatim=True),
            "clock": self._tell_clocks,
            "new": partial(self._new, ""),
        }

    def commands_with_text(self) -> dict[str, Callable[[str], object]]:
        return {"save": self._save, "load": self._load, "new": self._new, "level": self._level}

    def _confirm(self, question: str, then: Action) -> None:
        self.front.ask(question, ["Yes", "No"], lambda answer: answer == 0 and then(), "yn")

    def _undo(self) -> None:
        plies = self.live.plies_to_undo()
        if plies or self.game.ruling:
            self.paused = self.paused or not self.live.humans
            self.take_back_to(self.game.plies - plies, keep_record=self.game.is_over())
        else:
            self.front.tell("there is no move to take back")

    def _play_on(self) -> None:
        position, tried = self.view.position, self.view.tried
        if position.is_game_over() or position.is_repetition() or position.is_fifty_moves():
            self.front.tell("the game ends here: type back first")
        elif self.view.is_aside or self.game.is_over():
            self.paused = False
            self.take_back_to(self.view.plies, keep_record=True, then=tried)
        elif self.paused:
            self._pause()
        else:
            self.front.tell(self.status())

    def _pause(self) -> None:
        self.paused = not self.paused
        self.front.narrate(self.status())
        self.begin_turn()

    def _change_pace(self, steps: int) -> None:
        self.pace = PACES[max(0, min(PACES.index(self.pace) + steps, len(PACES) - 1))]
        self.front.tell(f"{self.pace:g} s a move, when the computer plays itself")

    def _tell_clocks(self) -> None:
        live = self.live
        if live.control:
            self.front.tell(
                f"White has {clock_text(live.time_left(True))}, Black {clock_text(live.time_left(False))}."
            )
        else:
            self.front.tell("this game has no clock")

    def _hint(self) -> None:
        def show(line: Line) -> None:
            self.front.tell(f"hint: {self.front.name_move(self.view.position, line.moves[0])}")
            self.selection.selected, self.selection.cursor = None, line.moves[0].from_square
            self.front.redraw()

        if self.takes_moves:
            self.front.tell("thinking...")
            self.consult(show)
        else:
            self.front.tell(self.why_no_move())

    def _end(self, ruling: Action) -> None:
        if not self.game.is_over():  # a flag may fall while a question is open
            ruling()
            self.view.go_to(None)
            self.front.tell("")
            self.game_changed()

    def _resign(self) -> None:
        humans = self.live.humans
        if not humans or self.game.is_over():
            self.front.tell("the game is over" if humans else "you are only watching")
            return
        color = humans[0] if len(humans) == 1 else self.game.position.turn
        give_up = partial(self._end, lambda: self.game.lose(color, "resignation", "resigns"))
        self._confirm(f"{self.live.seats[color].name}, do you really resign?", give_up)

    def _offer_draw(self) -> None:
        opponent = self.live.seats[not self.game.position.turn]
        agree = partial(self._end, lambda: self.game.draw("agreement", "Draw by agreement"))

        def weigh(line: Line) -> None:
            late = self.game.position.fullmove_number >= DRAW_FROM_MOVE
            if -line.score <= (LEVEL_SCORE if late else DRAW_WHEN_WORSE):
                agree()
            else:
                self.front.tell(f"{opponent.name} declines the draw.")

        if self.view.is_aside:
            self.go_to(None)
        if not self.awaits_a_person:
            self.front.tell(self.why_no_move())
        elif opponent.is_human:
            self._confirm(f"{opponent.name}, do you accept a draw?", agree)
        else:
            self.front.tell("thinking...")
            self.consult(weigh)

    def _save(self, name: str) -> None:
        def write(path: Path) -> None:
            try:
                saves.save(self.live, path)
            except (OSError, ValueError) as error:
                self.front.tell(f"not saved: {describe(error)}")
            else:
                self.saved_to = path
                self.front.tell(f"saved to {path}")

        path = saves.typed_path(name) if name else self.saved_to or saves.new_path("game")
        if path != self.saved_to and os.path.exists(path):
            self._confirm(f"{path} exists. Replace it?", lambda: write(path))
        else:
            write(path)

    def _load(self, name: str) -> None:
        def open_file(path: Path) -> None:
            load(
                path,
                self.front.ask,
                lambda live: self.front.sit_at(Table(live, path)),
                lambda error: self.front.tell(f"not loaded: {describe(error)}"),
            )

        def chosen(answer: int | None) -> None:
            if answer is not None:
                open_file(files[answer])

        if name:
            open_file(saves.typed_path(name))
        elif files := saves.saved_files():
            self.front.ask("Which game?", list(map(saves.label_of, files)), chosen)
        else:
            self.front.tell("no game is saved yet: type load FILE for one from elsewhere")

    def _new(self, text: str) -> None:
        """From the usual start, with the same players and clock unless `text` has a colour or a level."""
        live = LiveGame(Game(), list(self.live.seats), self.live.control)
        try:
            for word in text.lower().split():
                own = live.humans[0] if live.humans else True
                if word not in ("white", "black"):
                    live.seats[not own] = _seat_at_level(word, not own)
                elif not live.humans:
                    live.seats[word == "white"] = seat_for(HUMAN, word == "white")
                elif own != (word == "white"):
                    live.swap_sides()
        except ValueError as error:
            self.front.tell(str(error))
        else:
            self.front.sit_at(Table(live))

    def _level(self, word: str) -> None:
        opponent = self.live.opponent
        if not word:
            rung, why = ladder.suggestion(ladder.results())
            self.front.tell(
                (f"You play {opponent.name}. " if opponent else "")
                + f"The levels are {', '.join(map(ladder.label_of, ladder.RUNGS))}. "
                + f"Try {rung}, as {why}: type level {rung}, or new {rung}."
            )
        elif not opponent or self.game.is_over():
            self.front.tell(f"no computer is playing you now: type new {word[:40]} for a game at that level")
        else:
            self._change_level(word.lower(), not self.live.humans[0])

    def _change_level(self, word: str, color: bool) -> None:
        try:
            self.live.seats[color] = _seat_at_level(word, color)
        except ValueError as error:
            self.front.tell(str(error))
            return
        self.front.tell(f"You now play {self.live.seats[color].name}.")
        if self.game.plies > 1:
            self.game.tags[ladder.PRACTICE] = "1"
        self.game_changed()
