"""The puzzles, beside ../shared/baselines/placements.c, cat and a plain Python loop."""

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


def main(folder):
    baseline = f"{folder}/baseline"
    subprocess.run(
        ["cc", "-O3", "-march=native", SHARED / "baselines/placements.c", "-o", baseline], check=True
    )
    for side, pieces, flags in ((8, "QRRBBNNKK", []), (9, "QRBNK", []), (9, "QRBNK", ["--distinct"])):
        jobs = [[*COACHWHIP, "placements", f"{side}x{side}", pieces, "--count", "--threads", "1", *flags]]
        jobs += [[baseline, "8", "8", pieces]] if side == 8 else []  # it takes no larger board
        mine, *other = race(*jobs, rounds=2)
        ratio = f" against {other[0]:.2f} s: {other[0] / mine:.1f}x" if other else ""
        show(f"counting {side}x{side} {pieces} {' '.join(flags)}", f"{mine:.3f} s with start-up{ratio}")
    for pieces in ("QRRBBNNKK", "QRBBNNNKKK"):
        one, two = race(
            *(partial(count_placements, 8, 8, pieces, threads=n) for n in (1, 2)),
            rounds=7 if len(pieces) < 10 else 3,
        )
        show(
            f"counting 8x8 {pieces}, two threads against one",
            f"{two:.3f} against {one:.3f} s: {one / two:.2f}x",
        )

    alone = shlex.join([*COACHWHIP, "placements", "8x8", "QRBBNNNKKK", "--count", "--threads", "1"])
    one, both = race(alone, f"{alone} & {alone}; wait")
    show("  the most that two cores give here", f"{2 * one / both:.2f}x, by two separate processes")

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
