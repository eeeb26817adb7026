import chess
import chess.pgn
import pytest
from support import random_boards

from coachwhip.engine import (
    AmbiguousMoveError,
    IllegalMoveError,
    InvalidMoveError,
    Move,
    Position,
)
from coachwhip.engine.rules.explain import objection_to


@pytest.mark.parametrize("chess960", [False, True])
def test_san_is_written_and_read_as_python_chess_does(chess960):
    for board in random_boards(12, 4, chess960):
        position = Position(board.fen(), chess960=chess960)
        for theirs in board.legal_moves:
            move, san = Move.from_uci(theirs.uci()), board.san(theirs)
            assert position.san(move) == san and position.parse_san(san) == move == position.parse_san(
                board.lan(theirs)
            )


def test_three_queens_need_file_and_rank():
    board = chess.Board("7k/8/8/8/Q1Q5/8/Q7/7K w")
    position = Position(board.fen())
    assert sorted(map(position.san, position.legal_moves)) == sorted(map(board.san, board.legal_moves))


@pytest.mark.parametrize(
    ("san", "error"), [("Z9", InvalidMoveError), ("Nd5", IllegalMoveError), ("Nd2", AmbiguousMoveError)]
)
def test_each_kind_of_bad_san_has_its_error(san, error):
    with pytest.raises(error):
        Position("4k3/8/8/8/8/5N2/8/1N2K3 w").push_san(san)


def test_every_illegal_pair_of_squares_gets_a_true_reason():
    for board in list(map(chess.Board.copy, random_boards(6, 5)))[::40]:
        position = Position(board.fen(en_passant="fen"))
        for move in (chess.Move(a, b) for a in range(64) for b in range(64) if a != b):
            if not position.is_legal(Move.from_uci(move.uci())):
                reason = objection_to(position, move.uci()).reason
                queening = chess.Move(move.from_square, move.to_square, chess.QUEEN)
                assert (reason == "not_your_piece") == (board.color_at(move.from_square) != board.turn)
                assert (reason == "bad_promotion") == board.is_legal(queening)
                if reason != "castling_not_allowed":
                    assert (reason in ("king_in_check", "bad_promotion")) == any(
                        map(board.is_pseudo_legal, (move, queening))
                    )


@pytest.mark.parametrize("text", ["--", "Z0", "0000"])
def test_the_null_move_is_read_unless_in_check(text):
    assert Position().parse_san(text) == Move.null() and Position().san(Move.null()) == "--"
    with pytest.raises(IllegalMoveError, match="in check"):
        Position("4k3/8/8/8/8/8/8/r3K3 w").push_san(text)


def test_the_king_onto_its_rook_is_castling_only_in_coordinates():
    position = Position("4k3/8/8/8/8/8/8/4KB1R w K")
    assert "one square at a time" in objection_to(position, "Kh1").message
    assert "cannot castle kingside: the bishop on f1" in objection_to(position, "e1h1").message
