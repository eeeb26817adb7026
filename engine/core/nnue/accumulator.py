"""The first layer of the network.

Each side has a vector of sums over the men on the board. A move changes it by two to four rows of weights.
The sums are worked out only when a position is evaluated, from the last one on the line that has them.
"""

import cython

if not cython.compiled:
    from ..intrinsics import lowest_bit, memcpy, prefetch
    from ..rules.attacks import bit
    from ..rules.board import (
        castled_king,
        castled_rook,
        king_of,
        men,
        origin_of,
        piece_of,
        special_of,
        target_of,
    )
    from ..rules.constants import BLACK, CASTLING, EN_PASSANT, KING, NO_MOVE, PAWN, PIECE_SLOTS, ROOK
    from ..rules.types import BoardRef, Color, MoveCode, PieceCode, Square
    from .inputs import input_of, view_of
    from .shape import HIDDEN, INPUTS, KING_ZONES
    from .types import AccumulatorRef, EvaluatorRef, Row, Snapshot, WeightsRef


@cython.cfunc
@cython.nogil
@cython.inline
def row_of(weights: WeightsRef, color: Color, view: cython.int, piece: PieceCode, square: Square) -> Row:
    return weights.hidden[input_of(color, view, piece, square)]


@cython.cfunc
@cython.nogil
@cython.inline
def prefetch_rows(evaluator: EvaluatorRef, board: BoardRef, move: MoveCode) -> cython.void:
    """Sends for the weights that an ordinary move brings in, as they are too many to stay in the cache."""
    piece: PieceCode = board.squares[origin_of(move)]
    for color in range(2):
        row = row_of(evaluator.weights, color, view_of(color, king_of(board, color)), piece, target_of(move))
        for line in range(HIDDEN // 32):
            prefetch(cython.address(row[32 * line]))


@cython.cfunc
@cython.nogil
@cython.inline
def replace_row(sums: Row, before: Row, gone: Row, come: Row) -> cython.void:
    for unit in range(HIDDEN):
        sums[unit] = before[unit] - gone[unit] + come[unit]


@cython.cfunc
@cython.nogil
@cython.inline
def replace_two_rows(sums: Row, before: Row, gone: Row, taken: Row, come: Row) -> cython.void:
    for unit in range(HIDDEN):
        sums[unit] = before[unit] - gone[unit] - taken[unit] + come[unit]


@cython.cfunc
@cython.nogil
@cython.inline
def follow_move(evaluator: EvaluatorRef, ply: cython.int, color: Color, view: cython.int) -> cython.void:
    """Gives the ply its sums from those of the ply before."""
    here: AccumulatorRef = cython.address(evaluator.stack[ply])
    weights, before = evaluator.weights, here[-1].sums[color]
    move: MoveCode = here.move
    if move == NO_MOVE:
        here.sums[color] = before
        return
    board: BoardRef = here[-1].board
    origin, target = origin_of(move), target_of(move)
    sums: Row = evaluator.sums[ply][color]
    here.sums[color] = sums
    gone = row_of(weights, color, view, board.squares[origin], origin)
    if special_of(move) == CASTLING:
        king, rook = piece_of(KING, board.turn), piece_of(ROOK, board.turn)
        replace_row(sums, before, gone, row_of(weights, color, view, king, castled_king(origin, target)))
        gone = row_of(weights, color, view, rook, target)
        replace_row(sums, sums, gone, row_of(weights, color, view, rook, castled_rook(origin, target)))
        return
    come = row_of(weights, color, view, here.board.squares[target], target)
    victim: Square = target ^ 8 if special_of(move) == EN_PASSANT else target
    if board.squares[victim]:
        replace_two_rows(
            sums, before, gone, row_of(weights, color, view, board.squares[victim], victim), come
        )
    else:
        replace_row(sums, before, gone, come)


@cython.cfunc
@cython.nogil
def refresh_sums(evaluator: EvaluatorRef, ply: cython.int, color: Color, view: cython.int) -> cython.void:
    """For the root, or a king that has changed zones: starts from the last position seen in this view."""
    here: AccumulatorRef = cython.address(evaluator.stack[ply])
    board = here.board
    last: cython.pointer[Snapshot] = cython.address(
        evaluator.snapshots[color][2 * (view // INPUTS) + (view & 1)]
    )
    for piece in range(piece_of(PAWN, BLACK), PIECE_SLOTS):
        now = men(board, piece >> 1, piece & 1)
        changed = now ^ last.men[piece]
        last.men[piece] = now
        while changed:
            row = row_of(evaluator.weights, color, view, piece, lowest_bit(changed))
            sign: cython.short = 1 if now & bit(lowest_bit(changed)) else -1
            for unit in range(HIDDEN):
                last.sums[unit] += sign * row[unit]
            changed &= changed - 1
    here.sums[color] = evaluator.sums[ply][color]
    memcpy(here.sums[color], last.sums, cython.sizeof(last.sums))


@cython.cfunc
@cython.nogil
def sums_for(evaluator: EvaluatorRef, ply: cython.int, color: Color) -> Row:
    here: AccumulatorRef = cython.address(evaluator.stack[ply])
    view = view_of(color, king_of(here.board, color))
    back: cython.int = 0
    while here[-back].sums[color] is cython.NULL:
        if back == ply or view != view_of(color, king_of(here[-back - 1].board, color)):
            refresh_sums(evaluator, ply - back, color, view)
        else:
            back += 1
    while back:
        back -= 1
        follow_move(evaluator, ply - back, color, view)
    return here.sums[color]


@cython.cfunc
@cython.nogil
@cython.inline
def enter_ply(evaluator: EvaluatorRef, ply: cython.int, board: BoardRef, move: MoveCode) -> cython.void:
    """Notes the board that `move` has led to. It must stay in place while the line goes through it."""
    here: AccumulatorRef = cython.address(evaluator.stack[ply])
    here.board, here.move = board, move
    here.sums[0] = here.sums[1] = cython.NULL


@cython.cfunc
@cython.nogil
def start_evaluator(evaluator: EvaluatorRef, weights: WeightsRef) -> cython.void:
    """For a zeroed evaluator."""
    evaluator.weights = weights
    for view in range(4 * KING_ZONES):
        memcpy(evaluator.snapshots[view & 1][view >> 1].sums, weights.biases, cython.sizeof(weights.biases))
