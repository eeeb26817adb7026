import random
import statistics
from array import array

import chess
import pytest
from support import KINGS_IN_EVERY_ZONE, STORED, random_boards

from coachwhip.engine import Engine, Move, Position
from coachwhip.engine.core.chess import HashTable, Network, Searcher
from coachwhip.engine.search.network import (
    BUILT_IN,
    built_in_network,
    pack_network,
    read_network,
    read_weights,
)
from coachwhip.engine.search.scale import win_draw_loss
from coachwhip.engine.search.shape import Shape


@pytest.mark.parametrize("chess960", [False, True])
def test_incremental_equals_recomputed(chess960):
    moving, rng = Searcher(built_in_network()), random.Random(9)
    moving.begin(HashTable(1), bytearray(1), 1 << 60, float("inf"))
    for board in random_boards(15, 9, chess960, plies=110):
        if not board.move_stack:
            moving.set_position(Position(board.fen(), chess960=chess960))
        if board.is_check() or rng.random() < 0.8:
            line, fen = board.move_stack, board.fen()
        else:
            line, fen = [*board.move_stack, chess.Move.null()], f"{board.board_fen()} {'wb'[board.turn]}"
        fresh = Searcher(built_in_network()).static_score(Position(fen, chess960=chess960))
        assert moving.score_after([Move.from_uci(move.uci()) for move in line]) == fresh


def test_the_evaluation_ignores_colour_and_wing_and_knows_a_queen():
    engine = Engine()
    for board in random_boards(2, 10):
        twins = board, board.mirror(), board.transform(chess.flip_horizontal)
        assert len({engine.evaluate(Position(twin.fen())) for twin in twins}) == 1
    assert (
        win_draw_loss(
            engine.evaluate(position := Position(chess.STARTING_FEN.replace("rnbq", "rnb1"))), position
        )[0]
        > 950
    )


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:-1], "damaged"),
        (lambda data: data[:999] + bytes([data[999] ^ 1]) + data[1000:], "checksum"),
        (lambda data: data[:4] + b"\6" + data[5:], "newer"),
        (lambda data: data.replace(b"x768", b"x912", 1), "its shape needs a newer Coachwhip: '1x912"),
        (lambda data: b"", "not a Coachwhip network"),
    ],
)
def test_a_damaged_network_is_refused(tmp_path, damage, cause):
    (tmp_path / "net").write_bytes(damage((STORED / "format-3.nnue").read_bytes()))
    with pytest.raises(ValueError, match=cause):
        read_network(tmp_path / "net")


def test_a_stored_network_of_format_1_scores_as_it_did():
    searcher = Searcher(read_network(STORED / "format-1.nnue"))
    assert searcher.static_score(Position("4k3/pp6/8/8/8/8/PP6/R3K3 w")) == 11


def test_a_network_of_format_1_has_the_same_weights_in_every_zone():
    """These are the scores that the engine of format 1 gave."""
    searcher = Searcher(read_network(STORED / "format-1.nnue"))
    assert [searcher.static_score(Position(fen)) for fen in KINGS_IN_EVERY_ZONE] == [52, -24, -7, -28, 6]


@pytest.mark.parametrize(
    ("version", "scores"),
    [
        (2, [87, 34, 16, 30, 51]),
        (3, [146, 90, 30, 104, 128]),
        (4, [146, 90, 30, 104, 128]),
        (5, [146, 89, 30, 104, 129]),
    ],
)
def test_a_stored_network_scores_as_in_the_release_that_wrote_it(version, scores):
    searcher = Searcher(read_network(STORED / f"format-{version}.nnue"))
    assert [searcher.static_score(Position(fen)) for fen in KINGS_IN_EVERY_ZONE] == scores


@pytest.mark.parametrize("deep", [False, True])
def test_rows_of_bytes_score_as_the_same_weights_in_16_bits_do(tmp_path, deep):
    shape, rng, searchers = Shape(96, 8, deep, byte_rows=True), random.Random(5), []
    weights = array("h", [byte - 128 for byte in rng.randbytes(shape.size)])
    for either in (shape, shape._replace(byte_rows=False)):
        (tmp_path / "net").write_bytes(pack_network(either, array("h", [max(-127, w) for w in weights])))
        searchers.append(searcher := Searcher(read_network(tmp_path / "net")))
        searcher.begin(HashTable(1), bytearray(1), 1 << 60, float("inf"))
    scores = set()
    for board in random_boards(4, 3, plies=60):
        for searcher in searchers:
            searcher.set_position(Position(board.root().fen()))
        line = [Move.from_uci(move.uci()) for move in board.move_stack]
        assert searchers[0].score_after(line) == searchers[1].score_after(line)
        scores.add(searchers[0].score_after(line))
    assert len(scores) > 100


def test_bytes_score_much_as_the_exact_weights_do():
    coarse, exact = (Searcher(Network(*read_weights(BUILT_IN), coarse=way)) for way in (True, False))
    positions = [Position(board.fen()) for board in random_boards(6, 11)]
    errors = [coarse.static_score(position) - exact.static_score(position) for position in positions]
    assert abs(statistics.mean(errors)) < 2 and 0 < statistics.median(map(abs, errors)) < 6


@pytest.mark.parametrize("width", [64, 192, 512])
def test_the_largest_products_and_weights_do_not_overflow_in_bytes(width):
    """The first layer's weights cancel, unless the large ones among them saturate or wrap round."""
    shape, values = Shape(width, 1, deep=True), array("h")
    for name, part in shape.parts.items():
        pattern = {
            "biases": [2000],
            "first": [900, 900, -900, 0, -900, 0, 0, 0],
            "second": [20],
            "last": [200],
        }.get(name, [0])
        values.extend(pattern[index % len(pattern)] for index in range(part.span.stop - part.span.start))
    coarse, exact = (Searcher(Network(shape, values.tobytes(), coarse=way)) for way in (True, False))
    assert coarse.static_score(Position()) == exact.static_score(Position())
