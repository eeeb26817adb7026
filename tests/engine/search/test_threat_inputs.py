"""Stored networks rest on every detail of the threat inputs, which python-chess spells out again here."""

import random
from array import array

import chess
import pytest
from chess import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK, SquareSet
from support import STORED, random_boards, refusal

from coachwhip.engine import Position
from coachwhip.engine.core.chess import Searcher
from coachwhip.engine.core.nnue.shape import THREAT_PLANES
from coachwhip.engine.core.trainer import threat_table
from coachwhip.engine.search.network import pack_network, read_network, read_weights
from coachwhip.engine.search.shape import Shape
from coachwhip.engine.training.learner import Learner, Recipe

SHAPE = Shape(160, 1, deep=True, byte_rows=True, threats=64)
WORTH = {PAWN: 3, KNIGHT: 2, BISHOP: 2, ROOK: 1, QUEEN: 0, KING: 0}


def victims(board, color):
    for square in SquareSet(board.occupied_co[color] & ~board.kings):
        if attackers := board.attackers(not color, square):
            least = max(WORTH[board.piece_type_at(attacker)] for attacker in attackers)
            guards = min(len(board.attackers(color, square)), 2)
            yield (
                24 * (board.piece_type_at(square) - 1) + 6 * least + 3 * (len(attackers) > 1) + guards,
                square,
            )


def would_attack(board, piece, square):
    board = chess.BaseBoard(board.board_fen())
    board.set_piece_at(square, piece)
    return {
        board.piece_type_at(at) for at in board.attacks(square) if board.color_at(at) == (not piece.color)
    }


def posts(board, color):
    mover = chess.Board(f"{board.board_fen()} {'bw'[color]}")
    pushes = {move.to_square for move in mover.generate_pseudo_legal_moves(board.pawns, ~board.occupied)}
    for square in SquareSet(~board.occupied_co[color] & chess.BB_ALL):
        ours, theirs = board.attackers(color, square), board.attackers(not color, square)
        kinds = {board.piece_type_at(at) for at in ours} - {PAWN} | ({PAWN} if square in pushes else set())
        hits = {kind: set() for kind in chess.PIECE_TYPES}
        hits |= {kind: would_attack(board, chess.Piece(kind, color), square) for kind in kinds}
        risk = 0 if not theirs else 1 if len(theirs) == 1 < len(ours) else 2
        safe = risk < 2 and not theirs & board.pawns
        reasons = [
            KING in hits[KNIGHT] and hits[KNIGHT] & {ROOK, QUEEN},
            *(KING in hits[kind] for kind in (KNIGHT, ROOK, BISHOP, QUEEN)),
            hits[PAWN] - {PAWN} and (ours or not theirs),
            hits[KNIGHT] & {ROOK, QUEEN} and safe,
            QUEEN in hits[BISHOP] | hits[ROOK] and safe,
        ]
        if any(reasons):
            yield 120 + 3 * (7 - list(map(bool, reasons)).index(True)) + risk, square


def passers(board, color):
    ahead = 1 if color else -1
    for pawn in board.pieces(PAWN, color):
        stop, foes = pawn + 8 * ahead, board.pieces(PAWN, not color)
        barred = any(abs(foe % 8 - pawn % 8) < 2 and (foe // 8 - pawn // 8) * ahead > 0 for foe in foes)
        if not barred and board.piece_type_at(stop) != PAWN:
            guarded, attacked = board.is_attacked_by(color, stop), board.is_attacked_by(not color, stop)
            yield 144 + 4 * guarded + 2 * attacked + bool(board.piece_at(stop)), stop


def screens(board, color):
    for square, piece in board.piece_map().items():
        without = chess.BaseBoard(board.board_fen())
        without.remove_piece_at(square)
        bared = {
            kind
            for kind, sliders in ((KING, chess.BB_ALL), (QUEEN, ~board.queens))
            for target in without.pieces(kind, color)
            if without.attackers_mask(not color, target) & ~board.attackers_mask(not color, target) & sliders
        }
        if bared:
            yield 152 + 4 * (piece.piece_type - 1) + 2 * (piece.color != color) + (KING in bared), square


def as_sample(board):
    men = sorted(board.piece_map().items())
    pieces = sum(2 * piece.piece_type + piece.color << 4 * index for index, (_, piece) in enumerate(men))
    return board.occupied.to_bytes(8, "little") + pieces.to_bytes(24, "little")


def test_the_threats_are_those_that_python_chess_finds():
    planes = set()
    for board in random_boards(6, 4, plies=160):
        threats = [
            (plane, color, square)
            for color in chess.COLORS
            for family in (victims, posts, passers, screens)
            for plane, square in family(board, color)
        ]
        planes |= {plane for plane, _, _ in threats}
        rows = threat_table(SHAPE, as_sample(board))[0]
        for side in chess.COLORS:
            turned = 56 * (not side) + 7 * (board.king(side) % 8 > 3)
            assert sorted(rows[side::2]) == sorted(
                2 * ((square ^ turned) * THREAT_PLANES + plane) + (color ^ side)
                for plane, color, square in threats
            ), board.fen()
    assert len(planes) > 130 and max(planes) < THREAT_PLANES


def scores(path):
    searcher = Searcher(read_network(path))
    return [searcher.static_score(Position(board.fen())) for board in random_boards(1, 5, plies=50)][::10]


@pytest.fixture(scope="module")
def weights():
    return array("h", [byte // 4 - 32 for byte in random.Random(6).randbytes(SHAPE.size)])


@pytest.mark.parametrize("byte_rows", [False, True])
def test_a_network_with_threats_scores_as_in_the_release_that_brought_them(tmp_path, weights, byte_rows):
    (tmp_path / "net").write_bytes(pack_network(shape := SHAPE._replace(byte_rows=byte_rows), weights))
    assert read_weights(tmp_path / "net")[0] == shape
    assert scores(tmp_path / "net") == [-38, -13, -27, -17, 6, -72]


def test_a_grown_network_keeps_its_threats(tmp_path, weights):
    (tmp_path / "old").write_bytes(pack_network(SHAPE, weights))
    recipe = Recipe(SHAPE._replace(width=256, threats=128), 1, 0.001, 0, 1, tmp_path / "old")
    (tmp_path / "new").write_bytes(Learner(recipe, {}, tmp_path / "none", None).network())
    assert scores(tmp_path / "new") == scores(tmp_path / "old")


@pytest.mark.parametrize(
    "words", [["--threats", 64], ["--deep", "--threats", 96], ["--deep", "--threats", 320]]
)
def test_threats_that_do_not_fit_the_shape_are_refused(tmp_path, words):
    (tmp_path / "a.samples").write_bytes((STORED / "format-1.samples").read_bytes())
    assert "threats need a deep network" in refusal("train", "fit", tmp_path, "--device", "cpu", *words)
