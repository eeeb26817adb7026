import random

import pytest
from support import random_boards

from coachwhip.engine import Move, Position
from coachwhip.engine.core.chess import Searcher, picked_moves
from coachwhip.engine.search.network import built_in_network

# The pawn takes a rook, the knight a bishop, and the queen a guarded pawn. She can check on the e-file.
FEN = "4k3/6p1/1b5p/2r5/N2P4/8/3Q4/K7 w"


def picked(table_move="0000", killer="0000", skip_quiets=False):
    moves = Move.from_uci(table_move), Move.from_uci(killer)
    return list(map(str, picked_moves(Searcher(built_in_network()), Position(FEN), *moves, skip_quiets)))


def test_the_order_is_table_good_captures_killer_checks_quiets_bad_captures():
    moves = picked("a1b1", "d4d5")
    assert moves[0] == "a1b1" and set(moves[1:3]) == {"d4c5", "a4c5"} and moves[3:5] == ["a4b6", "d4d5"]
    assert set(moves[5:8]) == {"d2e1", "d2e2", "d2e3"} and moves[-1] == "d2h6"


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
