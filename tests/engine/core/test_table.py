from support import random_boards

from coachwhip.engine import Move, Position
from coachwhip.engine.core.chess import HashTable, table_probe, table_store
from coachwhip.engine.core.rules.constants import EXACT_BOUND, LOWER_BOUND, MATE, UPPER_BOUND

START, E4, PASS = Position(), Move.from_uci("e2e4"), Move.null()


def test_what_is_stored_is_found_for_its_position_alone():
    table = HashTable(1)
    assert table_probe(table, START, 0) is None
    table_store(table, START, 3, E4, -25, 7, UPPER_BOUND)
    assert table_probe(table, START, 9) == (E4, -25, 7, UPPER_BOUND)
    assert not any(
        table_probe(table, Position(board.fen()), 0) for board in random_boards(2, 1) if board.move_stack
    )


def test_a_mate_keeps_its_distance_from_the_position():
    for sign in (1, -1):
        table_store(table := HashTable(1), START, 4, E4, sign * (MATE - 9), 5, EXACT_BOUND)
        assert table_probe(table, START, 2)[1] == sign * (MATE - 7)


def test_an_entry_with_an_illegal_move_is_taken_for_another_positions():
    table_store(table := HashTable(1), START, 0, Move.from_uci("e2e5"), 10, 5, EXACT_BOUND)
    assert table_probe(table, START, 0) is None


def test_a_result_without_a_move_keeps_the_old_move():
    table_store(table := HashTable(1), START, 0, E4, 10, 5, LOWER_BOUND)
    table_store(table, START, 0, PASS, 0, 6, UPPER_BOUND)
    assert table_probe(table, START, 0) == (E4, 0, 6, UPPER_BOUND)


def test_a_deep_result_gives_way_only_to_an_exact_one_or_a_later_search():
    table_store(table := HashTable(1), START, 0, E4, 10, 20, LOWER_BOUND)
    table_store(table, START, 0, E4, 50, 1, LOWER_BOUND)
    assert table_probe(table, START, 0)[1:3] == (10, 20)
    table_store(table, START, 0, E4, 30, 12, EXACT_BOUND)
    assert table_probe(table, START, 0)[1:3] == (30, 12)
    table.grow_older()
    table_store(table, START, 0, E4, 50, 1, LOWER_BOUND)
    assert table_probe(table, START, 0)[1:3] == (50, 1)
