"""The evaluation: an efficiently updatable network.

Each side has a vector of sums over the men on the board. A move changes it by two to four rows of weights.
The sums are worked out only when a position is evaluated, from the last one on the line that has them.
"""

import cython

if not cython.compiled:
    from .attacks import bit
    from .board import (
        castled_king,
        castled_rook,
        king_of,
        men,
        occupancy,
        origin_of,
        piece_of,
        special_of,
        target_of,
    )
    from .constants import BLACK, CASTLING, EN_PASSANT, KING, NO_MOVE, PAWN, PIECE_SLOTS, ROOK
    from .endgame import hunt_bare_king, is_bare_king_hunt
    from .intrinsics import lowest_bit, map_pages, memcpy, popcount, prefetch, unmap_pages
    from .layout import BoardRef, Color, MoveCode, PieceCode, Score, Square
    from .netinputs import bucket_of, input_of, view_of
    from .netshape import HIDDEN, HIDDEN_ONE, INPUTS, OUTPUT_ONE, SEARCH_SCALE
    from .searchlayout import FrameRef, Snapshot, Values, Weights, WeightsRef, WorkerRef
    from .tunables import MAX_NETWORK_SCORE


@cython.cfunc
@cython.nogil
@cython.inline
def row_of(weights: WeightsRef, color: Color, view: cython.int, piece: PieceCode, square: Square) -> Values:
    return weights.hidden[input_of(color, view, piece, square)]


@cython.cfunc
@cython.nogil
@cython.inline
def expect_rows(worker: WorkerRef, board: BoardRef, move: MoveCode) -> cython.void:
    """Sends for the weights that an ordinary move brings in, as they are too many to stay in the cache."""
    piece: PieceCode = board.squares[origin_of(move)]
    for color in range(2):
        row = row_of(worker.weights, color, view_of(color, king_of(board, color)), piece, target_of(move))
        for line in range(HIDDEN // 32):
            prefetch(cython.address(row[32 * line]))


@cython.cfunc
@cython.nogil
@cython.inline
def replace_row(sums: Values, before: Values, gone: Values, come: Values) -> cython.void:
    for unit in range(HIDDEN):
        sums[unit] = before[unit] - gone[unit] + come[unit]


@cython.cfunc
@cython.nogil
@cython.inline
def replace_two_rows(sums: Values, before: Values, gone: Values, taken: Values, come: Values) -> cython.void:
    for unit in range(HIDDEN):
        sums[unit] = before[unit] - gone[unit] - taken[unit] + come[unit]


@cython.cfunc
@cython.nogil
@cython.inline
def follow_move(worker: WorkerRef, frame: FrameRef, color: Color, view: cython.int) -> cython.void:
    """Gives the frame its sums from those of the frame before."""
    weights, before = worker.weights, frame[-1].sums[color]
    move: MoveCode = frame[-1].move
    if move == NO_MOVE:
        frame.sums[color] = before
        return
    board: BoardRef = cython.address(frame[-1].board)
    origin, target = origin_of(move), target_of(move)
    sums: Values = worker.sums[frame.ply][color]
    frame.sums[color] = sums
    gone = row_of(weights, color, view, board.squares[origin], origin)
    if special_of(move) == CASTLING:
        king, rook = piece_of(KING, board.turn), piece_of(ROOK, board.turn)
        replace_row(sums, before, gone, row_of(weights, color, view, king, castled_king(origin, target)))
        gone = row_of(weights, color, view, rook, target)
        replace_row(sums, sums, gone, row_of(weights, color, view, rook, castled_rook(origin, target)))
        return
    come = row_of(weights, color, view, frame.board.squares[target], target)
    victim: Square = target ^ 8 if special_of(move) == EN_PASSANT else target
    if board.squares[victim]:
        replace_two_rows(
            sums, before, gone, row_of(weights, color, view, board.squares[victim], victim), come
        )
    else:
        replace_row(sums, before, gone, come)


@cython.cfunc
@cython.nogil
def refresh_sums(worker: WorkerRef, frame: FrameRef, color: Color, view: cython.int) -> cython.void:
    """For the root, or a king that has changed zones: starts from the last position seen in this view."""
    board: BoardRef = cython.address(frame.board)
    last: cython.pointer[Snapshot] = cython.address(
        worker.snapshots[color][2 * (view // INPUTS) + (view & 1)]
    )
    for piece in range(piece_of(PAWN, BLACK), PIECE_SLOTS):
        now = men(board, piece >> 1, piece & 1)
        changed = now ^ last.men[piece]
        last.men[piece] = now
        while changed:
            row = row_of(worker.weights, color, view, piece, lowest_bit(changed))
            sign: cython.short = 1 if now & bit(lowest_bit(changed)) else -1
            for unit in range(HIDDEN):
                last.sums[unit] += sign * row[unit]
            changed &= changed - 1
    frame.sums[color] = worker.sums[frame.ply][color]
    memcpy(frame.sums[color], last.sums, cython.sizeof(last.sums))


@cython.cfunc
@cython.nogil
def sums_for(worker: WorkerRef, frame: FrameRef, color: Color) -> Values:
    view = view_of(color, king_of(cython.address(frame.board), color))
    back: cython.int = 0
    while frame[-back].sums[color] is cython.NULL:
        if back == frame.ply or view != view_of(
            color, king_of(cython.address(frame[-back - 1].board), color)
        ):
            refresh_sums(worker, cython.address(frame[-back]), color, view)
        else:
            back += 1
    while back:
        back -= 1
        follow_move(worker, cython.address(frame[-back]), color, view)
    return frame.sums[color]


@cython.cfunc
@cython.nogil
@cython.inline
def activate(sums: Values, weights: Values) -> cython.int:
    """Multiplying by the weight before squaring keeps to 16 bits, so compilers use a multiply-and-add."""
    total: cython.uint = 0
    low: cython.short = 0
    high: cython.short = HIDDEN_ONE
    for unit in range(HIDDEN):
        clipped: cython.short = min(max(sums[unit], low), high)
        weighted: cython.short = clipped * weights[unit]
        total += weighted * clipped
    return total


@cython.cfunc
@cython.nogil
def network_score(worker: WorkerRef, frame: FrameRef) -> Score:
    us, weights = frame.board.turn, worker.weights
    bucket = bucket_of(popcount(occupancy(cython.address(frame.board))))
    total: cython.longlong = activate(sums_for(worker, frame, us), weights.output[bucket][0])
    total += activate(sums_for(worker, frame, us ^ 1), weights.output[bucket][1])
    return (total // HIDDEN_ONE + weights.output_biases[bucket]) * SEARCH_SCALE // (HIDDEN_ONE * OUTPUT_ONE)


@cython.cfunc
@cython.nogil
@cython.inline
def evaluate(worker: WorkerRef, frame: FrameRef) -> Score:
    """The score for the side to move."""
    if is_bare_king_hunt(cython.address(frame.board)):
        return hunt_bare_king(cython.address(frame.board))
    score = network_score(worker, frame)
    return max(-MAX_NETWORK_SCORE, min(score, MAX_NETWORK_SCORE))


@cython.final
@cython.cclass
class Network:
    """The weights, from bytes laid out as the struct `Weights`."""

    weights: WeightsRef

    def __cinit__(self, data: bytes) -> None:
        if len(data) != cython.sizeof(Weights):
            raise ValueError("the network has the wrong size")
        self.weights = cython.cast(WeightsRef, map_pages(cython.sizeof(Weights)))
        if self.weights is cython.NULL:
            raise MemoryError
        memcpy(self.weights, cython.cast(cython.p_char, data), cython.sizeof(Weights))

    def __init__(self, data: bytes) -> None:
        pass

    def __dealloc__(self) -> None:
        unmap_pages(self.weights, cython.sizeof(Weights))
