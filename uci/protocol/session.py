"""The state of a UCI session, and what each line does to it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from coachwhip.engine import Engine, Line, Move, Position, Stop
from coachwhip.engine.search.tuning import TUNABLE_OPTIONS, retune
from coachwhip.uci.cli import output
from coachwhip.uci.cli.context import Context
from coachwhip.uci.cli.output import as_info_strings, say, say_error, say_remark
from coachwhip.uci.commands import COMMANDS, listing, run_command, suggestion
from coachwhip.uci.protocol.options import OPTIONS, Option, find_option
from coachwhip.uci.syntax.info import bestmove_line, diagram, info_line
from coachwhip.uci.syntax.parsing import Go, read_go, read_move, read_position, read_setoption
from coachwhip.uci.syntax.words import split_words
from coachwhip.uci.version import AUTHOR, NAME

if TYPE_CHECKING:
    from coachwhip.engine.lookup.book import Book

HELP = """\
Coachwhip is a chess engine. A GUI speaks UCI to it, and so can you:
  uci         list the options; setoption name NAME value VALUE sets one
  position    position startpos moves e2e4 e7e5, or position fen FEN
  go          search: go depth 15, go movetime 1000, go infinite
              or count: go perft 5
  stop        end the search or the command
  d           show the board
  eval        show the static evaluation
  quit
These work here and in the shell (play only there). COMMAND --help tells more:
{}"""
HELP_FOR_A_PERSON = """
Moves may also be typed as 1. e4 e5 2. Nf3. The arrows edit the line and bring
back earlier ones, Tab completes a word, and exit quits."""


def _tell(remarks: list[str]) -> None:
    for remark in remarks:
        say_remark(remark)


class Work:
    """A line that waits its turn."""

    def __init__(self, action: Callable[[], object] = lambda: None, *, is_job: bool = False) -> None:
        self.action = action
        self.is_job = is_job
        self.ends_on_quit = False
        self.go: Go | None = None
        self.stop, self.ponderhit = Stop(), Stop()

    def holds_up(self) -> bool:
        return self.is_job and not self.stop.is_set()

    def is_endless(self) -> bool:
        return self.go is not None and (self.go.infinite or (self.go.ponder and not self.ponderhit.is_set()))


class Session:
    def __init__(self, *, by_person: bool = False) -> None:
        self.by_person = by_person
        self.engine = Engine()
        self.values: dict[str, Any] = {option.name: option.default for option in OPTIONS}
        self._position: Position | None = Position()
        self._book: Book | None = None

    def position(self) -> Position:
        if self._position is None:
            raise ValueError("there is no position: the last one was refused")
        return self._position

    def work_for(self, command: str, rest: str) -> Work:
        """Runs on the reading thread, so it touches no state."""
        work = Work(is_job=command == "go" or command in COMMANDS)
        if command == "go":
            go = read_go(rest.split())
            if "perft" in go.numbers:
                work.action = partial(self._go_perft, go, work.stop)
            else:
                work.action, work.go, work.ends_on_quit = partial(self._go, go, work), go, True
        elif command == "setoption":
            work.is_job = work.ends_on_quit = rest.lower().split()[:2] == ["name", "run"]
            work.action = partial(self._set_option, rest, work.stop)
        elif command in COMMANDS or (command == "help" and rest):
            work.action = partial(
                run_command, [command, *split_words(rest)], Context(work.stop, self.position)
            )
        elif command not in ("debug", "register"):
            actions: dict[str, Callable[[], object]] = {
                "uci": self._introduce,
                "ucinewgame": self.engine.clear,
                "position": partial(self._set_position, rest),
                "d": lambda: say(f"{diagram(self.position())}\n\nFen: {self.position().fen()}"),
                "eval": self._show_evaluation,
                "help": lambda: say(HELP.format(listing()) + HELP_FOR_A_PERSON * self.by_person),
            }
            work.action = actions[command]
        return work

    @staticmethod
    def hint(word: str, known: list[str]) -> str:
        return f"Unknown command {word[:40]!r}{suggestion(word, known) or '.'} Type help for the list."

    def refuse_long_line(self) -> None:
        self._position = None  # it may have been one
        raise ValueError("a line is longer than 1 MB")

    def _introduce(self) -> None:
        declarations = [option.declaration() for option in OPTIONS]
        say("\n".join([f"id name {NAME}", f"id author {AUTHOR}", *declarations, "uciok"]))

    def _set_position(self, text: str) -> None:
        self._position = None
        self._position = read_position(
            text.split(), self.values["UCI_Chess960"], san=self.by_person, remark=say_remark
        )

    def _show_evaluation(self) -> None:
        position = self.position()
        score = self.engine.evaluate(position) * (1 if position.turn else -1)
        say(f"Static evaluation: {score / 100:+.2f} (White's side)")

    def _set_option(self, text: str, stop: Stop) -> None:
        name, value = read_setoption(text)
        option = find_option(name)
        if option.kind == "button":
            self._press(option, stop)
        elif (new := option.read(value)) != self.values[option.name]:
            self._apply(option.name, new)
            self.values[option.name] = new
            self.engine.elo = self.values["UCI_Elo"] if self.values["UCI_LimitStrength"] else None

    def _apply(self, name: str, value: Any) -> None:
        if name == "Hash":
            self.engine.hash_mb = value
        elif name == "Threads":
            self.engine.threads = value
        elif name == "Move Overhead":
            self.engine.move_overhead = value / 1000
        elif name == "Debug Log File":
            output.log_to(value)
        elif name == "EvalFile":
            self.engine.load_network(value)
        elif name == "BookFile":
            from coachwhip.engine.lookup.book import Book

            self._book = Book(value) if value else None
        elif name == "SyzygyPath":
            _tell(self.engine.open_tablebases(value))
        elif name in TUNABLE_OPTIONS:
            retune(name, value)

    def _press(self, button: Option, stop: Stop) -> None:
        if button.name == "Clear Hash":
            self.engine.clear()
        else:
            from coachwhip.uci.protocol.buttons import press

            press(button.name, self.values, Context(stop, self.position, as_info_strings))

    def _go_perft(self, go: Go, stop: Stop) -> None:
        if go.errors:
            raise ValueError(go.errors[0])
        words = ["perft", str(go.numbers["perft"]), "--hash", "0", "--threads", str(self.values["Threads"])]
        run_command(words, Context(stop, self.position))

    def _go(self, go: Go, work: Work) -> None:
        best = Line((), 0)
        try:
            for error in go.errors:
                say_error(error)
            best = self._book_line(go) or self._search(go, work)
            _tell(self.engine.take_remarks())
        except ValueError as error:
            say_error(error)
        finally:
            if go.ponder and not go.infinite:
                released = Stop()
                with work.stop.calling(released.set), work.ponderhit.calling(released.set):
                    released.wait()
            elif go.infinite:
                work.stop.wait()
            say(bestmove_line(best))

    def _book_line(self, go: Go) -> Line | None:
        if (
            not (self._book and self.values["OwnBook"])
            or go.infinite
            or go.search_moves
            or "mate" in go.numbers
        ):
            return None
        try:
            move = self._book.choose(self.position())
        except (OSError, ValueError) as error:
            say_error(error)
            return None
        if move is None:
            return None
        say(f"info string book move {move}")
        return Line((move,), 0)

    def _search(self, go: Go, work: Work) -> Line:
        position = self.position()
        root_moves: list[Move] = []
        for text in go.search_moves:
            try:
                root_moves += filter(None, [read_move(position, text)])
            except ValueError as error:
                say_error(f"searchmoves: {error}")
        wdl_position = position if self.values["UCI_ShowWDL"] else None
        return self.engine.search(
            position,
            go.limits(position, root_moves),
            lines=self.values["MultiPV"],
            on_lines=lambda lines: say("\n".join([info_line(line, wdl_position) for line in lines])),
            stop=work.stop,
            ponderhit=work.ponderhit if go.ponder else None,
        )
