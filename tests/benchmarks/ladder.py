"""The ladder of ratings: each rung against the one below it, and the lowest against other weak players.

    ladder.py [--games N] [--from ELO] [--to ELO] [--stockfish]

The games run in this process. Limited strength counts nodes, so the machine's speed does not matter. After a
change of network or search, move each row of LEVELS in engine/search/handicap.py towards its measured rating.
"""

import argparse
import runpy
from collections import Counter
from functools import partial

from measure import SHARED, peer, show
from measure import Engine as Peer

from coachwhip.engine import Engine, Limits, Position
from coachwhip.engine.search.handicap import MAX_ELO, MIN_ELO
from coachwhip.uci.client.client import position_line
from coachwhip.uci.match.players import Allowance, GreedyPlayer, RandomPlayer
from coachwhip.uci.match.ratings import elo_with_error

STEP = 200
MAX_PLIES = 400
# Enough nodes for Stockfish to reach the depth at which its limited mode picks a move.
STOCKFISH_NODES = {1350: 1000, 1600: 2000, 1850: 6000, 2100: 20_000}


def rated(elo):
    engine = Engine(hash_mb=1, elo=elo)

    def move(position):
        if position.ply() < 2:
            engine.clear()
        return engine.search(position, Limits(depth=64)).move

    return move


def built_in(player):
    player.new_game("ladder", False)
    return lambda position: position.parse_uci(player.move(position, Allowance()).move)


def asked(process, nodes, position):
    fresh = "ucinewgame\n" * (position.ply() < 2)
    answer = process.ask(f"{fresh}{position_line(position)}\ngo nodes {nodes}", "bestmove")
    return position.parse_uci(answer[-1].split()[1])


def half_points(white, black):
    """White's."""
    position = Position()
    while not (outcome := position.outcome()):
        if position.is_repetition() or position.is_fifty_moves() or position.ply() >= MAX_PLIES:
            return 1
        position.push((white if position.turn else black)(position))
    return {True: 2, None: 1, False: 0}[outcome.winner]


def match(title, one, other, games):
    """Shows the result of `one`."""
    seen = Counter(
        half_points(one, other) if game % 2 else 2 - half_points(other, one) for game in range(games)
    )
    lead, error = elo_with_error([seen[0], seen[1], seen[2]])
    rating = f", Elo {lead:+.0f} ± {error:.0f}" if error else ""
    show(title, f"{(seen[2] + seen[1] / 2) / games:.0%} (+{seen[2]} ={seen[1]} -{seen[0]}){rating}")


def first_moves(elo, count=1000):
    player = rated(elo)
    seen = Counter(Position().san(player(Position())) for _ in range(count))
    show(f"{count} first moves at {elo}", ", ".join(f"{san} {times}" for san, times in seen.most_common()))


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--from", dest="lowest", type=int, default=MIN_ELO)
    parser.add_argument("--to", dest="highest", type=int, default=MAX_ELO)
    parser.add_argument("--stockfish", action="store_true", help="only anchor the scale, to Stockfish 15.1")
    arguments = parser.parse_args()
    lowest, highest, games = arguments.lowest, arguments.highest, arguments.games
    if arguments.stockfish:
        for elo in (elo for elo in STOCKFISH_NODES if lowest <= elo <= highest):
            with Peer([peer("stockfish")]) as process:
                options = {"Hash": 1, "UCI_LimitStrength": "true", "UCI_Elo": elo}
                process.ask(
                    "".join(f"setoption name {n} value {v}\n" for n, v in options.items()) + "isready",
                    "readyok",
                )
                match(
                    f"{elo} against Stockfish's {elo}",
                    rated(elo),
                    partial(asked, process, STOCKFISH_NODES[elo]),
                    games,
                )
        return
    if lowest == MIN_ELO:
        first_moves(1200)
        others = {
            "random": built_in(RandomPlayer()),
            "easy": built_in(GreedyPlayer()),
            "beginner.py": runpy.run_path(str(SHARED / "baselines/beginner.py"))["move"],
        }
        for name, other in others.items():
            match(f"{MIN_ELO} against {name}", rated(MIN_ELO), other, min(games, 100))
    for elo in range(lowest + STEP, highest + 1, STEP):
        match(f"{elo} against {elo - STEP}", rated(elo), rated(elo - STEP), games)


if __name__ == "__main__":
    main()
