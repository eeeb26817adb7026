"""The players of a match or of the terminal game: engines, Python files, lists of moves and built-ins."""

import json
import os
import random
import shutil
from typing import Literal, NamedTuple

from coachwhip.engine import PAWN, Limits, Move, Position
from coachwhip.engine.games.pgn import listed_moves
from coachwhip.engine.rules.pieces import PIECE_POINTS
from coachwhip.uci.client.answers import Info, last_lines
from coachwhip.uci.client.client import START_SECONDS, Client, position_line
from coachwhip.uci.client.levels import level_player
from coachwhip.uci.client.process import Process, ProcessError, own_command
from coachwhip.uci.client.spec import Spec, find_program, parse_spec
from coachwhip.uci.match.clock import Clock
from coachwhip.uci.match.scripts import is_player

DEFAULT_MOVETIME = 1.0
SLOWEST_NODES_A_SECOND = 1000  # with only a node limit, an engine has this rate and a minute before it hangs

Kind = Literal["random", "greedy", "script", "list", "engine"]


class Allowance(NamedTuple):
    """What a player may spend on a move: one of the first three."""

    clocks: tuple[Clock, Clock] | None = None  # Black's and White's
    movetime: float | None = None
    nodes: int | None = None
    margin: float = 0.1

    def seconds(self, turn: bool) -> float:
        return self.clocks[turn].left if self.clocks else self.movetime or DEFAULT_MOVETIME

    def limits(self, turn: bool) -> Limits:
        """As a Python player is told it."""
        if not self.clocks:
            return Limits(nodes=self.nodes, time=self.seconds(turn))
        clock = self.clocks[turn]
        return Limits(clock=clock.left, increment=clock.control.increment, moves_to_go=clock.moves_to_go)


class Reply(NamedTuple):
    move: str  # unchecked: SAN or coordinates
    info: Info | None = None


class Forfeit(Exception):
    def __init__(self, reason: Literal["illegal_move", "timeout", "crash"], detail: str) -> None:
        super().__init__(detail)
        self.reason, self.detail = reason, detail


class Player:
    """`new_game` and `move` may raise Forfeit, ProcessError or TimeoutError. The player is then unusable."""

    def new_game(self, seed: str, chess960: bool) -> None:
        """Gets ready, off the clock."""

    def patience(self, allowance: Allowance, turn: bool) -> float:
        """The seconds after which the player has forfeited."""
        return allowance.seconds(turn) + allowance.margin

    def move(self, position: Position, allowance: Allowance) -> Reply:
        raise NotImplementedError

    def interrupt(self) -> None:
        """From any thread: makes a call in progress fail."""

    def close(self, *, politely: bool = True) -> None:
        pass


class RandomPlayer(Player):
    def new_game(self, seed: str, chess960: bool) -> None:
        self.rng = random.Random(seed)

    def appeal(self, position: Position, move: Move) -> tuple[int, ...]:
        return ()

    def move(self, position: Position, allowance: Allowance) -> Reply:
        moves = sorted(position.legal_moves, key=str)
        self.rng.shuffle(moves)
        return Reply(str(max(moves, key=lambda move: self.appeal(position, move))))


class GreedyPlayer(RandomPlayer):
    """Mates if it can, else checks, else takes the most valuable piece."""

    def appeal(self, position: Position, move: Move) -> tuple[int, ...]:
        victim = (position.piece_type_at(move.to_square) or PAWN) if position.is_capture(move) else 0
        after = position.copy(stack=False)
        after.push(move)
        return after.is_checkmate(), after.is_check(), PIECE_POINTS[victim]


class ListPlayer(Player):
    def __init__(self, path: str) -> None:
        self.moves = listed_moves(path)

    def move(self, position: Position, allowance: Allowance) -> Reply:
        made = len(position.move_stack) // 2
        if made >= len(self.moves):
            raise Forfeit("illegal_move", f"its list has no move {made + 1}")
        return Reply(self.moves[made])


class ProcessPlayer(Player):
    process: Process
    farewell: str
    started = False

    def interrupt(self) -> None:
        self.process.kill()

    def close(self, *, politely: bool = True) -> None:
        self.process.close(self.farewell if politely else "")


class ScriptPlayer(ProcessPlayer):
    """A Python file, run by commands/host_player.py."""

    farewell = "null"

    def __init__(self, path: str) -> None:
        self.process = Process(own_command("host_player", os.path.abspath(path)), os.path.basename(path))

    def _ask(self, request: dict[str, object], seconds: float) -> str:
        self.process.send(json.dumps(request))
        answer = json.loads(self.process.read_through("{", seconds).rpartition("\n")[2])
        if "move" not in answer:
            raise Forfeit(answer["reason"], answer["detail"])
        return str(answer["move"])

    def new_game(self, seed: str, chess960: bool) -> None:
        self._ask({"seed": seed}, START_SECONDS)

    def move(self, position: Position, allowance: Allowance) -> Reply:
        request = {
            "position": position_line(position),
            "chess960": position.chess960,
            "limits": allowance.limits(position.turn)._asdict(),
        }
        return Reply(self._ask(request, self.patience(allowance, position.turn)))


class EnginePlayer(ProcessPlayer):
    farewell = "quit"

    def __init__(self, spec: Spec) -> None:
        self.client = Client(spec)
        self.process = self.client.process
        self._spec = spec

    def new_game(self, seed: str, chess960: bool) -> None:
        if not self.started:
            try:
                self.client.greet(chess960=chess960)
            except ProcessError as error:
                if not _is_python_file(self._spec):
                    raise
                why = f"{self._spec.words[0]} has no function move(position), so it was run as a UCI engine"
                raise ProcessError(f"{why}, but {error}") from None
            self.started = True
        self.process.send("ucinewgame")
        self.client.wait_until_ready()

    def patience(self, allowance: Allowance, turn: bool) -> float:
        return (
            60 + allowance.nodes / SLOWEST_NODES_A_SECOND
            if allowance.nodes
            else super().patience(allowance, turn)
        )

    def move(self, position: Position, allowance: Allowance) -> Reply:
        self.process.send(position_line(position), _go_line(allowance, position.turn))
        searching, _, last = self.process.read_through(
            "bestmove", self.patience(allowance, position.turn)
        ).rpartition("\n")
        lines = last_lines(searching)
        return Reply("".join(last.split()[1:2]), lines[0] if lines else None)


def _go_line(allowance: Allowance, turn: bool) -> str:
    if allowance.nodes:
        return f"go nodes {allowance.nodes}"
    if not allowance.clocks:
        return f"go movetime {max(round(1000 * allowance.seconds(turn)), 1)}"
    black, white = allowance.clocks
    words = f"go wtime {max(int(1000 * white.left), 1)} btime {max(int(1000 * black.left), 1)}"
    if increment := round(1000 * white.control.increment):
        words += f" winc {increment} binc {increment}"
    moves_to_go = allowance.clocks[turn].moves_to_go
    return f"{words} movestogo {moves_to_go}" if moves_to_go else words


def read_player(text: str) -> Spec:
    """As `parse_spec`, with the levels of the terminal game, unless a program has such a name."""
    spec = parse_spec(text)
    word = spec.words[0]
    if len(spec.words) > 1 or shutil.which(word) or shutil.which(word, path=os.curdir):
        return spec
    if not (found := level_player(word)):
        return spec
    level, name = found
    return Spec(level.words, level.options + spec.options, spec.named(name))


def _is_python_file(spec: Spec) -> bool:
    return len(spec.words) == 1 and spec.words[0].lower().endswith(".py")


def kind_of(spec: Spec) -> Kind:
    word = spec.words[0] if len(spec.words) == 1 else ""
    if word in ("random", "greedy"):
        return "random" if word == "random" else "greedy"
    if _is_python_file(spec) and is_player(word):
        return "script"
    return "list" if word.lower().endswith(".txt") else "engine"


def check_spec(spec: Spec) -> None:
    """Raises ValueError for a player that could never start, as opposed to one that will play badly."""
    kind = kind_of(spec)
    if kind in ("script", "list") and not os.path.isfile(spec.words[0]):
        raise ValueError(f"there is no file {spec.words[0]!r}")
    if kind != "engine" and spec.options:
        raise ValueError(f"{spec.words[0]} is no UCI engine, so it takes no option like {spec.options[0][0]}")
    if kind == "engine" and spec.words != ("self",):
        find_program(spec.words[0])


def make_player(spec: Spec) -> Player:
    check_spec(spec)
    kind = kind_of(spec)
    if kind in ("random", "greedy"):
        return RandomPlayer() if kind == "random" else GreedyPlayer()
    if kind == "list":
        return ListPlayer(spec.words[0])
    try:
        return ScriptPlayer(spec.words[0]) if kind == "script" else EnginePlayer(spec)
    except ProcessError as error:
        raise ValueError(str(error)) from None


def as_forfeit(error: Exception, allowed: float) -> Forfeit:
    if isinstance(error, TimeoutError):
        return Forfeit("timeout", f"no answer within {allowed:.3g} s")
    return error if isinstance(error, Forfeit) else Forfeit("crash", str(error))


FAILURES = (Forfeit, ProcessError, TimeoutError)
