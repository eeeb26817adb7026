"""Hands out a position's moves, the likeliest to cut off first, and generates them only when needed."""

import cython

if not cython.compiled:
    from ..rules.board import checking_squares, is_noisy, kind_at, origin_of, promotion_of, target_of
    from ..rules.constants import KING, NO_MOVE, NOISY_MOVES, PAWN, QUEEN, QUIET_MOVES
    from ..rules.exchange import gain_of, see_at_least
    from ..rules.movegen import generate, is_legal_code
    from ..rules.types import BitboardByKind, BoardRef, MoveBuffer, MoveCode
    from .history import noisy_entry, quiet_history
    from .tunables import CHECK_ORDER_BONUS, GOOD_CAPTURE_HISTORY_DIVISOR, VICTIM_ORDER_WEIGHT
    from .types import (
        BAD_NOISY,
        GOOD_NOISY,
        KILLER,
        LIST_NOISY,
        LIST_QUIET,
        QUIET,
        TABLE_MOVE,
        FrameRef,
        PickerRef,
        WorkerRef,
    )


@cython.cfunc
@cython.nogil
@cython.inline
def start_picking(
    picker: PickerRef, table_move: MoveCode, killer: MoveCode, skip_quiets: cython.bint
) -> cython.void:
    picker.stage, picker.skip_quiets = TABLE_MOVE, skip_quiets
    picker.table_move, picker.killer = table_move, NO_MOVE if killer == table_move else killer


@cython.cfunc
@cython.nogil
@cython.inline
def list_moves(picker: PickerRef, worker: WorkerRef, frame: FrameRef, wanted: cython.int) -> cython.void:
    """Ranks the `wanted` moves. A rank must fit 16 bits, hence the shifts."""
    board: BoardRef = cython.address(frame.board)
    moves = cython.declare(MoveBuffer)
    end: cython.int = picker.bad_count
    checks = cython.declare(BitboardByKind)
    for kind in range(PAWN, KING + 1 if wanted == QUIET_MOVES else PAWN):
        checks[kind] = checking_squares(board, kind)
    for index in range(generate(board, wanted, moves)):
        move: MoveCode = moves[index]
        if wanted == QUIET_MOVES:
            gives_check: cython.int = checks[kind_at(board, origin_of(move))] >> target_of(move) & 1
            rank = (quiet_history(worker, frame, move) + CHECK_ORDER_BONUS * gives_check) >> 2
        else:
            rank = (VICTIM_ORDER_WEIGHT * gain_of(board, move) + noisy_entry(worker, board, move)[0]) >> 1
        picker.ranked[end] = rank * 65536 + move
        end += move != picker.table_move and (wanted == NOISY_MOVES or move != picker.killer)
    picker.next, picker.end = picker.bad_count, end


@cython.cfunc
@cython.nogil
@cython.inline
def take_best(picker: PickerRef) -> MoveCode:
    """One pass without a branch: the best comes out, and the others move up behind it."""
    best = picker.ranked[picker.next]
    for index in range(picker.next + 1, picker.end):
        other = picker.ranked[index]
        picker.ranked[index] = min(best, other)
        best = max(best, other)
    picker.next += 1
    return best & 0xFFFF


@cython.cfunc
@cython.nogil
@cython.inline
def is_promising(worker: WorkerRef, board: BoardRef, move: MoveCode) -> cython.bint:
    if promotion_of(move) and promotion_of(move) != QUEEN:
        return False
    return see_at_least(board, move, -noisy_entry(worker, board, move)[0] // GOOD_CAPTURE_HISTORY_DIVISOR)


@cython.cfunc
@cython.nogil
def next_move(picker: PickerRef, worker: WorkerRef, frame: FrameRef) -> MoveCode:
    """The next legal move, or NO_MOVE when none is left."""
    board: BoardRef = cython.address(frame.board)
    if picker.stage == TABLE_MOVE:
        picker.stage = LIST_NOISY
        if picker.table_move != NO_MOVE:
            return picker.table_move
    if picker.stage == LIST_NOISY:
        picker.stage, picker.bad_count = GOOD_NOISY, 0
        list_moves(picker, worker, frame, NOISY_MOVES)
    if picker.stage == GOOD_NOISY:
        while picker.next < picker.end:
            move = take_best(picker)
            if is_promising(worker, board, move):
                return move
            picker.ranked[picker.bad_count] = move
            picker.bad_count += 1
        picker.stage = KILLER
    if picker.stage == KILLER:
        picker.stage, move = LIST_QUIET, picker.killer
        if move and not picker.skip_quiets and not is_noisy(board, move) and is_legal_code(board, move):
            return move
    if picker.stage == LIST_QUIET:
        picker.stage = QUIET
        if not picker.skip_quiets:
            list_moves(picker, worker, frame, QUIET_MOVES)
    if picker.stage == QUIET:
        if picker.next < picker.end and not picker.skip_quiets:
            return take_best(picker)
        picker.stage, picker.next = BAD_NOISY, 0
    picker.next += 1
    return picker.ranked[picker.next - 1] if picker.next <= picker.bad_count else NO_MOVE
