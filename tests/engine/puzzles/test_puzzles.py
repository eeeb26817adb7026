import itertools
import math
import pickle
import random
from fractions import Fraction

import pytest

from coachwhip.engine.core.puzzler import random_throws
from coachwhip.engine.puzzles import RookBishop, count_placements, placements

KNOWN = [
    (1, 1, "K", 1, 1),
    (2, 2, "QQ", 0, 0),
    (3, 3, "KKR", 4, 1),
    (4, 4, "RRNNNN", 8, 2),
    (1, 9, "BBNNK", 1050, 528),
    (8, 8, "8Q", 92, 12),
    (8, 8, "8R", 40320, 5282),
    (6, 6, "9K", 3600, 459),
    (7, 7, "2k,2q,2b,n", 3063828, 382990),
    (6, 9, "KKQRBN", 20136752, 5034188),
    (5, 13, "QQRKN", 3131904, 782976),
    (9, 9, "QRBNK", 101218792, 12652349),
]


def attacks(letter, one, other):
    down, across = abs(one[0] - other[0]), abs(one[1] - other[1])
    rook, bishop = 0 in (down, across), down == across
    return {
        "K": max(down, across) == 1,
        "Q": rook or bishop,
        "R": rook,
        "B": bishop,
        "N": down * across == 2,
    }[letter]


def brute_force(rows, columns, pieces):
    boards = {frozenset()}
    for letter in pieces:
        boards = {
            board | {(letter, cell)}
            for board in boards
            for cell in itertools.product(range(rows), range(columns))
            if not any(
                cell == at or attacks(letter, cell, at) or attacks(other, cell, at) for other, at in board
            )
        }
    return boards


def orbit(board, rows, columns):
    flips = itertools.product((0, rows - 1), (0, columns - 1), (1, -1) if rows == columns else (1,))
    return frozenset(
        frozenset((letter, (abs(a - r), abs(b - c))[::turn]) for letter, (r, c) in board)
        for a, b, turn in flips
    )


def as_board(listed):
    def cell(name):
        file = name.rstrip("0123456789")
        return int(name[len(file) :]) - 1, ord(file[-1]) - ord("a") + 26 * (len(file) - 1)

    return frozenset((letter, cell(name)) for letter, names in listed.items() for name in names)


def small_problems():
    rng = random.Random(18)
    for _ in range(90):
        rows, columns = rng.randint(1, 4), rng.randint(1, 5)
        yield (
            rows,
            columns,
            "".join(rng.choices(rng.sample("KKQRBNN", 3), k=rng.randint(1, 5 if rows * columns < 16 else 4))),
        )
    yield from [
        (3, 23, "QK"),
        (3, 28, "NN"),
        (9, 9, "BB"),
        (2, 32, "KK"),
        (32, 2, "NN"),
        (1, 32, "KNN"),
        (5, 13, "QQR"),
        (2, 5, "NNNNNN"),
    ]


@pytest.mark.parametrize(("rows", "columns", "pieces", "total", "distinct"), KNOWN)
def test_known_counts(rows, columns, pieces, total, distinct):
    assert (
        count_placements(rows, columns, pieces) == count_placements(rows, columns, pieces, threads=1) == total
    )
    assert count_placements(rows, columns, pieces, distinct=True) == distinct


def test_small_problems_agree_with_brute_force():
    for problem in small_problems():
        boards = brute_force(*problem)
        orbits = {orbit(board, *problem[:2]) for board in boards}
        listed, distinct = (
            list(map(as_board, placements(*problem, distinct=flag))) for flag in (False, True)
        )
        assert set(listed) == boards and len(listed) == count_placements(*problem) == len(boards), problem
        assert {orbit(board, *problem[:2]) for board in distinct} == orbits, problem
        assert len(distinct) == count_placements(*problem, distinct=True) == len(orbits), problem


def test_the_largest_board():
    assert count_placements(32, 32, "KK") == math.comb(1024, 2) - 2 * 31 * 32 - 2 * 31 * 31
    assert count_placements(32, 32, "32R") == math.factorial(32)
    assert len(next(placements(32, 32, "256K"))["K"]) == 256
    assert next(placements(32, 32, "5Q,5R,5B,5K,5N")).keys() == set("KQRBN")


@pytest.mark.parametrize(
    "problem",
    [
        (8, 8, "9R"),
        (32, 32, "20Q,13R"),
        (32, 32, "257K"),
        (30, 30, "59B"),
        (32, 32, "513N"),
        (20, 20, "20R,N"),
    ],
)
def test_a_plainly_impossible_set_is_not_searched(problem):
    assert count_placements(*problem) == 0 and list(placements(*problem)) == []


@pytest.mark.parametrize(
    ("rounds", "rule", "fraction"),
    [
        (1, "landing", "29/36"),
        (2, "landing", "865/1296"),
        (15, "landing", "12663448545295114518712009/113189846897015479244685312"),
        (15, "sight", "1402541512396078715030254637/3622075100704495335829929984"),
        (15, "survival", "5924213708117626605877003/113189846897015479244685312"),
    ],
)
def test_exact_odds_and_their_estimate(rounds, rule, fraction):
    game = RookBishop(rounds=rounds, rule=rule)
    exact, estimate = game.exact(), game.simulate(1_500_000, seed=1)
    assert exact.probability == Fraction(fraction) == 1 - sum(exact.captures.values())
    assert estimate.interval[0] - 5e-4 < exact.probability < estimate.interval[1] + 5e-4
    assert list(map(float, estimate.survival)) == pytest.approx(list(map(float, exact.survival)), abs=0.002)
    assert estimate == game.simulate(1_500_000, seed=1, threads=1)


@pytest.mark.parametrize("rule", ["landing", "sight", "survival"])
def test_exact_odds_agree_with_trying_every_throw(rule):
    throws = [(up, a + b) for up in (0, 1) for a in range(1, 7) for b in range(1, 7)]

    def wins(file, rank, left):
        if left < 2 and ((file, rank) == (4, 3) or (rule == "sight" and (file == 4 or rank == 3))):
            return Fraction(rule != "survival")
        if left < 2 and abs(file - 4) == abs(rank - 3):
            return Fraction(0)
        return (
            sum(wins((file + n * (1 - up)) % 8, (rank + n * up) % 8, left - 1) for up, n in throws) / 72
            if left
            else Fraction(1)
        )

    assert RookBishop(rounds=2, rook="b1", bishop="e4", rule=rule).exact().probability == wins(1, 0, 2)


def test_the_dice_are_fair():
    thrown = random_throws(19, 144_000)
    chi_squared = sum((thrown.count(throw) - 2000) ** 2 / 2000 for throw in range(72))
    assert 40 < chi_squared < 110  # 71 degrees of freedom


def test_the_worked_example_and_a_replay():
    chase = RookBishop().play(throws="T8,T6,T11")
    assert ([played.square for played in chase.rounds], chase.winner) == (["h1", "f1", "a1"], "bishop")
    assert RookBishop().play(throws="T8").winner is None
    chase = RookBishop().play()
    assert RookBishop().play(seed=chase.seed) == chase


def test_results_name_their_rule_and_still_unpack():
    game = RookBishop(rounds=2, rule="sight")
    results = [game.play(), game.exact(), game.simulate(10)]
    assert [(result.rule, len(result)) for result in pickle.loads(pickle.dumps(results))] == [
        ("sight", 4),
        ("sight", 5),
        ("sight", 5),
    ]
