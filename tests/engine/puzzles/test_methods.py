"""The methods of counting: against published numbers, each other and the listing."""

import itertools
import json
import math
import pickle
import shutil

import pytest
from support import STORED

from coachwhip.engine import Stop
from coachwhip.engine.core.puzzles.constants import CELLS
from coachwhip.engine.puzzles import count_placements, transfer
from coachwhip.engine.puzzles.arrangements import Listing
from coachwhip.engine.puzzles.counts import count_boards
from coachwhip.engine.puzzles.problem import read_problem
from coachwhip.engine.puzzles.queens import plan_queens
from coachwhip.engine.puzzles.rookpolynomials import count_on_lines
from coachwhip.engine.puzzles.search import count_by_search, plan_search
from coachwhip.engine.puzzles.transfer import count_by_transfer, plan_transfer
from coachwhip.engine.runtime.jobs import local_workers

SMALL_BOARDS = list(itertools.product(range(1, 6), repeat=2))


def listed(problem, distinct=False):
    listing = Listing(problem, CELLS, distinct)
    for _ in listing.chunks(Stop()):
        pass
    return listing.shown


def total(plan):
    count = sum(pickle.loads(pickle.dumps(task))(Stop()) for task in plan.tasks)  # as on a cluster
    return count % plan.modulus if plan.modulus else count


def count_with(checkpoint, *question, distinct=False):
    with local_workers(2) as workers:
        return count_boards(read_problem(*question), distinct, workers, Stop(), checkpoint)


@pytest.mark.parametrize(
    ("rows", "columns", "pieces", "count"),
    [
        (12, 12, "12K", 2_390_359_529_372_724),
        (10, 10, "25K", 32_572_756),
        (10, 10, "10N", 1_120_204_619_108),
        (8, 8, "32N", 2),
        (10, 10, "10B", 15_915_225_216),
        (10, 10, "18B", 2**10),
        (32, 32, "62B", 2**32),
        (8, 8, "QRRBBNNKK", 922_070_504),
        (1, 32, "16N", math.comb(32, 16)),
    ],
)
def test_counts_too_large_to_list(rows, columns, pieces, count):
    assert count_placements(rows, columns, pieces) == count


def test_n_queens():
    totals = [1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712]
    distinct = [1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233]
    assert [total(plan_queens(side)) for side in range(1, 14)] == totals
    assert [count_placements(side, side, "Q" * side, distinct=True) for side in range(1, 14)] == distinct


@pytest.mark.parametrize(
    ("method", "sets"),
    [
        (count_on_lines, [kind * count for kind in "RB" for count in range(1, 10)]),
        (count_by_transfer, [f"{k}K,{n}N" for k in (0, 1, 2, 3, 4, 9) for n in (0, 1, 2, 4, 5, 12) if k + n]),
    ],
)
def test_a_method_agrees_with_the_search_and_the_listing_on_all_small_boards(method, sets):
    for (rows, columns), pieces in itertools.product(SMALL_BOARDS, sets):
        problem = read_problem(rows, columns, pieces)
        if problem.is_plainly_impossible():
            assert len(problem.pieces) > rows * columns or method(problem, 0, Stop()) == 0, problem
            continue
        symmetries = range(len(problem.symmetries()))
        unchanged = [method(problem, symmetry, Stop()) for symmetry in symmetries]
        assert unchanged == [count_by_search(problem, symmetry, Stop()) for symmetry in symmetries], problem
        assert unchanged[0] == listed(problem), problem
        assert sum(unchanged) == len(symmetries) * listed(problem, distinct=True), problem


@pytest.mark.parametrize(
    ("method", "rows", "columns", "pieces"),
    [
        *((count_on_lines, *board, "4B") for board in [(7, 12), (13, 9), (3, 31), (11, 11), (14, 6)]),
        *((count_by_transfer, *board, "KNN") for board in [(9, 12), (13, 13), (2, 32)]),
        (count_on_lines, 9, 9, "5R"),
        (count_by_transfer, 32, 32, "NN"),  # a profile of 65 cells
    ],
)
def test_a_method_agrees_with_the_search_on_large_boards(method, rows, columns, pieces):
    problem = read_problem(rows, columns, pieces)
    assert method(problem, 0, Stop()) == total(plan_search(problem, Stop()))
    for symmetry in range(1, len(problem.symmetries())):
        assert method(problem, symmetry, Stop()) == count_by_search(problem, symmetry, Stop())


def test_the_transfer_matrix_joins_several_moduli():
    """On two rows, each king takes one of two cells in its column, and no two columns in use are neighbours."""
    assert total(plan_transfer(read_problem(2, 32, "9K"), Stop())) == math.comb(24, 9) * 2**9
    plan = plan_transfer(read_problem(32, 5, "20K"), Stop())
    rows = [row for row in range(32) if not row & row << 1]
    ways = {(0, 0): 1}
    for _ in range(32):
        before, ways = ways, {}
        for ((above, kings), count), row in itertools.product(before.items(), rows):
            if not above & (row | row << 1 | row >> 1):
                key = row, kings + row.bit_count()
                ways[key] = ways.get(key, 0) + count
    assert len(plan.tasks) > 1 and total(plan) == sum(ways.get((row, 20), 0) for row in rows) > 2**64


@pytest.mark.parametrize(
    "question",
    [
        (5, 6, "BBKKNN"),
        (6, 5, "3B,K,3N"),
        (5, 5, "7N"),
        (7, 7, "QR,5B"),
        (5, 7, "B,6K"),
        (6, 7, "R,3B,3K,N"),
        (4, 8, "4K,4N"),
        (9, 8, "4Q,2K,3N"),
        (3, 23, "R,B,2K"),
        (3, 22, "Q,R,K,4N"),
    ],
)
def test_the_searchs_short_cuts_agree_with_the_listing(question):
    problem = read_problem(*question)
    assert total(plan_search(problem, Stop())) == listed(problem) > 0


def test_a_table_that_does_not_fit_falls_back_to_the_search(monkeypatch, tmp_path):
    expected = [listed(read_problem(6, 6, "2K,3N"), distinct) for distinct in (False, True)]
    jobs = set()
    for memory in (1 << 6, 1 << 12, 1 << 16, 1 << 17, 1 << 18, 1 << 20):
        monkeypatch.setattr(transfer, "TABLE_BYTES", memory)
        assert count_with(tmp_path / str(memory), 6, 6, "2K,3N") == expected[0]
        assert count_placements(6, 6, "2K,3N", distinct=True) == expected[1]
        jobs.add(json.loads((tmp_path / str(memory)).read_text().splitlines()[0])["job"])
    assert jobs == {"placements 6x6 KKNNN", "placements 6x6 KKNNN by transfer"}


@pytest.mark.parametrize(
    ("name", "question", "count"),
    [
        ("format-1-queens", (10, 10, "10Q"), 92),
        ("format-1-kings", (6, 6, "9K"), 459),
        ("format-1-rooks", (8, 8, "8R"), 5282),
        ("format-2-queens", (10, 10, "10Q"), 92),
        ("format-2-kings", (10, 10, "25K"), 4_072_108),
    ],
)
def test_a_half_done_checkpoint_carries_on_with_the_method_that_began_it(tmp_path, name, question, count):
    path = shutil.copy(STORED / "placements" / f"{name}.checkpoint", tmp_path / "checkpoint")
    before = path.read_text().splitlines()
    assert count_with(path, *question, distinct=True) == count
    after = path.read_text().splitlines()
    assert after[: len(before)] == before and len(before) < len(after) == 1 + json.loads(after[0])["tasks"]


def test_a_stopped_transfer_matrix_claims_no_boards(monkeypatch):
    """One residue says nothing about the count, so it must not pass for a part of it."""
    stop, term = Stop(), transfer._term

    def first_term_only(problem, symmetry, modulus, product, abandon):
        if modulus != transfer.LARGEST_MODULUS:
            abandon.wait()
        return term(problem, symmetry, modulus, product, abandon)

    monkeypatch.setattr(transfer, "_term", first_term_only)
    with local_workers(1) as workers:
        assert (
            count_boards(read_problem(10, 10, "25K"), False, workers, stop, None, lambda *_: stop.set()) == 0
        )
