import chess
import pytest
from support import TRICKY, data, random_boards

from coachwhip.engine import Position, Stop
from coachwhip.engine.games.epd import read_epd
from coachwhip.engine.runtime.jobs import local_workers
from coachwhip.perft.divide import Table, divide, split
from coachwhip.perft.suite import BUILT_IN, check_suite, read_suite


def their_perft(board, depth):
    if depth <= 1:
        return board.legal_moves.count() if depth else 1
    total = 0
    for move in board.legal_moves:
        board.push(move)
        total += their_perft(board, depth - 1)
        board.pop()
    return total


def failures(cases, megabytes):
    cases = list(cases)
    assert cases
    with local_workers() as workers:
        results = zip(cases, check_suite(cases, Table(megabytes), workers, Stop()), strict=True)
        return [(case.place, wrong) for case, wrong in results if wrong]


@pytest.mark.parametrize("fen", TRICKY)
def test_standard_positions_agree_with_python_chess(fen):
    assert [Table(0).count(Position(fen), depth, Stop()) for depth in range(4)] == [
        their_perft(chess.Board(fen), depth) for depth in range(4)
    ]


@pytest.mark.parametrize("chess960", [False, True])
def test_random_positions_agree_with_python_chess(chess960):
    for board in random_boards(6, 20, chess960):
        assert Table(0).count(Position(board.fen(), chess960=chess960), 2, Stop()) == their_perft(board, 2)


@pytest.mark.parametrize("megabytes", [0, 1])
def test_the_built_in_suite(megabytes):
    assert failures(read_suite(read_epd(BUILT_IN), None, pytest.fail), megabytes) == []


@pytest.mark.parametrize("threads", [1, 3])
def test_a_split_tree_adds_up(threads):
    with local_workers(threads) as workers:
        assert (
            sum(count for _, count in divide(Position(TRICKY[2]), 7, Table(1), workers, Stop()))
            == 178_633_661
        )


def test_bundled_tasks_hold_each_position_once_and_stay_as_checkpoints_know_them():
    tasks, left = split(Position(), 9)
    assert (len(tasks), sum(len(leaves) for _, leaves in tasks), left) == (3017, 8902, 6)
    with local_workers() as workers:
        assert (
            sum(count for _, count in divide(Position(TRICKY[2]), 8, Table(16), workers, Stop()))
            == 3_009_794_393
        )


def test_a_move_that_mates_counts_no_leaves_in_a_split_tree():
    with local_workers() as workers:
        counts = {
            str(move): count
            for move, count in divide(Position("7k/8/6K1/8/8/8/8/R7 w"), 7, Table(1), workers, Stop())
        }
    assert counts["a1a8"] == 0 and len(counts) == 20


def test_a_count_past_64_bits_is_refused_and_not_wrapped():
    with pytest.raises(ValueError, match="64 bits"):
        Table(16).count(Position("k7/8/8/p1p1p1p1/P1P1P1P1/8/8/K7 w"), 40, Stop())


@pytest.mark.parametrize(
    ("name", "depth"),
    [
        ("standard", None),
        ("special", 4),
        ("random", 4),
        ("en-passant", 4),
        ("double-checks", 4),
        ("chess960", 4),
    ],
)
def test_public_suites(name, depth):
    assert (
        failures(
            read_suite(read_epd(data(f"perft/{name}.epd"), chess960=name == "chess960"), depth, pytest.fail),
            16,
        )
        == []
    )


def test_public_unreachable_positions():
    checked = 0
    for word, _, rest in (
        line.partition(" ") for line in data("perft/tricky.perft").read_text().splitlines()
    ):
        if word == "epd":
            position = Position(rest, chess960=True)
        elif word == "perft":
            depth, count = map(int, rest.split())
            assert Table(0).count(position, depth, Stop()) == count, position
            checked += 1
    assert checked > 26
