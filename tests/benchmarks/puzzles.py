"""The puzzles, beside placements.c and queens.c of ../shared/baselines, cat and a plain Python loop."""

import random
import shlex
import subprocess
import tempfile
from functools import partial

from measure import COACHWHIP, SHARED, peak_mb, race, show

from coachwhip.engine.puzzles import RookBishop, count_placements


def plain_games(games):
    wins = 0
    for _ in range(games):
        file, rank = 7, 0
        for _ in range(15):
            steps = random.randint(1, 6) + random.randint(1, 6)
            file, rank = (file, (rank + steps) % 8) if random.random() < 0.5 else ((file + steps) % 8, rank)
            if abs(file - 2) == abs(rank - 2):
                wins += file == 2
                break
        else:
            wins += 1
    return wins


def compiled(name, folder):
    program = f"{folder}/{name}"
    subprocess.run(["cc", "-O3", "-march=native", SHARED / f"baselines/{name}.c", "-o", program], check=True)
    return program


def counting(question, *flags):
    return [*COACHWHIP, "placements", *question.split(), "--count", *flags]


def the_search(folder):
    *mine, other = race(
        partial(count_placements, 8, 8, "QRRBBNNKK", threads=1),
        partial(count_placements, 8, 8, "QRRBBNNKK", threads=2),
        counting("8x8 QRRBBNNKK", "--threads", "1"),
        counting("8x8 QRRBBNNKK", "--threads", "2"),
        counting("1x1 K"),
        [compiled("placements", folder), "8", "8", "QRRBBNNKK"],
    )
    show("8x8 QRRBBNNKK by placements.c", f"{other:.2f} s")
    names = (
        "one thread",
        "two threads",
        "the command, one thread",
        "the command, two threads",
        "start-up alone",
    )
    for name, seconds in zip(names, mine, strict=True):
        show(f"  {name}", f"{seconds:.3f} s: {other / seconds:.1f}x")


def the_methods(folder):
    mine, other = race(counting("16x16 16Q", "--threads", "1"), [compiled("queens", folder), "16"], rounds=1)
    show("16x16 16Q, one thread", f"{mine:.2f} against queens.c's {other:.2f} s: {other / mine:.1f}x")
    for question in (
        *("12x12 12K", "10x10 25K", "10x10 10N", "32x32 5K", "12x7 4K,4N"),
        *("10x10 10B", "32x32 40B", "18x32 40B", "17x31 40B", "32x32 20R --distinct"),
        *("16x16 16Q", "9x9 QQRRBBKKNN"),
    ):
        show(f"counting {question}", f"{race(counting(question), rounds=1)[0]:.2f} s")
    show(
        "memory while counting 12x12 12N on one thread",
        f"{peak_mb(counting('12x12 12N', '--threads', '1')):.0f} MB",
    )
    for question in ("30x30 30Q", "31x31 31Q", "32x32 32Q", "32x32 62B", "32x32 512N"):
        (seconds,) = race([*COACHWHIP, "placements", *question.split(), "--limit", "1"], rounds=1)
        show(f"the first board of {question}", f"{seconds:.2f} s")


def main(folder):
    the_search(folder)
    the_methods(folder)

    listing = [*COACHWHIP, "placements", "7x7", "KKQQBBN"]
    subprocess.run(f"{shlex.join(listing)} > {folder}/all", shell=True, check=True)
    mine, other = race(f"{shlex.join(listing)} | cat", f"cat {folder}/all | cat", rounds=5)
    show(
        "listing 7x7 KKQQBBN into a pipe",
        f"{mine:.3f} against cat's {other:.3f} s: {mine / other:.2f} of its time",
    )
    show("memory while listing", f"{peak_mb(listing):.0f} MB")

    mine, other = race(partial(RookBishop().simulate, 10_000_000, threads=1), partial(plain_games, 50_000))
    show("dice games, one thread", f"{10 / mine:.1f} M/s: {200 * other / mine:.0f}x a Python loop")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
