"""Reads a session's lines, and decides which wait their turn and which act at once.

This thread only reads, so `stop` is always heard. A second thread carries out the lines in order.
"""

import contextlib
import os
import re
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator

from coachwhip.uci.cli import output
from coachwhip.uci.cli.output import OutputClosed, say, say_error
from coachwhip.uci.commands import BAD_INPUT, COMMANDS
from coachwhip.uci.protocol.session import Session, Work
from coachwhip.uci.syntax.lines import edited_lines, raw_lines
from coachwhip.uci.version import FULL_NAME

PROTOCOL = (
    "uci",
    "debug",
    "isready",
    "setoption",
    "register",
    "ucinewgame",
    "position",
    "go",
    "stop",
    "ponderhit",
    "quit",
)
TYPED = ("d", "eval", "help", *COMMANDS)
SYNONYMS = {"exit": "quit", "?": "help"}  # for a person only: to a GUI they are unknown words
COMPLETED = (*PROTOCOL, *TYPED, "exit", "startpos", "fen", "moves", "depth", "movetime", "infinite", "name")
_PROTOCOL_WORD = re.compile(rf"(?<!\S)({'|'.join(PROTOCOL)})(?!\S)")


class Backlog:
    """The work received and not yet finished. Its first is being carried out."""

    def __init__(self) -> None:
        self._work: deque[Work] = deque()
        self._changed = threading.Condition()
        threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._work)
            try:
                self._carry_out(self._work[0])
            except (OutputClosed, OSError):
                os._exit(0)  # not even an error can be told
            with self._changed:
                self._work.popleft()
                self._changed.notify_all()

    @staticmethod
    def _carry_out(work: Work) -> None:
        try:
            work.action()
        except OutputClosed:
            raise
        except BAD_INPUT as error:
            say_error(error)
        except Exception as error:  # a fault of ours must not leave a GUI with a deaf engine
            sys.excepthook(type(error), error, error.__traceback__)
            say_error(f"internal fault: {error!r}")

    def add(self, work: Work) -> None:
        with self._changed:
            self._work.append(work)
            self._changed.notify_all()

    def unfinished(self) -> list[Work]:
        with self._changed:
            return list(self._work)

    def stop(self, which: Callable[[Work], bool]) -> None:
        for work in filter(which, self.unfinished()):
            work.stop.set()

    def wait(self, *, for_jobs: bool) -> None:
        """Until all is done or, unless `for_jobs`, until a search or job that is not ending holds it up."""
        with self._changed:
            while self._work and (for_jobs or not self._work[0].holds_up()):
                self._changed.wait(0.1)


def _split_command(line: str) -> tuple[str, str]:
    """The command and what follows it. Unknown words before a command of the protocol are skipped."""
    first, *rest = line.split(None, 1)
    if first in TYPED:
        return first, "".join(rest)
    found = _PROTOCOL_WORD.search(line)
    return (found[1], line[found.end() :]) if found else ("", first)


def _take_stdin() -> int:
    """Moves stdin to a descriptor of its own.

    On Windows a native module that touches stdin as it loads would hang while this thread waits on it.
    """
    descriptor = os.dup(0)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return descriptor


def _input_lines(by_person: bool) -> Iterator[str | None]:
    if by_person and os.isatty(1):
        with contextlib.suppress(ImportError):
            return edited_lines(COMPLETED)
    return raw_lines(_take_stdin())


def _converse() -> None:
    by_person = os.isatty(0)
    lines = _input_lines(by_person)
    if by_person:
        say(f"{FULL_NAME}\nThis is the UCI prompt: type help for the commands.")
    session, backlog = Session(by_person=by_person), Backlog()
    for line in lines:
        if line is None:
            backlog.add(Work(session.refuse_long_line))
            continue
        line = line.replace("\ufeff", "").replace("\0", "").strip()
        if not line:
            continue
        output.log_input(line)
        command, rest = _split_command(SYNONYMS.get(line, line) if by_person else line)
        if command == "quit":
            backlog.stop(lambda work: work.ends_on_quit)
            break
        if command == "stop":
            backlog.stop(lambda work: True)
        elif command == "ponderhit":
            for work in backlog.unfinished():
                work.ponderhit.set()
        elif command == "isready":
            backlog.wait(for_jobs=False)
            say("readyok")
        elif command:
            backlog.add(session.work_for(command, rest))
        elif by_person:
            say(session.hint(rest, [*PROTOCOL, *TYPED]))
    backlog.stop(Work.is_endless)
    backlog.wait(for_jobs=True)


def run_session() -> int:
    with contextlib.suppress(OutputClosed, OSError):
        _converse()
    os._exit(0)  # all is flushed, and freeing a big table piece by piece would keep a GUI waiting
