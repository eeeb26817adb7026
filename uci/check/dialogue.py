"""One run of an engine under test: what is sent, what must come back and when, and the record of both."""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from coachwhip.engine import Position
from coachwhip.uci.client.answers import Greeting, read_greeting
from coachwhip.uci.client.client import START_SECONDS
from coachwhip.uci.client.process import Process, ProcessError
from coachwhip.uci.client.spec import Spec, command_of
from coachwhip.uci.syntax.parsing import read_position

AT_ONCE = 1.0  # seconds
HOLD = 0.4  # how long a search that must not end is watched
OVERTIME = 2.0  # how much longer an answer is waited for, to tell a late one from none
EXIT_SECONDS = 2.0  # Nibbler's patience
KEPT_LINES = 2000
SHOWN_LINES = 24
SHOWN_WIDTH = 150


class Fault(Exception):
    """The engine did not do what the case asks."""


class Late(Fault):
    """The answer came, but not in time, which a busy machine can cause too."""


class NotOffered(Exception):
    """The case is about something that the engine does not claim to do."""


class Entry(NamedTuple):
    seconds: float
    mark: str  # > sent, < received, ! on the engine's stderr
    text: str

    def is_chatter(self) -> bool:
        return (
            self.mark == "<" and self.text.startswith(("info", "option")) and "string" not in self.text[:12]
        )

    def __str__(self) -> str:
        text = self.text if len(self.text) <= SHOWN_WIDTH else f"{self.text[: SHOWN_WIDTH - 3]}..."
        return f"{self.seconds:6.3f} {self.mark} {text}"


class Answer(NamedTuple):
    move: str
    ponder: str  # empty if none is named
    output: str  # all that came before it


class Dialogue:
    """Follows the positions that it sends, so each `bestmove` is judged in the position of its own `go`.

    A time limit counts from the last write, and `margin` is added to it.
    """

    def __init__(self, spec: Spec, margin: float) -> None:
        self.greeting = Greeting("", {})
        self.has_left = False
        self._spec, self._margin = spec, margin
        self._record: deque[Entry] = deque(maxlen=KEPT_LINES)
        self._position, self._chess960 = Position(), False
        self._searches: deque[Position] = deque()
        self._started = self._sent = time.monotonic()
        # Output that is not flushed must show here as it would in a GUI.
        self.process = Process(
            command_of(spec), spec.name, lambda line: self._note("!", line), unbuffered=False
        )

    def _note(self, mark: str, text: str) -> None:
        entry = Entry(time.monotonic() - self._started, mark, text[: SHOWN_WIDTH + 1])
        with suppress(IndexError):
            if entry.is_chatter() and self._record[-1].is_chatter():
                self._record.pop()
        self._record.append(entry)

    def transcript(self) -> list[str]:
        """The last lines sent, the last received, and of each run of `info` or `option` lines the last."""
        record = list(enumerate(self._record.copy()))
        sent = [row for row in record if row[1].mark == ">"][-SHOWN_LINES:]
        received = [row for row in record if row[1].mark != ">"][-SHOWN_LINES:]
        return [str(entry) for _, entry in sorted(sent + received)]

    def send(self, *lines: str) -> None:
        """In one write."""
        for line in lines:
            self._note(">", line.encode(errors="surrogateescape").decode(errors="backslashreplace"))
            match line.split():
                case ["position", *words]:
                    self._position = read_position(words, self._chess960)
                case ["go", *_]:
                    self._searches.append(self._position)
                case ["setoption", "name", "UCI_Chess960", "value", value]:
                    self._chess960 = value == "true"
        self.process.send(*lines)
        self._sent = time.monotonic()

    def _lines(self, seconds: float) -> Iterator[str]:
        with suppress(TimeoutError):
            while (left := self._sent + seconds - time.monotonic()) > 0:
                if line := self.process.read_through("", left).strip():
                    self._note("<", line)
                    yield line

    def _expect(self, word: str, seconds: float) -> list[str]:
        """The lines up to and with the one that begins with `word`."""
        allowed = seconds + self._margin
        lines: deque[str] = deque(maxlen=KEPT_LINES)
        for line in self._lines(allowed + OVERTIME):
            lines.append(line)
            if line.split()[0] == word:
                if (took := time.monotonic() - self._sent) > allowed:
                    raise Late(f"{word} came after {took:.2f} s, and was due within {allowed:g} s")
                return list(lines)
            self._refuse_move(line)
        raise Fault(f"no {word} came in {allowed + OVERTIME:g} s")

    def _refuse_move(self, line: str) -> None:
        if line.split()[0] == "bestmove":
            raise Fault(
                "bestmove came while the search had to go on"
                if self._searches
                else "bestmove came with no go to answer"
            )

    def greet(self) -> None:
        self.send("uci")
        self.greeting = read_greeting("\n".join(self._expect("uciok", START_SECONDS)))
        for name, value in self._spec.options:
            if not self.offers(name):
                raise ValueError(f"{self.greeting.name or self._spec.name} has no option {name!r}")
            self.send(f"setoption name {name} value {value}" if value else f"setoption name {name}")
        self.ready("ucinewgame", seconds=START_SECONDS)

    def offers(self, option: str) -> bool:
        return option.lower() in map(str.lower, self.greeting.options)

    def ready(self, *lines: str, seconds: float = AT_ONCE, question: str = "isready") -> None:
        self.send(*lines, question)
        self._expect("readyok", seconds)

    def hold(self, *lines: str) -> None:
        """No `bestmove` may follow these lines."""
        self.send(*lines)
        for line in self._lines(HOLD):
            self._refuse_move(line)

    def listen(self, seconds: float) -> None:
        """Records what comes in this time, whatever it is."""
        for _ in self._lines(time.monotonic() - self._sent + seconds):
            pass

    def move(self, *lines: str, seconds: float = AT_ONCE) -> Answer:
        """A legal move must follow these lines or, where there is none, a `bestmove` of any kind."""
        if lines:
            self.send(*lines)
        *output, last = self._expect("bestmove", seconds)
        _, move, keyword, ponder, *_ = *last.split(), "", "", ""
        position = self._searches.popleft()
        if position.legal_moves and move not in map(str, position.legal_moves):
            raise Fault(f"{move[:20]!r} is not a legal move, as UCI writes moves, in {position.fen()}")
        return Answer(move, ponder if keyword == "ponder" else "", "\n".join(output))

    def leave(self, farewell: str | None) -> None:
        """The process must end after this line or, for None, when its input closes."""
        if farewell:
            self.send(farewell)
        else:
            self._note(">", "(end of input)")
            self.process.close_input()
            self._sent = time.monotonic()
        allowed = EXIT_SECONDS + self._margin
        while not self.process.has_ended():
            if time.monotonic() - self._sent > allowed:
                raise Fault(f"the process still runs after {allowed:g} s")
            with suppress(ProcessError):
                self.listen(0.05)
            time.sleep(0.01)
        self.has_left = True
