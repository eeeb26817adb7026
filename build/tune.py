"""Tunes numbers of engine/core/search/tunables.py by SPSA, and prints the result as lines for that file.

Each pair of games is between two engines whose numbers are all a step off, in opposite random directions.
Every number then moves a little towards the winner's. Confirm the result with a match.

  COACHWHIP_TUNE=1 pip install -e .
  python build/tune.py state.json openings.epd --pairs 5000 --tc 2+0.02 "FUTILITY_*" PROBCUT_MARGIN
  python build/tune.py --openbench
"""

import argparse
import json
import random
from collections.abc import Iterator, Mapping
from contextlib import closing
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from coachwhip.engine import Position, Stop
from coachwhip.engine.runtime.files import replacing
from coachwhip.engine.runtime.jobs import Task, local_workers, run_unordered
from coachwhip.engine.search.tuning import TUNABLE_OPTIONS, Tunable
from coachwhip.uci.client.spec import Spec
from coachwhip.uci.match.clock import parse_time_control
from coachwhip.uci.match.openings import read_openings
from coachwhip.uci.match.pairing import Pairing, Rules, play_pairing
from coachwhip.uci.match.pool import Pool
from coachwhip.uci.match.standings import HALF_POINTS

RATE = 0.01  # of its step, a number moves this far for each game's lead
OPENBENCH_RATE = 0.002
ADJUDICATION = Rules(resign=(400, 3), draw=(8, 12))

Signs = Mapping[Tunable, int]
Centre = Mapping[str, float]


def shifted(centre: Centre, signs: Signs, steps: float) -> dict[str, float]:
    """Each number after this many of its steps in its direction, within its range."""
    return {
        name: max(least, min(centre.get(name, default) + sign * step * steps, most))
        for (name, default, least, most, step), sign in signs.items()
    }


def play_pair(opening: Position, centre: Centre, signs: Signs, rules: Rules, stop: Stop) -> tuple[Signs, int]:
    """By how many games the engine that stepped forwards beats the one that stepped back."""
    plus, minus = (
        Spec(
            ("self",), tuple((name, str(round(value))) for name, value in shifted(centre, signs, way).items())
        )
        for way in (1, -1)
    )
    with closing(Pool()) as pool:
        as_white, as_black = (
            HALF_POINTS.get(
                play_pairing(Pairing(1, 0, 1, opening, ""), specs, rules, pool, stop).game.verdict().result, 1
            )
            for specs in ((minus, plus), (plus, minus))
        )
    return signs, as_white - as_black


def tune(arguments: argparse.Namespace, chosen: list[Tunable]) -> Centre:
    openings, rules = (
        read_openings(arguments.openings, False),
        ADJUDICATION._replace(time_control=arguments.tc),
    )
    centre: dict[str, float]
    done, centre = json.loads(arguments.state.read_bytes()) if arguments.state.exists() else (0, {})

    def pairs() -> Iterator[Task[tuple[Signs, int]]]:
        for rng in map(random.Random, range(done, arguments.pairs)):
            signs = {tunable: rng.choice((1, -1)) for tunable in chosen}
            yield partial(play_pair, rng.choice(openings), dict(centre), signs, rules)

    with local_workers(arguments.concurrency) as workers:
        for number, (signs, lead) in enumerate(run_unordered(pairs(), workers, Stop()), done + 1):
            centre |= shifted(centre, signs, RATE * lead)
            with replacing(arguments.state) as file:
                file.write(json.dumps([number, centre]).encode())
    return centre


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("state", nargs="?", type=Path, help="where the run is kept, and carries on from")
    parser.add_argument("openings", nargs="?")
    parser.add_argument("names", nargs="*", metavar="NAME", help="* stands for any letters (default: all)")
    parser.add_argument("--pairs", type=int, default=1000)
    parser.add_argument("--tc", type=parse_time_control, default="2+0.02", help="default: 2+0.02")
    parser.add_argument("--concurrency", type=int, help="games at a time (default: one for each core)")
    parser.add_argument("--openbench", action="store_true", help="only print the input of OpenBench's SPSA")
    arguments = parser.parse_intermixed_args()
    if not TUNABLE_OPTIONS:
        parser.error("the core must be built with COACHWHIP_TUNE=1")
    chosen: dict[str, Tunable] = {}
    for pattern in arguments.names or ["*"]:
        matches = {name: option for name, option in TUNABLE_OPTIONS.items() if fnmatchcase(name, pattern)}
        chosen |= matches or parser.error(f"there is no tunable {pattern}")
    if arguments.openbench:
        for name, *numbers in chosen.values():
            print(name, "int", *numbers, OPENBENCH_RATE, sep=", ")
    elif not arguments.openings:
        parser.error("a run needs a state file and openings")
    else:
        for name, value in tune(arguments, list(chosen.values())).items():
            print(f"{name} = {round(value)}")


if __name__ == "__main__":
    main()
