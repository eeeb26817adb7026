import pickle
from fractions import Fraction

from support import STORED

from coachwhip.engine import (
    IllegalMoveError,
    Limits,
    Line,
    Move,
    Outcome,
    Piece,
    Position,
    SquareSet,
    Stop,
    Termination,
    write_pgn,
)


def test_pickles_of_version_1_load_whole():
    old = pickle.loads((STORED / "format-1.pickle").read_bytes())
    assert type(old["position"]) is Position
    assert [move.uci() for move in old["position"].move_stack] == ["f2f3", "e7e5", "g2g4", "d8h4"]
    assert old["move"] == Move.from_uci("e7e8q") and old["legal_moves"] == Position().legal_moves
    assert old["piece"] == Piece(6, True) and old["squares"] == SquareSet([31])
    assert old["outcome"] == Outcome(Termination.CHECKMATE, False)
    assert old["limits"] == Limits(depth=3, root_moves=[Move.from_uci("e2e4")])
    assert old["line"] == Line((Move.from_uci("e2e4"),), 31, 7)
    assert type(old["stop"]) is Stop and type(old["error"]) is IllegalMoveError
    assert old["dice"].exact().probability == old["odds"].probability == Fraction(29, 36)
    assert old["dice_game"].winner == "bishop"

    game = old["game"]
    assert game.san_moves() == ["e4", "d5", "exd5"] and game.comments[1] == "best"
    assert game.tags["White"] == "A" and game.illegal.move == "Ke6"
    assert game.verdict() == old["verdict"] and old["verdict"].result == "1-0"
    assert "$2" in write_pgn(game) and "1... e5 2. Nf3" in write_pgn(game)
