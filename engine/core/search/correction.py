"""Where the evaluation tends to err: how far searches fell from it in positions with something in common."""

import cython

if not cython.compiled:
    from ..rules.constants import BLACK, WHITE
    from ..rules.makemove import PAWN_GROUP
    from ..rules.types import BoardRef, Key, Score
    from .history import nudge
    from .tunables import (
        ATTACKED_CORRECTION_WEIGHT,
        CORRECTION_DEPTH_DIVISOR,
        CORRECTION_DIVISOR,
        CORRECTION_LIMIT,
        CORRECTION_MAX_STEP,
        CORRECTION_SLOTS,
        MOVE_CORRECTION_WEIGHT,
        MOVES_CORRECTION_WEIGHT,
        PAWN_CORRECTION_WEIGHT,
        PIECE_CORRECTION_WEIGHT,
    )
    from .types import (
        ATTACKED_MEN_GROUP,
        CORRECTION_GROUPS,
        LAST_MOVE_GROUP,
        LAST_MOVES_GROUP,
        FrameRef,
        NodeRef,
        Values,
        WorkerRef,
    )

GOLDEN_MULTIPLIER = cython.declare(cython.const[Key], 0x9E3779B97F4A7C15)


@cython.cfunc
@cython.nogil
@cython.inline
def correction_key(frame: FrameRef, group: cython.int) -> Key:
    board: BoardRef = cython.address(frame.board)
    if group == LAST_MOVES_GROUP:
        return board.key ^ frame[-2].board.key
    if group == LAST_MOVE_GROUP:
        return board.key ^ frame[-1].board.key
    if group == ATTACKED_MEN_GROUP:
        return (board.danger & board.colors[board.turn]) * GOLDEN_MULTIPLIER >> 50
    return board.group_keys[group]


@cython.cfunc
@cython.nogil
@cython.inline
def correction_entry(worker: WorkerRef, frame: FrameRef, group: cython.int) -> Values:
    slot = correction_key(frame, group) & (CORRECTION_SLOTS - 1)
    return cython.cast(Values, cython.address(worker.histories.correction[group][frame.board.turn][slot]))


@cython.cfunc
@cython.nogil
@cython.inline
def correction_for(worker: WorkerRef, frame: FrameRef) -> Score:
    total = PIECE_CORRECTION_WEIGHT * (
        correction_entry(worker, frame, BLACK)[0] + correction_entry(worker, frame, WHITE)[0]
    )
    total += PAWN_CORRECTION_WEIGHT * correction_entry(worker, frame, PAWN_GROUP)[0]
    total += MOVES_CORRECTION_WEIGHT * correction_entry(worker, frame, LAST_MOVES_GROUP)[0]
    total += MOVE_CORRECTION_WEIGHT * correction_entry(worker, frame, LAST_MOVE_GROUP)[0]
    total += ATTACKED_CORRECTION_WEIGHT * correction_entry(worker, frame, ATTACKED_MEN_GROUP)[0]
    return total // CORRECTION_DIVISOR


@cython.cfunc
@cython.nogil
def learn_correction(node: NodeRef) -> cython.void:
    error: Score = (node.best - node.frame.static) * node.depth // CORRECTION_DEPTH_DIVISOR
    error = max(-CORRECTION_MAX_STEP, min(error, CORRECTION_MAX_STEP))
    for group in range(CORRECTION_GROUPS):
        nudge(correction_entry(node.worker, node.frame, group), error, CORRECTION_LIMIT)
