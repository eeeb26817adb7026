"""Plays chess in the terminal. With no arguments it opens a menu.

WHO is human, a level (easy, medium, hard, max, or an Elo from 400 to 2500), or
a player as in `match`.

examples:
  coachwhip play
  coachwhip play --black 600 --tc 300+2 --names Ada
  coachwhip play --white max --black stockfish
  coachwhip play --load game.pgn
  coachwhip play --drill puzzles.pgn
  coachwhip play --plain
"""

import os
import subprocess
from pathlib import Path
from typing import NoReturn

from coachwhip.engine import Game
from coachwhip.uci.cli.arguments import Arguments, Parser, add_position
from coachwhip.uci.cli.context import Context
from coachwhip.uci.client.process import Process
from coachwhip.uci.match.clock import parse_time_control
from coachwhip.uci.match.players import check_spec
from coachwhip.uci.play import saves
from coachwhip.uci.play.desks.desk import Desk
from coachwhip.uci.play.desks.drill import Drill
from coachwhip.uci.play.desks.loading import Reseat, load
from coachwhip.uci.play.desks.table import Table
from coachwhip.uci.play.livegame import LiveGame
from coachwhip.uci.play.plain import Plain
from coachwhip.uci.play.puzzles import in_order_of_need, read_puzzles
from coachwhip.uci.play.seats import HUMAN, player_of, seat_for

GAME_FLAGS = ("white", "black", "names", "fen", "chess960", "tc", "load")
EXCLUDED_BY = {"drill": GAME_FLAGS, "load": ("fen", "chess960"), "plain": ("letters",)}


def configure(parser: Parser) -> None:
    add = parser.add_argument
    add("--white", metavar="WHO", help="default: human")
    add("--black", metavar="WHO", help="default: medium, or human if White is a computer")
    add("--names", metavar="WHITE,BLACK", help="or one name, for the one person who plays")
    add_position(parser)
    add("--load", type=Path, metavar="FILE", help="carry on with a game, or step through it")
    add("--drill", type=Path, metavar="FILE", help="solve puzzles, as analyse --puzzles writes them")
    add("--tc", metavar="CLOCK", help="seconds and increment, like 300+2")
    add("--letters", action="store_true", help="letters in place of figurines")
    add("--plain", action="store_true", help="lines of words, for screen readers and pipes")


def _given(arguments: Arguments, flags: tuple[str, ...]) -> list[str]:
    return [flag for flag in flags if getattr(arguments, flag) not in (None, False)]


def _reseater(arguments: Arguments) -> Reseat:
    sides = ((False, arguments.black), (True, arguments.white))
    named = {color: who for color, who in sides if who is not None}
    for who in set(named.values()) - {HUMAN}:
        check_spec(player_of(who)[0])
    control = None if arguments.tc is None else parse_time_control(arguments.tc)
    names = [] if arguments.names is None else arguments.names.split(",")
    if len(names) > 2:
        raise ValueError("--names takes one or two names, White's first, with a comma between them")

    def reseat(live: LiveGame) -> list[bool]:
        for color, who in named.items():
            if who != live.seats[color].who:
                live.seats[color] = seat_for(who, color)
        colors = live.humans if len(names) == 1 and live.opponent else (True, False)
        for color, name in zip(colors, names, strict=False):
            live.seats[color] = seat_for(live.seats[color].who, color, name.strip() or live.seats[color].name)
        live.control = control or live.control
        return list(named)

    return reseat


def _first(arguments: Arguments, context: Context, reseat: Reseat) -> Desk | Path | None:
    """What to open with; None for the menu. A file that cannot be used is refused here, in the shell."""
    if arguments.drill:
        puzzles, complaints = read_puzzles(arguments.drill)
        return Drill(in_order_of_need(puzzles), complaints)
    if arguments.load:
        if len(games := saves.games_in(arguments.load)) == 1:
            saves.restore(games[0], arguments.load)
        return Path(arguments.load)
    if not (arguments.plain or _given(arguments, GAME_FLAGS)):
        return None
    black = "medium" if arguments.white in (None, HUMAN) else HUMAN
    position = context.position(arguments.fen, chess960=arguments.chess960)
    live = LiveGame(Game(position), [seat_for(black, False), seat_for(HUMAN, True)])
    reseat(live)
    return Table(live)


def _refuse(error: Exception) -> NoReturn:
    raise error


def _play_plainly(first: Desk | Path, reseat: Reseat) -> None:
    front = Plain()
    front.tell("Type help for the commands.")
    if isinstance(first, Path):
        load(first, front.ask, lambda live: front.sit_at(Table(live, first)), _refuse, reseat)
    else:
        front.sit_at(first)
    front.run()


def run(arguments: Arguments, context: Context) -> int:
    for flag in _given(arguments, tuple(EXCLUDED_BY)):
        if others := _given(arguments, EXCLUDED_BY[flag]):
            raise ValueError(f"--{flag} does not go with --{others[0]}")
    reseat = _reseater(arguments)
    first = _first(arguments, context, reseat)
    Process.stderr = subprocess.DEVNULL  # what a player prints would land on the board
    if arguments.plain and first:
        _play_plainly(first, reseat)
        return 0
    if not (os.isatty(0) and os.isatty(1)):
        raise ValueError("play needs a terminal, and its input or output is not one; --plain does without")
    from coachwhip.uci.play.screen.app import ChessApp

    app = ChessApp(first, reseat if arguments.load else None, letters=arguments.letters)
    app.run()
    return app.return_code or 0
