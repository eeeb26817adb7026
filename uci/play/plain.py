"""The front for screen readers and pipes: lines in, lines out, and moves in words."""

import os
import queue
import threading
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from coachwhip.engine import Line, Move, Position
from coachwhip.engine.review.scores import score_text
from coachwhip.uci.cli.output import say
from coachwhip.uci.play.desks.desk import Action, Answered, Desk
from coachwhip.uci.play.speech import in_words, move_in_words, sentence
from coachwhip.uci.syntax.lines import raw_lines

TICK_SECONDS = 0.1
HELP = """\
Type a move as e4, e2e4, knight to f3 or castle kingside. The square of one of
your pieces lists its moves.
what e4           say what stands there
where white       say where the pieces are; also where my knights, and board
status, eval      say whose turn it is; the score
{}
help, quit"""


class _Question(NamedTuple):
    spellings: dict[str, int]
    then: Answered


class Plain:
    """A pipe's next line waits until the last is answered, so a script plays as a patient person would."""

    is_drawn = False

    def __init__(self) -> None:
        self.desk: Desk | None = None
        self._actions: queue.SimpleQueue[Action] = queue.SimpleQueue()
        self._question: _Question | None = None
        self._waiting: str | None = None  # a line that was read
        self._wants_a_line = threading.Semaphore(0)
        self._input_ended = self._finished = False

    def tell(self, message: str) -> None:
        if message:
            say(sentence(in_words(message)))

    narrate = tell

    def show(self, heading: str, body: str, *, verbatim: bool = False) -> None:
        say(body if verbatim else in_words(body))

    def name_move(self, position: Position, move: Move) -> str:
        return move_in_words(position, move)

    def redraw(self) -> None:
        pass

    def soon(self, action: Action) -> None:
        self._actions.put(action)

    def sit_at(self, desk: Desk) -> None:
        if self.desk:
            self.desk.close()
        self.desk = desk
        desk.open(self)

    def ask(self, question: str, answers: list[str], then: Answered, keys: str = "") -> None:
        spellings = {answer.lower(): index for index, answer in enumerate(answers)}
        spellings |= {key: index for index, key in enumerate(keys or map(str, range(1, len(answers) + 1)))}
        self._question = _Question(spellings, then)
        if keys:
            say(f"{question} Type {', '.join(answers[:-1]).lower()} or {answers[-1].lower()}.")
        else:
            numbered = (f"{number}: {answer}" for number, answer in enumerate(answers, 1))
            say("\n".join([question, *numbered, "Type a number."]))

    def own_commands(self) -> Mapping[str, Action]:
        desk = self.desk
        assert desk

        def tell_score(line: Line) -> None:
            self.tell(f"the score is {score_text(line, desk.view.position.turn)}, from White's side.")

        return {
            "": lambda: self.tell(desk.status()),
            "help": lambda: say(HELP.format(desk.HELP)),
            "menu": lambda: self.tell("there is no menu here: type help for the commands"),
            "eval": partial(desk.consult, tell_score),
            "quit": self._finish,
            **dict.fromkeys(
                ("flip", "letters"), lambda: self.tell("no board is drawn: type board to hear it")
            ),
        }

    def _finish(self) -> None:
        self._finished = True

    def _listen(self) -> None:
        with suppress(OSError):
            for line in raw_lines(0):
                if line is None:
                    self.soon(partial(self.tell, "a line is longer than 1 MB"))
                else:
                    self.soon(partial(setattr, self, "_waiting", line.replace("\ufeff", "").strip()))
                    self._wants_a_line.acquire()
        self.soon(partial(setattr, self, "_input_ended", True))

    def _hear(self, line: str) -> None:
        """A line that answers no open question drops the question, and is a command."""
        question, self._question = self._question, None
        if question:
            answer = question.spellings.get(line.lower())
            if answer is None:
                self.tell("that was none of the answers, so the question is dropped")
            question.then(answer)
            if answer is not None:
                return
        if self.desk and not self._question:
            self.desk.submit(line)

    def run(self) -> None:
        """Until `quit`, or until the input has ended and nothing goes on by itself."""
        threading.Thread(target=self._listen, daemon=True).start()
        by_person = os.isatty(0)
        try:
            while not self._finished and (self.desk or self._question):
                busy, playing = (self.desk.is_busy, self.desk.is_playing) if self.desk else (False, False)
                if self._waiting is not None and (by_person or not busy):
                    line, self._waiting = self._waiting, None
                    self._hear(line)
                    self._wants_a_line.release()
                elif self._input_ended and (by_person or not (busy or playing)):
                    return
                else:
                    self._attend()
        finally:
            if self.desk:
                self.desk.close()

    def _attend(self) -> None:
        with suppress(queue.Empty):
            self._actions.get(timeout=TICK_SECONDS)()
        if self.desk:
            self.desk.tick()
