"""The referee beside pgn-extract and `read_pgn` beside python-chess, on real games, and their agreement."""

import json
import random
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import chess.pgn
from measure import COACHWHIP, SHARED, peak_mb, peer, race, show

from coachwhip.engine import Game, read_pgn, write_pgn

REAL = SHARED / "data" / "pgn" / "real" / "lichess-2025-05.pgn"  # 1 MB, with a clock comment on each move
GAMES = 1000


def write_games(path):
    """Most are cut at the length of a real game. One in twenty runs to its end."""
    rng, games = random.Random(1), []
    for number in range(GAMES):
        game, plies = Game(tags={"White": "A", "Black": "B", "Round": str(number)}), rng.randint(20, 130)
        while (game.plies < plies or number % 20 == 0) and not game.is_over():
            game.push(rng.choice(game.position.legal_moves))
            game.claim_draw()
        games.append(write_pgn(game))
    path.write_text("".join(games))


def their_verdict(board):
    if outcome := board.outcome():
        return outcome.result(), outcome.termination.name.lower()
    if board.is_repetition() or board.is_fifty_moves():
        return "1/2-1/2", "repetition" if board.is_repetition() else "fifty_moves"
    return "*", "unfinished"


def their_games(path):
    with open(path, encoding="utf-8") as file:
        yield from iter(lambda: chess.pgn.read_game(file), None)


def compare_referees(path, megabytes):
    with open(path, "wb") as file:
        file.writelines([REAL.read_bytes().strip() + b"\n\n"] * megabytes)
    command = [*COACHWHIP, "referee", path]
    mine, as_json, extract = race(command, [*command, "--json"], [peer("pgn-extract"), "-r", "-s", path])
    show(f"referee, {megabytes} MB", f"{mine:.2f} s ({as_json:.2f} s as JSON), {peak_mb(command):.0f} MB")
    show("  against pgn-extract -r", f"{extract / mine:.2f}x ({extract / as_json:.2f}x)")


def compare_libraries():
    jobs = {
        "the last position": lambda read: [game.end().board().fen() for game in read(REAL)],
        "each move's clock": lambda read: [node.clock() for game in read(REAL) for node in game.mainline()],
        "the main line": lambda read: [list(game.mainline_moves()) for game in read(REAL)],
    }
    for name, job in jobs.items():
        mine, theirs = race(partial(job, read_pgn), partial(job, their_games), rounds=2)
        show(f"read_pgn and {name}, against python-chess", f"{theirs / mine:.1f}x")
    mine, theirs = race(lambda: list(read_pgn(REAL)), lambda: list(their_games(REAL)), rounds=2)
    show("read_pgn alone, against python-chess", f"{theirs / mine:.1f}x")


def compare_verdicts(path):
    write_games(path)
    lines, differing = subprocess.check_output([*COACHWHIP, "referee", path, "--json"]).splitlines(), 0
    for ours, game in zip(map(json.loads, lines), their_games(path), strict=True):
        board = game.board()
        theirs = (
            [board.san_and_push(move) for move in game.mainline_moves()],
            board.fen(),
            *their_verdict(board),
        )
        differing += (ours["moves"], ours["fen"], ours["result"], ours["termination"]) != theirs
    show("random games that differ in SAN, position or outcome", f"{differing} of {GAMES}")


def main(folder):
    for megabytes in (10, 100):
        compare_referees(folder / "games.pgn", megabytes)
    compare_libraries()
    compare_verdicts(folder / "games.pgn")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
