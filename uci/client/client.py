"""Drives a UCI engine."""

import contextlib
import re
import time
from typing import NamedTuple, Self

from coachwhip.engine import STARTING_FEN, Position
from coachwhip.uci.client.process import Process, ProcessError, own_command
from coachwhip.uci.client.spec import Spec, find_program

START_SECONDS = 20.0
PERFT_1_SECONDS = 3.0
_OPTION = re.compile(r"^\s*option\s+name\s+(.+?)\s+type\s", re.MULTILINE)
_NAME = re.compile(r"^\s*id\s+name\s+(.*\S)", re.MULTILINE)
_DIVIDE = re.compile(r"([a-h][1-8][a-h][1-8][nbrq]?)[\s:=-]+(\d{1,30})\b", re.IGNORECASE)
_TOTAL = re.compile(r"(?:info\s+(?:string\s+)?)?(?:nodes|total|perft)\b.*\d|\d+$", re.IGNORECASE)


class Info(NamedTuple):
    score: int  # centipawns, or moves if `is_mate`
    is_mate: bool
    depth: int
    moves: list[str]


def last_lines(output: str) -> list[Info]:
    """The last score that a search printed for each of its lines, the best first."""
    found: list[Info] = []
    for line in reversed(output.split("\n")):
        head, _, pv = line.partition(" pv ")
        words = head.split()
        if "score" not in words or words[0] != "info" or "string" in words:
            continue
        try:
            at = words.index("score")
            depth = int(words[words.index("depth") + 1]) if "depth" in words else 0
            found.append(Info(int(words[at + 2]), words[at + 1] == "mate", depth, pv.split()))
            if "multipv" not in words or int(words[words.index("multipv") + 1]) <= 1:
                break
        except (ValueError, IndexError):
            continue
    return found[::-1]


def position_line(position: Position) -> str:
    fen = position.root().fen(shredder=position.chess960)
    start = "position startpos" if fen == STARTING_FEN else f"position fen {fen}"
    moves = position.move_stack
    return f"{start} moves {' '.join(map(str, moves))}" if moves else start


class Client:
    """An engine that has answered `uci`. Any call raises ProcessError if it has died."""

    def __init__(self, spec: Spec) -> None:
        command = own_command() if spec.words == ("self",) else [find_program(spec.words[0]), *spec.words[1:]]
        self.process = Process(command, spec.name)
        self.name = spec.name
        self._options: set[str] = set()
        self._settings = spec.options

    def greet(self, *, chess960: bool = False) -> None:
        greeting = self._ask("uci", "uciok")
        self.name = found[1] if (found := _NAME.search(greeting)) else self.name
        self._options = {name.lower() for name in _OPTION.findall(greeting)}
        for name, value in (*self._settings, *([("UCI_Chess960", "true")] if chess960 else [])):
            self.set_option(name, value)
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

    def wait_until_ready(self) -> str:
        return self._ask("isready", "readyok")

    def divide(self, position: Position, depth: int) -> list[tuple[str, int]]:
        """The moves and counts that `go perft` prints before its total."""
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
