"""What the search learns as it goes: which moves tend to cut off, and where the evaluation tends to err."""

import cython

if not cython.compiled:
    from ..rules.board import is_noisy, origin_of, target_of, victim_of
    from ..rules.constants import BLACK, NO_MOVE, WHITE
    from ..rules.makemove import PAWN_GROUP
    from ..rules.types import BoardRef, Depth, MoveCode, Score
    from .tunables import (
        CORRECTION_DEPTH_DIVISOR,
        CORRECTION_DIVISOR,
        CORRECTION_LIMIT,
        CORRECTION_MAX_STEP,
        CORRECTION_SLOTS,
        FAR_CONTINUATION_DIVISOR,
        HISTORY_BLAME_PERCENT,
        HISTORY_CAP,
        HISTORY_LIMIT,
        HISTORY_OFFSET,
        HISTORY_SLOPE,
        HISTORY_SURPRISE_MARGIN,
        MOVES_CORRECTION_WEIGHT,
        PAWN_CORRECTION_WEIGHT,
        PIECE_CORRECTION_WEIGHT,
        STATIC_HISTORY_CAP,
        STATIC_HISTORY_OFFSET,
        STATIC_HISTORY_SLOPE,
    )
    from .types import CORRECTION_GROUPS, LAST_MOVES_GROUP, FrameRef, NodeRef, Values, WorkerRef


@cython.cfunc
@cython.nogil
@cython.inline
def nudge(entry: Values, bonus: cython.int, limit: cython.int) -> cython.void:
    """Moves an entry towards ±limit, the less the nearer it is."""
    entry[0] += bonus - entry[0] * abs(bonus) // limit


@cython.cfunc
@cython.nogil
@cython.inline
def piece_square(board: BoardRef, move: MoveCode) -> cython.int:
    return 64 * board.squares[origin_of(move)] + target_of(move)


@cython.cfunc
@cython.nogil
@cython.inline
def quiet_entry(worker: WorkerRef, board: BoardRef, move: MoveCode) -> Values:
    threats = (board.danger >> origin_of(move) & 1) * 2 + (board.danger >> target_of(move) & 1)
    return cython.cast(Values, cython.address(worker.histories.quiet[board.turn][threats][move & 4095]))


@cython.cfunc
@cython.nogil
@cython.inline
def noisy_entry(worker: WorkerRef, board: BoardRef, move: MoveCode) -> Values:
    return cython.cast(
        Values, cython.address(worker.histories.noisy[piece_square(board, move)][victim_of(board, move)])
    )


@cython.cfunc
@cython.nogil
@cython.inline
def quiet_history(worker: WorkerRef, frame: FrameRef, move: MoveCode) -> cython.int:
    board: BoardRef = cython.address(frame.board)
    slot = piece_square(board, move)
    in_context = (
        frame[-1].continuation[slot]
        + frame[-2].continuation[slot]
        + frame[-4].continuation[slot] // FAR_CONTINUATION_DIVISOR
    )
    return quiet_entry(worker, board, move)[0] + in_context


@cython.cfunc
@cython.nogil
@cython.inline
def history_bonus(depth: Depth) -> cython.int:
    return min(HISTORY_SLOPE * depth - HISTORY_OFFSET, HISTORY_CAP)


@cython.cfunc
@cython.nogil
@cython.inline
def credit_continuations(frame: FrameRef, move: MoveCode, bonus: cython.int) -> cython.void:
    slot = piece_square(cython.address(frame.board), move)
    for back in range(1, 5):
        if back != 3 and frame[-back].move:
            nudge(cython.address(frame[-back].continuation[slot]), bonus, HISTORY_LIMIT)


@cython.cfunc
@cython.nogil
def credit_move(worker: WorkerRef, frame: FrameRef, move: MoveCode, bonus: cython.int) -> cython.void:
    board: BoardRef = cython.address(frame.board)
    if is_noisy(board, move):
        nudge(noisy_entry(worker, board, move), bonus, HISTORY_LIMIT)
        return
    nudge(quiet_entry(worker, board, move), bonus, HISTORY_LIMIT)
    credit_continuations(frame, move, bonus)


@cython.cfunc
@cython.nogil
@cython.inline
def learn_from_static(worker: WorkerRef, parent: FrameRef, swing: Score) -> cython.void:
    """Credits a quiet move with what it did to the evaluation. `swing` is in the other side's favour."""
    board: BoardRef = cython.address(parent.board)
    if parent.move != NO_MOVE and not is_noisy(board, parent.move):
        bonus: cython.int = max(-STATIC_HISTORY_CAP, min(-STATIC_HISTORY_SLOPE * swing, STATIC_HISTORY_CAP))
        nudge(quiet_entry(worker, board, parent.move), bonus + STATIC_HISTORY_OFFSET, HISTORY_LIMIT)


@cython.cfunc
@cython.nogil
def learn_from_cutoff(node: NodeRef) -> cython.void:
    """Rewards the move that cut off, and blames those before it. A capture says nothing of quiet moves."""
    bonus = history_bonus(node.depth + (node.best > node.beta + HISTORY_SURPRISE_MARGIN))
    quiet: cython.bint = not is_noisy(node.board, node.best_move)
    if quiet:
        node.frame.killer = node.best_move
    credit_move(node.worker, node.frame, node.best_move, bonus)
    for index in range(node.failed_count):
        if quiet or is_noisy(node.board, node.failed[index]):
            credit_move(node.worker, node.frame, node.failed[index], -bonus * HISTORY_BLAME_PERCENT // 100)


@cython.cfunc
@cython.nogil
@cython.inline
def correction_entry(worker: WorkerRef, frame: FrameRef, group: cython.int) -> Values:
    board: BoardRef = cython.address(frame.board)
    key = board.key ^ frame[-2].board.key if group == LAST_MOVES_GROUP else board.group_keys[group]
    slot = key & (CORRECTION_SLOTS - 1)
    return cython.cast(Values, cython.address(worker.histories.correction[group][board.turn][slot]))


@cython.cfunc
@cython.nogil
@cython.inline
def correction_for(worker: WorkerRef, frame: FrameRef) -> Score:
    total = PIECE_CORRECTION_WEIGHT * (
        correction_entry(worker, frame, BLACK)[0] + correction_entry(worker, frame, WHITE)[0]
    )
    total += PAWN_CORRECTION_WEIGHT * correction_entry(worker, frame, PAWN_GROUP)[0]
    total += MOVES_CORRECTION_WEIGHT * correction_entry(worker, frame, LAST_MOVES_GROUP)[0]
    return total // CORRECTION_DIVISOR


@cython.cfunc
@cython.nogil
def learn_correction(node: NodeRef) -> cython.void:
    error: Score = (node.best - node.frame.static) * node.depth // CORRECTION_DEPTH_DIVISOR
    error = max(-CORRECTION_MAX_STEP, min(error, CORRECTION_MAX_STEP))
    for group in range(CORRECTION_GROUPS):
        nudge(correction_entry(node.worker, node.frame, group), error, CORRECTION_LIMIT)
