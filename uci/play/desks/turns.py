"""A game at a desk: how the turn passes, and how the game is kept safe. Its commands are in table.py."""

from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import NamedTuple

from coachwhip.engine import Game, Move
from coachwhip.engine.core.chess import COLOR_NAMES
from coachwhip.engine.review.result import Review
from coachwhip.uci.cli.output import describe
from coachwhip.uci.match.pairing import forfeit
from coachwhip.uci.match.players import Allowance, Forfeit
from coachwhip.uci.play import ladder, saves
from coachwhip.uci.play.computer import Computer, Errands
from coachwhip.uci.play.desks.desk import Desk, Front
from coachwhip.uci.play.desks.study import Study
from coachwhip.uci.play.livegame import LiveGame
from coachwhip.uci.play.speech import prose

REPLY_SECONDS = 0.3  # the least that a computer takes over a move against a person
THINKING_SECONDS = 1.0
MARGIN_SECONDS = 2.0  # generous, as a laptop may stall


class _Undone(NamedTuple):
    game: Game
    spent: float
    autosave: Path
    saved_to: Path | None


class Turns(Desk):
    def __init__(self, live: LiveGame, source: Path | None = None) -> None:
        super().__init__(live)
        self.autosave = source if source and saves.is_autosave(source) else saves.new_path("autosave")
        self.saved_to: Path | None = None  # where a plain `save` writes
        self.paused = False
        self.pace = 1.0  # seconds a move, when watching
        self.study, self.thinking = Study(self), Errands(self.soon)
        self.computers: dict[tuple[bool, str], Computer] = {}
        self._undone: list[_Undone] = []

    @property
    def game(self) -> Game:
        return self.live.game

    @property
    def review(self) -> Review | None:
        return self.study.review

    @property
    def is_reviewing(self) -> bool:
        return self.study.work.pending > 0

    @property
    def is_playing(self) -> bool:
        return self.thinking.pending > 0

    @property
    def is_busy(self) -> bool:
        return super().is_busy or (self.is_playing and bool(self.live.humans))

    @property
    def is_over(self) -> bool:
        return self.game.is_over()

    @property
    def awaits_a_person(self) -> bool:
        return self.live.mover.is_human and not self.game.is_over() and not self.paused

    @property
    def takes_moves(self) -> bool:
        return bool(self.view.position.legal_moves) if self.view.is_aside else self.awaits_a_person

    def open(self, front: Front) -> None:
        self.front = front
        front.narrate(f"{self._player(True)} against {self._player(False)}. {self.status()}")
        if self.game.is_over():
            front.tell("Type review to see the mistakes, or back and forward to step through the game.")
        elif not self.live.humans:
            front.tell("Type pause, faster or slower.")
        self.begin_turn()

    def _player(self, color: bool) -> str:
        name, side = self.live.seats[color].name, COLOR_NAMES[color]
        return name if name == side else f"{name} as {side}"

    def close(self) -> None:
        super().close()
        self.thinking.call_off()
        self.study.forget()
        for computer in self.computers.values():
            computer.close()
        if self.live.control and self.game.plies and not self.game.is_over():
            self.keep()  # the clock has run since the last move

    def tick(self) -> None:
        if self.live.flag_has_fallen():
            self.front.tell("")
            self.game_changed()

    def why_no_move(self) -> str:
        if self.view.is_aside:
            return "there is no move here: type back or end"
        if self.game.is_over():
            return "the game is over: type review, back, undo or new"
        return "the game is paused" if self.paused else f"it is {self.live.mover.name}'s turn"

    def status(self) -> str:
        if self.view.tried:
            return f"Only trying {self.view.game_position.variation_san(self.view.tried)}"
        if self.view.is_aside:
            waiting = " The game awaits your move." * self.awaits_a_person
            return f"Looking back. {self.last_move()}{waiting}"
        return self._standing()

    def _standing(self) -> str:
        game, mover = self.game, self.live.mover
        if game.is_over():
            result, _, explanation = game.verdict()
            winner = f" {self.live.seats[result == '1-0'].name} has won." if result in ("1-0", "0-1") else ""
            return f"{result}  {explanation}.{winner}"
        if self.paused:
            return "Paused. Type pause to go on."
        side, doing = COLOR_NAMES[game.position.turn], "to move" if mover.is_human else "is thinking"
        check = ", in check" * game.position.is_check()
        return f"{mover.name} {doing}{f' ({side})' * (mover.name != side)}{check}."

    def marks(self, with_cursor: bool) -> dict[int, str]:
        marks, lesson = super().marks(with_cursor), self.study.marks()
        return lesson | {square: mark for square, mark in marks.items() if not (lesson and mark == "last")}

    def remark(self) -> str:
        if self.view.tried:
            return ""
        return self.study.remark() or prose([self.game, *self.game.mainline()][self.view.plies].comment)

    def keep(self) -> None:
        try:
            saves.save(self.live, self.autosave)
        except OSError as error:
            self.front.tell(f"the game could not be saved: {describe(error)}")

    def make(self, move: Move) -> None:
        if self.view.is_aside:
            self.study.try_move(move)
            return
        if not self.live.flag_has_fallen():
            self.study.forget()
            self.front.narrate(self._played(move))
            self.live.play(move)
        self.game_changed()

    def _played(self, move: Move) -> str:
        return f"{self.live.mover.name} played {self.front.name_move(self.game.position, move)}."

    def game_changed(self) -> None:
        """After a move or an ending, which leave nothing to redo."""
        self._undone.clear()
        self.live.run_clock(False)
        self.keep()
        self.begin_turn()
        if self.game.is_over():
            self.front.narrate(self._standing())
            if ladder.result_of(self.live):
                rung, why = ladder.suggestion(ladder.results())
                self.front.tell(f"{why}. For your next game, type new {rung}.")
            if self.game.plies and self.front.is_drawn:
                self.study.start(quietly=True)
            elif self.game.plies:
                self.front.tell("Type review to hear the mistakes.")

    def begin_turn(self) -> None:
        """Calls off what was being worked out for the position before, and asks the mover to move."""
        live, position = self.live, self.game.position.copy()
        self.thinking.call_off()
        if not self.view.is_aside:
            self.advice.call_off()
            self.selection.selected = None
        goes_on = not self.game.is_over() and not self.paused
        live.run_clock(goes_on)
        self.front.redraw()
        if goes_on and not live.mover.is_human:
            clocks = (live.clock(False), live.clock(True)) if live.control else None
            thinking, least = (THINKING_SECONDS, REPLY_SECONDS) if live.humans else (self.pace, self.pace)
            allowance = Allowance(clocks, thinking, None, MARGIN_SECONDS)
            computer = self.computers.setdefault((position.turn, live.mover.who), Computer(live.mover.who))
            self.thinking.start(partial(computer.move, position, allowance, least), self._computer_moved)

    def _computer_moved(self, answer: tuple[Move, float] | Forfeit) -> None:
        if isinstance(answer, Forfeit):
            self.front.tell(f"{self.live.mover.name}: {answer.detail.splitlines()[-1]}")
            forfeit(self.game, self.game.position.turn, answer)
        else:
            (self.front.tell if self.live.humans else self.front.narrate)(self._played(answer[0]))
            self.live.play(*answer)
        self.game_changed()

    def take_back_to(self, plies: int, *, keep_record: bool, then: Sequence[Move] = ()) -> None:
        """With `keep_record` the game goes on in a new file, and its old ones stay as they are."""
        self.front.tell("Playing on in a new save. The old one is kept." * keep_record)
        self.live.run_clock(False)
        self._undone.append(_Undone(deepcopy(self.game), self.live.spent, self.autosave, self.saved_to))
        self.live.go_back_to(plies)
        for move in then:
            self.live.play(move, 0.0)
        if keep_record:
            self.autosave, self.saved_to = saves.new_path("autosave"), None
            self.game.tags[ladder.PRACTICE] = "1"
        self._rewound()

    def redo(self) -> None:
        if not self._undone:
            self.front.tell("there is nothing to redo")
            return
        self.live.run_clock(False)
        branch = self.autosave
        self.live.game, self.live.spent, self.autosave, self.saved_to = self._undone.pop()
        if branch != self.autosave:
            with suppress(OSError):
                branch.unlink()  # no move was made in it
        self.front.tell("")
        self._rewound(is_saved=branch != self.autosave)

    def _rewound(self, *, is_saved: bool = False) -> None:
        self.study.forget()
        self.view.go_to(None)
        if not is_saved:
            self.keep()
        self.front.narrate(f"{self.last_move()} {self._standing()}")
        self.begin_turn()
