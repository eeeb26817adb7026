"""The referee beside python-chess and pgn-extract, on 10,000 seeded random games, and their agreement."""

import json
import random
import subprocess
import tempfile
from pathlib import Path

import chess.pgn
from measure import COACHWHIP, peak_mb, peer, race, show

from coachwhip.engine import Game, write_pgn

GAMES = 10_000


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


def main(folder):
    path, theirs = folder / "games.pgn", []
    write_games(path)

    def read_with_python_chess():
        with open(path) as file:
            theirs.extend(
                board.move_stack
                for board in iter(lambda: chess.pgn.read_game(file, Visitor=chess.pgn.BoardBuilder), None)
            )

    command = [*COACHWHIP, "referee", path]
    mine, as_json, extract = race(command, [*command, "--json"], [peer("pgn-extract"), "-r", "-s", path])
    (python,) = race(read_with_python_chess, rounds=1)
    show(f"referee, {GAMES} games", f"{mine:.2f} s ({as_json:.2f} s as JSON)")
    show("  against python-chess and pgn-extract", f"{python / mine:.0f}x and {extract / mine:.2f}x")

    differing = 0
    for line, moves in zip(subprocess.check_output([*command, "--json"]).splitlines(), theirs, strict=True):
        ours, board = json.loads(line), chess.Board()
        sans = [board.san_and_push(move) for move in moves]
        differing += (ours["moves"], ours["fen"], (ours["result"], ours["termination"])) != (
            sans,
            board.fen(),
            their_verdict(board),
        )
    show("games that differ in SAN, position or outcome", f"{differing} of {GAMES}")

    (folder / "more.pgn").write_text(path.read_text() * 10)
    show(
        f"memory at {GAMES} and {10 * GAMES} games",
        f"{peak_mb(command):.0f} and {peak_mb([*command[:-1], folder / 'more.pgn']):.0f} MB",
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
