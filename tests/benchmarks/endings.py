"""Mates and small endings beside Stockfish: `endings.py [mates] [endings] [costs]`. Neither has tablebases."""

import random
import re
import sys
import time

import chess
import chess.syzygy
from measure import COACHWHIP, SHARED, Engine, peer, race, show

from coachwhip.engine import Position
from coachwhip.engine.lookup.checksum import check_table
from coachwhip.engine.lookup.small import SmallEndings, small_endings
from coachwhip.engine.search.deepening import Variation
from coachwhip.engine.search.known import KnownRoot

SECONDS = (0.01, 0.1, 0.5)
NODES = 50_000
HARD = ("BN", "Qr", "Rn", "Rb")
DRAWN = ("P", "BP", "NN", "Qp", "Rp", "Rn", "Rb", "Pp", "Qq", "Rr")


def engines():
    for name, command in (("Coachwhip", COACHWHIP), ("Stockfish", [peer("stockfish")])):
        with Engine(command) as engine:
            yield name, engine


def think(engine, position, limits):
    """The last score, and the move."""
    lines = engine.ask(f"position fen {position}\ngo {limits}", "bestmove")
    return re.findall(r" score (\w+ -?\d+)", "".join(lines))[-1], lines[-1].split()[1]


def mates():
    problems = re.findall(r"(.*) bm #([1-5]);", (SHARED / "data/tactics/matetrack.epd").read_text())
    for name, engine in engines():
        times = {"1 to 3": [], "4": [], "5": []}
        for fen, moves in problems:
            engine.ask("ucinewgame\nisready", "readyok")
            started = time.perf_counter()
            score, _ = think(engine, fen, f"mate {moves} movetime {int(1000 * SECONDS[-1])}")
            found = score in [f"mate {n + 1}" for n in range(int(moves))]
            times[moves if moves in times else "1 to 3"].append(
                time.perf_counter() - started if found else 99
            )
        for moves, spent in times.items():
            counts = ", ".join(f"{sum(each <= limit for each in spent)} in {limit} s" for limit in SECONDS)
            show(f"{name}: of {len(spent)} mates in {moves}", counts)


def boards(men, count):
    rng = random.Random(men)
    while count:
        board = chess.Board(None)
        squares = rng.sample(range(64), len(men) + 2)
        board.set_piece_map(dict(zip(squares, map(chess.Piece.from_symbol, f"Kk{men}"), strict=True)))
        if board.is_valid() and not board.is_game_over():
            count -= 1
            yield board


def is_won(engine, board, tables):
    def resistance(move):
        after = board.copy(stack=False)
        after.push(move)
        return -tables.probe_wdl(after), 0 if board.is_zeroing(move) else tables.probe_dtz(after)

    engine.ask("ucinewgame\nisready", "readyok")
    while not (board.is_game_over() or board.is_repetition() or board.is_fifty_moves()):
        if board.turn:
            game = f"{board.root().fen()} moves {' '.join(map(str, board.move_stack))}"
            board.push_uci(think(engine, game, f"nodes {NODES}")[1])
        elif tables.probe_wdl(board) >= 0:
            return False
        else:
            board.push(max(board.legal_moves, key=resistance))
    return board.is_checkmate()


def endings():
    """The hard wins are the three longest of 300 random positions, for each material."""
    with chess.syzygy.open_tablebase(str(SHARED / "data/syzygy/3-4")) as tables:
        won = [board for men in HARD for board in sorted(boards(men, 300), key=tables.probe_dtz)[-3:]]
        drawn = [b for men in DRAWN for b in [b for b in boards(men, 400) if not tables.probe_wdl(b)][:6]]
        for name, engine in engines():
            wins = sum(is_won(engine, board.copy(), tables) for board in won)
            scores = [think(engine, board.fen(), f"nodes {NODES}")[0] for board in drawn]
            level = sum(score.startswith("cp") and abs(int(score[3:])) <= 10 for score in scores)
            show(name, f"wins {wins} of {len(won)}, scores {level} of {len(drawn)} draws within 0.10")


def costs():
    def consult(fen):
        position = Position(fen)
        known = KnownRoot(position, position.legal_moves, small_endings(), None)
        known.with_mate(Variation((max(known.ranks, key=known.ranks.get),), 0))

    table = SHARED / "data/syzygy/5/KBNvKN.rtbw"
    jobs = {
        "opening the built-in tables": SmallEndings,
        "a root of queen against rook": lambda: consult("8/8/8/3kr3/8/8/8/KQ6 w"),
        "a root of bishop and knight, with the mate in 33": lambda: consult("8/8/7N/8/8/8/8/K1k1B3 w"),
        f"the checksum of {table.stat().st_size / 1e6:.1f} MB": lambda: list(check_table(table)),
    }
    for name, seconds in zip(jobs, race(*jobs.values()), strict=True):
        show(name, f"{1000 * seconds:.2f} ms")


if __name__ == "__main__":
    for part in (mates, endings, costs):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
