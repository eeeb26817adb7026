"""The review beside Stockfish's, on the games that Lichess analysed: verdicts, time, puzzles and memory.

usage: review.py [verdicts] [stockfish] [memory]
"""

import io
import json
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import chess.engine
import chess.pgn
from measure import COACHWHIP, SHARED, peak_mb, peer, show

from coachwhip.engine import Engine, read_pgn, write_pgn
from coachwhip.engine.review.analysis import review_game
from coachwhip.engine.review.analyst import Analyst
from coachwhip.engine.review.puzzles import puzzles_of

SOURCE = SHARED / "data/pgn/real/lichess-2025-05.pgn"
STOCKFISH = os.environ.get("STOCKFISH") or peer("stockfish")
JUDGE_NODES = 300_000
ERRORS = ("mistake", "blunder")


def analysed_games():
    return [text for text in re.split(r"(?=\[Event )", SOURCE.read_text("utf-8")) if "[%eval" in text]


def f1(texts, reviews):
    """Of mistakes and blunders as one class, move by move."""
    ours, theirs = set(), set()
    for number, (text, review) in enumerate(zip(texts, reviews, strict=True)):
        nodes = chess.pgn.read_game(io.StringIO(text)).mainline()
        theirs |= {(number, node.ply()) for node in nodes if node.nags & {2, 4}}
        ours |= {(number, move["ply"]) for move in review["moves"] if move["verdict"] in ERRORS}
    both = len(ours & theirs)
    return f"{2 * both / (len(ours) + len(theirs)):.3f} ({both} of our {len(ours)} and its {len(theirs)})"


def judge(puzzles):
    """Stockfish agrees if it would play each of the solver's moves, where any mate is as good as another."""
    first = whole = 0
    with chess.engine.SimpleEngine.popen_uci(STOCKFISH) as stockfish:
        for puzzle in puzzles:
            agreed = [
                node.board().is_checkmate()
                or stockfish.play(node.parent.board(), chess.engine.Limit(nodes=JUDGE_NODES)).move
                == node.move
                for node in list(chess.pgn.read_game(io.StringIO(puzzle)).mainline())[::2]
            ]
            first, whole = first + agreed[0], whole + all(agreed)
    show("Stockfish agrees with the answer; the solution", f"{first} and {whole} of {len(puzzles)}")


def verdicts(folder):
    texts, reviews, seconds, puzzles, puzzling = analysed_games(), [], [], [], 0.0
    for text in texts:
        (game,), engine, started = read_pgn(io.StringIO(text)), Engine(), time.process_time()
        review = review_game(game, engine=engine)
        reviews.append(review.as_dict())
        seconds.append(time.process_time() - started)
        puzzles += map(write_pgn, puzzles_of(game, review, (True, False), Analyst(engine, None, None)))
        puzzling += time.process_time() - started - seconds[-1]
    errors = [move for review in reviews for move in review["moves"] if move["verdict"] in ERRORS]
    plain = sum(not (move["why"] or "Played").startswith("Played") for move in errors)
    show(f"F1 against Lichess, {len(texts)} games", f1(texts, reviews))
    show("seconds a game: mean and most", f"{statistics.mean(seconds):.1f} and {max(seconds):.1f}")
    show("  more for puzzles", f"{puzzling / len(texts):.1f}")
    show("errors with a reason on the board", f"{plain} of {len(errors)}")
    judge(puzzles)


def stockfish(folder):
    texts, path = analysed_games(), folder / "games.pgn"
    path.write_text("".join(texts), "utf-8")
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    command = [*COACHWHIP, "analyse", path, "--json", "--threads", "1", "--engine", STOCKFISH]
    lines = subprocess.check_output(command, stderr=subprocess.DEVNULL).splitlines()
    seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
    show("F1 with --engine stockfish", f1(texts, map(json.loads, lines)))
    show("  seconds a game", f"{seconds / len(texts):.1f}")


def memory(folder):
    peaks = []
    for copies in (1, 10):
        (folder / "games.pgn").write_text("".join(analysed_games()) * copies, "utf-8")
        flags = ["--depth", "1", "--threads", "1", "--report", folder / "report.html"]
        peaks.append(peak_mb([*COACHWHIP, "analyse", folder / "games.pgn", *flags]))
    show("MB with a report: these games, and ten times them", "{:.0f} and {:.0f}".format(*peaks))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for part in (verdicts, stockfish, memory):
            if part.__name__ in sys.argv or len(sys.argv) == 1:
                part(Path(scratch))
