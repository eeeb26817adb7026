"""The cases. Each gets an engine of its own that has been greeted, and raises Fault if that does wrong.

A case is required if GUIs do what it does, so that failing it loses games or hangs an analysis. The others
are advice: the specification asks for them, or only a few clients would notice.
"""

import random
import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from coachwhip.engine import Position
from coachwhip.uci.check.dialogue import AT_ONCE, HOLD, Dialogue, Fault, NotOffered
from coachwhip.uci.client.answers import last_lines
from coachwhip.uci.client.client import START_SECONDS, position_line
from coachwhip.uci.syntax.parsing import read_position

START = "position startpos"
AFTER_E4 = "position startpos moves e2e4"
OUT_OF_BOOK = "position startpos moves a2a3 h7h6 h2h3 a7a6"
MATE_IN_ONE = "position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"
SEARCH_SECONDS = 3.0
LONG_GAME_PLIES = 2000
PATH_OPTIONS = ("SyzygyPath", "BookFile", "Book File")  # which an engine only reads, and can do without
_DECLARATION = re.compile(
    r"""spin\ default\ (?P<default>-?\d{1,30})\ min\ (?P<least>-?\d{1,30})\ max\ (?P<most>-?\d{1,30})
    | check\ default\ (?i:true|false) | combo\ default\ .+\ var\ .+ | string(\ default.*)? | button(\ .*)?""",
    re.VERBOSE,
)
_DEFAULT = re.compile(r"(?:spin|check|combo) default (.+?)(?: (?:min|max|var) |$)")

Script = Callable[[Dialogue], object]


class Case(NamedTuple):
    name: str
    rule: str
    script: Script
    required: bool = True
    before_uci: tuple[str, ...] = ()


def _clocks(white: int, black: int) -> str:
    """In the one form that every engine reads, so that failing at another form fails only that case."""
    return f"wtime {white} btime {black} winc 10 binc 10"


CLOCKS, SECOND, HOURS = _clocks(2000, 2000), _clocks(1000, 1000), _clocks(9_000_000, 9_000_000)


def _plays(*positions: str) -> Script:
    return lambda engine: [engine.move(line, f"go {CLOCKS}", seconds=SEARCH_SECONDS) for line in positions]


def _goes(*limits: str, seconds: float = AT_ONCE, position: str = OUT_OF_BOOK) -> Script:
    return lambda engine: [engine.move(position, f"go {limit}", seconds=seconds) for limit in limits]


def _identity(engine: Dialogue) -> None:
    if not engine.greeting.name:
        raise Fault("no id name came before uciok")


def _declarations(engine: Dialogue) -> None:
    for name, details in engine.greeting.options.items():
        line = f"option name {name} type {details}"[:200]
        if not (found := _DECLARATION.fullmatch(details)):
            raise Fault(f"this is not how an option is declared: {line}")
        if found["default"] and not int(found["least"]) <= int(found["default"]) <= int(found["most"]):
            raise Fault(f"the default is out of range: {line}")
        if clash := {"name", "type", "default", "min", "max", "var", "value"} & set(name.split()):
            raise Fault(f"GUIs split this name at the word {min(clash)!r}: {line}")


def _defaults(engine: Dialogue) -> None:
    found = {name: _DEFAULT.match(details) for name, details in engine.greeting.options.items()}
    settings = [f"setoption name {name} value {default[1]}" for name, default in found.items() if default]
    engine.ready(*settings, seconds=START_SECONDS)
    _plays(START)(engine)


def _paths(engine: Dialogue) -> None:
    if not (option := next(filter(engine.offers, PATH_OPTIONS), None)):
        raise NotOffered(f"it has no option {' or '.join(PATH_OPTIONS)}")
    for path in ("No Such Folder/café", "No Such Folder/caf\udce9"):  # the second is sent as Latin-1
        engine.ready(f"setoption name {option} value {path}", seconds=START_SECONDS)
    _plays(START)(engine)


def _spacing(engine: Dialogue) -> None:
    engine.move("", " position \t startpos  moves  e2e4 \r", f"go\t{CLOCKS}\r", seconds=SEARCH_SECONDS)


def _new_game(engine: Dialogue) -> None:
    _plays(OUT_OF_BOOK)(engine)
    engine.ready("ucinewgame", seconds=START_SECONDS)
    engine.send(START, MATE_IN_ONE)
    _plays(AFTER_E4)(engine)


def _chess960(engine: Dialogue) -> None:
    if not engine.offers("UCI_Chess960"):
        raise NotOffered("it has no option UCI_Chess960")
    engine.ready("setoption name UCI_Chess960 value true", seconds=START_SECONDS)
    _plays(
        "position fen r3k2r/8/8/8/8/8/8/R3K2R w AHah - 0 1 moves e1h1 e8a8",
        "position fen 7k/5Q2/8/8/8/8/p7/R4K2 w A - 0 1 moves f1a1",
    )(engine)


@cache
def long_game() -> Position:
    """Quiet moves, with a capture or a pawn's now and then, so that no rule would have ended the game."""
    position, rng = Position(), random.Random(1)
    while position.ply() < LONG_GAME_PLIES:
        moves, clock = sorted(position.legal_moves, key=str), position.halfmove_clock
        position.push(moves[int(rng.random() * len(moves))])  # only `random` is the same in every Python
        too_soon = position.halfmove_clock == 0 and clock < 60
        if too_soon or position.is_check() or position.is_repetition(2):
            position.pop()
    return position


def _searchmoves(engine: Dialogue) -> None:
    if (
        move := engine.move(MATE_IN_ONE, "go depth 2 searchmoves e1d1", seconds=SEARCH_SECONDS).move
    ) != "e1d1":
        raise Fault(f"{move} was not among the moves to search")


def _lines(engine: Dialogue) -> None:
    move, ponder, output = engine.move(OUT_OF_BOOK, f"go {CLOCKS}", seconds=SEARCH_SECONDS)
    with_pv = "\n".join(line for line in output.split("\n") if "pv" in line.split())
    line = next((info.moves for info in last_lines(with_pv)), [])
    if line[:1] != [move]:
        raise Fault(f"the last pv with a score, if there is one, does not begin with {move}")
    for moves in (line, [move, ponder] if ponder else []):
        position = read_position(OUT_OF_BOOK.split(), False)
        try:
            for text in moves:
                position.push_uci(text)
        except ValueError as error:
            raise Fault(f"the line {' '.join(moves)} cannot be played: {error}") from None


def _stops(position: str) -> Script:
    def script(engine: Dialogue) -> None:
        engine.hold(position, "go infinite")
        engine.move("stop")

    return script


def _ready_while_searching(engine: Dialogue) -> None:
    engine.hold(OUT_OF_BOOK, "go infinite")
    engine.ready()
    engine.hold()
    engine.move("stop")


def _idle_stop(engine: Dialogue) -> None:
    engine.ready("stop")
    engine.hold("stop", OUT_OF_BOOK, "go infinite")
    engine.move("stop")


def _stop_and_go(engine: Dialogue) -> None:
    engine.move(OUT_OF_BOOK, "go infinite", "stop", AFTER_E4, f"go {CLOCKS}")
    engine.move(seconds=SEARCH_SECONDS)


def _ponders(limit: str, ending: str, *, position: str = OUT_OF_BOOK, in_one_write: bool = False) -> Script:
    """lichess-bot ponders whenever a `bestmove` names a reply, with the option or without."""

    def script(engine: Dialogue) -> None:
        if engine.offers("Ponder"):
            engine.ready("setoption name Ponder value true")
        elif not engine.move(AFTER_E4, f"go {CLOCKS}", seconds=SEARCH_SECONDS).ponder:
            raise NotOffered("it has no option Ponder, and names no move to ponder on")
        lines = [position, f"go ponder {limit}"]
        if not in_one_write:
            engine.hold(*lines)
        engine.move(*(lines if in_one_write else []), ending)

    return script


def _leaves(farewell: str | None, *, searching: bool) -> Script:
    def script(engine: Dialogue) -> None:
        if searching:
            engine.send(OUT_OF_BOOK, "go infinite")
            engine.listen(HOLD)
        engine.leave(farewell)

    return script


CASES = (
    Case("handshake", "uci gets uciok, and isready readyok", lambda engine: None),
    Case("identity", "it gives an id name", _identity),
    Case("options", "options are declared so that GUIs can read them", _declarations),
    Case("defaults", "each option can be set to its default, as fastchess does", _defaults),
    Case("paths", "a missing path with spaces, in UTF-8 or Latin-1, does no harm", _paths),
    Case(
        "xboard", "xboard before uci, as Arena sends it, does no harm", _plays(START), before_uci=("xboard",)
    ),
    Case("spacing", "tabs, spaces, CR and empty lines do no harm", _spacing, required=False),
    Case(
        "unknown-words",
        "an unknown word before a command is skipped",
        lambda engine: engine.ready("joho", question="joho isready"),
        required=False,
    ),
    Case("new-game", "the last position counts, also after ucinewgame", _new_game),
    Case("fen", "it plays from a FEN", _plays(MATE_IN_ONE, "position fen 7k/8/8/8/8/8/6q1/7K w - - 0 1")),
    Case(
        "special-moves",
        "it reads castling, en passant and promotion",
        # Each leaves only replies that are illegal if it was made wrongly.
        _plays(
            "position fen 7k/5Q2/8/8/8/8/p7/R3K3 w Q - 0 1 moves e1c1",
            "position fen 8/Q7/2k5/3pP3/P7/6B1/8/4K3 w - d6 0 1 moves e5d6",
            "position fen 8/5P1k/5K2/6P1/8/8/8/8 w - - 0 1 moves f7f8n",
        ),
    ),
    Case(
        "forced-moves",
        "it writes en passant and promotion",
        _plays(
            "position fen 8/8/6pp/6pk/6Pp/7P/8/K7 b - g3 0 1", "position fen 7k/5K2/6P1/8/8/8/p7/8 b - - 0 1"
        ),
    ),
    Case("chess960", "it reads castling as the king onto its rook", _chess960),
    Case(
        "loose-fen",
        "a FEN may lack its counters, or have rights that the board denies, as Scid's do",
        _plays(
            "position fen 5rk1/2p4p/2p4r/3P4/4p1b1/1Q2NqPp/PP3P1K/R4R2 b - - moves",
            "position fen 2r5/5p1k/p4b2/2Rp1pr1/1Pn1q3/2P3PP/P4P2/2RQ2K1 b KQkq - 0 1",
        ),
        required=False,
    ),
    Case(
        "game-over",
        "go gets a bestmove after mate and stalemate too",
        _plays(f"{START} moves f2f3 e7e5 g2g4 d8h4", "position fen 7k/5Q2/8/8/8/8/8/K7 b - - 0 1"),
    ),
    Case(
        "unclaimed-draw",
        "it plays on where nobody claims a repetition or fifty moves",
        _plays(
            f"{START} moves{' g1f3 g8f6 f3g1 f6g8' * 2}",
            "position fen 8/8/2p5/3b1K1k/4p3/4PpR1/5P2/8 w - - 100 113",
        ),
    ),
    Case(
        "long-game",
        f"it moves after {LONG_GAME_PLIES:,} plies",
        lambda engine: _plays(position_line(long_game()))(engine),
    ),
    Case(
        "depth",
        "go depth ends, also beside a long clock",
        _goes("depth 2", f"{HOURS} depth 2", seconds=SEARCH_SECONDS),
    ),
    Case("nodes", "go nodes ends", _goes("nodes 1", "nodes 1000", seconds=SEARCH_SECONDS)),
    Case("movetime", "go movetime is kept", _goes("movetime 1", "movetime 200")),
    Case(
        "mate",
        "go mate ends at the mate",
        _goes("mate 1", seconds=SEARCH_SECONDS, position=MATE_IN_ONE),
        required=False,
    ),
    Case("searchmoves", "go searchmoves is kept", _searchmoves, required=False),
    Case("pv", "a score comes with a legal line that begins with the bestmove", _lines, required=False),
    Case("own-clock", "Black goes by btime", _goes(_clocks(9_000_000, 1000), position=f"{OUT_OF_BOOK} b2b3")),
    Case(
        "clock-forms",
        "increments and the other side's clock may be left out",
        _goes("wtime 1000 btime 1000", "wtime 1000"),
    ),
    Case(
        "increment",
        "an increment is not spent before it is earned",
        _goes("wtime 1000 btime 1000 winc 60000 binc 60000"),
    ),
    Case(
        "last-move",
        "the last move of a period leaves time on the clock",
        _goes("wtime 1000 btime 1000 winc 0 binc 0 movestogo 1"),
    ),
    Case(
        "bad-clocks",
        "a clock of 1 ms, zero or less gets a move at once",
        _goes(_clocks(1, 1), _clocks(0, 1000), _clocks(-50, 1000)),
    ),
    Case(
        "no-time",
        "so do two empty clocks, and movetime 0",
        _goes(_clocks(0, 0), "movetime 0"),
        required=False,
    ),
    Case("stop", "go infinite runs until stop, and then moves at once", _stops(OUT_OF_BOOK)),
    Case("stop-mate", "go infinite waits for stop even with a mate", _stops(MATE_IN_ONE)),
    Case("busy-ready", "isready is answered while the search goes on", _ready_while_searching),
    Case("idle-stop", "stop with no search says nothing, and spares the next", _idle_stop),
    Case("stop-and-go", "go, stop, position and go in one write get two moves", _stop_and_go),
    Case(
        "ponder-hit",
        "pondering waits for ponderhit, and then keeps to the clock",
        _ponders(SECOND, "ponderhit"),
    ),
    Case("ponder-miss", "pondering ends with a move at stop", _ponders(HOURS, "stop")),
    Case(
        "ponder-limit",
        "pondering outlasts movetime, which Arena sends with it",
        _ponders("movetime 50", "ponderhit"),
    ),
    Case("ponder-mate", "pondering outlasts a mate", _ponders(SECOND, "ponderhit", position=MATE_IN_ONE)),
    Case(
        "ponder-race",
        "ponderhit in the same write as go is heard",
        _ponders(SECOND, "ponderhit", in_one_write=True),
    ),
    Case("quit", "quit ends the process", _leaves("quit", searching=False)),
    Case("busy-quit", "quit ends it in a search", _leaves("quit", searching=True)),
    Case("end-of-input", "the end of input ends the process", _leaves(None, searching=False)),
    Case("busy-end", "the end of input ends it in a search", _leaves(None, searching=True)),
)
