"""Listings that begin at a board from the local search."""

import itertools

import pytest

from coachwhip.engine import Stop
from coachwhip.engine.core.puzzles.constants import GRID, JSONL
from coachwhip.engine.puzzles import arrangements, placements
from coachwhip.engine.puzzles.arrangements import Listing
from coachwhip.engine.puzzles.problem import read_problem

CROWDED = [
    (30, 30, "30Q"),
    (32, 32, "32Q"),
    (32, 32, "62B"),
    (19, 32, "50B"),
    (32, 32, "512N"),
    (32, 32, "16Q,16R"),
    (32, 32, "100K,250N"),
]


def attacks(letter, down, across):
    straight, slanting = 0 in (down, across), down == across
    rules = {"K": max(down, across) == 1, "Q": straight or slanting, "R": straight, "B": slanting}
    return rules.get(letter, down * across == 2) or down == across == 0


@pytest.mark.parametrize(("rows", "columns", "pieces"), CROWDED)
def test_a_nearly_full_board_gets_a_first_solution_in_few_steps(rows, columns, pieces):
    listing = Listing(read_problem(rows, columns, pieces), GRID, False)
    text = b"".join(map(bytes, itertools.islice(listing.chunks(Stop(), 1), 20))).decode()
    board = [
        (letter, row, column)
        for row, line in enumerate(text.splitlines()[1:])
        for column, letter in enumerate(line.split())
        if letter != "-"
    ]
    assert sorted(letter for letter, _, _ in board) == sorted(listing.problem.pieces)
    for (letter, row, column), (_, other_row, other_column) in itertools.permutations(board, 2):
        assert not attacks(letter, abs(row - other_row), abs(column - other_column))


def test_the_order_is_the_same_each_time():
    one, other = (list(itertools.islice(placements(31, 31, "31Q"), 3)) for _ in range(2))
    assert one == other and one[0] != one[1] != one[2]


@pytest.mark.parametrize("distinct", [False, True])
@pytest.mark.parametrize(
    "question", [(8, 8, "8Q"), (4, 5, "RBKN"), (4, 4, "RRNNNN"), (9, 8, "K"), (9, 9, "8Q,R")]
)
def test_a_listing_begun_anywhere_goes_round_once(question, distinct):
    def boards(listing):
        return b"".join(map(bytes, listing.chunks(Stop()))).splitlines()

    problem = read_problem(*question)
    in_order, beginnings = boards(Listing(problem, JSONL, distinct)), set()
    for seed in range(6):
        listing = Listing(problem, JSONL, distinct)
        listing._jump(listing._lister, seed)
        turned = boards(listing)
        first = in_order.index(turned[0])
        assert turned == in_order[first:] + in_order[:first]
        beginnings.add(first)
    assert beginnings != {0} or len(problem.pieces) == 1


def test_a_listing_with_no_boards_still_ends(monkeypatch):
    monkeypatch.setattr(arrangements, "FILLS_A_JOSTLE", 1)
    assert list(placements(8, 8, "6Q,3N,2B")) == []
