import copy
import pickle
import sys

import chess
import pytest
from support import KIWIPETE, TRICKY, random_boards

from coachwhip.engine import (
    Engine,
    IllegalMoveError,
    InvalidFenError,
    InvalidMoveError,
    Limits,
    Move,
    Position,
)
from coachwhip.engine.rules.chess960 import starting_fen
from coachwhip.engine.rules.fen import dropped_castling


def following(boards):
    """Each board, with a position that has been pushed along with it."""
    for board in boards:
        if board.move_stack:
            position.push_uci(board.peek().uci())  # noqa: F821
        else:
            position = Position(board.fen(en_passant="fen"), chess960=board.chess960)
        yield board, position


def names(moves):
    return sorted(move.uci() for move in moves)


def ending(outcome):
    return outcome and (outcome.termination.name, outcome.winner, outcome.result())


@pytest.mark.parametrize("chess960", [False, True])
def test_random_games_agree_with_python_chess(chess960):
    for board, position in following(random_boards(60, 1, chess960)):
        assert names(position.legal_moves) == names(board.legal_moves)
        assert (position.fen(), position.fen(shredder=True)) == (board.fen(), board.fen(shredder=True))
        assert (position.turn, position.is_check()) == (board.turn, board.is_check())
        assert ending(position.outcome()) == ending(board.outcome())
        assert position._key == Position(board.fen(), chess960=chess960)._key


def test_every_pair_of_squares_is_legal_just_if_it_is_generated():
    everything = [Move(a, b, kind) for a in range(64) for b in range(64) for kind in (None, 2, 5)]
    for number, (board, position) in enumerate(following(random_boards(12, 3, chess960=True))):
        if number % 23 == 0 or board.is_check() or board.has_pseudo_legal_en_passant():
            assert set(filter(position.is_legal, everything)) == {
                m for m in position.legal_moves if m.promotion in (None, 2, 5)
            }


@pytest.mark.parametrize(
    ("fen", "moves"),
    [
        (chess.STARTING_FEN, "g1f3 g8f6 f3g1 f6g8 " * 5),
        ("r3k3/8/8/8/8/8/8/R3K3 w Qq - 96 80", "a1a2 a8a7 a2a1 a7a8 a1a3 a8a6"),
        ("r3k3/8/8/8/8/8/8/R3K3 w - - 148 80", "a1a2 a8a7"),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 b - - 0 1", "c7c5 " + "a5a6 h5h6 a6a5 h6h5 " * 2),
    ],
)
def test_draws_are_claimed_as_in_python_chess(fen, moves):
    board, position = chess.Board(fen), Position(fen)
    for move in moves.split():
        board.push_uci(move)
        position.push_uci(move)
        assert ending(position.outcome(claim_draw=True)) == ending(board.outcome(claim_draw=True))
    assert position.is_game_over(claim_draw=True)


@pytest.mark.parametrize(
    "men", ["8/8", "N7/8", "NN6/8", "N7/p7", "N7/q7", "B7/b7", "B7/1b6", "B1B5/8", "BB6/8", "B7/n7", "B7/r7"]
)
def test_insufficient_material(men):
    fen = f"7k/8/8/{men}/8/8/5K2 b - - 0 1"
    assert [Position(fen).has_insufficient_material(side) for side in chess.COLORS] == [
        chess.Board(fen).has_insufficient_material(side) for side in chess.COLORS
    ]


def test_the_chess960_numbers_are_the_standard_ones():
    assert [starting_fen(n) for n in range(960)] == [
        chess.Board.from_chess960_pos(n).fen() for n in range(960)
    ]


@pytest.mark.parametrize(
    "clone", [Position.copy, copy.copy, copy.deepcopy, lambda p: pickle.loads(pickle.dumps(p))]
)
def test_a_copy_has_the_history_and_a_life_of_its_own(clone):
    position = Position(KIWIPETE)
    moves = [position.push_uci(move) for move in ("e1h1", "c7c5", "d5c6")]
    twin = clone(position)
    assert twin == position and twin.move_stack == moves and str(moves[0]) == "e1g1"
    assert Engine().search(twin, Limits(depth=3)).move in position.legal_moves
    assert [twin.pop() for _ in moves] == moves[::-1]
    assert twin.fen() == KIWIPETE and position.move_stack == moves
    assert position.copy(stack=False).move_stack == [] and position.copy(stack=1).move_stack == moves[-1:]


def test_a_square_may_be_any_integer_such_as_numpys():
    class Twelve:
        def __index__(self):
            return 12

    assert str(Move(Twelve(), 28)) == "e2e4" and str(Position().piece_at(Twelve())) == "P"


def test_legal_moves_answers_as_python_chess_does():
    moves = Position().legal_moves
    assert moves.count() == len(moves()) == 20 and Move.from_uci("e2e4") in moves
    assert pickle.loads(pickle.dumps(moves)) == moves


@pytest.mark.parametrize(
    ("given", "read"),
    [
        ("4k3/8/8/8/8/8/8/4K3 w", "4k3/8/8/8/8/8/8/4K3 w - - 0 1"),
        ("4k3/8/8/8/8/8/8/4K3\u00a0B 1000000 1000000", "4k3/8/8/8/8/8/8/4K3 b - - 1000000 1000000"),
        ("4k3/8/8/8/3pP3/8/8/4K3 b e3", "4k3/8/8/8/3pP3/8/8/4K3 b - e3 0 1"),
        (" 4k3/8/8/8/8/8/8/R3K3  w\tKQkq e6 5 0 ", "4k3/8/8/8/8/8/8/R3K3 w Q - 5 1"),
        ("r3k2r/8/8/8/8/8/8/R3K2R w AHah -", "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"),
        ("r2k3r/8/8/8/8/8/8/1R2K2R w KQkq -", "r2k3r/8/8/8/8/8/8/1R2K2R w K - 0 1"),
    ],
)
def test_a_fen_may_be_short_or_claim_too_much(given, read):
    assert Position(given).fen() == read


@pytest.mark.parametrize(
    ("fen", "cause"),
    [
        ("", "empty"),
        (" \n", "empty"),
        ("8/8/8 w", "8 ranks and has 3"),
        ("4k3/8/8/8/8/8/8/8/4K3 w", "8 ranks and has 9"),
        ("4k3/8/8/8/8/8/8/4K3QQQQ w", "rank 1 needs 8 squares and has 12"),
        ("4k3/8/8/8/8/8/8/4♔3 w", "'♔' on rank 1"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 1 bm", "'bm' follows the end"),
        ("4k3/8/8/8/8/8/8/4K4 w", "rank 1 needs 8"),
        ("4k3/8/8/8/8/8/8/4KX2 w", "'X' on rank 1"),
        ("4k3/8/8/8/8/8/8/4K3", "side to move"),
        ("4k3/8/8/8/8/8/8/8 w", "White has no kings"),
        ("3kk3/8/8/8/8/8/8/4K3 w", "Black has 2 kings"),
        ("P3k3/8/8/8/8/8/8/4K3 w", "back rank, at a8"),
        ("4k3/8/8/8/8/8/8/r3K3 b", "White is in check"),
        ("4k3/8/8/8/8/8/8/4K3 w XYZ", "'XYZ'"),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", "halfmove clock"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 99999999999", "move number"),
    ],
)
def test_a_bad_fen_is_refused_by_name(fen, cause):
    with pytest.raises(InvalidFenError, match=cause):
        Position(fen)


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda p: p.push_uci("e2e5"), IllegalMoveError),
        (lambda p: p.push_uci("e2e4k"), InvalidMoveError),
        (lambda p: p.push(None), TypeError),
        (lambda p: p.push("e2e4"), TypeError),
        (lambda p: p.pop(), IndexError),
        (lambda p: p.piece_at(64), IndexError),
        (lambda p: p.attackers(True, -1), IndexError),
        (lambda p: p.pin(True, 64), IndexError),
        (lambda p: p.pieces(0, True), ValueError),
        (lambda p: p.fen(en_passant="always"), ValueError),
        (lambda p: p.san(Move(12, 36)), IllegalMoveError),
        (lambda p: p.gives_check(Move(12, 36)), IllegalMoveError),
        (lambda p: p.find_move(12, 36), IllegalMoveError),
        (lambda p: p.push_san(None), TypeError),
        (lambda p: p.set_fen(b"8/8"), TypeError),
        (lambda p: p.set_fen("4k3/8/8/8/8/8/8/r3K3 b"), InvalidFenError),
        (lambda p: p.set_piece_map({}), InvalidFenError),
        (lambda p: p.set_castling_fen("K e3"), InvalidFenError),
        (lambda p: p.set_castling_fen("e3"), InvalidFenError),
        (lambda p: p.set_chess960_pos(960), ValueError),
        (lambda p: p.apply_transform(lambda _: 1), ValueError),
        (lambda p: p.apply_transform(chess.flip_diagonal), InvalidFenError),
        (lambda p: setattr(p, "turn", False), AttributeError),
        (lambda p: Move(0, 64), ValueError),
        (lambda p: Move(0, 1, 6), ValueError),
        (lambda p: Move.__new__(Move), TypeError),
        (lambda p: p.__init__("8/8/8/8/8/8/8/8 w"), InvalidFenError),
        (lambda p: Engine().search(None, Limits(depth=1)), AttributeError),
    ],
)
def test_misuse_raises_and_changes_nothing(call, error):
    position = Position()
    with pytest.raises(error):
        call(position)
    assert position.fen() == TRICKY[0]


@pytest.mark.parametrize(
    ("fen", "chess960", "dropped"),
    [
        (KIWIPETE, False, ""),
        ("r2k3r/8/8/8/8/8/8/1R2K2R w KQkq -", False, "Qkq"),
        ("r2k3r/8/8/8/8/8/8/1R2K2R w KQkq -", True, ""),
        ("r2k3r/8/8/8/8/8/8/1R2K2R w HAh -", True, "A"),
        ("4k3/8/8/8/3pP3/8/8/4K3 b e3", False, ""),
    ],
)
def test_the_castling_rights_that_a_fen_loses_are_named(fen, chess960, dropped):
    assert dropped_castling(fen, chess960) == dropped


def test_a_question_never_changes_the_position_so_threads_may_share_it():
    """The profiler stands for another thread: it looks at every point where Python could switch to one."""
    position, seen = Position(KIWIPETE), set()
    move = position.parse_san("O-O")
    sys.setprofile(lambda *_: seen.add(position.fen()))
    try:
        for ask in (position.gives_check, position.gives_checkmate, position.san, position.lan, position.uci):
            ask(move)
        position.parse_uci("e1h1"), position.find_move(4, 7), position.variation_san([move])
        position.outcome(claim_draw=True), position.epd(pv=[move]), position.mirror(), pickle.dumps(position)
    finally:
        sys.setprofile(None)
    assert seen == {KIWIPETE}


def test_a_subclass_stays_one():
    class Mine(Position):
        pass

    made = [
        Mine().copy(),
        Mine().root(),
        Mine().mirror(),
        Mine.from_chess960_pos(0),
        Mine.from_epd(KIWIPETE)[0],
    ]
    assert {type(position) for position in made} == {Mine}


@pytest.mark.parametrize(
    "ranks", ["8/PPPPPPPP/8/PPPPPPPP/8/PPPPPPPP", "rrrrrrrr/PPPPPPPP/" * 2 + "rrrrrrr1/PPPPPPPP"]
)
def test_more_pawn_moves_of_one_kind_than_a_vector_holds_are_all_listed(ranks):
    board = chess.Board(f"k7/{ranks}/7K w - - 0 1")
    for side in (board, board.mirror()):
        listed = [str(move) for move in Position(side.fen()).legal_moves]
        assert len(listed) > 24 and sorted(listed) == sorted(map(str, side.legal_moves))
