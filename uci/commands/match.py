"""Runs games between two players, or a round robin between more.

A PLAYER is one word: what plays, then any Name=Value options for a UCI engine, as in "self Hash=64".
  self             this engine
  easy, medium, hard, max, or a rating like 1200: this engine as in `play`
  random, greedy   any move; or mate, else check, else the most valuable capture
  FILE.py          a Python file with `def move(position)` or `def move(position, limits)`; without
                   either, a UCI engine. It is run as it is: this is no sandbox
  FILE.txt         that side's moves, in order
  anything else    a UCI engine's command line

examples:
  coachwhip match self greedy --movetime 0.05
  coachwhip match self stockfish --tc 10+0.1 --games 100 --pgn games.pgn
  coachwhip match ./new ./old --tc 5+0.05 --sprt 0 5 --openings book.epd
  coachwhip match bots/*.py
"""

import argparse
import glob
import json
import random
import textwrap
from contextlib import ExitStack, closing
from pathlib import Path

from coachwhip.engine.search.limits import MAX_THREADS
from coachwhip.uci.cli.arguments import (
    SECONDS,
    SEED,
    Arguments,
    Parser,
    add_scheduler,
    real_number,
    whole_number,
    workers_for,
)
from coachwhip.uci.cli.context import Context
from coachwhip.uci.cli.gamefile import Skips, add_language
from coachwhip.uci.client.spec import Spec
from coachwhip.uci.match.archive import Archive, label, open_archive
from coachwhip.uci.match.clock import parse_time_control
from coachwhip.uci.match.names import given_names, own_names
from coachwhip.uci.match.openings import read_openings
from coachwhip.uci.match.pairing import Played, Rules
from coachwhip.uci.match.players import DEFAULT_MOVETIME, check_spec, kind_of, read_player
from coachwhip.uci.match.standings import Standings
from coachwhip.uci.match.tournament import Tournament


def _centipawns_and_moves(text: str) -> tuple[int, int]:
    if text.count(",") != 1:
        raise argparse.ArgumentTypeError(f"{text[:40]!r} is not CP,MOVES, like 500,3")
    centipawns, moves = text.split(",")
    return whole_number(0, 100_000)(centipawns), whole_number(1, 1000)(moves)


def configure(parser: Parser) -> None:
    add = parser.add_argument
    add("players", nargs="+", metavar="PLAYER")
    add(
        "--games",
        type=whole_number(1, 10**9),
        metavar="N",
        help="for each two players (default: 2, or 1 with a list of moves)",
    )
    pace = parser.add_mutually_exclusive_group()
    pace.add_argument("--movetime", type=SECONDS, metavar="SECONDS", help="for each move (default: 1)")
    pace.add_argument(
        "--tc", metavar="CLOCK", help="10+0.1 (seconds and increment), or 40/60 (moves in seconds)"
    )
    pace.add_argument("--nodes", type=whole_number(1, 10**12), metavar="N", help="for each move of an engine")
    add(
        "--margin",
        type=real_number(0, 1e6),
        default=0.1,
        metavar="SECONDS",
        help="a player forfeits only this far past its time (default: 0.1)",
    )
    add("--openings", metavar="FILE", help="EPD or PGN; each is played with both colours")
    add_language(parser)
    add(
        "--seed", type=SEED, metavar="N", help="for the openings and the players' chance (default: a new one)"
    )
    add("--names", metavar="A,B", help="default: an engine's `id name`, else the file's name")
    add(
        "--concurrency",
        "--threads",
        type=whole_number(1, MAX_THREADS),
        metavar="N",
        help="games at a time (default: one for each core)",
    )
    add(
        "--sprt",
        nargs=2,
        type=real_number(-200, 200),
        metavar=("ELO0", "ELO1"),
        help="play until one of these normalised Elos is accepted",
    )
    add("--chess960", action="store_true")
    add(
        "--resign",
        type=_centipawns_and_moves,
        metavar="CP,MOVES",
        help="a loss once the players agree on this score for this many moves",
    )
    add(
        "--draw",
        type=_centipawns_and_moves,
        metavar="CP,MOVES",
        help="a draw once the scores stay within this for this many moves",
    )
    add(
        "--max-moves",
        type=whole_number(1, 10**6),
        metavar="N",
        help="a draw after this many moves from the opening",
    )
    add("--pgn", type=Path, metavar="FILE", help="write each game here as it ends")
    add("--resume", action="store_true", help="carry on with the match in --pgn")
    add("--json", action="store_true", help="print only the result, as JSON")
    add_scheduler(parser)


def _specs(arguments: Arguments) -> list[Spec]:
    """Patterns are expanded here too, for Windows and for UCI sessions, where no shell does it."""
    words = [
        path for word in arguments.players for path in ("*" in word and sorted(glob.glob(word))) or [word]
    ]
    specs = [read_player(word) for word in words]
    if len(specs) < 2:
        raise ValueError("a match needs at least two players")
    for spec in specs if arguments.scheduler is None else ():
        check_spec(spec)
    return specs


def _tournament(arguments: Arguments, skips: Skips) -> Tournament:
    specs = _specs(arguments)
    if arguments.resume and not arguments.pgn:
        raise ValueError("--resume needs --pgn FILE")
    if arguments.sprt and (len(specs) > 2 or arguments.sprt[0] >= arguments.sprt[1]):
        raise ValueError("--sprt needs two players, and ELO0 below ELO1")
    rules = Rules(
        None if arguments.tc is None else parse_time_control(arguments.tc),
        arguments.movetime or (None if arguments.tc or arguments.nodes else DEFAULT_MOVETIME),
        *(getattr(arguments, name) for name in Rules._fields[2:]),
    )
    openings = (
        read_openings(arguments.openings, arguments.chess960, arguments.language, skips.skip)
        if arguments.openings
        else []
    )
    usual_games = None if arguments.sprt else 1 if "list" in map(kind_of, specs) else 2
    return Tournament(specs, rules, openings, arguments.games or usual_games)


def _announce(played: Played, standings: Standings, arguments: Arguments, context: Context) -> None:
    game, (result, _, explanation) = played.game, played.game.verdict()
    heading = (
        f"Game {played.pairing.number}, {game.tags['White']} - {game.tags['Black']}: {result}. {explanation}"
    )
    if not arguments.json:
        context.say(f"{heading} [{standings.score_line()}]" if len(standings.names) == 2 else heading)
    if played.offender is not None:
        offender = game.tags["White" if played.offender else "Black"]
        details = textwrap.indent(f"Position: {game.position.fen()}\n{played.detail}", "  ")
        context.remark(f"{offender} forfeits game {played.pairing.number}:\n{details}")


def _resume(archive: Archive, tournament: Tournament, standings: Standings, arguments: Arguments) -> set[int]:
    """Unless given others, the players keep the names that they have in the file."""
    done = set()
    for game in archive.stored_games(tournament.fingerprint()):
        result = tournament.result_of(game)
        if result.number not in done:
            done.add(result.number)
            standings.add(result)
        for player, side in ((result.white, "White"), (result.black, "Black")):
            if arguments.names is None and side in game.tags:
                standings.names[player] = game.tags[side]
    if archive.seed is not None:
        if arguments.seed not in (None, archive.seed):
            raise ValueError(f"the stored match has the seed {archive.seed}, not {arguments.seed}")
        tournament.seed = archive.seed
    return done


def run(arguments: Arguments, context: Context) -> int:
    skips = Skips(context)
    tournament = _tournament(arguments, skips)
    tournament.seed = random.randrange(10**6) if arguments.seed is None else arguments.seed
    names = None if arguments.names is None else given_names(arguments.names, len(tournament.specs))
    settings, time_control = tournament.fingerprint(), str(tournament.rules.time_control or "-")
    with ExitStack() as stack:
        workers = stack.enter_context(workers_for(arguments.concurrency, arguments.scheduler, context))
        archive = arguments.pgn and stack.enter_context(open_archive(arguments.pgn, arguments.resume))
        names = names or own_names(tournament.specs, workers, context.stop)
        standings = Standings(names, arguments.sprt and tuple(arguments.sprt))
        done = _resume(archive, tournament, standings, arguments) if arguments.resume else set()
        if not arguments.json:
            context.say(f"Seed {tournament.seed}" + (f"; games already played: {len(done)}" if done else ""))
        progress = stack.enter_context(context.progress("match"))
        games = stack.enter_context(closing(tournament.play(done, workers, context.stop)))
        while not standings.decided and (played := next(games, None)):
            label(played, standings.names, time_control, tournament.seed, settings)
            if archive:
                archive.append(played.game)
            standings.add(tournament.result_of(played.game))
            _announce(played, standings, arguments, context)
            if tournament.total:
                progress(len(standings.results), tournament.total)
    partial = context.stop.is_set()
    if partial:
        context.remark("Stopped: the result is partial" + (". Add --resume to carry on." if archive else ""))
    result = standings.as_json() | {"seed": tournament.seed, "partial": partial}
    context.say(json.dumps(result) if arguments.json else f"\n{standings.summary()}")
    return int(skips.skipped > 0)
