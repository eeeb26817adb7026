import chess
import pytest
from support import random_boards

from coachwhip.engine import Move, Position
from coachwhip.engine.core.chess import exchange_gains
from coachwhip.engine.core.rules.constants import MINOR_VALUE, PAWN_VALUE, QUEEN_VALUE, ROOK_VALUE

WORTH = [0, PAWN_VALUE, MINOR_VALUE, MINOR_VALUE, ROOK_VALUE, QUEEN_VALUE, 100_000]


def gains_exactly(fen, uci, value):
    position, move = Position(fen), Move.from_uci(uci)
    return exchange_gains(position, move, value) and not exchange_gains(position, move, value + 1)


@pytest.mark.parametrize(
    ("fen", "move", "value"),
    [
        ("k7/8/8/3p4/8/8/8/K2R4 w", "d1d5", PAWN_VALUE),
        ("k7/8/4p3/3p4/8/8/8/K2R4 w", "d1d5", PAWN_VALUE - ROOK_VALUE),
        ("k2r4/8/8/3p4/8/8/3R4/K2R4 w", "d2d5", PAWN_VALUE),  # the rook behind counts
        ("8/8/4k3/3p4/8/8/3R4/K2R4 w", "d2d5", PAWN_VALUE),  # a king takes nothing that is guarded
        ("k7/8/8/3pP3/8/8/8/K7 w - d6", "e5d6", PAWN_VALUE),
        ("k2r4/8/8/3pP3/8/8/8/K2R4 w - d6", "e5d6", PAWN_VALUE),  # the pawn taken no longer blocks
        ("k7/4P3/8/8/8/8/8/K7 w", "e7e8q", QUEEN_VALUE - PAWN_VALUE),
        ("k6r/4P3/8/8/8/8/8/K7 w", "e7e8q", -PAWN_VALUE),
        ("k7/8/4p3/8/8/2N5/8/K7 w", "c3d5", -MINOR_VALUE),
        ("k6r/8/8/8/8/8/8/4K2R w K", "e1g1", 0),
    ],
)
def test_known_exchanges(fen, move, value):
    assert gains_exactly(fen, move, value)


def best_recapture(board, square, color):
    """Each side takes with its cheapest man, or stops."""
    attackers = board.attackers(color, square)
    if not attackers:
        return 0
    after, taken = board.copy(), WORTH[board.piece_type_at(square)]
    after.set_piece_at(square, after.remove_piece_at(min(attackers, key=board.piece_type_at)))
    return max(0, taken - best_recapture(after, square, not color))


def test_exchanges_agree_with_playing_them_out():
    tried = 0
    for board in random_boards(6, 21, plies=80):
        for move in board.generate_legal_captures():
            if not move.promotion and not board.is_en_passant(move):
                after = chess.BaseBoard(board.board_fen())
                after.set_piece_at(move.to_square, after.remove_piece_at(move.from_square))
                value = WORTH[board.piece_type_at(move.to_square)] - best_recapture(
                    after, move.to_square, not board.turn
                )
                assert gains_exactly(board.fen(), move.uci(), value), (board.fen(), move)
                tried += 1
    assert tried > 500
