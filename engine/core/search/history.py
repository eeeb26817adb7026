"""What the search learns as it goes: which moves tend to cut off."""

import cython

if not cython.compiled:
    from ..intrinsics import prefetch
    from ..lanes import Lanes, gather_shorts, if_in
    from ..rules.board import is_noisy, origin_of, target_of, victim_of
    from ..rules.constants import KING, NO_MOVE, PAWN
    from ..rules.types import BoardRef, Depth, MoveCode, Score
    from .tunables import (
        EARLY_BLAME_PERCENT,
        EARLY_MOVES,
        FAR_CONTINUATION_SIXTEENTHS,
        HISTORY_BLAME_PERCENT,
        HISTORY_CAP,
        HISTORY_LIMIT,
        HISTORY_OFFSET,
        HISTORY_SLOPE,
        HISTORY_SURPRISE_MARGIN,
        NEAR_CONTINUATION_SIXTEENTHS,
        PLAIN_HISTORY_SIXTEENTHS,
        SATURATION,
        STATIC_HISTORY_CAP,
        STATIC_HISTORY_OFFSET,
        STATIC_HISTORY_PERCENT,
        STATIC_HISTORY_SLOPE,
    )
    from .types import FrameRef, NodeRef, Values, WorkerRef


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
    row = worker.histories.quiet[board.turn][threats][origin_of(move)]
    return cython.cast(Values, cython.address(row[target_of(move)]))


@cython.cfunc
@cython.nogil
@cython.inline
def noisy_entry(worker: WorkerRef, board: BoardRef, move: MoveCode) -> Values:
    guarded, slot = board.danger >> target_of(move) & 1, piece_square(board, move)
    return cython.cast(Values, cython.address(worker.histories.noisy[guarded][slot][victim_of(board, move)]))


@cython.cfunc
@cython.nogil
@cython.inline
def quiet_history(worker: WorkerRef, frame: FrameRef, move: MoveCode) -> cython.int:
    board: BoardRef = cython.address(frame.board)
    slot = piece_square(board, move)
    return (
        PLAIN_HISTORY_SIXTEENTHS * quiet_entry(worker, board, move)[0]
        + NEAR_CONTINUATION_SIXTEENTHS * (frame[-1].continuation[slot] + frame[-2].continuation[slot])
        + FAR_CONTINUATION_SIXTEENTHS * frame[-4].continuation[slot]
    ) >> 4


@cython.cfunc
@cython.nogil
@cython.inline
def quiet_histories(worker: WorkerRef, frame: FrameRef, piece: Lanes, origin: Lanes, target: Lanes) -> Lanes:
    """`quiet_history` for a move in each lane."""
    danger, quiet = frame.board.danger, cython.cast(Values, worker.histories.quiet[frame.board.turn])
    entry: Lanes = if_in(danger, origin, 2 * 4096) + if_in(danger, target, 4096) + 64 * origin + target
    slot: Lanes = 64 * piece + target
    near: Lanes = gather_shorts(frame[-1].continuation, slot) + gather_shorts(frame[-2].continuation, slot)
    return (
        PLAIN_HISTORY_SIXTEENTHS * gather_shorts(quiet, entry)
        + NEAR_CONTINUATION_SIXTEENTHS * near
        + FAR_CONTINUATION_SIXTEENTHS * gather_shorts(frame[-4].continuation, slot)
    ) >> 4


@cython.cfunc
@cython.nogil
@cython.inline
def prefetch_continuations(frame: FrameRef) -> cython.void:
    """Sends for the mover's part of the rows that `quiet_history` reads: two lines for each kind of man."""
    for kind in range(PAWN, KING + 1):
        for half in range(2):
            slot = 64 * (2 * kind + frame.board.turn) + 32 * half
            prefetch(cython.address(frame[-1].continuation[slot]))
            prefetch(cython.address(frame[-2].continuation[slot]))
            prefetch(cython.address(frame[-4].continuation[slot]))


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
    bonus -= quiet_history(worker, frame, move) * abs(bonus) // SATURATION
    nudge(quiet_entry(worker, board, move), bonus, HISTORY_LIMIT)
    credit_continuations(frame, move, bonus)


@cython.cfunc
@cython.nogil
@cython.inline
def plays_quietly(frame: FrameRef) -> cython.bint:
    return frame.move != NO_MOVE and not is_noisy(cython.address(frame.board), frame.move)


@cython.cfunc
@cython.nogil
@cython.inline
def learn_from_static(worker: WorkerRef, parent: FrameRef, swing: Score) -> cython.void:
    """Credits a quiet move with what it did to the evaluation. `swing` is in the other side's favour."""
    if plays_quietly(parent):
        bonus: cython.int = max(-STATIC_HISTORY_CAP, min(-STATIC_HISTORY_SLOPE * swing, STATIC_HISTORY_CAP))
        bonus += STATIC_HISTORY_OFFSET
        credit_move(worker, parent, parent.move, bonus * STATIC_HISTORY_PERCENT // 100)


@cython.cfunc
@cython.nogil
def learn_from_cutoff(node: NodeRef) -> cython.void:
    """Rewards the move that cut off, and blames those before it. A capture says nothing of quiet moves."""
    parent: FrameRef = cython.address(node.frame[-1])
    surprise: Depth = (node.best > node.beta + HISTORY_SURPRISE_MARGIN) + (node.frame.static < node.beta)
    bonus = history_bonus(node.depth + surprise)
    if parent.move_number <= EARLY_MOVES and plays_quietly(parent):
        credit_continuations(parent, parent.move, -bonus * EARLY_BLAME_PERCENT // 100)
    quiet: cython.bint = not is_noisy(node.board, node.best_move)
    if quiet:
        node.frame.killer = node.worker.histories.reply[parent.slot] = node.best_move
    credit_move(node.worker, node.frame, node.best_move, bonus)
    for index in range(node.failed_count):
        if quiet or is_noisy(node.board, node.failed[index]):
            credit_move(node.worker, node.frame, node.failed[index], -bonus * HISTORY_BLAME_PERCENT // 100)
