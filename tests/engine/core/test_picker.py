import random

import pytest
from support import random_boards

from coachwhip.engine import Move, Position
from coachwhip.engine.core.chess import Searcher, picked_moves
from coachwhip.engine.search.network import built_in_network

# The pawn takes a rook, the knight a bishop, and the queen a guarded pawn.
FEN = "4k3/6p1/1b5p/2r5/N2P4/8/3Q4/K7 w"


def picked(table_move="0000", killer="0000", skip_quiets=False, fen=FEN):
    moves = Move.from_uci(table_move), Move.from_uci(killer)
    return list(map(str, picked_moves(Searcher(built_in_network()), Position(fen), *moves, skip_quiets)))


def test_the_order_is_table_good_captures_quiets_bad_captures():
    moves = picked("a1b1")
    assert moves[0] == "a1b1" and set(moves[1:3]) == {"d4c5", "a4c5"} and moves[3] == "a4b6"
    assert moves[-1] == "d2h6"


@pytest.mark.parametrize(
    ("fen", "first"),
    [
        ("4k3/8/8/8/8/8/8/KN5R w", {"h1e1", "h1h8"}),  # checks
        ("7k/7p/8/8/8/1p6/N6P/6K1 w", {"a2b4", "a2c3", "a2c1"}),  # flights from a pawn
        ("6k1/5ppp/4p3/3n4/8/8/2P5/K7 w", {"c2c4"}),  # a pawn attacks a knight
        ("6k1/5ppp/8/8/2p5/8/8/1N5K w", {"b1a3", "b1d2"}),  # a knight attacks a loose pawn
        ("1r4k1/5ppp/8/8/8/8/1P6/3K4 w", {"d1c1", "d1c2"}),  # the king guards a pawn
        ("3r2k1/5ppp/8/8/3P4/4P3/1K6/8 w", {"b2c3"}),  # and one that has a single guard
        ("6k1/p7/8/8/8/8/P3P3/K7 w", {"e2e3", "e2e4"}),  # a passed pawn runs
        ("k7/p3p3/8/8/8/8/P7/6K1 b", {"e7e6", "e7e5"}),
    ],
)
def test_quiet_moves_that_check_flee_attack_or_guard_come_first(fen, first):
    assert set(picked(fen=fen)[: len(first)]) == first


def test_the_killer_leads_plain_moves_and_one_into_the_attack_of_a_pawn_comes_last():
    moves = picked(killer="h1h2", fen="6k1/5ppp/1p6/2p5/1p6/8/8/1N5K w")
    assert moves[0] == "h1h2" and set(moves[-2:]) == {"b1a3", "b1c3"}


def test_of_two_equal_captures_the_one_that_cannot_be_answered_comes_first():
    assert picked(fen="6k1/8/5p2/2p1p3/3P4/8/8/K7 w")[:2] == ["d4c5", "d4e5"]
    assert picked(fen="6k1/8/1p6/2p1p3/3P4/8/8/K7 w")[:2] == ["d4e5", "d4c5"]


def test_without_quiet_moves_only_captures_come_not_even_the_killer():
    assert picked(killer="d4d5", skip_quiets=True)[2:] == ["a4b6", "d2h6"]


@pytest.mark.parametrize("chess960", [False, True])
def test_every_legal_move_comes_once_whatever_the_killer(chess960):
    searcher, rng = Searcher(built_in_network()), random.Random(5)
    for board in random_boards(8, 5, chess960):
        plain = [move.uci() for move in board.legal_moves if not board.is_castling(move)] or ["0000"]
        stray = Move(rng.randrange(64), rng.randrange(64))
        killer = rng.choice([stray, Move.from_uci(rng.choice(plain))])
        position = Position(board.fen(), chess960=chess960)
        moves = picked_moves(searcher, position, Move.from_uci(rng.choice(plain)), killer, False)
        assert sorted(map(str, moves)) == sorted(map(str, board.legal_moves))
