"""The commands. Each is a module here with `configure(parser)` and `run(arguments, context)`.

The same words go through the same parser in the shell and in a UCI session. A module is imported only when
its command runs. Its docstring is its help, and `run` returns the exit status.
"""

from importlib import import_module
from typing import NamedTuple

from coachwhip.uci.cli.context import Context
from coachwhip.uci.version import FULL_NAME

BAD_INPUT = (ValueError, OSError, MemoryError)


class Command(NamedTuple):
    summary: str  # empty for a hidden command
    owns_process: bool = False  # it needs the main thread and stdin, so no session can run it


COMMANDS = {
    "play": Command("play chess in the terminal", owns_process=True),
    "analyse": Command("show a position's best lines, or annotate games"),
    "referee": Command("judge games: who won and why"),
    "moves": Command("list each piece's moves and what it attacks"),
    "match": Command("run games between engines, Python players and move lists"),
    "placements": Command("list the ways to place pieces so that none attacks another"),
    "rookbishop": Command("play the rook-against-bishop dice game, or work out its odds"),
    "solve": Command("run a test suite of positions"),
    "check": Command("try on any engine what UCI and real GUIs require"),
    "perft": Command("count the move tree, run a suite, or find another engine's bug"),
    "tables": Command("check Syzygy tables against their checksums"),
    "bench": Command("search fixed positions: a node count and a speed"),
    "train": Command("make a network: generate positions, label them, fit"),
    "host_player": Command("", owns_process=True),
}

OVERVIEW = """\
usage: coachwhip                 speak UCI on stdin and stdout, for a chess GUI
       coachwhip COMMAND ...     run one command; COMMAND --help tells more
       coachwhip --version

commands:
{}

examples:
  coachwhip play
  coachwhip perft 6
  coachwhip referee --moves "f3 e5 g4 Qh4"
  coachwhip match self random --movetime 0.05
  coachwhip placements 7x7 KKQQBBN --count"""


def listing() -> str:
    return "\n".join(
        f"  {name:<12}{command.summary}" for name, command in COMMANDS.items() if command.summary
    )


def suggestion(word: str, known: list[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(word[:40].lower(), known, 1)
    return f"; did you mean {close[0]}?" if close else ""


def run_command(words: list[str], context: Context) -> int:
    """Raises one of BAD_INPUT for bad usage or input."""
    name = words[0]
    if name == "help" and len(words) > 1:
        return run_command([words[1], "--help"], context)
    if name in ("--help", "-h", "help", "--version"):
        context.say(FULL_NAME if name == "--version" else OVERVIEW.format(listing()))
        return 0
    if name not in COMMANDS:
        raise ValueError(f"there is no command {name!r}{suggestion(name, list(COMMANDS)) or '; see --help'}")
    if context.in_session and COMMANDS[name].owns_process:
        raise ValueError(f"{name} runs only from the shell: coachwhip {name}")
    from coachwhip.uci.cli.arguments import HelpWanted, Parser

    module = import_module(f"{__name__}.{name}")
    parser = Parser(name, module.__doc__ or "")
    module.configure(parser)
    try:
        arguments = parser.parse_intermixed_args(words[1:])
    except HelpWanted:
        context.say(parser.format_help().rstrip())
        return 0
    status: int = module.run(arguments, context)
    return status
