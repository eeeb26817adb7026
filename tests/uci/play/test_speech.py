import pytest
from support import random_boards

from coachwhip.engine import Position
from coachwhip.uci.play.desks.picking import Selection
from coachwhip.uci.play.speech import answer_about, in_words, move_in_words


@pytest.mark.parametrize("chess960", [False, True])
def test_each_move_as_it_is_said_can_be_typed(chess960):
    for board in random_boards(4, seed=19, chess960=chess960, plies=25):
        position = Position(board.fen(), chess960=chess960)
        for move in position.legal_moves:
            for said in (move_in_words(position, move), in_words(position.san(move))):
                assert Selection(0).type(position, said).move == move, (board.fen(), said)


@pytest.mark.parametrize(
    ("fen", "move", "words"),
    [
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "exd6", "pawn from e5 takes pawn en passant on d6"),
        ("1r2k3/P7/8/8/8/8/8/4K3 w", "axb8=Q", "pawn from a7 takes rook on b8 promoting to queen with check"),
        ("3k4/8/8/8/8/8/8/R3K3 w Q", "O-O-O", "castles queenside with check"),
    ],
)
def test_special_moves_in_words(fen, move, words):
    assert move_in_words(Position(fen), Position(fen).parse_san(move)) == words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Allows mate: 2...Qh4#.", "Allows mate: 2. queen to h4 with checkmate."),
        ("follow 1. e4 e5 2. Nbd2", "follow 1. pawn to e4, pawn to e5, 2. knight b to d2"),
        ("the knight on f3 is pinned", None),
        ("saved to /tmp/Qd1.pgn or Nf3.pgn", None),
        ("FEN: b7/8/8/8/8/8/1k6/7K w - e3 0 1", None),
    ],
)
def test_moves_in_a_text_are_spelled_out_and_nothing_else(text, words):
    assert in_words(text) == (words or text)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("what is on e8?", "A black king is on e8."),
        ("what a3", "There is nothing on a3."),
        ("what e9", "'e9' is not a square: those go from a1 to h8"),
        ("where are white's pieces", "White: king on e1; rooks on a1 and h1."),
        ("where is my queen", "Black has no queen."),
        ("board", "White: king on e1; rooks on a1 and h1.\nBlack: king on e8; pawn on a7."),
    ],
)
def test_questions_about_the_board(question, answer):
    assert answer_about(Position("4k3/p7/8/8/8/8/8/R3K2R w"), question, False) == answer
