"""Drives a UCI engine."""

import contextlib
import re
import time
from typing import Self

from coachwhip.engine import STARTING_FEN, Position
from coachwhip.uci.client.answers import Greeting, read_greeting
from coachwhip.uci.client.answers import last_lines as last_lines
from coachwhip.uci.client.process import Process, ProcessError
from coachwhip.uci.client.spec import Spec, command_of

START_SECONDS = 20.0
PERFT_1_SECONDS = 3.0
_DIVIDE = re.compile(r"([a-h][1-8][a-h][1-8][nbrq]?)[\s:=-]+(\d{1,30})\b", re.IGNORECASE)
_TOTAL = re.compile(r"(?:info\s+(?:string\s+)?)?(?:nodes|total|perft)\b.*\d|\d+$", re.IGNORECASE)


def position_line(position: Position) -> str:
    fen = position.root().fen(shredder=position.chess960)
    start = "position startpos" if fen == STARTING_FEN else f"position fen {fen}"
    moves = position.move_stack
    return f"{start} moves {' '.join(map(str, moves))}" if moves else start


class Client:
    """An engine that has answered `uci`. Any call raises ProcessError if it has died."""

    def __init__(self, spec: Spec) -> None:
        self.process = Process(command_of(spec), spec.name)
        self.name = spec.name
        self._options: set[str] = set()
        self._settings = spec.options
        self._chess960 = False

    def introduce(self) -> Greeting:
        greeting = read_greeting(self._ask("uci", "uciok"))
        self.name = greeting.name or self.name
        self._options = {name.lower() for name in greeting.options}
        return greeting

    def greet(self, *, chess960: bool = False) -> None:
        self.introduce()
        for name, value in self._settings:
            self.set_option(name, value)
        self._use_chess960(chess960)
        if refusal := re.search("info string error: (.*)", self.wait_until_ready()):
            raise ValueError(f"{self.process.name}: {refusal[1].strip()}")

    def _ask(self, question: str, answer: str) -> str:
        self.process.send(question)
        try:
            return self.process.read_through(answer, START_SECONDS)
        except TimeoutError:
            raise ProcessError(f"{self.process.name} did not answer {question} with {answer}") from None

    def has_option(self, name: str) -> bool:
        return name.lower() in self._options

    def set_option(self, name: str, value: str) -> None:
        if not self.has_option(name):
            hint = 'quote a name with spaces, as in "Move Overhead"=20'
            raise ValueError(f"{self.name} has no option {name!r} ({hint})")
        self.process.send(f"setoption name {name} value {value}" if value else f"setoption name {name}")

    def _use_chess960(self, chess960: bool) -> None:
        if chess960 != self._chess960:
            if not self.has_option("UCI_Chess960"):
                raise ValueError(f"{self.name} does not play Chess960: it has no option UCI_Chess960")
            self.set_option("UCI_Chess960", str(chess960).lower())
            self._chess960 = chess960

    def wait_until_ready(self) -> str:
        return self._ask("isready", "readyok")

    def divide(self, position: Position, depth: int) -> list[tuple[str, int]]:
        """The moves and counts that `go perft` prints before its total."""
        self._use_chess960(position.chess960)
        self.process.send(position_line(position), f"go perft {depth}")
        counts = []
        give_up = time.monotonic() + PERFT_1_SECONDS
        with contextlib.suppress(TimeoutError):
            while depth > 1 or time.monotonic() < give_up:
                line = self.process.read_through("", PERFT_1_SECONDS if depth == 1 else None).strip()
                if found := _DIVIDE.match(line.removeprefix("info string ")):
                    counts.append((found[1].lower(), int(found[2])))
                elif _TOTAL.match(line):
                    return counts
                elif line.startswith("bestmove") or " score " in line:
                    break
        raise ProcessError(
            f"{self.name} must answer 'go perft N' with lines like 'e2e4: 600', then 'Nodes searched: N'"
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self.process.close("" if failure else "quit")
