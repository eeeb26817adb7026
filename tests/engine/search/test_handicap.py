from collections import Counter

import pytest

from coachwhip.engine import Engine, Limits, Position
from coachwhip.engine.lookup.openings import opening_moves
from coachwhip.engine.search.handicap import MAX_ELO, MIN_ELO, moves_considered


def considered(moves, elo, fen=None):
    position = Position(fen) if fen else Position()
    for san in moves.split():
        position.push_san(san)
    return {position.san(move) for move in moves_considered(position, list(position.legal_moves), elo)}


@pytest.mark.parametrize("elo", [MIN_ELO, 1200, MAX_ELO])
def test_first_moves_vary_and_come_from_the_table(elo):
    engine = Engine(hash_mb=1, elo=elo)
    seen = Counter(engine.search(Position(), Limits(depth=1)).move for _ in range(300))
    assert set(seen) <= set(opening_moves(Position())) and len(seen) >= 3
    assert {str(move) for move, _ in seen.most_common(2)} == {"e2e4", "d2d4"}


def test_a_lower_rating_leaves_the_table_sooner():
    lines = ["e4", "e4 e5 Nf3 Nc6", "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7"]
    in_book = [sum(len(considered(line, elo)) == 1 for line in lines) for elo in (400, 1200, 2000)]
    assert in_book == [1, 2, 3]


def test_out_of_the_table_odd_moves_need_a_reason():
    assert not considered("h3", 400) & {"a5", "h6", "f6", "g5", "Nh6", "Na6"}
    assert {"e5", "d5", "Nf6", "c5"} <= considered("h3", 400)
    assert "a6" in considered("e4 e5 Nf3 Nc6 Bb5", 400) and "Ng8" in considered("e4 Nf6 e5", 400)
    assert "Kd2" in considered("", 400, "4k3/pp6/8/8/8/8/PP6/4K3 w - - 0 1")


def test_moves_to_search_and_several_lines_are_kept():
    engine, position = Engine(hash_mb=1, elo=1200), Position()
    odd = position.parse_san("Nh3")
    assert engine.search(position, Limits(depth=1, root_moves=[odd])).move == odd
    assert len(engine.best_lines(position, Limits(depth=1), 3)) == 3
