"""The first layer of the network.

Each side has a vector of sums over the men on the board. A move changes it by two to four rows of weights.
The sums are worked out only when a position is evaluated, from the last one on the line that has them.
"""

import cython

if not cython.compiled:
    from ..intrinsics import lowest_bit, memcpy, prefetch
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
    from .inputs import input_of, nth, view_of
    from .rows import add_to_both, change_rows
    from .shape import INPUTS, MAX_WIDTH, MAX_ZONES, PREFETCHED_LINES
    from .tension import list_threats
    from .types import AccumulatorRef, EvaluatorRef, Row, Threats, TwoRows, WeightsRef


@cython.cfunc
@cython.nogil
@cython.inline
def row_of(weights: WeightsRef, color: Color, view: cython.int, piece: PieceCode, square: Square) -> Row:
    return nth(weights.hidden, input_of(color, view, piece, square), weights.row_shorts)


@cython.cfunc
@cython.nogil
@cython.inline
def view_in(weights: WeightsRef, board: BoardRef, color: Color) -> cython.int:
    return view_of(cython.address(weights.shape), color, king_of(board, color))


@cython.cfunc
@cython.nogil
@cython.inline
def prefetch_rows(evaluator: EvaluatorRef, board: BoardRef, move: MoveCode) -> cython.void:
    """Sends for the weights that an ordinary move brings in, as they are too many to stay in the cache."""
    weights = evaluator.weights
    piece: PieceCode = board.squares[origin_of(move)]
    for color in range(2):
        row = row_of(weights, color, view_in(weights, board, color), piece, target_of(move))
        for line in range(PREFETCHED_LINES):
            prefetch(cython.address(row[32 * line]))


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
    sums = nth(evaluator.sums, 2 * ply + color, weights.shape.width)
    here.sums[color] = sums
    gone = row_of(weights, color, view, board.squares[origin], origin)
    if special_of(move) == CASTLING:
        king, rook = piece_of(KING, board.turn), piece_of(ROOK, board.turn)
        come = row_of(weights, color, view, king, castled_king(origin, target))
        change_rows(weights, sums, before, gone, cython.NULL, come)
        gone = row_of(weights, color, view, rook, target)
        come = row_of(weights, color, view, rook, castled_rook(origin, target))
        change_rows(weights, sums, sums, gone, cython.NULL, come)
        return
    come = row_of(weights, color, view, here.board.squares[target], target)
    victim: Square = target ^ 8 if special_of(move) == EN_PASSANT else target
    taken: Row = cython.NULL
    if board.squares[victim]:
        taken = row_of(weights, color, view, board.squares[victim], victim)
    change_rows(weights, sums, before, gone, taken, come)


@cython.cfunc
@cython.nogil
def refresh_sums(evaluator: EvaluatorRef, ply: cython.int, color: Color, view: cython.int) -> cython.void:
    """For the root, or a king that has changed zones: starts from the last position seen in this view."""
    here: AccumulatorRef = cython.address(evaluator.stack[ply])
    weights, width = evaluator.weights, evaluator.weights.shape.width
    slot: cython.int = 4 * (view // INPUTS) + 2 * (view & 1) + color
    cached = nth(evaluator.cached_sums, slot, width)
    for piece in range(piece_of(PAWN, BLACK), PIECE_SLOTS):
        now = men(here.board, piece >> 1, piece & 1)
        left, entered = evaluator.cached_men[slot][piece] & ~now, now & ~evaluator.cached_men[slot][piece]
        evaluator.cached_men[slot][piece] = now
        while left | entered:
            gone: Row = row_of(weights, color, view, piece, lowest_bit(left)) if left else cython.NULL
            come: Row = row_of(weights, color, view, piece, lowest_bit(entered)) if entered else cython.NULL
            change_rows(weights, cached, cached, gone, cython.NULL, come)
            left, entered = left & (left - 1), entered & (entered - 1)
    here.sums[color] = nth(evaluator.sums, 2 * ply + color, width)
    memcpy(here.sums[color], cached, 2 * width)


@cython.cfunc
@cython.nogil
def sums_for(evaluator: EvaluatorRef, ply: cython.int, color: Color) -> Row:
    here: AccumulatorRef = cython.address(evaluator.stack[ply])
    view = view_in(evaluator.weights, here.board, color)
    back: cython.int = 0
    while here[-back].sums[color] is cython.NULL:
        if back == ply or view != view_in(evaluator.weights, here[-back - 1].board, color):
            refresh_sums(evaluator, ply - back, color, view)
        else:
            back += 1
    while back:
        back -= 1
        follow_move(evaluator, ply - back, color, view)
    return here.sums[color]


@cython.cfunc
@cython.nogil
def add_threats(evaluator: EvaluatorRef, ply: cython.int) -> cython.void:
    """Gives the ply its sums, and sets `tense_sums`. The threats' rows arrive meanwhile."""
    board, weights = evaluator.stack[ply].board, evaluator.weights
    threats, sums, fed = cython.declare(Threats), cython.declare(TwoRows), weights.shape.threats
    threats.table, threats.row_bytes = weights.threats, 2 * fed >> weights.shape.byte_rows
    for color in range(2):
        threats.views[color] = view_in(weights, board, color)
    list_threats(cython.address(threats), board)
    for color in range(2):
        sums[color] = sums_for(evaluator, ply, color)
        if fed < weights.shape.pairs:
            rest = nth(evaluator.tense_sums, color * MAX_WIDTH + fed, 1)
            memcpy(rest, nth(sums[color], fed, 1), 2 * (weights.shape.pairs - fed))
    if weights.shape.byte_rows:
        add_to_both(evaluator.tense_sums, sums, cython.address(threats), fed, True)
    else:
        add_to_both(evaluator.tense_sums, sums, cython.address(threats), fed, False)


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
    for slot in range(4 * MAX_ZONES):
        memcpy(nth(evaluator.cached_sums, slot, weights.shape.width), weights.biases, 2 * weights.shape.width)
