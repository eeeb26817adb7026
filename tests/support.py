"""What the tests share. COACHWHIP_COMMAND names another program to test, such as a frozen executable."""

import json
import os
import queue
import random
import shlex
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import chess
import pytest

ROOT = Path(__file__).resolve().parent.parent
STORED = ROOT / "tests" / "stored"
COMMAND = shlex.split(os.environ.get("COACHWHIP_COMMAND", "")) or [
    sys.executable,
    "-P",
    "-m",
    "coachwhip.uci",
]
PATIENCE = int(os.environ.get("COACHWHIP_PATIENCE", 60))  # seconds: only a hang takes this long
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
KINGS_IN_EVERY_ZONE = [
    "k7/pp3r2/8/8/8/8/PP2Q3/2K5 w",
    "3k4/pp3r2/8/8/8/8/PP2Q3/6K1 b",
    "8/pp3r1k/8/8/8/2K5/PP2Q3/8 w",
    "8/pp3r2/8/6K1/8/8/PP2Q3/k7 b",
    "8/pp1k1r2/8/8/8/8/PP1KQ3/8 b",
]
TRICKY = [
    chess.STARTING_FEN,
    KIWIPETE,
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
    "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1",
    "rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8",
    "8/8/8/K2pP2r/8/8/8/7k w - d6 0 1",
    "8/6k1/8/8/2Pp4/8/1B6/4K3 b - c3 0 1",
]


def skip_for_want_of(what):
    (pytest.fail if os.environ.get("COACHWHIP_NO_SKIPS") else pytest.skip)(f"needs {what}")


def data(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        skip_for_want_of(f"the public test file {name} in ../shared/data")
    return path


def run(*words, stdin="", **options):
    options = {"capture_output": True, "encoding": "utf-8", "timeout": 10 * PATIENCE} | options
    return subprocess.run([*COMMAND, *map(str, words)], input=stdin, **options)


def output(*words, **options):
    done = run(*words, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def as_json(*words):
    return json.loads(output(*words, "--json"))


def refusal(*words, **options):
    done = run(*words, **options)
    assert done.returncode == 2 and "Traceback" not in done.stderr, done.stderr
    return done.stderr


@contextmanager
def start(*words):
    pipe = subprocess.PIPE
    with subprocess.Popen([*COMMAND, *map(str, words)], stdin=pipe, stdout=pipe, stderr=pipe) as process:
        watchdog = threading.Timer(5 * PATIENCE, process.kill)
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.kill()


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


def is_running(pid):
    state = subprocess.run(
        ["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True
    ).stdout.strip()
    return bool(state) and not state.startswith("Z")


def random_boards(games, seed, chess960=False, plies=160):
    """python-chess's board at each step of seeded random games. The same object comes again, moved on."""
    rng = random.Random(seed)
    for _ in range(games):
        board = (
            chess.Board.from_chess960_pos(rng.randrange(960)) if chess960 else chess.Board(rng.choice(TRICKY))
        )
        while True:
            yield board
            moves = sorted(board.legal_moves, key=str)
            if not moves or len(board.move_stack) >= plies:
                break
            board.push(rng.choice(moves))


def script_engine(folder, name, on_go, on_quit="break"):
    """A mock UCI engine that runs `on_go` with python-chess's `board` and the line's `words` at hand."""
    path = folder / f"{name}.mock"
    path.write_text(f"""
import os, sys, time, chess
for line in sys.stdin:
    words = line.split()
    if words == ["uci"]: print("id name {name}\\nuciok")
    if words == ["isready"]: print("readyok")
    if words[0] == "position":
        end = words.index("moves") if "moves" in words else len(words)
        board = chess.Board() if words[1] == "startpos" else chess.Board(" ".join(words[2:end]))
        for move in words[end + 1:]: board.push_uci(move)
    if words[0] == "go": exec({on_go!r})
    if words == ["quit"]: {on_quit}
    sys.stdout.flush()
""")
    return f'"{sys.executable}" "{path}"'


class Uci:
    """A session with the real program."""

    def __init__(self, **options):
        self.process = subprocess.Popen(
            COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, **options
        )
        self.lines = queue.Queue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self):
        for line in self.process.stdout:
            self.lines.put(line.decode().rstrip("\r\n"))
        self.lines.put(None)

    def send(self, text, encoding="utf-8"):
        """In one write. A semicolon separates lines."""
        data = memoryview((text.replace("; ", "\n") + "\n").encode(encoding))
        while data:
            data = data[self.process.stdin.write(data) :]

    def read(self, through):
        lines = []
        while not (lines and lines[-1].startswith(through)):
            lines.append(self.lines.get(timeout=PATIENCE))
            assert lines[-1] is not None, f"the engine ended after {lines}"
        return lines

    def ask(self, text, through="bestmove"):
        self.send(text)
        return self.read(through)

    def best(self, text):
        return self.ask(text)[-1].split()[1]

    def quiet(self, text=""):
        """What is said before the answer to a following `isready`."""
        return self.ask(f"{text}; isready", "readyok")[:-1]

    def rest(self):
        """Closes stdin, and returns all that comes before a clean exit."""
        self.process.stdin.close()
        lines = list(iter(lambda: self.lines.get(timeout=PATIENCE), None))
        assert self.process.wait(PATIENCE) == 0
        return lines

    def kill(self):
        self.process.stdin.close()
        self.process.kill()
        self.process.wait()
