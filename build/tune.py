"""Tunes numbers of engine/core/search/tunables.py by SPSA, and prints the result as lines for that file.

Each pair of games is between two engines whose numbers are all a step off, in opposite random directions.
Every number then moves a little towards the winner's. Confirm the result with a match on the clock.

  COACHWHIP_TUNE=1 pip install -e .
  python build/tune.py state.json openings.epd --pairs 2000 FUTILITY_MARGIN:25 PROBCUT_MARGIN:60
"""

import argparse
import json
import os
import random
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path

from units import tunable_names

from coachwhip.engine import Engine, Limits, Position
from coachwhip.engine.core import chess
from coachwhip.engine.core.search import tunables
from coachwhip.engine.games.epd import read_epd
from coachwhip.engine.runtime.files import replacing

RATE = 0.009  # of its step, a number moves this far for each game's lead
AGREED_PLIES = 4
WON = 300  # centipawns
DRAWN = 8
DRAWN_PLIES = 12
MAX_PLIES = 240

Values = Mapping[str, int]


def play(fen: str, first: Values, second: Values, nodes: int) -> int:
    """1, 0 or -1 for the engine that moves first."""
    position, scores = Position(fen), []
    players = [(Engine(hash_mb=2), first, 1), (Engine(hash_mb=2), second, -1)]
    for ply in range(MAX_PLIES):
        engine, values, sign = players[ply % 2]
        if position.is_game_over() or position.is_repetition(3):
            return -sign if position.is_checkmate() else 0
        vars(tunables).update(values)
        vars(chess)["retune"](values)
        line = engine.search(position, Limits(nodes=nodes))
        scores.append(sign * line.score)
        if ply >= AGREED_PLIES and all(sign * score > WON for score in scores[-AGREED_PLIES:]):
            return sign
        if ply >= DRAWN_PLIES and all(abs(score) <= DRAWN for score in scores[-DRAWN_PLIES:]):
            return 0
        position.push(line.moves[0])
    return 0


def play_pair(fen: str, centre: Mapping[str, float], offsets: Values, nodes: int) -> int:
    """By how many games the engine with the offsets added beats the one with them taken off."""
    plus, minus = ({name: round(centre[name] + sign * offsets[name]) for name in centre} for sign in (1, -1))
    return play(fen, plus, minus, nodes) - play(fen, minus, plus, nodes)


def moved(centre: Mapping[str, float], offsets: Values, lead: int) -> dict[str, float]:
    """A divisor stays positive, even a step further down."""
    lowest = {name: abs(offsets[name]) + 1 if name.endswith("_DIVISOR") else -float("inf") for name in centre}
    return {name: max(value + RATE * lead * offsets[name], lowest[name]) for name, value in centre.items()}


def tunable_step(text: str) -> tuple[str, int]:
    name, _, step = text.partition(":")
    if name not in tunable_names() or not step.isdecimal() or not int(step):
        raise argparse.ArgumentTypeError(f"{text!r} is not a tunable's name, a colon and a positive step")
    return name, int(step)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("state", type=Path, help="where the run is kept, and carries on from")
    parser.add_argument("openings")
    parser.add_argument("steps", nargs="+", type=tunable_step, metavar="NAME:STEP")
    parser.add_argument("--pairs", type=int, default=1000)
    parser.add_argument("--nodes", type=int, default=20_000, help="for each move")
    parser.add_argument("--processes", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    if not hasattr(chess, "retune"):
        parser.error("the core must be built with COACHWHIP_TUNE=1")

    steps = dict(arguments.steps)
    fens = [record.position.fen() for record in read_epd(arguments.openings)]
    done, saved = json.loads(arguments.state.read_bytes()) if arguments.state.exists() else (0, {})
    centre = {name: saved.get(name, getattr(tunables, name)) for name in steps}
    with ProcessPoolExecutor(arguments.processes) as pool:
        while done < arguments.pairs:
            rng, count = random.Random(done), min(2 * arguments.processes, arguments.pairs - done)
            trials = [{name: rng.choice((step, -step)) for name, step in steps.items()} for _ in range(count)]
            leads = pool.map(
                play_pair, rng.choices(fens, k=count), repeat(centre), trials, repeat(arguments.nodes)
            )
            for offsets, lead in zip(trials, leads, strict=True):
                centre = moved(centre, offsets, lead)
            done += count
            with replacing(arguments.state) as file:
                file.write(json.dumps([done, saved | centre]).encode())
    for name, value in centre.items():
        print(f"{name} = {round(value)}")


if __name__ == "__main__":
    main()
