"""Perft, search, the Python API, latency and memory, beside Stockfish and python-chess."""

import re
import statistics
import sys
import time
from functools import partial

import chess
from measure import COACHWHIP, ROOT, Engine, high_water_mb, peer, race, show

from coachwhip.engine import Position
from coachwhip.engine.games.epd import read_epd

PERFT = {
    "opening": (chess.STARTING_FEN, 6),
    "middlegame": ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 5),
    "endgame": ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 7),
}
FENS = [record.position.fen() for record in read_epd(ROOT / "uci/commands/bench.epd")]
DEPTH = 12


def perft(ours, theirs):
    ratios = []
    for name, (fen, depth) in PERFT.items():
        totals = set()

        def count(engine, fen=fen, depth=depth, totals=totals):
            totals.add(int(engine.ask(f"position fen {fen}\ngo perft {depth}", "Nodes")[-1].split()[-1]))

        mine, other = race(partial(count, ours), partial(count, theirs), rounds=2)
        (nodes,) = totals
        ratios.append(other / mine)
        show(
            f"perft, {name}",
            f"{nodes / mine / 1e6:.0f} against {nodes / other / 1e6:.0f} M nodes/s: {ratios[-1]:.2f}x",
        )
    show("perft, geometric mean", f"{statistics.geometric_mean(ratios):.2f}x")


def search(engines, limit):
    """Each engine's nodes and seconds over the positions, taken in turns."""
    totals = [[0, 0.0] for _ in engines]
    for fen in FENS:
        for engine, total in zip(engines, totals, strict=True):
            engine.ask(f"ucinewgame\nposition fen {fen}\nisready", "readyok")
            started = time.perf_counter()
            lines = engine.ask(f"go {limit}", "bestmove")
            total[1] += time.perf_counter() - started
            total[0] += int(re.findall(r" nodes (\d+)", "".join(lines))[-1])
    return totals


def walk(board, depth):
    for move in board.legal_moves:
        board.push(move)
        if depth > 1:
            walk(board, depth - 1)
        board.pop()


def latencies(ours):
    greetings, stops = [], []
    for _ in range(15):
        started = time.perf_counter()
        with Engine(COACHWHIP):
            greetings.append(time.perf_counter() - started)
        ours.ask("position startpos\ngo infinite", "info depth 10")
        started = time.perf_counter()
        ours.ask("stop", "bestmove")
        stops.append(time.perf_counter() - started)
    for name, seconds in (("uciok", greetings), ("stop", stops)):
        show(name, f"median {1000 * statistics.median(seconds):.1f} ms, worst {1000 * max(seconds):.1f} ms")


def threads(ours):
    with Engine(COACHWHIP) as two:
        two.ask("setoption name Threads value 2\nisready", "readyok")
        (nodes, seconds), (more_nodes, more_seconds) = search([ours, two], "movetime 200")
    show("search, two threads against one", f"{more_nodes / more_seconds / (nodes / seconds):.2f}x")


def main():
    with Engine(COACHWHIP) as ours, Engine([peer("stockfish")]) as theirs:
        if sys.argv[1:] != ["threads"]:
            perft(ours, theirs)
            (nodes, seconds), (their_nodes, their_seconds) = search([ours, theirs], "movetime 300")
            speeds = nodes / seconds / 1e6, their_nodes / their_seconds / 1e6
            show("search", "{:.2f} against {:.2f} M nodes/s: {:.2f}x".format(*speeds, speeds[0] / speeds[1]))
            (_, seconds), (_, their_seconds) = search([ours, theirs], f"depth {DEPTH}")
            show(f"time to depth {DEPTH}", f"{seconds:.2f} against {their_seconds:.2f} s")
            fen = PERFT["middlegame"][0]
            mine, other = race(partial(walk, Position(fen), 3), partial(walk, chess.Board(fen), 3))
            show("legal_moves, push and pop", f"{other / mine:.1f}x python-chess")
            latencies(ours)
            show("memory beyond the 16 MB hash", f"{high_water_mb(ours.process.pid) - 16:.0f} MB")
        if sys.argv[1:] != ["one-core"]:
            threads(ours)


if __name__ == "__main__":
    main()
