"""Plays chess in the terminal. With no arguments it opens a menu.

WHO is human, a level (easy, medium, hard, max, or an Elo), or a player as in `match`.

examples:
  coachwhip play
  coachwhip play --black hard --tc 300+2
  coachwhip play --white max --black stockfish
  coachwhip play --load game.pgn
"""

import subprocess
import sys
from pathlib import Path

from coachwhip.engine import Game
from coachwhip.uci.cli.arguments import Arguments, Parser, add_position
from coachwhip.uci.cli.context import Context
from coachwhip.uci.client.process import Process
from coachwhip.uci.match.clock import parse_time_control
from coachwhip.uci.match.players import check_spec
from coachwhip.uci.play import saves
from coachwhip.uci.play.livegame import LiveGame
from coachwhip.uci.play.seats import HUMAN, seat_for, spec_of


def configure(parser: Parser) -> None:
    parser.add_argument("--white", metavar="WHO", help="default: human")
    parser.add_argument("--black", metavar="WHO", help="default: medium, or human if White is a computer")
    add_position(parser)
    parser.add_argument("--load", type=Path, metavar="FILE", help="carry on with a saved game")
    parser.add_argument("--tc", metavar="CLOCK", help="seconds and increment, like 300+2")
    parser.add_argument("--letters", action="store_true", help="letters in place of figurines")


def run(arguments: Arguments, context: Context) -> int:
    named = {
        color: who for color, who in ((False, arguments.black), (True, arguments.white)) if who is not None
    }
    for who in set(named.values()) - {HUMAN}:
        check_spec(spec_of(who))
    control = None if arguments.tc is None else parse_time_control(arguments.tc)

    def reseat(live: LiveGame) -> list[bool]:
        for color, who in named.items():
            if who != live.seats[color].who:
                live.seats[color] = seat_for(who, color)
        live.control = control or live.control
        return list(named)

    first: LiveGame | Path | None = arguments.load
    if arguments.load:
        if arguments.fen or arguments.chess960:
            raise ValueError("--load does not go with --fen or --chess960")
        if len(games := saves.games_in(arguments.load)) == 1:
            saves.restore(games[0], arguments.load)
    elif named or control or arguments.fen is not None or arguments.chess960:
        black = "medium" if named.get(True, HUMAN) == HUMAN else HUMAN
        position = context.position(arguments.fen, chess960=arguments.chess960)
        first = LiveGame(Game(position), [seat_for(black, False), seat_for(HUMAN, True)])
        reseat(first)
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise ValueError("play needs a terminal, and its input or output is not one")
    from coachwhip.uci.play.app import ChessApp

    Process.stderr = subprocess.DEVNULL  # what a player prints would land on the board
    app = ChessApp(first, reseat if arguments.load else None, letters=arguments.letters)
    app.run()
    return app.return_code or 0
