"""`go mate N`. python-chess, trying every move, is the judge."""

import re
import threading

import chess
import pytest
from support import data

from coachwhip.engine import Engine, Limits, Line, Move, Position, Stop
from coachwhip.engine.core.chess import HashTable, Searcher
from coachwhip.engine.search.mate import ENDLESS, MateHunt
from coachwhip.engine.search.network import built_in_network

ZUGZWANG = "kbK5/pp6/1P6/8/8/8/8/R7 w"
SMOTHERED = "r6k/6pp/8/6N1/8/1Q6/8/6K1 w - -"  # in four


def proven(position, most):
    """By the prover alone."""
    searcher = Searcher(built_in_network())
    searcher.set_position(position)
    searcher.begin(HashTable(1), bytearray(1), ENDLESS, float("inf"))
    hunt = MateHunt(searcher, list(position.legal_moves), most)
    hunt._prove(ENDLESS)
    return hunt.found and Line(*hunt.found)


def check_line(fen, line):
    board = chess.Board(fen)
    for move in line.moves:
        board.push_uci(str(move))
    assert board.is_checkmate() and len(line.moves) == 2 * line.mate - 1, fen


def mates(board, moves):
    def after(move, test):
        board.push(move)
        holds = test()
        board.pop()
        return holds

    def is_doomed():
        replies = list(board.legal_moves) if moves > 1 else []
        return (
            all(after(r, lambda: mates(board, moves - 1)) for r in replies)
            if replies
            else board.is_checkmate()
        )

    return any(after(move, is_doomed) for move in list(board.legal_moves))


def public_problems(most):
    found = re.findall(r"(.*) bm #(\d+);", data("tactics/matetrack.epd").read_text())
    return [(fen, int(moves)) for fen, moves in found if int(moves) <= most]


def test_every_public_mate_in_up_to_four_is_found():
    engine, problems = Engine(hash_mb=1), public_problems(4)
    for fen, moves in problems:
        line = engine.search(Position(fen), Limits(mate=moves))
        assert line.mate == moves, fen
        check_line(fen, line)
    assert len(problems) > 100


def test_the_prover_agrees_with_python_chess_around_the_public_mates():
    """Near a mate, where yes and no are both common."""
    answers = []
    for fen, moves in public_problems(3)[::2]:
        position = Position(fen)
        line = proven(position, moves)
        for move in line.moves[: 2 * moves - 4 if moves > 2 else 0]:
            position.push(move)
        position.push(position.legal_moves[-1])
        for reply in position.legal_moves[:1]:
            position.push(reply)
            answers.append(proven(position, 2) is not None)
            assert answers[-1] == mates(chess.Board(position.fen()), 2), position
    assert any(answers) and not all(answers)


@pytest.mark.parametrize(
    ("fen", "moves"),
    [
        ("r3k2K/4qrB1/8/8/8/8/8/8 b q", 2),  # by castling
        (ZUGZWANG, 2),
        ("8/5P1k/5K2/8/8/8/8/8 w", 2),  # by a rook, as a queen stalemates
        ("5K2/8/2qk4/2nPp3/3r4/6B1/B7/3R4 w - e6", 1),  # en passant
    ],
)
@pytest.mark.parametrize("threads", [1, 3])
def test_it_stops_on_no_longer_mate_than_was_asked_for(fen, moves, threads):
    line = Engine(threads=threads).search(Position(fen), Limits(mate=moves))
    assert line.mate == proven(Position(fen), moves).mate == moves
    check_line(fen, line)


def test_no_mate_is_said_to_be_none(uci):
    lines = uci.ask(f"position fen {SMOTHERED}; go mate 3")
    assert lines[-2] == "info string there is no mate in 3"
    assert uci.ask("position startpos; go mate 2")[-2] == "info string there is no mate in 2"
    assert " score mate 4 " in uci.ask(f"position fen {SMOTHERED}; go mate 4")[-2]


def test_a_proof_keeps_to_the_fifty_move_rule_and_to_repetition():
    assert proven(Position(f"{SMOTHERED} 0 1"), 4).mate == 4
    assert proven(Position("k7/8/2K5/8/8/8/8/7R w - - 97 1"), 2).mate == 2
    assert proven(Position("k7/8/2K5/8/8/8/8/7R w - - 98 1"), 9) is None
    position = Position(f"{SMOTHERED} 0 1")
    for san in ("Nf7+ Kg8 Ng5+ Kh8 " * 2).split():
        position.push_san(san)
    assert proven(position, 4) is None


def test_only_the_given_moves_are_keys_and_other_lines_follow_the_mate():
    position = Position(ZUGZWANG)
    assert Engine().search(position, Limits(mate=2, root_moves=[Move.from_uci("a1a2")])).mate != 2
    lines = Engine().best_lines(position, Limits(mate=2), 3)
    assert (str(lines[0].move), lines[0].mate) == ("a1a6", 2) and len({line.move for line in lines}) == 3


def test_the_prover_keeps_to_a_node_limit_and_to_a_stop():
    engine, stop = Engine(), Stop()
    assert engine.search(Position(), Limits(mate=9, nodes=50_000)).nodes < 50_100
    threading.Timer(0.05, stop.set).start()
    assert engine.search(Position(), Limits(mate=200), stop=stop).move and not engine.take_remarks()
