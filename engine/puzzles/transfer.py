"""Counts kings and knights with a transfer matrix, which moves along the board's longer side.

The table holds counts modulo a number of 62 bits. Each task takes another, and the Chinese remainder theorem
joins them. For the boards that a symmetry leaves unchanged, a cell stands for all its images.
"""

import math
import time
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from coachwhip.engine.core.puzzler import Profiles
from coachwhip.engine.core.puzzles.constants import PROFILE_WORDS
from coachwhip.engine.puzzles.plan import Plan
from coachwhip.engine.puzzles.problem import Problem
from coachwhip.engine.runtime.stop import Stop

TABLE_BYTES = 384 << 20  # at most, for each task under way
LARGEST_MODULUS = (1 << 62) - 1
LEAPS = {
    "K": {(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across},
    "N": {(down, across) for down in range(-2, 3) for across in range(-2, 3) if abs(down * across) == 2},
}


class Step(NamedTuple):
    """The arguments of `Profiles.advance`."""

    remembered: int
    clashes: list[int | None]
    copies: int


def _steps(problem: Problem, symmetry: int) -> list[Step]:
    """Raises MemoryError if a profile would be too long."""
    rows, columns, pieces = problem
    orbits = [[divmod(cell, columns) for cell in orbit] for orbit in problem.orbits(symmetry)]
    orbits.sort(key=lambda orbit: min(cell[:: 1 if rows >= columns else -1] for cell in orbit))
    turn_of = {cell: turn for turn, orbit in enumerate(orbits) for cell in orbit}
    steps, remembered = [], 0
    for turn, orbit in reversed(list(enumerate(orbits))):
        (row, column), clashes = orbit[0], dict.fromkeys(set(pieces), 0)
        for kind in set(pieces):
            for other in set(pieces):
                for down, across in LEAPS[kind] | LEAPS[other]:
                    back = turn - turn_of.get((row + down, column + across), len(orbits))
                    if back > 0 and kind in clashes:
                        clashes[kind] |= 1 << 2 * (back - 1) + (other == "N")
                    elif back == 0 and kind == other:  # it would attack its own image
                        clashes.pop(kind, None)
        if remembered > 32 * PROFILE_WORDS:
            raise MemoryError
        steps.append(Step(4**remembered - 1, [clashes.get("K"), clashes.get("N")], len(orbit)))
        remembered = max(remembered - 1, 0, *((bits.bit_length() + 1) // 2 for bits in clashes.values()))
    return steps[::-1]


def _sweep(problem: Problem, steps: list[Step], modulus: int, stop: Stop) -> Iterator[int]:
    """After each step, the number of whole boards so far."""
    table = Profiles(problem.pieces.count("K"), problem.pieces.count("N"), modulus, TABLE_BYTES)
    for step in steps:
        if stop.is_set():
            return
        table.advance(*step)
        yield table.whole


def _moduli(problem: Problem, symmetry: int) -> list[int]:
    """Coprime, and their product exceeds the number of ways to put the pieces down regardless of attacks."""
    cells, kings, knights = problem.rows * problem.columns, *map(problem.pieces.count, "KN")
    bound = min(
        math.comb(cells, kings) * math.comb(cells - kings, knights), 3 ** len(problem.orbits(symmetry))
    )
    moduli, candidate = [LARGEST_MODULUS], LARGEST_MODULUS
    while math.prod(moduli) <= bound:
        candidate -= 1
        if math.gcd(candidate, math.prod(moduli)) == 1:
            moduli.append(candidate)
    return moduli


def _term(problem: Problem, symmetry: int, modulus: int, product: int, stop: Stop) -> int:
    """Equal to the count modulo `modulus`, and to 0 modulo the rest of `product`."""
    residue = [0, *_sweep(problem, _steps(problem, symmetry), modulus, stop)][-1]
    others = product // modulus
    return residue * others * pow(others, -1, modulus) % product


def count_by_transfer(problem: Problem, symmetry: int, stop: Stop) -> int:
    """The boards that a symmetry leaves unchanged. Raises MemoryError if the table does not fit."""
    moduli = _moduli(problem, symmetry)
    product = math.prod(moduli)
    return sum(_term(problem, symmetry, modulus, product, stop) for modulus in moduli) % product


def plan_transfer(problem: Problem, stop: Stop) -> Plan | None:
    """None if the table does not fit. It is largest within a row of the first whole profile."""
    steps, width = _steps(problem, 0), min(problem.rows, problem.columns)
    trial = steps[: max(step.remembered for step in steps).bit_length() // 2 + width]
    try:
        times = [time.perf_counter() for _ in _sweep(problem, trial, LARGEST_MODULUS, stop)][-width:]
    except MemoryError:
        return None
    moduli = _moduli(problem, 0)
    product = math.prod(moduli)
    return Plan(
        "transfer",
        [partial(_term, problem, 0, modulus, product) for modulus in moduli],
        lambda stop: (times[-1] - times[0]) / max(width - 1, 1) * len(steps) * len(moduli),
        product,
    )
