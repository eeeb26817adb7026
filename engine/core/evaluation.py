"""A small tapered evaluation: material, placement, mobility, passed pawns and king safety."""

import cython

if not cython.compiled:
    from .attacks import FILE_A, KING_ATTACKS, bit, pawn_attacks, piece_attacks, several
    from .board import king_of, men, occupancy, straight_sliders
    from .constants import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK, WHITE
    from .endgame import centre_distance, hunt_bare_king, is_bare_king_hunt
    from .exchange import WORTH
    from .intrinsics import lowest_bit, popcount
    from .layout import Bitboard, BoardRef, Color, Score
    from .searchlayout import FrameRef, WorkerRef


@cython.cfunc
@cython.nogil
@cython.inline
def side_score(board: BoardRef, us: Color, phase: cython.int) -> Score:
    """`phase` runs from 24 with all pieces on the board to 0 with none."""
    ours, theirs = men(board, PAWN, us), men(board, PAWN, us ^ 1)
    king, zone = king_of(board, us), KING_ATTACKS[king_of(board, us ^ 1)]
    safe = ~(board.colors[us] | pawn_attacks(us ^ 1, theirs))
    both: Score = 8 * popcount(ours & pawn_attacks(us, ours)) + (35 if several(men(board, BISHOP, us)) else 0)
    early: Score = 14 * popcount(KING_ATTACKS[king] & ours) + 15 * centre_distance(king)
    late: Score = -12 * centre_distance(king)
    pressure: Score = 0
    pieces = ours
    while pieces:
        square = lowest_bit(pieces)
        pieces &= pieces - 1
        rank = square >> 3 if us == WHITE else 7 - (square >> 3)
        ahead: Bitboard = FILE_A << square if us == WHITE else FILE_A << 7 >> (63 - square)
        early += 85 - 4 * centre_distance(square)
        late += 105 + 3 * rank - (20 if several(ahead & ours) else 0)
        if not theirs & (ahead | pawn_attacks(us, ahead)):
            early += 2 * rank * rank
            late += 4 * rank * rank
    for kind in range(KNIGHT, KING):
        pieces = men(board, kind, us)
        while pieces:
            square = lowest_bit(pieces)
            pieces &= pieces - 1
            attacks = piece_attacks(kind, square, occupancy(board))
            both += WORTH[kind] + (2 if kind == QUEEN else 4) * (popcount(attacks & safe) - 5)
            both -= (7 if kind == KNIGHT else 2) * centre_distance(square)
            early += 22 if kind == ROOK and not ours & FILE_A << (square & 7) else 0
            pressure += popcount(attacks & zone)
    return both + ((early + 3 * pressure * pressure) * phase + late * (24 - phase)) // 24


@cython.cfunc
@cython.nogil
def evaluate(worker: WorkerRef, frame: FrameRef) -> Score:
    """The score for the side to move, in centipawns."""
    board: BoardRef = cython.address(frame.board)
    if is_bare_king_hunt(board):
        return hunt_bare_king(board)
    minors = popcount(board.kinds[KNIGHT] | board.kinds[BISHOP])
    phase = min(24, minors + 2 * popcount(straight_sliders(board)) + 2 * popcount(board.kinds[QUEEN]))
    lead = side_score(board, WHITE, phase) - side_score(board, WHITE ^ 1, phase)
    return 15 + (lead if board.turn == WHITE else -lead)
